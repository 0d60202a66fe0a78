"""The loader: all that one load of rules knows apart from the rules themselves."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

from grewpy_srl.cache import digest, fetch, loading_digest, prune, store
from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.graph.blocks import Block
from grewpy_srl.graph.reader import check_encoding
from grewpy_srl.language import syntax as s
from grewpy_srl.language.faults import each, raise_all
from grewpy_srl.language.parser import parse_partly
from grewpy_srl.language.session import Session, as_read
from grewpy_srl.language.tables import Table, parse_table
from grewpy_srl.ledger import PathLike, protect
from grewpy_srl.resources import is_shipped

V = TypeVar("V")

MAX_FILE_SIZE = 50_000_000
_MAX_BYTES = 4 * MAX_FILE_SIZE + 4


class Loader:
    """Reads each file once and keeps its text, so that a rule set can travel to a machine that lacks the files."""

    def __init__(
        self,
        texts: dict[str, str] | None = None,
        folders: dict[str, list[str]] | None = None,
        *,
        session: Session | None = None,
    ) -> None:
        """`texts` and `folders` stand in for the disk. A `session` adds unsaved texts, and earlier loads' work."""
        self.texts = texts or {}
        """The text of each file that has been read."""
        self.folders = folders or {}
        self.session = session
        self.errors: list[RuleError] | None = None
        """The errors so far, while they are being gathered."""
        self._asked: dict[str, str] = {}
        self._tables: dict[tuple[str, ...], Table] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Loader, (self.texts, self.folders)

    # ---- Files

    def read(self, path: PathLike, at: s.Place | None = None) -> s.File:
        """Read a file; if `at` names it, the path is relative to that place's file."""
        name = relative_to(path, at)
        return s.File(name, self._text(name, at))

    def read_folder(self, path: PathLike, at: s.Place | None = None) -> list[s.File]:
        """Read the rule files of a folder."""
        name = relative_to(path, at)
        if name not in self.folders:
            self.folders[name] = self.from_disk(name, lambda: sorted(map(str, Path(name).glob("*.grs"))))
        if not self.folders[name]:
            cause = f"no .grs files in {name}"
            raise at.error(cause) if at else RuleError(cause)
        return [s.File(file, self._text(file)) for file in self.folders[name]]

    def from_disk(self, path: str, read: Callable[[], V]) -> V:
        """Return what `read` makes of a file or a folder, which a session reads again only once it has changed."""
        protect(path)
        return self.remembered(("disk", path), self.session and self.session.watch(path), read)

    def _text(self, name: str, at: s.Place | None = None) -> str:
        if name not in self.texts:
            text = self._unsaved(name)
            self.texts[name] = self.from_disk(name, lambda: _read(name, at)) if text is None else text
        return self._asked.setdefault(name, self.texts[name])

    def _unsaved(self, path: str) -> str | None:
        return self.session.unsaved(path) if self.session else None

    # ---- What they hold

    def declarations(self, file: s.File) -> tuple[s.Declaration, ...]:
        """Return the declarations of a rule file, with a `Broken` for each that cannot be read."""
        is_passing = file.path.endswith(">") or self._unsaved(file.path) is not None
        return self.remembered(("declarations", file.path), file.text, lambda: parse_partly(file, not is_passing))

    def tables(self, parts: Iterable[s.LexiconPart]) -> dict[str, Table]:
        """Read lexicons, joining the parts that have the same name. Those with the same text are one table."""
        named: dict[str, list[s.LexiconPart]] = {}
        for part in parts:
            named.setdefault(part.name, []).append(part)
        return {name: self._table(own) for name, own in named.items()}

    def _table(self, parts: list[s.LexiconPart]) -> Table:
        places = [self.read(part.path, part.at).whole if part.path is not None else part.at for part in parts]
        texts = tuple(at.text for at in places)
        if texts not in self._tables:
            key = "table", *((at.file.path, at.start) for at in places)
            self._tables[texts] = self.remembered(key, texts, lambda: parse_table(parts, places))
        return self._tables[texts]

    # ---- Errors

    @contextmanager
    def gathering(self) -> Iterator[list[RuleError]]:
        """In this block, rules load without their faulty declarations, whose errors go to the list."""
        self.errors = []
        try:
            yield self.errors
        finally:
            self.errors = None

    def report(self, errors: Iterable[RuleError]) -> None:
        """Raise errors that loading can get past, unless they are being gathered."""
        if self.errors is None:
            raise_all(errors)
        else:
            self.errors += (one for error in errors for one in each(error))

    # ---- Work that need not be done again

    def remembered(self, key: Hashable, inputs: object, compute: Callable[[], V]) -> V:
        """Return `compute()`, or what the session has kept of it for equal inputs."""
        return self.session.remembered(key, inputs, compute) if self.session else compute()

    def cached(self, name: str, compute: Callable[[], V]) -> tuple[V, str | None]:
        """Return `compute()`, from the cache on disk for as long as the files that it reads stay the same.

        Files that are being edited would not repay the storing, so a user's are only noted until they are met again.
        A value that is stored comes with a stamp, which tells it from any other.
        """
        if self.session or self.errors is not None:
            return compute(), None
        digests, stamp, stored = fetch(name, loading_digest(), self) or ({}, None, None)
        is_settled = False
        # In the order of reading, so that a file which is no longer included is not read.
        with suppress(RuleError):  # Loading afresh tells where a missing file is named.
            is_settled = bool(digests) and all(digest(self._text(path)) == known for path, known in digests.items())
        if is_settled and stamp:
            return cast("V", stored), stamp
        self._asked.clear()
        value, stamp = compute(), None
        digests = {path: digest(text) for path, text in self._asked.items()}
        if is_settled or all(map(is_shipped, digests)):
            stamp = digest(loading_digest(), *chain(*digests.items()))
        prune()
        store(name, loading_digest(), (digests, stamp, stamp and value), self)
        return value, stamp


def relative_to(path: PathLike, at: s.Place | None) -> str:
    """Return a path as seen from the file that names it."""
    return _beside(at.file.path if at else "", os.fspath(path))


@lru_cache(maxsize=4096)
def _beside(file: str, path: str) -> str:
    return str(Path(file).parent / path)


def _read(name: str, at: s.Place | None) -> str:
    try:
        with open(name, "rb") as stream:  # A pipeline has hundreds of files, and text mode is slow.
            size = min(os.fstat(stream.fileno()).st_size or _MAX_BYTES, _MAX_BYTES)  # A pipe has none.
            text = as_read(stream.read(size).decode("utf-8", "surrogateescape"))
    except (OSError, ValueError) as error:
        cause = f"cannot read {name}: {getattr(error, 'strerror', error)}"
        hint = did_you_mean(Path(name).name, (other.name for other in _siblings(name)))
        raise (at.error(cause, hint) if at else RuleError(cause, hint=hint)) from None
    if len(text) > MAX_FILE_SIZE:
        raise RuleError(f"the file is longer than {MAX_FILE_SIZE:,} characters", name)
    check_encoding(Block(text, name), RuleError)
    return text


def _siblings(path: str) -> list[Path]:
    return list(Path(path).parent.glob("*")) if os.path.isdir(Path(path).parent) else []
