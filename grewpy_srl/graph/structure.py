"""The shape of a graph: tree tests, subtree measures and dominance. All but dominance see basic edges only."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from grewpy_srl.graph.graph import Adjacency, Graph

_PUNCTUATION = frozenset({"punct"})
_LOOSE = _PUNCTUATION | {"conj", "appos", "parataxis", "discourse", "vocative", "orphan", "list", "reparandum"}


def reachable(adjacency: Adjacency, node: int) -> set[int]:
    """Return a node and all that its edges lead to."""
    seen, stack = {node}, [node]
    while stack:
        for other in adjacency[stack.pop()]:
            if other not in seen:
                seen.add(other)
                stack.append(other)
    return seen


def basic_edges(graph: Graph) -> list[tuple[int, int]]:
    """Return the ends of each edge that is not enhanced."""
    is_basic = graph.config.is_basic
    return [pair for label, pairs in graph.by_label.items() if is_basic[label] for pair in pairs]


def is_cyclic(graph: Graph) -> bool:
    """Say whether a node lies below itself."""
    import networkx as nx

    return not nx.is_directed_acyclic_graph(nx.DiGraph(basic_edges(graph)))


def is_forest(graph: Graph) -> bool:
    """Say whether there is no cycle, and no node has two heads."""
    edges = basic_edges(graph)
    return len({target for _, target in edges}) == len(edges) and not is_cyclic(graph)


def is_tree(graph: Graph) -> bool:
    """Say whether the graph is a forest with one root."""
    return len(basic_edges(graph)) == len(graph) - 1 and is_forest(graph)


def is_projective(graph: Graph) -> bool:
    """Say whether no two basic edges cross."""
    ends = ((graph.position[source], graph.position[target]) for source, target in basic_edges(graph))
    open_ends: list[float] = []
    for left, negated_right in sorted((min(a, b), -max(a, b)) for a, b in ends if a < b or b < a):
        while open_ends and open_ends[-1] <= left:
            open_ends.pop()
        if open_ends and open_ends[-1] < -negated_right:
            return False
        open_ends.append(-negated_right)
    return True


def proj_size(graph: Graph, node: int) -> int:
    """Count the nodes of a subtree, without punctuation."""
    return sum(map(len, _levels(graph, node, _PUNCTUATION, _PUNCTUATION)))


def constituent_size(graph: Graph, node: int) -> int:
    """The same, also without the node's own conjuncts and loose dependents."""
    return sum(map(len, _levels(graph, node, _LOOSE, _PUNCTUATION)))


def height(graph: Graph, node: int) -> int:
    """Count the levels of a subtree, without punctuation."""
    return sum(1 for _ in _levels(graph, node, _PUNCTUATION, _PUNCTUATION))


def cont_proj_size(graph: Graph, node: int) -> int:
    """Count the nodes of a subtree that form an unbroken stretch around its top.

    As in Grew, the top's own punctuation breaks the stretch; punctuation further down is only left uncounted.
    """
    counted, places = (
        {graph.position[other] for level in _levels(graph, node, _PUNCTUATION, skip) for other in level}
        for skip in (_PUNCTUATION, ())
    )
    size = 1
    for step in (-1, 1):
        place = graph.position[node] + step
        while place in places:
            size, place = size + (place in counted), place + step
    return size


def _levels(graph: Graph, node: int, skip_first: Collection[str], skip_later: Collection[str]) -> Iterator[set[int]]:
    """Yield a subtree level by level, without the dependents that bear the given relations."""
    features, level, seen, skip = graph.config.features, {node}, {node}, skip_first
    while level:
        yield level
        level = {
            child
            for parent in level
            for child, labels in graph.dependents[parent].items()
            if any("enhanced" not in features[label] and features[label].get("1") not in skip for label in labels)
        } - seen
        seen |= level
        skip = skip_later


SHAPES: dict[str, Callable[[Graph], bool]] = {
    test.__name__: test for test in (is_tree, is_forest, is_cyclic, is_projective)
}
MEASURES: dict[str, Callable[[Graph, int], int]] = {
    measure.__name__: measure for measure in (proj_size, cont_proj_size, constituent_size, height)
}
