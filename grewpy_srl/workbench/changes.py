"""What `diff` reports, of labels and of graphs alike: changes, in groups that are counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

# A change's kind, and its old and new values as far as it shares them with the rest of its group.
Heading = tuple[str, str | None, str | None]


@dataclass
class Change:
    """One difference in a sentence."""

    kind: str
    old: str | None
    new: str | None
    sent_id: str
    sentence: str
    text: str
    """The phrase, the word or the edge that it concerns; empty if that is the predicate itself."""
    verb: str = ""
    verdict: str = ""
    """Of a role: `right`, `wrong` (it was right before) or `still wrong`; empty where the gold file does not say."""
    old_rule: str | None = None
    new_rule: str | None = None
    """In a graph, the last rule on each side that touched it. For labels, the rule or the class behind it."""
    file: str = ""


@dataclass
class Group:
    """The changes under one heading, with the count of each verdict and of each rule behind them."""

    kind: str
    old: str | None
    new: str | None
    count: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    old_rules: Counter[str] = field(default_factory=Counter)
    new_rules: Counter[str] = field(default_factory=Counter)
    examples: list[Change] = field(default_factory=list)

    def add(self, change: Change, examples: int) -> None:
        self.count += 1
        self.verdicts.update(filter(None, [change.verdict]))
        self.old_rules.update(filter(None, [change.old_rule]))
        self.new_rules.update(filter(None, [change.new_rule]))
        if len(self.examples) < examples:
            self.examples.append(change)


@dataclass
class Diff:
    """How many sentences were compared and how many changed, and the changes by kind, the most frequent first."""

    sentences: int = 0
    changed: int = 0
    groups: list[Group] = field(default_factory=list)

    @classmethod
    def of(cls, sentences: Iterable[Sequence[tuple[Heading, Change]]], kinds: Sequence[str], examples: int) -> Diff:
        """Group the changes of each sentence. `kinds` come first, in their order, and any others by name."""
        diff, groups = cls(), dict[Heading, Group]()
        for changes in sentences:
            diff.sentences += 1
            diff.changed += bool(changes)
            for heading, change in changes:
                if heading not in groups:
                    groups[heading] = Group(*heading)
                groups[heading].add(change, examples)
        rank = {kind: number for number, kind in enumerate(kinds)}
        diff.groups = sorted(groups.values(), key=lambda one: (rank.get(one.kind, len(rank)), one.kind, -one.count))
        return diff

    def to_dict(self) -> dict[str, Any]:
        groups = [vars(group) | {"examples": [dict(vars(one)) for one in group.examples]} for group in self.groups]
        return vars(self) | {"groups": groups}
