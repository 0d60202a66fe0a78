"""Run a job on every sentence: here, in worker processes, or on a cluster. Results keep the input's order."""

from __future__ import annotations

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from grewpy_srl.corpus.tasks import Job, Outcome, Prepare, Submit, Task
from grewpy_srl.errors import Error, WorkerError
from grewpy_srl.graph import Block

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

_BATCH_CHARACTERS = 100_000
_PLAIN_TEXT_COST = 4  # a character of text is more work than one of CoNLL-U, but spaCy is quicker on large batches
# Below this many batches, starting workers costs more than it saves.
_FEW_BATCHES = 10


@dataclass
class Workers:
    """How to run jobs. `jobs` of None means all cores once the input proves large."""

    jobs: int | None = 1
    scheduler: str | None = None
    on_error: Callable[[Error], object] | None = None
    """If set, it is told of each bad sentence, and the run goes on."""

    def map(self, job: Job[T], blocks: Iterable[Block], prepare: Prepare | None = None) -> Iterator[T]:
        """Yield the job's result for each block. Batches are cut in the same places for any number of workers."""
        task, batches = Task(job, self.on_error is not None, prepare), _batches(blocks)
        first = list(islice(batches, _FEW_BATCHES if self.jobs is None else 0))
        jobs = self.jobs or (cores() if len(first) == _FEW_BATCHES else 1)
        batches = chain(first, batches)
        with ExitStack() as stack:
            outcomes: Iterator[Outcome[T]] = map(task, batches)
            if self.scheduler or jobs > 1:
                outcomes = _in_order(*stack.enter_context(self._start(task, jobs)), batches)
            for outcome in outcomes:
                for error in outcome.skipped:
                    assert self.on_error
                    self.on_error(error)
                yield from outcome.results
                if outcome.fatal:
                    raise outcome.fatal

    def _start(self, task: Task[T], jobs: int) -> AbstractContextManager[tuple[Submit, int]]:
        if self.scheduler:
            from grewpy_srl.corpus.cluster import cluster

            return cluster(task, self.scheduler)
        return _processes(task, jobs)


def _batches(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    batch, size = [], 0
    for block in blocks:
        batch.append(block)
        size += len(block.text) * (1 if block.offset is None else _PLAIN_TEXT_COST)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _in_order(submit: Submit, window: int, batches: Iterator[list[Block]]) -> Iterator[Outcome[Any]]:
    """Keep a fixed number of batches under way, so that memory does not grow with the corpus."""
    waiting = deque(map(submit, islice(batches, window)))
    while waiting:
        outcome = waiting.popleft()()
        waiting.extend(map(submit, islice(batches, 1)))
        yield outcome


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def process_pool(jobs: int, task: Task[Any] | None = None) -> Iterator[Executor]:
    """Yield worker processes that leave Ctrl-C to this one, and end when it does."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(task,))
    try:
        yield pool
    except BrokenExecutor:
        hint = "it was killed, perhaps for lack of memory; run again with fewer --jobs"
        raise WorkerError("a worker process died", hint=hint) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(task: Task[Any], jobs: int) -> Iterator[tuple[Submit, int]]:
    with process_pool(jobs, task) as pool:
        yield lambda batch: pool.submit(_work, batch).result, 3 * jobs


_TASK: list[Task[Any]] = []


def _start_worker(task: Task[Any] | None) -> None:
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
    _TASK[:] = [task] if task else []


def _work(batch: list[Block]) -> Outcome[Any]:
    return _TASK[0](batch)
