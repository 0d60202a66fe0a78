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
from grewpy_srl.text.records.files import known_encoding, type_of
from grewpy_srl.text.records.objects import is_json
from grewpy_srl.text.records.record import Columns, Table, is_missing
from grewpy_srl.text.records.tables import read_tables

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
        if not start.strip() or is_json(start.decode(type_of(start, name, self.encoding)[1], "replace")):
            cause = f"this is {'JSON' if start.strip() else 'empty'}, and no table of events"
            raise CorpusError(cause, name, hint="write one with `grew-srl apply --format events`")
        return read_tables(stream, name, _IN_HEADER, read, self.notes, self.encoding)


def events_in_rows(rows: Any, headers: list[Header], notes: Notes) -> Iterator[Event]:
    """Read a data frame, or dictionaries such as those of `Labeller.events`. A row's line is its number."""
    records: list[Mapping[Any, object]] = rows.to_dict("records") if hasattr(rows, "columns") else list(rows)
    names = list(dict.fromkeys(name for record in records for name in record))
    cells = (["" if is_missing(value) else str(value) for value in map(record.get, names)] for record in records)
    if records:
        yield from read_events(Table("<rows>", 0, list(map(str, names)), enumerate(cells, 1)), headers, notes)
