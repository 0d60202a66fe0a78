"""On what date. The rules mark the expressions, the sieves choose what each counts from, and the calendar counts."""

from __future__ import annotations

import re
from collections import deque
from typing import NamedTuple

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.discourse.calendar import UNITS, YEAR, Period
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.discourse.questions import Question, Sieves
from grewpy_srl.labelling.results.objects import Date, Phrase

DATES_KEPT = 6
"""Of each unit, so that a run of days does not push out the quarter that a report is about."""
DATELINE_REACH = 4
"""A dateline stands in one of this many first sentences."""
_NUMBER = re.compile(r"-?[0-9]{1,6}(?![0-9])")
_DOCUMENT = Phrase(0, (0, 0), "the document's date")


class _Remembered(NamedTuple):
    sentence: int
    paragraph: int
    phrase: Phrase
    features: dict[str, str]
    period: Period | None
    """One that was left open is kept too: "two days later" must not reach past it."""


class Dates:
    """The date of one document, and the last dates of its text."""

    def __init__(self, sieves: Sieves, date: str | None) -> None:
        self._sieves, self._now = sieves, Period.read(date) if date else None
        self._recent = {unit: deque[_Remembered](maxlen=DATES_KEPT) for unit in UNITS}
        self._topical = self._historic = 0
        """How many expressions spoke of the document's own day, and how many dated an event in another year."""

    def read(self, marked: Marked) -> None:
        """Give a sentence its dates, and each event the value of its own expression."""
        if v.INCLUDES not in marked.graph.by_label:
            return
        features, periods = marked.graph.features, dict[int, Period | None]()
        for head in marked.having(v.DATE):
            if v.JOINED in features[head] or features[head][v.DATE] not in UNITS:
                continue
            phrase, period = _phrase(marked, head), self._period(marked, head, periods)
            if period:
                marked.sentence.dates.append(Date(head, phrase.span, phrase.text, phrase.characters, str(period)))
            if v.DATELINE in features[head] and marked.number < DATELINE_REACH:
                self._read_dateline(period)
            else:
                self._remember(marked, phrase, period)
        _date_events(marked, periods)

    def _read_dateline(self, period: Period | None) -> None:
        """It may make the given date more exact, and never overrules it."""
        if period and (not self._now or period.widened(self._now.unit) == self._now):
            self._now = period
        self._topical += 1

    def _remember(self, marked: Marked, phrase: Phrase, period: Period | None) -> None:
        features = dict(marked.graph.features[phrase.head])
        if is_told := v.DATED in marked.graph.sources[phrase.head]:
            features["Told"] = "Yes"
        if period:
            features |= {v.DATE: period.unit, "Value": str(period)}
            if v.TOPICAL in features:
                self._topical += 1
            elif is_told and self._now and period.start.year != self._now.start.year:
                self._historic += 1
        self._recent[features[v.DATE]].append(_Remembered(marked.number, marked.paragraph, phrase, features, period))

    def _period(self, marked: Marked, head: int, known: dict[int, Period | None]) -> Period | None:
        """Follow the anchors that the sentence itself gives, as from "May" to "last year", and count back."""
        chain, graph = [], marked.graph
        node: int | None = head
        while node is not None and node not in known:
            known[node] = None
            chain.append(node)
            node = next((one for one in graph.targets[node].get(v.ANCHOR, ()) if 0 < one <= marked.size), None)
        for inner in reversed(chain):
            fields = _fields(features := graph.features[inner])
            if YEAR in fields:
                known[inner] = Period.named(fields)
            else:
                known[inner] = self._ask(marked, inner) if node is None else _counted(features, known[node])
            node = inner
        return known[head]

    def _ask(self, marked: Marked, head: int) -> Period | None:
        phrase, anchors = _phrase(marked, head), dict[int, Period | None]()
        question = Question("dates", marked, phrase)
        if now := self._now:
            share = 100 * self._topical // (self._topical + self._historic or 1)
            own = {"Document": "Yes", v.DATE: now.unit, "Value": str(now), "Share": str(share)}
            anchors[question.add(own | {"Sentences": str(marked.number)}, _DOCUMENT)] = now
        recent = (one for kept in self._recent.values() for one in kept)
        for one in sorted(recent, key=lambda one: (one.sentence, one.phrase.head)):
            own = {"Distance": str(marked.number - one.sentence), "Paragraphs": str(marked.paragraph - one.paragraph)}
            if now and one.period:
                own["Age"] = str(now.start.year - one.period.start.year)
                own |= {"Over": "Yes"} if one.period.gap(now) > 0 else {}
            anchors[question.add(one.features | own, one.phrase)] = one.period
        asked = question.add({**marked.graph.features[head], v.ASKED: "Yes"}, phrase)
        self._sieves.ask(question)
        chosen = next((node for node in question.targets(asked, v.FROM) if node in anchors), None)
        period = None if chosen is None else _counted(question.graph.features[asked], anchors[chosen])
        if self._sieves.watch:
            question.answer = _answer(question, asked, chosen, anchors, period)
            question.chosen = question.phrases[chosen] if chosen is not None and period else None
        return period


def _phrase(marked: Marked, head: int) -> Phrase:
    words = [head, *(word for word in marked.graph.targets[head].get(v.INCLUDES, ()) if 0 < word <= marked.size)]
    return marked.phrase(head, (min(words), max(words)))


def _number(text: str) -> int | None:
    """Read `4`, `4th` or `-4`."""
    return int(found[0]) if (found := _NUMBER.match(text)) else None


def _fields(features: dict[str, str]) -> dict[str, int]:
    numbers = ((name.lower(), _number(features[name])) for name in v.DATE_FIELDS if name in features)
    return {name: number for name, number in numbers if number is not None}


def _counted(features: dict[str, str], anchor: Period | None) -> Period | None:
    unit, shift = features.get(v.DATE, ""), _number(features.get(v.SHIFT, ""))
    if not anchor or unit not in UNITS:
        return None
    if fields := _fields(features):
        return Period.named(fields) if YEAR in fields else anchor.occurrence(fields, features.get(v.TOWARD, ""))
    start = anchor.widened(unit)
    return start.shifted(shift, features.get(v.STEP, unit)) if start and shift is not None else None


def _date_events(marked: Marked, periods: dict[int, Period | None]) -> None:
    """An event with several expressions takes the most exact, if all the others hold it."""
    graph = marked.graph
    copies = sorted(graph.by_label.get(v.COPY, ()))
    for predicate in marked.sentence.predicates if v.DATED in graph.by_label else ():
        node = predicate.id
        if predicate.gapped:
            heads = {one.head for one in (*predicate.arguments, *predicate.modifiers)}
            node = next((copy for copy, verb in copies if verb == node and heads & _remnants(marked, copy)), 0)
        if own := [period for head in graph.targets[node].get(v.DATED, ()) if (period := periods.get(head))]:
            finest = max(own, key=lambda one: UNITS.index(one.unit))
            predicate.date = str(finest) if all(finest.widened(one.unit) == one for one in own) else None


def _remnants(marked: Marked, copy: int) -> set[int]:
    return set(marked.graph.targets[copy].get(v.REMNANT, ()))


def _answer(
    question: Question, asked: int, chosen: int | None, anchors: dict[int, Period | None], period: Period | None
) -> str:
    if chosen is None:
        reason = question.graph.features.get(asked, {}).get("Open", "it has no date to count from")
        return f"left open: {reason}"
    anchor = f"“{question.phrases[chosen].text}” ({anchors[chosen] or 'itself left open'})"
    return f"{period}, counted from {anchor}" if period else f"left open: it cannot be counted from {anchor}"
