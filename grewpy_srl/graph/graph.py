"""The sentence graph: a networkx multigraph with a word order, indexes, and a journal of changes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import networkx as nx

from grewpy_srl.graph.labels import UD, Config

if TYPE_CHECKING:
    from grewpy_srl.graph.reader import Source

ANCHOR = 0
# Every comparison with NaN is false, which is what order tests say of an unordered node.
UNORDERED = math.nan

# Kinds of change. Each even kind is undone by the next one.
LINK, UNLINK, GAIN, LOSE, CREATE, DESTROY, PLACE, UNPLACE = range(8)
# (LINK, label, source, target), (GAIN, feature, node, value), (CREATE, "", node, None),
# (PLACE, "", node, (node before, node after))
Change = tuple[int, str, int, Any]
Adjacency = dict[int, dict[int, dict[str, dict[str, Any]]]]


class Graph(nx.MultiDiGraph):  # type: ignore[misc]
    """Nodes are numbers whose attributes are their features; the key of an edge is its label.

    Node 0 is the anchor. Change a graph with the methods below, which keep the indexes and the journal.
    networkx's own mutators work too, as long as rules then run on a `copy`, as the public API sees to.
    """

    def __init__(self, incoming_graph_data: Any = None, **attributes: Any) -> None:
        super().__init__(incoming_graph_data, **attributes)
        # networkx's own tables, under names that the matcher may use.
        self.features: dict[int, dict[str, str]] = self._node
        self.dependents: Adjacency = self._succ
        self.heads: Adjacency = self._pred
        self.by_label: dict[str, set[tuple[int, int]]] = {}
        self.order: list[int] = []
        self.position: dict[int, float] = {}
        self.next_node = 0
        self.journal: list[Change] = []
        self.tried = 0  # candidates that costly searches have gone through, for their limit
        self.config: Config = UD
        self.source: Source | None = None
        self._indexes: dict[str, dict[str, list[int]]] = {}

    @property
    def meta(self) -> dict[str, str]:
        return self.source.block.meta if self.source else {}

    @property
    def name_in_messages(self) -> str:
        block = self.source.block if self.source else None
        return f"sentence {block.sent_id} ({block.path}:{block.line})" if block else "the graph"

    def index(self, name: str) -> dict[str, list[int]]:
        """Return the nodes that have a feature, by its value. The index is built when first asked for."""
        index = self._indexes.get(name)
        if index is None:
            index = self._indexes[name] = {}
            for node, features in self.features.items():
                if name in features:
                    index.setdefault(features[name], []).append(node)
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
        self.journal.append((LINK, label, source, target))

    def unlink(self, source: int, label: str, target: int) -> bool:
        """Remove an edge, and say whether it was there."""
        pairs = self.by_label.get(label)
        if pairs is None or (source, target) not in pairs:
            return False
        pairs.remove((source, target))
        if not pairs:
            del self.by_label[label]
        labels = self.dependents[source][target]
        del labels[label]
        if not labels:
            del self.dependents[source][target], self.heads[target][source]
        self.journal.append((UNLINK, label, source, target))
        return True

    def set_feature(self, node: int, name: str, value: str | None) -> None:
        """Set a feature, or with None remove it."""
        features = self.features[node]
        old = features.get(name)
        if old == value:
            return
        if old is not None:
            del features[name]
            self.journal.append((LOSE, name, node, old))
        if value is not None:
            features[name] = value
            self.journal.append((GAIN, name, node, value))
        if name in self._indexes:
            del self._indexes[name]

    def create_node(self, node: int | None = None) -> int:
        """Add an unordered node without features."""
        node = self.next_node if node is None else node
        self.next_node = max(self.next_node, node + 1)
        self.features[node], self.dependents[node], self.heads[node] = {}, {}, {}
        self.position[node] = UNORDERED
        self.journal.append((CREATE, "", node, None))
        return node

    def destroy_node(self, node: int) -> None:
        """Remove a node with its edges."""
        names = list(self.features[node])
        for source, target, label in [*self.out_edges(node, keys=True), *self.in_edges(node, keys=True)]:
            self.unlink(source, label, target)
        for name in names:
            self.set_feature(node, name, None)
        self.unplace(node)
        del self.features[node], self.dependents[node], self.heads[node], self.position[node]
        self.journal.append((DESTROY, "", node, None))

    def is_ordered(self, node: int) -> bool:
        return self.position[node] >= 0

    def place(self, node: int, index: int) -> None:
        """Put an unordered node into the word order."""
        self.order.insert(index, node)
        self._renumber(index)
        self.journal.append((PLACE, "", node, self._neighbours(index)))

    def unplace(self, node: int) -> None:
        """Take a node out of the word order, and close the gap."""
        if self.is_ordered(node):
            index = int(self.position[node])
            self.journal.append((UNPLACE, "", node, self._neighbours(index)))
            del self.order[index]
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

    def copy(self) -> Graph:
        """Return an independent graph, with fresh indexes and an empty journal."""
        twin = Graph()
        twin.config, twin.source, twin.next_node = self.config, self.source, self.next_node
        for node, features in self.nodes(data=True):
            twin.features[twin.create_node(node)].update(features)
        for source, target, label in self.edges(keys=True):
            twin.link(source, self.config.canonical[str(label)], target)
        twin.order = [node for node in self.order if node in twin.features]
        twin._renumber(0)
        twin.journal.clear()
        return twin

    def _renumber(self, start: int) -> None:
        self.position.update(zip(self.order[start:], range(start, len(self.order)), strict=True))

    def _neighbours(self, index: int) -> tuple[int | None, int | None]:
        order = self.order
        return order[index - 1] if index else None, order[index + 1] if index + 1 < len(order) else None
