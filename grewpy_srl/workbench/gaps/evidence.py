"""What speaks for each class as the home of an unknown verb, before any frame is tried. No labelled text is used."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.workbench.gaps.usage import Usage, Use

Traits = Mapping[str, float]
_NEAREST = 3  # members that stand for their class


class Member(NamedTuple):
    """A verb in one of its top classes."""

    top: str
    verb: str


class Support(NamedTuple):
    """The evidence for one class."""

    log_odds: float
    like: tuple[str, ...]
    """The members that the verb is most like, in meaning or in use."""


class Evidence:
    """Compares a verb with the members of each class.

    The weights are in units of log odds, and were chosen with other hidden verbs than the benchmark reports.
    """

    def __init__(self, labeller: Labeller, usage: Usage) -> None:
        pipeline = labeller.pipeline
        self._senses, self._wordnet, self._propbank = labeller.analyser.senses, pipeline.wordnet, pipeline.propbank
        self._endings, self._usage = pipeline.lexicon.definitions.ending, _Likeness(usage)
        frequency = {
            Member(one.top.name, verb): sum(map(self._wordnet.count, member.senses))
            for one in pipeline.lexicon.classes()
            for verb, member in one.members.items()
        }
        members = sorted(frequency, key=lambda member: (-frequency[member], member))
        self._members = {one.top.name: list[str]() for one in pipeline.lexicon.classes()}
        self._kin_of = defaultdict[str, list[Member]](list)
        for member in members:
            self._members[member.top].append(member.verb)
            for word in self._kin(member.verb):
                self._kin_of[word].append(member)
        counted = defaultdict[str, Counter[str]](Counter)
        for key, roles in labeller.model.counts.get("predicate-slot", {}).items():
            verb, _, slot = key.partition(" | ")
            counted[verb][slot] += sum(roles.values())
        self._slots = _Profiles((one for one in members if one.verb in counted), lambda x: _shares(counted[x]), 2)
        self._shapes = _Profiles((one for one in members if " " not in one.verb), self._shape, 30)
        self._fields, self._frames = _Profiles(members, self._field, 10), _Profiles(members, self._frame, 10)

    def weigh(self, verb: str, uses: Counter[Use]) -> dict[str, Support]:
        """Return the support for each top class."""
        slots = self._slots.log_ratios(_shares(Counter(slot.key for use in uses.elements() for slot in use.slots)))
        shape, alike = self._shapes.log_ratios(self._shape(verb)), self._usage.nearest(uses)
        field, frame = self._fields.log_ratios(self._field(verb)), self._frames.log_ratios(self._frame(verb))
        kin = defaultdict[str, Counter[str]](Counter)
        for member in (one for word in self._kin(verb) for one in self._kin_of[word]):
            kin[member.top][member.verb] += 1
        guessed = {sense.verb_class.top.name for sense in self._senses.of_verb[verb]}
        support = {}
        for top, members in self._members.items():
            log_odds = (
                0.3 * math.log1p(len(members))
                + 1.0 * slots[top]
                + 12.0 * sum(alike[top].values()) / _NEAREST
                + 0.5 * shape[top]
                + 0.6 * field[top]
                + 0.5 * frame[top]
                + 1.2 * math.log1p(kin[top].total())
                + 3.0 * (top in guessed)
            )
            like = [*(word for word, _ in kin[top].most_common(2)), *alike[top], *members[:_NEAREST]]
            support[top] = Support(log_odds, tuple(dict.fromkeys(like))[:_NEAREST])
        return support

    def _shape(self, verb: str) -> Traits:
        """How it begins and ends (de-, -ize), and what kind of noun is spelled the same: a pipette is a device."""
        ending = self._endings.first(verb[-3:]) or verb[-3:]
        return {f"{verb[:2]}-": 0.5, f"-{ending}": 1.0, f"[{self._wordnet.nouns.get(verb, '')}]": 1.0}

    def _kin(self, verb: str) -> list[str]:
        """The verb, and its synonyms or hypernyms."""
        words = (key.partition("%")[0].replace("_", " ") for key in self._wordnet.neighbours(verb))
        return list(dict.fromkeys([verb, *words]))

    def _field(self, verb: str) -> Traits:
        """WordNet's lexicographer file, such as that of motion, which is the `38` in `run%2:38:00`."""
        return _shares(Counter(key.split(":")[1] for key in self._wordnet.neighbours(verb)))

    def _frame(self, verb: str) -> Traits:
        """The frames of FrameNet that PropBank gives its first roleset."""
        return _shares(Counter(frame for roleset in self._propbank.of_verb(verb)[:1] for frame in roleset.frames))


class _Profiles:
    """How typical each trait is of the members of each class."""

    def __init__(self, members: Iterable[Member], traits: Callable[[str], Traits], smoothing: float) -> None:
        """Each class also gets `smoothing` members that have the usual traits."""
        self._smoothing, self._sizes = smoothing, Counter[str]()
        self._counts = defaultdict[str, defaultdict[str, float]](lambda: defaultdict(float))
        for top, verb in members:
            self._sizes[top] += 1
            for trait, share in traits(verb).items():
                self._counts[trait][top] += share

    def log_ratios(self, traits: Traits) -> Mapping[str, float]:
        """Return, by class, how much likelier these traits are in it than in any class."""
        ratios = defaultdict[str, float](float)
        for trait, share in traits.items():
            if counts := self._counts.get(trait):
                usual = sum(counts.values()) / self._sizes.total()
                for top, size in self._sizes.items():
                    here = (counts.get(top, 0) + self._smoothing * usual) / (size + self._smoothing)
                    ratios[top] += share * math.log(here / usual)
        return ratios


class _Likeness:
    """Finds the listed verbs that a corpus uses like another: by the cosine of their contexts, weighted by tf-idf."""

    def __init__(self, usage: Usage) -> None:
        contexts = defaultdict[Member, Counter[str]](Counter)
        for (verb, top, context), count in usage.known.items():
            contexts[Member(top, verb)][context] = count
        spread = Counter(context for counts in contexts.values() for context in counts)
        self._rarity = {context: math.log((len(contexts) + 1) / count) for context, count in spread.items()}
        self._seen_with = defaultdict[str, list[tuple[Member, float]]](list)
        for member, counts in contexts.items():
            for context, weight in self._vector(counts).items():
                self._seen_with[context].append((member, weight))

    def nearest(self, uses: Counter[Use]) -> Mapping[str, dict[str, float]]:
        """Return the nearest members of each class, with their cosines."""
        counts, cosines = Counter[str](), defaultdict[Member, float](float)
        for use, count in uses.items():
            counts.update(dict.fromkeys(use.contexts(), count))
        for context, weight in self._vector(counts).items():
            for member, other in self._seen_with[context]:
                cosines[member] += weight * other
        nearest = defaultdict[str, dict[str, float]](dict)
        for (top, verb), cosine in sorted(cosines.items(), key=lambda pair: -pair[1]):
            if len(nearest[top]) < _NEAREST:
                nearest[top][verb] = cosine
        return nearest

    def _vector(self, counts: Mapping[str, int]) -> Traits:
        weights = {key: math.log1p(count) * self._rarity[key] for key, count in counts.items() if key in self._rarity}
        length = math.hypot(*weights.values())
        return {key: weight / length for key, weight in weights.items()}


def _shares(counts: Counter[str]) -> Traits:
    total = counts.total()
    return {key: count / total for key, count in counts.items() if count}
