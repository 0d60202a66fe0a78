"""The packages of a rule set, in which names are looked up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from grewpy_srl.cache import Deferred
from grewpy_srl.language import syntax as s


@dataclass(eq=False)
class Package:
    """A package's rules, strategies and inner packages, by name."""

    name: str = ""
    parent: Package | None = None
    members: dict[str, s.Rule | s.Strat | Package] = field(default_factory=dict)
    rule: Deferred[s.Rule] | None = None
    """The rule whose cases the members are, as it is written, if this was not written as a package."""

    def path_of(self, name: str) -> str:
        """Return the dotted name of a member."""
        return self._prefix + name

    @cached_property
    def _prefix(self) -> str:
        return self.parent.path_of(f"{self.name}.") if self.parent else ""

    def walk(self) -> Iterator[tuple[Package, s.Rule | s.Strat | Package]]:
        """Yield every declaration below this package, with the package that holds it."""
        for member in self.members.values():
            yield self, member
            if isinstance(member, Package):
                yield from member.walk()

    def rules(self) -> Iterator[str]:
        """Yield the full names of the package's own rules and of their cases, in the order in which they are tried."""
        members = self.members.values()
        for member in members if self.rule else reversed(members):
            if isinstance(member, s.Rule):
                yield self.path_of(member.name)
            elif isinstance(member, Package) and member.rule:
                yield from member.rules()

    def find(self, path: str) -> tuple[Package, s.Rule | s.Strat | Package] | None:
        """Look a dotted name up from here, then from each enclosing package."""
        *packages, last = path.split(".")
        holder: s.Rule | s.Strat | Package | None = self
        for name in packages:
            holder = holder.members.get(name) if isinstance(holder, Package) else None
        if isinstance(holder, Package) and last in holder.members:
            return holder, holder.members[last]
        return self.parent.find(path) if self.parent else None
