"""What the names in a rule stand for, and the load-time errors that follow from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language import syntax as s
from grewpy_srl.language.faults import raise_all
from grewpy_srl.language.tables import Table

MAX_CLAUSES = 300
METADATA = ("meta", "global")
_ONLY_RULES = "only rules can name a {}, and a search with --labelled; here, {}"
STAR = "*"
"""Starts the name of a node that was written `*`."""


@dataclass
class Scope:
    """The nodes, edges and lexicons that a clause or a command can name."""

    tables: Mapping[str, Table] = field(default_factory=dict)
    nodes: list[str] = field(default_factory=list)
    edges: dict[str, tuple[str, str]] = field(default_factory=dict)

    def extended(self, clauses: Iterable[s.Clause]) -> Scope:
        """Return this scope with the names that the clauses declare."""
        nodes, edges = dict.fromkeys(self.nodes), dict(self.edges)
        for clause in clauses:
            nodes |= dict.fromkeys(declared_nodes(clause))
            if isinstance(clause, s.EdgeClause) and clause.name and clause.source and clause.target:
                edges[clause.name] = clause.source, clause.target
        return Scope(self.tables, list(nodes), edges)

    def need_node(self, name: str, at: s.Place) -> None:
        if name not in self.nodes:
            raise self._unknown("node", name, self.nodes, at)

    def need_edge(self, name: str, at: s.Place) -> None:
        if name not in self.edges:
            raise self._unknown("edge", name, self.edges, at)

    def need_field(self, reference: s.Field, at: s.Place, others: Iterable[str] = ()) -> None:
        owner, name = reference
        if owner not in (*self.nodes, *self.edges, *others):
            if owner not in self.tables:
                raise self._unknown("name", owner, [*self.nodes, *self.edges, *self.tables], at)
            if name not in (fields := self.tables[owner].fields):
                hint = did_you_mean(name, fields) or "its fields, separated by tabs, are: " + ", ".join(fields)
                raise at.error(f"the lexicon `{owner}` has no field `{name}`", hint)

    def is_table(self, name: str) -> bool:
        return name in self.tables and name not in self.nodes and name not in self.edges

    def _unknown(self, kind: str, name: str, known: Iterable[str], at: s.Place) -> Exception:
        example = f"{name}: X -> Y" if kind == "edge" else f"{name} []"
        hint = f"declare it in `pattern`, as in `{example}`; names from `with` and `without` stay inside their block"
        return at.error(f"unknown {kind} `{name}`", did_you_mean(name, known) or hint)


def declared_nodes(clause: s.Clause) -> list[str]:
    """Return the nodes that a clause brings into scope."""
    match clause:
        case s.NodeClause():
            return [clause.node]
        case s.EdgeClause():
            return [end for end in (clause.source, clause.target) if end]
        case s.Relation(operator="<" | "->>"):
            return [clause.left, clause.right]
    return []


def feature_tests(clause: s.Clause) -> Iterator[tuple[str, s.Test]]:
    """Yield each test on a feature in a clause, with the name of the feature's owner."""
    if isinstance(clause, s.NodeClause):
        yield from ((clause.node, test) for structure in clause.structures for test in structure)
    elif isinstance(clause, s.FieldClause):
        yield clause.owner, clause.test


def mentions(clause: s.Clause, scope: Scope) -> set[str]:
    """Return every name that a clause reads, with the ends of the edges among them."""
    names = set(declared_nodes(clause))
    for owner, test in feature_tests(clause):
        names |= {owner, test.expected.owner} if isinstance(test.expected, s.Field) else {owner}
    if isinstance(clause, s.Relation):
        names |= {clause.left, clause.right}
    if isinstance(clause, s.Comparison):
        for side in (clause.left, clause.right):
            names.update(side.nodes if isinstance(side, s.Measure) else side[:1] if isinstance(side, s.Field) else ())
    return names.union(*(scope.edges.get(name, ()) for name in names))


def all_blocks(request: s.Request | s.Filter) -> list[s.Request | s.Filter]:
    """Return a request or a block, and all the blocks inside it."""
    return [request, *(block for inner in request.filters for block in all_blocks(inner))]


def all_clauses(request: s.Request | s.Filter) -> list[s.Clause]:
    """Return the clauses of the pattern and of every `with` and `without`."""
    return [clause for block in all_blocks(request) for clause in block.clauses]


def rule_errors(rule: s.Rule, tables: Mapping[str, Table]) -> list[RuleError]:
    """Return the errors of a rule's request and of its commands."""
    scope = Scope(tables).extended(rule.request.clauses)
    return [*_request_errors(rule.request, scope), *_command_errors(rule.commands, scope)]


def check_request(request: s.Request, tables: Mapping[str, Table]) -> Scope:
    """Refuse a request that names what it does not declare, or contradicts itself. Return its scope."""
    scope = Scope(tables).extended(request.clauses)
    raise_all(_request_errors(request, scope))
    return scope


def _request_errors(request: s.Request, scope: Scope) -> Iterator[RuleError]:
    if len(clauses := all_clauses(request)) > MAX_CLAUSES:
        yield clauses[MAX_CLAUSES].at.error(f"more than {MAX_CLAUSES} clauses in one rule", "use a lexicon")
        return
    yield from block_errors(request, Scope(scope.tables))
    # Inside `with`, Grew does not compare `X.f = v` with the other tests.
    blocks = (block.clauses for block in request.filters if not block.negated)
    required: list[list[s.Clause]] = [[c for c in block if not isinstance(c, s.FieldClause)] for block in blocks]
    for block_clauses in [[*request.clauses], *required]:
        for test, earlier in contradictions(block_clauses):
            # Grew accepts a contradiction inside one bracket; `check` warns of it.
            if not any(c.at.contains(earlier.at) and c.at.contains(test.at) for c in block_clauses):
                cause = f"`{test.at.text}` contradicts `{earlier.at.text}`, so nothing can match"
                yield test.at.error(cause, f"to allow either value, write {test.name}=a|b")


def contradictions(clauses: Iterable[s.Clause]) -> Iterator[tuple[s.Test, s.Test]]:
    """Yield pairs of tests on one feature of one node that cannot both hold."""
    seen: dict[tuple[str, str], list[s.Test]] = {}
    clauses = list(clauses)
    nodes = Scope().extended(clauses).nodes
    for clause in clauses:
        if isinstance(clause, s.NodeClause) and len(clause.structures) > 1:
            continue
        for owner, test in feature_tests(clause):
            if owner in nodes and not test.fallback:
                tests = seen.setdefault((owner, test.name), [])
                if tests and _satisfiable(tests) and not _satisfiable([*tests, test]):
                    yield test, tests[-1]
                tests.append(test)


def _satisfiable(tests: list[s.Test]) -> bool:
    absent = [test.negated and test.expected is None for test in tests]
    if any(absent):
        return all(absent)
    lists = [(test.negated, test.expected) for test in tests if isinstance(test.expected, frozenset)]
    allowed = [values for negated, values in lists if not negated]
    refused = [values for negated, values in lists if negated]
    return not allowed or bool(frozenset.intersection(*allowed).difference(*refused))


def block_errors(block: s.Request | s.Filter, outer: Scope) -> Iterator[RuleError]:
    """Yield the errors in the names of a block, and of those inside it."""
    scope, edges = outer.extended(block.clauses), set()
    for call in block.calls:
        yield call.at.error(f"unknown pattern `{call.name}`", _ONLY_RULES.format("pattern", "write its clauses"))
    for clause in block.clauses:
        names = declared_nodes(clause)
        if isinstance(clause, s.EdgeClause) and clause.name:
            if clause.name in edges or clause.name in scope.nodes:
                yield clause.at.error(f"the name `{clause.name}` is used twice", "give each edge a name of its own")
            edges.add(clause.name)
            names.append(clause.name)
        for name in outer.edges.keys() & declared_nodes(clause):
            source, target = outer.edges[name]
            yield clause.at.error(
                f"`{name}` is an edge, and is used here as a node", f"its ends are {source} and {target}"
            )
        if reserved := set(METADATA).intersection(names):
            yield clause.at.error(f"`{min(reserved)}` cannot name a node or an edge")
        try:
            _check_clause(clause, scope)
        except RuleError as error:
            yield error
        if isinstance(block, s.Filter) and block.origin == "star" and any(map(scope.is_table, mentions(clause, scope))):
            yield clause.at.error("in a pattern, a `*` cannot choose the rows of a lexicon", "give the node a name")
    for inner in block.filters:
        yield from block_errors(inner, scope)


def _check_clause(clause: s.Clause, scope: Scope) -> None:
    for owner, test in feature_tests(clause):
        scope.need_field(s.Field(owner, test.name), test.at, METADATA)
        for at, name in test.sets:
            raise at.error(f"unknown word set `{name}`", _ONLY_RULES.format("set", "list its words: a|b|c"))
        other = test.expected if isinstance(test.expected, s.Field) else None
        if other:
            scope.need_field(other, test.at, METADATA)
        if other and scope.is_table(other.owner):
            if scope.is_table(owner):
                raise test.at.error("two lexicon fields cannot be compared", "compare each with a feature of a node")
            if isinstance(clause, s.NodeClause) and len(clause.structures) > 1:
                raise test.at.error("a lexicon cannot be tested in one of several structures", "write two rules")
        if scope.is_table(owner) and (test.expected is None or test.fallback):
            raise test.at.error("every row of a lexicon has every field", "compare the field with a value")
    if isinstance(clause, s.EdgeClause):
        for at, name in (*clause.test.sets, *(one for atom in clause.test.atoms for one in atom.sets)):
            raise at.error(f"unknown label set `{name}`", _ONLY_RULES.format("set", "list its labels: a|b|c"))
    if isinstance(clause, s.Relation):
        if clause.operator in ("><", "<>"):
            scope.need_edge(clause.left, clause.at)
            scope.need_edge(clause.right, clause.at)
        elif clause.right not in scope.edges or clause.left not in scope.edges:
            scope.need_node(clause.left, clause.at)
            if clause.right not in scope.edges:
                scope.need_node(clause.right, clause.at)
    if isinstance(clause, s.Comparison):
        for side in (clause.left, clause.right):
            if isinstance(side, s.Measure):
                for node in side.nodes:
                    scope.need_node(node, clause.at)
            elif isinstance(side, s.Field):
                scope.need_field(side, clause.at, METADATA)
                if scope.is_table(side.owner):
                    raise clause.at.error("a lexicon field can only be tested with = or <>")


def check_commands(commands: Iterable[s.Command], matched: Scope) -> None:
    """Refuse a command that names something unknown, or something that an earlier command removed."""
    raise_all(_command_errors(commands, matched))


def _command_errors(commands: Iterable[s.Command], matched: Scope) -> Iterator[RuleError]:
    scope = matched.extended(())
    for command in commands:
        try:
            _check_command(command, scope)
        except RuleError as error:
            yield error


def _check_command(command: s.Command, scope: Scope) -> None:
    """A new name is declared first, so that an error in its command is not blamed on later ones too."""
    at = command.at
    match command:
        case s.AddEdge():
            for _, value in () if isinstance(command.label, str) else command.label:
                if isinstance(value, s.Field):
                    scope.need_edge(value.owner, at)
            if command.name:
                _need_new(command.name, scope, at)
                scope.edges[command.name] = command.source, command.target
        case s.DelNamedEdge():
            scope.need_edge(command.name, at)
            del scope.edges[command.name]
        case s.MoveEdge():
            scope.need_edge(command.name, at)
        case s.NodeCommand():
            before = scope.extended(())
            if command.kind == "add_node":
                _need_new(command.node, scope, at)
                scope.nodes.append(command.node)
            if command.neighbour:
                before.need_node(command.neighbour, at)
            scope.need_node(command.node, at)
            if command.kind == "del_node":
                scope.nodes.remove(command.node)
        case s.SetFeature():
            _check_assignment(command, scope)
    if not isinstance(command, s.DelNamedEdge | s.NodeCommand | s.SetFeature):
        scope.need_node(command.source, at)
        scope.need_node(command.target, at)


def _check_assignment(command: s.SetFeature, scope: Scope) -> None:
    read = [item.value for item in command.items if isinstance(item.value, s.Field)]
    for owner, name in (command.field, *read):
        if owner in METADATA:
            raise command.at.error("commands can neither read nor write metadata")
        scope.need_field(s.Field(owner, name), command.at)
        if owner in scope.edges and name in ("length", "delta"):
            raise command.at.error(f"commands can neither read nor set `{owner}.{name}`")
    if scope.is_table(command.field.owner):
        raise command.at.error("a lexicon cannot be changed")
    if command.field.owner in scope.edges and command.field.name == "label" and not command.items:
        raise command.at.error("an edge cannot lose its label", f"use del_edge {command.field.owner}")


def _need_new(name: str, scope: Scope, at: s.Place) -> None:
    if name in scope.nodes or name in scope.edges or name in METADATA:
        raise at.error(f"the name `{name}` is already in use", "choose a new one")


def features_tested(request: s.Request) -> set[str]:
    """Return the names of all the features that a request tests, whatever their owner."""
    names = set()
    for clause in all_clauses(request):
        sides: list[object] = [clause.left, clause.right] if isinstance(clause, s.Comparison) else []
        for _, test in feature_tests(clause):
            names |= {test.name, test.fallback[0]} if test.fallback else {test.name}
            sides.append(test.expected)
        names |= {side.name for side in sides if isinstance(side, s.Field)}
    return names
