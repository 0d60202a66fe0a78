"""`-o *.txt`, with the output's name forgotten, must not cost a source. So only an earlier output is replaced."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress

from grewpy_srl.corpus import guard
from grewpy_srl.corpus.inputs import PathLike, ending_of, opened
from grewpy_srl.corpus.output import is_stream
from grewpy_srl.errors import CorpusError

_LOOKED_AT = 1 << 20


def check_replaceable(path: PathLike | None, signature: str) -> None:
    """Refuse a file that exists, unless it is empty or its start has a match of `signature`."""
    if path and not is_replaceable(path, signature):
        raise _refusal(path)


def is_replaceable(path: PathLike | None, signature: str) -> bool:
    if path is None or is_stream(path) or not os.path.exists(path) or not os.path.getsize(path):
        return True
    with suppress(CorpusError), guard.unguarded():
        start = _start(path)
        return not start or re.search(signature, start, re.MULTILINE) is not None
    return False


def unless_different(path: PathLike | None, texts: Iterable[str]) -> Iterator[str]:
    """Pass on an output that has no signature, as long as it is the very content of the file that it replaces."""
    assert path
    with ExitStack() as stack:
        with guard.unguarded():
            old = stack.enter_context(opened(os.fspath(path)))
        for text in texts:
            new = text.encode("utf-8", "surrogateescape")
            if old.read(len(new)) != new:
                raise _refusal(path)
            yield text
        if old.read(1):
            raise _refusal(path)


def table_signature(*names: str) -> str:
    """That of a table whose first columns have these names, however it was saved."""
    return r"\A" + r"[\t,;]".join(f'"?{name}"?' for name in names) + r"(?:[\t,;\r]|$)"


def _start(path: PathLike) -> str:
    if ending_of(path) != ".xlsx":
        with opened(os.fspath(path)) as stream:
            return stream.read(_LOOKED_AT).decode("utf-8-sig", "replace")
    from openpyxl import load_workbook

    with suppress(Exception), open(path, "rb") as file:  # A damaged workbook can make openpyxl raise anything.
        sheets = load_workbook(file, read_only=True).worksheets
        headers = {next(sheet.iter_rows(values_only=True)) for sheet in sheets}
        if len(headers) == 1:  # Another sheet is the user's own work.
            return "\t".join(map(str, headers.pop()))
    raise _refusal(path)


def _refusal(path: PathLike) -> CorpusError:
    hint = "if it was meant as an input, give -o a name before it; to replace it, add --force"
    return CorpusError("this file is no earlier output of this kind, and would be replaced", os.fspath(path), hint=hint)
