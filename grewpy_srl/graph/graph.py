"""The sentence graph: labelled edges, with a word order, indexes, and a journal of changes."""

from __future__ import annotations

import math
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from grewpy_srl.graph.labels import UD, Config
from grewpy_srl.graph.source import Source

if TYPE_CHECKING:
    from grewpy_srl.graph.network import NetworkGraph

ANCHOR = 0
# Every comparison with NaN is false, which is what order tests say of an unordered node.
UNORDERED = math.nan

# Kinds of change. Each even kind is undone by the next one.
LINK, UNLINK, GAIN, LOSE, CREATE, DESTROY, PLACE, UNPLACE = range(8)
# (LINK, label, source, target), (GAIN, feature, node, value), (CREATE, "", node, None),
# (PLACE, "", node, (node before, node after))
Change = tuple[int, str, int, Any]
Adjacency = dict[int, dict[int, dict[str, dict[str, Any]]]]


class _Ends(dict[int, dict[str, list[int]]]):
    """For each node, its neighbours by label. A node is indexed when it is first asked for."""

    __slots__ = ("adjacency",)

    def __init__(self, adjacency: Adjacency) -> None:
        self.adjacency = adjacency

    def __missing__(self, node: int) -> dict[str, list[int]]:
        ends: dict[str, list[int]] = {}
        for other, labels in self.adjacency[node].items():
            for label in labels:
                if label in ends:
                    ends[label].append(other)
                else:
                    ends[label] = [other]
        self[node] = ends
        return ends


class Graph:
    """Nodes are numbers with features, and node 0 is the anchor. The methods keep the indexes and the journal."""

    def __init__(self) -> None:
        self.features: dict[int, dict[str, str]] = {}
        self.dependents: Adjacency = {}
        self.heads: Adjacency = {}
        self._start()

    def _start(self) -> None:
        self.by_label: dict[str, set[tuple[int, int]]] = {}
        self.targets = _Ends(self.dependents)
        """For each node, its dependents by label."""
        self.sources = _Ends(self.heads)
        """For each node, its heads by label."""
        self.word_order: list[int] = []
        self.position: dict[int, float] = {}
        self.next_node = 0
        self.journal: list[Change] = []
        self.tried = 0  # candidates that costly searches have gone through, for their limit
        self.config: Config = UD
        self.source: Source | None = None
        self._indexes: dict[str, dict[str, list[int]]] = {}

    def __iter__(self) -> Iterator[int]:
        return iter(self.features)

    def __contains__(self, node: object) -> bool:
        return node in self.features

    def __len__(self) -> int:
        return len(self.features)

    def arcs(self, *sources: int) -> list[tuple[int, str, int]]:
        """Return the source, the label and the target of each edge, or of those that leave some nodes."""
        ends = ((source, *pair) for source in sources or self for pair in self.dependents[source].items())
        return [(source, label, target) for source, target, labels in ends for label in labels]

    @property
    def meta(self) -> dict[str, str]:
        """The sentence's `# key = value` comments."""
        return self.source.block.meta if self.source else {}

    @property
    def name_in_messages(self) -> str:
        """The sentence's ID, file and line."""
        block = self.source.block if self.source else None
        return f"sentence {block.sent_id} ({block.path}:{block.line})" if block else "the graph"

    def index(self, name: str) -> dict[str, list[int]]:
        """Return the nodes that have a feature, by its value. The index is built when first asked for."""
        index = self._indexes.get(name)
        if index is None:
            index = self._indexes[name] = defaultdict(list)
            for node, features in self.features.items():
                if name in features:
                    index[features[name]].append(node)
        return index

    def link(self, source: int, label: str, target: int) -> None:
        """Add an edge, unless it is there."""
        labels = self.dependents[source].get(target)
        if labels is None:
            labels = self.dependents[source][target] = self.heads[target][source] = {}
        elif label in labels:
            return
        labels[label] = {}
        if label in self.by_label:
            self.by_label[label].add((source, target))
        else:
            self.by_label[label] = {(source, target)}
        if source in self.targets:
            self.targets[source].setdefault(label, []).append(target)
        if target in self.sources:
            self.sources[target].setdefault(label, []).append(source)
        self.journal.append((LINK, label, source, target))

    def unlink(self, source: int, label: str, target: int) -> bool:
        """Remove an edge, and say whether it was there."""
        pair, pairs = (source, target), self.by_label.get(label)
        if pairs is None or pair not in pairs:
            return False
        pairs.remove(pair)
        if not pairs:
            del self.by_label[label]
        labels = self.dependents[source][target]
        del labels[label]
        if not labels:
            del self.dependents[source][target], self.heads[target][source]
        if source in self.targets:
            _remove(self.targets[source], label, target)
        if target in self.sources:
            _remove(self.sources[target], label, source)
        self.journal.append((UNLINK, label, source, target))
        return True

    def set_feature(self, node: int, name: str, value: str | None) -> None:
        """Set a feature, or with None remove it."""
        features = self.features[node]
        old = features.get(name)
        if old == value:
            return
        index = self._indexes.get(name)
        if old is not None:
            del features[name]
            if index is not None:
                _remove(index, old, node)
            self.journal.append((LOSE, name, node, old))
        if value is not None:
            features[name] = value
            if index is not None:
                insort(index[value], node)
            self.journal.append((GAIN, name, node, value))

    def create_node(self, node: int | None = None) -> int:
        """Add an unordered node without features."""
        node = self.next_node if node is None else node
        self.next_node = max(self.next_node, node + 1)
        self._add_node(node, {})
        self.journal.append((CREATE, "", node, None))
        return node

    def append(self, features: dict[str, str]) -> int:
        """Add a node at the end of the word order, while the graph is being built: no journal or index sees it."""
        node, self.next_node = self.next_node, self.next_node + 1
        self.features[node], self.dependents[node], self.heads[node] = features, {}, {}
        self.position[node] = len(self.word_order)
        self.word_order.append(node)
        return node

    def destroy_node(self, node: int) -> None:
        """Remove a node with its edges."""
        names = list(self.features[node])
        incoming = [(head, label, node) for head, labels in self.heads[node].items() for label in labels]
        for source, label, target in [*self.arcs(node), *incoming]:
            self.unlink(source, label, target)
        for name in names:
            self.set_feature(node, name, None)
        self.unplace(node)
        del self.features[node], self.dependents[node], self.heads[node], self.position[node]
        self.journal.append((DESTROY, "", node, None))

    def is_ordered(self, node: int) -> bool:
        """Say whether a node has a place in the word order."""
        return self.position[node] >= 0

    def place(self, node: int, index: int) -> None:
        """Put an unordered node into the word order."""
        self.word_order.insert(index, node)
        self._renumber(index)
        self.journal.append((PLACE, "", node, self._neighbours(index)))

    def unplace(self, node: int) -> None:
        """Take a node out of the word order, and close the gap."""
        if self.is_ordered(node):
            index = int(self.position[node])
            self.journal.append((UNPLACE, "", node, self._neighbours(index)))
            del self.word_order[index]
            self.position[node] = UNORDERED
            self._renumber(index)

    def undo(self, mark: int) -> None:
        """Go back to the state in which the journal had `mark` entries."""
        for kind, name, node, other in reversed(self.journal[mark:]):
            self.redo((kind ^ 1, name, node, other))
            if kind == CREATE:
                self.next_node = node
        del self.journal[mark:]

    def redo(self, change: Change) -> None:
        """Make a change from a journal."""
        kind, name, node, other = change
        if kind == LINK:
            self.link(node, name, other)
        elif kind == UNLINK:
            self.unlink(node, name, other)
        elif kind in (GAIN, LOSE):
            self.set_feature(node, name, other if kind == GAIN else None)
        elif kind == CREATE:
            self.create_node(node)
        elif kind == DESTROY:
            self.destroy_node(node)
        elif kind == PLACE:
            self.place(node, 0 if other[0] is None else int(self.position[other[0]]) + 1)
        else:
            self.unplace(node)

    def fingerprint(self, start: int, end: int | None = None) -> int:
        """Hash the net effect of a stretch of the journal: 0 for none. Stretches combine by XOR."""
        result = 0
        for kind, name, node, other in self.journal[start:end]:
            if kind >= PLACE:
                before, after = other
                result ^= hash(f"{before}<{after}") ^ hash(f"{before}<{node}") ^ hash(f"{node}<{after}")
            else:
                result ^= hash(f"{kind >> 1} {node} {name}\0{other}")
        return result

    def copy(self) -> NetworkGraph:
        """Return an independent graph, with fresh indexes and an empty journal."""
        twin = Graph()
        twin.config, twin.source = self.config, self.source
        for node, features in self.features.items():
            twin._add_node(node, dict(features))
        twin.next_node = max([self.next_node, *(node + 1 for node in self if isinstance(node, int))])
        for source, key, target in self.arcs():
            twin.link(source, label := self.config.canonical[str(key)], target)
            twin.dependents[source][target][label].update(self.dependents[source][target][key])
        twin.word_order = [node for node in self.word_order if node in twin.features]
        twin._renumber(0)
        twin.journal.clear()
        return twin.for_callers()

    def for_callers(self) -> NetworkGraph:
        """Hand this graph over as one that has networkx's methods too."""
        from grewpy_srl.graph.network import NetworkGraph

        return NetworkGraph.taking_over(self)

    def _add_node(self, node: int, features: dict[str, str]) -> None:
        self.features[node], self.dependents[node], self.heads[node] = features, {}, {}
        self.position[node] = UNORDERED

    def _renumber(self, start: int) -> None:
        self.position.update(zip(self.word_order[start:], range(start, len(self.word_order)), strict=True))

    def _neighbours(self, index: int) -> tuple[int | None, int | None]:
        order = self.word_order
        return order[index - 1] if index else None, order[index + 1] if index + 1 < len(order) else None


def _remove(index: dict[str, list[int]], key: str, node: int) -> None:
    nodes = index[key]
    if len(nodes) == 1:
        del index[key]
    elif nodes[-1] == node:  # Rules work from right to left.
        nodes.pop()
    else:
        nodes.remove(node)
