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
from grewpy_srl.language.patterns import NamedPatterns, Spelling, Unusable
from grewpy_srl.language.renaming import IN_PATTERN, as_written
from grewpy_srl.language.tables import Table
from grewpy_srl.language.wordsets import WordSets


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

        self._errors: list[RuleError] = []
        self._parts, self._broken_tables = tables, unread("table")
        self.tables: dict[str, Table] = {}
        self._used_tables: set[str] = set()
        for name in dict.fromkeys(part.name for part in tables):
            try:
                self.tables |= loader.tables(part for part in tables if part.name == name)
            except RuleError as error:
                self._errors += each(error)
                self._broken_tables.add(name)
        self.sets = WordSets(sets, unread("words", "labels"))
        patterns = [one._replace(bodies=tuple(map(self.sets.expand, one.bodies))) for one in patterns]
        self._used_tables.update(name for one in patterns for body in one.bodies for name in _owners(body))
        unusable = {one.name for one in patterns for body in one.bodies if _owners(body) & self._broken_tables}
        usable = (one for one in patterns if one.name not in unusable)
        self.patterns = NamedPatterns(usable, self.tables, unread("pattern") | unusable)

    @property
    def errors(self) -> list[RuleError]:
        """The errors of the declarations, and of the rules that have been spelled out so far."""
        return [*self._errors, *self.sets.errors, *self.patterns.errors]

    def is_used(self, declaration: s.WordSet | s.NamedPattern | s.LexiconPart) -> bool:
        """Say whether a rule that has been spelled out, or another declaration, names this one."""
        if isinstance(declaration, s.WordSet):
            return (declaration.keyword, declaration.name) in self.sets.used
        return declaration.name in (
            self.patterns.used if isinstance(declaration, s.NamedPattern) else self._used_tables
        )

    def rules(self, rule: s.Rule) -> list[s.Rule] | None:
        """Return the rule spelled out, or a rule for each of its cases. None means that an error has been noted."""
        try:
            return [self._with_tables(one) for one in self._spelled(self.sets.expand_rule(rule))]
        except RuleError as error:
            self._errors += each(error)
        except Unusable:
            pass
        return None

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
            self._used_tables.update(() if own else [table])
            parts += (part._replace(name=name) for part in own or self._parts if part.name == table)
        return rule._replace(lexicons=tuple(parts))


def _owners(request: s.Request | s.Filter) -> set[str]:
    """Return the names whose fields a request tests, and that are neither nodes nor edges."""
    clauses = all_clauses(request)
    scope = Scope().extended(clauses)
    return {name for clause in clauses for name in mentions(clause, scope)}.difference(scope.nodes, scope.edges)
