"""RIPPER (Cohen, 1995) for categorical features and any number of classes.

The maintained Python packages learn two classes only. Equal instances are counted, not repeated, which keeps
thousands of cross-validations quick.
"""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Features = tuple[str, ...]
Condition = tuple[int, str]  # the feature with this number has this value
Conditions = tuple[Condition, ...]
Sample = Counter[Features]

_SURPLUS = 64  # bits by which the description may exceed its shortest before no more rules are added
_OPTIMISATIONS = 2


class _Data(NamedTuple):
    positive: Sample
    negative: Sample

    def where(self, rules: Sequence[Conditions], covered: bool = True) -> _Data:
        return _Data(*(Sample({x: n for x, n in part.items() if _any_covers(rules, x) == covered}) for part in self))

    def covered(self, rules: Sequence[Conditions]) -> tuple[int, int]:
        positive, negative = (sum(n for x, n in part.items() if _any_covers(rules, x)) for part in self)
        return positive, negative


def _any_covers(rules: Sequence[Conditions], features: Features) -> bool:
    return any(all(features[number] == value for number, value in rule) for rule in rules)


@dataclass
class DecisionList:
    rules: list[tuple[Conditions, str]]
    default: str

    def predict(self, features: Features) -> str:
        return next((label for conditions, label in self.rules if _any_covers([conditions], features)), self.default)

    def describe(self, names: Sequence[str]) -> list[str]:
        tests = (" AND ".join(f"{names[n]}={value}" for n, value in conditions) for conditions, _ in self.rules)
        return [f"IF {test} THEN {label}" for test, (_, label) in zip(tests, self.rules, strict=True)] + [
            f"DEFAULT {self.default}"
        ]


def ripper(instances: Sequence[tuple[Features, str]], seed: int = 0) -> DecisionList:
    """Learn rules for each class against the more frequent ones, the rarest first. The last is the default."""
    by_class: dict[str, Sample] = {}
    for features, label in instances:
        by_class.setdefault(label, Sample())[features] += 1
    classes = sorted(by_class, key=lambda label: (by_class[label].total(), label))
    possible = len({condition for features, _ in instances for condition in enumerate(features)})
    rules: list[tuple[Conditions, str]] = []
    for rank, label in enumerate(classes[:-1]):
        rest = sum((by_class[other] for other in classes[rank + 1 :]), Sample())
        data = _Data(by_class[label], rest).where([conditions for conditions, _ in rules], covered=False)
        rules += [(conditions, label) for conditions in _Learner(data, possible, random.Random(seed)).learn()]
    return DecisionList(rules, classes[-1])


@dataclass
class _Learner:
    data: _Data
    possible: int
    random: random.Random

    def learn(self) -> list[Conditions]:
        rules = self._extend([])
        for _ in range(_OPTIMISATIONS if rules else 0):
            for index in range(len(rules)):
                rules = min([rules, *self._variants(rules, index)], key=self._length)
            rules = self._extend(rules)
        return rules

    def _extend(self, rules: list[Conditions]) -> list[Conditions]:
        """IREP*: add rules until the description grows too long, then drop those that lengthen it."""
        shortest = self._length(rules)
        while (left := self.data.where(rules, covered=False)).positive:
            growing, pruning = self._split(left)
            rule = self._prune(_grow((), growing), pruning)
            positive, negative = left.covered([rule])
            length = self._length([*rules, rule])
            if not rule or positive <= negative or length > shortest + _SURPLUS:
                break
            rules, shortest = [*rules, rule], min(shortest, length)
        for index in reversed(range(len(rules))):
            rules = min([rules, rules[:index] + rules[index + 1 :]], key=self._length)
        return rules

    def _variants(self, rules: list[Conditions], index: int) -> Iterator[list[Conditions]]:
        """Yield the list with a replacement for one rule, and with a revision of it, each pruned for the whole."""
        before, after = rules[:index], rules[index + 1 :]
        growing, pruning = self._split(self.data.where(before, covered=False))

        def errors(rule: Conditions) -> int:
            positive, negative = pruning.covered([rule, *after])
            return negative - positive

        for start in ((), rules[index]):
            if grown := _grow(start, growing):
                yield [*before, min((grown[:size] for size in range(1, len(grown) + 1)), key=errors), *after]

    def _split(self, data: _Data) -> tuple[_Data, _Data]:
        """Two thirds to grow a rule on, and one third to prune it on."""
        held = [Sample(self.random.sample(list(p), p.total() // 3, counts=list(p.values())) if p else ()) for p in data]
        return _Data(data.positive - held[0], data.negative - held[1]), _Data(*held)

    def _prune(self, rule: Conditions, pruning: _Data) -> Conditions:
        def worth(conditions: Conditions) -> float:
            positive, negative = pruning.covered([conditions])
            return (positive + 1) / (positive + negative + 2)

        # With no positive instance held out, there is no evidence against any condition.
        prefixes = [rule[:size] for size in range(1, len(rule) + 1)] if pruning.positive else []
        return max(prefixes or [rule], key=worth)

    def _length(self, rules: Sequence[Conditions]) -> float:
        """Return the bits needed to send the rules, and then the instances that they get wrong."""
        theory = sum(0.5 * (math.log2(len(rule) + 1) + _subset_bits(self.possible, len(rule))) for rule in rules)
        positive, negative = self.data.covered(rules)
        covered, everything = positive + negative, self.data.positive.total() + self.data.negative.total()
        missed = self.data.positive.total() - positive
        return theory + _subset_bits(covered, negative) + _subset_bits(everything - covered, missed)


def _grow(rule: Conditions, data: _Data) -> Conditions:
    """Add the condition with the highest FOIL gain, until no negative instance is covered."""
    while (data := data.where([rule])).negative and data.positive:
        before = math.log2(data.positive.total() / (data.positive.total() + data.negative.total()))
        positive, negative = Counter[Condition](), Counter[Condition]()
        for counts, part in zip((positive, negative), data, strict=True):
            for features, count in part.items():
                counts.update(dict.fromkeys(enumerate(features), count))
        gain, best = max((n * (math.log2(n / (n + negative[test])) - before), test) for test, n in positive.items())
        if gain <= 1e-9:
            break
        rule = (*rule, best)
    return rule


def _subset_bits(size: int, chosen: int) -> float:
    """Return the bits needed to say which `chosen` of `size` things."""
    return -sum(part * math.log2(part / size) for part in (chosen, size - chosen) if part > 0)
