"""CSV and TSV, as spreadsheets, pandas, R and scrapers write them."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from grewpy_srl.errors import CorpusError
from grewpy_srl.text.records.record import MAX_DOCUMENT, TITLE_ROWS, Columns, Table, places_of

T = TypeVar("T")

_DELIMITERS = ",;\t|"
# R quotes every name, and starts each row with the row's own quoted name.
_QUOTED_NAMES = re.compile(r'"[^"]*"(?:([ \t,;])"[^"]*")*\s*')
_ROW_NAME = re.compile(r'"[^"]*"([ \t,;])')
_COLUMN_NAME = re.compile(r"(?:[\w#.:()/-]+(?: [\w#.:()/-]+){0,2}(?<![.:]))?")


def read_delimited(
    stream: Iterable[str], path: str, columns: Columns, read: Callable[[Table], Iterator[T]], usual: str = ","
) -> Iterator[T]:
    """Yield what `read` makes of the table. `columns` tell its header, and the file's name the `usual` delimiter."""
    csv.field_size_limit(MAX_DOCUMENT)
    lines = _lines(stream)
    top = list(islice(lines, TITLE_ROWS))
    if not "".join(top).strip():
        return
    start, delimiter, header = _header(top, columns, usual)
    spaced = top[start].count(delimiter + " ") == top[start].count(delimiter) > 0  # typed as `id, text`
    row_names = _has_row_names(top[start:], delimiter, len(header))
    width = len(header) + row_names

    rows = (
        (line, cells[row_names:])
        for line, cells in _Rows(chain(top[start + 1 :], lines), path, start + 1, delimiter, spaced, width)
        # Not a blank line, nor the header of a file that was joined on.
        if width == 1 or not (cells == header or (len(cells) < 2 and not "".join(cells).strip()))
    )
    yield from read(Table(path, start + 1, header, rows, delimiter))


def is_table(top: Sequence[str]) -> bool:
    """Whether the first lines of a text that is not named like a table are those of one."""
    start, delimiter, header = _header(top, Columns(), "\t") if "".join(top).strip() else (0, "", [])
    below = [line for line in top[start + 1 :] if line.strip()]
    if len(header) < 2 or not below or not all(map(_COLUMN_NAME.fullmatch, header)) or f"{delimiter} " in top[start]:
        return False
    if places_of("text", header):
        return delimiter in below[0]
    is_regular = {len(_cells(line, delimiter)) for line in below[:3]} == {len(header)}
    return not start and is_regular and all(header[1:]) and not any(" " in name or name.isdigit() for name in header)


def _lines(stream: Iterable[str]) -> Iterator[str]:
    r"""Python's csv module on Windows, used carelessly, ends its rows in \r\r\n. That is one line end."""
    before = ""
    for line in stream:
        if before.endswith("\r") and line == "\r\n":
            before += line
        else:
            yield from [before] if before else ()
            before = line
    yield from [before] if before else ()


def _cells(line: str, delimiter: str) -> list[str]:
    line = "" if line.startswith("sep=") else line.rstrip("\r\n")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _header(lines: Sequence[str], columns: Columns, usual: str) -> tuple[int, str, list[str]]:
    """Return the header's line, the delimiter that shows the most of it, and its names."""
    if _QUOTED_NAMES.fullmatch(lines[0]) and (found := _ROW_NAME.match(lines[0]) or _ROW_NAME.match(lines[-1])):
        usual = found[1]
    readings = []
    for delimiter in dict.fromkeys(usual + _DELIMITERS):
        rows = [_cells(line, delimiter) for line in lines]
        start = columns.header_among(rows)
        readings.append((start, delimiter, rows[start]))
    return max(readings, key=lambda one: (bool(places_of(columns.text or "text", one[2])), -one[0], len(one[2])))


def _has_row_names(lines: Sequence[str], delimiter: str, names: int) -> bool:
    """R's `write.table` gives each row one cell more than the header."""
    rows = [_cells(line.replace('\\"', ""), delimiter) for line in lines[1:] if line.strip()]
    if rows and _QUOTED_NAMES.fullmatch(lines[0]) and _ROW_NAME.match(lines[1]):
        return len(rows[0]) == names + 1 or (delimiter == " " and len(rows[0]) != names)
    return (
        delimiter == "\t" and bool(rows) and all(len(row) == names + 1 and row[0].isdigit() and row[-1] for row in rows)
    )


class _Rows:
    """Yields each row with the number of its first line. A row is read again if its quotation marks make no sense."""

    def __init__(self, lines: Iterator[str], path: str, line: int, delimiter: str, spaced: bool, width: int) -> None:
        self._lines, self._ahead, self._path, self._line = lines, deque[str](), path, line
        self._delimiter, self._spaced, self._width = delimiter, spaced, width

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        while next(self._from_here(), None) is not None:
            cells, length = self._row()
            yield self._line + 1, cells
            self._line += length
            for _ in range(length):
                self._ahead.popleft()

    def _from_here(self) -> Iterator[str]:
        yield from self._ahead
        for line in self._lines:
            self._ahead.append(line)
            yield line

    def _row(self) -> tuple[list[str], int]:
        first, error = self._ahead[0], ""
        unquoted = first.rstrip("\r\n").split("\t"), 1
        for escape in ('""', '\\"'):  # the second is R's
            lines = (line.replace(escape, '""') for line in self._from_here())
            reader = csv.reader(lines, delimiter=self._delimiter, strict=True, skipinitialspace=self._spaced)
            try:
                cells = next(reader)
            except csv.Error as failure:
                error = error or str(failure)
                continue
            if len(cells) > self._width and escape == '""' and '\\"' in first:
                error = f"it has {len(cells)} cells, and the header {self._width}"
                continue
            return unquoted if self._swallows_rows(reader.line_num) else (cells, reader.line_num)
        if self._delimiter == "\t":  # Scrapers write TSV without quoting.
            return unquoted
        hint = 'close each quoted cell, and double a quotation mark inside it: "He said ""no"""'
        raise CorpusError(f"cannot read the record: {error}", self._path, self._line + 1, hint=hint)

    def _swallows_rows(self, length: int) -> bool:
        """Whether what seems one quoted cell is a stray mark and, after it, whole rows of a TSV file."""
        lines = (line for line in islice(self._ahead, length) if line.strip("\r\n"))
        is_row = (line.count("\t") == self._width - 1 > 0 for line in lines)
        return self._delimiter == "\t" and length > 1 and all(is_row)
