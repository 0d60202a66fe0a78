"""JSON: an object on each line, or an array of objects."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from grewpy_srl.errors import CorpusError
from grewpy_srl.text.records.record import MAX_DOCUMENT, Columns, Record

_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_HINT = 'write an object for each document, as in {"id": 1, "text": "..."}; from pandas, use orient="records"'
# Numbers stay as they are written, and pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(parse_float=str, parse_constant=lambda name: None, strict=False)


def is_json(start: str) -> bool:
    """Whether a text starts like JSON's records."""
    return _START.match(start) is not None


def read_objects(stream: TextIO, path: str, columns: Columns) -> Iterator[Record]:
    start = stream.read(1 << 12)
    top = start.lstrip()
    by_line = not top.startswith("[") and not re.match(r"\{\s*[\r\n]", top)
    values = _on_lines(start, stream, path) if by_line else _in_sequence(start, stream, path)
    for number, (line, value) in enumerate(values):
        try:
            yield _record(value, columns, path, line, is_first=not number)
        except CorpusError as error:
            if not number:  # The whole file is then likely to be wrong.
                raise
            yield Record(line, fault=error)


def _on_lines(start: str, stream: TextIO, path: str) -> Iterator[tuple[int, Any]]:
    first = re.split(r"(?<=\n)|(?<=\r)(?!\n)", start + stream.readline())
    for line, text in enumerate(filter(None, chain(first, stream)), 1):
        try:
            yield from [(line, _DECODER.decode(text.lstrip("\ufeff")))] if text.strip() else ()
        except (ValueError, RecursionError) as error:
            yield line, CorpusError(f"the line is not JSON: {getattr(error, 'msg', error)}", path, line, hint=_HINT)


def _in_sequence(text: str, stream: TextIO, path: str) -> Iterator[tuple[int, Any]]:
    """Yield the members of an array, or objects that each take several lines, without reading all of them."""
    line, done = 1, 0
    while True:
        start = _BETWEEN.match(text, done).end()  # type: ignore[union-attr]
        line, done = line + text.count("\n", done, start), start
        try:
            value, done = _DECODER.raw_decode(text, start)
            yield line, value
            line += text.count("\n", start, done)
        except (ValueError, RecursionError) as error:
            rest = text[start:]
            if not (more := stream.read(max(1 << 16, len(rest))) if len(rest) < 2 * MAX_DOCUMENT else ""):
                if not rest:
                    return
                line += text.count("\n", start, getattr(error, "pos", start))
                raise CorpusError(f"this is not JSON: {getattr(error, 'msg', error)}", path, line, hint=_HINT) from None
            text, done = rest + more, 0


def _record(value: Any, columns: Columns, path: str, line: int, is_first: bool) -> Record:
    if isinstance(value, CorpusError):
        raise value
    if not isinstance(value, dict):
        raise CorpusError("the record is not a JSON object", path, line, hint=_HINT)
    # A writer may leave out the keys that are empty, so only the first record must have all that are named.
    names, cells = list(value), list(value.values())
    places = columns.find(names, path, line, all_kept=is_first)
    if not isinstance(cells[places.text], str | None):
        raise CorpusError(f"`{names[places.text]}` is not a string", path, line, hint=_HINT)
    return places.record(list(map(_cell, cells)), line)


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
