"""Spread the parts of an experiment over the cores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

from grewpy_srl.corpus.workers import cores, process_pool

T = TypeVar("T")
# Is told what is being done, how many parts are finished, and how many there are.
OnProgress = Callable[[str, int, int], None]


def parallel_map(
    title: str,
    function: Callable[..., T],
    tasks: Sequence[tuple[Any, ...]],
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
) -> list[T]:
    """Call a function with each tuple of arguments, and return the results in order."""
    results, jobs = [], min(jobs or cores(), len(tasks))
    with ExitStack() as stack:
        each = stack.enter_context(process_pool(jobs)).map if jobs > 1 else map
        for result in each(function, *zip(*tasks, strict=True)) if tasks else ():
            results.append(result)
            if on_progress:
                on_progress(title, len(results), len(tasks))
    return results
