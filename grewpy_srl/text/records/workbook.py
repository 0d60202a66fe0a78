"""Excel's .xlsx."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, TypeVar

from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import CorpusError, Error
from grewpy_srl.text.records.record import TITLE_ROWS, Columns, Table

T = TypeVar("T")

MAX_UNPACKED = 2_000_000_000


def read_workbook(
    data: bytes, path: str, columns: Columns, read: Callable[[Table], Iterator[T]], notes: Notes
) -> Iterator[T]:
    """Yield what `read` makes of each sheet whose header it does not refuse. A record's line is its row."""
    import openpyxl

    with _failures_named(path):
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
            raise CorpusError(f"the workbook unpacks to over {MAX_UNPACKED:,} bytes", path, hint="save it as CSV")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that openpyxl lacks
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        refusals, was_read = dict[str, CorpusError](), False
        with closing(workbook):
            for sheet in workbook.worksheets:
                rows = _rows(sheet)
                top = list(islice(rows, TITLE_ROWS))
                if not any(map(any, top)):
                    continue
                start = columns.header_among(top)
                below = enumerate(chain(top[start + 1 :], rows), start + 2)
                try:
                    records = read(Table(path, start + 1, top[start], below))
                except CorpusError as error:
                    refusals[sheet.title] = error
                    continue
                was_read = True
                yield from records
    for title, refusal in refusals.items():
        if not was_read:
            raise refusal
        notes.add("sheet", f"skipped the sheet `{title}`: {refusal.cause}", path)


def _rows(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs state a wrong size, and rows beyond it would be dropped.
    return ([unescape(_cell(value)) for value in row] for row in sheet.iter_rows(values_only=True))


def _cell(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


@contextmanager
def _failures_named(path: str) -> Iterator[None]:
    """A damaged workbook can make openpyxl raise anything."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        hint = "save it again as .xlsx, without a password, or as CSV"
        raise CorpusError(f"this is no workbook that can be read: {error}", path, hint=hint) from None
