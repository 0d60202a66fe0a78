"""What generated matchers and commands call."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, reduce
from itertools import filterfalse
from operator import or_
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Config, Graph
from grewpy_srl.graph.features import COLUMN_FEATURES, NUMBER, NUMERIC_NAMES, normalised, number_text
from grewpy_srl.language import syntax as s
from grewpy_srl.language.regex import MAX_SECONDS, matcher

T = TypeVar("T")

MAX_MATCHES = 2_500_000
MAX_TRIED = 50_000_000
MAX_VALUE = 100_000
_CONNECT = "connect the pattern's nodes with edges"


class Failure(Exception):
    """A clause or a command failed. The run adds the names of the rule and the sentence."""

    def __init__(self, at: s.Place, cause: str, hint: str = "") -> None:
        self.at, self.cause, self.hint = at, cause, hint


class Labels(Memo[str, bool]):
    """Says whether a label passes a test. `listed` holds all that do, when the test is a plain list."""

    def __init__(self, test: s.LabelTest, config: Config) -> None:
        super().__init__(self._judge)
        self.test, self.config = test, config
        self._labels = frozenset(config.canonical[label] for label in test.labels)
        self.listed = self._labels if test.labels and not test.negated else None
        self.refused = _Refused(self)
        """Labels that are known to fail."""
        self._regex = regex_test(test.regex) if test.regex else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _labels, (self.test, self.config)

    def ends(self, by_label: Mapping[str, Collection[T]]) -> Collection[T]:
        """Return what an index holds under the labels that pass, without repeats."""
        found: Collection[T] = ()
        listed = self.listed
        for label in listed.intersection(by_label) if listed else filterfalse(self.refused.__contains__, by_label):
            if listed or self[label]:
                found = {*found, *by_label[label]} if found else by_label[label]
        return found

    def _judge(self, label: str) -> bool:
        fits = self._fits(label)
        if not fits and len(self.refused) < self.size:
            self.refused.add(label)
        return fits

    def _fits(self, label: str) -> bool:
        if self.test.labels:
            return (label in self._labels) != self.test.negated
        features = self.config.features[label]
        if self._regex:
            compact = self.config.compact(features)
            return compact is not None and self._regex(compact)
        return all(_passes(atom, features.get(atom.name)) for atom in self.test.atoms)


class _Refused(set[str]):
    """In cached code too, it is the very set that its table fills."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.labels, "refused")


def _passes(atom: s.Test, value: str | None) -> bool:
    if not isinstance(atom.expected, frozenset):
        return (value is None) == atom.negated
    if atom.name in NUMERIC_NAMES:
        return value is not None and (value in map(normalised, atom.expected)) != atom.negated
    return value is not None and (value in atom.expected) != atom.negated


def _shared_labels(key: tuple[s.LabelTest, Config]) -> Labels:
    """Tests that differ only in their place share one table, so that each label is judged once."""
    test, config = key
    plain = test._replace(atoms=tuple(atom._replace(at=_NOWHERE) for atom in test.atoms))
    return Labels(test, config) if plain == test else LABELS[plain, config]


_NOWHERE = s.File("", "").whole
LABELS: Memo[tuple[s.LabelTest, Config], Labels] = Memo(_shared_labels)


def _labels(test: s.LabelTest, config: Config) -> Labels:
    return LABELS[test, config]


class LabelBits(Memo[str, int]):
    """Holds some bits for each of many tests, and gives for a label those of all the tests that it passes."""

    def __init__(self, config: Config) -> None:
        super().__init__(self._passed)
        self.config = config
        self._listed: dict[str, int] = {}
        self._others: dict[s.LabelTest, int] = {}

    def add(self, test: s.LabelTest, bits: int) -> None:
        fits = LABELS[test, self.config]
        for label in fits.listed or ():
            self._listed[label] = self._listed.get(label, 0) | bits
        if not fits.listed:
            self._others[fits.test] = self._others.get(fits.test, 0) | bits

    def _passed(self, label: str) -> int:
        passed = (bits for test, bits in self._others.items() if LABELS[test, self.config][label])
        return reduce(or_, passed, self._listed.get(label, 0))


def regex_test(regex: s.Regex) -> Callable[[str], bool]:
    """Return a test of whole values, which fails with the expression's place if it meets a limit."""
    matches = matcher(regex.source)

    def fits(value: str) -> bool:
        try:
            return matches(value)
        except TimeoutError:
            cause = f"the regular expression takes more than {MAX_SECONDS} seconds on `{value[:40]}`"
            raise Failure(regex.at, cause, "do not repeat alternatives that overlap, as (a|aa)+ does") from None
        except MemoryError:
            cause = f"the regular expression runs out of memory on `{value[:40]}`"
            raise Failure(regex.at, cause, "a group must match some text before it calls itself") from None

    return fits


class ValueTest(Memo[str | None, bool]):
    """Says whether a feature's value is there and passes a regular expression or, if negated, fails it."""

    def __init__(self, regex: s.Regex, negated: bool) -> None:
        super().__init__(lambda value: value is not None and self._fits(value) != negated, 2000)
        self.regex, self.negated = regex, negated

    def __reduce__(self) -> tuple[Any, ...]:
        return value_test, (self.regex, self.negated)

    @cached_property
    def _fits(self) -> Callable[[str], bool]:
        """Many tests are never reached, and take long to compile."""
        return regex_test(self.regex)


def value_test(regex: s.Regex, negated: bool) -> ValueTest:
    """Return one table for all the rules and cases that a test was spelled out in."""
    key = str(regex.at), regex.at.column, regex.source, negated
    return _VALUE_TESTS.setdefault(key, ValueTest(regex, negated))


_VALUE_TESTS: WeakValueDictionary[tuple[str, int, str, bool], ValueTest] = WeakValueDictionary()


def nodes_with(index: Mapping[str, list[int]], values: frozenset[str]) -> list[int]:
    """Return the nodes that a feature's index has under any of the values."""
    return [node for value in values.intersection(index) for node in index[value]]


def neighbour(graph: Graph, node: int, step: int) -> list[int]:
    """Return the node just before or after another, if there is one."""
    place = graph.position[node] + step
    return [graph.word_order[int(place)]] if 0 <= place < len(graph.word_order) else []


def distance_text(distance: float) -> str | None:
    return None if math.isnan(distance) else str(distance)


def number(value: str | None, at: s.Place) -> float:
    """Read a value for a comparison. An absent one fails every comparison."""
    if value is not None and not NUMBER.fullmatch(value):
        raise Failure(at, f"`{value}` is not a number", "<, >, <= and >= compare numbers; use = or <> for text")
    return math.nan if value is None else float(value)


def too_many_matches(at: s.Place) -> None:
    """Refuse a pattern that has passed the limit."""
    raise Failure(at, f"the pattern has more than {MAX_MATCHES:,} matches", _CONNECT)


def counted(graph: Graph, candidates: Iterable[object], at: s.Place) -> list[object]:
    """Count the candidates of a loop that multiplies a search, which may find nothing and so meet no other limit."""
    listed = list(candidates)
    graph.tried += len(listed)
    if graph.tried > MAX_TRIED:
        raise Failure(at, f"more than {MAX_TRIED:,} combinations of nodes were tried", _CONNECT)
    return listed


# ---- The spans of edges. Each takes the positions of the ends.


def encloses(a: float, b: float, c: float, d: float) -> bool:
    return _ordered(a, b, c, d) and min(c, d) <= min(a, b) and max(a, b) <= max(c, d) and {a, b} != {c, d}


def crosses(a: float, b: float, c: float, d: float) -> bool:
    (a, b), (c, d) = sorted((a, b)), sorted((c, d))
    return a < c < b < d or c < a < d < b


def disjoint(a: float, b: float, c: float, d: float) -> bool:
    return _ordered(a, b, c, d) and (max(a, b) <= min(c, d) or max(c, d) <= min(a, b))


def _ordered(*positions: float) -> bool:
    return not math.isnan(sum(positions))


# ---- Commands


def present(value: str | None, field: s.Field, at: s.Place) -> str:
    if value is None:
        owner, name = field
        raise Failure(at, f"{owner} has no feature `{name}` to read", f"require it in the pattern: {owner}.{name}")
    return value


def refuse(at: s.Place, cause: str) -> str:
    raise Failure(at, cause)


def bounded(value: str, at: s.Place) -> str:
    if len(value) > MAX_VALUE:
        raise Failure(at, f"a value grew past {MAX_VALUE:,} characters", "the rule probably feeds itself")
    return value


def numeric(value: str, name: str, at: s.Place) -> str:
    if not NUMBER.fullmatch(value):
        raise Failure(at, f"`{name}` holds numbers, and `{value}` is not one")
    return number_text(float(value))


def relabel(graph: Graph, source: int, old: str, new: str, target: int) -> str:
    """Give an edge a new label, and return that label."""
    if old != new and graph.unlink(source, old, target):
        graph.link(source, new, target)
    return new


def shift_out(graph: Graph, source: int, target: int, fits: Labels, fixed: tuple[int, ...]) -> None:
    """Move a node's outgoing edges to another node, except those that end at a `fixed` one."""
    edges = graph.dependents[source].items()
    for end, label in [(end, label) for end, labels in edges if end not in fixed for label in labels if fits[label]]:
        graph.unlink(source, label, end)
        graph.link(target, label, end)


def shift_in(graph: Graph, source: int, target: int, fits: Labels, fixed: tuple[int, ...]) -> None:
    """The same for incoming edges."""
    edges = graph.heads[source].items()
    for end, label in [(end, label) for end, labels in edges if end not in fixed for label in labels if fits[label]]:
        graph.unlink(end, label, source)
        graph.link(end, label, target)


def insert(graph: Graph, node: int, beside: int, after: bool, at: s.Place) -> None:
    """Put an unordered node beside an ordered one."""
    if graph.is_ordered(node):
        raise Failure(at, "the node is in the word order already", "`unorder` it first")
    if not graph.is_ordered(beside):
        raise Failure(at, "its neighbour is not in the word order")
    graph.place(node, int(graph.position[beside]) + after)


def join_feats(graph: Graph, source: int, target: int, command: s.JoinFeats, wanted: Callable[[str], bool]) -> None:
    """Copy FEATS and MISC to another node, and join the values that both have."""
    for name, value in list(graph.features[source].items()):
        if name not in COLUMN_FEATURES and wanted(name):
            old = graph.features[target].get(name)
            if old is not None and name in NUMERIC_NAMES:
                raise Failure(command.at, f"both nodes have the number `{name}`, and numbers cannot be joined")
            parts = [value] if old is None else [value, old] if command.prepend else [old, value]
            graph.set_feature(target, name, bounded(command.separator.join(parts), command.at))
