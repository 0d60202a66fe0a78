"""Runs over many files that can pick up where an earlier one stopped."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from grewpy_srl.cache import Memo, digest, file_digest, installation_digest
from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.guard import unguarded
from grewpy_srl.corpus.inputs import Inputs, PathLike
from grewpy_srl.corpus.output import check_target, open_output
from grewpy_srl.errors import CorpusError

T = TypeVar("T")


class Progress:
    """Notes on finished files. A note holds only while the program, the settings and the input stay as they were.

    What a `lenient` run finished may lack bad sentences, so a strict run does it again.
    """

    def __init__(self, folder: PathLike, settings: str, *, lenient: bool = False) -> None:
        self.folder, self.lenient = Path(folder, ".grew-srl"), lenient
        # Taken once, before the file is worked on: an edit during the run then makes the note stale.
        self._digests = Memo[str, str](file_digest, size=1 << 62)
        self._settings = settings

    def record(self, name: str, source: str, result: Any) -> None:
        """Note the result that a source file gave."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with unguarded(), open_output(self._path(name)) as write:
            note = {"stamp": self._stamp(source), "source": self._marks(source), "lenient": self.lenient}
            write(json.dumps(note | {"result": result}))

    def recall(self, name: str, source: str | None = None) -> Any:
        """Return what was recorded, or None. With a source file, only what still holds for it."""
        stamp, note = source and self._stamp(source), self._note(name)
        holds = note.get("stamp") == stamp and (self.lenient or not note.get("lenient"))
        return note.get("result") if holds or source is None else None

    def other_source(self, name: str, source: str) -> str | None:
        """Return the file that a result was made from, if that is known to be another."""
        marks = self._note(name).get("source")
        return marks[0] if isinstance(marks, list) and marks and set(self._marks(source)).isdisjoint(marks) else None

    def forget(self) -> None:
        """Remove the notes, and their folder if that leaves it empty."""
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self.folder.parent.rmdir()

    def _stamp(self, source: str) -> str:
        return digest(installation_digest(), self._settings, source, self._digests[source])

    def _marks(self, source: str) -> list[str]:
        """A file is still the same after an edit, after a move, and after one together with its results."""
        marks = [real := os.path.realpath(source), self._digests[source]]
        with suppress(ValueError):  # on another drive
            marks.append(os.path.relpath(real, os.path.realpath(self.folder)))
        return marks

    def _note(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self._path(name).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _path(self, name: str) -> Path:
        return self.folder / f"{digest(name)[:32]}.json"


class OutputFolder:
    """A result for each file of a corpus. Without `force`, only the same file's result is replaced, if unedited."""

    def __init__(self, corpus: Inputs[Any], folder: PathLike, ending: str, progress: Progress, force: bool) -> None:
        self.folder, self.progress, self.force = folder, progress, force
        self.targets = corpus.targets(folder, ending)
        self.unfinished = corpus.only(lambda path: not self._is_finished(path))
        for path in self.unfinished.paths:
            self._check(path)

    def write(self, path: str, texts: Iterable[str]) -> None:
        """Write the result of one input file."""
        target, content = self.targets[path], hashlib.sha256()
        target.parent.mkdir(parents=True, exist_ok=True)
        with open_output(target) as write:
            for text in texts:
                write(text)
                content.update(text.encode("utf-8", "surrogateescape"))
            self._check(path)
            # Noted first, and with the content that it replaces: a run killed here finds either to be its own.
            self.progress.record(self._name(target), path, [content.hexdigest(), _content(target)])

    def _is_finished(self, path: str) -> bool:
        contents = self.progress.recall(self._name(self.targets[path]), path)
        return bool(contents) and contents[0] == _content(self.targets[path])

    def _check(self, path: str) -> None:
        check_target(target := self.targets[path])
        if not self.force and os.path.lexists(target):
            ours = self.progress.recall(self._name(target))
            if not ours or _content(target) not in filter(None, ours):
                cause = "this result was edited after it was written" if ours else "no earlier run noted this file"
            elif other := self.progress.other_source(self._name(target), path):
                cause = f"this is the result of {other}, not of {path}"
            else:
                return
            hint = "move it away, or choose another folder; --force replaces it"
            raise CorpusError(f"{cause}, and it would be replaced", str(target), hint=hint)

    def _name(self, target: Path) -> str:
        return target.relative_to(self.folder).as_posix()


def _content(target: Path) -> str | None:
    with unguarded():
        return file_digest(target) if target.is_file() else None


def by_file(
    corpus: Inputs[Any], run: Callable[[Iterator[Document[Any]]], Iterator[Document[T]]]
) -> Iterator[tuple[str, Iterator[T]]]:
    """Yield each file with its results. `run` gets one stream, so that small files keep all the workers busy."""
    end = Document[Any](None, (), path="")
    results = run(document for file in corpus.documents_by_file() for document in chain(file, [end]))
    for path in corpus.paths:
        yield path, (result for document in takewhile(attrgetter("path"), results) for result in document)
