"""From a strategy as it is written to one that runs, with the needs of just the rules that it can reach."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property, partial

from grewpy_srl.cache import cached, digest
from grewpy_srl.engine import strategies
from grewpy_srl.engine.needs import Needs
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.strategies import Strategy
from grewpy_srl.errors import did_you_mean
from grewpy_srl.graph import Config
from grewpy_srl.language import syntax as s
from grewpy_srl.language.packages import Package

Member = s.Rule | s.Strat | Package

_COMBINATORS = {name: getattr(strategies, name) for name in ("Seq", "Alt", "If", "Try", "Pick", "Iter")}
_MAX_CHAIN = 100


class Compiler:
    """Compiles the one strategy that a run starts from, and all that it names."""

    def __init__(
        self, rules: Mapping[str, Rule], disabled: Collection[str], config: Config, cache_key: tuple[str, str] | None
    ) -> None:
        self._rules, self._disabled, self._config, self._cache_key = rules, disabled, config, cache_key
        self._used: set[str] = set()
        self._named: dict[str, Strategy] = {}
        self._building: list[str] = []

    @cached_property
    def needs(self) -> Needs:
        """Those of all the rules that were compiled. The fewer they are, the shorter the numbers that hold them."""
        names = [name for name in self._rules if name in self._used]
        make = partial(Needs, map(self._rules.__getitem__, names), self._config)
        return cached(f"{self._cache_key[0]} {digest(*names)}", self._cache_key[1], make) if self._cache_key else make()

    def member(self, package: Package, member: Member) -> Strategy:
        name = package.path_of(member.name)
        if isinstance(member, s.Strat):
            if name not in self._named:
                if len(self._building) > _MAX_CHAIN:
                    raise member.at.error(f"strategies refer to one another more than {_MAX_CHAIN} levels deep")
                self._building.append(name)
                try:
                    self._named[name] = self.compile(member.body, package)
                except RecursionError:
                    raise member.at.error("strategies are nested too deeply") from None
                finally:
                    self._building.pop()
            return self._named[name]
        names = [
            own for own in (member.rules() if isinstance(member, Package) else [name]) if own not in self._disabled
        ]
        self._used.update(names)
        return strategies.Rules([self._rules[own] for own in names], lambda: self.needs)

    def compile(self, syntax: s.Strategy, package: Package) -> Strategy:
        if syntax.parts is None:
            found = package.find(syntax.name)
            if found and found[0].path_of(found[1].name) not in self._building:
                return self.member(*found)
            return strategies.Reference(lambda: self.member(*resolve(syntax, package)))
        parts = [self.compile(part, package) for part in syntax.parts]
        if syntax.name != "Onf":
            combined: Strategy = _COMBINATORS[syntax.name](*parts)
            return combined
        if _is_empty(parts[0]):
            raise syntax.at.error("`Onf(Empty)` would repeat an empty step for ever", "give Onf a rule or a package")
        return strategies.Onf(parts[0], lambda: self.needs)


def resolve(reference: s.Strategy, package: Package) -> tuple[Package, Member]:
    """Return what a name in a strategy stands for, and the package that holds it."""
    found = package.find(reference.name)
    if found is None:
        root = package
        while root.parent:
            root = root.parent
        names = (holder.path_of(member.name) for holder, member in root.walk())
        hint = did_you_mean(reference.name, [*names, *package.members, "Empty"])
        raise reference.at.error(f"unknown rule, package or strategy `{reference.name}`", hint)
    return found


def _is_empty(strategy: Strategy) -> bool:
    if isinstance(strategy, strategies.Seq):
        return all(map(_is_empty, strategy.parts))
    return hasattr(strategy, "inner") and _is_empty(strategy.inner)
