"""What a trace starts with: each role, status, referent and date, with the rules that led to it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from grewpy_srl.engine import Match
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.results.objects import Phrase, Predicate
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.workbench.history import History
from grewpy_srl.workbench.origins import Origins


@dataclass
class Answer:
    kind: str
    """`predicate`, which its `status`, `source`, `role`s and `modifier`s follow; or `reference` or `date`."""
    word: int
    """The predicate, or the head of the reference or the date."""
    label: str
    text: str
    note: str
    rules: dict[str, int]
    """The rules that led to it, each with the number of its step. A predicate's own are not repeated for its parts."""


def trace_answers(
    history: History, sentence: Sentence, clauses: Iterable[Clause], folded: Collection[int]
) -> list[Answer]:
    """Leave the `folded` steps, which count from 1, out of the chains."""
    answers = _Answers(history, sentence, folded)
    parts = (answers.of_predicate(*pair) for pair in zip(sentence.predicates, clauses, strict=True))
    return [*(one for part in parts for one in part), *answers.of_references(), *answers.of_dates()]


class _Answers:
    """Steps are known by their index among those of the sentence and of its questions."""

    def __init__(self, history: History, sentence: Sentence, folded: Collection[int]) -> None:
        self._history, self._sentence, self._origins = history, sentence, Origins(history.run)
        self._rules = [step.rule.name for step in history.steps]
        self._folded = {number - 1 for number in folded}

    def of_predicate(self, predicate: Predicate, clause: Clause) -> Iterator[Answer]:
        origins, verb = self._origins, clause.verb
        own = origins.of_features(verb, (v.VERB, v.PHRASAL, v.SENSE, v.CLASS).__contains__)
        about: tuple[str | None, ...] = (
            predicate.verb_class,
            predicate.sense,
            "passive" if predicate.voice == "passive" else None,
        )
        about += (predicate.kind if predicate.kind != "verb" else None,)
        yield Answer("predicate", predicate.id, predicate.text, "", ", ".join(filter(None, about)), self._chain(own))

        def part(kind: str, label: str, text: str, note: str, steps: set[int]) -> Answer:
            return Answer(kind, predicate.id, label, text, note, self._chain(steps - own))

        def placed(phrase: Phrase, *families: str) -> set[int]:
            return origins.of_edges(verb, lambda label: v.LABELS[label].family in families, phrase.head)

        steps = origins.of_features(verb, (v.STATUS, v.NEGATED, v.MODALITY).__contains__)
        steps |= origins.of_edges(verb, (v.CUE, f"{v.MODIFIER}:{v.NEGATION}").__contains__)
        notes = f"by “{predicate.cue.text}”" if predicate.cue else None, "negated" if predicate.negated else None
        if status := predicate.status:
            yield part("status", "status", status, ", ".join(filter(None, (*notes, predicate.modality))), steps)
        if source := predicate.according_to:
            steps = origins.of_edges(verb, v.SOURCE.__eq__, source.head) if not source.sent_id else set()
            steps = steps or self._sieves("speakers", predicate.id)
            note = "" if steps else "decided where its quotation starts"
            yield part("source", "according to", source.seen_from(None), note, steps)
        for one in predicate.arguments:
            role = " ".join(filter(None, [one.role or one.doubt, one.label]))
            note = f"{one.source}, {one.confidence:.2f}" if one.role else ""
            yield part("role", role, one.text, note, placed(one, v.SLOT, v.ROLE) or placed(one, v.MODIFIER))
        for other in predicate.modifiers:
            label = " ".join(filter(None, [f"({other.type})", other.label]))
            yield part("modifier", label, other.text, "", placed(other, v.MODIFIER))

    def of_references(self) -> list[Answer]:
        """A pronoun that is left open is an answer too."""
        sentence, found = self._sentence, {}

        def marks(word: int) -> set[int]:
            return self._marks(word, (v.ANAPHOR, v.PRONOUNS).__contains__, "")

        for question in self._history.questions:
            if question.sieves == "references" and sentence.entities.get(head := question.about.head, "") is None:
                chain = self._chain(marks(head))
                found[head] = Answer("reference", head, question.about.text, "", question.answer, chain)
        for one in sentence.references:
            chain = self._chain(marks(one.head) | self._sieves("references", one.head))
            meant, note = one.refers_to.seen_from(sentence.sent_id), "" if one.source in chain else one.source
            found[one.head] = Answer("reference", one.head, one.text, meant, note, chain)
        return [found[head] for head in sorted(found)]

    def of_dates(self) -> Iterator[Answer]:
        for one in self._sentence.dates:
            steps = self._marks(one.head, lambda name: True, "times") | self._sieves("dates", one.head)
            yield Answer("date", one.head, one.text, one.value, "", self._chain(steps))

    def _marks(self, word: int, wanted: Callable[[str], bool], package: str) -> set[int]:
        """Return the steps of `discourse`, or of a package in it, that led to some features of a word."""
        steps = self._origins.of_features(word, wanted)
        return {index for index in steps if self._rules[index].startswith(f"{v.DISCOURSE}.{package}")}

    def _sieves(self, package: str, word: int) -> set[int]:
        """Return the steps that answered the questions about a word."""
        found, first = set[int](), len(self._history.run.steps)
        for question in self._history.questions:
            about = question.about
            is_about = about.head == word if package == "references" else about.span[0] <= word <= about.span[1]
            for index, step in enumerate(question.run.steps, first) if question.sieves == package and is_about else ():
                nodes = Match.of(step.rule.pattern, question.graph, step.binding).nodes.values()
                if not question.chosen or any(question.phrases.get(node) is question.chosen for node in nodes):
                    found.add(index)
            first += len(question.run.steps)
        return found

    def _chain(self, steps: set[int]) -> dict[str, int]:
        return {self._rules[index]: index + 1 for index in sorted(steps - self._folded)}
