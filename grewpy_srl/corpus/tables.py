"""Tab-separated rows that open safely in pandas and in spreadsheets."""

import re
from collections.abc import Iterable

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[\t\n\r"]')


def tsv_row(cells: Iterable[object]) -> str:
    """Return a line. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return "\t".join(map(_cell, cells)) + "\n"


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
