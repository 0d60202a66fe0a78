"""A rule: a pattern and its commands. Both are checked at once, and compiled when first needed."""

from __future__ import annotations

from functools import cached_property
from itertools import product

from grewpy_srl.engine.commands import Perform, compile_commands, fields_read
from grewpy_srl.engine.pattern import Binding, Pattern, Trigger
from grewpy_srl.graph import Config
from grewpy_srl.graph.graph import GAIN, LINK, LOSE, UNLINK
from grewpy_srl.language import syntax as s
from grewpy_srl.language.files import Files, read_tables
from grewpy_srl.language.names import check_commands, check_request


class Rule:
    def __init__(self, name: str, syntax: s.Rule, config: Config, files: Files) -> None:
        self.name, self.syntax, self.at = name, syntax, syntax.at
        self.tables = read_tables(syntax.lexicons, files)
        check_commands(syntax.commands, check_request(syntax.request, self.tables))
        self.pattern = Pattern(syntax.request, config, self.tables)
        self.cells = [field for field in fields_read(syntax.commands) if self.pattern.scope.is_table(field.owner)]
        self.adds_nodes = any(isinstance(c, s.NodeCommand) and c.kind == "add_node" for c in syntax.commands)

    @cached_property
    def perform(self) -> Perform:
        return compile_commands(self.syntax.commands, self.pattern, self.cells)

    def choices(self, binding: Binding) -> list[tuple[str, ...]]:
        """Return the distinct values that the commands can read from the lexicons, the smallest first."""
        options = []
        for (name, table), rows in zip(self.tables.items(), binding[len(self.pattern.names) :], strict=True):
            cells = [cell for cell in self.cells if cell.owner == name]
            columns = [table.fields.index(cell.name) for cell in cells]
            distinct = {tuple(table.rows[row][column] for column in columns) for row in rows}
            options.append([dict(zip(cells, values, strict=True)) for values in distinct])
        return sorted(
            tuple(next(row[cell] for row in rows if cell in row) for cell in self.cells) for rows in product(*options)
        )

    def revivers(self) -> list[Trigger] | None:
        """Return the changes after which a match that changed nothing may change something. None means any."""
        triggers: list[Trigger] = []
        new_edges = set()
        for command in self.syntax.commands:
            match command:
                case s.AddEdge(label=str(label)):
                    triggers.append((UNLINK, s.LabelTest((label,))))
                case s.DelEdge():
                    triggers.append((LINK, s.LabelTest((command.label,))))
                case s.AddEdge(name=str(name)):
                    new_edges.add(name)
                    triggers.append((UNLINK, s.LabelTest()))
                case s.SetFeature(field=(owner, "label")) if owner in new_edges:
                    new_edges.remove(owner)
                case s.SetFeature() if command.field.owner in self.pattern.scope.nodes:
                    triggers.append((LOSE if command.items else GAIN, command.field.name))
                case _:
                    return None
        # Two commands that undo each other change nothing only as long as everything else stays as it is.
        subjects = [subject if isinstance(subject, str) else kind for kind, subject in triggers if kind != UNLINK]
        if len(set(subjects)) < len(subjects) or (LINK in subjects and len(subjects) < len(triggers)):
            return None
        read = [field.name for field in fields_read(self.syntax.commands)]
        return triggers + [(kind, name) for name in read for kind in (GAIN, LOSE)]
