"""What changes in a corpus's graphs between two rule sets, and which rules are behind it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grewpy_srl.corpus.workers import Workers
from grewpy_srl.engine import RuleSet, Run
from grewpy_srl.graph import Block, read_graph
from grewpy_srl.graph.features import COLUMN_FEATURES
from grewpy_srl.graph.graph import ANCHOR, CREATE, DESTROY, GAIN, LINK, LOSE, UNLINK
from grewpy_srl.workbench.changes import Change, Diff, Heading
from grewpy_srl.workbench.steps import word_id

KINDS = (
    *("edge gained", "edge lost", "edge relabelled", "edge reattached"),
    *("feature gained", "feature lost", "feature changed"),
    *("node gained", "node lost", "order changed", "results changed"),
)
# These have a value for each word, so their changes are grouped by name alone.
_OPEN_FEATURES = COLUMN_FEATURES - {"upos", "xpos"}
# ("edge", head, label, dependent), ("feature", node, name), ("node", node) or ("order",)
Fact = tuple[str, ...]


def diff_graphs(
    old: RuleSet | None,
    new: RuleSet,
    corpus: Iterable[Block],
    strategy: str = "main",
    workers: Workers | None = None,
    examples: int = 3,
) -> Diff:
    """Compare what a strategy makes of each sentence under two rule sets. Without `old`, compare with the input."""
    for rules in filter(None, (old, new)):
        rules.strategy(strategy)
    compared = (workers or Workers()).map(_Compare(old, new, strategy), corpus)
    headed = ([(_heading(one), one) for one in changes] for changes in compared if changes is not None)
    return Diff.of(headed, KINDS, examples)


def _heading(change: Change) -> Heading:
    return change.kind, _shared(change.kind, change.old), _shared(change.kind, change.new)


def _shared(kind: str, value: str | None) -> str | None:
    if kind == "order changed":
        return None
    name = (value or "").partition("=")[0]
    return name if kind.startswith("feature") and name in _OPEN_FEATURES else value


class _Result:
    """A rewritten graph, with its nodes under names that mean the same on both sides."""

    def __init__(self, run: Run) -> None:
        graph, names = run.graph, _node_names(run)
        self.features = {names[node]: dict(own) for node, own in graph.features.items()}
        self.order = [names[node] for node in graph.word_order]
        self.edges = {(names[a], graph.config.text(label), names[b]) for a, label, b in graph.arcs()}
        self.rules: dict[Fact, str] = {}
        for step in run.steps:
            for kind, subject, node, other in graph.journal[step.start : step.end]:
                fact: Fact = ("order",)
                if kind in (LINK, UNLINK):
                    fact = "edge", names[node], graph.config.text(subject), names[other]
                elif kind in (GAIN, LOSE):
                    fact = "feature", names[node], subject
                elif kind in (CREATE, DESTROY):
                    fact = "node", names[node]
                self.rules[fact] = step.rule.name
        nodes = frozenset((node, frozenset(own.items())) for node, own in self.features.items())
        self.facts = frozenset(self.edges), tuple(self.order), nodes

    def word(self, node: str) -> str:
        return "ROOT" if node == "0" else f"{self.features[node].get('form', '')}({node})"

    def edge(self, edge: tuple[str, str, str]) -> str:
        return f"{self.word(edge[0])} -[{edge[1]}]-> {self.word(edge[2])}"

    def last_rule(self, facts: Iterable[Fact]) -> str | None:
        """Return the rule behind the first of some facts that any rule touched."""
        return next(filter(None, map(self.rules.get, facts)), None)


def _node_names(run: Run) -> dict[int, str]:
    """Call a node of the input by its ID, and an added one by its place: 3+1 is the first after word 3."""
    graph, before, added = run.graph, word_id(run.graph, ANCHOR), Counter[str]()
    names = {node: word_id(graph, node) for node in range(graph.next_node)}
    for node in graph.word_order:
        if node < run.words:
            before = names[node]
        else:
            added[before] += 1
            names[node] = f"{before}+{added[before]}"
    return names


class _Difference(NamedTuple):
    kind: str
    old: str | None
    new: str | None
    text: str
    facts: list[Fact]
    """What differs: the old side's fact, then the new side's."""


@dataclass
class _Compare:
    old: RuleSet | None
    new: RuleSet
    strategy: str

    def __call__(self, block: Block) -> list[Change]:
        before, after = self._results(self.old, block), self._results(self.new, block)
        changes, about = [], (block.sent_id, block.meta.get("text", ""))
        if len(before) != len(after):
            changes.append(Change("results changed", str(len(before)), str(len(after)), *about, about[1]))
        # Of several results, those that both sides have are set aside, and the others are paired in order.
        shared = {one.facts for one in before} & {one.facts for one in after}
        own = ([one for one in side if one.facts not in shared] for side in (before, after))
        for old, new in zip(*own, strict=False):
            for kind, was, now, text, facts in (*_edges(old, new), *_nodes(old, new)):
                old_rule, new_rule = old.last_rule(facts), new.last_rule(facts[::-1])
                changes.append(Change(kind, was, now, *about, text, old_rule=old_rule, new_rule=new_rule))
        for change in changes:
            change.file = block.path
        return changes

    def skip(self, block: Block) -> None:
        return None

    def _results(self, rules: RuleSet | None, block: Block) -> list[_Result]:
        graph = read_graph(block, (rules or self.new).config)
        return list(map(_Result, rules.results(graph, self.strategy) if rules else [Run(graph)]))


def _edges(old: _Result, new: _Result) -> Iterator[_Difference]:
    """Pair a lost edge with a gained one that has its ends, or else its label and its dependent."""
    lost, gained = sorted(old.edges - new.edges), sorted(new.edges - old.edges)
    for kind, same in (("edge relabelled", slice(0, 3, 2)), ("edge reattached", slice(1, 3))):
        waiting = defaultdict(list)
        for edge in reversed(gained):
            waiting[edge[same]].append(edge)
        unpaired = []
        for was in lost:
            if waiting[was[same]]:
                now = waiting[was[same]].pop()
                text = new.edge(now) + (f", was under {old.word(was[0])}" if was[0] != now[0] else "")
                yield _Difference(kind, was[1], now[1], text, [("edge", *was), ("edge", *now)])
            else:
                unpaired.append(was)
        lost, gained = unpaired, sorted(edge for edges in waiting.values() for edge in edges)
    yield from (_Difference("edge gained", None, one[1], new.edge(one), [("edge", *one)]) for one in gained)
    yield from (_Difference("edge lost", one[1], None, old.edge(one), [("edge", *one)]) for one in lost)


def _nodes(old: _Result, new: _Result) -> Iterator[_Difference]:
    for node in old.features | new.features:
        if node not in old.features:
            yield _Difference("node gained", None, new.features[node].get("upos"), new.word(node), [("node", node)])
        elif node not in new.features:
            yield _Difference("node lost", old.features[node].get("upos"), None, old.word(node), [("node", node)])
        else:
            sides = old.features[node], new.features[node]
            for name in sorted({name for name, _ in sides[0].items() ^ sides[1].items()}):
                was, now = (f"{name}={side[name]}" if name in side else None for side in sides)
                kind = "feature gained" if was is None else "feature lost" if now is None else "feature changed"
                yield _Difference(kind, was, now, new.word(node), [("feature", node, name)])
    before, after = ([node for node in one.order if node in other.features] for one, other in ((old, new), (new, old)))
    if before != after:
        was, now = (" ".join(side.word(node) for node in side.order if node != "0") for side in (old, new))
        yield _Difference("order changed", was, now, now, [("order",)])
