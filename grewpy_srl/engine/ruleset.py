"""A loaded rule set: its rules, and its strategies ready to run."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from grewpy_srl.cache import Deferred
from grewpy_srl.engine.commands import fields_read
from grewpy_srl.engine.compiler import Compiler
from grewpy_srl.engine.needs import Readiness
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.run import CountedRun, Run
from grewpy_srl.engine.runtime import Failure
from grewpy_srl.engine.strategies import Strategy
from grewpy_srl.errors import RewriteError, RuleError, did_you_mean
from grewpy_srl.graph import CONFIGS, Config, Graph
from grewpy_srl.graph.features import COLUMN_FEATURES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.expansion import Expansion
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.names import features_tested
from grewpy_srl.language.packages import Package
from grewpy_srl.language.tables import Table
from grewpy_srl.language.tree import Tree

if TYPE_CHECKING:
    from grewpy_srl.graph.network import NetworkGraph


class _Loaded:
    """All of a rule set that follows from its files, and so can be cached."""

    def __init__(self, loader: Loader, path: str, extra: Iterable[str], config: Config, safe: bool) -> None:
        self.tree, self.config = Tree(loader), config
        self.tree.add(loader.read(path))
        own = {package.path_of(member.name) for package, member in self.tree.root.walk()}
        for other in extra:
            self.tree.add(loader.read(other), join=True)
        self.shared = Deferred(self.tree.finish(), s.File, Table, Loader)
        self.rules: dict[str, Rule] = {}
        self.names: list[str] = []
        self.extra_rules: list[Rule] = []
        for package, member in self.tree.root.walk():
            self.names.append(name := package.path_of(member.name))
            if isinstance(member, s.Rule):
                # An editor's session keeps a rule that has not changed, with its compiled pattern.
                inputs = member, config, safe, loader.tables(member.lexicons)
                make = partial(Rule, name, member, config, inputs[-1], safe)
                self.rules[name] = loader.remembered(("rule", member.at.file.path, name), inputs, make)
                # The tree keeps only its heading, and so is quick to get from the cache.
                package.members[member.name] = s.Rule(member.at, member.name, s.Request(()), ())
                if (name.rpartition(".")[0] if package.rule else name) not in own:
                    self.extra_rules.append(self.rules[name])


class RuleSet:
    """The rules and strategies of a rule file, with all that it includes."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        config: str = "ud",
        *,
        extra: Iterable[str | os.PathLike[str]] = (),
        disable: Iterable[str] = (),
        loader: Loader | None = None,
        safe_commands: bool = False,
        max_rules: int | None = None,
    ) -> None:
        """Load a rule file. Packages in the `extra` files join those of the same name.

        With `safe_commands`, a command with nothing to do is an error. `max_rules` limits the steps on a sentence.
        """
        self.safe_commands, self.max_rules = safe_commands, max_rules
        self.path, self.config, self.loader = str(path), CONFIGS[config], loader or Loader()
        self.extra = tuple(map(str, extra))
        load = partial(_Loaded, self.loader, self.path, self.extra, self.config, safe_commands)
        name = f"rule set {self.path, self.extra, self.config.name, safe_commands}"
        loaded, stamp = (load(), None) if self.path.endswith(">") else self.loader.cached(name, load)
        self.tree, self.rules, self.names = loaded.tree, loaded.rules, loaded.names
        self._cache_key = (name, stamp) if stamp else None
        if stamp:
            for rule in self.rules.values():
                rule.keep_functions(f"{name} {rule.name}", stamp)
        self.extra_rules, self._loaded = loaded.extra_rules, loaded
        self.disabled: set[str] = set()
        self._strategies: dict[str, tuple[Strategy, Compiler]] = {}
        self.switch_off(disable)

    @property
    def shared(self) -> Expansion:
        """The sets, the named patterns and the tables."""
        return self._loaded.shared.value

    @classmethod
    def from_text(cls, text: str, config: str = "ud") -> RuleSet:
        """Load rules from a string."""
        return cls("<rules>", config, loader=Loader({"<rules>": text}))

    def __reduce__(self) -> tuple[Any, ...]:
        options = {"extra": self.extra, "disable": tuple(self.disabled), "loader": self.loader}
        limits = {"safe_commands": self.safe_commands, "max_rules": self.max_rules}
        return _rebuild, (self.path, self.config.name, options | limits)

    def run(self, graph: Graph, strategy: str = "main") -> list[NetworkGraph]:
        """Return the graphs that a strategy makes of a graph, which is itself left as it is."""
        return [run.graph.copy() for run in self.results(graph.copy(), strategy)]

    def results(self, graph: Graph, strategy: str = "main") -> Iterator[Run]:
        """Rewrite a graph in place, and yield the run each time that the graph is one of the results."""
        return self.resume(Run(graph) if self.max_rules is None else CountedRun(graph, self.max_rules), strategy)

    def resume(self, run: Run, strategy: str) -> Iterator[Run]:
        """The same as `results`, on a run that may have taken steps already."""
        if run.graph.config is not self.config:
            cause = f"the rules use the `{self.config.name}` labels and the graph `{run.graph.config.name}`"
            raise RuleError(cause, self.path, hint="read the graph with the rules' `config`")
        compiled, compiler = self._compiled(strategy)
        try:
            run.ready = Readiness(compiler.needs, run.graph, all_met=run.on_visit is not None)
            for _ in compiled.results(run) if compiled.is_function else compiled.distinct_results(run):
                yield run
        except Failure as failure:
            raise run.error(failure) from None
        except RecursionError:
            cause = f"`{strategy}` calls itself without end, or too deeply, on {run.graph.name_in_messages}"
            raise RewriteError(cause, self.path, hint="repeat a strategy with Onf or Iter") from None

    def strategy(self, name: str) -> Strategy:
        """Return a named strategy, rule or package, or one written out such as `Onf(passive)`."""
        return self._compiled(name)[0]

    def _compiled(self, name: str) -> tuple[Strategy, Compiler]:
        if name not in self._strategies:
            compiler = Compiler(self.rules, self.disabled, self.config, self._cache_key)
            if "(" in name or name == "Empty":
                written = Tree(self.loader)
                written.add(s.File("<strategy>", f"strat s {{ {name} }}"))
                body = written.root.members["s"]
                assert isinstance(body, s.Strat)
                self._strategies[name] = compiler.compile(body.body, self.tree.root), compiler
            elif found := self.tree.root.find(name):
                self._strategies[name] = compiler.member(*found), compiler
            else:
                hint = did_you_mean(name, self.names) or f"declare one, as in: strat {name} {{ Onf(my_package) }}"
                raise RuleError(f"there is no strategy `{name}`", self.path, hint=hint)
        return self._strategies[name]

    def without(self, rules: Iterable[Rule]) -> RuleSet:
        """Return a rule set that shares its rules with this one, and has some more of them disabled."""
        other = RuleSet.__new__(RuleSet)
        vars(other).update(vars(self), disabled=self.disabled | {rule.name for rule in rules}, _strategies={})
        return other

    def switch_off(self, names: Iterable[str], also_known: Iterable[str] = ()) -> None:
        """Disable rules and packages. `also_known` has more names that a misspelt one may be meant for."""
        self.disabled.update(rule.name for name in names for rule in self.rules_named(name, also_known))
        self._strategies.clear()

    def rules_named(self, name: str, also_known: Iterable[str] = ()) -> list[Rule]:
        """Return the rules that are, or lie in a package that is, called so. Outer package names may be left out."""
        found = [rule for full, rule in self.rules.items() if f".{name}." in f".{full}."]
        if not found and not any(f".{full}".endswith(f".{name}") for full in self.names):
            known = [*also_known, *self.names, *(full.rpartition(".")[2] for full in self.names)]
            hint = did_you_mean(name, known) or "if it is in a file of your own, name that file too"
            raise RuleError(f"there is no rule or package `{name}`", self.path, hint=hint)
        return found

    def reachable(self, *strategies: str) -> set[str]:
        """Return the names of the rules that these strategies, or else all top-level ones, can run."""
        root = self.tree.root
        starts = strategies or [name for name, member in root.members.items() if isinstance(member, s.Strat)]
        stack, seen = [root.find(name) for name in starts], set()
        while stack:
            if found := stack.pop():
                package, member = found
                if (name := package.path_of(member.name)) not in seen:
                    seen.add(name)
                    if isinstance(member, s.Strat):
                        stack += [package.find(part.name) for part in member.body.walk() if part.parts is None]
                    elif isinstance(member, Package):
                        seen.update(member.rules())
        return seen & self.rules.keys()

    def reverse_order(self) -> None:
        """From now on try each package's rules from the first to the last, to show whether their order matters."""
        self._strategies.clear()
        for package in [self.tree.root, *(one for _, one in self.tree.root.walk() if isinstance(one, Package))]:
            if not package.rule:
                package.members = dict(reversed(package.members.items()))

    @cached_property
    def uses_attributes(self) -> bool:
        """Whether any rule reads or writes FEATS or MISC, which otherwise need no parsing."""
        for rule in self.rules.values():
            commands = rule.syntax.commands
            fields = [*fields_read(commands), *(c.field for c in commands if isinstance(c, s.SetFeature))]
            names = {name for owner, name in fields if owner not in rule.pattern.scope.edges}
            # MISC can hold `wordform`, which the writer compares with `form`.
            if names - {"lemma", "upos", "xpos"} or any(isinstance(c, s.JoinFeats) for c in commands):
                return True
            if features_tested(rule.syntax.request) - (COLUMN_FEATURES - {"wordform"}):
                return True
        return False


def _rebuild(path: str, config: str, options: dict[str, Any]) -> RuleSet:
    return RuleSet(path, config, **options)
