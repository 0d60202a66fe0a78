"""Which changes to a graph call for a rule to be searched again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.engine.commands import fields_read
from grewpy_srl.engine.runtime import LABELS
from grewpy_srl.graph import Config
from grewpy_srl.graph.graph import GAIN, LINK, LOSE, UNLINK
from grewpy_srl.graph.structure import MEASURES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope, feature_tests

ANY_LABEL = s.LabelTest()


class Trigger(NamedTuple):
    """A kind of change, the feature or the labels that it concerns, and the rule's names for the changed nodes."""

    kind: int
    subject: str | s.LabelTest
    node: str | None = None
    """The owner of the feature, or the source of the edge."""
    target: str | None = None


_ANY_EDGE = Trigger(LINK, ANY_LABEL), Trigger(UNLINK, ANY_LABEL)
_ONE_PAIR: Memo[tuple[int, str | s.LabelTest], tuple[int, str | s.LabelTest]] = Memo(lambda pair: pair)


def changes(triggers: Iterable[Trigger], config: Config) -> tuple[tuple[int, str | s.LabelTest], ...]:
    """Return the kind and the subject of each trigger, with one object for pairs that are alike."""
    pairs = {(kind, one if isinstance(one, str) else LABELS[one, config].test) for kind, one, _, _ in triggers}
    return tuple(map(_ONE_PAIR.__getitem__, pairs))


def concerns(subject: str | s.LabelTest, changed: str, config: Config) -> bool:
    """Say whether the subject of a trigger takes in the feature or the label that changed."""
    return subject == changed if isinstance(subject, str) else LABELS[subject, config][changed]


def match_triggers(request: s.Request | s.Filter) -> Iterator[Trigger]:
    """Yield the changes that can create a match. Any change to the nodes or their order can, too."""
    for clause in request.clauses:
        yield from _makes_true(clause)
    for block in request.filters:
        # Inside `without`, what makes a clause false makes a match.
        yield from (trigger._replace(kind=trigger.kind ^ block.negated) for trigger in match_triggers(block))


def _makes_true(clause: s.Clause) -> Iterator[Trigger]:
    if isinstance(clause, s.EdgeClause):
        yield Trigger(LINK, clause.test, clause.source, clause.target)
    elif isinstance(clause, s.Relation) and clause.operator == "->>":
        yield Trigger(LINK, ANY_LABEL)
    elif isinstance(clause, s.Comparison):
        for side in (clause.left, clause.right):
            if isinstance(side, s.Field):
                yield Trigger(GAIN, side.name, side.owner)
            elif isinstance(side, s.Measure) and side.name in MEASURES:
                yield from _ANY_EDGE
    for owner, test in feature_tests(clause):
        if owner == "global":
            yield from _ANY_EDGE
        yield Trigger(LOSE if test.negated and test.expected is None else GAIN, test.name, owner)
        if isinstance(test.expected, s.Field):
            yield Trigger(GAIN, test.expected.name, test.expected.owner)
        if test.fallback:
            yield from (Trigger(LOSE, test.name, owner), Trigger(GAIN, test.fallback[0], owner))


def effect_triggers(commands: Sequence[s.Command], scope: Scope) -> list[Trigger] | None:
    """Return the changes after which commands that have done their work on a match have more to do. None means any."""
    triggers: list[Trigger] = []
    new_edges = set()
    for command in commands:
        match command:
            case s.AddEdge(label=str(label)):
                triggers.append(Trigger(UNLINK, s.LabelTest((label,)), command.source, command.target))
            case s.DelEdge():
                triggers.append(Trigger(LINK, s.LabelTest((command.label,)), command.source, command.target))
            case s.AddEdge(name=str(name)):
                new_edges.add(name)
                triggers.append(Trigger(UNLINK, ANY_LABEL, command.source, command.target))
            case s.SetFeature(field=(owner, "label")) if owner in new_edges:
                new_edges.remove(owner)
            case s.SetFeature(field=(owner, name)) if owner in scope.nodes:
                triggers.append(Trigger(LOSE if command.items else GAIN, name, owner))
            case _:
                return None
    # Two commands that undo each other change nothing only as long as everything else stays as it is.
    features = [trigger.subject for trigger in triggers if trigger.kind in (GAIN, LOSE)]
    if len(set(features)) < len(features) or {LINK, UNLINK} <= {trigger.kind for trigger in triggers}:
        return None
    return triggers + [Trigger(kind, name, owner) for owner, name in fields_read(commands) for kind in (GAIN, LOSE)]
