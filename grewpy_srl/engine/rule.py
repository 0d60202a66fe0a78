"""A rule: a pattern and its commands. Both are checked at once, and compiled when first needed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from itertools import product

from grewpy_srl.cache import Memo
from grewpy_srl.engine.commands import Perform, compile_commands, fields_read
from grewpy_srl.engine.pattern import Binding, Pattern
from grewpy_srl.engine.runtime import MAX_MATCHES
from grewpy_srl.engine.triggers import Trigger, concerns, effect_triggers, match_triggers
from grewpy_srl.graph import Config, Graph
from grewpy_srl.graph.graph import CREATE
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import check_commands, check_request
from grewpy_srl.language.tables import Table


class Rule:
    """A rule of a rule set, under its full dotted name."""

    def __init__(
        self, name: str, syntax: s.Rule, config: Config, tables: Mapping[str, Table], safe: bool = False
    ) -> None:
        self.name, self.syntax, self.at, self.safe = name, syntax, syntax.at, safe
        self.tables = tables
        check_commands(syntax.commands, check_request(syntax.request, self.tables))
        self.pattern = Pattern(syntax.request, config, self.tables)
        self.cells = [field for field in fields_read(syntax.commands) if self.pattern.scope.is_table(field.owner)]
        self.adds_nodes = any(isinstance(c, s.NodeCommand) and c.kind == "add_node" for c in syntax.commands)
        self.match_triggers = list(match_triggers(syntax.request))
        # A safe rule that leaves its match standing must be tried again, and fail.
        self.effect_triggers = None if safe else effect_triggers(syntax.commands, self.pattern.scope)
        self._triggers_of = Memo(self._find_triggers)
        self._choices = Memo(self._find_choices, 2000)

    @cached_property
    def perform(self) -> Perform:
        """The commands, as one function."""
        return compile_commands(self.syntax.commands, self.pattern, self.cells, self.safe)

    def choices(self, binding: Binding) -> list[tuple[str, ...]]:
        """Return the distinct values that the commands can read from the lexicons, the smallest first."""
        return self._choices[binding[len(self.pattern.names) :]]

    def _find_choices(self, rows_left: tuple[frozenset[int], ...]) -> list[tuple[str, ...]]:
        options = []
        for (name, table), rows in zip(self.tables.items(), rows_left, strict=True):
            cells = [cell for cell in self.cells if cell.owner == name]
            columns = [table.fields.index(cell.name) for cell in cells]
            distinct = {tuple(table.rows[row][column] for column in columns) for row in rows} if cells else {()}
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
        triggers = [*self.match_triggers, *(self.effect_triggers or ())]
        return {one for one in triggers if one.kind == kind and concerns(one.subject, changed, self.pattern.config)}
