"""Tables of events from files, and from a Python caller's rows."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from grewpy_srl.corpus.inputs import Inputs, PathLike
from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import CorpusError
from grewpy_srl.report.events import Event, Header, read_events
from grewpy_srl.text.records.delimited import read_delimited
from grewpy_srl.text.records.files import known_encoding, type_of, undecodable
from grewpy_srl.text.records.objects import is_json
from grewpy_srl.text.records.record import Columns, Table, is_missing
from grewpy_srl.text.records.workbook import read_workbook

_IN_HEADER = Columns("predicate", "status")


class EventFiles(Inputs[Event]):
    """TSV, CSV and Excel files, folders of them, or `-` for standard input."""

    endings = (".tsv", ".csv", ".xlsx")

    def __init__(self, paths: PathLike | Iterable[PathLike], encoding: str | None = None) -> None:
        self.encoding = known_encoding(encoding)
        self.headers: list[Header] = []
        """Those of the tables read so far."""
        super().__init__(paths)

    def split(self, stream: io.BufferedReader, name: str) -> Iterator[Event]:
        start, read = stream.peek(), partial(read_events, headers=self.headers, notes=self.notes)
        ending, encoding = type_of(start, name, self.encoding)
        if ending == ".xlsx":
            yield from read_workbook(stream.read(), name, _IN_HEADER, read, self.notes)
            return
        if not start.strip() or is_json(start.decode(encoding, "replace")):
            hint = "write one with `grew-srl apply --format events`"
            raise CorpusError(
                f"this is {'JSON' if start.strip() else 'empty'}, and no table of events", name, hint=hint
            )
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
        try:
            yield from read_delimited(text, name, _IN_HEADER, read, "," if ending == ".csv" else "\t")
        except UnicodeError as error:
            raise undecodable(error, name) from None


def events_in_rows(rows: Any, headers: list[Header], notes: Notes) -> Iterator[Event]:
    """Read a data frame, or dictionaries such as those of `Labeller.events`. A row's line is its number."""
    records: list[Mapping[Any, object]] = rows.to_dict("records") if hasattr(rows, "columns") else list(rows)
    names = list(dict.fromkeys(name for record in records for name in record))
    cells = (["" if is_missing(value) else str(value) for value in map(record.get, names)] for record in records)
    if records:
        yield from read_events(Table("<rows>", 0, list(map(str, names)), enumerate(cells, 1)), headers, notes)
