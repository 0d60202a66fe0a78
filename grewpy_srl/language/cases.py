"""A rule's cases as rules of their own. Each has the shared blocks, its own, and a `without` for each earlier case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import MAX_CLAUSES, Scope, all_clauses, mentions
from grewpy_srl.language.renaming import APART, private, renamed


def rules_of_cases(rule: s.Rule, numbers: Iterator[int]) -> Iterator[s.Rule]:
    """Yield a rule for each case. The `numbers` make names private."""
    shared = rule.request
    earlier: list[s.Filter] = []
    for case in rule.cases:
        own = case.request
        before, after = (apart(blocks, shared.clauses, own.clauses, numbers) for blocks in (shared.filters, earlier))
        request = s.Request(shared.clauses + own.clauses, (*before, *own.filters, *after))
        if len(all_clauses(request)) + len(earlier) > MAX_CLAUSES:
            cause = f"with the cases before it, this one has more than {MAX_CLAUSES} clauses"
            raise case.at.error(cause, "use a lexicon")
        commands = case.commands and case.commands + rule.commands  # A case with none stays an exception.
        whole = rule if case is rule.cases[-1] else None
        yield case._replace(request=request, commands=commands, lexicons=rule.lexicons, whole=whole)
        earlier.append(s.Filter(case.at, True, own.clauses, own.filters, origin="case"))


def apart(
    blocks: Sequence[s.Filter], seen: Sequence[s.Clause], added: Sequence[s.Clause], numbers: Iterator[int]
) -> tuple[s.Filter, ...]:
    """Make blocks see the match of some clauses alone: none of the nodes that others add, nor their choice of rows."""
    if not added:
        return tuple(blocks)
    scope = Scope().extended(seen)
    matched = {*scope.nodes, *scope.edges}
    unseen = frozenset(scope.extended(added).nodes) - matched

    def alone(block: s.Filter) -> s.Filter:
        number, used = next(numbers), {name for clause in all_clauses(block) for name in mentions(clause, scope)}
        choosing = [clause for clause in seen if (mentions(clause, scope) - matched) & used]
        block = block._replace(clauses=(*choosing, *block.clauses))
        block = renamed(block, lambda name: name if name in matched else private(name, number, APART))
        return block._replace(unseen=block.unseen | unseen)

    return tuple(map(alone, blocks))
