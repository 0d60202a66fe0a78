"""Arguments that a caller supplies, as `given` edges for the rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.clause import read_clause
from grewpy_srl.labelling.clauses.tree import Span, Tree

# The spans of each verb's arguments, by the verb's ID.
Supplied = Mapping[int, Sequence[Span]]


def supply(graph: Graph, arguments: Supplied, last: int) -> None:
    """Keep one slot inside each supplied span, and mark its head, so that the rules make a slot where there is none."""
    tree = Tree(graph, last)
    for verb, given in arguments.items():
        if not (0 < verb <= last and all(0 < start <= end <= last for start, end in given)):
            raise ValueError(f"the verb {verb} or one of its spans lies outside the sentence")
        found = read_clause(graph, verb, last).heads
        heads = {next((h for h in found if start <= h <= end), 0) or tree.top((start, end)) for start, end in given}
        for _, label, head in graph.arcs(verb):
            if v.LABELS[label].family == (v.MODIFIER if head in heads else v.SLOT):
                graph.unlink(verb, label, head)
        for head in heads:
            graph.link(verb, v.GIVEN, head)
