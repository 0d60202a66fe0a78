"""Compare labelled sentences with gold ones, by two measures.

The one-role measure takes each argument's one role, and matches it to a gold argument by its head word.
The paper's measure credits a set of candidate roles, and with automatic arguments asks for the exact span.
docs/evaluation.md defines both.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from grewpy_srl.evaluation.gold import GoldArgument, GoldPredicate
from grewpy_srl.labelling.results.objects import Argument, Predicate
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.lexicon.classes import top_number

Counts = Counter[str]
Rename = Callable[[str], str]


class Judgement(NamedTuple):
    """What became of a gold argument, of a predicted one, or of both, under the one-role measure."""

    sent_id: str
    verb: int
    lemma: str
    sense: str
    head: int
    text: str
    gold: str | None
    predicted: str | None
    source: str | None
    confidence: float
    construction: str

    @property
    def is_right(self) -> bool:
        return self.gold == self.predicted


@dataclass
class Score:
    """The counts and the judgements of one sentence."""

    counts: Counts = field(default_factory=Counter)
    judgements: list[Judgement] = field(default_factory=list)


class _Pair(NamedTuple):
    argument: Argument
    gold: int | None
    """The number of the gold argument in which its head lies."""
    again: str
    """Empty for the first argument to land there; else `part` for another of its spans, or `twice`."""


def score_sentence(
    sentence: Sentence,
    gold: Iterable[GoldPredicate],
    rename: Rename = str,
    constructions: Mapping[tuple[int, int], str] | None = None,
    *,
    exact_spans: bool = True,
) -> Score:
    """`rename` gives one name to roles that have several; `constructions` is keyed by verb and head."""
    score, found = Score(), {predicate.id: predicate for predicate in sentence.predicates}
    for wanted in gold:
        predicate = next((found[word] for word in wanted.words if word in found), None)
        arguments = predicate.arguments if predicate else []
        _count_arguments(score.counts, wanted, arguments)
        if wanted.classes:
            ours = top_number(predicate.verb_class or "") if predicate else ""
            score.counts.update({"linked verbs": 1, "classes right": ours in map(top_number, wanted.classes)})
            _count_sets(score.counts, wanted, arguments, rename, exact_spans)
            score.judgements += _judge(sentence, wanted, predicate, rename, constructions or {})
    score.counts.update(role_counts(score.judgements))
    return score


def role_counts(judgements: Iterable[Judgement]) -> Counts:
    counts = Counts()
    for one in judgements:
        counts.update({"roles right": one.is_right, "roles guessed": bool(one.predicted), "roles gold": bool(one.gold)})
    return counts


def measure(counts: Mapping[str, float], name: str) -> dict[str, float]:
    """Return precision, recall and F1, in percent, of `roles`, `arguments` or `paper`."""
    right, guessed, gold = (counts.get(f"{name} {part}", 0) for part in ("right", "guessed", "gold"))
    result = {
        "precision": percent(right, guessed),
        "recall": percent(right, gold),
        "f1": percent(2 * right, guessed + gold),
    }
    if name == "paper":
        result["accuracy"] = percent(counts.get("paper single", 0), gold)
    return result | {"gold": gold}


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def _pairs(gold: list[GoldArgument], arguments: Iterable[Argument]) -> Iterator[_Pair]:
    spans = sorted((end - start, number, start) for number, one in enumerate(gold) for start, end in one.spans)
    used: dict[int, set[int]] = {}
    for argument in arguments:
        place = next(((number, start) for size, number, start in spans if 0 <= argument.head - start <= size), None)
        if place is None:
            yield _Pair(argument, None, "")
        else:
            starts = used.setdefault(place[0], set())
            yield _Pair(argument, place[0], "twice" if place[1] in starts else "part" if starts else "")
            starts.add(place[1])


def _count_arguments(counts: Counts, wanted: GoldPredicate, arguments: list[Argument]) -> None:
    counts["arguments gold"] += sum(one.core for one in wanted.arguments)
    counts["offered"] += len(arguments)
    for argument, number, again in _pairs(wanted.arguments, arguments):
        gold = None if number is None else wanted.arguments[number]
        if gold and not gold.core:
            counts["strays"] += 1
        elif again != "part":
            counts["arguments guessed"] += 1
            if gold and not again:
                counts.update({"arguments right": 1, "exact spans": argument.span in gold.spans})


def _judge(
    sentence: Sentence,
    wanted: GoldPredicate,
    predicate: Predicate | None,
    rename: Rename,
    constructions: Mapping[tuple[int, int], str],
) -> Iterator[Judgement]:
    verb = predicate.id if predicate else wanted.words[0]
    arguments = predicate.arguments if predicate else []
    about = sentence.sent_id, verb, wanted.lemma, wanted.sense
    roles = {number: rename(one.role) for number, one in enumerate(wanted.arguments) if one.role}
    missed = dict(roles)
    for argument, number, again in _pairs(wanted.arguments, (one for one in arguments if one.role)):
        role = rename(argument.role or "")
        if number is None or (number in roles and not (again == "part" and role == roles[number])):
            gold = None if number is None else missed.pop(number, None)
            how = argument.source, argument.confidence, constructions.get((verb, argument.head), "plain")
            yield Judgement(*about, argument.head, argument.text, gold, role, *how)
    unlabelled = {number: argument for argument, number, _ in _pairs(wanted.arguments, arguments)}
    for number, role in missed.items():
        start, end = wanted.arguments[number].spans[0]
        head = unlabelled[number].head if number in unlabelled else start
        construction = constructions.get((verb, head), "plain") if number in unlabelled else "not found"
        yield Judgement(*about, head, " ".join(sentence.words[start - 1 : end]), role, None, None, 0.0, construction)


def _count_sets(counts: Counts, wanted: GoldPredicate, arguments: list[Argument], rename: Rename, exact: bool) -> None:
    counts["paper gold"] += sum(one.role is not None for one in wanted.arguments)
    hit = set()
    for argument, number, _ in _pairs(wanted.arguments, arguments):
        if exact:
            number = next((n for n, one in enumerate(wanted.arguments) if argument.span in one.spans), None)
        gold = None if number is None else wanted.arguments[number]
        if gold and gold.core and gold.role is None:
            continue  # a right argument whose role cannot be known
        roles = set(map(rename, [argument.role] if argument.role else argument.candidates))
        counts["paper guessed"] += len(roles)
        if gold and gold.role and rename(gold.role) in roles and number not in hit:
            hit.add(number)
            counts.update({"paper right": 1, "paper single": len(roles) == 1})
