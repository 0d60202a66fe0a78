"""Gather the errors of a load, so that one run shows them all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from grewpy_srl.errors import RuleError

_GATHERED: ContextVar[list[RuleError] | None] = ContextVar("errors", default=None)


class RuleErrors(RuleError):
    """Several errors. It has the attributes of the first, and prints them all."""

    errors: list[RuleError]

    def __str__(self) -> str:
        return "\nerror: ".join(map(str, self.errors))


def each(error: RuleError) -> list[RuleError]:
    """Return the single errors that one stands for."""
    return error.errors if isinstance(error, RuleErrors) else [error]


def raise_all(errors: Iterable[RuleError]) -> None:
    """Raise these errors as one, if there are any."""
    distinct = list({str(one): one for error in errors for one in each(error)}.values())
    if len(distinct) == 1:
        raise distinct[0]
    if distinct:
        several = RuleErrors(distinct[0].cause)
        vars(several).update(vars(distinct[0]), errors=distinct)
        raise several


@contextmanager
def gathering() -> Iterator[list[RuleError]]:
    """In this block, rules load without their faulty declarations, whose errors go to the list."""
    errors: list[RuleError] = []
    token = _GATHERED.set(errors)
    try:
        yield errors
    finally:
        _GATHERED.reset(token)


def gathered() -> list[RuleError] | None:
    """Return the errors so far, or None outside `gathering`."""
    return _GATHERED.get()


def report(errors: Iterable[RuleError]) -> None:
    """Raise errors that loading can get past, unless they are being gathered."""
    found = _GATHERED.get()
    if found is None:
        raise_all(errors)
    else:
        found += (one for error in errors for one in each(error))
