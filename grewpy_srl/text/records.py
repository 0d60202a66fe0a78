"""Documents in the records of a CSV, TSV or JSON Lines file."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from grewpy_srl.errors import CorpusError, did_you_mean

TABLES, JSON_LINES = (".csv", ".tsv"), (".jsonl", ".ndjson", ".json")
MAX_DOCUMENT = 50_000_000
_DELIMITERS = ",;\t|"
_TITLE_LINES = 20  # above the header, as spreadsheets have them
# A cell that starts with a quotation mark, closes it and goes on: the mark belongs to the text.
_QUOTATION = re.compile(r'(?:(?:"(?:[^"]|"")*+"|[^"\t][^\t]*+|)\t)*"(?:[^"\t]|"")*+"[^"\t\r\n]')


class Record(NamedTuple):
    """A document, or why its record cannot be read."""

    id: str
    text: str
    line: int
    fault: CorpusError | None = None


@dataclass(frozen=True)
class Fields:
    """Which columns hold a document's text and its ID. Without a name, `text` and `id` are looked for."""

    text: str | None = None
    id: str | None = None

    def find(self, names: Sequence[str], path: str, line: int) -> tuple[int, int | None]:
        """Return the places of the two columns."""
        places = []
        for wanted, required, option in ((self.text or "text", True, "text"), (self.id or "id", bool(self.id), "id")):
            found = _places(wanted, names)
            if len(found) > 1:
                raise CorpusError(f"several columns are called `{wanted}`", path, line, hint="rename all but one")
            if required and not found:
                listed = ", ".join(f"`{name.strip()[:40]}`" for name in names[:40] if name.strip())
                hint = f"{did_you_mean(wanted, names)} Name the column with --{option}-column".strip()
                raise CorpusError(f"there is no column `{wanted}`; the columns are {listed}", path, line, hint=hint)
            places.append(found)
        return places[0][0], next(iter(places[1]), None)


def _places(wanted: str, names: Sequence[str]) -> list[int]:
    exact = [place for place, name in enumerate(names) if name == wanted]
    return exact or [place for place, name in enumerate(names) if name.strip().casefold() == wanted.strip().casefold()]


def read_json_lines(stream: Iterable[str], path: str, fields: Fields) -> Iterator[Record]:
    lines = ((line, text) for line, text in enumerate(stream, 1) if text.strip())
    for number, (line, text) in enumerate(lines, 1):
        try:
            yield _json_record(text.lstrip("\ufeff"), path, line, str(number), fields)
        except CorpusError as error:
            if number == 1:  # The whole file is then likely to be wrong.
                raise
            yield Record(str(number), "", line, error)


def _json_record(source: str, path: str, line: int, number: str, fields: Fields) -> Record:
    hint = 'write one object on each line, as in {"id": 1, "text": "..."}'
    try:
        data = json.loads(source, parse_float=str, strict=False)
    except (ValueError, RecursionError) as error:
        raise CorpusError(f"the line is not JSON: {getattr(error, 'msg', error)}", path, line, hint=hint) from None
    if not isinstance(data, dict):
        raise CorpusError("the line is not a JSON object", path, line, hint=hint)
    values, (text_place, id_place) = list(data.values()), fields.find(list(data), path, line)
    if not isinstance(text := values[text_place], str | None):
        raise CorpusError(f"`{list(data)[text_place]}` is not a string", path, line, hint=hint)
    name = None if id_place is None else values[id_place]
    return Record(number if name in (None, "") else str(name), text or "", line)


def read_table(stream: Iterator[str], path: str, fields: Fields) -> Iterator[Record]:
    """The header is the first line with the text's column, and the delimiter the one that shows it."""
    csv.field_size_limit(MAX_DOCUMENT)
    top = list(islice(stream, _TITLE_LINES))
    if not "".join(top).strip():
        return
    start, delimiter, header = _header(top, path, fields.text or "text")
    text_place, id_place = fields.find(header, path, start + 1)
    spaced = top[start].count(delimiter + " ") == top[start].count(delimiter) > 0  # typed as `id, text`
    rows = _rows(chain(top[start + 1 :], stream), path, start + 1, delimiter, spaced)
    filled = ((line, cells) for line, cells in rows if any(map(str.strip, cells)) and cells != header)
    for number, (line, cells) in enumerate(filled, 1):
        name = cells[id_place].strip() if id_place is not None and id_place < len(cells) else ""
        if text_place >= len(cells) or any(map(str.strip, cells[len(header) :])):
            cause = f"the record has {len(cells)} cell(s), and the header {len(header)}"
            hint = f"put a text that holds {delimiter!r} or a line break in double quotes"
            yield Record(name or str(number), "", line, CorpusError(cause, path, line, hint=hint))
        else:
            yield Record(name or str(number), cells[text_place], line)


def _header(lines: list[str], path: str, wanted: str) -> tuple[int, str, list[str]]:
    usual = "\t" if path.lower().removesuffix(".gz").endswith(".tsv") else ","
    readings = [
        (index, delimiter, next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), []))
        for index, line in enumerate(lines)
        for delimiter in dict.fromkeys(usual + _DELIMITERS)
        if line.strip() and not line.startswith("sep=")
    ]
    named = [one for one in readings if _places(wanted, one[2])] or readings or [(0, usual, [])]
    return max((one for one in named if one[0] == named[0][0]), key=lambda one: len(one[2]))


def _rows(lines: Iterator[str], path: str, line: int, delimiter: str, spaced: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the number of its first line."""
    for first in lines:
        if delimiter == "\t" and _QUOTATION.match(first):  # Scrapers write TSV without quoting.
            cells, length = first.rstrip("\r\n").split("\t"), 1
        else:
            reader = csv.reader(chain([first], lines), delimiter=delimiter, strict=True, skipinitialspace=spaced)
            try:
                cells, length = next(reader), reader.line_num
            except csv.Error as error:
                hint = 'close each quoted cell, and double a quotation mark inside it: "He said ""no"""'
                raise CorpusError(f"cannot read the record: {error}", path, line + 1, hint=hint) from None
        yield line + 1, cells
        line += length
