"""Clustering keys. A key gives each match one text, or None."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from grewpy_srl.engine import runtime
from grewpy_srl.engine.pattern import Binding, Pattern
from grewpy_srl.engine.requests import checked
from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.graph import Graph
from grewpy_srl.graph.features import NUMERIC_NAMES, normalised
from grewpy_srl.graph.structure import MEASURES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.parser import parse_key

if TYPE_CHECKING:
    from lark import Tree

    from grewpy_srl.engine.ruleset import RuleSet

Key = Callable[[Graph, Binding], str | None]

UNDEFINED = "__undefined__"
_DISTANCES = ("delta", "length")
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")


def compile_key(text: str, pattern: Pattern, rules: RuleSet | None = None) -> Key:
    """Return a key as a function of a graph and a match of the pattern."""
    parsed = parse_key(text)
    if not isinstance(parsed, s.Filter):
        return _Compiler(text, pattern).compile(parsed)
    # Of the pattern only the names are needed. As a `without`, the key may contradict itself.
    nodes = (s.NodeClause(parsed.at, name, ((),)) for name in pattern.nodes)
    named = (one for one in pattern.request.clauses if isinstance(one, s.EdgeClause) and one.name)
    denial, scope = checked(s.Request((*nodes, *named), (parsed._replace(negated=True),)), parsed.at, rules)
    search = Pattern(denial, pattern.config, scope.tables, pattern.nodes)
    edges = slice(len(pattern.nodes), len(pattern.names))

    def key(graph: Graph, binding: Binding) -> str:
        kept = search.search(graph, *binding[: edges.start])
        return "No" if any(other[edges] == binding[edges] for other in kept) else "Yes"

    return key


class _Compiler:
    """Has a method for each form in grammars/key.lark."""

    def __init__(self, text: str, pattern: Pattern) -> None:
        self.text, self.pattern, self.config = text, pattern, pattern.config
        self.at = s.Place(s.File("<key>", text), 0, len(text))

    def compile(self, tree: Tree[Any]) -> Key:
        key: Key = getattr(self, tree.data)(*tree.children)
        return key

    def feature(self, field: str, *others: str) -> Key:
        owner, _, first = field.partition(".")
        keys = [self._read(owner, str(name)) for name in (first, *others)]
        return lambda graph, binding: next((value for key in keys if (value := key(graph, binding)) is not None), None)

    def cut(self, field: str, *settings: Tree[Any]) -> Key:
        given = {str(one.children[0]): str(one.children[1]) for one in settings}
        texts = {name for name, value in given.items() if value.startswith('"')}
        if given.keys() == {"sep", "index"} and texts == {"sep"}:
            return self._piece(field, re.sub(r'\\(["\\])', r"\1", given["sep"][1:-1]), given["index"])
        if {"gap"} <= given.keys() <= {"gap", "min", "max"} and not texts:
            return self._interval(field, {name: Fraction(value) for name, value in given.items()})
        raise self._bad('write [sep="-", index=0] for a piece, or [gap=10, min=0, max=50] for an interval')

    def measure(self, name: str, *nodes: str) -> Key:
        places = [self._node(node) for node in nodes]
        if name in _DISTANCES and len(places) == 2:
            return self._distance(name, *places)
        if name in MEASURES and len(places) == 1:
            return lambda graph, binding: str(MEASURES[name](graph, binding[places[0]]))
        forms = [*(f"{one}(X,Y)" for one in _DISTANCES), *(f"{one}(X)" for one in MEASURES)]
        raise self._bad("the measures are " + ", ".join(forms))

    def order(self, *names: str) -> Key:
        places = {str(name): self._node(name) for name in names}

        def key(graph: Graph, binding: Binding) -> str | None:
            ordered = [name for name, place in places.items() if graph.is_ordered(binding[place])]
            return " << ".join(sorted(ordered, key=lambda name: graph.position[binding[places[name]]])) or None

        return key

    def relation(self, left: str, arrow: str, right: str) -> Key:
        source, target = self._node(left), self._node(right)
        directions = [("", source, target), ("-", target, source)] if arrow == "<->" else [("", source, target)]

        def key(graph: Graph, binding: Binding) -> str:
            labels = [
                sign + self.config.text(label)
                for sign, start, end in directions
                for label in graph.dependents[binding[start]].get(binding[end], ())
            ]
            return "__multi__" if len(labels) > 1 else labels[0] if labels else "__none__"

        return key

    def several(self, *parts: Tree[Any]) -> Key:
        keys = [self.compile(leaf) for part in parts for leaf in _flattened(part)]
        if len(keys) == 1:
            return keys[0]

        def key(graph: Graph, binding: Binding) -> str:
            values = (one(graph, binding) for one in keys)
            return "(" + ",".join(UNDEFINED if value is None else value for value in values) + ")"

        return key

    def plus(self, left: Tree[Any], right: Tree[Any], sign: int = 1) -> Key:
        first, second = self.compile(left), self.compile(right)
        return lambda *match: str(self._integer(first(*match)) + sign * self._integer(second(*match)))

    def minus(self, left: Tree[Any], right: Tree[Any]) -> Key:
        return self.plus(left, right, -1)

    def _integer(self, value: str | None) -> int:
        if value is None or not _INTEGER.fullmatch(value):
            found = "is undefined" if value is None else f"has the value `{value}`"
            raise runtime.Failure(self.at, f"+ and - need integers, and a part of the key {found}")
        return int(value)

    def _read(self, owner: str, name: str) -> Key:
        if owner == "meta":
            return _file_name if name == "_filename" else lambda graph, _: graph.meta.get(name)
        spell = normalised if name in NUMERIC_NAMES else lambda value: value
        if ends := self.pattern.scope.edges.get(owner):
            edge = self.pattern.names.index(owner)
            if name in _DISTANCES:
                return self._distance(name, *map(self._node, ends))
            if name == "label":
                return lambda _, binding: self.config.text(binding[edge])
            return lambda _, binding: self.config.features[binding[edge]].get(name)
        node = self._node(owner)
        if name == "__out__":
            return lambda graph, binding: str(sum(map(len, graph.dependents[binding[node]].values())))
        return lambda graph, binding: spell(graph.features[binding[node]].get(name))

    def _distance(self, name: str, source: int, target: int) -> Key:
        def key(graph: Graph, binding: Binding) -> str | None:
            delta = graph.position[binding[target]] - graph.position[binding[source]]
            return runtime.distance_text(abs(delta) if name == "length" else delta)

        return key

    def _piece(self, field: str, separator: str, index: str) -> Key:
        if not separator or not index.isdigit():
            raise self._bad("`sep` cannot be empty, and `index` counts from 0")
        read = self.feature(field)

        def key(graph: Graph, binding: Binding) -> str | None:
            if (value := read(graph, binding)) is None:
                return None
            if int(index) >= len(pieces := value.split(separator)):
                raise runtime.Failure(self.at, f"`{value}` has no piece {index}", "`index` counts from 0")
            return pieces[int(index)]

        return key

    def _interval(self, field: str, settings: dict[str, Fraction]) -> Key:
        owner, _, name = field.partition(".")
        gap, least, most = settings["gap"], settings.get("min"), settings.get("max")
        if owner in ("meta", *self.pattern.scope.edges) or name not in NUMERIC_NAMES:
            raise self._bad("intervals need a numeric feature of a node: " + ", ".join(sorted(NUMERIC_NAMES)))
        if gap <= 0 or (least is not None and most is not None and least >= most):
            raise self._bad("`gap` must be above 0, and `min` below `max`")
        read = self.feature(field)

        def key(graph: Graph, binding: Binding) -> str:
            value = runtime.present(read(graph, binding), s.Field(owner, name), self.at)
            if not math.isfinite(runtime.number(value, self.at)):
                raise runtime.Failure(self.at, f"`{value}` is too large")
            return _interval_of(Fraction(value), gap, least, most)

        return key

    def _node(self, name: str) -> int:
        """Return the place of a node in a binding."""
        if name not in self.pattern.nodes:
            known = [one for one in self.pattern.names if not one.isdigit() and one != name]
            listed = f"`{name}` is no node of `pattern`, which names {', '.join(known) or 'nothing'}"
            raise self._bad("write meta.NAME" if name == "global" else did_you_mean(name, known) or listed)
        return self.pattern.nodes.index(name)

    def _bad(self, hint: str) -> RuleError:
        return RuleError(f"bad key `{self.text}`", hint=hint)


def _flattened(tree: Tree[Any]) -> list[Tree[Any]]:
    return [leaf for part in tree.children for leaf in _flattened(part)] if tree.data == "several" else [tree]


def _file_name(graph: Graph, _: Binding) -> str | None:
    path = graph.source.block.path if graph.source else "<string>"
    return None if path in ("<string>", "<stdin>") else os.path.basename(path)


def _interval_of(value: Fraction, gap: Fraction, least: Fraction | None, most: Fraction | None) -> str:
    if least is not None and value < least:
        return f"]-∞, {float(least):g}["
    if most is not None and value >= most:
        return f"[{float(most):g}, +∞["
    origin = least if least is not None else most or 0
    low = value - (value - origin) % gap
    high = low + gap if most is None else min(low + gap, most)
    return f"[{float(low):g}, {float(high):g}["
