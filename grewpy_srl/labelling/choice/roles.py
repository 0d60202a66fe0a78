"""Choose a class and roles: the best readings propose, and the back-off models settle what they disagree on."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from grewpy_srl.graph import Graph
from grewpy_srl.labelling.choice.backoff import Choice, Context, Model
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.frames.matching import EXACT, Reading
from grewpy_srl.labelling.vocabulary import FAMILIES, LABELS
from grewpy_srl.labelling.weights import Weights
from grewpy_srl.lexicon.classes import Lexicon

# Each reason to doubt a role multiplies its confidence by this.
_DOUBT = 0.75


class Scored(NamedTuple):
    reading: Reading
    fit: float
    prior: float
    violated: tuple[str, ...]
    total: float

    def role(self, index: int) -> str | None:
        filling = self.reading.fit.fillings[index]
        return filling.role if filling else None


class Verdict(NamedTuple):
    """What became of one slot."""

    role: str | None = None
    source: str | None = None
    confidence: float = 0.0
    candidates: tuple[str, ...] = ()
    context: Context | None = None
    choice: Choice | None = None


class Decision(NamedTuple):
    reading: Reading | None
    verdicts: tuple[Verdict, ...]


@dataclass
class Chooser:
    lexicon: Lexicon
    restrictions: Restrictions
    model: Model
    models: Collection[str]
    weights: Weights

    def score(self, graph: Graph, clause: Clause, readings: list[Reading]) -> list[Scored]:
        """Weigh each reading by its fit, its class's prior and its restrictions. The best comes first."""
        tested = "restrictions" in self.models
        kinds = [self.restrictions.kind(graph, slot) for slot in clause.slots]
        violated, weights, scored = self.restrictions.violated, self.weights, []
        for reading in readings:
            pairs = zip(reading.fit.fillings, kinds, strict=True)
            broken = tuple(f.role for f, kind in pairs if f and kind and violated[f.restriction, kind])
            own = any(element.restriction and element.role in broken for element in reading.fit.frame.elements)
            broken = broken if tested else ()
            prior = weights.prior * math.log(reading.sense.prior)
            fit = reading.fit.score + weights.telling * (reading.fit.telling and not own)
            scored.append(Scored(reading, fit, prior, broken, fit + prior - weights.violation * len(broken)))
        return sorted(scored, key=lambda one: -one.total)

    def decide(self, graph: Graph, clause: Clause, readings: list[Reading]) -> Decision:
        scored = self.score(graph, clause, readings)
        for index, slot in enumerate(clause.slots):
            if role := clause.roles.get(slot.head):  # Readings that agree with a rule go first.
                scored = [one for one in scored if one.role(index) == role] or scored
        if not scored:
            return Decision(None, (Verdict(),) * len(clause.slots))
        top = scored[0].total
        proposals = left = [one for one in scored if one.total >= top - self.weights.margin]
        odds = [math.exp(one.total - top) for one in scored]
        verb_class, verdicts, settled_by = scored[0].reading.sense.verb_class.top.name, [], None
        for index, slot in enumerate(clause.slots):
            candidates = _roles(proposals, index)
            if not candidates:
                verdicts.append(Verdict())
                continue
            head = graph.features[slot.head].get("lemma", "")
            context = Context(clause.lemma, verb_class, slot.key, head, self.restrictions.kind(graph, slot))
            # What was chosen for earlier slots has ruled some readings out.
            role, source, choice = self._settle(context, _roles(left, index))
            if role is None:
                verdicts.append(Verdict(None, None, 0.0, candidates, context))
                continue
            settled_by = source or settled_by
            source = settled_by if len(candidates) > 1 and settled_by else self._source(scored, index, role)
            left = [one for one in left if one.role(index) == role]
            share = sum(odd for odd, one in zip(odds, scored, strict=True) if one.role(index) == role) / sum(odds)
            confidence = round(share * _trust(graph, clause, left[0].reading, index), 2)
            verdicts.append(Verdict(role, source, confidence, candidates, context, choice))
        return Decision(left[0].reading, tuple(verdicts))

    def _settle(self, context: Context, roles: tuple[str, ...]) -> tuple[str | None, str | None, Choice | None]:
        """Return one of the roles, and the model that chose it if there was a choice."""
        if len(roles) < 2:
            return next(iter(roles), None), None, None
        names = {self.common_name(role): role for role in roles}
        if len(names) > 1 and (choice := self.model.choose(context, names, self.models)):
            return names[choice.role], choice.level, choice
        return (roles[0], "frame-order", None) if "frame-order" in self.models else (None, None, None)

    def common_name(self, role: str) -> str:
        """Return one name for a role that VerbNet's versions call differently."""
        return next(iter(self.lexicon.words("role", role)), role)

    def _source(self, scored: list[Scored], index: int, winner: str) -> str:
        """Name the least evidence that leaves the slot with the winning role alone."""
        for source, values in (
            ("frame", [one.fit for one in scored]),
            ("class-prior", [one.fit + one.prior for one in scored]),
        ):
            least = max(values) - self.weights.margin
            if _roles([one for one, value in zip(scored, values, strict=True) if value >= least], index) == (winner,):
                return source
        return "restrictions"


def _roles(scored: list[Scored], index: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (one.role(index) for one in scored))))


def _trust(graph: Graph, clause: Clause, reading: Reading, index: int) -> float:
    """Return how far a role is trusted, apart from the competition of other readings."""
    slot, filling = clause.slots[index], reading.fit.fillings[index]
    links = [*graph.dependents[clause.verb][slot.head], *graph.heads[clause.verb].get(slot.head, ())]
    doubts = (
        all(LABELS[label].family in FAMILIES for label in links),  # understood, and not linked in the tree
        filling is None or filling.how != EXACT,
        not slot.sure,
        bool(reading.fit.missing),
        reading.sense.borrowed or reading.sense.verb.replace("-", " ") != clause.lemma.replace("-", " "),
    )
    return float(_DOUBT ** sum(doubts))
