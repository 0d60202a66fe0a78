"""The names that a corpus holds, and those that a rule set tests: what `check` knows of a foreign tagset."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from grewpy_srl.engine import Rule, RuleSet
from grewpy_srl.graph import Block, Config, read_graph
from grewpy_srl.graph.features import FEATS_NAMES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import all_clauses, feature_tests

FEATURE, RELATION, SUBTYPE = "feature", "relation", "subtype"
_LABEL_PARTS = {"1": RELATION, "2": SUBTYPE}
# The features with few values. Those of others, such as `lemma`, are not collected.
_CLOSED = FEATS_NAMES | {"upos", "xpos"}


def values_of(feature: str) -> str:
    """Return the kind of name that a feature's values are."""
    return f"value of {feature}"


@dataclass
class Usage:
    """For each kind of name, how many sentences or rules use each name."""

    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @classmethod
    def in_corpus(cls, corpus: Iterable[Block], config: Config) -> Usage:
        """Count the relations, subtypes, features and values of a corpus."""
        usage = cls()
        for graph in (read_graph(block, config) for block in corpus if block.number):
            pairs = {pair for features in graph.features.values() for pair in features.items()}
            usage._add(
                *((FEATURE, name) for name, _ in pairs),
                *((values_of(name), one) for name, value in pairs if name in _CLOSED for one in value.split(",")),
                *(part for label in graph.by_label for part in _parts(config.features[label])),
            )
        return usage

    @classmethod
    def in_tests(cls, rules: RuleSet) -> Usage:
        """Count the names that the patterns of a rule set ask for."""
        usage = cls()
        for rule in rules.rules.values():
            usage._add(*_tested(rule, rules.config))
        return usage

    def _add(self, *names: tuple[str, str]) -> None:
        for kind, name in set(names):
            self.counts[kind][name] += 1


def label_structures(test: s.LabelTest, config: Config) -> list[dict[str, str]]:
    """Return the features of each label, and of each part of one, that a test names."""
    atoms = ((atom.name, atom.expected) for atom in test.atoms if isinstance(atom.expected, frozenset))
    parts = [{name: value} for name, values in atoms for value in sorted(values)]
    return [config.features[label] for label in test.labels] + parts


def _parts(label: dict[str, str]) -> Iterator[tuple[str, str]]:
    return ((kind, label[name]) for name, kind in _LABEL_PARTS.items() if name in label)


def _tested(rule: Rule, config: Config) -> Iterator[tuple[str, str]]:
    for clause in all_clauses(rule.syntax.request):
        for _, test in feature_tests(clause):
            yield FEATURE, test.name
            if isinstance(test.expected, frozenset):
                yield from ((values_of(test.name), value) for value in test.expected)
        if isinstance(clause, s.EdgeClause):
            yield from (part for label in label_structures(clause.test, config) for part in _parts(label))
