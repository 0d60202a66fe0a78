"""A rule's commands as one Python function."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from grewpy_srl.engine import runtime, safety
from grewpy_srl.engine.code import Code, Program
from grewpy_srl.engine.conditions import Conditions
from grewpy_srl.engine.pattern import Binding, Pattern
from grewpy_srl.graph import Graph
from grewpy_srl.graph.features import NUMERIC_NAMES
from grewpy_srl.language import syntax as s

Perform = Callable[[Graph, Binding, tuple[str, ...]], None]


def fields_read(commands: Sequence[s.Command]) -> list[s.Field]:
    """Return the features and lexicon fields that assignments read."""
    items = (item.value for command in commands if isinstance(command, s.SetFeature) for item in command.items)
    return list(dict.fromkeys(value for value in items if isinstance(value, s.Field)))


def compile_commands(
    commands: Sequence[s.Command], pattern: Pattern, cells: Sequence[s.Field], safe: bool = False
) -> Program:
    """Compile a function of a graph, a match, and a value for each of the lexicon fields in `cells`.

    If it is `safe`, a command with nothing to do fails.
    """
    compiler = _Compiler(pattern, cells, safe)
    lines = [pattern.unpack(compiler.conditions)]
    for command, following in zip(commands, [*commands[1:], None], strict=False):
        lines += compiler.lines(command, following)
    return compiler.code.program(["m", "cells"], lines)


class _Compiler:
    def __init__(self, pattern: Pattern, cells: Sequence[s.Field], safe: bool) -> None:
        self.code, self.config, self.cells, self.safe = Code(), pattern.config, cells, safe
        self.scope = pattern.scope.extended(())
        self.conditions = Conditions(self.code, self.config, self.scope)
        self.variables = self.conditions.variables
        self.unlabelled = ""  # a new edge that the next command labels: it is added then, not added and relabelled

    def lines(self, command: s.Command, following: s.Command | None) -> Iterator[str]:
        constant, variables = self.code.constant, self.variables
        match command:
            case s.AddEdge(name=str(name)):
                self.scope.edges[name], variables[name] = (command.source, command.target), self.code.fresh("e")
                yield f"{variables[name]} = {constant(self.config.label({}))}"
                yield from self._link(name, command, following)
            case s.MoveEdge(name=name):
                yield from self._unlink(name, command)
                self.scope.edges[name] = command.source, command.target
                yield from self._link(name, command, following)
            case s.AddEdge() | s.DelEdge():
                label = self._label(command.label, command.at)
                edge = f"{variables[command.source]}, {label}, {variables[command.target]}"
                exists = self.code.call(safety.has_edge, "g", edge)
                if isinstance(command, s.AddEdge):
                    yield from self._refuse_if(exists, command, "the edge is there already")
                    yield f"g.link({edge})"
                else:
                    yield from self._refuse_if(f"not {exists}", command, "there is no such edge")
                    yield f"g.unlink({edge})"
            case s.DelNamedEdge():
                yield from self._unlink(command.name, command)
                del self.scope.edges[command.name]
            case s.Shift():
                ends = variables[command.source], variables[command.target]
                fits = constant(self.conditions.labels(command.test))
                fixed = "(" + "".join(variables[node] + ", " for node in self.scope.nodes) + ")"
                for shift, edges in ((runtime.shift_out, "D"), (runtime.shift_in, "H")):
                    if command.kind in ("shift", shift.__name__):
                        duplicates = self.code.call(safety.shift_duplicates, edges, *ends, fits, fixed)
                        yield from self._refuse_if(duplicates, command, "the shift would duplicate an edge")
                        yield self.code.call(shift, "g", *ends, fits, fixed)
            case s.NodeCommand():
                yield from self._node(command)
            case s.SetFeature():
                yield from self._assign(command)
            case s.JoinFeats():
                wanted = constant(runtime.regex_test(command.regex) if command.regex else bool)
                ends = variables[command.source], variables[command.target]
                has_feats = self.code.call(safety.has_feats, "g", ends[0], wanted)
                yield from self._refuse_if(f"not {has_feats}", command, "there is no feature to copy")
                yield self.code.call(runtime.join_feats, "g", *ends, constant(command), wanted)

    def _link(self, name: str, command: s.Command, following: s.Command | None) -> Iterator[str]:
        is_labelled = isinstance(following, s.SetFeature) and following.field == (name, "label")
        if following and is_labelled and (not self.safe or following.at == command.at):
            self.unlabelled = name
        else:
            yield from self._refuse_if(self._exists(name), command, "the edge is there already")
            yield self._edge("link", name)

    def _unlink(self, name: str, command: s.Command) -> Iterator[str]:
        yield from self._refuse_if(f"not {self._exists(name)}", command, "there is no such edge")
        yield self._edge("unlink", name)

    def _refuse_if(self, condition: str, command: s.Command, cause: str) -> Iterator[str]:
        if self.safe:
            refusal = self.code.call(safety.refuse, self.code.constant(command.at), self.code.constant(cause))
            yield f"if {condition}: {refusal}"

    def _exists(self, name: str, label: str = "") -> str:
        """Test for a named edge, or for one with its ends and another label."""
        source, target = (self.variables[end] for end in self.scope.edges[name])
        return self.code.call(safety.has_edge, "g", source, label or self.variables[name], target)

    def _edge(self, action: str, name: str) -> str:
        source, target = (self.variables[end] for end in self.scope.edges[name])
        return f"g.{action}({source}, {self.variables[name]}, {target})"

    def _label(self, label: str | tuple[tuple[str, str | s.Field], ...], at: s.Place) -> str:
        constant = self.code.constant
        if isinstance(label, str):
            return constant(self.config.canonical[label])
        result = constant(self.config.label({name: value for name, value in label if isinstance(value, str)}))
        for name, value in label:
            if isinstance(value, s.Field):
                result = f"{constant(self.config.changed)}[{result}, {constant(name)}, {self._read(value, at)}]"
        return result

    def _node(self, command: s.NodeCommand) -> Iterator[str]:
        if command.kind == "add_node":
            self.scope.nodes.append(command.node)
            self.variables[command.node] = self.code.fresh("n")
            yield f"{self.variables[command.node]} = g.create_node()"
        node = self.variables[command.node]
        if command.kind == "unorder":
            yield from self._refuse_if(f"not g.is_ordered({node})", command, "the node is unordered already")
        if command.neighbour:
            place = self.variables[command.neighbour], str(command.after), self.code.constant(command.at)
            yield self.code.call(runtime.insert, "g", node, *place)
        elif command.kind != "add_node":
            yield f"g.{'unplace' if command.kind == 'unorder' else 'destroy_node'}({node})"

    def _assign(self, command: s.SetFeature) -> Iterator[str]:
        (owner, name), constant = command.field, self.code.constant
        variable, value = self.variables[owner], self._value(command)
        if owner not in self.scope.edges:
            if not command.items:
                yield from self._refuse_if(
                    f"{constant(name)} not in F[{variable}]", command, "there is no such feature"
                )
            yield f"g.set_feature({variable}, {constant(name)}, {value})"
            return
        copied = command.items[0].value if len(command.items) == 1 and not command.items[0].slice else None
        if name != "label":
            label = f"{constant(self.config.changed)}[{variable}, {constant(name)}, {value}]"
        elif isinstance(copied, s.Field) and copied.owner in self.scope.edges and copied.name == "label":
            label = self.variables[copied.owner]
        else:
            label = f"{constant(self.config.canonical)}[{value}]"
        if owner != self.unlabelled:
            yield from self._refuse_if(f"{label} == {variable}", command, "the label stays as it is")
        yield from self._refuse_if(self._exists(owner, label), command, "an edge with the new label is there already")
        if owner == self.unlabelled:
            self.unlabelled = ""
            yield from (f"{variable} = {label}", self._edge("link", owner))
        else:
            source, target = (self.variables[end] for end in self.scope.edges[owner])
            yield f"{variable} = {self.code.call(runtime.relabel, 'g', source, variable, label, target)}"

    def _value(self, command: s.SetFeature) -> str:
        code, at, parts = self.code, self.code.constant(command.at), []
        for value, bounds in command.items:
            part = code.constant(value) if isinstance(value, str) else self._read(value, command.at)
            is_number = isinstance(value, s.Field) and value.name in NUMERIC_NAMES and value not in self.cells
            if is_number and (bounds or len(command.items) > 1):
                part = code.call(runtime.refuse, at, code.constant("a number cannot be concatenated or sliced"))
            parts.append(f"{part}[{code.constant(slice(*bounds))}]" if bounds else part)
        if not parts:
            return "None"
        text = code.call(runtime.bounded, f"''.join(({', '.join(parts)}))", at) if len(parts) > 1 else parts[0]
        name = command.field.name
        return code.call(runtime.numeric, text, code.constant(name), at) if name in NUMERIC_NAMES else text

    def _read(self, field: s.Field, at: s.Place) -> str:
        if field in self.cells:
            return f"cells[{self.cells.index(field)}]"
        value = self.conditions.value(field)
        return self.code.call(runtime.present, value, self.code.constant(field), self.code.constant(at))
