"""A rule's cases as rules of their own. Each has the shared blocks, its own, and a `without` for each earlier case."""

from __future__ import annotations

from collections.abc import Iterator

from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import MAX_CLAUSES, Scope, all_clauses, mentions
from grewpy_srl.language.renaming import APART, private, renamed


def rules_of_cases(rule: s.Rule, numbers: Iterator[int]) -> Iterator[s.Rule]:
    """Yield a rule for each case. The `numbers` make names private."""
    shared = rule.request
    scope = Scope().extended(shared.clauses)
    matched = {*scope.nodes, *scope.edges}
    earlier: list[s.Filter] = []

    def apart(block: s.Filter, case: s.Request) -> s.Filter:
        """Make a block see the shared match alone: none of the nodes that a case adds, nor its choice of rows."""
        if not case.clauses:
            return block
        number, used = next(numbers), {name for clause in all_clauses(block) for name in mentions(clause, scope)}
        choosing = [clause for clause in shared.clauses if (mentions(clause, scope) - matched) & used]
        unseen = frozenset(scope.extended(case.clauses).nodes) - matched
        block = block._replace(clauses=(*choosing, *block.clauses), unseen=unseen)
        return renamed(block, lambda name: name if name in matched else private(name, number, APART))

    for case in rule.cases:
        own = case.request
        before, after = ([apart(block, own) for block in blocks] for blocks in (shared.filters, earlier))
        request = s.Request(shared.clauses + own.clauses, (*before, *own.filters, *after))
        if len(all_clauses(request)) + len(earlier) > MAX_CLAUSES:
            cause = f"with the cases before it, this one has more than {MAX_CLAUSES} clauses"
            raise case.at.error(cause, "use a lexicon")
        yield case._replace(request=request, lexicons=rule.lexicons)
        earlier.append(s.Filter(case.at, True, own.clauses, own.filters, origin="case"))
