"""What a worker is given to do, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from grewpy_srl.corpus.documents import Document
from grewpy_srl.errors import CorpusError, Error, RewriteError
from grewpy_srl.graph import Block

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

OnError = Callable[[Error], object]
# The part of a job that needs a document's results in their order. It reports what it can go on from.
Finish = Callable[[Document[Any], OnError], Iterable[Any]]


class Parses(Protocol):
    """What makes trees of documents that are plain text."""

    def parse(self, batch: list[Document[Any]]) -> Iterable[Document[Block | Error]]:
        """An error stands in the place of text that cannot be parsed."""


class Job(Protocol[T_co]):
    """What to do with one sentence. A job travels to workers by pickling."""

    def __call__(self, block: Block) -> T_co: ...

    def skip(self, block: Block) -> T_co:
        """Return the result for lines that are passed through: comments that stand alone, or a bad sentence."""


@dataclass
class Outcome(Generic[T]):
    """The results of one batch, the errors passed over, and the error that ended it."""

    results: list[T] = field(default_factory=list)
    skipped: list[Error] = field(default_factory=list)
    fatal: Error | None = None


Work = Callable[[list[Any]], Outcome[Any]]
# Takes a batch, and returns a function that waits for its outcome.
Submit = Callable[[list[Any]], Callable[[], Outcome[Any]]]


@dataclass
class Task(Generic[T]):
    """Runs a job on a batch of sentences."""

    job: Job[T]
    keep_going: bool

    def __call__(self, batch: list[Block]) -> Outcome[T]:
        outcome = Outcome[T]()
        try:
            outcome.results += self.results(batch, outcome)
        except Error as error:
            outcome.fatal = error
        return outcome

    def results(self, blocks: Iterable[Block | Error], outcome: Outcome[Any]) -> Iterator[T]:
        for block in blocks:
            if isinstance(block, Error):
                self.pass_over(block, outcome)
                continue
            try:
                yield self.job(block) if block.number else self.job.skip(block)
            except Error as error:
                self.pass_over(error, outcome)
                yield self.job.skip(block)

    def pass_over(self, error: Error, outcome: Outcome[Any]) -> None:
        if not (self.keep_going and isinstance(error, CorpusError | RewriteError)):
            raise error
        outcome.skipped.append(error.with_traceback(None))


class Piece(NamedTuple):
    """A whole document or, of a long one, as much as a batch takes."""

    document: Document[Any]
    is_first: bool
    is_last: bool


@dataclass
class DocumentTask:
    """Runs a job on a batch of pieces, and finishes those that are whole documents."""

    task: Task[Any]
    parser: Parses | None
    finish: Finish | None

    def __call__(self, batch: list[Piece]) -> Outcome[Piece]:
        outcome, documents = Outcome[Piece](), [piece.document for piece in batch]
        try:
            for piece, trees in zip(batch, self.parser.parse(documents) if self.parser else documents, strict=True):
                results: Iterable[Any] = self.task.results(trees, outcome)
                if self.finish and piece.is_first and piece.is_last:
                    results = self.finish(trees.holding(results), lambda error: self.task.pass_over(error, outcome))
                outcome.results.append(piece._replace(document=trees.holding(done := list[Any]())))
                done += results  # What came before an error is kept.
        except Error as error:
            outcome.fatal = error
        return outcome
