"""Turn decisions into result objects."""

from __future__ import annotations

from functools import partial

from grewpy_srl.cache import Memo
from grewpy_srl.engine import Run
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Graph
from grewpy_srl.graph.graph import LINK
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.analysis import Analysed, Analysis
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.choice.roles import Decision, Verdict
from grewpy_srl.labelling.choice.rolesets import Rolesets
from grewpy_srl.labelling.clauses.clause import Clause, word_of
from grewpy_srl.labelling.clauses.words import Words, source_of
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.results.event_rules import EventRules
from grewpy_srl.labelling.results.labelsets import LabelSet, label_set
from grewpy_srl.labelling.results.meaning import meaning
from grewpy_srl.labelling.results.objects import Argument, Modifier, Phrase, Predicate
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.labelling.results.spans import Spans
from grewpy_srl.labelling.settings import Labels

_WORD_CUES = ("VERB", "AUX", "ADJ")  # Their phrase would be the whole clause above the predicate.


class Reporter:
    """Makes the result of an analysis, in any label set."""

    def __init__(self, pipeline: Pipeline, rolesets: Rolesets, restrictions: Restrictions) -> None:
        self.settings, self.definitions = pipeline.settings, pipeline.lexicon.definitions
        self.label_sets: Memo[Labels, LabelSet] = Memo(lambda name: label_set(name, pipeline, rolesets, restrictions))
        self.sentential = self.definitions.phrase["sentential"]
        self.event_rules = EventRules(pipeline, restrictions)
        self.has_numbers, self.has_status = pipeline.has_numbers, pipeline.has_status

    def sentence(self, analysis: Analysis, with_spans: bool, labels: Labels | None, with_rows: bool) -> Sentence:
        run, graph = analysis.run, analysis.run.graph
        words, block = Words(graph), source_of(graph).block
        size, verbs = len(words.forms), analysis.predicates(labels)
        spans = Spans(graph, size, self.definitions.relations) if with_spans and verbs else None
        predicates = [self._predicate(run, words, spans, verb, labels) for verb in verbs]
        if spans:
            pairs = list(zip(verbs, predicates, strict=True))
            self.event_rules.add_modalities(run, pairs)
            if with_rows:
                self.event_rules.add_rows(run, pairs, size, partial(_participant, words, spans))
        text = block.meta.get("text") or words.text(1, size)
        nodes = [verb.clause.verb for verb in verbs]
        own = block.sent_id, text, words.forms, predicates, block, graph, labels is not None
        return Sentence(*own, nodes=nodes, spelling=words, tree=spans)

    def _predicate(
        self, run: Run, words: Words, spans: Spans | None, analysed: Analysed, labels: Labels | None
    ) -> Predicate:
        graph, clause, decision = run.graph, analysed.clause, analysed.decision
        features, verb = graph.features[clause.verb], word_of(graph, clause.verb, len(words.forms))
        arguments, modifiers = self._phrases(words, spans, verb, clause, _verdicts(run, clause, decision))
        text, characters = words.at((verb, verb))
        ids = sorted((verb, *clause.parts))
        if clause.parts:
            text, characters = " ".join(words.forms[word - 1] for word in ids), words.at((ids[0], ids[-1]))[1]
        kind = features.get(v.PREDICATE_KIND) or v.KIND_OF_TAG.get(features.get("upos", ""), "verb")
        negated = v.NEGATED in features or v.NEGATION in clause.modifiers.values()
        status = _status(graph, features, negated) if self.has_status or v.STATUS in features else None
        predicate = Predicate(
            verb,
            clause.lemma,
            decision.reading.sense.verb_class.name if decision.reading else features.get(v.CLASS),
            kind,
            None if kind != "verb" else "passive" if v.PASSIVE in features else "active",
            text,
            ids,
            characters,
            negated,
            status,
            _cue(graph, words, spans, verb, clause) if clause.cue and status != v.ASSERTED else None,
            _source(words, spans, verb, clause) if clause.source else None,
            verb != clause.verb,
            arguments,
            modifiers,
        )
        for argument in arguments if labels or self.settings.meaning else ():
            argument.unmarked = words.text(*spans.unmarked(argument.head, argument.span)) if spans else argument.text
        if self.settings.meaning:
            predicate.meaning = meaning(predicate, decision.reading, self.definitions.predicate["identity"])
        if labels and self.has_numbers:
            self.label_sets[labels].relabel(predicate, graph, analysed)
            for argument in arguments:
                if argument.confidence < self.settings.min_confidence:
                    argument.label = None
        return predicate

    def _phrases(
        self, words: Words, spans: Spans | None, verb: int, clause: Clause, verdicts: dict[int, Verdict]
    ) -> tuple[list[Argument], list[Modifier]]:
        slots, arguments, modifiers = dict(zip(clause.heads, clause.slots, strict=True)), [], []
        for head, verdict in verdicts.items():
            role, source, confidence, candidates = verdict.role, verdict.source, verdict.confidence, verdict.candidates
            slot = slots.get(head)
            span, conjuncts = (head, head), []
            if spans:
                span = spans.of(head, verb, clause, slot is not None and slot.type in self.sentential)
                if span[1] > head:
                    conjuncts = [Phrase(node, part, *words.at(part)) for node, part in spans.conjuncts(head, span)]
            if confidence < self.settings.min_confidence:
                role = source = None
            text, characters = words.at(span)
            key = slot.key if slot else None
            arguments.append(
                Argument(head, span, text, characters, role, source, confidence, candidates, conjuncts, key)
            )
            is_quote = spans and v.QUOTE in spans.graph.dependents[clause.verb][head]
            if spans and is_quote and (other := spans.other_side(head, verb)):
                text, characters = words.at(other[1])
                arguments.append(
                    Argument(*other, text, characters, role, source, confidence, candidates, [], key, continuation=True)
                )
                arguments.sort(key=lambda one: one.head)
        for head, kind in clause.modifiers.items():
            if head not in verdicts:
                span, slot = spans.of(head, verb, clause) if spans else (head, head), slots.get(head)
                text, characters = words.at(span)
                modifiers.append(Modifier(head, span, text, characters, kind, slot.key if slot else None))
        return arguments, modifiers


def _status(graph: Graph, features: dict[str, str], negated: bool) -> str:
    status = features.get(v.STATUS) or (v.NOT_SO if negated else v.ASSERTED)
    if status not in v.STATUSES:
        cause = f"a rule sets {v.STATUS} to `{status}` in {graph.name_in_messages}"
        raise RewriteError(cause, hint="its values are " + ", ".join(v.STATUSES))
    return status


def _cue(graph: Graph, words: Words, spans: Spans | None, verb: int, clause: Clause) -> Phrase:
    head = clause.cue
    span = (
        spans.of(head, verb, clause) if spans and graph.features[head].get("upos") not in _WORD_CUES else (head, head)
    )
    return Phrase(head, span, *words.at(span))


def _source(words: Words, spans: Spans | None, verb: int, clause: Clause) -> Phrase:
    head = clause.source
    span = spans.unmarked(head, spans.of(head, verb, clause)) if spans else (head, head)
    return Phrase(head, span, *words.at(span))


def _participant(words: Words, spans: Spans, head: int, verb: int, clause: Clause) -> Argument:
    span = spans.of(head, verb, clause)
    conjuncts = [Phrase(node, part, *words.at(part)) for node, part in spans.conjuncts(head, span)]
    return Argument(head, span, *words.at(span), conjuncts=conjuncts, unmarked=words.text(*spans.unmarked(head, span)))


def _verdicts(run: Run, clause: Clause, decision: Decision) -> dict[int, Verdict]:
    """Return the arguments in their order, by head. A role that a rule gave outright wins over any proposal."""
    found = zip(clause.heads, clause.slots, decision.verdicts, strict=True)
    verdicts = {head: verdict for head, slot, verdict in found if slot.sure or verdict.is_argument}
    if not clause.roles:
        return verdicts
    for head, verdict in verdicts.items():
        if verdict.role in clause.roles.values():
            verdicts[head] = Verdict(candidates=verdict.candidates)
    for head, role in clause.roles.items():
        verdicts[head] = Verdict(role, _rule_that_added(run, clause.verb, head), 1.0, (role,))
    return dict(sorted(verdicts.items()))


def _rule_that_added(run: Run, verb: int, head: int) -> str:
    for step in reversed(run.steps):
        for kind, label, source, target in run.graph.journal[step.start : step.end]:
            if (kind, source, target) == (LINK, verb, head) and v.LABELS[label].family == v.ROLE:
                return step.rule.name
    return "input"
