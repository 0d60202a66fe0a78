"""A frame's semantic predicates, with the sentence's own phrases in place of the roles."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from grewpy_srl.labelling.frames.matching import Reading
from grewpy_srl.labelling.results.objects import Phrase, Predicate
from grewpy_srl.labelling.vocabulary import NOT_SO, OPEN

_NAME = re.compile(r"\??[^\W\d_](?:[\w-]|[^\s\0-\x7f])*")


def meaning(predicate: Predicate, reading: Reading | None, identities: Collection[str]) -> list[str]:
    """The facts of an event that is not asserted come as one, inside `not` or `open`; of a claim, inside its source."""
    phrases = {one.role: one.unmarked or one.text for one in predicate.arguments if one.role}
    facts = _instantiate(reading, phrases, identities) if reading else []
    if facts and (predicate.status == NOT_SO or (predicate.negated and predicate.status == OPEN)):
        facts = [f"not({' & '.join(facts)})"]
    if facts and predicate.status == OPEN:
        facts = [f"open({' & '.join(facts)})"]
    return _claimed(predicate, facts)


def attribute(predicate: Predicate, source: Phrase | None, *, quoted: bool) -> None:
    """Give a predicate another source, in its meaning too."""
    facts, claim = predicate.meaning, _claim(predicate)
    predicate.according_to, predicate.quoted = source, quoted
    if facts:
        predicate.meaning = _claimed(predicate, [facts[0][len(claim) : -1]] if claim else facts)


def _claimed(predicate: Predicate, facts: list[str]) -> list[str]:
    return [f"{claim}{' & '.join(facts)})"] if facts and (claim := _claim(predicate)) else facts


def _claim(predicate: Predicate) -> str:
    """Return what stands before the facts of a claim."""
    if predicate.according_to:
        return f'according_to("{predicate.according_to.text}", '
    return "according_to(?Speaker, " if predicate.quoted else ""


def _instantiate(reading: Reading, phrases: Mapping[str, str], identities: Collection[str]) -> list[str]:
    """A role that nothing fills is marked with `?`. `identities` names the predicates that equate two roles."""
    parts = [predicate.partition("(") for predicate in reading.fit.frame.syntax.meaning]
    known = dict(phrases)
    for name, _, rest in parts:
        roles = [role.lstrip("?") for role in _NAME.findall(rest)] if name in identities else []
        if phrase := next((known[role] for role in roles if role in known), None):
            known = dict.fromkeys(roles, phrase) | known

    def fill(found: re.Match[str]) -> str:
        role = found[0].lstrip("?")
        return (
            f'"{known[role]}"' if role in known else f"?{role}" if role in reading.sense.verb_class.roles else found[0]
        )

    return [f"{name}({_NAME.sub(fill, rest)}" for name, _, rest in parts if name not in identities]
