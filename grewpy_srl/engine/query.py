"""A request on its own, as `grep` and `count` use it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from grewpy_srl.engine.pattern import Binding, Pattern, grew_order
from grewpy_srl.engine.requests import checked
from grewpy_srl.engine.run import Run
from grewpy_srl.engine.runtime import Failure
from grewpy_srl.graph import CONFIGS, Graph
from grewpy_srl.language import syntax as s
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.parser import parse_request

if TYPE_CHECKING:
    from grewpy_srl.engine.keys import Key
    from grewpy_srl.engine.ruleset import RuleSet


class Edge(NamedTuple):
    """An edge of a match, with its label as people read it."""

    source: int
    label: str
    target: int


@dataclass
class Match:
    """The node or the edge that each name of a pattern stands for."""

    graph: Graph
    nodes: dict[str, int]
    edges: dict[str, Edge]
    pattern: Pattern = field(repr=False, compare=False)
    binding: Binding = field(repr=False, compare=False)
    rules: RuleSet | None = field(default=None, repr=False, compare=False)
    """Those whose sets, named patterns and tables a key can use."""

    @classmethod
    def of(cls, pattern: Pattern, graph: Graph, binding: Binding, rules: RuleSet | None = None) -> Match:
        """Give the parts of a binding their names."""
        bound = dict(zip(pattern.names, binding, strict=False))
        edges = {
            name: Edge(bound[source], graph.config.text(bound[name]), bound[target])
            for name, (source, target) in pattern.scope.edges.items()
            if not name.isdigit()
        }
        return cls(graph, {name: bound[name] for name in pattern.scope.nodes}, edges, pattern, binding, rules)

    def value(self, key: str) -> str | None:
        """Return the value of a clustering key, such as `V.lemma`, `e.label` or `V#S#O`, or None if it has none."""
        try:
            return _key(key, self.pattern, self.rules)(self.graph, self.binding)
        except Failure as failure:
            raise Run(self.graph).error(failure) from None


@lru_cache(1000)
def _key(text: str, pattern: Pattern, rules: RuleSet | None) -> Key:
    from grewpy_srl.engine.keys import compile_key  # Most runs have no keys, and start sooner without it.

    return compile_key(text, pattern, rules)


class Query:
    """A request that can be matched against graphs."""

    def __init__(self, request: str, config: str = "ud", path: str = "<request>", rules: RuleSet | None = None) -> None:
        """Compile a request, such as `pattern { V -[obj]-> O }`. It can name the sets and patterns of `rules`."""
        self.file, self.config, self.rules = s.File(path, request), CONFIGS[config], rules
        self.request, scope = checked(parse_request(self.file), self.file.whole, rules)
        # As in Grew, an unnamed edge that finds a new node gives one match for each label that fits.
        finders = grew_order(self.request.clauses, scope.nodes)[1]
        clauses = tuple(
            c._replace(name=str(index)) if isinstance(c, s.EdgeClause) and not c.name and c in finders else c
            for index, c in enumerate(self.request.clauses)
        )
        self.pattern = Pattern(self.request._replace(clauses=clauses), self.config, scope.tables)

    @classmethod
    def from_argument(cls, request: str, config: str = "ud", rules: RuleSet | None = None) -> Query:
        """Compile a request, or the request in the file of that name."""
        if os.path.isfile(request) or not any(sign in request for sign in "{[>"):
            file = Loader().read(request)
            return cls(file.text, config, file.path, rules)
        return cls(request, config, rules=rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return Query, (self.file.text, self.config.name, self.file.path, self.rules)

    def matches(self, graph: Graph) -> Iterator[Match]:
        """Yield the matches from left to right."""
        return self.matches_as_read(graph.copy())

    def matches_as_read(self, graph: Graph) -> Iterator[Match]:
        """The same without a copy, for a graph that networkx's own mutators have not touched."""
        try:
            bindings = sorted(self.pattern.search(graph))
        except Failure as failure:
            raise Run(graph).error(failure) from None
        return (Match.of(self.pattern, graph, binding, self.rules) for binding in bindings)

    def edges(self, match: Match) -> list[Edge]:
        """Return all the edges between the nodes of a match that the pattern asks for, named or not."""
        graph, found = match.graph, dict.fromkeys(match.edges.values())
        for pattern in self._unnamed_edges:
            for binding in pattern.search(graph, *(match.nodes[name] for name in pattern.given)):
                found |= dict.fromkeys(Match.of(pattern, graph, binding).edges.values())
        return list(found)

    @cached_property
    def _unnamed_edges(self) -> list[Pattern]:
        """A pattern for each, which gives it a name."""
        edges = (one for one in self.request.clauses if isinstance(one, s.EdgeClause) and not one.name)
        return [
            Pattern(s.Request((one._replace(name="*"),)), self.config, given=list({one.source: 0, one.target: 0}))
            for one in edges
            if one.source and one.target
        ]
