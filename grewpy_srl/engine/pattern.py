"""A compiled request: it finds its matches, and knows which changes to a graph can give it new ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from grewpy_srl.engine import runtime
from grewpy_srl.engine.code import Code
from grewpy_srl.engine.conditions import Conditions
from grewpy_srl.engine.plan import Loop, Planner, cost_of_labels, required_features
from grewpy_srl.graph import Config, Graph
from grewpy_srl.graph.graph import GAIN, LINK, LOSE, UNLINK
from grewpy_srl.graph.structure import MEASURES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.files import Table
from grewpy_srl.language.names import Scope, declared_nodes, feature_tests

# The nodes, in the order in which Grew binds them; the label of each named edge; the rows left of each lexicon.
# So the greatest binding is the match that Grew finds first, whatever plan found them.
Binding = tuple[Any, ...]
# A kind of change, with the feature or the labels that it concerns.
Trigger = tuple[int, str | s.LabelTest]

ANY_LABEL = s.LabelTest()
# Rewriting often needs only the first match, so a pattern with more than these is searched part by part.
CROWD = 5000


class Pattern:
    def __init__(
        self, request: s.Request, config: Config, tables: Mapping[str, Table] | None = None, given: Sequence[str] = ()
    ) -> None:
        """`given` names nodes that the caller of `search` binds."""
        self.request, self.config, self.given = request, config, given
        self.scope = Scope(tables or {}, list(given)).extended(request.clauses)
        self.nodes = grew_order(request.clauses, self.scope.nodes)[0]
        self.names = [*self.nodes, *self.scope.edges]

    @cached_property
    def search(self) -> Callable[..., list[Binding]]:
        """Return all the matches in a graph, in no particular order."""
        code = Code()
        return self._compile(code, f"if len(found) > {runtime.MAX_MATCHES}: {code.call(self._refuse)}")

    @cached_property
    def glance(self) -> Callable[..., list[Binding] | Literal[True]]:
        """The same, but it stops with True at a crowd of them."""
        if len(self.given) == len(self.nodes):
            return self.search
        return self._compile(Code(), f"if len(found) > {CROWD}: return True")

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

    def _refuse(self) -> None:
        runtime.too_many_matches(self.request.clauses[0].at)

    def _batches(self, graph: Graph, nodes: tuple[int, ...]) -> Iterator[list[Binding]]:
        if (found := self.glance(graph, *nodes)) is not True:
            yield found
            return
        name = self._narrower.given[-1]
        taken = {node for other, node in zip(self.given, nodes, strict=True) if "$" not in other[-1] + name[-1]}
        for node in sorted(graph.features.keys() - taken, reverse=True):
            yield from self._narrower._batches(graph, (*nodes, node))

    @cached_property
    def _narrower(self) -> Pattern:
        """This pattern, with the node that Grew binds next given too."""
        return Pattern(self.request, self.config, self.scope.tables, self.nodes[: len(self.given) + 1])

    def _compile(self, code: Code, guard: str) -> Callable[..., Any]:
        """Compile the search. `guard` runs after each match, where loops can multiply them."""
        conditions = Conditions(code, self.config, self.scope, {name: code.fresh("n") for name in self.given})
        planner = Planner(conditions, self.request.clauses, self.request.filters)
        parts = [conditions.variables[name] for name in self.names]
        for name, table in self.scope.tables.items():
            parts.append(conditions.rows.get(name) or code.constant(frozenset(range(len(table.rows)))))
        keep = [f"found.append(({''.join(part + ', ' for part in parts)}))"]
        if sum(isinstance(step, Loop) for step in planner.steps) > 1:
            keep.append(guard)
        lines = [line + " found" if line.endswith(": return") else line for line in planner.lines(keep, ["found"])]
        return code.function(planner.given, ["found = []", *lines, "return found"])

    @cached_property
    def holds(self) -> Callable[[Graph, Binding], object]:
        """Say whether an earlier match still is one."""
        code = Code()
        conditions = Conditions(code, self.config, self.scope)
        unpacking = self.unpack(conditions)
        conditions.rows.clear()
        test = Planner(conditions, self.request.clauses, self.request.filters).exists()
        return code.function(["m"], [unpacking, f"return {test}"])

    def unpack(self, conditions: Conditions) -> str:
        """Give each part of the binding `m` a variable, and return the line that fills them."""
        conditions.variables.update({name: conditions.code.fresh("v") for name in self.names})
        conditions.rows.update({name: conditions.code.fresh("r") for name in self.scope.tables})
        return f"[{', '.join([*conditions.variables.values(), *conditions.rows.values()])}] = m"

    def needed_labels(self) -> list[s.LabelTest]:
        """Return tests that some edge of a graph must pass for there to be a match, the most telling first."""
        tests = (clause.test for clause, _ in self._positive() if isinstance(clause, s.EdgeClause))
        return sorted(dict.fromkeys(tests), key=cost_of_labels)

    def needed_lemmas(self) -> frozenset[str] | None:
        """Return lemmas of which a graph must have one."""
        required = (one for clause, scope in self._positive() for one in required_features(clause, scope))
        return next((values for _, test, values in required if test.name == "lemma" and values), None)

    def triggers(self) -> Iterator[Trigger]:
        """Yield the changes that can create a match. Any change to the nodes or their order can, too."""
        blocks = [(False, self.request.clauses), *((block.negated, block.clauses) for block in self.request.filters)]
        for negated, clauses in blocks:
            for clause in clauses:
                # What makes a clause true makes a match; inside `without`, what makes it false does.
                yield from ((kind ^ negated, subject) for kind, subject in _makes_true(clause))

    def _positive(self) -> Iterator[tuple[s.Clause, Scope]]:
        yield from ((clause, self.scope) for clause in self.request.clauses)
        for block in self.request.filters:
            if not block.negated:
                yield from ((clause, self.scope.extended(block.clauses)) for clause in block.clauses)


def _makes_true(clause: s.Clause) -> Iterator[Trigger]:
    if isinstance(clause, s.EdgeClause):
        yield LINK, clause.test
    elif isinstance(clause, s.Relation) and clause.operator == "->>":
        yield LINK, ANY_LABEL
    elif isinstance(clause, s.Comparison):
        for side in (clause.left, clause.right):
            if isinstance(side, s.Field):
                yield GAIN, side.name
            elif isinstance(side, s.Measure) and side.name in MEASURES:
                yield from ((LINK, ANY_LABEL), (UNLINK, ANY_LABEL))
    for owner, test in feature_tests(clause):
        if owner == "global":
            yield from ((LINK, ANY_LABEL), (UNLINK, ANY_LABEL))
        yield LOSE if test.negated and test.expected is None else GAIN, test.name
        if isinstance(test.expected, s.Field):
            yield GAIN, test.expected.name
        if test.fallback:
            yield from ((LOSE, test.name), (GAIN, test.fallback[0]))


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
