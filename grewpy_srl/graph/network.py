"""The sentence graph as a networkx multigraph, which is what callers get.

networkx takes as long to import as all the rest of a short run, so the engine works without it.
"""

from __future__ import annotations

from itertools import count
from typing import Any

import networkx as nx

from grewpy_srl.graph.graph import Graph


class _Alias:
    """Keeps one of networkx's private tables under a public name as well, even when a view replaces the table."""

    def __init__(self, public: str) -> None:
        self.public = public

    def __set_name__(self, owner: type, private: str) -> None:
        self.inherited = getattr(nx.MultiDiGraph, private)

    def __set__(self, graph: Graph, table: object) -> None:
        self.inherited.__set__(graph, table)
        setattr(graph, self.public, table)


class NetworkGraph(Graph, nx.MultiDiGraph):  # type: ignore[misc]
    """A node's attributes are its features, and the key of an edge is its label.

    networkx's own mutators work, as long as rules then run on a `copy`, as the public API sees to.
    """

    _node, _adj, _succ, _pred = _Alias("features"), _Alias("dependents"), _Alias("dependents"), _Alias("heads")

    __contains__ = nx.MultiDiGraph.__contains__  # which also takes what cannot be hashed

    def __new__(cls, *arguments: Any, **attributes: Any) -> NetworkGraph:
        # networkx would first look for another backend, which takes longer than making the graph.
        return object.__new__(cls)

    def __init__(
        self, incoming_graph_data: Any = None, multigraph_input: bool | None = None, **attributes: Any
    ) -> None:
        nx.MultiDiGraph.__init__(self, incoming_graph_data, multigraph_input, **attributes)
        self._start()

    @classmethod
    def taking_over(cls, graph: Graph) -> NetworkGraph:
        """Return a graph with the very tables of another, which is not to be used again."""
        twin = cls.__new__(cls)
        tables = {"_node": graph.features, "_adj": graph.dependents, "_succ": graph.dependents, "_pred": graph.heads}
        twin.__dict__.update(vars(graph), **tables, graph={}, __networkx_cache__={})
        return twin

    def copy(self, as_view: bool = False) -> NetworkGraph:
        """Return an independent graph, with fresh indexes and an empty journal, or else a read-only view."""
        twin: NetworkGraph = nx.MultiDiGraph.copy(self, as_view=True) if as_view else Graph.copy(self)
        twin.graph.update(self.graph)
        return twin

    def new_edge_key(self, source: int, target: int) -> str:
        """Label an edge that networkx adds without a key: "0", "1", ..."""
        taken = self.dependents[source].get(target, ())
        return next(key for key in map(str, count()) if key not in taken)

    @property
    def _graph(self) -> Graph:
        """The graph behind a view. networkx sets it on an empty graph, which so becomes the same sentence."""
        return self._viewed

    @_graph.setter
    def _graph(self, graph: Graph) -> None:
        self._viewed = graph
        for name in ("config", "source", "word_order", "position", "next_node"):
            setattr(self, name, getattr(graph, name, getattr(self, name)))
