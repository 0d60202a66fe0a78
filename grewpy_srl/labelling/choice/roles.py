"""Choose a class and roles: the best readings propose, and the back-off models settle what they disagree on.

Suppose that "Ann shipped it" has three readings, each scored by its fit, its class's prior and its restrictions:

    send     Agent Theme      5.9
    create   Agent Result     5.85
    run      Theme Location   3.0

The first two lie within the margin of the best, so they are the *proposals*. The slots are then settled from left
to right. Both give the subject Agent. For the object they disagree, and the back-off counts choose, say, Theme.
That leaves `send` as the class. Theme's confidence is the weight of the readings that give it, of all three:
exp(5.9) / (exp(5.9) + exp(5.85) + exp(3.0)) = 0.50.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Graph
from grewpy_srl.labelling.choice.backoff import LEVELS, Choice, Context, Model
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.clauses.clause import Clause, Slot
from grewpy_srl.labelling.frames.matching import EXACT, Reading
from grewpy_srl.labelling.vocabulary import FAMILIES, LABELS
from grewpy_srl.labelling.weights import Weights
from grewpy_srl.lexicon.classes import top_number

# Each reason to doubt a role multiplies its confidence by this.
_DOUBT = 0.75
_TOTAL, _FIT = attrgetter("total"), attrgetter("fit")
_IN_TREE: Memo[str, bool] = Memo(lambda label: LABELS[label].family not in FAMILIES)

# All that a choice knows of the phrase in a slot: its kind of noun; its lemma, if a model asks for that; whether it
# is understood, and not linked to the verb in the tree; and any role that a rule gave it.
Filler = tuple[str, str, bool, str | None]


@dataclass(slots=True)
class Scored:
    """A reading with its score, and the parts of that."""

    total: float
    fit: float
    prior: float
    violated: tuple[str, ...]
    roles: tuple[str | None, ...]
    reading: Reading


@dataclass(slots=True)
class Verdict:
    """What became of one slot."""

    role: str | None = None
    source: str | None = None
    confidence: float = 0.0
    candidates: tuple[str, ...] = ()
    context: Context | None = None
    choice: Choice | None = None
    in_roleset: bool = False
    """Whether no frame took it, but PropBank has it as an argument."""

    @property
    def is_argument(self) -> bool:
        return bool(self.candidates) or self.in_roleset


class Decision(NamedTuple):
    """The reading that won, if the verb has any, and a verdict for each slot."""

    reading: Reading | None
    verdicts: tuple[Verdict, ...]


_NO_VERDICT = Verdict()


class Chooser:
    """Scores readings, and decides among them."""

    def __init__(self, restrictions: Restrictions, model: Model, models: Collection[str], weights: Weights) -> None:
        self.restrictions, self.model, self.models, self.weights = restrictions, model, models, weights
        self.common_name = restrictions.definitions.common_name
        self._needs_heads = any("head" in parts for level, parts in LEVELS.items() if level in models)

    def fillers(self, graph: Graph, clause: Clause) -> tuple[Filler, ...]:
        fillers, kind, in_tree = [], self.restrictions.kind, _IN_TREE.__getitem__
        below, above = graph.dependents[clause.verb], graph.heads[clause.verb]
        for index, head in enumerate(clause.heads):
            lemma, tag = (features := graph.features[head]).get("lemma"), features.get("upos")
            linked = any(map(in_tree, below[head])) or (head in above and any(map(in_tree, above[head])))
            word = lemma if lemma and self._needs_heads else ""
            fillers.append((kind[clause.slots[index].type, lemma, tag], word, not linked, clause.roles.get(head)))
        return tuple(fillers)

    def score(self, readings: list[Reading], fillers: tuple[Filler, ...], favoured: Collection[str]) -> list[Scored]:
        """Weigh each reading by its fit, its class's prior and its restrictions. The best comes first.

        `favoured` has the numbers of the classes that a cue points to.
        """
        violated, weights, scored = self.restrictions.violated, self.weights, []
        implausible = self.restrictions.implausible
        known = [(index, filler[0]) for index, filler in enumerate(fillers) if filler[0]]
        tested = "restrictions" in self.models
        for reading in readings:
            sense, fit = reading.sense, reading.fit
            broken: tuple[str, ...] = ()
            cost = 0.0
            for index, kind in known:
                if filling := fit.fillings[index]:
                    if implausible[filling.role, kind]:
                        broken, cost = (*broken, filling.role), cost + weights.implausible
                    elif filling.restriction and violated[filling.restriction, kind]:
                        broken, cost = (*broken, filling.role), cost + weights.violation
            value = fit.score
            if fit.decisive and not any(one.restriction and one.role in broken for one in fit.frame.elements):
                value += weights.decisive
            if favoured and top_number(sense.verb_class.name) in favoured:
                value += weights.cued
            if not tested:
                broken, cost = (), 0.0
            prior = weights.prior * math.log(sense.prior)
            total = value + prior - cost
            scored.append(Scored(total, value, prior, broken, fit.roles, reading))
        scored.sort(key=_TOTAL, reverse=True)
        return scored

    def decide(
        self, clause: Clause, fillers: tuple[Filler, ...], readings: list[Reading], favoured: Collection[str]
    ) -> Decision:
        scored = self.score(readings, fillers, favoured)
        for index, (*_, given) in enumerate(fillers) if clause.roles else ():
            if given:  # Readings that agree with a rule go first.
                scored = [one for one in scored if one.roles[index] == given] or scored
        if not scored:
            return Decision(None, (_NO_VERDICT,) * len(fillers))
        top = scored[0].total
        proposals = left = [one for one in scored if one.total >= top - self.weights.margin]
        odds = [math.exp(one.total - top) for one in scored]
        all_odds = sum(odds)
        verb_class, verdicts, settled_by = scored[0].reading.sense.verb_class.top.name, [], None
        for index, slot in enumerate(clause.slots):
            candidates = _roles(proposals, index)
            if not candidates:
                verdicts.append(_NO_VERDICT)
                continue
            kind, head, understood, _ = fillers[index]
            context = Context(clause.lemma, verb_class, slot.key, head, kind)
            # What was chosen for earlier slots has ruled some readings out.
            role, source, choice = self._settle(context, candidates if left is proposals else _roles(left, index))
            if role is None:
                verdicts.append(Verdict(None, None, 0.0, candidates, context))
                continue
            settled_by = source or settled_by
            own, rivals, weight = [], [], 0.0
            for number, one in enumerate(scored):
                if one.roles[index] == role:
                    own.append(one)
                    weight += odds[number]
                elif one.roles[index]:
                    rivals.append(one)
            source = settled_by if len(candidates) > 1 and settled_by else self._source(own, rivals)
            if len(left) > 1:
                left = [one for one in left if one.roles[index] == role]
            confidence = round(weight / all_odds * _trust(clause.lemma, slot, understood, left[0].reading, index), 2)
            verdicts.append(Verdict(role, source, confidence, candidates, context, choice))
        return Decision(left[0].reading, tuple(verdicts))

    def _settle(self, context: Context, roles: tuple[str, ...]) -> tuple[str | None, str | None, Choice | None]:
        """Return one of the roles, and the model that chose it if there was a choice."""
        if len(roles) < 2:
            return roles[0] if roles else None, None, None
        names = {self.common_name(role): role for role in roles}
        if len(names) > 1 and (choice := self.model.choose(context, names, self.models)):
            return names[choice.role], choice.level, choice
        return (roles[0], "frame-order", None) if "frame-order" in self.models else (None, None, None)

    def _source(self, own: list[Scored], rivals: list[Scored]) -> str:
        """Name the least evidence that puts the readings that give a slot its role above those that give another."""
        margin = self.weights.margin
        if not rivals or max(map(_FIT, rivals)) < max(map(_FIT, own)) - margin:
            return "frame"
        if max([one.fit + one.prior for one in rivals]) < max([one.fit + one.prior for one in own]) - margin:
            return "class-prior"
        return "restrictions"


def _roles(scored: list[Scored], index: int) -> tuple[str, ...]:
    if len(scored) == 1:
        role = scored[0].roles[index]
        return (role,) if role else ()
    return tuple(dict.fromkeys([role for one in scored if (role := one.roles[index])]))


def _trust(lemma: str, slot: Slot, understood: bool, reading: Reading, index: int) -> float:
    """Return how far a role is trusted, apart from the competition of other readings."""
    sense, fit = reading.sense, reading.fit
    filling = fit.fillings[index]
    another_verb = sense.borrowed or (sense.verb != lemma and sense.verb.replace("-", " ") != lemma.replace("-", " "))
    doubts = understood, filling is None or filling.how != EXACT, not slot.sure, bool(fit.missing), another_verb
    return float(_DOUBT ** sum(doubts))
