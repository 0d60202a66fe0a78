"""What rows can be chosen and counted by: the columns of the table, and those that a report works out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter

from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import CorpusError
from grewpy_srl.labelling.results.events import COLUMNS
from grewpy_srl.report.events import PHRASES, Event, Header
from grewpy_srl.report.names import Names
from grewpy_srl.report.periods import Calendar, month_of, year_of
from grewpy_srl.text.records.record import no_column

Values = Callable[[Event], Names]
"""Gives a row's values in a column: one or none, or each of several actors."""

ACTORS = ("doer", "undergoer", "recipient")
DATED_BY = "dated_by"

_PERIODS = {"year": year_of, "month": month_of}
_ROLES = {name: role for role in PHRASES for name in (role, f"{role}_entity")}
_KEEP = "`grew-srl apply --keep-columns` carries a column of the documents into the table"


class Columns:
    def __init__(self, headers: Sequence[Header], calendar: Calendar, notes: Notes) -> None:
        self._headers, self._calendar, self._notes = headers, calendar, notes
        self._names = {name: header.names[place] for header in headers for name, place in header.places.items()}
        self.kept = {key: name for key, name in self._names.items() if key not in COLUMNS and not _is_index(key)}
        """The user's own columns, by their names in lower case."""

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._names

    def role(self, name: str) -> str | None:
        """Return the field of an `Event` that a name stands for, if it holds actors."""
        return None if name.casefold() in self.kept else _ROLES.get(name.casefold())

    def is_period(self, name: str) -> bool:
        return name.casefold() in _PERIODS and name.casefold() not in self.kept

    def values(self, name: str) -> Values:
        """A column of the user's own comes before one that is worked out."""
        key, dated = name.casefold(), self._calendar.dated
        if role := self.role(name):
            return attrgetter(role)
        if key in ("predicate", "status", "category"):
            return lambda event: (getattr(event, key),)
        if self.is_period(name):
            self._check_dates()
            return lambda event: (_PERIODS[key](dated(event)[0]),)
        if key == DATED_BY:
            return lambda event: (dated(event)[1],)
        self.check(name)
        if key in (*_PERIODS, "source"):
            hint = "who says so is `source_entity`" if key == "source" else "rename it to use the events' dates"
            self._notes.add(key, f"`{name}` is taken to be the table's own column of that name", hint=hint)
        if key == "negated":  # Excel and R write TRUE
            return lambda event: (event.cell(key).capitalize(),)
        return lambda event: (event.cell(key),)

    def check(self, name: str) -> None:
        """Refuse a column that no table has."""
        if self._headers and name not in self:
            names = list(dict.fromkeys([*self._names.values(), *_PERIODS, "source"]))
            raise no_column(name, names, self._headers[0].path, self._headers[0].line, _KEEP)

    def _check_dates(self) -> None:
        basis, column = self._calendar.basis, self._calendar.column
        needed = {"event": ["date"], "document": [column], "either": ["date", column]}[basis]
        if self._headers and not any(name in self for name in needed):
            cause = f"there is no column `{'` or `'.join(needed)}`, so the rows have no year or month"
            hint = "run `grew-srl apply` with --keep-columns date, or name the documents' dates with --date-column"
            raise CorpusError(cause, self._headers[0].path, self._headers[0].line, hint=hint)


def _is_index(name: str) -> bool:
    """pandas and R give these names to the rows' numbers, once they have read their own file."""
    return name.startswith(("unnamed: ", "...")) or name == "x"
