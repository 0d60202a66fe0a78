"""Why did a rule not fire? Find the nearest matches, and the clause or the `without` that stood in the way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, islice
from typing import Any

from grewpy_srl.engine import Match, Rule, RuleSet, Run
from grewpy_srl.engine.pattern import Pattern
from grewpy_srl.engine.runtime import Failure
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Graph
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.labelsets.propbank import PropBankLabels
from grewpy_srl.labelling.vocabulary import COLUMNS, NUMBERING, NUMBERS, OBJECT, SECOND_OBJECT, SIEVES, SUBJECT
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope, declared_nodes, feature_tests, mentions
from grewpy_srl.language.renaming import as_written
from grewpy_srl.language.tree import Tree
from grewpy_srl.workbench.edits import Edit, edits_of
from grewpy_srl.workbench.history import History, restart, start
from grewpy_srl.workbench.steps import Naming, StepTrace, trace_steps, word_id
from grewpy_srl.workbench.trace import MAX_RESULTS, Trace, Tracer

_SHOWN, _MAX_MATCHES = 3, 50
# Parts of a pattern are matched without the clauses that tie them together, so the search must be kept small.
_MAX_CANDIDATES = 200_000


@dataclass
class Obstacle:
    """A clause that fails, or a block that vetoes the match."""

    kind: str
    """`clause`, `with`, `without`, or `case` for an earlier case of the rule."""
    text: str
    file: str
    line: int
    column: int
    source: str
    """The line of the rule file."""
    found: str
    """What the sentence has."""
    bound: dict[str, str] = field(default_factory=dict)
    name: str = ""
    """The named pattern that the text is part of, or the earlier case."""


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
    about: dict[str, Any] | None = None
    """For a sieve, the phrase that the question is about; for a rule of `numbering`, the predicate."""
    edits: list[Edit] = field(default_factory=list)


def explain(tracer: Tracer, history: History, trace: Trace, rule: Rule, word: str | None = None) -> list[Explanation]:
    """With `word` (an ID, a form or a lemma), look only at matches that hold it, or at the questions about it.

    A sieve has an explanation for each question that it is run on.
    """
    rules, ids = tracer.rules, trace.words_named(word) if word else None
    blank = Explanation(rule.name, rule.at.file.path, rule.at.line, "", edits=edits_of(rules, rule.name))
    if rule.name in rules.disabled:
        return [replace(blank, summary="it is disabled")]
    if isinstance(tracer.subject, Labeller) and rule.name in rules.reachable(f"{NUMBERING}.main"):
        found = list(_of_numbering(tracer.subject, history, blank, rule, ids))
        return found or [replace(blank, summary="it runs on each predicate, and there is none here")]
    if not (history.sentence and rule.name in rules.reachable(SIEVES) - rules.reachable(tracer.strategy)):
        run = start(tracer.subject, history.block)
        search = _Search(rule, ids, rules.tree, partial(word_id, run.graph), {})
        results = rules.resume(run, tracer.strategy)
        if isinstance(tracer.subject, Labeller) and rule.name in rules.reachable(COLUMNS):
            results = _with_rows(tracer.subject, run)
        return [_explained(blank, search, trace.steps, run, results)]
    found = []
    for question, own in zip(history.questions, trace.questions, strict=False):
        if rule.name in rules.reachable(question.strategy) and (ids is None or own.concerns(ids)):
            run, texts = restart(question), {node: phrase.text for node, phrase in question.phrases.items()}
            search = _Search(rule, None, rules.tree, own.id_of, texts)
            about = replace(blank, about=own.about)
            found.append(_explained(about, search, own.steps, run, rules.resume(run, question.strategy)))
    summary = f"it is a sieve, and no question of its kind is about this {'word' if word else 'sentence'}"
    return found or [replace(blank, summary=summary)]


def explain_removed(rules: RuleSet, name: str) -> list[Explanation]:
    """Return an explanation for each rule of this name that is no longer there."""
    removed = (one for one in rules.tree.changes.made if one.change.kind == "remove" and f".{name}." in f".{one.name}.")
    return [
        Explanation(full, at.file.path, at.line, "it is not run", edits=edits_of(rules, full))
        for _, full, at in removed
    ]


def _of_numbering(
    labeller: Labeller, history: History, blank: Explanation, rule: Rule, ids: Collection[str] | None
) -> Iterator[Explanation]:
    """Such a rule sees a small graph: a node for a predicate, then one for its subject and each of its objects."""
    rules, analysis, sentence = labeller.rules, history.analysis, history.sentence
    if not (analysis and sentence):
        return
    for analysed, predicate in zip(analysis.predicates(labeller.settings.labels), sentence.predicates, strict=True):
        if ids is None or str(predicate.id) in ids:
            labels = PropBankLabels(rules, labeller.analyser.rolesets, labeller.chooser.restrictions)
            labels.numbered(predicate, analysis.run.graph, analysed)
            [graph], strategy = labels.numbering.places.graphs(), NUMBERS
            whole = (one for one in predicate.arguments if one.slot and not one.continuation)
            bare = [one.head for one in whole if str(one.slot).partition("/")[0] in (SUBJECT, OBJECT, SECOND_OBJECT)]
            words = dict(enumerate([predicate.id, *bare]))
            texts = {node: sentence.words[word - 1] for node, word in words.items()}
            search, run = _Search(rule, None, rules.tree, partial(_id_among, words), texts), Run(graph.copy())
            steps = trace_steps(graph, next(rules.results(graph, strategy)).steps, search.id_of)
            about = replace(blank, about={"text": predicate.text, "head": predicate.id})
            yield _explained(about, search, steps, run, rules.resume(run, strategy))


def _id_among(words: Mapping[int, int], node: int) -> str:
    return str(words.get(node, f"+{node}"))


def _with_rows(labeller: Labeller, run: Run) -> Iterator[Run]:
    """The rules of the table of events need the roles that are chosen after the stages."""
    labeller.report(labeller.analyser.analyse(run), rows=True)
    yield run


def _explained(
    result: Explanation, search: _Search, steps: Iterable[StepTrace], run: Run, results: Iterator[Run]
) -> Explanation:
    """If the rule is not among the `steps`, take them again on a new run, and look at the graph at each try."""
    rule, ids, states = search.rule, search.ids, list[Graph]()

    def visit(rules: Sequence[Rule]) -> None:
        if rule in rules and len(states) < 50:
            states.append(run.graph.copy())

    fired = [step for step in steps if step.rule == rule.name and (ids is None or set(step.bound.values()) & {*ids})]
    if fired:
        result.summary = f"it did fire, at step {', '.join(str(step.number) for step in fired)}"
        result.near = [NearMatch(step.bound, []) for step in fired[:_SHOWN]]
        return result
    run.on_visit = visit
    with suppress(RewriteError):  # The trace has it.
        list(islice(results, MAX_RESULTS))
    _diagnose(result, search, states, run.graph)
    return result


def candidates(rules: RuleSet, name: str) -> list[str]:
    """Return the full name of each rule or package that a name may stand for."""
    full = (f".{rule.name}." for rule in rules.rules_named(name))
    found = list(dict.fromkeys(one[1 : one.rindex(f".{name}.") + len(name) + 1] for one in full))
    return [name] if name in found else found


def _diagnose(result: Explanation, search: _Search, states: list[Graph], final: Graph) -> None:
    graph = states[-1] if states else final
    result.near = search.nearest(graph)
    if not states:
        result.summary = "the strategy never came to it on this sentence"
    elif result.near and not result.near[0].obstacles:
        result.summary = "it matches, but its commands would change nothing, or the strategy took another branch"
    elif any(search.matches(state) for state in states):
        result.summary = "it matched at first, but another rule fired before it and took the match away"
    elif taken := search.taken_by_earlier_case(states):
        result.near, result.summary = taken, f"the earlier case `{taken[0].obstacles[0].name}` takes the match"
    elif search.matches(final):
        result.summary = "it matches only after later rules have run; move it to a later package or stage"
    elif not result.near:
        result.summary = "no part of its pattern matches"
    else:
        first = result.near[0].obstacles[0]
        if first.kind == "clause":
            result.summary = (
                f"the pattern `{first.name}` does not match" if first.name else "its pattern does not match"
            )
        else:
            vetoer = f"the pattern `{first.name}`" if first.name and first.kind != "case" else f"a `{first.kind}` block"
            result.summary = f"it matches, but {vetoer} vetoes it"


class _Search:
    def __init__(
        self, rule: Rule, ids: Collection[str] | None, tree: Tree, id_of: Naming, texts: Mapping[int, str]
    ) -> None:
        """A node is spelled as in `texts`, or else by its form."""
        self.rule, self.ids, self.id_of, self.texts = rule, ids, id_of, texts
        self.named: list[s.NamedPattern | s.Rule] = [*tree.patterns, *tree.cases_beside(rule.name)]
        self.atoms = list(_atoms(rule.syntax.request.clauses))

    def matches(self, graph: Graph) -> list[Match]:
        return self._find(graph, self.atoms, self.rule.syntax.request.filters)

    def taken_by_earlier_case(self, states: Iterable[Graph]) -> list[NearMatch]:
        """Return the matches that only an earlier case stands in the way of, before its commands have run."""
        if any(block.origin == "case" for block in self.rule.syntax.request.filters):
            for graph in states:
                near = (self._vetoed(graph, match) for match in self._find(graph, self.atoms)[:_MAX_MATCHES])
                if taken := [one for one in near if {obstacle.kind for obstacle in one.obstacles} == {"case"}]:
                    return [NearMatch(one.bound, one.obstacles[:1]) for one in taken[:_SHOWN]]
        return []

    def nearest(self, graph: Graph) -> list[NearMatch]:
        """Drop as few clauses as it takes to get a match."""
        if found := self._find(graph, self.atoms):
            near = [self._vetoed(graph, match) for match in found[:_MAX_MATCHES]]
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
        return [last] if last else self._at_first_node(graph)

    def _at_first_node(self, graph: Graph) -> list[NearMatch]:
        """No clause holds of the word that was asked about. Take it for the first node, and blame its clause."""
        for atom in self.atoms:
            for node in declared_nodes(atom):
                found = self._find(graph, [s.NodeClause(atom.at, node, ((),))])[:1]
                return [self._near(one, [self._obstacle("clause", atom.at, one, [atom])]) for one in found]
        return []

    def _without(self, graph: Graph, dropped: set[int]) -> NearMatch | None:
        kept = [atom for number, atom in enumerate(self.atoms) if number not in dropped]
        found = self._find(graph, _self_contained(kept, self.rule.pattern.scope))
        if not found:
            return None
        match = min(found, key=lambda one: max(one.nodes.values(), default=0) - min(one.nodes.values(), default=0))
        failed = [self.atoms[number] for number in sorted(dropped)]
        return self._near(match, [self._obstacle("clause", atom.at, match, [atom]) for atom in failed])

    def _vetoed(self, graph: Graph, match: Match) -> NearMatch:
        return self._near(match, list(self._vetoes(match, self.atoms, self.rule.syntax.request.filters)))

    def _vetoes(self, match: Match, held: Sequence[s.Clause], blocks: Iterable[s.Filter]) -> Iterator[Obstacle]:
        """Yield what is wrong with each block that fails on a match of the clauses `held`."""
        for block in blocks:
            seen = [one for one in held if block.unseen.isdisjoint(mentions(one, match.pattern.scope))]
            nodes = {name: node for name, node in match.nodes.items() if name not in block.unseen}
            edges = {name: edge for name, edge in match.edges.items() if name in Scope().extended(seen).edges}
            part = replace(match, nodes=nodes, edges=edges)
            extensions = self._find(match.graph, [*seen, *block.clauses], block.filters, part)
            if not block.negated and not extensions:
                yield from self._failures(part, seen, block)
            elif block.origin == "alternatives" and extensions:
                yield from self._vetoes(part, seen, (one._replace(negated=not one.negated) for one in block.filters))
            elif block.negated and extensions:
                kind = "case" if block.origin == "case" else "without"
                clauses = [*block.clauses, *(c for one in block.filters if not one.negated for c in one.clauses)]
                at = block.at if kind == "case" else self._place(block)
                yield self._obstacle(kind, at, extensions[0], clauses, part)

    def _failures(self, match: Match, held: Sequence[s.Clause], block: s.Filter) -> Iterator[Obstacle]:
        """Blame the first clause of a `with`, or of a named pattern, that cannot hold."""
        atoms = list(_atoms(block.clauses))
        whole, best = Scope().extended([*held, *atoms]), match
        for count, atom in enumerate(atoms, 1):
            found = self._find(match.graph, _self_contained([*held, *atoms[:count]], whole), fixed=match)
            if not found:
                is_own = block.origin == "block" and block.at.contains(atom.at)
                yield self._obstacle("with" if is_own else "clause", atom.at, best, [atom], match)
                return
            best = found[0]
        yield from self._vetoes(best, [*held, *atoms], block.filters)

    def _place(self, block: s.Filter) -> s.Place:
        """Return where a block's clauses are written: in the block, or in a pattern that it names."""
        return next((clause.at for clause in block.clauses if not block.at.contains(clause.at)), block.at)

    def _obstacle(
        self, kind: str, at: s.Place, match: Match, clauses: Sequence[s.Clause], outer: Match | None = None
    ) -> Obstacle:
        """The nodes that a match has beyond the `outer` one are the block's own."""
        graph, source = match.graph, at.file.text.split("\n")[at.line - 1]

        def word(node: int) -> str:
            return f"{self.texts.get(node) or graph.features[node].get('form', '')}({self.id_of(node)})"

        facts = "; ".join(filter(None, (_found(graph, match, one, word) for one in _atoms(clauses))))
        own = {as_written(name): node for name, node in match.nodes.items() if name not in (outer or match).nodes}
        bound = {name: self.id_of(node) for name, node in own.items()}
        holders = (one for one in self.named if isinstance(one, s.Rule) == (kind == "case") and one.at.contains(at))
        name = next((one.name for one in holders), "")
        return Obstacle(kind, at.text, at.file.path, at.line, at.column, source, facts, bound, name)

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
        return [one for one in found if self.ids is None or any(self.id_of(n) in self.ids for n in one.nodes.values())]

    def _near(self, match: Match, obstacles: list[Obstacle]) -> NearMatch:
        return NearMatch({name: self.id_of(node) for name, node in match.nodes.items()}, obstacles)


def _atoms(clauses: Sequence[s.Clause]) -> Iterator[s.Clause]:
    """Give each feature test a clause of its own, so that the very test can be blamed."""
    for clause in clauses:
        if isinstance(clause, s.NodeClause) and len(clause.structures) == 1 and clause.structures[0]:
            yield from (s.NodeClause(test.at, clause.node, ((test,),)) for test in clause.structures[0])
        else:
            yield clause


def _self_contained(clauses: Sequence[s.Clause], whole: Scope) -> list[s.Clause]:
    """Leave out the clauses on nodes and edges of the whole that these do not declare."""
    scope = Scope().extended(clauses)
    missing = {*whole.nodes, *whole.edges}.difference(scope.nodes, scope.edges)
    return [clause for clause in clauses if missing.isdisjoint(mentions(clause, whole))]


def _found(graph: Graph, match: Match, clause: s.Clause, word: Callable[[int], str]) -> str:
    """Say what the words have, where a clause asks about them."""
    nodes, facts = match.nodes, []
    for owner, test in feature_tests(clause):
        for name, feature in [(owner, test.name), *([test.expected] if isinstance(test.expected, s.Field) else [])]:
            if name in nodes or name in match.edges:
                value = match.pattern.reader(s.Field(name, feature))(graph, match.binding)
                subject = word(nodes[name]) if name in nodes else as_written(name)
                facts.append(f"{subject} has " + (f"no {feature}" if value is None else f"{feature}={value}"))
            elif name == owner and isinstance(clause, s.NodeClause):
                facts.append(f"no word is left that could be {as_written(name)}")
    if isinstance(clause, s.EdgeClause):
        source, target = nodes.get(clause.source or ""), nodes.get(clause.target or "")
        edges = [
            f"{word(head)} -[{graph.config.text(label)}]-> {word(dependent)}"
            for head, label, dependent in graph.arcs()
            if source in (None, head) and target in (None, dependent) and (source, target) != (None, None)
        ]
        ends = " ".join(f"{side} {word(n)}" for side, n in (("from", source), ("to", target)) if n is not None)
        facts.append(
            ", ".join(edges[:6]) + (", ..." if len(edges) > 6 else "")
            or f"there is no {'edge ' + ends if ends else 'such edge'}"
        )
    if isinstance(clause, s.Relation) and clause.left in nodes and clause.right in nodes:
        facts.append(" and ".join(f"{as_written(name)} is {word(nodes[name])}" for name in (clause.left, clause.right)))
    return "; ".join(dict.fromkeys(facts))
