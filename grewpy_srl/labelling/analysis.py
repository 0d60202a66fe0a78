"""The straight line from a tree to decisions: the rules; then, for each predicate, clauses, frames and choice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from grewpy_srl.engine import RuleSet, Run
from grewpy_srl.errors import CorpusError, RewriteError
from grewpy_srl.graph import Block, Graph
from grewpy_srl.graph.graph import ANCHOR
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.choice.expressions import ExpressionChooser, Rival
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.choice.roles import Chooser, Decision
from grewpy_srl.labelling.choice.rolesets import Cued, Rolesets
from grewpy_srl.labelling.clauses.clause import Clause, auxiliaries, predicates, read_clause, word_of
from grewpy_srl.labelling.clauses.expressions import expressions_in
from grewpy_srl.labelling.clauses.lemmas import Lemmatiser
from grewpy_srl.labelling.clauses.supplied import Supplied, supply
from grewpy_srl.labelling.clauses.words import read_forest, source_of
from grewpy_srl.labelling.frames.matching import FrameMatcher
from grewpy_srl.labelling.frames.senses import Sense, Senses
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.settings import Labels
from grewpy_srl.text.languages import FOREIGN

_DECISIONS_KEPT = 4_000  # each takes over a kilobyte


class Analysed(NamedTuple):
    """One predicate: the way its clause is read, its candidate senses, and what was decided."""

    clause: Clause
    senses: tuple[Sense, ...]
    decision: Decision
    cued: Cued | None
    rivals: tuple[Rival, ...] = ()
    """The other ways to read the clause, and why each lost."""


@dataclass
class Analysis:
    """All that happened to one sentence. Results, training and traces are each made from it."""

    run: Run
    verbs: list[Analysed]
    auxiliaries: Callable[[], list[Analysed]] = field(repr=False)
    """Analyses the words that only PropBank counts as predicates. Most runs never ask."""

    def predicates(self, labels: Labels | None) -> list[Analysed]:
        """Return what a label set counts as predicates, in the order of the words."""
        return self._with_auxiliaries if labels == "propbank" else self.verbs

    @cached_property
    def _with_auxiliaries(self) -> list[Analysed]:
        more = self.auxiliaries()
        return _in_order(self.run.graph, self.verbs + more) if more else self.verbs


class Analyser:
    """The steps, set up for one pipeline."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        lexicon, wordnet, settings = pipeline.lexicon, pipeline.wordnet, pipeline.settings
        models, weights = settings.models, settings.weights
        self.senses = senses = Senses(lexicon, wordnet, pipeline.propbank, models, weights)
        self.lemmatiser = Lemmatiser(lexicon.definitions, wordnet, senses.is_listed, lambda x: bool(senses.of_verb[x]))
        self.matcher = FrameMatcher(lexicon.definitions, models, weights)
        self.chooser = Chooser(Restrictions(lexicon.definitions, wordnet), pipeline.model, models, weights)
        self.rolesets = Rolesets(pipeline.propbank, pipeline.cues if "cues" in models else (), weights)
        self.expressions = ExpressionChooser(senses, lexicon.definitions)
        self._decisions: dict[tuple[object, ...], Decision] = {}

    def read(self, block: Block) -> Graph:
        """Return a sentence as the first stage gets it."""
        graph = read_forest(block, self.pipeline.marks)
        if scheme := self.pipeline.settings.scheme:
            graph.features[ANCHOR][v.SCHEME] = scheme
        self.lemmatiser.mend(graph)
        return graph

    def analyse(self, run: Run, arguments: Supplied | None = None, *, alone: bool = False) -> Analysis:
        """Analyse the graph of a run. The caller can see the run's steps even if this fails."""
        graph, source = run.graph, source_of(run.graph)
        if FOREIGN in source.block.meta:
            return Analysis(run, [], list)
        rewrite(self.pipeline.local_rules if alone else self.pipeline.rules, run, self.pipeline.settings.strategy)
        if v.REFUSAL in (anchor := graph.features.get(ANCHOR, {})):
            raise CorpusError(anchor[v.REFUSAL], source.block.path, source.block.line, hint=anchor.get(v.REMEDY, ""))
        last = len(source.rows)
        if arguments is not None:
            supply(graph, arguments, last)
            rewrite(self.pipeline.rules, run, "arguments.supplied")

        def analysed(nodes: list[int]) -> list[Analysed]:
            clauses = [read_clause(graph, node, last) for node in nodes if arguments is None or node in arguments]
            return [one for clause in clauses if _is_event(graph, one := self._predicate(graph, clause))]

        nodes = predicates(graph, last)
        verbs = _in_order(graph, analysed(nodes)) if nodes and nodes[-1] > last else analysed(nodes)
        return Analysis(run, verbs, lambda: analysed(auxiliaries(graph, last, nodes)))

    def _predicate(self, graph: Graph, clause: Clause) -> Analysed:
        if clause.parts and self.senses.is_listed(clause.lemma):  # Its particle is then no modifier.
            clause = replace(
                clause, modifiers={h: kind for h, kind in clause.modifiers.items() if h not in clause.parts}
            )
        plain, known = self._decide(graph, clause), self.senses.expressions[clause.base]
        if not known or v.CLASS in graph.features[clause.verb]:
            return plain
        rivals: list[Rival] = []
        for expression in expressions_in(graph, clause, known):
            wins, reason = self.expressions.prefers(
                expression, clause, plain.decision, self.chooser.fillers(graph, clause)
            )
            if wins:
                return self._decide(graph, expression.clause)._replace(rivals=(*rivals, Rival(clause, reason)))
            rivals.append(Rival(expression.clause, reason))
        return plain._replace(rivals=tuple(rivals)) if rivals else plain

    def _decide(self, graph: Graph, clause: Clause) -> Analysed:
        """A modifier with no slot takes part only if the reading that wins gives it a role."""
        senses = self.senses.of_clause(graph, clause)
        plain = self._choose(graph, clause, senses)
        claimed = clause.modifiers and self.matcher.claimable(graph, clause, senses)
        while claimed:
            wider = self._choose(graph, clause.with_slots(claimed), senses)
            found = zip(wider.clause.heads, wider.clause.slots, wider.decision.verdicts, strict=True)
            kept = {head: slot for head, slot, verdict in found if slot.modifier and verdict.candidates}
            if _sense(wider) is not _sense(plain):  # Any verb can have "last week", so that tells no class.
                kept = {head: slot for head, slot in kept.items() if slot.name.startswith(v.OBLIQUE)}
            if kept == claimed:
                return wider
            claimed = kept
        return plain

    def _choose(self, graph: Graph, clause: Clause, senses: tuple[Sense, ...]) -> Analysed:
        fillers = self.chooser.fillers(graph, clause)
        cued = self.rolesets.cued(graph, clause, fillers)
        key = clause.lemma, senses, clause.words, clause.slots, fillers, cued
        if (decision := self._decisions.get(key)) is None:
            if len(self._decisions) > _DECISIONS_KEPT:
                self._decisions.clear()
            decision = self.chooser.decide(clause, fillers, self.matcher.readings(clause, senses), self.favoured(cued))
            decision = self._decisions[key] = self.rolesets.with_arguments(clause, decision, cued)
        return Analysed(clause, senses, decision, cued)

    def favoured(self, cued: Cued | None) -> frozenset[str]:
        """Return the numbers of the classes that a cue points to."""
        return self.rolesets.classes[cued.name] if cued else frozenset()


def rewrite(rules: RuleSet, run: Run, strategy: str) -> None:
    """Take a run on to the first result of a strategy."""
    if next(rules.resume(run, strategy), None) is None:
        cause = f"the strategy `{strategy}` has no result on {run.graph.name_in_messages}"
        raise RewriteError(cause, rules.path, hint="wrap rules that may not match in Onf(...) or Try(...)")


def _sense(analysed: Analysed) -> Sense | None:
    return analysed.decision.reading.sense if analysed.decision.reading else None


def _in_order(graph: Graph, verbs: list[Analysed]) -> list[Analysed]:
    """A gapped predicate follows the word that it copies."""
    last = len(source_of(graph).rows)
    return sorted(verbs, key=lambda one: (word_of(graph, one.clause.verb, last), one.clause.verb))


def _is_event(graph: Graph, analysed: Analysed) -> bool:
    """A noun is a predicate only if it has an argument, or a light verb."""
    clause = analysed.clause
    features = graph.features[clause.verb]
    if clause.roles or v.LIGHT in features or features.get("upos") not in v.NOUN_TAGS:
        return True
    return any(slot.sure for slot in clause.slots) or any(one.is_argument for one in analysed.decision.verdicts)
