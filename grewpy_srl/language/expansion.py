"""From rules as they are written to rules as they run: sets, named patterns, tables and cases are spelled out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from grewpy_srl.errors import RuleError
from grewpy_srl.language import syntax as s
from grewpy_srl.language.cases import apart, rules_of_cases
from grewpy_srl.language.faults import each, raise_all
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.names import Scope, all_clauses, declared_nodes, mentions
from grewpy_srl.language.patterns import NamedPatterns, Spelling, Unusable, calls_in
from grewpy_srl.language.renaming import IN_PATTERN, as_written
from grewpy_srl.language.tables import Table
from grewpy_srl.language.wordsets import Key, WordSets

Shared = s.WordSet | s.NamedPattern | s.LexiconPart


class Expansion:
    """All that the rules of a rule set share."""

    def __init__(
        self,
        sets: Sequence[s.WordSet],
        patterns: Sequence[s.NamedPattern],
        tables: Sequence[s.LexiconPart],
        broken: Sequence[s.Broken],
        loader: Loader,
    ) -> None:
        def unread(*keywords: str) -> set[str]:
            return {one.name for one in broken if one.keyword in keywords}

        self.errors: list[RuleError] = []
        """Those of the declarations, and of the rules that have been spelled out so far."""
        self._parts, self._broken_tables = tables, unread("table")
        self.tables: dict[str, Table] = {}
        for name in dict.fromkeys(part.name for part in tables):
            try:
                self.tables |= loader.tables(part for part in tables if part.name == name)
            except RuleError as error:
                self.errors += each(error)
                self._broken_tables.add(name)
        self.sets = WordSets(sets, unread("words", "labels"))
        self._named: dict[Key | str, set[Key]] = defaultdict(set)
        """The declarations that each declaration names, and each rule that has been spelled out."""
        for one in sets:
            self._named[key_of(one)].update(self.sets.key(one.keyword, inner.name) for inner in one.values.sets)
        patterns = list(map(self._with_sets, patterns))
        unusable = {one.name for one in patterns for body in one.bodies if _owners(body) & self._broken_tables}
        usable = (one for one in patterns if one.name not in unusable)
        self.patterns = NamedPatterns(usable, self.tables, unread("pattern") | unusable)
        self.errors += [*self.sets.errors, *self.patterns.errors]
        # The same object for as long as an editor's session sees no change to any of these.
        state = self.sets.members, self.patterns.declared, tables, broken, self._broken_tables, self.patterns.broken
        self._version, self._loader = loader.remembered("shared declarations", state, object), loader

    def is_used(self, declaration: Shared) -> bool:
        """Say whether a rule that has been spelled out, or another declaration, names this one."""
        key = key_of(declaration)
        return any(key in named for named in self._named.values())

    def users(self, declaration: Shared) -> set[str]:
        """Return the rules that name a declaration, themselves or through others."""
        reached: set[Key | str] = {key_of(declaration)}
        while more := {user for user, named in self._named.items() if not named.isdisjoint(reached)} - reached:
            reached |= more
        return {user for user in reached if isinstance(user, str)}

    def rules(self, name: str, rule: s.Rule) -> list[s.Rule] | None:
        """Return a rule spelled out, or one for each of its cases. None means that an error has been noted."""
        key = "spelled out", rule.at.file.path, name
        rules, errors, used = self._loader.remembered(key, (rule, self._version), lambda: self._outcome(rule))
        self.errors += errors
        self._named[name] = used
        return rules

    def _with_sets(self, pattern: s.NamedPattern) -> s.NamedPattern:
        self.sets.used = []
        bodies = tuple(map(self.sets.expand, pattern.bodies))
        tables = (("table", name) for body in bodies for name in _owners(body))
        self._named[key_of(pattern)].update(self.sets.used, tables, *map(_patterns_in, bodies))
        return pattern._replace(bodies=bodies)

    def _outcome(self, rule: s.Rule) -> tuple[list[s.Rule] | None, list[RuleError], set[Key]]:
        """Return the rules, the errors, and the declarations that are named."""
        self.sets.errors, self.sets.used = [], []
        try:
            rules = [self._with_tables(one) for one in self._spelled(self.sets.expand_rule(rule))]
        except RuleError as error:
            return None, self.sets.errors + each(error), set()
        except Unusable:
            return None, self.sets.errors, set()
        parts = (part for one in rules for part in one.lexicons)
        tables = {("table", as_written(part.name)) for part in parts if not rule.at.contains(part.at)}
        calls = map(_patterns_in, _requests(rule))
        return rules, self.sets.errors, tables.union(self.sets.used, *calls)

    def _spelled(self, rule: s.Rule) -> Iterator[s.Rule]:
        raise_all(error for one in _requests(rule) for error in self.patterns.errors_of_calls(one))
        numbers = count()
        first = self._request(rule.request, (), numbers)
        shared = self._joined(first, rule.additions, (), numbers)
        cases = []
        for case in rule.cases:
            # The rule's own cases were written with no thought of the nodes that an amendment adds.
            known = first.clauses if rule.at.contains(case.at) else shared.clauses
            own, unknown = self._request(case.request, known, numbers), shared.clauses[len(known) :]
            _refuse_shared_names(case.name, own.clauses, known, unknown)
            own = own._replace(filters=apart(own.filters, known + own.clauses, unknown, numbers))
            cases.append(
                case._replace(request=self._joined(own, case.additions, shared.clauses, numbers), additions=())
            )
        # The rows of an amendment add to a `table`, where those of the rule itself would hide it.
        hidden = {part.name for part in rule.lexicons if rule.at.contains(part.at)}
        extended = {part.name for part in rule.lexicons} - hidden
        lexicons = (*(part for part in self._parts if part.name in extended), *rule.lexicons)
        rule = rule._replace(request=shared, cases=tuple(cases), additions=(), lexicons=lexicons)
        return rules_of_cases(rule, numbers) if rule.cases else iter([rule])

    def _request(self, request: s.Request, outer: Sequence[s.Clause], numbers: Iterator[int]) -> s.Request:
        return Spelling(self.patterns, numbers).request(request, Scope().extended(outer))

    def _joined(
        self, request: s.Request, additions: Sequence[s.Request], outer: tuple[s.Clause, ...], numbers: Iterator[int]
    ) -> s.Request:
        """Add the blocks of amendments to a request, whose own blocks go on meaning what they did."""
        for addition in additions:
            known = outer + request.clauses
            added = self._request(addition, known, numbers)
            filters = apart(request.filters, known, added.clauses, numbers)
            request = s.Request(request.clauses + added.clauses, filters + added.filters)
        return request

    def _with_tables(self, rule: s.Rule) -> s.Rule:
        """Give a rule a lexicon for each name of a table that it tests, private names included."""
        parts = list(rule.lexicons)
        for name in sorted(_owners(rule.request) - {part.name for part in parts}):
            table = as_written(name)
            own = [part for part in rule.lexicons if part.name == table and IN_PATTERN not in name]
            if not own and table in self._broken_tables:
                raise Unusable
            parts += (part._replace(name=name) for part in own or self._parts if part.name == table)
        return rule._replace(lexicons=tuple(parts))


def key_of(declaration: Shared) -> Key:
    """Return the keyword and the name. Declarations that have both in common add up."""
    kind = "pattern" if isinstance(declaration, s.NamedPattern) else "table"
    return declaration.keyword if isinstance(declaration, s.WordSet) else kind, declaration.name


def _requests(rule: s.Rule) -> list[s.Request]:
    return [request for one in (rule, *rule.cases) for request in (one.request, *one.additions)]


def _refuse_shared_names(
    case: str, own: Sequence[s.Clause], shared: Sequence[s.Clause], added: Sequence[s.Clause]
) -> None:
    """An amendment's new node must not turn out to be one that a case matches for itself."""
    if added:
        taken = set(Scope().extended(own).nodes).difference(Scope().extended(shared).nodes)
        for clause in added:
            for name in taken.intersection(declared_nodes(clause)):
                hint = "choose another name, or amend that case alone"
                raise clause.at.error(f"the case `{case}` has a node `{name}` of its own", hint)


def _patterns_in(request: s.Request | s.Filter) -> set[Key]:
    return {("pattern", call.name) for call in calls_in(request)}


def _owners(request: s.Request | s.Filter) -> set[str]:
    """Return the names whose fields a request tests, and that are neither nodes nor edges."""
    clauses = all_clauses(request)
    scope = Scope().extended(clauses)
    return {name for clause in clauses for name in mentions(clause, scope)}.difference(scope.nodes, scope.edges)
