"""Which steps led to an edge or a feature: the one that made it and, in turn, those that made what that one tested."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from grewpy_srl.engine import Match, Rule, Run
from grewpy_srl.engine.commands import fields_read
from grewpy_srl.engine.triggers import Trigger, concerns, match_triggers
from grewpy_srl.graph.graph import GAIN, LINK, LOSE, UNLINK

# The feature or the label, and the value or the node at the edge's other end.
Fact = tuple[str, object]
# What a node has, and the step that gave it each.
Made = defaultdict[int, dict[Fact, int]]


class Origins:
    """Steps are known by their index in the run. What a rule tests of nodes outside its match is not followed."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._features: Made = defaultdict(dict)
        self._leaving: Made = defaultdict(dict)
        self._entering: Made = defaultdict(dict)
        self._premises: list[set[int]] = []
        for index, step in enumerate(run.steps):
            nodes = Match.of(step.rule.pattern, run.graph, step.binding).nodes
            self._premises.append({maker for test in _tests(step.rule) for maker in self._makers(test, nodes)})
            for kind, name, node, other in run.graph.journal[step.start : step.end]:
                if kind == GAIN:
                    self._features[node][name, other] = index
                elif kind == LINK:
                    self._leaving[node][name, other] = self._entering[other][name, node] = index
                elif kind == LOSE:
                    self._features[node].pop((name, other), None)
                elif kind == UNLINK:
                    self._leaving[node].pop((name, other), None)
                    self._entering[other].pop((name, node), None)

    def of_features(self, node: int, wanted: Callable[[str], bool]) -> set[int]:
        return self._with_premises(step for (name, _), step in self._features[node].items() if wanted(name))

    def of_edges(self, source: int, wanted: Callable[[str], bool], target: int | None = None) -> set[int]:
        edges = self._leaving[source].items()
        return self._with_premises(step for (label, end), step in edges if target in (None, end) and wanted(label))

    def _with_premises(self, steps: Iterable[int]) -> set[int]:
        found, stack = set[int](), list(steps)
        while stack:
            if (step := stack.pop()) not in found:
                found.add(step)
                stack += self._premises[step]
        return found

    def _makers(self, test: Trigger, nodes: dict[str, int]) -> Iterator[int]:
        source, target = nodes.get(test.node or ""), nodes.get(test.target or "")
        if source is not None:
            facts, other = (self._features if test.kind == GAIN else self._leaving)[source], target
        elif target is not None:
            facts, other = self._entering[target], None
        else:
            return
        config = self._run.graph.config
        yield from (
            i for (name, end), i in facts.items() if other in (None, end) and concerns(test.subject, name, config)
        )


@lru_cache(maxsize=2000)
def _tests(rule: Rule) -> set[Trigger]:
    """What must be there for a rule to fire. That an earlier case did not take the match is no ground for it."""
    request = rule.syntax.request
    own = request._replace(filters=tuple(block for block in request.filters if block.origin != "case"))
    read = {Trigger(GAIN, field.name, field.owner) for field in fields_read(rule.syntax.commands)}
    return read | {one for one in match_triggers(own) if one.kind in (LINK, GAIN)}
