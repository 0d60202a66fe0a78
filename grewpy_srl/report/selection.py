"""Choosing rows by what their columns hold."""

from __future__ import annotations

import fnmatch
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import did_you_mean
from grewpy_srl.report.columns import ACTORS, Columns
from grewpy_srl.report.events import CATEGORIES, STATUSES, Event, one_of
from grewpy_srl.report.names import predicate_key

Test = Callable[[str], bool]

_CLOSED = {"status": STATUSES, "category": CATEGORIES}
_SUGGESTED = 4


def selected(events: Sequence[Event], columns: Columns, name: str, wanted: Sequence[str]) -> Iterator[Event]:
    """Yield the rows that have any of the wanted values. Of several actors in a cell, only those wanted are left."""
    test = _test(name, wanted)
    if roles := _roles(columns, name):
        for event in events:
            found = [(role, names) for role in roles if (names := tuple(filter(test, getattr(event, role) or [""])))]
            if len(found) == 1 and len(getattr(event, found[0][0])) > 1:
                yield event._replace(**dict(found))  # type: ignore[arg-type]
            elif found:
                yield event
    else:
        values = columns.values(name)
        yield from (event for event in events if test(values(event)[0]))


def note_near_misses(events: Sequence[Event], columns: Columns, name: str, wanted: Sequence[str], notes: Notes) -> None:
    """Tell of a value that no row has, and of other names that may be the same actor's."""
    if name in _CLOSED:
        return
    roles = _roles(columns, name)
    known = Counter(one for values in map(columns.values, roles or [name]) for row in events for one in values(row))
    is_wanted = _test(name, wanted)
    for value in wanted:
        words = set(value.casefold().split())
        alike = [
            other
            for other, _ in (known.most_common() if roles and words else ())
            if (words <= (own := set(other.casefold().split())) or own <= words) and not is_wanted(other)
        ]
        listed = ", ".join(f"`{other[:60]}` ({known[other]:,})" for other in alike[:_SUGGESTED])
        hint = "repeat the option for each name, or write * for any text"
        if value and not any(map(_test(name, [value]), known)):
            hint = f"there is {listed}; {hint}" if alike else did_you_mean(value, known)
            notes.add(f"{name}={value}", f"no row has the {name.removesuffix('_entity')} `{value}`", hint=hint)
        elif alike:
            more = f" and {len(alike) - _SUGGESTED:,} more" if len(alike) > _SUGGESTED else ""
            notes.add(f"{name}={value}", f"`{value}` does not take in {listed}{more}", hint=hint)


def _roles(columns: Columns, name: str) -> Sequence[str]:
    if name == "actor" and name not in columns:
        return ACTORS
    return [role] if (role := columns.role(name)) else []


def _test(name: str, wanted: Sequence[str]) -> Test:
    """Letter case does not matter, and `*` is any text."""
    if name in _CLOSED:
        is_all = name == "category" and "all" in wanted
        return frozenset(CATEGORIES if is_all else (one_of(_CLOSED[name], name, one) for one in wanted)).__contains__
    key = predicate_key if name == "predicate" else str.casefold
    patterns = (re.sub(r"[?\[]", r"[\g<0>]", key(" ".join(value.split()))) for value in wanted)
    matches = re.compile("|".join(map(fnmatch.translate, patterns))).match
    return cache(lambda value: bool(matches(key(value))) if value else "" in wanted)
