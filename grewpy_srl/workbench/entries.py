"""The entry of a verb or a class in the lexicon, with the patterns that its frames stand for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.labelling.frames.patterns import Frame
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.vocabulary import WORD
from grewpy_srl.language.syntax import Restriction
from grewpy_srl.lexicon.classes import VerbClass
from grewpy_srl.lexicon.propbank import Roleset


def describe_verb(labeller: Labeller, verb: str) -> dict[str, Any]:
    """Return a verb's classes, the likeliest first, ready for JSON."""
    verb = " ".join(verb.lower().replace("_", " ").split())
    senses, lexicon = labeller.analyser.senses.of_verb[verb], labeller.lexicon
    phrasal = [entry.member.lemma for entry in lexicon.entries(verb) if entry.member.lemma.startswith(verb + " ")]
    rolesets = [_roleset(one) for one in labeller.pipeline.propbank.of_verb(verb)]
    if not senses and not phrasal and not rolesets:
        verbs = {name for one in lexicon.classes() for name in one.members}
        near = did_you_mean(verb, [*verbs, *lexicon.class_names])
        hint = f"{near} To add it: amend CLASS {{ members {{ {verb} }} }}".strip()
        raise RuleError(f"`{verb}` is not in the lexicon", hint=hint)
    classes = [
        _class(sense.verb_class, labeller.analyser.matcher.frames(sense))
        | {
            "prior": round(sense.prior, 3),
            "source": str(sense.verb_class.members.get(sense.verb, sense.verb_class).at),
            "borrowed_from": sense.verb if sense.borrowed else None,
        }
        for sense in sorted(senses, key=lambda sense: -sense.prior)
    ]
    return {"verb": verb, "classes": classes, "rolesets": rolesets, "see_also": sorted(set(phrasal) - {verb})}


def describe_class(labeller: Labeller, verb_class: VerbClass) -> dict[str, Any]:
    """Return a class with its members, and its subclasses' names."""
    compiled = map(labeller.analyser.matcher.compiler.compile, verb_class.frames)
    below = [one.name for one in labeller.lexicon.classes() if one.parent is verb_class]
    entry = _class(verb_class, compiled) | {"members": sorted(verb_class.members)}
    return {"classes": [entry], "see_also": below}


def describe(labeller: Labeller, name: str) -> dict[str, Any]:
    """Look up a class, or else a verb."""
    verb_class = labeller.lexicon.get(name)
    if verb_class is None and any(sign.isdigit() for sign in name):
        hint = did_you_mean(name, labeller.lexicon.class_names) or "`lexicon show VERB` lists a verb's classes"
        raise RuleError(f"the lexicon has no class `{name}`", hint=hint)
    return describe_class(labeller, verb_class) if verb_class else describe_verb(labeller, name)


def _roleset(roleset: Roleset) -> dict[str, Any]:
    arguments = [" ".join([f"ARG{n}", tag, *roleset.markers.get(n, ())]) for n, tag in roleset.functions.items()]
    return {"roleset": roleset.name, "arguments": arguments, "classes": list(roleset.classes)}


def _class(verb_class: VerbClass, frames: Iterable[Frame]) -> dict[str, Any]:
    roles = [role + (f" [{_text(limit)}]" if limit else "") for role, limit in verb_class.roles.items()]
    return {"class": verb_class.name, "roles": roles, "frames": list(map(_frame, frames))}


def _frame(frame: Frame) -> dict[str, Any]:
    clauses = [element.exact.clause(element.role) for element in frame.elements if element.role]
    clauses += [f"V -[{WORD}:{word}]-> *" for word in sorted(frame.words)]
    syntax = frame.syntax
    return {
        "frame": frame.text,
        "source": str(syntax.at),
        "only": bool(syntax.only),
        "pattern": clauses,
        "meaning": syntax.meaning,
    }


def _text(restriction: Restriction) -> str:
    parts = [one if isinstance(one, str) else _text(one) for one in restriction.conditions]
    return (" | " if restriction.any else " & ").join(
        f"({part})" if " " in part and len(parts) > 1 else part for part in parts
    )
