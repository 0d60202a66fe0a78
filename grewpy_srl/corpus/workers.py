"""Run a job on every sentence or document: here, in worker processes, or on a cluster. Results keep their order."""

from __future__ import annotations

import os
import signal
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar, cast

from grewpy_srl.corpus.documents import Document, streamed
from grewpy_srl.corpus.inputs import documents_in
from grewpy_srl.corpus.tasks import DocumentTask, Finish, Job, OnError, Outcome, Parses, Piece, Submit, Task, Work
from grewpy_srl.errors import Error, WorkerError
from grewpy_srl.graph import Block

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

_BATCH_CHARACTERS = 100_000
_PLAIN_TEXT_COST = 4  # a character of text is more work than one of CoNLL-U, but spaCy is quicker on large batches
_DOCUMENT_COST = 20  # so that a batch of empty documents has an end too
# Below this many batches, starting workers costs more than it saves.
_FEW_BATCHES = 10
_MOST_ON_WINDOWS = 61


@dataclass
class Workers:
    """How to run jobs. `jobs` of None means all cores once the input proves large."""

    jobs: int | None = 1
    scheduler: str | None = None
    on_error: OnError | None = None
    """If set, it is told of each bad sentence, and the run goes on."""

    def map(self, job: Job[T], blocks: Iterable[Block]) -> Iterator[T]:
        """Yield the job's result for each sentence."""
        return self._run(Task(job, self.on_error is not None), _batches((one, len(one.text)) for one in blocks))

    def map_documents(
        self,
        job: Job[Any],
        corpus: Iterable[Any],
        parser: Parses | None = None,
        finish: Finish | None = None,
    ) -> Iterator[Document[Any]]:
        """Yield each document with the job's results for its sentences, as `finish` leaves them.

        A long document is worked on in pieces, and finished here while they come back.
        """
        task = DocumentTask(Task(job, self.on_error is not None), parser, finish)
        cost = _PLAIN_TEXT_COST if parser else 1
        pieces = self._run(task, _batches(piece for one in documents_in(corpus) for piece in _pieces(one, cost)))
        for first in pieces:
            if first.is_last:
                yield first.document
            else:
                document = first.document.holding(_joined(first, pieces))
                yield from streamed(document.holding(finish(document, self.on_error or fail)) if finish else document)

    def _run(self, work: Work, batches: Iterator[list[Any]]) -> Iterator[Any]:
        first = list(islice(batches, _FEW_BATCHES if self.jobs is None else 0))
        jobs = self.jobs or (cores() if len(first) == _FEW_BATCHES else 1)
        batches = chain(first, batches)
        with ExitStack() as stack:
            outcomes: Iterator[Outcome[Any]] = map(work, batches)
            if self.scheduler or jobs > 1:
                outcomes = _in_order(*stack.enter_context(self._start(work, jobs)), batches)
            for outcome in outcomes:
                for error in outcome.skipped:
                    assert self.on_error
                    self.on_error(error)
                yield from outcome.results
                if outcome.fatal:
                    raise outcome.fatal

    def _start(self, work: Work, jobs: int) -> AbstractContextManager[tuple[Submit, int]]:
        if self.scheduler:
            from grewpy_srl.corpus.cluster import cluster

            return cluster(work, self.scheduler)
        return _processes(work, jobs)


def fail(error: Error) -> None:
    """The `on_error` of a run that stops."""
    raise error


def _batches(sized: Iterable[tuple[T, int]]) -> Iterator[list[T]]:
    """Batches are cut in the same places for any number of workers."""
    batch, total = [], 0
    for item, size in sized:
        batch.append(item)
        total += size
        if total >= _BATCH_CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _pieces(document: Document[Any], cost: int) -> Iterator[tuple[Piece, int]]:
    parts, size, is_first = list[Any](), _DOCUMENT_COST, True
    for part in document:
        if size >= _BATCH_CHARACTERS * (1 + is_first):
            yield Piece(document.holding(parts), is_first, False), size
            parts, size, is_first = [], 0, False
        parts.append(part)
        size += len(part.text) * cost
    yield Piece(document.holding(parts), is_first, True), size


def _joined(piece: Piece, following: Iterator[Piece]) -> Iterator[Any]:
    """Each result is let go of as it is yielded, since it may hold a whole graph."""
    while True:
        results = cast("list[Any]", piece.document.content)
        while results:
            yield results.pop(0)
        if piece.is_last:
            return
        piece = next(following)


def _in_order(submit: Submit, window: int, batches: Iterator[list[Any]]) -> Iterator[Outcome[Any]]:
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
def process_pool(jobs: int, work: Work | None = None) -> Iterator[Executor]:
    """Yield worker processes that leave Ctrl-C to this one, and end when it does."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    try:
        yield pool
    except BrokenExecutor:
        hint = "it was killed, perhaps for lack of memory; run again with fewer --jobs"
        raise WorkerError("a worker process died", hint=hint) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(work: Work, jobs: int) -> Iterator[tuple[Submit, int]]:
    with process_pool(jobs, work) as pool:
        yield lambda batch: pool.submit(_work, batch).result, 3 * jobs


_WORK: list[Work] = []


def _start_worker(work: Work | None) -> None:
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
    _WORK[:] = [work] if work else []


def _work(batch: list[Any]) -> Outcome[Any]:
    return _WORK[0](batch)
