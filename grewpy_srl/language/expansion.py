"""From rules as they are written to rules as they run: sets, named patterns, tables and cases are spelled out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from grewpy_srl.errors import RuleError
from grewpy_srl.language import syntax as s
from grewpy_srl.language.cases import rules_of_cases
from grewpy_srl.language.faults import each, raise_all
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.names import Scope, all_clauses, mentions
from grewpy_srl.language.patterns import NamedPatterns, Spelling, Unusable, calls_in
from grewpy_srl.language.renaming import IN_PATTERN, as_written
from grewpy_srl.language.tables import Table
from grewpy_srl.language.wordsets import Key, WordSets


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
        patterns = [one._replace(bodies=tuple(map(self.sets.expand, one.bodies))) for one in patterns]
        self._used = set(self.sets.used)
        for body in (body for one in patterns for body in one.bodies):
            self._used |= _patterns_in(body) | {("table", name) for name in _owners(body)}
        unusable = {one.name for one in patterns for body in one.bodies if _owners(body) & self._broken_tables}
        usable = (one for one in patterns if one.name not in unusable)
        self.patterns = NamedPatterns(usable, self.tables, unread("pattern") | unusable)
        self.errors += [*self.sets.errors, *self.patterns.errors]
        # The same object for as long as an editor's session sees no change to any of these.
        state = self.sets.members, self.patterns.declared, tables, broken, self._broken_tables, self.patterns.broken
        self._version, self._loader = loader.remembered("shared declarations", state, object), loader

    def is_used(self, declaration: s.WordSet | s.NamedPattern | s.LexiconPart) -> bool:
        """Say whether a rule that has been spelled out, or another declaration, names this one."""
        kind = "pattern" if isinstance(declaration, s.NamedPattern) else "table"
        return (declaration.keyword if isinstance(declaration, s.WordSet) else kind, declaration.name) in self._used

    def rules(self, name: str, rule: s.Rule) -> list[s.Rule] | None:
        """Return a rule spelled out, or one for each of its cases. None means that an error has been noted."""
        key = "spelled out", rule.at.file.path, name
        rules, errors, used = self._loader.remembered(key, (rule, self._version), lambda: self._outcome(rule))
        self.errors += errors
        self._used |= used
        return rules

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
        calls = (_patterns_in(one.request) for one in (rule, *rule.cases))
        return rules, self.sets.errors, tables.union(self.sets.used, *calls)

    def _spelled(self, rule: s.Rule) -> Iterator[s.Rule]:
        raise_all(error for one in (rule, *rule.cases) for error in self.patterns.errors_of_calls(one.request))
        numbers = count()
        request = Spelling(self.patterns, numbers).request(rule.request, Scope())
        scope = Scope().extended(request.clauses)
        cases = (
            one._replace(request=Spelling(self.patterns, numbers).request(one.request, scope)) for one in rule.cases
        )
        rule = rule._replace(request=request, cases=tuple(cases))
        return rules_of_cases(rule, numbers) if rule.cases else iter([rule])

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


def _patterns_in(request: s.Request | s.Filter) -> set[Key]:
    return {("pattern", call.name) for call in calls_in(request)}


def _owners(request: s.Request | s.Filter) -> set[str]:
    """Return the names whose fields a request tests, and that are neither nodes nor edges."""
    clauses = all_clauses(request)
    scope = Scope().extended(clauses)
    return {name for clause in clauses for name in mentions(clause, scope)}.difference(scope.nodes, scope.edges)
