"""What the rules of the package `events` decide about a sentence's predicates, once their roles are chosen."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grewpy_srl.engine import Run
from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.analysis import Analysed, rewrite
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.results.objects import Argument, Predicate, Row

Pairs = Sequence[tuple[Analysed, Predicate]]
# Makes the phrase of a word that is no argument of the predicate.
PhraseOf = Callable[[int, int, Clause], Argument]


class EventRules:
    """They go on with the sentence's own run, so a trace shows their steps."""

    def __init__(self, pipeline: Pipeline, restrictions: Restrictions) -> None:
        self._rules_with, self._kind = pipeline.rules_with, restrictions.kind

    def _rewrite(self, run: Run, strategy: str) -> None:
        if rules := self._rules_with(strategy):
            rewrite(rules, run, strategy)

    def add_modalities(self, run: Run, pairs: Pairs) -> None:
        """The stage `status` has set them, unless it lacks those rules or a later stage has opened an event."""
        features = run.graph.features
        still_open = [(features[one.clause.verb], own) for one, own in pairs if own.status == v.OPEN]
        if any(v.MODALITY not in found for found, _ in still_open):
            self._rewrite(run, v.MODALITIES)
        for found, predicate in still_open:
            predicate.modality = found.get(v.MODALITY)

    def add_rows(self, run: Run, pairs: Pairs, size: int, phrase_of: PhraseOf) -> None:
        """Give a row to each predicate that has an argument, unless a rule says no. `size` is the number of words."""
        # A light verb has given its arguments to its noun.
        pairs = [(one, own) for one, own in pairs if own.arguments or v.LIGHT_NOUN in one.clause.modifiers.values()]
        graph, ids = run.graph, {analysed.clause.verb: predicate.id for analysed, predicate in pairs}
        for pair in pairs:
            self._mark(graph, *pair)
        self._rewrite(run, v.COLUMNS)
        for analysed, predicate in pairs:
            verb = analysed.clause.verb
            if v.PREDICATE not in (features := graph.features.get(verb, {})):
                continue
            row = Row(features.get(v.CATEGORY, v.EVENT))
            for head, labels in sorted(graph.dependents.get(verb, {}).items()):
                for name in (one.name for one in map(v.LABELS.__getitem__, labels) if one.family == v.EVENT):
                    if name == v.PARENT:
                        row.parent = ids.get(head)
                    elif 0 < head <= size:
                        found = _parts(predicate, head) or [phrase_of(head, predicate.id, analysed.clause)]
                        row.participants.setdefault(name, []).extend(found)
            predicate.row = row

    def _mark(self, graph: Graph, analysed: Analysed, predicate: Predicate) -> None:
        """Write on the graph what was chosen."""
        clause, reading = analysed.clause, analysed.decision.reading
        graph.set_feature(clause.verb, v.PREDICATE, predicate.lemma)
        if reading:
            graph.set_feature(clause.verb, v.TOP_CLASS, reading.sense.verb_class.top.name.partition("-")[0])
        # To the table, a modifier that a frame claimed is still no participant.
        claimed = [head for head, slot in zip(clause.heads, clause.slots, strict=True) if slot.modifier]
        for one in predicate.arguments:
            if not one.continuation:
                features = graph.features[one.head]
                kind = self._kind[v.NOMINAL, features.get("lemma"), features.get("upos")]
                graph.set_feature(one.head, v.NOUN_FEATURES, kind or None)
                if one.head not in claimed:
                    graph.link(clause.verb, f"{v.ARGUMENT}:{one.slot}" if one.slot else v.ARGUMENT, one.head)
                if one.role:
                    graph.link(clause.verb, f"{v.ROLE}:{one.role}", one.head)


def _parts(predicate: Predicate, head: int) -> list[Argument]:
    """Return the argument with this head. A quotation that its verb interrupts has two parts."""
    slots = [one.slot for one in predicate.arguments if one.head == head]
    return [one for one in predicate.arguments if one.head == head or (one.continuation and one.slot in slots)]
