"""Turn decisions into result objects, and write them into the graph."""

from __future__ import annotations

from typing import Any

from grewpy_srl.engine import Run
from grewpy_srl.graph.graph import LINK
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.choice.roles import Decision, Verdict
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.clauses.words import Words, source_of
from grewpy_srl.labelling.results.meaning import instantiate
from grewpy_srl.labelling.results.objects import Argument, Modifier, Phrase, Predicate, Sentence
from grewpy_srl.labelling.results.spans import Span, Spans
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.lexicon.classes import Lexicon


def report(run: Run, verbs: list[tuple[Clause, Decision]], lexicon: Lexicon, settings: Settings) -> Sentence:
    graph, words = run.graph, Words(run.graph)
    block = source_of(graph).block
    predicates = []
    if verbs:
        reporter = _Reporter(run, words, Spans(graph, len(words.forms), lexicon), settings)
        predicates = [reporter.predicate(clause, decision) for clause, decision in verbs]
    text = block.meta.get("text") or words.text(1, len(words.forms))
    return Sentence(
        sent_id=block.sent_id, text=text, words=words.forms, predicates=predicates, block=block, graph=graph
    )


class _Reporter:
    def __init__(self, run: Run, words: Words, spans: Spans, settings: Settings) -> None:
        self.run, self.graph, self.words, self.spans, self.settings = run, run.graph, words, spans, settings

    def predicate(self, clause: Clause, decision: Decision) -> Predicate:
        graph, slots = self.graph, {slot.head: slot for slot in clause.slots}
        verdicts = {
            slot.head: verdict._replace(role=None, source=None) if verdict.role in clause.roles.values() else verdict
            for slot, verdict in zip(clause.slots, decision.verdicts, strict=True)
            if slot.sure or verdict.candidates
        }
        for head, role in clause.roles.items():
            verdicts[head] = Verdict(role, self._rule_that_added(clause.verb, head), 1.0, (role,))
        arguments = []
        for head, verdict in sorted(verdicts.items()):
            slot = slots.get(head)
            is_clause = slot is not None and slot.type in self.spans.lexicon.words("phrase", "sentential")
            span = self.spans.of(head, clause, is_clause)
            kept = verdict.confidence >= self.settings.min_confidence
            argument = Argument(
                **self._phrase(head, span),
                role=verdict.role if kept else None,
                source=verdict.source if kept else None,
                confidence=verdict.confidence if verdict.role else 0.0,
                candidates=verdict.candidates,
                conjuncts=[Phrase(**self._phrase(*conjunct)) for conjunct in self.spans.conjuncts(head, span)],
                slot=slot.key if slot else None,
            )
            arguments.append(argument)
            if argument.role:
                graph.link(clause.verb, f"{v.ROLE}:{argument.role}", head)
        modifiers = [
            Modifier(
                **self._phrase(head, self.spans.of(head, clause)),
                type=kind,
                slot=slots[head].key if head in slots else None,
            )
            for head, kind in clause.modifiers.items()
            if head not in verdicts
        ]
        named = decision.reading.sense.verb_class.name if decision.reading else graph.features[clause.verb].get(v.CLASS)
        graph.set_feature(clause.verb, v.CLASS, named)
        # A meaning quotes its arguments, "nobody" too, so only the verb's own negation is put around it.
        negated = v.NEGATION in clause.modifiers.values()
        return Predicate(
            id=clause.verb,
            lemma=clause.lemma,
            verb_class=named,
            voice="passive" if v.PASSIVE in graph.features[clause.verb] else "active",
            negated=negated or v.NEGATED in graph.features[clause.verb],
            arguments=arguments,
            modifiers=modifiers,
            meaning=self._meaning(decision, arguments, negated) if self.settings.meaning else None,
        )

    def _meaning(self, decision: Decision, arguments: list[Argument], negated: bool) -> list[str]:
        phrases = {one.role: self.words.text(*self.spans.unmarked(one.head, one.span)) for one in arguments if one.role}
        identities = self.spans.lexicon.words("predicate", "identity")
        facts = instantiate(decision.reading, phrases, identities) if decision.reading else []
        return [f"not({' & '.join(facts)})"] if negated and facts else facts

    def _phrase(self, head: int, span: Span) -> dict[str, Any]:
        return {"head": head, "span": span, "text": self.words.text(*span), "characters": self.words.characters(*span)}

    def _rule_that_added(self, verb: int, head: int) -> str:
        for step in reversed(self.run.steps):
            for kind, label, source, target in self.graph.journal[step.start : step.end]:
                if (kind, source, target) == (LINK, verb, head) and v.LABELS[label].family == v.ROLE:
                    return step.rule.name
        return "input"
