"""A compiled request: it finds its matches, and tests whether an earlier one still holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from grewpy_srl.engine import runtime
from grewpy_srl.engine.code import Code, Program
from grewpy_srl.engine.conditions import Conditions
from grewpy_srl.engine.plan import Loop, Planner
from grewpy_srl.graph import Config, Graph
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope, declared_nodes, mentions
from grewpy_srl.language.tables import Table

# The nodes, in the order in which Grew binds them; the label of each named edge; the rows left of each lexicon
# that the `pattern` blocks test. So the greatest binding is the match that Grew finds first, whatever plan found them.
Binding = tuple[Any, ...]

# Rewriting often needs only the first match, so a pattern with more than the greater of these is searched part by part.
FEW_MATCHES, FEW_MATCHES_PER_WORD = 5000, 3


class Pattern:
    """A request as Python functions, each compiled when it is first needed."""

    def __init__(
        self,
        request: s.Request,
        config: Config,
        tables: Mapping[str, Table] | None = None,
        given: Sequence[str] = (),
    ) -> None:
        """`given` names nodes that the caller of `search` binds."""
        self.request, self.config, self.given = request, config, given
        self.scope = Scope(tables or {}, list(given)).extended(request.clauses)
        self.nodes = grew_order(request.clauses, self.scope.nodes)[0]
        self.names = [*self.nodes, *self.scope.edges]
        self.tested = tables_tested(request.clauses, self.scope)
        self._variants: dict[tuple[str, ...], Pattern] = {}

    @cached_property
    def search(self) -> Callable[..., list[Binding]]:
        """Return all the matches in a graph, in no particular order."""
        code = Code()
        guard = f"if len(found) > {runtime.MAX_MATCHES}: {code.call(self._refuse)}"
        return self.search_program(code, guard).function(self.scope.tables.values())

    @cached_property
    def search_if_few(self) -> Callable[..., list[Binding] | Literal[True]]:
        """The same, but it stops with True if there are too many to list."""
        if len(self.given) == len(self.nodes):
            return self.search
        return self.search_program(Code(), unless_too_many()).function(self.scope.tables.values())

    def batches(self, graph: Graph) -> Iterator[list[Binding]]:
        """Yield all the matches in sorted lists, from the list that ends in Grew's first match.

        Each list is found when it is asked for. Between two, the graph may change as long as its nodes stay.
        """
        count = 0
        for batch in filter(None, self._batches(graph, ())):
            count += len(batch)
            if count > runtime.MAX_MATCHES:
                self._refuse()
            yield sorted(batch)

    def with_given(self, *names: str) -> Pattern:
        """Return this pattern with some of its nodes bound by the caller."""
        if names not in self._variants:
            self._variants[names] = Pattern(self.request, self.config, self.scope.tables, names)
        return self._variants[names]

    def _refuse(self) -> None:
        runtime.too_many_matches(self.request.clauses[0].at)

    def _batches(self, graph: Graph, nodes: tuple[int, ...]) -> Iterator[list[Binding]]:
        if (found := self.search_if_few(graph, *nodes)) is not True:
            yield found
            return
        name = self.nodes[len(nodes)]
        narrower = self.with_given(*self.given, name)
        taken = {node for other, node in zip(self.given, nodes, strict=True) if "$" not in other[-1] + name[-1]}
        for node in sorted(graph.features.keys() - taken, reverse=True):
            yield from narrower._batches(graph, (*nodes, node))

    def search_program(self, code: Code, guard: str) -> Program:
        """Compile the search. `guard` runs after each match, where loops can multiply them."""
        conditions = Conditions(code, self.config, self.scope, {name: code.fresh("n") for name in self.given})
        planner = Planner(conditions, self.request.clauses, self.request.filters)
        return search_program(planner, [f"found.append({binding_of(conditions, self.request.clauses)})"], guard)

    def holds_program(self) -> Program:
        """Compile the test of whether an earlier match still is one."""
        code = Code()
        conditions = Conditions(code, self.config, self.scope)
        unpacking = self.unpack(conditions)
        earlier, conditions.rows = conditions.rows, {}
        planner = Planner(conditions, self.request.clauses, self.request.filters)
        same_rows = " and ".join(f"frozenset({rows}) == {earlier[name]}" for name, rows in conditions.rows.items())
        return code.program(["m"], [unpacking, *planner.lines([f"return {same_rows or True}"])])

    def reader(self, field: s.Field) -> Callable[[Graph, Binding], str | None]:
        """Return a function that reads a feature of a match's node or edge."""
        conditions = Conditions(Code(), self.config, self.scope)
        return conditions.code.function(["m"], [self.unpack(conditions), f"return {conditions.value(field)}"])

    def unpack(self, conditions: Conditions) -> str:
        """Give each part of the binding `m` a variable, and return the line that fills them."""
        conditions.variables.update({name: conditions.code.fresh("v") for name in self.names})
        conditions.rows.update({name: conditions.code.fresh("r") for name in self.tested})
        return f"[{', '.join([*conditions.variables.values(), *conditions.rows.values()])}] = m"


def unless_too_many() -> str:
    """Return the line that stops a search with True once it has too many matches to list."""
    return f"if {FEW_MATCHES} < len(found) > {FEW_MATCHES_PER_WORD} * len(F): return True"


def tables_tested(clauses: Sequence[s.Clause], scope: Scope) -> list[str]:
    """Return the lexicons whose rows a match of these clauses holds."""
    names = (name for clause in clauses for name in mentions(clause, scope)) if scope.tables else ()
    return sorted(set(filter(scope.is_table, names)))


def binding_of(conditions: Conditions, clauses: Sequence[s.Clause]) -> str:
    """Return the expression for a match of these clauses, once all of them are planned."""
    scope = conditions.scope
    parts = [conditions.variables[name] for name in (*grew_order(clauses, scope.nodes)[0], *scope.edges)]
    parts += (f"frozenset({conditions.rows[name]})" for name in tables_tested(clauses, scope))
    return f"({''.join(part + ', ' for part in parts)})"


def search_program(planner: Planner, keep: list[str], guard: str) -> Program:
    """Compile a function that returns what the lines `keep` add to `found` for each match."""
    is_nested = sum(isinstance(step, Loop) for step in planner.steps) > 1
    lines = planner.lines([*keep, guard] if is_nested else keep, ["found"])
    lines = [line + " found" if line.endswith(": return") else line for line in lines]
    return planner.code.program(planner.given, ["found = []", *lines, "return found"])


def grew_order(clauses: Sequence[s.Clause], nodes: Sequence[str]) -> tuple[list[str], list[s.Clause]]:
    """Return the nodes in the order in which Grew binds them, and the clauses by which it finds a new one."""
    arcs: list[tuple[str, str, s.Clause]] = []
    for clause in clauses:
        ends = declared_nodes(clause)
        if len(ends) == 2 and (isinstance(clause, s.EdgeClause) or clause[2] == "<"):
            arcs.append((ends[0], ends[1], clause))
            if isinstance(clause, s.Relation):
                arcs.append((ends[1], ends[0], clause))
    arcs.sort(key=lambda arc: arc[1])
    reached = {target for _, target, _ in arcs}
    stack: list[tuple[str, s.Clause | None]] = [(n, None) for n in sorted(nodes, key=lambda n: (n not in reached, n))]
    order, finders = [], []
    while stack:
        node, finder = stack.pop()
        if node not in order:
            order.append(node)
            finders += [finder] if finder else []
            stack += [(target, clause) for source, target, clause in arcs if source == node]
    return order, finders
