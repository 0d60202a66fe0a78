"""Named patterns: `pattern has_subject(V) { V -[nsubj]-> * }` declares one, and the clause `has_subject(X)` uses it.

A use stands for a `with` that holds the pattern's body, or for "one of these" if there are several. The blocks are
then flattened as far as their meaning allows, so that the engine gets what the author would have spelled out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language import syntax as s
from grewpy_srl.language.implied import implied_by_all
from grewpy_srl.language.names import MAX_CLAUSES, Scope, all_blocks, block_errors, mentions
from grewpy_srl.language.renaming import IN_PATTERN, private, renamed
from grewpy_srl.language.tables import Table

MAX_DEPTH = 20


class Unusable(Exception):
    """A rule uses a pattern whose own error has been noted."""


class NamedPatterns:
    """The named patterns of a rule set. Declaring a name again adds alternatives."""

    def __init__(
        self, declarations: Iterable[s.NamedPattern], tables: Mapping[str, Table], broken: Iterable[str] = ()
    ) -> None:
        """`broken` names the patterns whose declaration cannot be read."""
        self.broken = set(broken)
        self.errors: list[RuleError] = []
        self.declared: dict[str, list[s.NamedPattern]] = {}
        for one in declarations:
            self.declared.setdefault(one.name, []).append(one)
        for name, parts in self.declared.items():
            if errors := [error for one in parts for error in self._errors_of(one, tables)]:
                self.errors += errors
                self.broken.add(name)
        self._refuse_cycles()

    def errors_of_calls(self, request: s.Request | s.Filter) -> Iterator[RuleError]:
        """Yield an error for each use of an unknown pattern, and for each with the wrong number of nodes."""
        for call in calls_in(request):
            if call.name in self.declared:
                first = self.declared[call.name][0]
                if len(call.nodes) != len(first.parameters):
                    cause = f"`{call.name}` takes {len(first.parameters)} node(s), not {len(call.nodes)}"
                    yield call.at.error(cause, f"it is declared at {first.at} as {_heading(first)}")
            elif call.name not in self.broken:
                hint = f"declare it outside the rule: pattern {call.name}({', '.join(call.nodes)}) {{ ... }}"
                yield call.at.error(f"unknown pattern `{call.name}`", did_you_mean(call.name, self.declared) or hint)

    def _errors_of(self, pattern: s.NamedPattern, tables: Mapping[str, Table]) -> Iterator[RuleError]:
        first = self.declared[pattern.name][0]
        if len(pattern.parameters) != len(first.parameters):
            cause = f"`{pattern.name}` is already declared at {first.at}, as {_heading(first)}"
            yield pattern.at.error(cause, "to add an alternative, take as many nodes; or else choose another name")
        for body in pattern.bodies:
            yield from self.errors_of_calls(body)
            parameters = tuple(s.NodeClause(pattern.at, name, ((),)) for name in pattern.parameters)
            yield from block_errors(s.Request(parameters, (_without_calls(body),)), Scope(tables))

    def _refuse_cycles(self) -> None:
        calls = {
            name: {call.name: call for one in parts for body in one.bodies for call in calls_in(body)}
            for name, parts in self.declared.items()
        }
        while True:
            try:
                return TopologicalSorter({name: calls[name] for name in calls if name not in self.broken}).prepare()
            except CycleError as error:
                cycle = error.args[1][::-1]
                cause = f"the pattern `{cycle[0]}` uses itself: " + " uses ".join(cycle)
                self.errors.append(calls[cycle[0]][cycle[1]].at.error(cause, "for a path of any length, write X ->> Y"))
                self.broken.update(cycle)


class Spelling:
    """Spells out the patterns in one request."""

    def __init__(self, patterns: NamedPatterns, numbers: Iterator[int]) -> None:
        """`numbers` tell the names in one use of a pattern from those in another."""
        self._patterns, self._numbers = patterns, numbers
        self._size = 0
        self._uses: list[s.Call] = []

    def request(self, request: s.Request, outer: Scope) -> s.Request:
        """Return a request that names no pattern. `outer` has the nodes that are matched before it."""
        return self._block(request, outer)

    def _block(self, block: s.Block, outer: Scope) -> s.Block:
        if not block.calls and not block.filters:
            return block
        scope = outer.extended([*block.clauses, *_arguments(block, outer)])
        clauses = list(block.clauses)
        filters: list[s.Filter] = []
        for call in block.calls:
            bodies = self._bodies(call, scope)
            refusals = tuple(one for body in bodies for one in _flattened(body._replace(negated=True)))
            if call.negated:
                filters += refusals
            elif len(bodies) > 1:
                filters.append(s.Filter(call.at, True, (), refusals, origin="alternatives"))
                if isinstance(block, s.Request) or (block.origin == "block" and not block.negated):
                    clauses += implied_by_all(bodies, scope.nodes, call.at)
            else:
                # What is asked of the matched nodes alone joins their block, where the search can start from it.
                (body,) = bodies
                own = [clause for clause in body.clauses if _has_own_names(clause, body, scope)]
                clauses += (clause for clause in body.clauses if clause not in own)
                filters += [body._replace(clauses=tuple(own))] if own else body.filters
        clauses += _arguments(block._replace(clauses=tuple(clauses)), outer)
        for inner in block.filters:
            filters += _flattened(self._block(inner, scope))
        return block._replace(clauses=tuple(clauses), filters=tuple(filters), calls=())

    def _bodies(self, call: s.Call, scope: Scope) -> list[s.Filter]:
        if call.name in self._patterns.broken:
            raise Unusable
        self._uses.append(call)
        declarations = self._patterns.declared[call.name]
        bodies = [self._body(body, one, call, scope) for one in declarations for body in one.bodies]
        self._uses.pop()
        return bodies

    def _body(self, body: s.Filter, pattern: s.NamedPattern, call: s.Call, scope: Scope) -> s.Filter:
        self._size += sum(len(block.clauses) or 1 for block in all_blocks(body))
        if self._size > MAX_CLAUSES or len(self._uses) > MAX_DEPTH:
            limit = f"has more than {MAX_CLAUSES} clauses" if self._size > MAX_CLAUSES else f"is over {MAX_DEPTH} deep"
            cause = f"with `{self._uses[0].name}` and the patterns inside it spelled out, the rule {limit}"
            raise self._uses[0].at.error(cause, "use fewer patterns inside one another, or a lexicon")
        number, given = next(self._numbers), dict(zip(pattern.parameters, call.nodes, strict=True))
        return self._block(renamed(body, lambda name: given.get(name) or private(name, number, IN_PATTERN)), scope)


def calls_in(request: s.Request | s.Filter) -> list[s.Call]:
    """Return the uses of named patterns in a request or a block."""
    return [call for block in all_blocks(request) for call in block.calls]


def _flattened(block: s.Filter) -> list[s.Filter]:
    """Return blocks that mean the same as this one, with less nesting."""
    if len(block.filters) == 1:
        (inner,) = block.filters
        if not inner.negated and Scope().extended(block.clauses).edges.keys().isdisjoint(
            Scope().extended(inner.clauses).edges
        ):
            return _flattened(block._replace(clauses=block.clauses + inner.clauses, filters=inner.filters))
        if block.negated and inner.negated and not block.clauses:
            return _flattened(inner._replace(negated=False))
    return list(block.filters) if block.filters and not block.negated and not block.clauses else [block]


def _has_own_names(clause: s.Clause, body: s.Filter, outer: Scope) -> bool:
    inner = outer.extended(body.clauses)
    own = {*inner.nodes, *inner.edges}.difference(outer.nodes, outer.edges)
    return bool((isinstance(clause, s.EdgeClause) and clause.name) or own & mentions(clause, inner))


def _arguments(block: s.Request | s.Filter, outer: Scope) -> list[s.Clause]:
    """Declare the nodes that only a block's uses of patterns name."""
    known = outer.extended(block.clauses).nodes
    places = {node: call.at for call in block.calls for node in call.nodes if node not in known}
    return [s.NodeClause(at, node, ((),)) for node, at in places.items()]


def _without_calls(block: s.Filter) -> s.Filter:
    clauses = (*block.clauses, *_arguments(block, Scope()))
    return block._replace(clauses=clauses, filters=tuple(map(_without_calls, block.filters)), calls=())


def _heading(pattern: s.NamedPattern) -> str:
    return f"{pattern.name}({', '.join(pattern.parameters)})"
