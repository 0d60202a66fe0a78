"""The tests of `--safe-commands`, under which a command with nothing to do is an error."""

from __future__ import annotations

from collections.abc import Callable

from grewpy_srl.engine.runtime import Failure, Labels
from grewpy_srl.graph import Graph
from grewpy_srl.graph.features import COLUMN_FEATURES
from grewpy_srl.graph.graph import Adjacency
from grewpy_srl.language.syntax import Place


def refuse(at: Place, cause: str) -> None:
    """Stop the run at a command."""
    raise Failure(at, cause, "make the pattern exclude this case, or leave out --safe-commands")


def has_edge(graph: Graph, source: int, label: str, target: int) -> bool:
    """Say whether an edge is there."""
    return label in graph.dependents[source].get(target, ())


def shift_duplicates(edges: Adjacency, source: int, target: int, fits: Labels, fixed: tuple[int, ...]) -> bool:
    """Say whether a shift would move an edge onto one that is there."""
    moved = ((end, label) for end, labels in edges[source].items() if end not in fixed for label in labels)
    return source != target and any(fits[label] and label in edges[target].get(end, ()) for end, label in moved)


def has_feats(graph: Graph, node: int, wanted: Callable[[str], bool]) -> bool:
    """Say whether `append_feats` has anything to copy from a node."""
    return any(map(wanted, graph.features[node].keys() - COLUMN_FEATURES))
