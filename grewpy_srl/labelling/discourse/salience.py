"""What the sieves decided of an anaphor: the candidate that one chose, or else one that leads on points."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from grewpy_srl.engine import Rule
from grewpy_srl.engine.runtime import Failure
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.discourse.mentions import Entity, Mention
from grewpy_srl.labelling.discourse.questions import Question

_REFERS, _OUT, _FOR, _AGAINST = "refers", "out", "for", "against"


@dataclass(slots=True)
class _Score:
    mention: Mention
    points: list[tuple[int, Rule]] = field(default_factory=list)
    total: int = 0


def choose(question: Question, own: int, nodes: Mapping[int, Mention], explain: bool) -> tuple[Mention, str] | None:
    """Return the chosen mention, with the rule that chose it or gave it the most points."""
    scores = {node: _Score(mention) for node, mention in nodes.items()}
    out, named = dict[Entity, Rule](), dict[Entity, tuple[Mention, str]]()
    for rule, source, label, target in question.links():
        if source == own and target in nodes:
            family, _, amount = v.LABELS[label]
            if family == _REFERS:
                named.setdefault(nodes[target].entity, (nodes[target], rule.name))
            elif family == _OUT:
                out.setdefault(nodes[target].entity, rule)
            elif family in (_FOR, _AGAINST):
                points = _number(question, amount, rule) * (1 if family == _FOR else -1)
                scores[target].points.append((points, rule))
                scores[target].total += points
    best: dict[Entity, _Score] = {}
    for score in sorted(scores.values(), key=lambda one: -one.total):
        best.setdefault(score.mention.entity, score)
    ranked = [score for entity, score in best.items() if entity not in out]
    chosen = next((one for entity, one in named.items() if entity not in out), None)
    least, lead = (_threshold(question, own, name) for name in ("Least", "Lead"))
    if not chosen and ranked and ranked[0].points:
        top = ranked[0]
        if top.total >= least and all(top.total - one.total >= lead for one in ranked[1:2]):
            chosen = top.mention, max(top.points, key=lambda pair: pair[0])[1].name
    if explain:
        question.answer = f"left open: no candidate has {least} point(s) and leads by {lead}"
        _explain(question, chosen, best, out, by_points=not named)
    return chosen


def _threshold(question: Question, own: int, name: str) -> int:
    value = question.graph.features.get(own, {}).get(name, "")
    return int(value) if value.isdecimal() else 1


def _number(question: Question, amount: str, rule: Rule) -> int:
    if not amount.isdecimal():
        raise question.run.error(Failure(rule.at, "the edge has no points", "write them after a slash: for:subject/2"))
    return int(amount)


def _explain(
    question: Question,
    chosen: tuple[Mention, str] | None,
    best: Mapping[Entity, _Score],
    out: Mapping[Entity, Rule],
    by_points: bool,
) -> None:
    def tally(score: _Score) -> str:
        parts = ", ".join(f"{points:+} {rule.name.split('.', 2)[-1]}" for points, rule in score.points)
        return f"{score.total} point(s): {parts}" if parts else "no sieve chose it"

    question.chosen = chosen[0].phrase if chosen else None
    if not any(score.points for score in best.values()):
        question.answer = "left open: " + ("no sieve chose a candidate" if best else "there is no candidate")
    for entity, score in best.items():
        if chosen and entity is chosen[0].entity:
            name = entity.phrase.text if entity.phrase else f"the same as “{chosen[0].phrase.text}”, which is open"
            question.answer = f"{name}, by {tally(score) if by_points else chosen[1]}"
        elif entity in out:
            question.rivals.append((score.mention.phrase, f"ruled out by {out[entity].name}"))
        else:
            question.rivals.append((score.mention.phrase, tally(score) if by_points else "another was chosen first"))
