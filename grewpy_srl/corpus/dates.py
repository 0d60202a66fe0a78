"""A document's date, as spreadsheets and feeds spell it."""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, get_args

from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import CorpusError

Order = Literal["dmy", "mdy", "ymd"]

MISSING = frozenset(["", "na", "n/a", "nan", "nat", "null", "none", "-"])
_ISO = re.compile(r"([0-9]{4})(?:-(0[1-9]|1[0-2]))?")
_NUMBER = re.compile(r"([0-9]+)(?:\.[0-9]+)?")
_SHORT_FIRST = re.compile(r"(?<![0-9:])[0-9]{1,2}[-/. ][0-9]{1,2}[-/. ][0-9]{2}")
_MAX_LENGTH = 100


class AmbiguousDateError(CorpusError):
    """A date like 03/04/2021, whose order was not given."""


@dataclass
class Dating:
    """Reads dates. One that cannot be told for sure is noted, and its document has none."""

    default: str | None = None
    """The date of every document that has none of its own."""
    order: Order | None = None
    """How to read a date like 03/04/2021."""
    notes: Notes = field(default_factory=Notes, repr=False)

    def __post_init__(self) -> None:
        if self.order not in (None, *get_args(Order)):
            raise ValueError(f"date_order is {self.order!r}, and must be one of {', '.join(get_args(Order))}")
        self.default = self.iso(str(self.default)) if self.default else None

    def read(self, text: str | None, path: str = "", line: int = 0) -> str | None:
        if text is None or text.strip().lower() in MISSING:
            return self.default
        try:
            return self.iso(text.strip())
        except CorpusError as error:
            self.notes.add(error.hint, f"{error.cause}, so the document has no date", path, line, error.hint)
            return None

    def iso(self, text: str) -> str:
        """Return a year, a month or a day in ISO 8601, or say why it cannot be told."""
        if found := _ISO.fullmatch(text.removesuffix(".0")):
            return found[0]
        orders = [self.order] if self.order else ["dmy", "mdy"]
        dates = sorted({date for order in orders if (date := _date(text, order))})
        if len(dates) > 1:
            hint = "add --date-order dmy or --date-order mdy"
            raise AmbiguousDateError(f"`{text}` may be {' or '.join(dates)}", hint=hint)
        if not dates:
            raise CorpusError(f"`{text[:40]}` cannot be read as a date", hint="write it like 2024-05-15")
        return dates[0]


def _date(text: str, order: str) -> str | None:
    with suppress(ValueError, OverflowError):
        if (number := _NUMBER.fullmatch(text)) and len(number[1]) in (5, 9, 10, 12, 13) and not _is_stamp(number[1]):
            return _counted(float(text), len(number[1])).date().isoformat()
        if len(text) <= _MAX_LENGTH:
            return _spelled(text.removesuffix(".0"), order if _SHORT_FIRST.search(text) else "mdy")
    return None


def _is_stamp(digits: str) -> bool:
    """Whether it is a day and a time, as in 202405151030."""
    return len(digits) == 12 and digits.startswith(("19", "20"))


def _counted(number: float, digits: int) -> datetime:
    """Excel counts days from 1899; feeds count seconds from 1970, and pandas milliseconds."""
    if digits == 5:
        return datetime(1899, 12, 30) + timedelta(days=number)
    return datetime(1970, 1, 1) + timedelta(seconds=number if digits <= 10 else number / 1000)


def _spelled(text: str, order: str) -> str | None:
    """dateutil fills in what is left unsaid, so only the parts on which two different defaults agree are known."""
    from dateutil.parser import parse

    with warnings.catch_warnings(action="ignore"):  # of unknown time zones; the day is the one that is written
        one, other = (
            parse(text, default=default, dayfirst=order == "dmy", yearfirst=order == "ymd", ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
        )
    if one.year != other.year:
        return None
    return one.isoformat()[: 10 if one == other else 7 if one.month == other.month else 4]
