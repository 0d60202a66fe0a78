"""Load a rule set: follow `include` and `import`, and arrange the declarations in packages."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from grewpy_srl.cache import Deferred
from grewpy_srl.errors import RuleError
from grewpy_srl.language import syntax as s
from grewpy_srl.language.changes import Changes
from grewpy_srl.language.expansion import Expansion
from grewpy_srl.language.faults import each
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.names import rule_errors
from grewpy_srl.language.packages import Package
from grewpy_srl.resources import is_shipped

MAX_NESTING = 50
MAX_LINKS = 5000
CHANGES = ("amend rule", "replace rule", "remove rule", "remove package")
_SELF_CONTAINED = (
    *("rule", "words", "labels", "pattern", "table", "class", "amend", "define", "sense", "numbers"),
    *CHANGES,
)


@dataclass
class Tree:
    """The packages of a rule set, and its declarations for the verb lexicon."""

    loader: Loader
    root: Package = field(default_factory=Package)
    lexicon: list[s.LexiconDeclaration] = field(default_factory=list)
    _word_sets: Deferred[list[s.WordSet]] = field(default_factory=lambda: Deferred([], s.File))
    _patterns: Deferred[list[s.NamedPattern]] = field(default_factory=lambda: Deferred([], s.File))
    tables: list[s.LexiconPart] = field(default_factory=list)
    broken: list[s.Broken] = field(default_factory=list)
    """The declarations that cannot be read or followed. Only while errors are gathered does loading get past them."""
    faulty: list[s.Rule] = field(default_factory=list)
    """The rules that can be read, but were left out for an error."""
    changes: Changes = field(default_factory=Changes)
    _errors: list[RuleError] = field(default_factory=list)
    _links: int = 0

    @property
    def word_sets(self) -> list[s.WordSet]:
        return self._word_sets.value

    @property
    def patterns(self) -> list[s.NamedPattern]:
        return self._patterns.value

    @property
    def is_whole(self) -> bool:
        """Whether all names and all strategies are known, though rules or classes may be broken."""
        return all(one.keyword in _SELF_CONTAINED for one in self.broken)

    def cases_beside(self, name: str) -> tuple[s.Rule, ...]:
        """Return, as they are written, all the cases of the rule that a case belongs to."""
        found = self.root.find(name)
        return found[0].rule.value.cases if found and found[0].rule else ()

    def add(self, file: s.File, *, join: bool = False) -> None:
        """Add a file's declarations. With `join`, a package that exists already is reopened."""
        self._make_changes()
        self._declare(self.loader.declarations(file), self.root, (os.path.realpath(file.path),), join)
        if self._errors and self.loader.errors is None:
            self._make_changes(join)  # Loading ends here, so find what else can be found.
            self._finish_rules()
        self._report()

    def finish(self) -> Expansion:
        """Once every file is added, spell out what the rules name, and check them."""
        self._make_changes()
        expansion = self._finish_rules()
        self._errors += expansion.errors if self.is_whole else ()
        if known := self.loader.errors:
            self.lexicon = [one for one in self.lexicon if not any(map(one.at.holds, known))]
        self._report()
        return expansion

    def _report(self) -> None:
        errors = [self.changes.blamed(one) if is_shipped(one.path) else one for one in self._errors]
        self._errors = []
        self.loader.report(sorted(errors, key=lambda error: (error.path, error.line, error.column)))

    def _make_changes(self, knows_all: bool = True) -> None:
        """A file changes its own rules and those of earlier files. A name may be in a part that was not read."""
        self._errors += self.changes.make(self.root, knows_all and self.is_whole)

    def _finish_rules(self) -> Expansion:
        expansion = Expansion(self.word_sets, self.patterns, self.tables, self.broken, self.loader)
        for package, member in list(self.root.walk()):
            if isinstance(member, s.Rule):
                rules = expansion.rules(package.path_of(member.name), member)
                if rules is None:
                    self.faulty.append(member)
                    package.members[member.name] = _stand_in(member.at, member.name)
                    continue
                if member.cases:
                    package.members[member.name] = package = Package(
                        member.name, package, rule=Deferred(member, s.File)
                    )
                for rule in rules:
                    package.members[rule.name] = self._checked(rule, package)
        self.changes.keep_names_of_cases(self.root)
        return expansion

    def _checked(self, rule: s.Rule, package: Package) -> s.Rule | s.Strat:
        known, changes = self.loader.errors, self.changes.of(package.path_of(rule.name))
        # The engine refuses a faulty rule too, but stops at the first. That will do for the shipped ones.
        if known is not None or changes or not is_shipped(rule.at.file.path):
            errors = self._errors_of(rule, package)
            self._errors += errors
            if errors or any(map(rule.at.holds, known or ())):
                self.faulty.append(rule)
                return _stand_in(rule.at, rule.name)
        return rule

    def _errors_of(self, rule: s.Rule, package: Package) -> list[RuleError]:
        try:
            tables = self.loader.tables(rule.lexicons)
        except RuleError as error:
            return each(error)
        key = "errors", rule.at.file.path, package.path_of(rule.name)
        return self.loader.remembered(key, (rule, tables), lambda: rule_errors(rule, tables))

    def _declare(
        self, declarations: Iterable[s.Declaration], into: Package, chain: tuple[str, ...], join: bool
    ) -> None:
        for declaration in declarations:
            match declaration:
                case s.Rule() | s.Strat():
                    if self._claim(declaration.name, declaration.at, into):
                        into.members[declaration.name] = declaration
                case s.RuleChange():
                    self.changes.waiting.append((declaration, into))
                case s.Package():
                    inner = self._package(declaration.name, declaration.at, into, join)
                    self._declare(declaration.declarations, inner, (*chain, ""), join)
                case s.Link(kind="include" | "import"):
                    try:
                        self._follow(declaration, into, chain, join)
                    except RuleError as error:
                        self._pass_over(s.Broken(declaration.at, declaration.kind, "", error), into)
                case s.WordSet():
                    self.word_sets.append(declaration)
                case s.NamedPattern():
                    self.patterns.append(declaration)
                case s.LexiconPart():
                    self.tables.append(declaration)
                case s.Broken():
                    self._pass_over(declaration, into)
                case _:
                    self.lexicon.append(declaration)

    def _pass_over(self, broken: s.Broken, into: Package) -> None:
        """Keep the name of a broken declaration, so that its uses are no errors."""
        self.broken.append(broken)
        self._errors += [broken.error] if broken.error else []
        if broken.keyword in ("rule", "strat") and broken.name:
            into.members.setdefault(broken.name, _stand_in(broken.at, broken.name))
        elif broken.keyword == "class":
            self.lexicon.append(s.Class(broken.at._replace(end=broken.at.start), "class", (broken.name,)))

    def _follow(self, link: s.Link, into: Package, chain: tuple[str, ...], join: bool) -> None:
        if self._links > MAX_LINKS:
            return
        file = self.loader.read(link.path, link.at)
        identity = os.path.realpath(file.path)
        self._links += 1
        if identity in chain:
            raise link.at.error(f"{link.path} includes itself", f"remove this `{link.kind}`")
        if len(chain) > MAX_NESTING or self._links > MAX_LINKS:
            self._links = MAX_LINKS + 1
            raise link.at.error(f"files are nested more than {MAX_NESTING} deep, or number over {MAX_LINKS:,}")
        if link.kind == "import":
            into = self._package(os.path.splitext(link.path)[0], link.at, into, join)
        self._declare(self.loader.declarations(file), into, (*chain, identity), join)

    def _package(self, name: str, at: s.Place, into: Package, join: bool) -> Package:
        existing = into.members.get(name)
        if join and isinstance(existing, Package):
            return existing
        package = Package(name, into)
        if self._claim(name, at, into):
            into.members[name] = package
        return package

    def _claim(self, name: str, at: s.Place, into: Package) -> bool:
        if (other := into.members.get(name)) is not None:
            where = "as a package" if isinstance(other, Package) else f"at {other.at}"
            hint = "the rules, packages and strategies of one package need different names"
            if removal := self.changes.removal(into.path_of(name)):
                where, hint = f"(it is removed at {removal.at})", "write `replace rule` there, or choose another name"
            elif isinstance(other, s.Rule) and other.at.file.path != at.file.path:
                hint = f"choose another name or, to change that rule, write `replace rule {into.path_of(name)}`"
            self._errors.append(at.error(f"`{name}` is already declared {where}", hint))
        return other is None


def _stand_in(at: s.Place, name: str) -> s.Strat:
    """Return a strategy with no result, to bear the name of a rule or a strategy that has an error."""
    return s.Strat(at, name, s.Strategy(at, "Alt", ()))
