"""What a sentence must contain for a rule to match, tested for all the rules of a rule set at once.

A need is a word with some lemma or tags, an edge with some label between two such words, or some other feature.
Each need is one bit of a long number. A rule's needs lie side by side, below one more bit that stands for the rule:

                   rule b    rule a
    needs met      0 1 0 1   0 1 1     b has three needs and lacks one; a has two, and both are met
    + lowest       0 0 0 1   0 0 1
    = ready        0 1 1 0   1 0 0     the carry reaches the bit of a, but not that of b

Needs stay met when a step takes something away. So a rule that is ready may fail, but no other rule can match.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.engine.plan import required_features
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.runtime import LabelBits
from grewpy_srl.graph import Config, Graph
from grewpy_srl.graph.graph import CREATE, GAIN, LINK, LOSE
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope, feature_tests

# Fewer rules than this are searched in less time than it takes to look at their needs.
FEW_RULES = 8
_WORD_FEATURES = ("lemma", "upos", "xpos")
_OTHER = "\0"


class Values(NamedTuple):
    """The values that a feature may have or, if `negated`, may not. None stands for absence."""

    listed: frozenset[str | None]
    negated: bool = False


# What is asked of some of those features.
Word = Mapping[str, Values]


class EdgeNeed(NamedTuple):
    """An edge between two words."""

    source: Word
    label: s.LabelTest
    target: Word


class FeatureNeed(NamedTuple):
    """A feature on any word, with one of some values or, if they are None, with any."""

    name: str
    values: frozenset[str] | None


class Needs:
    """Numbers the needs of some rules, and tables those that each word, label and feature can meet."""

    def __init__(self, rules: Iterable[Rule], config: Config) -> None:
        self.config = config
        self.bits: dict[str, int] = {}
        self.lowest = 0
        self.of_lone_words = 0
        self._sources, self._targets = _WordTests(), _WordTests()  # A lone word is tested as a target.
        self.by_label = LabelBits(config)
        self.features: dict[str, _FeatureTests] = {}
        bit = 1
        for rule in rules:
            self.lowest |= bit
            own = list(_needs_of(rule.pattern.request, rule.pattern.scope, {}))
            self.bits[rule.name] = bit << len(own)
            for offset, need in enumerate(own):
                self._add(need, bit << offset)
            bit = self.bits[rule.name] << 1
        self.all = sum(self.bits.values()) - self.lowest  # Subtracting fills every bit below each rule's own.
        self.lemmas = _one_of_each_kind(self._sources.close(), self._targets.close())
        """For each lemma that is asked for, one that stands for all that meet the same needs. Others are `_OTHER`."""
        for tests in (self._sources, self._targets):
            tests.keep_lemmas(self.lemmas.values())
        self.by_word: Memo[tuple[str | None, ...], tuple[int, int]] = Memo(self._passed_by_word, 4_000)
        """By lemma and tags: the needs whose source, and those whose target, the word can be."""

    def bits_of(self, rules: Iterable[Rule]) -> int:
        """Return the bits that stand for some rules."""
        return sum({self.bits[rule.name] for rule in rules})

    def _add(self, need: Word | EdgeNeed | FeatureNeed, bit: int) -> None:
        if isinstance(need, FeatureNeed):
            self.features.setdefault(need.name, _FeatureTests()).add(need.values, bit)
        elif isinstance(need, EdgeNeed):
            self.by_label.add(need.label, bit)
            self._sources.add(need.source, bit)
            self._targets.add(need.target, bit)
        else:
            self.of_lone_words |= bit
            self._targets.add(need, bit)

    def _passed_by_word(self, word: tuple[str | None, ...]) -> tuple[int, int]:
        return self._sources.passed_by(word), self._targets.passed_by(word)


class Readiness:
    """The needs that a graph has met so far. `rules` has the bit of each rule that has all its needs met."""

    def __init__(self, needs: Needs, graph: Graph, *, all_met: bool = False) -> None:
        self._needs, self._graph = needs, graph
        self._words: dict[int, tuple[int, int]] = {}
        self._met = needs.all if all_met or len(needs.bits) < FEW_RULES else self._met_at_first()
        self.rules = self._met + needs.lowest

    def _met_at_first(self) -> int:
        needs, graph, words = self._needs, self._graph, self._words
        lemmas, by_word, met = needs.lemmas, needs.by_word, 0
        for node, own in graph.features.items():
            words[node] = word = by_word[lemmas.get(own.get("lemma"), _OTHER), own.get("upos"), own.get("xpos")]
            met |= word[1]
        met &= needs.of_lone_words
        for label, pairs in graph.by_label.items():
            if of_label := needs.by_label[label]:
                for source, target in pairs:
                    met |= of_label & words[source][0] & words[target][1]
        nodes = graph.features.values()
        for name in needs.features and needs.features.keys() & set().union(*nodes):
            feature = needs.features[name]
            met |= feature.any_value
            for value in feature.by_value and feature.by_value.keys() & set(map(dict.get, nodes, repeat(name))):
                met |= feature.by_value[value]
        return met

    def note_changes(self, mark: int) -> bool:
        """Add the needs that the changes since a mark in the journal meet. Say whether any is new."""
        needs, words, met = self._needs, self._words, self._met
        if met is needs.all:
            return False
        for kind, name, node, other in self._graph.journal[mark:]:
            if kind == LINK:
                if of_label := needs.by_label[name]:
                    met |= of_label & words[node][0] & words[other][1]
            elif kind == CREATE or (name in _WORD_FEATURES and kind in (GAIN, LOSE)):
                met |= self._note_word(node)
            elif kind == GAIN and (feature := needs.features.get(name)):
                met |= feature.any_value
                if other in feature.by_value:
                    met |= feature.by_value[other]
        if met == self._met:
            return False
        self._met, self.rules = met, met + needs.lowest
        return True

    def _note_word(self, node: int) -> int:
        """Return the needs that a new or changed word and its edges meet, whatever is at their other ends."""
        needs, graph = self._needs, self._graph
        own = graph.features.get(node, {})
        lemma = needs.lemmas.get(own.get("lemma"), _OTHER)
        as_source, as_target = needs.by_word[lemma, own.get("upos"), own.get("xpos")]
        before = self._words.get(node, (0, 0))  # The change may yet be undone.
        self._words[node] = before[0] | as_source, before[1] | as_target
        met = as_target & needs.of_lone_words
        if node in graph.features:
            for label in graph.targets[node]:
                met |= needs.by_label[label] & as_source
            for label in graph.sources[node]:
                met |= needs.by_label[label] & as_target
        return met


@dataclass
class _FeatureTests:
    """The needs for one feature."""

    any_value: int = 0
    by_value: dict[str | None, int] = field(default_factory=dict)

    def add(self, values: frozenset[str] | None, bit: int) -> None:
        if values is None:
            self.any_value |= bit
        for value in values or ():
            self.by_value[value] = self.by_value.get(value, 0) | bit


class _WordTests:
    """What each need asks of a word."""

    def __init__(self) -> None:
        self._indifferent = dict.fromkeys(_WORD_FEATURES, 0)
        """The needs that take any value, unless it is an exception. The others take only their exceptions."""
        self._exceptions: dict[str, dict[str | None, int]] = {name: {} for name in _WORD_FEATURES}
        self._lists: dict[tuple[str, frozenset[str | None]], int] = defaultdict(int)

    def add(self, word: Word, bit: int) -> None:
        for name in _WORD_FEATURES:
            listed, negated = word.get(name, Values(frozenset(), True))
            self._indifferent[name] |= bit if negated else 0
            self._lists[name, listed] |= bit

    def close(self) -> Mapping[str | None, int]:
        """Table the needs by value, going through each list once, and return the table of lemmas."""
        while self._lists:
            (name, listed), bits = self._lists.popitem()
            exceptions = self._exceptions[name]
            for value in listed:
                exceptions[value] = exceptions[value] | bits if value in exceptions else bits
        return self._exceptions["lemma"]

    def keep_lemmas(self, kept: Iterable[str | None]) -> None:
        exceptions = self._exceptions["lemma"]
        self._exceptions["lemma"] = {lemma: exceptions[lemma] for lemma in set(kept) if lemma in exceptions}

    def passed_by(self, word: tuple[str | None, ...]) -> int:
        needs = -1
        for name, value in zip(_WORD_FEATURES, word, strict=True):
            needs &= self._indifferent[name] ^ self._exceptions[name].get(value, 0)
        return needs


def _one_of_each_kind(*tables: Mapping[str | None, int]) -> dict[str | None, str | None]:
    first: dict[tuple[int | None, ...], str | None] = {}
    lemmas = list(dict.fromkeys(chain(*tables)))
    kinds = zip(*(map(table.get, lemmas) for table in tables), strict=True)
    return dict(zip(lemmas, map(first.setdefault, kinds, lemmas), strict=True))


def _needs_of(
    block: s.Request | s.Filter, outer: Scope, known: Mapping[str | None, Word]
) -> Iterator[Word | EdgeNeed | FeatureNeed]:
    """`known` has what the blocks around this one ask of their words."""
    clauses, scope = block.clauses, outer.extended(block.clauses)
    words: dict[str | None, dict[str, Values]] = defaultdict(dict)
    for clause in clauses:
        for node, test, values in required_features(clause, scope):
            if test.name not in _WORD_FEATURES:
                yield FeatureNeed(test.name, values)
            elif values is not None:
                words[node][test.name] = Values(values)
        if not isinstance(clause, s.NodeClause) or len(clause.structures) == 1:
            for node, test in feature_tests(clause):
                if node in scope.nodes and test.name in _WORD_FEATURES and test.negated:
                    if test.expected is None:
                        words[node][test.name] = Values(frozenset({None}))
                    elif isinstance(test.expected, frozenset):
                        words[node].setdefault(test.name, Values(test.expected | {None}, True))
    edges = [clause for clause in clauses if isinstance(clause, s.EdgeClause)]
    ends = {end for edge in edges for end in (edge.source, edge.target)}
    yield from (word for node, word in words.items() if node not in ends)
    known = {node: {**known.get(node, {}), **words[node]} for node in {*known, *words, *ends}}
    yield from (EdgeNeed(known[edge.source], edge.test, known[edge.target]) for edge in edges)
    for inner in block.filters:
        if not inner.negated:
            yield from _needs_of(inner, scope, known)
