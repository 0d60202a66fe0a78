"""What all the bodies of a named pattern ask for. A search can start from that, and walk along it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import feature_tests


def implied_by_all(bodies: Sequence[s.Filter], nodes: Collection[str], at: s.Place) -> Iterator[s.Clause]:
    """Yield clauses on these nodes that hold whenever one of the bodies does."""
    edges = [_edges(body, nodes) for body in bodies]
    for source, target in edges[0]:
        if all((source, target) in one for one in edges):
            yield s.EdgeClause(at, source, _any_of([one[source, target] for one in edges]), target)
    values = [_values(body, nodes) for body in bodies]
    for node, name in values[0]:
        if all((node, name) in one for one in values):
            test = s.Test(at, name, expected=frozenset[str]().union(*(one[node, name] for one in values)))
            yield s.NodeClause(at, node, ((test,),))


def _edges(body: s.Filter, nodes: Collection[str]) -> dict[tuple[str | None, str | None], s.LabelTest]:
    return {
        (
            clause.source if clause.source in nodes else None,
            clause.target if clause.target in nodes else None,
        ): clause.test
        for clause in body.clauses
        if isinstance(clause, s.EdgeClause) and (clause.source in nodes or clause.target in nodes)
    }


def _values(body: s.Filter, nodes: Collection[str]) -> dict[tuple[str, str], frozenset[str]]:
    return {
        (node, test.name): test.expected
        for clause in body.clauses
        if not isinstance(clause, s.NodeClause) or len(clause.structures) == 1
        for node, test in feature_tests(clause)
        if node in nodes and isinstance(test.expected, frozenset) and not test.negated and not test.fallback
    }


def _any_of(tests: list[s.LabelTest]) -> s.LabelTest:
    if all(test.labels and not test.negated for test in tests):
        return s.LabelTest(tuple(dict.fromkeys(label for test in tests for label in test.labels)))
    return s.LabelTest()
