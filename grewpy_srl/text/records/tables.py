"""A table in any of its file types."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from typing import TypeVar

from grewpy_srl.corpus.notes import Notes
from grewpy_srl.text.records.delimited import read_delimited
from grewpy_srl.text.records.files import type_of, undecodable
from grewpy_srl.text.records.record import Columns, Table
from grewpy_srl.text.records.workbook import read_workbook

T = TypeVar("T")


def read_tables(
    stream: io.BufferedReader,
    name: str,
    columns: Columns,
    read: Callable[[Table], Iterator[T]],
    notes: Notes,
    encoding: str | None = None,
) -> Iterator[T]:
    """Yield what `read` makes of a CSV or TSV file, or of each sheet of a workbook. `columns` tell the header."""
    ending, encoding = type_of(stream.peek(), name, encoding)
    if ending in (".xlsx", ".xlsm"):
        yield from read_workbook(stream.read(), name, columns, read, notes)
        return
    # Undecodable bytes travel on as surrogates, so that they spoil only their own row.
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
    try:
        yield from read_delimited(text, name, columns, read, "," if ending == ".csv" else "\t")
    except UnicodeError as error:
        raise undecodable(error, name) from None
