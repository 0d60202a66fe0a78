"""The year and the month of a row, and whose date they come from."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Literal, get_args

from grewpy_srl.corpus.dates import MISSING, AmbiguousDateError, Dating, Order
from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import CorpusError
from grewpy_srl.report.events import Event

Basis = Literal["either", "event", "document"]

# What TimeML has beside years, months and days: quarters, halves, seasons, weeks, decades and centuries.
_PERIOD = re.compile(r"[0-9]{4}-(?:Q[1-4]|H[12]|SP|SU|FA|WI|W[0-5][0-9](?:-WE)?)|[0-9]{2}[0-9X]X")
_EARLY_YEAR = re.compile(r"([1-9][0-9]{0,2})(?:\.0)?")  # Taken for a number, 0476 loses its zero.
_DAY = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[T ].*)?")
_THURSDAY = 4  # A week belongs to the month and the year that have most of its days.


class Calendar:
    """Reads the dates of rows, each spelling once, and only if they are asked for."""

    def __init__(self, basis: Basis, column: str, order: Order | None, notes: Notes) -> None:
        if basis not in get_args(Basis):
            raise ValueError(f"dates is {basis!r}, and must be one of {', '.join(get_args(Basis))}")
        self.basis, self.column = basis, column.casefold()
        self._dating, self._notes, self._known = Dating(order=order), notes, dict[tuple[str, str], str]()

    def dated(self, event: Event) -> tuple[str, str]:
        """Return a row's date, and `event` or `document` for whose it is.

        An event that has a date, however vague, never gets that of its document.
        """
        if self.basis != "document" and event.cell("date").lower() not in MISSING:
            value, whose = self.read(event, "date"), "event"
        else:
            value, whose = "" if self.basis == "event" else self.read(event, self.column), "document"
        return value, value and whose

    def read(self, event: Event, column: str) -> str:
        """Return the date in a column as ISO 8601, or nothing."""
        text = event.cell(column)
        if (column, text) not in self._known:
            self._known[column, text] = self._value(text, column, event.header.path, event.line)
        return self._known[column, text]

    def _value(self, text: str, column: str, path: str, line: int) -> str:
        if text.lower() in MISSING:
            return ""
        if column == "date" and _PERIOD.fullmatch(text):
            return text
        if column == "date" and (found := _EARLY_YEAR.fullmatch(text)):
            return found[1].zfill(4)
        with suppress(ValueError):
            return date.fromisoformat(found[1] if (found := _DAY.fullmatch(text)) else "").isoformat()
        with suppress(ValueError):  # Excel saves 2024-04 as Apr-24.
            value = f"{datetime.strptime(text, '%b-%y'):%Y-%m}"
            hint = "Excel drops a month's century from CSV; to keep it, edit an .xlsx file"
            self._notes.add("century", f"`{text}` is read as {value}", path, line, hint)
            return value
        try:
            return self._dating.iso(text)
        except AmbiguousDateError as error:
            raise CorpusError(f"in the column `{column}`, {error.cause}", path, line, hint=error.hint) from None
        except CorpusError as error:
            self._notes.add(
                column, f"in the column `{column}`, {error.cause}, so it is left out", path, line, error.hint
            )
            return ""


def month_of(value: str) -> str:
    """A date that is vaguer than a month stays as it is: `2024`, `2024-Q2`."""
    if value[5:6] == "W":
        with suppress(ValueError):
            return date.fromisocalendar(int(value[:4]), int(value[6:8]), _THURSDAY).isoformat()[:7]
    return value[:7] if value[5:7].isdigit() else value


def year_of(value: str) -> str:
    return value[:4]
