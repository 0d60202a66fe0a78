"""Keeps Python's cycle collector out of the way of work that makes many objects and no cycles.

Left alone, it takes each sentence's graph for long-lived, and goes through all the rules and the parser's model every
few hundred sentences. That is a fifth of a Python caller's time.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def paused() -> Iterator[None]:
    """Run no collection in this block. The caller's own code always runs with the collector as it left it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def in_bursts(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[T]:
    """Yield items that are made a few at a time, up to a limit on their sizes, while the collector is paused."""
    stream, total = iter(items), limit
    while total >= limit:
        burst, total = list[T](), 0
        try:
            with paused():
                for item in stream:
                    burst.append(item)
                    if (total := total + size(item)) >= limit:
                        break
        except Exception:
            yield from burst  # What came before an error is kept.
            raise
        yield from burst
