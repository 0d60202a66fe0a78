"""What the rules of the package `numbering` make of a subject and objects. Their file describes the graph they see."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.clause import SLOTS, Slot
from grewpy_srl.lexicon.definitions import Lists
from grewpy_srl.lexicon.propbank import Roleset
from grewpy_srl.resources import RULES

_PREDICATE, _NUMBER, _YES = 0, "ARG", "Yes"
_BARE = (v.SUBJECT, v.OBJECT, v.SECOND_OBJECT)


class Participant(NamedTuple):
    """An argument, as numbering sees it."""

    slot: Slot | None
    role: str | None


class Placed(NamedTuple):
    """The participants as the rules left them, then any that they added; and the number that some have by place."""

    participants: list[Participant]
    numbers: dict[int, str]
    functions: dict[str, str]
    """The function tag of each number that there is to give."""


# A predicate's features; and for its subject and each object the index, the slot, the role and the linked numbers.
_Outline = tuple[tuple[tuple[str, str], ...], tuple[tuple[int, Slot, str | None, str], ...]]
# Those participants by index, the added ones, and the predicate's features.
_Rewritten = tuple[dict[int, Participant], list[Participant], dict[str, str]]


class Places:
    """Thousands of predicates share an outline, so the rules run once for each outline."""

    def __init__(self, rules: RuleSet, role_lists: Lists, linked: Callable[[Roleset, str], set[str]]) -> None:
        self.rules, self.strategy = rules, f"{v.NUMBERING}.main"
        if self.strategy not in rules.names:  # A pipeline without these rules gets the shipped ones.
            self.rules, self.strategy = RuleSet(RULES / v.NUMBERING / "main.grs"), "main"
        self.role_lists, self.linked = role_lists, linked
        self._rewritten: Memo[_Outline, _Rewritten] = Memo(self._rewrite, 5_000)

    def of(self, kind: str, roleset: Roleset | None, participants: tuple[Participant, ...]) -> Placed:
        phrases = tuple(
            (index, slot, role, " ".join(sorted(self.linked(roleset, role))) if roleset and role else "")
            for index, (slot, role) in enumerate(participants)
            if slot and slot.name in _BARE
        )
        changed, added, features = self._rewritten[_features(kind, roleset), phrases]
        left = [changed.get(index, one) for index, one in enumerate(participants)] + added
        functions = {name.removeprefix(_NUMBER): tag for name, tag in features.items() if name.startswith(_NUMBER)}
        by_place = {str(place): number for place, number in enumerate(sorted(functions), 1)}
        last = {slot.name: index for index, (slot, _) in enumerate(left) if slot and slot.name in _BARE}
        numbers = {index: by_place[features[name]] for name, index in last.items() if features.get(name) in by_place}
        return Placed(left, numbers, functions)

    def _rewrite(self, outline: _Outline) -> _Rewritten:
        graph, (features, phrases) = Graph(), outline
        graph.features[graph.create_node()].update(features)
        for _, slot, role, linked in phrases:
            graph.place(node := graph.create_node(), len(graph.word_order))
            graph.link(_PREDICATE, slot.label, node)
            graph.set_feature(node, v.ROLE_NAME, role)
            graph.set_feature(node, v.LINKED, linked or None)
            graph.features[node].update({name: _YES for name, roles in self.role_lists.items() if role in roles})
        if next(self.rules.results(graph, self.strategy), None) is None or _PREDICATE not in graph:
            hint = "wrap rules that may not match in Onf(...) or Try(...), and keep the predicate's node"
            raise RewriteError(f"the strategy `{self.strategy}` has no result", self.rules.path, hint=hint)
        roles = {node: own.get(v.ROLE_NAME) for node, own in graph.features.items()}
        changed = {index: Participant(slot, roles.get(node)) for node, (index, slot, *_) in enumerate(phrases, 1)}
        new = ((node, labels) for node, labels in graph.dependents[_PREDICATE].items() if node > len(phrases))
        added = [Participant(SLOTS[label, True], roles[node]) for node, labels in new for label in labels]
        return changed, added, graph.features[_PREDICATE]


def _features(kind: str, roleset: Roleset | None) -> tuple[tuple[str, str], ...]:
    features = {v.KIND: kind}
    if roleset:
        features |= {v.ROLESET: _YES, v.ARITY: str(len(roleset.functions))}
        features |= {_NUMBER + number: tag for number, tag in roleset.functions.items()}
        features |= {} if roleset.verbs else {v.VERBLESS: _YES}
    return tuple(features.items())
