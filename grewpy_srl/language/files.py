"""The files of a rule set, and the tab-separated lexicons of its rules."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from grewpy_srl.cache import cached, file_digest
from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.graph.blocks import Block
from grewpy_srl.graph.reader import check_encoding
from grewpy_srl.language.faults import raise_all
from grewpy_srl.language.session import from_disk, remembered, unsaved
from grewpy_srl.language.syntax import File, LexiconPart, Place

MAX_FILE_SIZE = 50_000_000
_LARGE_TABLE = 10_000  # characters; from this size on, the cache on disk is quicker than reading
_MAX_BAD_ROWS = 10


@dataclass
class Files:
    """Reads each file once and keeps its text, so that a rule set can travel to a machine that lacks them."""

    texts: dict[str, str] = field(default_factory=dict)
    folders: dict[str, list[str]] = field(default_factory=dict)
    tables: dict[tuple[str, ...], Table] = field(default_factory=dict, compare=False, repr=False)

    def __reduce__(self) -> tuple[type[Files], tuple[object, ...]]:
        return Files, (self.texts, self.folders)

    def read(self, path: str | os.PathLike[str], at: Place | None = None) -> File:
        """Read a file; if `at` names it, the path is relative to that place's file."""
        name = relative_to(path, at)
        if name not in self.texts:
            text = unsaved(name)
            self.texts[name] = from_disk(name, lambda: _read(name, at)) if text is None else text
        return File(name, self.texts[name])

    def read_folder(self, path: str | os.PathLike[str], at: Place | None = None) -> list[File]:
        """Read the rule files of a folder."""
        name = relative_to(path, at)
        if name not in self.folders:
            self.folders[name] = from_disk(name, lambda: sorted(map(str, Path(name).glob("*.grs"))))
        if not self.folders[name]:
            cause = f"no .grs files in {name}"
            raise at.error(cause) if at else RuleError(cause)
        return [self.read(file) for file in self.folders[name]]


def relative_to(path: str | os.PathLike[str], at: Place | None) -> str:
    """Return a path as seen from the file that names it."""
    return _beside(at.file.path if at else "", os.fspath(path))


@lru_cache(maxsize=4096)
def _beside(file: str, path: str) -> str:
    return str(Path(file).parent / path)


def _read(name: str, at: Place | None) -> str:
    try:
        with open(name, encoding="utf-8-sig", errors="surrogateescape") as stream:
            text = stream.read(MAX_FILE_SIZE + 1)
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


@dataclass
class Table:
    """A rule's lexicon."""

    fields: list[str]
    rows: list[tuple[str, ...]]
    _indexes: dict[str, dict[str, frozenset[int]]] = field(default_factory=dict, compare=False, repr=False)

    def index(self, name: str) -> dict[str, frozenset[int]]:
        """Return the numbers of the rows that have each value of a field."""
        if name not in self._indexes:
            column, index = self.fields.index(name), dict[str, list[int]]()
            for number, row in enumerate(self.rows):
                index.setdefault(row[column], []).append(number)
            self._indexes[name] = {value: frozenset(numbers) for value, numbers in index.items()}
        return self._indexes[name]


def read_tables(parts: tuple[LexiconPart, ...], files: Files) -> dict[str, Table]:
    """Read a rule's lexicons, joining the parts that have the same name."""
    names = dict.fromkeys(part.name for part in parts)
    return {name: _table(tuple(part for part in parts if part.name == name), files) for name in names}


def _table(parts: tuple[LexiconPart, ...], files: Files) -> Table:
    places = [_rows_of(part, files) for part in parts]
    texts = tuple(at.text for at in places)
    if texts not in files.tables:
        names = tuple((at.file.path, None if part.path else part.name) for part, at in zip(parts, places, strict=True))
        read = partial(_parse_table, parts, places)
        if sum(map(len, texts)) > _LARGE_TABLE:
            read = partial(cached, f"table {names}", "\0".join([file_digest(__file__), *texts]), read)
        files.tables[texts] = remembered(("table", names), texts, read)
    return files.tables[texts]


def _rows_of(part: LexiconPart, files: Files) -> Place:
    if part.path is None:
        return part.at
    file = files.read(part.path, part.at)
    return Place(file, 0, len(file.text))


def _parse_table(parts: tuple[LexiconPart, ...], places: list[Place]) -> Table:
    table = Table([], [])
    errors: list[RuleError] = []
    for part, at in zip(parts, places, strict=True):
        lines = list(_lines(at))
        if len(lines) < 2:
            raise part.at.error(f"the lexicon `{part.name}` has no rows", "give a line of field names, then the rows")
        (header, fields), *rows = lines
        if len(set(fields)) < len(fields):
            raise header.error("a field name is repeated")
        table.fields = table.fields or fields
        if set(fields) != set(table.fields):
            raise part.at.error(f"the parts of the lexicon `{part.name}` have different fields")
        for place, cells in rows:
            if len(cells) != len(fields) or not all(cells):
                cause = f"expected {len(fields)} non-empty field(s), found {sum(map(bool, cells))}"
                if part.path is not None:
                    cause += f", in the lexicon named at {part.at}"
                errors.append(place.error(cause, "separate the fields with single tabs, and fill every one"))
                if len(errors) == _MAX_BAD_ROWS:
                    raise_all(errors)
            else:
                table.rows.append(tuple(cells[fields.index(name)] for name in table.fields))
    raise_all(errors)
    return table


def _lines(at: Place) -> Iterator[tuple[Place, list[str]]]:
    start = at.start
    for line in at.text.split("\n"):
        if line.strip() and not line.lstrip().startswith("%"):
            cells = unicodedata.normalize("NFC", line).replace("\\%", "%").strip().split("\t")
            yield Place(at.file, start, start + len(line)), [cell.strip(" ") for cell in cells]
        start += len(line) + 1
