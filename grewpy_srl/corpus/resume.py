"""Runs over many files that can pick up where an earlier one stopped."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from grewpy_srl.cache import digest
from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.workers import Job, Workers
from grewpy_srl.graph import Block

T = TypeVar("T")


class Progress:
    """Notes on finished files. A note holds only while the settings, the input and the output stay as they were."""

    def __init__(self, folder: PathLike, settings: str) -> None:
        self.folder, self.settings = Path(folder, ".grew-srl"), settings

    def record(self, path: str, result: Any, *outputs: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with open_output(self._note(path)) as write:
            write(json.dumps([self._stamp(path, *outputs), result]))

    def recall(self, path: str, *outputs: Path) -> Any:
        """Return what was recorded for a file, or None."""
        try:
            stamp, result = json.loads(self._note(path).read_bytes())
            return result if stamp == self._stamp(path, *outputs) else None
        except (OSError, ValueError, TypeError):
            return None

    def forget(self) -> None:
        """Remove the notes, and their folder if that leaves it empty."""
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self.folder.parent.rmdir()

    def _note(self, path: str) -> Path:
        return self.folder / f"{digest(os.path.abspath(path))[:32]}.json"

    def _stamp(self, *paths: PathLike) -> str:
        return digest(self.settings, *(f"{status.st_size} {status.st_mtime_ns}" for status in map(os.stat, paths)))


def by_file(job: Job[T], corpus: Corpus, workers: Workers) -> Iterator[tuple[str, Iterator[T]]]:
    """Yield each file with its results. The workers see one stream, so that small files keep them all busy."""
    results = workers.map(_Ends(job), _with_ends(corpus))
    for path in corpus.paths:
        yield path, (result[0] for result in iter(results.__next__, ()))


def _with_ends(corpus: Corpus) -> Iterator[Block]:
    for blocks in corpus.by_file():
        yield from blocks
        yield Block("", number=0)


@dataclass
class _Ends(Generic[T]):
    """Wraps each result in a tuple, and gives an empty one for the empty block that ends a file."""

    job: Job[T]

    def __call__(self, block: Block) -> tuple[T, ...]:
        return (self.job(block),)

    def skip(self, block: Block) -> tuple[T, ...]:
        return (self.job.skip(block),) if block.text else ()
