"""A table of two columns: a name, and the name to write for it in all documents."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Iterator, Mapping

from grewpy_srl.corpus.inputs import Inputs, PathLike
from grewpy_srl.errors import CorpusError
from grewpy_srl.text.cleaning import QUOTES
from grewpy_srl.text.records.files import UNDECODED
from grewpy_srl.text.records.record import Columns, Table
from grewpy_srl.text.records.tables import read_tables

_HINT = "give each row two cells: a name, and the name to write for it"


class Aliases:
    """A header in the table does no harm, since no one is called "name"."""

    def __init__(self, source: PathLike | Mapping[str, str]) -> None:
        self.written: dict[str, str] = {}
        rows = (("", 0, *pair) for pair in source.items()) if isinstance(source, Mapping) else _Pairs(source)
        for path, line, name, written in rows:
            if (other := self.written.setdefault(_key(name), written)) != written:
                raise CorpusError(
                    f"`{name}` is `{written}` here, and `{other}` above", path, line, hint="keep only one"
                )

    def of(self, name: str | None) -> str | None:
        return name and self.written.get(_key(name), name)


def _key(name: str) -> str:
    """Letter case, spacing, the shape of an apostrophe and a final full stop make no other name."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(QUOTES).casefold().split()).rstrip(".")


class _Pairs(Inputs[tuple[str, int, str, str]]):
    endings = (".tsv", ".csv", ".xlsx")

    def split(self, stream: io.BufferedReader, name: str) -> Iterator[tuple[str, int, str, str]]:
        return read_tables(stream, name, Columns(), _pairs, self.notes)


def _pairs(table: Table) -> Iterator[tuple[str, int, str, str]]:
    for line, row in [(table.line, table.names), *table.rows]:
        cells = list(filter(None, map(str.strip, row)))
        if any(map(UNDECODED.search, cells)):
            raise CorpusError("the row is not UTF-8", table.path, line, hint="save the file as UTF-8")
        if len(cells) not in (0, 2):
            raise CorpusError(f"the row has {len(cells)} cell(s)", table.path, line, hint=_HINT)
        yield from [(table.path, line, cells[0], cells[1])] if cells else ()
