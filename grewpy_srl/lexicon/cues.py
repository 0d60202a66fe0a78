"""`define sense VERB { "ROLESET: CONDITION ..." }`: what in a clause shows which sense a verb has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grewpy_srl.errors import did_you_mean
from grewpy_srl.language.syntax import Class, Define
from grewpy_srl.lexicon.propbank import PropBank

_CONDITION = re.compile(r"(!?)(subj|obj2?|obl:\w+|mod|word|[A-Z]\w*)(?:/([\w|]+))?(?:=(\S+))?")


class Condition(NamedTuple):
    """`obj/NP=money|+currency`: a slot, with any of these phrase types, and any of these lemmas or noun features."""

    name: str
    types: frozenset[str]
    wanted: frozenset[str]
    negated: bool


class Cue(NamedTuple):
    """A verb has this roleset if all the conditions hold. With none, that is its everyday sense."""

    verb: str
    roleset: str
    conditions: tuple[Condition, ...]
    text: str


def read_cues(declarations: Iterable[object], propbank: PropBank) -> list[Cue]:
    """A later `prefer` names another everyday sense, so it ends its verbs' cues that have no conditions."""
    cues: list[Cue] = []
    for declaration in declarations:
        if isinstance(declaration, Define) and declaration.kind == "sense":
            cues += _cues(declaration, propbank)
        elif isinstance(declaration, Class) and declaration.preferred:
            cues = [cue for cue in cues if cue.conditions or cue.verb not in declaration.preferred]
    return cues


def _cues(declaration: Define, propbank: PropBank) -> Iterator[Cue]:
    for text in declaration.words:
        roleset, _, rest = text.partition(":")
        if roleset not in propbank:
            known = [one.name for verb in declaration.names for one in propbank.of_verb(verb)]
            hint = did_you_mean(roleset, known) or "`lexicon show VERB` lists a verb's rolesets"
            raise declaration.at.error(f"PropBank has no roleset `{roleset}`", hint)
        conditions = tuple(_condition(declaration, word) for word in rest.split())
        yield from (Cue(verb, roleset, conditions, text) for verb in declaration.names)


def _condition(declaration: Define, text: str) -> Condition:
    if not (found := _CONDITION.fullmatch(text)):
        hint = "write a slot such as obj, !obj, obl:to/ing or subj=+human|it; or mod=would, word=there, Passive"
        raise declaration.at.error(f"cannot read the condition `{text}`", hint)
    types, wanted = (frozenset(part.split("|") if part else ()) for part in found.groups()[2:])
    return Condition(found[2], types, wanted, bool(found[1]))
