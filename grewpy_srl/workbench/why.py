"""Why did a rule not fire? Find the nearest matches, and the clause or the `without` that stood in the way."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from grewpy_srl.engine import Match, Rule
from grewpy_srl.engine.pattern import Pattern
from grewpy_srl.engine.runtime import Failure
from grewpy_srl.graph import Block, Graph
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope, feature_tests, mentions
from grewpy_srl.workbench.trace import Trace, Tracer, word_id

_SHOWN = 3
# Parts of a pattern are matched without the clauses that tie them together, so the search must be kept small.
_MAX_CANDIDATES = 200_000


@dataclass
class Obstacle:
    """A clause that fails, or a block that vetoes the match."""

    kind: str
    """`clause`, `with` or `without`."""
    text: str
    file: str
    line: int
    column: int
    source: str
    """The line of the rule file."""
    found: str
    """What the sentence has."""
    bound: dict[str, str] = field(default_factory=dict)


@dataclass
class NearMatch:
    """The words of a match that almost held, and what stood in its way."""

    bound: dict[str, str]
    obstacles: list[Obstacle]


@dataclass
class Explanation:
    """Why a rule did or did not fire on a sentence."""

    rule: str
    file: str
    line: int
    summary: str
    near: list[NearMatch] = field(default_factory=list)


def explain(tracer: Tracer, block: Block, rule: Rule, word: str | None = None) -> tuple[Trace, Explanation]:
    """With `word` (an ID, a form or a lemma), look only at matches that hold that word."""
    run, states = tracer.start(block), list[Graph]()

    def visit(rules: Sequence[Rule]) -> None:
        if rule in rules and len(states) < 50:
            states.append(run.graph.copy())

    run.on_visit = visit
    trace = tracer.trace(block, run)[0]
    ids = trace.words_named(word) if word else None
    result = Explanation(rule.name, rule.at.file.path, rule.at.line, "")
    fired = [step for step in trace.steps if step.rule == rule.name and (ids is None or ids & set(step.bound.values()))]
    if fired:
        result.summary = f"it did fire, at step {', '.join(str(step.number) for step in fired)}"
        result.near = [NearMatch(step.bound, []) for step in fired[:_SHOWN]]
    elif rule.name in tracer.rules.disabled:
        result.summary = "it is disabled"
    else:
        _diagnose(result, _Search(rule, ids), states, run.graph)
    return trace, result


def _diagnose(result: Explanation, search: _Search, states: list[Graph], final: Graph) -> None:
    graph = states[-1] if states else final
    result.near = search.nearest(graph)
    if not states:
        result.summary = "the strategy never came to it on this sentence"
    elif result.near and not result.near[0].obstacles:
        result.summary = "it matches, but its commands would change nothing, or the strategy took another branch"
    elif any(search.matches(state) for state in states):
        result.summary = "it matched at first, but another rule fired before it and took the match away"
    elif search.matches(final):
        result.summary = "it matches only after later rules have run; move it to a later package or stage"
    elif not result.near:
        result.summary = "no part of its pattern matches"
    else:
        blocked = result.near[0].obstacles[0].kind
        result.summary = (
            "its pattern does not match" if blocked == "clause" else f"it matches, but a `{blocked}` block vetoes it"
        )


class _Search:
    def __init__(self, rule: Rule, ids: Collection[str] | None) -> None:
        self.rule, self.ids = rule, ids
        self.atoms = list(_atoms(rule.syntax.request.clauses))

    def matches(self, graph: Graph) -> list[Match]:
        return self._find(graph, self.atoms, self.rule.syntax.request.filters)

    def nearest(self, graph: Graph) -> list[NearMatch]:
        """Drop as few clauses as it takes to get a match."""
        if found := self._find(graph, self.atoms):
            near = [self._near(match, list(self._vetoes(graph, match))) for match in found[:50]]
            return sorted(near, key=lambda one: len(one.obstacles))[:_SHOWN]
        numbers = range(len(self.atoms))
        for size in (1, 2) if len(numbers) <= 20 else (1,):
            tried = (self._without(graph, set(dropped)) for dropped in combinations(numbers, size))
            if near := [one for one in tried if one]:
                return sorted(near, key=lambda one: -len(one.bound))[:_SHOWN]
        dropped = set(numbers)
        for number in numbers:  # Far from any match: keep clauses from the top for as long as they can hold.
            if self._without(graph, dropped - {number}):
                dropped.remove(number)
        last = self._without(graph, dropped)
        return [last] if last else []

    def _without(self, graph: Graph, dropped: set[int]) -> NearMatch | None:
        kept = [atom for number, atom in enumerate(self.atoms) if number not in dropped]
        scope, whole = Scope().extended(kept), self.rule.pattern.scope
        named = {*scope.nodes, *scope.edges}
        kept = [atom for atom in kept if mentions(atom, whole) & {*whole.nodes, *whole.edges} <= named]
        found = self._find(graph, kept)
        if not found:
            return None
        match = min(found, key=lambda one: max(one.nodes.values(), default=0) - min(one.nodes.values(), default=0))
        failed = [self.atoms[number] for number in sorted(dropped)]
        return self._near(match, [_obstacle("clause", atom.at, _found(graph, match, atom)) for atom in failed])

    def _vetoes(self, graph: Graph, match: Match) -> Iterator[Obstacle]:
        for block in self.rule.syntax.request.filters:
            extensions = self._find(graph, [*self.atoms, *block.clauses], fixed=match)
            if block.negated and extensions:
                local = {name: node for name, node in extensions[0].nodes.items() if name not in match.nodes}
                facts = "; ".join(filter(None, (_found(graph, extensions[0], one) for one in _atoms(block.clauses))))
                yield _obstacle("without", block.at, facts, {name: word_id(graph, n) for name, n in local.items()})
            elif not block.negated and not extensions:
                facts = "; ".join(filter(None, (_found(graph, match, one) for one in _atoms(block.clauses))))
                yield _obstacle("with", block.at, facts)

    def _find(
        self, graph: Graph, clauses: Sequence[s.Clause], filters: tuple[s.Filter, ...] = (), fixed: Match | None = None
    ) -> list[Match]:
        given = fixed.nodes if fixed else {}
        pattern = Pattern(s.Request(tuple(clauses), filters), graph.config, self.rule.tables, list(given))
        try:
            bindings = sorted(pattern.search(graph, *given.values())[:_MAX_CANDIDATES])
        except Failure:
            return []
        found = (Match.of(pattern, graph, binding) for binding in bindings)
        if fixed:
            return [one for one in found if fixed.edges.items() <= one.edges.items()]
        return [
            one for one in found if self.ids is None or any(word_id(graph, n) in self.ids for n in one.nodes.values())
        ]

    def _near(self, match: Match, obstacles: list[Obstacle]) -> NearMatch:
        return NearMatch({name: word_id(match.graph, node) for name, node in match.nodes.items()}, obstacles)


def _atoms(clauses: Sequence[s.Clause]) -> Iterator[s.Clause]:
    """Give each feature test a clause of its own, so that the very test can be blamed."""
    for clause in clauses:
        if isinstance(clause, s.NodeClause) and len(clause.structures) == 1 and clause.structures[0]:
            yield from (s.NodeClause(test.at, clause.node, ((test,),)) for test in clause.structures[0])
        else:
            yield clause


def _obstacle(kind: str, at: s.Place, found: str, bound: dict[str, str] | None = None) -> Obstacle:
    source = at.file.text.split("\n")[at.line - 1]
    return Obstacle(kind, at.text, at.file.path, at.line, at.column, source, found, bound or {})


def _found(graph: Graph, match: Match, clause: s.Clause) -> str:
    """Say what the words have, where a clause asks about them."""

    def word(node: int) -> str:
        return f"{graph.features[node].get('form', '')}({word_id(graph, node)})"

    nodes, facts = match.nodes, []
    for owner, test in feature_tests(clause):
        for name, feature in [(owner, test.name), *([test.expected] if isinstance(test.expected, s.Field) else [])]:
            if name in nodes or name in match.edges:
                value, subject = match.value(f"{name}.{feature}"), word(nodes[name]) if name in nodes else name
                facts.append(f"{subject} has " + (f"no {feature}" if value is None else f"{feature}={value}"))
            elif name == owner and isinstance(clause, s.NodeClause):
                facts.append(f"no word is left that could be {name}")
    if isinstance(clause, s.EdgeClause):
        source, target = nodes.get(clause.source or ""), nodes.get(clause.target or "")
        edges = [
            f"{word(head)} -[{graph.config.text(label)}]-> {word(dependent)}"
            for head, dependent, label in graph.edges(keys=True)
            if source in (None, head) and target in (None, dependent) and (source, target) != (None, None)
        ]
        ends = " ".join(f"{side} {word(n)}" for side, n in (("from", source), ("to", target)) if n is not None)
        facts.append(
            ", ".join(edges[:6]) + (", ..." if len(edges) > 6 else "")
            or f"there is no {'edge ' + ends if ends else 'such edge'}"
        )
    if isinstance(clause, s.Relation) and clause.left in nodes and clause.right in nodes:
        facts.append(f"{clause.left} is {word(nodes[clause.left])} and {clause.right} is {word(nodes[clause.right])}")
    return "; ".join(dict.fromkeys(facts))
