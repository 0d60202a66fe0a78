"""Who is speaking. The memory offers the cues, people and quotations around each quotation, and the sieves choose."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.tree import Span
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.discourse.questions import Question, Sieves
from grewpy_srl.labelling.discourse.quotations import Place, Quotation, Speaker
from grewpy_srl.labelling.discourse.sources import attribute_all
from grewpy_srl.labelling.results.objects import Phrase

SENTENCES_BACK, SENTENCES_AHEAD, SENTENCES_WAITING, QUOTATIONS_KEPT = 8, 3, 30, 8
MAX_CANDIDATES = 24
"""Of the cues and subjects within reach, only so many are offered: the nearest."""
_OF_MARK = "form", v.QUOTE_MARK, v.PAIR, v.QUOTING, v.INITIAL, v.DOUBTFUL, "Clause", "Answer"


@dataclass(slots=True)
class _Candidate:
    """A cue, the subject of a sentence, or an earlier quotation."""

    features: dict[str, str]
    phrase: Phrase
    start: Place
    end: Place
    paragraph: int
    speaker: Speaker | None
    within: int | None
    """The number of the quotation that it stands in."""
    head: Place
    above: set[Place]
    number: int | None = None
    """Its own, if it is one."""


class Speakers:
    """The last sentences and quotations of one document."""

    def __init__(self, sieves: Sieves) -> None:
        self._sieves = sieves
        self._sentences = deque[Marked](maxlen=SENTENCES_BACK)
        self._said = deque[_Candidate](maxlen=QUOTATIONS_KEPT)
        self._interviewee: list[_Candidate] = []
        self._waiting: list[Quotation] = []

    @property
    def is_waiting(self) -> bool:
        """Whether sentences that have been read are still to get their sources."""
        return bool(self._waiting)

    def read(self, paragraph: list[Marked], quotations: list[Quotation], goes_on: bool) -> None:
        """Give what is quoted its source, and "I" its referent. The paragraph's entities must be known.

        A quotation that `goes_on` in the next paragraph waits for it, since its cue may come at the very end.
        """
        for marked in paragraph:
            marked.sentence.entities.update(dict.fromkeys(marked.having(v.PARTICIPANT)))
            for _, head in sorted(marked.graph.by_label.get(v.INTERVIEWEE, ())):
                self._interviewee = [_person(marked, head, "interviewee")]
        if quotations or self._waiting:
            waiting, self._waiting = self._waiting + quotations, []
            around = _Surroundings([*self._sentences, *paragraph])
            for quotation in quotations:
                self._ask(quotation, around)
            if goes_on and paragraph[-1].number - waiting[0].start.sentence < SENTENCES_WAITING:
                self._waiting = waiting
            else:
                attribute_all(waiting)
        self._sentences += paragraph

    def _ask(self, quotation: Quotation, around: _Surroundings) -> None:
        own = _described(quotation)
        earlier = [one for one in self._said if one.within == own.within or one.number == own.number]
        near = sorted(around.candidates(own), key=lambda one: around.gap(own, one))[:MAX_CANDIDATES]
        question, nodes = Question("speakers", quotation.parts[0][0], own.phrase), dict[int, _Candidate]()
        for one in sorted([*self._interviewee, *earlier, *near, own], key=lambda one: one.start):
            features = {**one.features, **(one.speaker.features if one.speaker else {})}
            node = question.add(features | ({v.ASKED: "Yes"} if one is own else around.distances(own, one)), one.phrase)
            if one is own:
                asked = node
            else:
                nodes[node] = one
        for label, node in _relations(quotation, own, nodes):
            question.graph.link(asked, label, node)
        cues = {one.head: node for node, one in nodes.items() if one.features["Is"] == "cue"}
        for node, one in {asked: own, **nodes}.items():
            for head in one.above & cues.keys():
                question.graph.link(node, "under", cues[head])
        self._sieves.ask(question)
        answers = (
            (rule.name, nodes[target])
            for rule, source, label, target in question.links()
            if (source, label) == (asked, "speaker") and target in nodes
        )
        rule, chosen = next(answers, ("", None))
        quotation.speaker = own.speaker = chosen.speaker if chosen else None
        if self._sieves.watch:
            _explain(question, rule, chosen, list(nodes.values()))
        # What a sieve notes of a quotation is remembered with it.
        own.features = {
            name: value for name, value in question.graph.features.get(asked, {}).items() if name != v.ASKED
        }
        quotation.features, quotation.rule = own.features, rule
        if chosen or not quotation.is_fragment:
            self._said.append(own)


class _Surroundings:
    """A paragraph and the sentences before it."""

    def __init__(self, sentences: list[Marked]) -> None:
        self._sentences, self._first = sentences, sentences[0].number
        self._candidates: dict[int, list[_Candidate]] = {}
        self._offsets = [0]
        for marked in sentences:
            self._offsets.append(self._offsets[-1] + marked.size)

    def candidates(self, own: _Candidate) -> Iterator[_Candidate]:
        """Yield the cues and subjects that stand beside a quotation: neither in it, nor in another."""
        start, end = own.start.sentence - self._first, own.end.sentence - self._first
        for marked in self._sentences[max(0, start - SENTENCES_BACK) : end + SENTENCES_AHEAD + 1]:
            if marked.number not in self._candidates:
                self._candidates[marked.number] = list(_candidates_in(marked))
            yield from (one for one in self._candidates[marked.number] if one.within == own.within)

    def gap(self, own: _Candidate, other: _Candidate) -> int:
        """Count the words and marks between the two."""
        earlier, later = (other, own) if other.start < own.start else (own, other)
        return max(0, self._offset(later.start) - self._offset(earlier.end) - 1)

    def distances(self, own: _Candidate, other: _Candidate) -> dict[str, str]:
        sentences = max(0, own.start.sentence - other.end.sentence, other.start.sentence - own.end.sentence)
        paragraphs = own.paragraph - other.paragraph
        return {"Gap": str(self.gap(own, other)), "Distance": str(sentences), "Paragraphs": str(paragraphs)}

    def _offset(self, place: Place) -> int:
        return self._offsets[max(0, place.sentence - self._first)] + place.word


def _candidates_in(marked: Marked) -> Iterator[_Candidate]:
    features, cues = marked.graph.features, sorted(marked.graph.by_label.get(v.SPEAKER, ()))
    speaking = {head for _, head in cues}
    subjects = [(head, head) for head in marked.mentions if features[head].get(v.FUNCTION) == "subject"]
    for word, head in [*cues, *(pair for pair in subjects if pair[1] not in speaking)]:
        within = marked.quotation.get(word)
        if 0 < word <= marked.size and 0 < head <= marked.size and within == marked.quotation.get(head):
            speaker = _speaker(marked, head)
            start, end = min(word, speaker.phrase.span[0]), max(word, speaker.phrase.span[1])
            own = {**features[word], "Is": "cue" if head in speaking else "subject"}
            place = Place(marked.number, start), Place(marked.number, end)
            word_at, above = Place(marked.number, word), _above(marked, word)
            yield _Candidate(own, speaker.phrase, *place, marked.paragraph, speaker, within, word_at, above)
    for head in marked.having(v.ADDRESSED):
        is_called = features[head][v.ADDRESSED] == v.VOCATIVE  # in the quotation itself
        if is_called == (head in marked.quotation):
            yield _person(marked, head, "addressee")


def _person(marked: Marked, head: int, kind: str) -> _Candidate:
    speaker, at = _speaker(marked, head), Place(marked.number, head)
    return _Candidate({"Is": kind}, speaker.phrase, at, at, marked.paragraph, speaker, None, at, set())


def _above(marked: Marked, word: int) -> set[Place]:
    """Return the words that a word depends on, however remotely."""
    found = set()
    while word := marked.tree.parent[word]:
        found.add(Place(marked.number, word))
    return found


def _speaker(marked: Marked, head: int) -> Speaker:
    own, mention = marked.graph.features[head], marked.mentions.get(head)
    features = {"Who": own.get("lemma", "")} | {name: own[name] for name in (v.PARTICIPANT, v.MENTION) if name in own}
    phrase = marked.phrase(head, _span(marked, head))
    if v.PARTICIPANT in own or not mention:
        return Speaker(phrase, features, None if v.PARTICIPANT in own or own.get("upos") == "PRON" else phrase)
    entity = mention.entity
    features |= {"Entity": str(entity.number), v.PRONOUNS: " ".join(sorted(entity.pronouns))}
    return Speaker(phrase, features, phrase if v.COORDINATION in own else entity.phrase)


def _span(marked: Marked, head: int) -> Span:
    """A speaker has the words of its argument, unless the parser has let that run into a quotation."""
    for predicate in marked.sentence.predicates:
        for argument in predicate.arguments:
            if argument.head == head:
                start, end = marked.tree.unmarked(head, argument.span)
                if all(marked.quotation.get(word) == marked.quotation.get(head) for word in range(start, end + 1)):
                    return start, end
    return mention.phrase.span if (mention := marked.mentions.get(head)) else (head, head)


def _described(quotation: Quotation) -> _Candidate:
    (first, span), (last, (_, end)) = quotation.parts[0], quotation.parts[-1]
    words = [one.graph.features.get(word, {}) for one, (a, b) in quotation.parts for word in range(a, b + 1)]
    features = {name: quotation.features[name] for name in _OF_MARK if name in quotation.features}
    features |= {"Is": "quotation", "Words": str(len(words)), "Sentences": str(len(quotation.parts))}
    features["Last"] = words[-1].get("form", "")
    features |= {word[v.SHOWS]: "Yes" for word in words if v.SHOWS in word}
    if quotation.outer and quotation.outer.is_speech:
        features["Inner"] = "Yes"
    phrase, within = first.phrase(first.tree.top(span), span), quotation.outer.number if quotation.outer else None
    place = Place(first.number, span[0]), Place(last.number, end)
    head, above = Place(first.number, phrase.head), _above(first, phrase.head)
    return _Candidate(features, phrase, *place, first.paragraph, None, within, head, above, quotation.number)


def _relations(quotation: Quotation, own: _Candidate, nodes: dict[int, _Candidate]) -> Iterator[tuple[str, int]]:
    """Yield the edges from a quotation to its candidates."""
    inside = dict[str, str]()
    for marked, (start, end) in quotation.parts:
        for head, mention in marked.mentions.items():
            if start <= head <= end and mention.kind == v.NAME:
                inside[str(mention.entity.number)] = (
                    "addresses" if mention.features.get(v.ADDRESSED) == v.VOCATIVE else "names"
                )
    for node, one in nodes.items():
        if one.number == own.number:
            yield "continues", node
        if one.speaker and (label := inside.get(one.speaker.features.get("Entity", ""))):
            yield label, node


def _explain(question: Question, rule: str, chosen: _Candidate | None, candidates: list[_Candidate]) -> None:
    if chosen and (speaker := chosen.speaker):
        question.answer = f"{(speaker.name or speaker.phrase).text}, by {rule}"
    elif chosen:
        question.answer = f"the speaker of “{chosen.phrase.text}”, who is not known, by {rule}"
    else:
        question.answer = "left open: " + ("no sieve chose a candidate" if candidates else "there is no candidate")
    why = "another was chosen first" if chosen else "no sieve chose it"
    question.rivals = [(one.phrase, why) for one in candidates if one is not chosen and one.number is None]
