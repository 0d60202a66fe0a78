"""Years, quarters, months, weeks and days, and counting with them. What cannot be told for sure is None."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

UNITS = YEAR, QUARTER, MONTH, WEEK, DAY = "year", "quarter", "month", "week", "day"
WEEKDAY = "weekday"
_MONTHS, _DAYS = {YEAR: 12, QUARTER: 3, MONTH: 1}, {WEEK: 7, DAY: 1}
_WITHIN = "within"
# What a day's distance costs, for an occurrence before the anchor and for one after it. None rules that side out.
_LEANINGS = {
    "past": (1, None), "before": (1, None), "future": (None, 1), "after": (None, 1), "lately": (1, 2), "soon": (2, 1),
}  # fmt: skip


class Period(NamedTuple):
    """A stretch of the Gregorian calendar. Weeks are those of ISO 8601."""

    unit: str
    start: date

    @classmethod
    def around(cls, day: date, unit: str) -> Period:
        if unit in _MONTHS:
            return cls(unit, date(day.year, day.month - (day.month - 1) % _MONTHS[unit], 1))
        return cls(unit, day - timedelta(day.weekday() if unit == WEEK else 0))

    @classmethod
    def read(cls, text: str) -> Period | None:
        """Read a document's date: `2024`, `2024-05` or `2024-05-15`."""
        return cls.named(dict(zip((YEAR, MONTH, DAY), map(int, text.split("-")), strict=False)))

    @classmethod
    def named(cls, fields: Mapping[str, int]) -> Period | None:
        """Return the period that has a year, and perhaps a quarter, or a month and a day."""
        unit = next(unit for unit in (DAY, MONTH, QUARTER, YEAR) if unit in fields)
        with suppress(ValueError, OverflowError):
            return cls(unit, date(fields[YEAR], fields.get(MONTH, 3 * fields.get(QUARTER, 1) - 2), fields.get(DAY, 1)))
        return None

    def __str__(self) -> str:
        if self.unit == WEEK:
            return "{:04}-W{:02}".format(*self.start.isocalendar())
        if self.unit == QUARTER:
            return f"{self.start.year:04}-Q{(self.start.month + 2) // 3}"
        return self.start.isoformat()[: {YEAR: 4, MONTH: 7, DAY: 10}[self.unit]]

    def widened(self, unit: str) -> Period | None:
        """Return the period of a unit that holds this one. A week goes with its Thursday."""
        if UNITS.index(unit) > UNITS.index(self.unit):
            return None
        return Period.around(self.start + timedelta(3 if self.unit == WEEK else 0), unit)

    def shifted(self, count: int, step: str) -> Period | None:
        """Move by some steps, each of which must be a whole number of this period's units."""
        with suppress(ValueError, OverflowError):
            if step in _DAYS and self.unit in _DAYS and _DAYS[step] >= _DAYS[self.unit]:
                return Period(self.unit, self.start + timedelta(count * _DAYS[step]))
            if step in _MONTHS and self.unit != WEEK and _MONTHS[step] >= _MONTHS.get(self.unit, 1):
                year, month = divmod(12 * self.start.year + self.start.month - 1 + count * _MONTHS[step], 12)
                return Period(self.unit, self.start.replace(year, month + 1))
        return None

    def occurrence(self, fields: Mapping[str, int], toward: str) -> Period | None:
        """Return the Monday, the 14th, the May or the third quarter that lies in some direction from this period."""
        cycle = WEEK if WEEKDAY in fields else YEAR if MONTH in fields or QUARTER in fields else MONTH
        if not (own := self.widened(cycle)):
            return None
        if toward == _WITHIN:
            return own._part(fields)
        if self.unit == cycle:  # A year alone does not say whether its November is past.
            return None
        costs: dict[Period, int] = {}
        for turn in (own.shifted(count, cycle) for count in (-1, 0, 1)):
            if turn and (one := turn._part(fields)):
                gap = self.gap(one)
                weight = _LEANINGS.get(toward, (None, None))[gap > 0] if gap else toward not in ("before", "after")
                if weight:
                    costs[one] = weight * abs(gap)
        return min(costs, key=costs.__getitem__, default=None)

    def _part(self, fields: Mapping[str, int]) -> Period | None:
        if WEEKDAY in fields:
            return Period(DAY, self.start).shifted(fields[WEEKDAY] - 1, DAY) if 1 <= fields[WEEKDAY] <= 7 else None
        return Period.named(
            {YEAR: self.start.year, **({MONTH: self.start.month} if self.unit == MONTH else {}), **fields}
        )

    def gap(self, other: Period) -> int:
        """Count the days from this period to another, in the larger of their units."""
        unit = min(self.unit, other.unit, key=UNITS.index)
        return (Period.around(other.start, unit).start - Period.around(self.start, unit).start).days
