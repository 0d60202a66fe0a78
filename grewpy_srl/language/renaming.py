"""Give the nodes, edges and lexicons of a block other names, so that it can stand inside another rule."""

from __future__ import annotations

from collections.abc import Callable

from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import METADATA, STAR

Rename = Callable[[str], str]
# No rule can write these signs in a name.
IN_PATTERN, APART = "#", "~"


def private(name: str, number: int, mark: str) -> str:
    """Return a new name. It keeps the end of the old one, where a `$` has a meaning."""
    return name if name in METADATA else f"{number}{mark}{name}"


def as_written(name: str) -> str:
    """Return the name that stands in the rule file."""
    name = name.rpartition(IN_PATTERN)[2].rpartition(APART)[2]
    return STAR if name.startswith(STAR) else name


def renamed(block: s.Filter, new: Rename) -> s.Filter:
    """Return a block with `new(name)` for each name."""
    return block._replace(
        clauses=tuple(_clause(clause, new) for clause in block.clauses),
        filters=tuple(renamed(inner, new) for inner in block.filters),
        calls=tuple(call._replace(nodes=tuple(map(new, call.nodes))) for call in block.calls),
        unseen=frozenset(map(new, block.unseen)),
    )


def _clause(clause: s.Clause, new: Rename) -> s.Clause:
    match clause:
        case s.NodeClause(at, node, structures):
            return s.NodeClause(at, new(node), tuple(tuple(_test(test, new) for test in one) for one in structures))
        case s.EdgeClause(at, source, labels, target, name):
            return s.EdgeClause(at, source and new(source), labels, target and new(target), name and new(name))
        case s.Relation(at, left, operator, right):
            return s.Relation(at, new(left), operator, new(right))
        case s.FieldClause(at, owner, test):
            return s.FieldClause(at, new(owner), _test(test, new))
    return clause._replace(left=_side(clause.left, new), right=_side(clause.right, new))


def _test(test: s.Test, new: Rename) -> s.Test:
    other = test.expected
    return test._replace(expected=s.Field(new(other.owner), other.name)) if isinstance(other, s.Field) else test


def _side(side: s.Field | s.Measure | float, new: Rename) -> s.Field | s.Measure | float:
    if isinstance(side, s.Measure):
        return s.Measure(side.name, tuple(map(new, side.nodes)))
    return s.Field(new(side.owner), side.name) if isinstance(side, s.Field) else side
