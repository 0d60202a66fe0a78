"""A table, a record, and which of its columns matter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grewpy_srl.errors import CorpusError, did_you_mean

MAX_DOCUMENT = 50_000_000
TITLE_ROWS = 20  # above the header, as spreadsheets have them


class Table(NamedTuple):
    """A header, and the rows below it, each with the number of its line."""

    path: str
    line: int
    names: list[str]
    rows: Iterator[tuple[int, list[str]]]
    delimiter: str = ""
    """A workbook has none, so its cells cannot slip into the wrong column."""

    def misfit(self, line: int, cells: Sequence[str], needed: int) -> CorpusError | None:
        """Return the fault of a row that ends before the column `needed`, or goes on beyond the header."""
        if not self.delimiter or not (0 < len(cells) <= needed or any(map(str.strip, cells[len(self.names) :]))):
            return None
        cause = f"the record has {len(cells)} cell(s), and the header {len(self.names)}"
        hint = f"put a text that holds {self.delimiter!r} or a line break in double quotes"
        return CorpusError(cause, self.path, line, hint=hint)


class Record(NamedTuple):
    """The cells of one document, or why they cannot be read."""

    line: int
    text: str = ""
    id: str = ""
    date: str = ""
    kept: tuple[str, ...] = ()
    fault: CorpusError | None = None


class Places(NamedTuple):
    """Where the columns that matter are."""

    text: int
    id: int | None
    date: int | None
    kept: list[int | None]

    def record(self, cells: Sequence[str], line: int, fault: CorpusError | None = None) -> Record:
        text, name, date, *kept = (
            cells[place] if place is not None and place < len(cells) else "" for place in (*self[:3], *self.kept)
        )
        return Record(line, text, name.strip(), date, tuple(kept), fault)


@dataclass(frozen=True)
class Columns:
    """The names that the user gave. Without them, `text`, `id` and `date` are looked for."""

    text: str | None = None
    id: str | None = None
    date: str | None = None
    kept: tuple[str, ...] = ()

    def find(self, names: Sequence[str], path: str, line: int, *, all_kept: bool = True) -> Places:
        def place(wanted: str, option: str, required: bool) -> int | None:
            found = places_of(wanted, names)
            if len(found) > 1 and (required or wanted == "id"):
                raise CorpusError(f"several columns are called `{wanted}`", path, line, hint="rename all but one")
            if required and not found:
                raise no_column(wanted, names, path, line, f"Name the column with {option}")
            return found[0] if found else None

        text = place(self.text or "text", "--text-column", True)
        assert text is not None
        name = place(self.id or "id", "--id-column", bool(self.id))
        date = place(self.date or "date", "--date-column", bool(self.date) and all_kept)
        return Places(text, name, date, [place(one, "--keep-columns", all_kept) for one in self.kept])

    def records(self, table: Table) -> Iterator[Record]:
        """A header that lacks a column is refused at once."""
        places = self.find(table.names, table.path, table.line)
        return _without_empty_end(
            places.record(cells, line, table.misfit(line, cells, places.text)) for line, cells in table.rows
        )

    def header_among(self, rows: Sequence[Sequence[str]]) -> int:
        """Return which of a table's first rows is its header: the first that is no title.

        A title is narrower than the table. So a later row with a cell "text" is data, unless it also has "id".
        """
        widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
        for index, row in enumerate(rows):
            if places_of(self.text or "text", row):
                as_wide = (earlier for earlier in range(index) if widths[earlier] >= max(1, widths[index]))
                unnamed = (earlier for earlier in range(index) if _has_row_names(rows[earlier], widths[index]))
                return index if places_of(self.id or "id", row) else min([*as_wide, *unnamed], default=index)
        return widths.index(max(widths[:2])) if any(widths[:2]) else widths.index(max(widths))


def is_missing(value: object) -> bool:
    """Whether it is an empty cell of a data frame."""
    return (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
    )


def no_column(wanted: str, names: Sequence[str], path: str, line: int, remedy: str) -> CorpusError:
    listed = ", ".join(f"`{name.strip()[:40]}`" for name in names[:40] if name.strip())
    hint = f"{did_you_mean(wanted, names)} {remedy}".strip()
    return CorpusError(f"there is no column `{wanted}`; the columns are {listed}", path, line, hint=hint)


def _has_row_names(row: Sequence[str], width: int) -> bool:
    """pandas leaves the first column of its header without a name."""
    return len(row) == width > 1 and not row[0].strip() and all(map(str.strip, row[1:]))


def places_of(wanted: str, names: Sequence[str]) -> list[int]:
    exact = [place for place, name in enumerate(names) if name == wanted]
    return exact or [place for place, name in enumerate(names) if name.strip().casefold() == wanted.strip().casefold()]


def _without_empty_end(records: Iterable[Record]) -> Iterator[Record]:
    """An empty row keeps its number, but those below a table are none of its records."""
    first, count = Record(0), 0
    for record in records:
        if record.fault or any(map(str.strip, (record.text, record.id, record.date, *record.kept))):
            yield from (first._replace(line=first.line + number) for number in range(count))
            yield record
            count = 0
        else:
            first, count = first if count else record, count + 1
