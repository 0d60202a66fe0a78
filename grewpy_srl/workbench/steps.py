"""The steps of a run, as data that names each node by an ID."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from grewpy_srl.engine import Match, Step
from grewpy_srl.graph import Graph
from grewpy_srl.graph.graph import DESTROY, GAIN, LINK, LOSE, PLACE, UNLINK, Change
from grewpy_srl.graph.reader import ID
from grewpy_srl.labelling.clauses.words import source_of

MAX_FAILED_STEPS = 200
Naming = Callable[[int], str]


@dataclass
class Word:
    id: str
    form: str
    lemma: str
    tag: str


@dataclass(frozen=True)
class Arc:
    source: str
    label: str
    target: str


@dataclass
class FeatureChange:
    word: str
    name: str
    old: str | None
    new: str | None


@dataclass
class StepTrace:
    number: int
    stage: str
    rule: str
    file: str
    line: int
    bound: dict[str, str]
    """The word that each name of the pattern stands for."""
    added: list[Arc] = field(default_factory=list)
    removed: list[Arc] = field(default_factory=list)
    features: list[FeatureChange] = field(default_factory=list)
    nodes: list[tuple[str, str]] = field(default_factory=list)
    """A word, and whether it was `added`, `deleted` or `moved`."""


def word_id(graph: Graph, node: int) -> str:
    rows = source_of(graph).rows
    return "0" if node == 0 else rows[node - 1][ID] if node <= len(rows) else f"+{node - len(rows)}"


def trace_steps(graph: Graph, steps: Iterable[Step], id_of: Naming, first: int = 1) -> list[StepTrace]:
    traces = []
    for number, (rule, binding, start, end) in enumerate(steps, first):
        bound = {name: id_of(node) for name, node in Match.of(rule.pattern, graph, binding).nodes.items()}
        stage = rule.name.rpartition(".")[0].partition(".")[0]
        trace = StepTrace(number, stage, rule.name, rule.at.file.path, rule.at.line, bound)
        traces.append(with_changes(graph, trace, graph.journal[start:end], id_of))
    return traces


def with_changes(graph: Graph, trace: StepTrace, changes: Iterable[Change], id_of: Naming) -> StepTrace:
    features: dict[tuple[str, str], FeatureChange] = {}
    nodes: dict[str, str] = {}
    for kind, name, node, other in changes:
        word = id_of(node)
        if kind in (LINK, UNLINK):
            arc = Arc(word, graph.config.text(name), id_of(other))
            same, opposite = (trace.added, trace.removed)[:: 1 if kind == LINK else -1]
            if arc in opposite:
                opposite.remove(arc)
            else:
                same.append(arc)
        elif kind in (GAIN, LOSE):
            change = features.setdefault((word, name), FeatureChange(word, name, other if kind == LOSE else None, None))
            change.new = other if kind == GAIN else None
        elif kind >= PLACE:
            nodes.setdefault(word, "moved")
        else:
            nodes[word] = "deleted" if kind == DESTROY else "added"
    trace.features = [one for one in features.values() if one.old != one.new and nodes.get(one.word) != "deleted"]
    trace.nodes = list(nodes.items())
    return trace
