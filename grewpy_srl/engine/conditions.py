"""Clauses as Python expressions over the variables of a search."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from grewpy_srl.engine import runtime
from grewpy_srl.engine.code import Code
from grewpy_srl.graph import Config
from grewpy_srl.graph.features import NUMERIC_NAMES, normalised
from grewpy_srl.graph.structure import MEASURES, SHAPES, reachable
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import METADATA, Scope

_NO_ROWS: frozenset[int] = frozenset()
_SPANS = {"<<": runtime.encloses, "><": runtime.crosses, "<>": runtime.disjoint}


@dataclass
class Conditions:
    """Writes the tests of one block, given the variables that are bound so far."""

    code: Code
    config: Config
    scope: Scope
    variables: dict[str, str] = field(default_factory=dict)
    """The variable of each node and edge that is bound so far. That of an edge holds its label."""
    rows: dict[str, str] = field(default_factory=dict)
    """The variable that holds what is left of each lexicon that has been tested."""
    sweeps: int = 0
    """How many of the loops so far may each go over the whole sentence."""

    def inside(self, clauses: tuple[s.Clause, ...]) -> Conditions:
        """Return the conditions of a `with` or `without` block, whose names and rows stay local."""
        own = {clause.name for clause in clauses if isinstance(clause, s.EdgeClause)}
        variables = {name: variable for name, variable in self.variables.items() if name not in own}
        return replace(self, scope=self.scope.extended(clauses), variables=variables, rows=dict(self.rows))

    def of(self, clause: s.Clause) -> str:
        match clause:
            case s.NodeClause():
                tests = (" and ".join(self._test(clause.node, t) for t in one) for one in clause.structures)
                return "(" + " or ".join(test or "True" for test in tests) + ")"
            case s.FieldClause():
                return self._test(clause.owner, clause.test)
            case s.EdgeClause():
                return self._edge(clause)
            case s.Relation():
                return self._relation(clause)
        left, right = (self._number(side, clause.at) for side in (clause.left, clause.right))
        if clause.operator == "<>":
            return f"abs({left} - {right}) > 0"
        return f"{left} {'==' if clause.operator == '=' else clause.operator} {right}"

    def table(self, name: str) -> str:
        """Return the variable that holds a lexicon."""
        return f"t{list(self.scope.tables).index(name)}"

    def labels(self, test: s.LabelTest) -> runtime.Labels:
        return runtime.LABELS[test, self.config]

    def any_fits(self, test: s.LabelTest, labels: str) -> str:
        """Test whether any of the labels passes."""
        fits, constant = self.labels(test), self.code.constant
        if fits.listed is None:
            return f"{self.may_fit(test, labels)} and any(map({constant(fits.__getitem__)}, {labels}))"
        if len(fits.listed) == 1:
            return f"{constant(min(fits.listed))} in {labels}"
        return f"not {constant(fits.listed)}.isdisjoint({labels})"

    def may_fit(self, test: s.LabelTest, labels: str) -> str:
        """The same, but quicker, and it may be true of labels that are new."""
        fits = self.labels(test)
        return self.any_fits(test, labels) if fits.listed else f"not {self.code.call(fits.refused.issuperset, labels)}"

    def value(self, reference: s.Field) -> str:
        """Read a feature as text, or None if it is absent."""
        (owner, name), code = reference, self.code
        if owner in METADATA:
            return f"g.meta.get({code.constant(name)})"
        variable = self.variables[owner]
        if owner not in self.scope.edges:
            value = f"str({variable})" if name == "__id__" else f"F[{variable}].get({code.constant(name)})"
        elif name == "label":
            value = code.call(self.config.text, variable)
        elif name in ("delta", "length"):
            return code.call(runtime.distance_text, self._measure(s.Measure(name, self.scope.edges[owner])))
        else:
            value = f"{code.constant(self.config.features)}[{variable}].get({code.constant(name)})"
        return code.call(normalised, value) if name in NUMERIC_NAMES else value

    def _test(self, owner: str, test: s.Test) -> str:
        constant, expected, subject = self.code.constant, test.expected, s.Field(owner, test.name)
        if owner == "global" and expected is None and (shape := SHAPES.get(test.name.replace("_not_", "_"))):
            return negation(self.code.call(shape, "g"), ("_not_" in test.name) != test.negated)
        if self.scope.is_table(owner):
            return self._narrow(subject, test.negated, expected)
        if isinstance(expected, s.Field) and self.scope.is_table(expected.owner):
            return self._narrow(expected, test.negated, subject)
        value = self.value(subject)
        if expected is None and owner in self.scope.nodes and owner not in METADATA and test.name != "__id__":
            return f"{constant(test.name)} {'not in' if test.negated else 'in'} F[{self.variables[owner]}]"
        if expected is None:
            return f"{value} is None" if test.negated else f"{value} is not None"
        if isinstance(expected, s.Regex):
            return f"{constant(runtime.value_test(expected, test.negated))}[{value}]"
        if isinstance(expected, s.Field):
            return f"None is not {value} {'!=' if test.negated else '=='} {self.value(expected)} is not None"
        values = constant(frozenset(map(normalised, expected)) if test.name in NUMERIC_NAMES else expected)
        if test.fallback:
            other = self._test(owner, s.Test(test.at, test.fallback[0], expected=test.fallback[1]))
            return f"({value} in {values} or {value} is None and {other})"
        return f"None is not {value} not in {values}" if test.negated else f"{value} in {values}"

    def _narrow(self, column: s.Field, negated: bool, other: frozenset[str] | s.Regex | s.Field | None) -> str:
        """Keep the rows of a lexicon that agree, or differ; the test fails when none is left."""
        table, constant = self.scope.tables[column.owner], self.code.constant
        variable, guard = self.table(column.owner), ""
        if isinstance(other, s.Field):
            guard = f"{self.value(other)} is not None and " if negated else ""
            agreeing = f"{variable}.index({constant(column.name)}).get({self.value(other)}, {constant(_NO_ROWS)})"
        else:
            if isinstance(other, s.Regex):
                other = frozenset(filter(runtime.regex_test(other), table.index(column.name)))
            agreeing = f"{variable}.rows_with({constant(column.name)}, {constant(other)})"
        if negated and column.owner not in self.rows and not isinstance(other, s.Field):
            agreeing = f"{variable}.rows_without({constant(column.name)}, {constant(other)})"
        elif not negated and column.owner in self.rows:
            agreeing = f"frozenset({self.rows[column.owner]}).intersection({agreeing})"
        elif negated:
            before = self.rows.get(column.owner) or f"{variable}.every_row"
            agreeing = f"frozenset({before}).difference({agreeing})"
        after = self.rows[column.owner] = self.code.fresh("r")
        return f"{guard}({after} := {agreeing})"

    def _edge(self, clause: s.EdgeClause) -> str:
        source, target = (self.variables[end] if end else None for end in (clause.source, clause.target))
        if source and target:
            labels = f"D[{source}].get({target}, ())"
            return f"{self.variables[clause.name]} in {labels}" if clause.name else self.any_fits(clause.test, labels)
        return self.any_fits(clause.test, f"T[{source}]" if source else f"S[{target}]")

    def _relation(self, clause: s.Relation) -> str:
        if clause.operator == "->>":
            above = self.code.call(reachable, "H", self.variables[clause.right])
            return f"{self.variables[clause.left]} in {above}"
        ends = [end for name in (clause.left, clause.right) for end in self.scope.edges.get(name, (name,))]
        places = [f"P[{self.variables[end]}]" for end in ends]
        if len(places) == 4:
            return self.code.call(_SPANS[clause.operator], *places)
        if len(places) == 3:
            return "({1} < {0} < {2} or {2} < {0} < {1})".format(*places)
        return f"{places[0]} + 1 == {places[1]}" if clause.operator == "<" else f"{places[0]} < {places[1]}"

    def _number(self, side: s.Field | s.Measure | float, at: s.Place) -> str:
        if isinstance(side, s.Measure):
            return self._measure(side)
        if isinstance(side, s.Field):
            return self.code.call(runtime.number, self.value(side), self.code.constant(at))
        return self.code.constant(side)

    def _measure(self, measure: s.Measure) -> str:
        nodes = [self.variables[node] for node in measure.nodes]
        if measure.name in MEASURES:
            return self.code.call(MEASURES[measure.name], "g", *nodes)
        delta = f"(P[{nodes[1]}] - P[{nodes[0]}])"
        return f"abs{delta}" if measure.name == "length" else delta


def negation(expression: str, negated: bool) -> str:
    """Return an expression or, if `negated`, its opposite."""
    return f"not {expression}" if negated else expression
