"""`sense VERB { ROLESET: CONDITION, ... }`: what in a clause shows which sense a verb has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grewpy_srl.errors import did_you_mean
from grewpy_srl.language.syntax import Class, Condition, Sense
from grewpy_srl.lexicon.propbank import PropBank

__all__ = ["Condition", "Cue", "read_cues"]

_TESTED = re.compile(r"subj|obj2?|obl:\w+|mod|word|[A-Z]\w*")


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
        if isinstance(declaration, Sense):
            cues += _cues(declaration, propbank)
        elif isinstance(declaration, Class) and declaration.preferred:
            cues = [cue for cue in cues if cue.conditions or cue.verb not in declaration.preferred]
    return cues


def _cues(declaration: Sense, propbank: PropBank) -> Iterator[Cue]:
    for at, roleset, conditions, text in declaration.cues:
        if roleset not in propbank:
            known = [one.name for verb in declaration.verbs for one in propbank.of_verb(verb)]
            hint = did_you_mean(roleset, known) or "`lexicon show VERB` lists a verb's rolesets"
            raise at.error(f"PropBank has no roleset `{roleset}`", hint)
        for name in (one.name for one in conditions if not _TESTED.fullmatch(one.name)):
            hint = "write a slot such as obj, !obj, obl:to/ing or subj=+human|it; or mod=would, word=there, Passive"
            raise at.narrowed(name).error(f"cannot read the condition `{name}`", hint)
        yield from (Cue(verb, roleset, conditions, text) for verb in declaration.verbs)
