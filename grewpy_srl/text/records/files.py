"""A file's type and its encoding."""

from __future__ import annotations

import codecs
import io
import json
import re

from grewpy_srl.corpus.inputs import ending_of
from grewpy_srl.errors import CorpusError

ENCODING_HINT = "save the file as UTF-8, or name its encoding with --encoding, such as cp1252 or utf-16"
UNDECODED = re.compile("[\ud800-\udfff\0]")

_BINARY = (".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pdf", ".epub", ".parquet", ".zip")


def known_encoding(encoding: str | None) -> str | None:
    """Check an encoding that the user named."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise CorpusError(f"there is no encoding `{encoding}`", hint="try cp1252, latin-1 or utf-16") from None
    return "utf-8-sig" if encoding and codecs.lookup(encoding).name == "utf-8" else encoding


def type_of(start: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """Return a file's ending, which is .xlsx for any workbook, and its encoding."""
    ending = ending_of(name)
    if ending in _BINARY or start.startswith(b"%PDF-"):
        hint = "save it as plain text or, if it is a table, as CSV or .xlsx"
        raise CorpusError(f"a {ending or 'PDF'} file cannot be read", name, hint=hint)
    return ".xlsx" if start.startswith(b"PK\3\4") else ending, encoding or json.detect_encoding(start[:4])


def undecodable(error: UnicodeError, name: str) -> CorpusError:
    cause = f"the text is not in the encoding {getattr(error, 'encoding', '')}: {getattr(error, 'reason', error)}"
    return CorpusError(cause, name, hint=ENCODING_HINT)
