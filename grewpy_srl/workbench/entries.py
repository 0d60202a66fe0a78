"""A verb's entry in the lexicon, with the patterns that its frames stand for."""

from __future__ import annotations

from typing import Any

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.labelling.frames import Frame
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.vocabulary import WORD
from grewpy_srl.language.syntax import Restriction


def describe_verb(labeller: Labeller, verb: str) -> dict[str, Any]:
    """Return a verb's classes, the likeliest first, ready for JSON."""
    verb = " ".join(verb.lower().replace("_", " ").split())
    senses, lexicon = labeller.verbs.senses[verb], labeller.lexicon
    phrasal = [" ".join(words) for words in labeller.verbs.expressions[verb]]
    if not senses and not phrasal:
        verbs = {name for one in lexicon.classes() for name in one.members}
        hint = f"{did_you_mean(verb, verbs)} To add it: amend CLASS {{ members {{ {verb} }} }}".strip()
        raise RuleError(f"`{verb}` is not in the lexicon", hint=hint)
    classes = [
        {
            "class": sense.verb_class.name,
            "prior": round(sense.prior, 3),
            "source": str(sense.verb_class.members[sense.verb].at),
            "borrowed_from": sense.verb if sense.borrowed else None,
            "roles": [role + (f" [{_text(limit)}]" if limit else "") for role, limit in sense.verb_class.roles.items()],
            "frames": list(map(_frame, labeller.matcher.frames(sense))),
        }
        for sense in sorted(senses, key=lambda sense: -sense.prior)
    ]
    return {"verb": verb, "classes": classes, "see_also": sorted(set(phrasal) - {verb})}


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
