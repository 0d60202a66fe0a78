"""A rule: a pattern and its commands. Both are checked at once, and compiled when first needed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import Any, Literal

from grewpy_srl.cache import Deferred, Memo, cached
from grewpy_srl.engine.cases import pays_to_join, search_of_cases, tables_of_cases
from grewpy_srl.engine.code import Code, Program
from grewpy_srl.engine.commands import Perform, compile_commands, fields_read
from grewpy_srl.engine.pattern import Binding, Pattern, unless_too_many
from grewpy_srl.engine.runtime import MAX_MATCHES
from grewpy_srl.engine.triggers import Trigger, changes, concerns, effect_triggers, match_triggers
from grewpy_srl.graph import Config, Graph
from grewpy_srl.graph.graph import CREATE
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import check_commands, check_request
from grewpy_srl.language.tables import Table


class Rule:
    """A rule of a rule set, under its full dotted name."""

    def __init__(self, name: str, syntax: s.Rule, config: Config, tables: dict[str, Table], safe: bool = False) -> None:
        self.name, self.at, self.config, self.safe = name, syntax.at, config, safe
        self._syntax, self.tables = Deferred(syntax, s.File), tables
        self._cache_key: tuple[str, str] | None = None
        check_commands(syntax.commands, check_request(syntax.request, self.tables))
        self.cells = [field for field in fields_read(syntax.commands) if self.pattern.scope.is_table(field.owner)]
        self._tested = self.pattern.tested
        cases = syntax.whole.cases if syntax.whole and pays_to_join(syntax.whole, tables) else ()
        self.cases = tuple(name.removesuffix(syntax.name) + one.name for one in cases)
        """If this is the last of some cases that are searched together, the names of them all."""
        self.has_commands = bool(syntax.commands)
        self.features_set = tuple(c.field.name for c in syntax.commands if isinstance(c, s.SetFeature))
        self.adds_nodes = any(isinstance(c, s.NodeCommand) and c.kind == "add_node" for c in syntax.commands)
        # A safe rule that leaves its match standing must be tried again, and fail.
        effects = None if safe else effect_triggers(syntax.commands, self.pattern.scope)
        self.woken_by = changes(match_triggers(syntax.request), config)
        """The changes that can give it a new match."""
        self.revived_by = None if effects is None else changes(effects, config)
        """Those that can give it more to do on a match where its work is done. None means any."""

    def __getstate__(self) -> dict[str, Any]:
        """A short run needs few of the rules, so all that follows from the syntax is left to be made again."""
        return {name: value for name, value in vars(self).items() if not hasattr(Rule, name)}

    @property
    def syntax(self) -> s.Rule:
        """The rule with all that it names spelled out."""
        return self._syntax.value

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern(self.syntax.request, self.config, self.tables)

    def keep_functions(self, name: str, content: str) -> None:
        """Have its functions cached on disk, so that a later run need not even unpickle its syntax."""
        self._cache_key = name, content
        vars(self).pop("pattern", None)

    @cached_property
    def search(self) -> Callable[[Graph], list[Binding] | Literal[True]]:
        """Return the matches in no particular order, or True if there are too many to list."""
        return self._program("search", lambda: self.pattern.search_program(Code(), unless_too_many())).function(
            self.tables.values()
        )

    @cached_property
    def search_cases(self) -> Callable[[Graph], list[tuple[int, Binding]] | Literal[True]]:
        """Of a last case: the same for all the cases, each match after its case's rank."""
        tables = tables_of_cases(self.tables)
        program = self._program("cases", lambda: search_of_cases(self.syntax.whole or self.syntax, self.config, tables))
        return program.function(tables.values())

    @cached_property
    def holds(self) -> Callable[[Graph, Binding], object]:
        """Say whether an earlier match still is one."""
        return self._program("holds", lambda: self.pattern.holds_program()).function(self.tables.values())

    @cached_property
    def perform(self) -> Perform:
        """The commands, as one function."""
        return self._program("perform", self._compile_commands).function()

    def batches(self, graph: Graph) -> Iterator[list[Binding]]:
        """Yield all the matches, as `Pattern.batches` does."""
        found = self.search(graph)
        return self.pattern.batches(graph) if found is True else iter([sorted(found)] if found else ())

    def _compile_commands(self) -> Program:
        return compile_commands(self.syntax.commands, self.pattern, self.cells, self.safe)

    def _program(self, kind: str, make: Callable[[], Program]) -> Program:
        return cached(f"{self._cache_key[0]} {kind}", self._cache_key[1], make) if self._cache_key else make()

    @cached_property
    def _triggers_of(self) -> Memo[tuple[int, str], set[Trigger]]:
        return Memo(self._find_triggers)

    @cached_property
    def _choices(self) -> Memo[tuple[frozenset[int], ...], list[tuple[str, ...]]]:
        return Memo(self._find_choices, 2000)

    def choices(self, binding: Binding) -> list[tuple[str, ...]]:
        """Return the distinct values that the commands can read from the lexicons, the smallest first."""
        return self._choices[binding[len(binding) - len(self._tested) :]]

    def _find_choices(self, rows_left: tuple[frozenset[int], ...]) -> list[tuple[str, ...]]:
        options, left = [], dict(zip(self._tested, rows_left, strict=True))
        for name in dict.fromkeys(cell.owner for cell in self.cells):
            table, cells = self.tables[name], [cell for cell in self.cells if cell.owner == name]
            rows = left.get(name, range(table.size))
            columns = [table.fields.index(cell.name) for cell in cells]
            distinct = {tuple(table.rows[row][column] for column in columns) for row in rows}
            options.append([dict(zip(cells, values, strict=True)) for values in distinct])
        return sorted(
            tuple(next(row[cell] for row in rows if cell in row) for cell in self.cells) for rows in product(*options)
        )

    def add_matches_since(self, graph: Graph, mark: int, queue: list[Binding]) -> bool:
        """Add to a sorted queue the matches that the changes since a mark may have created or revived.

        Only the nodes that changed are looked at. Return False if the whole sentence must be searched.
        """
        changes = graph.journal[mark:]
        if any(change[0] >= CREATE for change in changes):
            return False
        for kind, changed, node, other in changes:
            for trigger in self._triggers_of[kind, changed]:
                ends = ((trigger.node, node), (trigger.target, other))
                given = {name: end for name, end in ends if name and name in self.pattern.nodes}
                if len(given) == 2 and node == other:  # Given nodes are taken to be different.
                    given.popitem()
                found = self.pattern.with_given(*given).search_if_few(graph, *given.values()) if given else True
                if found is True or len(queue) > MAX_MATCHES:
                    return False
                for binding in found:
                    place = bisect_left(queue, binding)
                    if queue[place : place + 1] != [binding]:
                        queue.insert(place, binding)
        return True

    def _find_triggers(self, change: tuple[int, str]) -> set[Trigger]:
        kind, changed = change
        effects = effect_triggers(self.syntax.commands, self.pattern.scope)
        triggers = [*match_triggers(self.syntax.request), *(effects or ())]
        return {one for one in triggers if one.kind == kind and concerns(one.subject, changed, self.pattern.config)}
