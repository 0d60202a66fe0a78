"""The tab-separated lexicons of rules."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from operator import itemgetter

from grewpy_srl.cache import Deferred, cached, loading_digest
from grewpy_srl.errors import RuleError
from grewpy_srl.language.faults import raise_all
from grewpy_srl.language.syntax import LexiconPart, Place

_LARGE_TABLE = 10_000  # characters; from this size on, the cache on disk is quicker than reading
_MAX_BAD_ROWS = 10


class Table:
    """A rule's lexicon. A run that gets it from the cache pays for the rows only if it looks at them."""

    def __init__(self, fields: list[str], rows: list[tuple[str, ...]]) -> None:
        self.fields, self.size, self._rows = fields, len(rows), Deferred(rows)

    def __getstate__(self) -> dict[str, object]:
        return {"fields": self.fields, "size": self.size, "_rows": self._rows}

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return self._rows.value

    @cached_property
    def every_row(self) -> frozenset[int]:
        return frozenset(range(self.size))

    @cached_property
    def index(self) -> Callable[[str], dict[str, Collection[int]]]:
        """Return the numbers of the rows that have each value of a field."""
        return cache(self._index)

    @cached_property
    def rows_with(self) -> Callable[[str, frozenset[str]], frozenset[int]]:
        """Return the numbers of the rows that have any of some values in a field."""
        return cache(lambda name, values: frozenset[int]().union(*(self.index(name).get(one, ()) for one in values)))

    @cached_property
    def rows_without(self) -> Callable[[str, frozenset[str]], frozenset[int]]:
        """Return the numbers of the other rows."""
        return cache(lambda name, values: self.every_row - self.rows_with(name, values))

    def _index(self, name: str) -> dict[str, Collection[int]]:
        """Most values have one row, and a tuple for it takes a fraction of a set's time and room."""
        values = list(map(itemgetter(self.fields.index(name)), self.rows))
        last = dict(zip(values, zip(range(self.size)), strict=True))
        earlier: dict[str, list[int]] = {}
        for number in [number for number, value in enumerate(values) if last[value][0] != number]:
            earlier.setdefault(values[number], []).append(number)
        return {**last, **{value: frozenset((*numbers, *last[value])) for value, numbers in earlier.items()}}


def parse_table(parts: Sequence[LexiconPart], places: Sequence[Place]) -> Table:
    """Join the parts of a lexicon, whose rows are at these places."""
    texts = [at.text for at in places]
    if sum(map(len, texts)) < _LARGE_TABLE:
        return _parse(parts, places)
    name = f"table {[(at.file.path, None if part.path else part.name) for part, at in zip(parts, places, strict=True)]}"
    return cached(name, "\0".join([loading_digest(), *texts]), lambda: _parse(parts, places))


def _parse(parts: Sequence[LexiconPart], places: Sequence[Place]) -> Table:
    names: list[str] = []
    kept: list[tuple[str, ...]] = []
    errors: list[RuleError] = []
    for part, at in zip(parts, places, strict=True):
        lines = list(_lines(at))
        if len(lines) < 2:
            raise part.at.error(f"the lexicon `{part.name}` has no rows", "give a line of field names, then the rows")
        (header, fields), *rows = lines
        if len(set(fields)) < len(fields):
            raise header.error("a field name is repeated")
        names = names or fields
        if set(fields) != set(names):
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
                kept.append(tuple(sys.intern(cells[fields.index(name)]) for name in names))
    raise_all(errors)
    return Table(names, kept)


def _lines(at: Place) -> Iterator[tuple[Place, list[str]]]:
    start = at.start
    for line in at.text.split("\n"):
        if line.strip() and not line.lstrip().startswith("%"):
            cells = unicodedata.normalize("NFC", line).replace("\\%", "%").strip().split("\t")
            yield Place(at.file, start, start + len(line)), [cell.strip(" ") for cell in cells]
        start += len(line) + 1
