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

_PREDICATE, _NUMBER, _YES, _NO = 0, "ARG", "Yes", "No"
_BARE = (v.SUBJECT, v.OBJECT, v.SECOND_OBJECT)


class Participant(NamedTuple):
    """An argument, as numbering sees it."""

    slot: Slot | None
    role: str | None
    is_human: bool | None = None
    """Whether it can be a person or a body of people. None if its noun is unknown."""


class Placed(NamedTuple):
    """The participants as the rules left them, then any that they added; and the number that some have by place."""

    participants: list[Participant]
    numbers: dict[int, str]
    functions: dict[str, str]
    """The function tag of each number that there is to give."""


# A predicate's features; and its subject and objects, each with the numbers that its role is linked to.
_Outline = tuple[tuple[tuple[str, str], ...], tuple[tuple[Slot, str | None, bool | None, str], ...]]


class Places:
    """Many predicates share an outline, so the rules run once for each outline."""

    def __init__(self, rules: RuleSet, role_lists: Lists, linked: Callable[[Roleset, str], set[str]]) -> None:
        self.rules, self.role_lists, self.linked = rules, role_lists, linked
        self._rewritten: Memo[_Outline, Placed] = Memo(self._rewrite, 5_000)

    def of(self, kind: str, roleset: Roleset | None, participants: tuple[Participant, ...]) -> Placed:
        indexes, phrases = [], []
        for index, (slot, role, is_human) in enumerate(participants):
            if slot and slot.name in _BARE:
                indexes.append(index)
                linked = " ".join(sorted(self.linked(roleset, role))) if roleset and role else ""
                phrases.append((slot, role, is_human, linked))
        bare = self._rewritten[_features(kind, roleset), tuple(phrases)]
        # A modifier that a frame claimed has only its role to go by.
        given = (one._replace(slot=None) if one.slot and one.slot.modifier else one for one in participants)
        left = [*given, *bare.participants[len(phrases) :]]
        indexes += range(len(participants), len(left))
        for index, participant in zip(indexes, bare.participants, strict=True):
            left[index] = participant
        return Placed(left, {indexes[own]: number for own, number in bare.numbers.items()}, bare.functions)

    def graphs(self) -> list[Graph]:
        """Return the graph of each outline so far, as the rules got it."""
        return list(map(self._graph, self._rewritten))

    def _graph(self, outline: _Outline) -> Graph:
        graph, (features, phrases) = Graph(), outline
        graph.features[graph.create_node()].update(features)
        for slot, role, is_human, linked in phrases:
            graph.place(node := graph.create_node(), len(graph.word_order))
            graph.link(_PREDICATE, slot.label, node)
            graph.set_feature(node, v.ROLE_NAME, role)
            graph.set_feature(node, v.LINKED, linked or None)
            graph.set_feature(node, v.IS_HUMAN, None if is_human is None else _YES if is_human else _NO)
            graph.features[node].update({name: _YES for name, roles in self.role_lists.items() if role in roles})
        return graph

    def _rewrite(self, outline: _Outline) -> Placed:
        graph, phrases = self._graph(outline), outline[1]
        if next(self.rules.results(graph, v.NUMBERS), None) is None or _PREDICATE not in graph:
            hint = "wrap rules that may not match in Onf(...) or Try(...), and keep the predicate's node"
            raise RewriteError(f"the strategy `{v.NUMBERS}` has no result", self.rules.path, hint=hint)
        slots = {node: slot for node, (slot, *_) in enumerate(phrases, 1)}
        slots |= {node: SLOTS[label, True] for _, label, node in graph.arcs(_PREDICATE) if node > len(phrases)}
        return _placed(graph, slots)


def _placed(graph: Graph, slots: dict[int, Slot]) -> Placed:
    """Read off what the rules decided. Of two phrases in one slot, the later has its place."""
    features = graph.features[_PREDICATE]
    participants = [Participant(slot, graph.features.get(node, {}).get(v.ROLE_NAME)) for node, slot in slots.items()]
    functions = {name.removeprefix(_NUMBER): tag for name, tag in features.items() if name.startswith(_NUMBER)}
    by_place = {str(place): number for place, number in enumerate(sorted(functions), 1)}
    last = {slot.name: index for index, slot in enumerate(slots.values())}
    numbers = {index: by_place[features[name]] for name, index in last.items() if features.get(name) in by_place}
    return Placed(participants, numbers, functions)


def _features(kind: str, roleset: Roleset | None) -> tuple[tuple[str, str], ...]:
    features = {v.KIND: kind}
    if roleset:
        features |= {v.ROLESET: roleset.name, v.ARITY: str(len(roleset.functions))}
        features |= {_NUMBER + number: tag for number, tag in roleset.functions.items()}
        features |= {} if roleset.verbs else {v.VERBLESS: _YES}
    return tuple(features.items())
