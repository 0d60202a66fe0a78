"""Where quotations start and end. The rules tell which way each mark faces; here the marks are paired."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.tree import Span
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.results.objects import Phrase
from grewpy_srl.labelling.results.sentence import Sentence

MAX_DEPTH = 4
"""A mark that would open a quotation inside so many others is passed over."""
MAX_UNCLOSED = 12
"""How many sentences a quotation may have whose closing mark is not in sight."""
MAX_FORGOTTEN = 5
"""How many it may have if its paragraph ends without one."""


class Place(NamedTuple):
    """A word of the document."""

    sentence: int
    word: int


_Mark = tuple[Place, dict[str, str]]


@dataclass(slots=True, eq=False)
class Speaker:
    """The phrase that names who speaks, and who is meant by it."""

    phrase: Phrase
    features: dict[str, str]
    """What the sieves get to know of it."""
    name: Phrase | None


@dataclass(slots=True, eq=False)
class Quotation:
    """The words between two marks in one paragraph, or those of a turn after its speaker's label."""

    number: int
    features: dict[str, str]
    """Those of its opening mark."""
    start: Place
    end: Place
    continues: bool = False
    """Whether it goes on from one that was left open, whose number it has."""
    outer: Quotation | None = None
    speaker: Speaker | None = None
    rule: str = ""
    """The sieve that chose the speaker."""
    parts: list[tuple[Marked, Span]] = field(default_factory=list)
    """Its words in each sentence, until they have their source."""

    @property
    def is_turn(self) -> bool:
        return self.features[v.QUOTE_MARK] == v.TURN

    @property
    def is_fragment(self) -> bool:
        return self.features.get(v.QUOTING) == v.FRAGMENT

    @property
    def is_speech(self) -> bool:
        """A fragment that nobody is known to speak is the writer's own, as a scare quote is."""
        return bool(self.speaker or not self.is_fragment or (self.outer and self.outer.is_speech))


class Quotations:
    """Remembers what is still open at the end of a paragraph."""

    def __init__(self) -> None:
        self._numbers, self._turns = count(), 0
        self._open: list[Quotation] = []
        self._turn: Quotation | None = None
        self._is_interview = self._was_asked = False

    @property
    def goes_on(self) -> bool:
        """Whether the next paragraph continues a quotation."""
        return bool(self._open)

    def find(self, paragraph: list[Marked], is_new: bool, following: Sentence | None) -> list[Quotation]:
        """Return a paragraph's quotations, each before those inside it, and number their words."""
        marks = [
            (Place(one.number, word), one.graph.features[word])
            for one in paragraph
            for word in one.having(v.QUOTE_MARK)
        ]
        self._is_interview = self._is_interview or any(v.INTERVIEWEE in one.graph.by_label for one in paragraph)
        if not paragraph or not (marks or self._open or self._turn or self._is_interview):
            return []
        found = [*self._in_turns(paragraph, marks, is_new), *self._in_marks(paragraph, marks, is_new, following)]
        found = [one for one in found if one.features.get(v.QUOTING) != v.TITLE]
        found.sort(key=lambda one: (one.start, not one.is_turn, one.number))
        by_number: dict[int, Quotation] = {}
        for quotation in found:
            quotation.parts = list(_parts(quotation, paragraph))
            for marked, (start, _) in quotation.parts[:1]:
                quotation.outer = by_number.get(marked.quotation.get(start, -1))
            by_number[quotation.number] = quotation
            for marked, (start, end) in quotation.parts:
                marked.quotation.update(dict.fromkeys(range(start, end + 1), quotation.number))
        return [one for one in found if one.parts]

    def _in_turns(self, paragraph: list[Marked], marks: list[_Mark], is_new: bool) -> Iterator[Quotation]:
        """A turn ends with its paragraph. Only in a transcript, which has many, does it last until the next label."""
        first, last = _bounds(paragraph)
        turn = _rest_of(self._turn, first) if self._turn and (self._turns > 2 or not is_new) else None
        labels = [(place, features) for place, features in marks if features[v.QUOTE_MARK] == v.TURN]
        asks = self._is_interview and v.PROMPT in paragraph[-1].graph.features.get(paragraph[-1].size, ())
        if self._was_asked and not (turn or labels or asks):
            turn = Quotation(next(self._numbers), {v.QUOTE_MARK: v.TURN, "Answer": "Yes"}, first, first)
        self._was_asked = asks
        for place, features in labels:
            if turn:
                turn.end = Place(place.sentence, 0)
                yield turn
            turn = Quotation(next(self._numbers), features, place, place)
            self._turns += v.DOUBTFUL not in features
        self._turn = turn
        if turn:
            turn.end = last
            yield turn

    def _in_marks(
        self, paragraph: list[Marked], marks: list[_Mark], is_new: bool, following: Sentence | None
    ) -> Iterator[Quotation]:
        first, last = _bounds(paragraph)
        left, self._open = self._open, []
        stack = [] if is_new else [_rest_of(one, first) for one in left]
        for place, features in marks:
            side, pair = features[v.QUOTE_MARK], features.get(v.PAIR)
            if is_new and place == (first.sentence, 1) and side == v.CLOSING:  # it can only face the wrong way
                side = v.OPENING
            same = next((one for one in reversed(stack) if one.features.get(v.PAIR) == pair), None)
            if same and side in (v.CLOSING, v.EITHER):
                while (inner := stack.pop()) is not same:
                    yield from _unclosed(inner, paragraph, place)
                same.end = place
                yield same
            elif side in (v.OPENING, v.EITHER) and len(stack) < MAX_DEPTH:
                continued = left[0] if is_new and left and place == (first.sentence, 1) else None
                if same and same is stack[-1] and v.INITIAL in features:  # as where a text has lost its line breaks
                    stack.pop().end = place
                    continued = same if _may_go_on(same, paragraph) else None
                    yield from [same] if continued else _unclosed(same, paragraph, place)
                number = continued.number if continued else next(self._numbers)
                stack.append(Quotation(number, features, place, place, bool(continued)))
        for quotation in stack:
            quotation.end = last
            if following and _goes_on_in(following, quotation, paragraph):
                self._open.append(quotation)
                yield quotation
            elif following and following.block.opens == "paragraph" and _is_short(quotation, paragraph):
                yield quotation
            else:
                yield from _unclosed(quotation, paragraph, last)


def _rest_of(quotation: Quotation, start: Place) -> Quotation:
    return Quotation(quotation.number, quotation.features, start, start, continues=True)


def _bounds(paragraph: list[Marked]) -> tuple[Place, Place]:
    return Place(paragraph[0].number, 0), Place(paragraph[-1].number, paragraph[-1].size + 1)


def _goes_on_in(following: Sentence, quotation: Quotation, paragraph: list[Marked]) -> bool:
    """A new paragraph must repeat the mark. A long one is read in parts, and the next part may close it."""
    if not following.block.opens:
        return _may_go_on(quotation, paragraph)
    mark = following.rewritten.features.get(1, {})
    is_repeated = mark.get(v.QUOTE_MARK) in (v.OPENING, v.EITHER) and mark.get(v.PAIR) == quotation.features.get(v.PAIR)
    return is_repeated and following.block.opens == "paragraph" and not _tag(quotation, paragraph)


def _may_go_on(quotation: Quotation, paragraph: list[Marked]) -> bool:
    return quotation.end.sentence - quotation.start.sentence < MAX_UNCLOSED and not _tag(quotation, paragraph)


def _is_short(quotation: Quotation, paragraph: list[Marked]) -> bool:
    """Whether it is speech that would end with its paragraph soon enough for the mark to have been forgotten there."""
    is_speech = not quotation.is_fragment and v.DOUBTFUL not in quotation.features
    is_near = quotation.end.sentence - quotation.start.sentence < MAX_FORGOTTEN
    return is_speech and is_near and not _tag(quotation, paragraph)


def _unclosed(quotation: Quotation, paragraph: list[Marked], limit: Place) -> Iterator[Quotation]:
    """A mark with no partner claims the rest of its sentence at most, and a single one is an apostrophe."""
    if quotation.start.word and v.DOUBTFUL not in quotation.features:
        quotation.end = min(limit, _tag(quotation, paragraph) or Place(quotation.start.sentence + 1, 0))
        yield quotation


def _tag(quotation: Quotation, paragraph: list[Marked]) -> Place | None:
    """Return where a closing mark was forgotten: "We will fight, Holm said."""
    marked = paragraph[quotation.start.sentence - paragraph[0].number]
    later = (word for word in marked.having(v.UNQUOTE) if word > quotation.start.word > 0)
    return next((Place(marked.number, word) for word in later), None)


def _parts(quotation: Quotation, paragraph: list[Marked]) -> Iterator[tuple[Marked, Span]]:
    """A parser may leave a mark in the wrong sentence, which then has no part."""
    first, last, offset = quotation.start, quotation.end, paragraph[0].number
    for marked in paragraph[first.sentence - offset : last.sentence - offset + 1]:
        start = first.word + 1 if marked.number == first.sentence else 1
        end = last.word - 1 if marked.number == last.sentence else marked.size
        if start <= end:
            yield marked, (start, end)
