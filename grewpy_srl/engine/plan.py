"""Search plans: start at the most selective node or edge, walk edges outward, test each clause as soon as possible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from grewpy_srl.engine import runtime
from grewpy_srl.engine.conditions import Conditions, negation
from grewpy_srl.graph.features import NUMERIC_NAMES
from grewpy_srl.graph.structure import reachable
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope, declared_nodes, feature_tests, mentions

# Python compiles 20 nested loops at most; a longer plan goes on in another function.
_MAX_LOOPS = 15
# What it costs more to start from one end of some edges, which must be gathered, than from the edges.
_ONE_END = 7
_ALL_EDGES = 50


class Loop(NamedTuple):
    """A `for` in a plan."""

    variables: str
    over: str


class Test(NamedTuple):
    """An `if` in a plan, with the variables that it assigns."""

    expression: str
    binds: tuple[str, ...] = ()


class Planner:
    """Turns the clauses of one block into loops and tests."""

    def __init__(
        self,
        conditions: Conditions,
        clauses: Sequence[s.Clause],
        filters: Sequence[s.Filter] = (),
        *,
        repeats: bool = False,
    ) -> None:
        """With `repeats`, it does no harm to find a match twice."""
        self.repeats = repeats
        self.conditions, self.code, self.bound = conditions, conditions.code, conditions.variables
        self.given = [*self.bound.values(), *conditions.rows.values()]
        self.pending = [clause for clause in clauses if not (isinstance(clause, s.NodeClause) and _is_free(clause))]
        self.clauses, self.filters = clauses, list(filters)
        self.steps: list[Loop | Test] = []
        self._foreseen: set[s.EdgeClause] = set()
        scope = conditions.scope
        self._needs = {id(one): mentions(one, scope).intersection(chain(scope.nodes, scope.edges)) for one in clauses}
        """The names that must be bound before each clause and each filter is tested."""
        self._needs |= {id(block): _awaited(block, scope) for block in filters}
        self._settle()
        while any(node not in self.bound for node in conditions.scope.nodes):
            if not self._walk():
                self._anchor()
            self._settle()
        for block in self.filters:
            self._filter(block)

    def lines(self, innermost: list[str], extra: Sequence[str] = ()) -> list[str]:
        """Return the plan as code, around the lines to run for each match. Those may `return True` to stop."""
        return self._lines(self.steps, [*self.given, *extra], innermost)

    def exists(self) -> str:
        """Return an expression that says whether there is a match."""
        # The tests before the first loop stay with the caller, and mostly spare it the call.
        tests = [step for step in takewhile(lambda step: isinstance(step, Test), self.steps) if isinstance(step, Test)]
        parts = [test.expression for test in tests]
        if rest := self.steps[len(tests) :]:
            known = [*self.given, *(name for test in tests for name in test.binds)]
            parts.append(self.code.define(known, self._lines(rest, known, ["return True"])))
        return "(" + (" and ".join(parts) or "True") + ")"

    def _lines(self, steps: list[Loop | Test], known: list[str], innermost: list[str]) -> list[str]:
        lines, depth = [], 0
        for index, step in enumerate(steps):
            if isinstance(step, Test):
                lines.append(" " * depth + f"if not ({step.expression}): {'continue' if depth else 'return'}")
                known = [*known, *step.binds]
            elif depth == _MAX_LOOPS:
                rest = self.code.define(known, self._lines(steps[index:], known, innermost))
                return [*lines, " " * depth + f"if {rest}: return True"]
            else:
                lines.append(" " * depth + f"for {step.variables} in {step.over}:")
                known, depth = [*known, *step.variables.split(", ")], depth + 1
        return lines + [" " * depth + line for line in innermost]

    def _settle(self) -> None:
        """Emit every clause, and every filter, whose names are all bound."""
        scope = self.conditions.scope
        while ready := [clause for clause in self.pending if self._needs[id(clause)] <= self.bound.keys()]:
            clause = min(ready, key=_cost_of_test)
            self.pending.remove(clause)
            if isinstance(clause, s.EdgeClause) and clause.name and clause.name not in self.bound:
                source, target = (self.bound[end] for end in scope.edges[clause.name])
                self._label(clause, f"D[{source}].get({target}, ())")
            else:
                self._test(self.conditions.of(clause))
        for block in list(self.filters):
            if self._needs[id(block)] <= self.bound.keys():
                self.filters.remove(block)
                self._filter(block)

    def _filter(self, block: s.Filter) -> None:
        inside, unbound = self.conditions.inside(block.clauses), set(self.conditions.scope.nodes) - self.bound.keys()
        inside.scope.nodes = [node for node in inside.scope.nodes if node not in unbound | block.unseen]
        planner = Planner(inside, block.clauses, block.filters, repeats=True)
        self.steps.append(Test(negation(planner.exists(), block.negated)))

    def _test(self, expression: str) -> None:
        seen = set(chain(self.given, *(step.binds for step in self.steps if isinstance(step, Test))))
        self.steps.append(Test(expression, tuple(row for row in self.conditions.rows.values() if row not in seen)))

    def _walk(self) -> bool:
        """Reach one more node from a bound one, if any clause leads to one."""
        ways = [
            (_cost_of_walk(clause, ends[1] in self.bound), index)
            for index, clause in enumerate(self.pending)
            if len(ends := declared_nodes(clause)) == 2 and (ends[0] in self.bound) != (ends[1] in self.bound)
        ]
        if not ways:
            return False
        clause = self.pending.pop(min(ways)[1])
        self._look_ahead()
        source, target = declared_nodes(clause)
        forward = source in self.bound
        start, node = self.bound[source if forward else target], target if forward else source
        variable = self.code.fresh("n")
        if isinstance(clause, s.EdgeClause):
            self._follow(clause, variable, start, forward)
        elif isinstance(clause, s.Relation) and clause.operator == "<":
            self.steps.append(Loop(variable, self.code.call(runtime.neighbour, "g", start, "1" if forward else "-1")))
        else:
            self._sweep(variable, self.code.call(reachable, "D" if forward else "H", start))
        self._bind(node, variable)
        return True

    def _look_ahead(self) -> None:
        """Before a loop, test that the bound nodes have the edges that will be followed inside it."""
        for clause in self.pending:
            if isinstance(clause, s.EdgeClause) and clause not in self._foreseen:
                for end, table in ((clause.source, "T"), (clause.target, "S")):
                    if end and end in self.bound:
                        self._foreseen.add(clause)
                        self._test(self.conditions.may_fit(clause.test, f"{table}[{self.bound[end]}]"))

    def _follow(self, clause: s.EdgeClause, variable: str, start: str, forward: bool) -> None:
        """Loop over the nodes at the other end of a bound node's edges."""
        fits, code = self.conditions.labels(clause.test), self.code
        ends = f"{'T' if forward else 'S'}[{start}]"
        if clause.name:
            self._label(clause, ends)
            over = f"{ends}[{self.bound[clause.name]}]"
        elif clause.test == s.LabelTest():
            over = f"{'D' if forward else 'H'}[{start}]"
        elif fits.listed and len(fits.listed) == 1:
            over = f"{ends}.get({code.constant(min(fits.listed))}, ())"
        else:
            self._test(self.conditions.may_fit(clause.test, ends))
            over = code.call(fits.ends, ends)
        self.steps.append(Loop(variable, over))

    def _anchor(self) -> None:
        """Start a new part of the pattern, from an index."""
        _, _, clause, node, values = min(self._anchors(), key=lambda anchor: anchor[:2])
        code, variable = self.code, self.code.fresh("n")
        if isinstance(clause, s.EdgeClause) and not node and clause.source and clause.target:
            self.pending.remove(clause)
            target = code.fresh("n")
            self._sweep(f"{variable}, {target}", self._edges(clause))
            self._bind(clause.source, variable)
            self._bind(clause.target, target)
            return
        if isinstance(clause, s.EdgeClause):
            fits = self.conditions.labels(clause.test)
            over = f"{{pair[{int(node != clause.source)}] for pair in {code.call(fits.ends, 'L')}}}"
        elif clause is None:
            over = "F"
        elif values is None:
            over = code.call(chain.from_iterable, f"g.index({code.constant(clause.name)}).values()")
        elif len(values) == 1:
            over = f"g.index({code.constant(clause.name)}).get({code.constant(min(values))}, ())"
        else:
            over = code.call(runtime.nodes_with, f"g.index({code.constant(clause.name)})", code.constant(values))
        self._sweep(variable, over)
        self._bind(node, variable)

    def _sweep(self, variables: str, over: str) -> None:
        """Add a loop that may go over the whole sentence. Two are harmless at any length; more are counted."""
        self.conditions.sweeps += 1
        if self.conditions.sweeps > 2:
            over = self.code.call(runtime.counted, "g", over, self.code.constant(self.clauses[0].at))
        self.steps.append(Loop(variables, over))

    def _anchors(self) -> Iterator[tuple[float, int, s.EdgeClause | s.Test | None, str, frozenset[str] | None]]:
        """Yield the ways to start, with an estimate of how many candidates each gives.

        Ties go to the node that is tested most, and then to the first written.
        """
        scope = self.conditions.scope
        clauses = chain(self.pending, *(block.clauses for block in self.filters))
        tested = Counter(node for clause in clauses for node, _ in feature_tests(clause))
        yield 100, 0, None, max((node for node in scope.nodes if node not in self.bound), key=tested.__getitem__), None
        free = [node for node in scope.nodes if node not in self.bound]
        # What a `with` asks of a node narrows the candidates just as well, though it must still be tested.
        implied = [(clause, block.unseen) for block in self.filters if not block.negated for clause in block.clauses]
        for index, (clause, unseen) in enumerate([*((one, frozenset[str]()) for one in self.pending), *implied]):
            ends = set(declared_nodes(clause))
            if isinstance(clause, s.EdgeClause) and not ends & self.bound.keys():
                if len(ends) == 2 and index < len(self.pending):
                    yield cost_of_labels(clause.test), index, clause, "", None
                elif node := next((node for node in free if node in ends - unseen), None):
                    yield cost_of_labels(clause.test) + _ONE_END, index, clause, node, None
            for node, test, values in required_features(clause, scope):
                if node in free and node not in unseen:
                    yield cost_of_values(test.name, values) - tested[node] / 1e6, index, test, node, values

    def _edges(self, clause: s.EdgeClause) -> str:
        fits, constant = self.conditions.labels(clause.test), self.code.constant
        if not clause.name and fits.listed and len(fits.listed) == 1:
            return f"L.get({constant(min(fits.listed))}, ())"
        if not clause.name and not self.repeats:
            return self.code.call(fits.ends, "L")
        variable = self.code.fresh("e")
        if clause.name:
            self.bound[clause.name] = variable
        passes = fits.listed.__contains__ if fits.listed else fits.__getitem__
        self.steps.append(Loop(variable, f"filter({constant(passes)}, L)"))
        return f"L[{variable}]"

    def _label(self, clause: s.EdgeClause, labels: str) -> None:
        variable = self.bound[clause.name or ""] = self.code.fresh("e")
        self.steps.append(Loop(variable, labels))
        if clause.test != s.LabelTest():
            self._test(f"{self.code.constant(self.conditions.labels(clause.test))}[{variable}]")

    def _bind(self, node: str, variable: str) -> None:
        others = [self.bound[name] for name in self.conditions.scope.nodes if name in self.bound and name[-1] != "$"]
        if others and node[-1] != "$":
            self._test(" and ".join(f"{variable} != {other}" for other in others))
        self.bound[node] = variable


def _awaited(block: s.Filter, scope: Scope) -> set[str]:
    """Return the names that must be bound before a block is tested.

    Its own nodes, unless they end in `$`, must avoid the whole match, and rows are final only at the end. Neither
    is ever bound outside the block, so that such a block comes last.
    """
    inner = scope.extended(block.clauses)
    names = set[str]().union(
        *(mentions(one, inner) for one in block.clauses), *(_awaited(one, inner) for one in block.filters)
    )
    return names - {node for node in inner.nodes if node[-1] == "$" and node not in scope.nodes}


def required_features(clause: s.Clause, scope: Scope) -> Iterator[tuple[str, s.Test, frozenset[str] | None]]:
    """Yield each feature that a clause needs a node to have, with its possible values where they are known."""
    if isinstance(clause, s.NodeClause) and len(clause.structures) > 1:
        each = (required_features(clause._replace(structures=(one,)), scope) for one in clause.structures)
        first, *others = ({test.name: (test, values) for _, test, values in found} for found in each)
        for name, (test, values) in first.items():
            if all(name in other for other in others):
                lists = [values, *(other[name][1] for other in others)]
                yield clause.node, test, None if None in lists else frozenset[str]().union(*filter(None, lists))
        return
    for node, test in feature_tests(clause):
        expected = test.expected
        if node not in scope.nodes or test.fallback or test.name == "__id__" or (test.negated and expected is None):
            continue
        if test.negated or test.name in NUMERIC_NAMES:
            yield node, test, None
        elif isinstance(expected, s.Field) and scope.is_table(expected.owner):
            yield node, test, frozenset(scope.tables[expected.owner].index(expected.name))
        else:
            yield node, test, expected if isinstance(expected, frozenset) else None


def has_anchor(clauses: Sequence[s.Clause], scope: Scope) -> bool:
    """Say whether a search for these clauses can start from fewer than all the words or all the edges."""
    edges = (cost_of_labels(clause.test) for clause in clauses if isinstance(clause, s.EdgeClause))
    words = (cost_of_values(test.name, values) for one in clauses for _, test, values in required_features(one, scope))
    return any(cost < _ALL_EDGES for cost in chain(edges, words))


def cost_of_labels(test: s.LabelTest) -> float:
    """Estimate how many edges of a sentence pass a test."""
    if test.labels and not test.negated:
        return 2 + sum(0.3 if ":" in label else 1 for label in test.labels)
    wanted = [len(atom.expected) for atom in test.atoms if isinstance(atom.expected, frozenset) and not atom.negated]
    return 4 + min(wanted) if wanted else 12 if test.regex else _ALL_EDGES


def cost_of_values(name: str, values: frozenset[str] | None) -> float:
    """Edges are indexed already, so a feature has also to pay for its index."""
    if name in ("lemma", "form"):
        return 200 if values is None else 9 - 1 / (len(values) + 1)
    if name in ("upos", "xpos"):
        return 200 if values is None else 12 + len(values)
    return 11 if values is None else 10


def _is_free(clause: s.NodeClause) -> bool:
    return not all(clause.structures)


def _cost_of_test(clause: s.Clause) -> int:
    if isinstance(clause, s.Comparison) or (isinstance(clause, s.Relation) and clause.operator == "->>"):
        return 2
    return int(isinstance(clause, s.EdgeClause))


def _cost_of_walk(clause: s.Clause, upward: bool) -> float:
    if isinstance(clause, s.EdgeClause):
        return cost_of_labels(clause.test) / (4 if upward else 1)
    return 0 if isinstance(clause, s.Relation) and clause.operator == "<" else 99
