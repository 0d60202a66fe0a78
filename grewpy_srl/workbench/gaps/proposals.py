"""Rank the classes that an unknown verb could join."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from grewpy_srl.labelling.choice.roles import Scored
from grewpy_srl.labelling.clauses.clause import SLOTS, Clause
from grewpy_srl.labelling.frames.senses import Sense
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.vocabulary import SUBJECT
from grewpy_srl.lexicon.classes import VerbClass
from grewpy_srl.workbench.gaps.evidence import Evidence
from grewpy_srl.workbench.gaps.survey import Gaps
from grewpy_srl.workbench.gaps.usage import Use

_SHORTLIST, _USES_TRIED = 30, 40
_FIT = 1.3  # what the frames' mean score adds to the log odds of `Evidence`


@dataclass(frozen=True)
class Proposal:
    """A class for an unknown verb."""

    verb_class: str
    share: float | None
    """Its part of the odds of all the classes tried. None if it is no guess: PropBank links the verb to it."""
    roles: dict[str, str]
    """The role that it would most often give to each slot."""
    like: tuple[str, ...]
    """Members to judge it by."""


class _Trial(NamedTuple):
    """A class on the clauses of a verb."""

    verb_class: VerbClass
    score: float
    given: Counter[tuple[str, str]]
    """How often each slot got each role."""


class Proposer:
    """Weighs the classes by the evidence, and then tries the frames of the best on the verb's own clauses."""

    def __init__(self, labeller: Labeller, gaps: Gaps) -> None:
        self._labeller, self._evidence = labeller, Evidence(labeller, gaps.usage)
        self._uses = defaultdict[str, Counter[Use]](Counter)
        for use, count in gaps.usage.unknown.items():
            self._uses[use.verb][use] = count
        # Each top class and its subclasses, as they are for a verb that has no frames of its own.
        self._families = defaultdict[str, list[Sense]](list)
        for one in labeller.lexicon.classes():
            self._families[one.top.name].append(Sense(one, 1.0, ""))

    def propose(self, verb: str, limit: int = 3) -> list[Proposal]:
        """Return the likeliest classes of an unknown verb, the best first; none if the corpus did not have it.

        The classes that PropBank links it to go before any guess, and are all returned.
        """
        if not (uses := self._uses.get(verb)):
            return []
        support, tried = self._evidence.weigh(verb, uses), Counter(dict(uses.most_common(_USES_TRIED)))
        linked = [sense for sense in self._labeller.analyser.senses.of_verb[verb] if sense.verb == verb]
        trials = {
            top: max((self._try(sense, tried) for sense in self._families[top]), key=lambda trial: trial.score)
            for top in sorted(support, key=lambda top: -support[top].log_odds)[:_SHORTLIST]
            if all(sense.verb_class.top.name != top for sense in linked)
        }
        shares = _shares({top: support[top].log_odds + _FIT * trial.score for top, trial in trials.items()})
        ranked: list[tuple[_Trial, float | None]] = [(self._try(sense, tried), None) for sense in linked]
        ranked += [(trials[top], round(shares[top], 2)) for top in sorted(shares, key=lambda top: -shares[top])]
        return [
            Proposal(trial.verb_class.name, share, _usual_roles(trial), support[trial.verb_class.top.name].like)
            for trial, share in ranked[: max(limit, len(linked))]
        ]

    def _try(self, sense: Sense, uses: Counter[Use]) -> _Trial:
        total, given = 0.0, Counter[tuple[str, str]]()
        for use, count in uses.items():
            if best := self._best_reading(sense, use):
                total += count * best.total
                for slot, role in zip(use.slots, best.roles, strict=True):
                    if role:
                        given[slot.key, role] += count
        return _Trial(sense.verb_class, total / uses.total(), given)

    def _best_reading(self, sense: Sense, use: Use) -> Scored | None:
        slots = tuple(SLOTS[slot.label, slot.sure] for slot in use.slots)
        clause = Clause(0, use.verb, use.verb, (), slots, {}, {}, use.words, (), 0, 0)
        readings = self._labeller.analyser.matcher.readings(clause, (sense,))
        fillers = tuple((slot.kind, "", False, None) for slot in use.slots)
        return next(iter(self._labeller.chooser.score(readings, fillers, ())), None)


def _shares(log_odds: dict[str, float]) -> dict[str, float]:
    best = max(log_odds.values(), default=0.0)
    odds = {name: math.exp(value - best) for name, value in log_odds.items()}
    return {name: value / sum(odds.values()) for name, value in odds.items()}


def _usual_roles(trial: _Trial) -> dict[str, str]:
    roles: dict[str, str] = {}
    for (slot, role), _ in trial.given.most_common():
        roles.setdefault(slot, role)
    return dict(sorted(roles.items(), key=lambda pair: (pair[0] != SUBJECT, pair[0])))
