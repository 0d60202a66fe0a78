"""Runs over many files that can pick up where an earlier one stopped."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from grewpy_srl.cache import Memo, digest, file_digest, installation_digest
from grewpy_srl.corpus.guard import unguarded
from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.corpus.output import check_target, open_output
from grewpy_srl.corpus.tasks import Job, Prepare
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block

T = TypeVar("T")


class Progress:
    """Notes on finished files. A note holds only while the program, the settings and the input stay as they were.

    What a `lenient` run finished may lack bad sentences, so a strict run does it again.
    """

    def __init__(self, folder: PathLike, settings: str, *, lenient: bool = False) -> None:
        self.folder, self.lenient = Path(folder, ".grew-srl"), lenient
        # Taken once, before the file is worked on: an edit during the run then makes the note stale.
        self._stamps = Memo[str, str](
            lambda path: digest(installation_digest(), settings, path, file_digest(path)), size=1 << 62
        )

    def record(self, name: str, source: str, result: Any) -> None:
        """Note the result that a source file gave."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with unguarded(), open_output(self._path(name)) as write:
            write(json.dumps({"stamp": self._stamps[source], "lenient": self.lenient, "result": result}))

    def recall(self, name: str, source: str | None = None) -> Any:
        """Return what was recorded, or None. With a source file, only what still holds for it."""
        stamp = source and self._stamps[source]
        try:
            note = json.loads(self._path(name).read_bytes())
            holds = note["stamp"] == stamp and (self.lenient or not note["lenient"])
            return note["result"] if holds or source is None else None
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def forget(self) -> None:
        """Remove the notes, and their folder if that leaves it empty."""
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self.folder.parent.rmdir()

    def _path(self, name: str) -> Path:
        return self.folder / f"{digest(name)[:32]}.json"


class OutputFolder:
    """A result for each file of a corpus. Without `force`, only our own results are replaced, and only unedited."""

    def __init__(self, corpus: Corpus, folder: PathLike, ending: str, progress: Progress, force: bool = False) -> None:
        self.folder, self.progress, self.force = folder, progress, force
        self.targets = corpus.targets(folder, ending)
        self.unfinished = corpus.only(lambda path: not self._is_finished(path))
        for path in self.unfinished.paths:
            self._check(self.targets[path])

    def write(self, path: str, texts: Iterable[str]) -> None:
        """Write the result of one input file."""
        target, content = self.targets[path], hashlib.sha256()
        target.parent.mkdir(parents=True, exist_ok=True)
        with open_output(target) as write:
            for text in texts:
                write(text)
                content.update(text.encode("utf-8", "surrogateescape"))
            self._check(target)
            # Noted first, and with the content that it replaces: a run killed here finds either to be its own.
            self.progress.record(self._name(target), path, [content.hexdigest(), _content(target)])

    def _is_finished(self, path: str) -> bool:
        contents = self.progress.recall(self._name(self.targets[path]), path)
        return bool(contents) and contents[0] == _content(self.targets[path])

    def _check(self, target: Path) -> None:
        check_target(target)
        if not self.force and os.path.lexists(target):
            ours = self.progress.recall(self._name(target))
            if not ours or _content(target) not in filter(None, ours):
                cause = "this result was edited after it was written" if ours else "no earlier run noted this file"
                hint = "move it away, or choose another folder; --force replaces it"
                raise CorpusError(f"{cause}, and it would be replaced", str(target), hint=hint)

    def _name(self, target: Path) -> str:
        return target.relative_to(self.folder).as_posix()


def _content(target: Path) -> str | None:
    with unguarded():
        return file_digest(target) if target.is_file() else None


def by_file(
    job: Job[T], corpus: Corpus, workers: Workers, prepare: Prepare | None = None
) -> Iterator[tuple[str, Iterator[T]]]:
    """Yield each file with its results. The workers see one stream, so that small files keep them all busy."""
    results = workers.map(_Ends(job), _with_ends(corpus), prepare)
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
