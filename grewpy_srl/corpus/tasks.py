"""What a worker is given to do, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from grewpy_srl.errors import CorpusError, Error, RewriteError
from grewpy_srl.graph import Block

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# Work that is quicker on a whole batch, such as parsing. It returns a block for each block, and refuses none.
Prepare = Callable[[list[Block]], Sequence[Block]]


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


# Takes a batch, and returns a function that waits for its outcome.
Submit = Callable[[list[Block]], Callable[[], Outcome[Any]]]


@dataclass
class Task(Generic[T]):
    """Runs a job on a batch."""

    job: Job[T]
    keep_going: bool
    prepare: Prepare | None = None

    def __call__(self, batch: list[Block]) -> Outcome[T]:
        outcome = Outcome[T]()
        for block in self.prepare(batch) if self.prepare else batch:
            try:
                outcome.results.append(self.job(block) if block.number else self.job.skip(block))
            except Error as error:
                if not (self.keep_going and isinstance(error, CorpusError | RewriteError)):
                    outcome.fatal = error
                    break
                outcome.skipped.append(error.with_traceback(None))
                outcome.results.append(self.job.skip(block))
        return outcome
