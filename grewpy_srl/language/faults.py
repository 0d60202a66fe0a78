"""Several errors as one, so that one run shows them all."""

from __future__ import annotations

from collections.abc import Iterable

from grewpy_srl.errors import RuleError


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
