"""Load a rule set: follow `include` and `import`, and arrange the declarations in packages."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from grewpy_srl.language import syntax as s
from grewpy_srl.language.files import Files
from grewpy_srl.language.parser import parse_file
from grewpy_srl.language.wordsets import WordSets

MAX_NESTING = 50
MAX_LINKS = 5000


@dataclass(eq=False)
class Package:
    """A package's rules, strategies and inner packages, by name."""

    name: str = ""
    parent: Package | None = None
    members: dict[str, s.Rule | s.Strat | Package] = field(default_factory=dict)

    def path_of(self, name: str) -> str:
        """Return the dotted name of a member."""
        return self.parent.path_of(f"{self.name}.{name}") if self.parent else name

    def walk(self) -> Iterator[tuple[Package, s.Rule | s.Strat | Package]]:
        """Yield every declaration below this package, with the package that holds it."""
        for member in self.members.values():
            yield self, member
            if isinstance(member, Package):
                yield from member.walk()

    def find(self, path: str) -> tuple[Package, s.Rule | s.Strat | Package] | None:
        """Look a dotted name up from here, then from each enclosing package."""
        *packages, last = path.split(".")
        holder: s.Rule | s.Strat | Package | None = self
        for name in packages:
            holder = holder.members.get(name) if isinstance(holder, Package) else None
        if isinstance(holder, Package) and last in holder.members:
            return holder, holder.members[last]
        return self.parent.find(path) if self.parent else None


@dataclass
class Tree:
    """The packages of a rule set, and its declarations for the verb lexicon."""

    files: Files
    root: Package = field(default_factory=Package)
    lexicon: list[s.Class | s.Define | s.Link] = field(default_factory=list)
    word_sets: list[s.WordSet] = field(default_factory=list)
    _links: int = 0

    def add(self, file: s.File, *, join: bool = False) -> None:
        """Add a file's declarations. With `join`, a package that exists already is reopened."""
        self._declare(parse_file(file), self.root, (os.path.realpath(file.path),), join)

    def expand_word_sets(self) -> WordSets:
        """Once every file is added, put the words of each set into the rules that name it."""
        sets = WordSets(self.word_sets)
        for package, member in self.root.walk():
            if isinstance(member, s.Rule):
                package.members[member.name] = member._replace(request=sets.expand(member.request))
        return sets

    def _declare(
        self, declarations: Iterable[s.Declaration], into: Package, chain: tuple[str, ...], join: bool
    ) -> None:
        for declaration in declarations:
            match declaration:
                case s.Rule() | s.Strat():
                    self._claim(declaration.name, declaration.at, into)
                    into.members[declaration.name] = declaration
                case s.Package():
                    inner = self._package(declaration.name, declaration.at, into, join)
                    self._declare(declaration.declarations, inner, (*chain, ""), join)
                case s.Link(kind="include" | "import"):
                    self._follow(declaration, into, chain, join)
                case s.WordSet():
                    self.word_sets.append(declaration)
                case _:
                    self.lexicon.append(declaration)

    def _follow(self, link: s.Link, into: Package, chain: tuple[str, ...], join: bool) -> None:
        file = self.files.read(link.path, link.at)
        identity = os.path.realpath(file.path)
        self._links += 1
        if identity in chain:
            raise link.at.error(f"{link.path} includes itself", f"remove this `{link.kind}`")
        if len(chain) > MAX_NESTING or self._links > MAX_LINKS:
            raise link.at.error(f"files are nested more than {MAX_NESTING} deep, or number over {MAX_LINKS:,}")
        if link.kind == "import":
            into = self._package(os.path.splitext(link.path)[0], link.at, into, join)
        self._declare(parse_file(file), into, (*chain, identity), join)

    def _package(self, name: str, at: s.Place, into: Package, join: bool) -> Package:
        existing = into.members.get(name)
        if join and isinstance(existing, Package):
            return existing
        self._claim(name, at, into)
        package = into.members[name] = Package(name, into)
        return package

    def _claim(self, name: str, at: s.Place, into: Package) -> None:
        if (other := into.members.get(name)) is not None:
            where = "as a package" if isinstance(other, Package) else f"at {other.at}"
            hint = "the rules, packages and strategies of one package need different names"
            raise at.error(f"`{name}` is already declared {where}", hint)
