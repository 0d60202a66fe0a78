"""An idiom ("kick the bucket") or a prepositional verb ("look after") as one more way to read a clause.

Its words are found among the verb's dependents, so they may stand anywhere: "the baby was looked after".
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.clause import SLOTS, Clause, Slot

# The words after the verb in each of its expressions, by the last of them.
Expressions = Mapping[str, Sequence[tuple[str, ...]]]
_MAX_WORDS = 4  # of a phrase inside an expression


class Expression(NamedTuple):
    clause: Clause
    """The clause with the expression as its predicate."""
    governed: int | None
    """The number of the plain clause's slot whose preposition ends the expression, and which is now the object."""


def expressions_in(graph: Graph, clause: Clause, known: Expressions) -> list[Expression]:
    """Return each reading of a clause as one of its verb's expressions, the longest first."""
    features = graph.features
    last_words = {features[node].get("form", "").lower() for node in graph.dependents[clause.verb]}
    last_words.update([_preposition(slot)[-1] for slot in clause.slots if slot.name.startswith(v.OBLIQUE)])
    if known.keys().isdisjoint(last_words):
        return []
    candidates = [words for last in last_words if last in known for words in known[last]]
    candidates.sort(key=lambda words: (-len(words), words))
    found = (_read_as(graph, clause, words) for words in candidates if " ".join((clause.base, *words)) != clause.lemma)
    return [expression for expression in found if expression]


def _read_as(graph: Graph, clause: Clause, words: tuple[str, ...]) -> Expression | None:
    phrases = dict(_phrases(graph, clause))
    rest, parts, governed = words, list[int](), None
    while rest and (phrase := next((rest[:n] for n in range(len(rest), 0, -1) if rest[:n] in phrases), None)):
        parts += phrases.pop(phrase)
        rest = rest[len(phrase) :]
    free = {head: slot for head, slot in zip(clause.heads, clause.slots, strict=True) if head not in parts}
    if rest:
        head = next((head for head, slot in free.items() if _preposition(slot) == rest), None)
        if head is None or any(slot.name == v.OBJECT for slot in free.values()):
            return None
        if any(clause.verb < other < head for other in free):
            return None  # "walked through the plan over the phone"
        governed = clause.heads.index(head)
        free[head] = SLOTS[graph.config.changed[free[head].label, "2", v.OBJECT], True]
        parts += _preposition_words(graph, clause.verb, head, rest)
    if any(name != clause.base and name not in words for name in clause.lemma.split()):
        return None  # a particle is left over
    modifiers = {head: kind for head, kind in clause.modifiers.items() if head not in parts}
    if governed is not None:
        modifiers.pop(clause.heads[governed], None)
    read = replace(
        clause,
        lemma=" ".join((clause.base, *words)),
        heads=tuple(free),
        slots=tuple(free.values()),
        modifiers=modifiers,
        parts=tuple(sorted(parts)),
    )
    return Expression(read, governed)


def _phrases(graph: Graph, clause: Clause) -> Iterator[tuple[tuple[str, ...], list[int]]]:
    """Yield the short dependents of the verb, each as its words and as their nodes.

    The subject is not one, nor is a preposition that was left behind by its phrase.
    """
    prepositions = set(map(_preposition, clause.slots))
    subjects = [head for head, slot in zip(clause.heads, clause.slots, strict=True) if slot.name == v.SUBJECT]
    for head in graph.dependents[clause.verb]:
        before = [node for node in graph.dependents[head] if 0 < node < head]
        if head not in subjects and len(before) < _MAX_WORDS and (head > clause.verb or head in clause.heads):
            nodes = sorted([*before, head])
            words = tuple(graph.features[node].get("form", "").lower() for node in nodes)
            if words not in prepositions or v.STRANDED not in graph.features[head]:
                yield words, nodes


def _preposition(slot: Slot) -> tuple[str, ...]:
    return tuple(slot.name.removeprefix(v.OBLIQUE).split("_")) if slot.name.startswith(v.OBLIQUE) else ()


def _preposition_words(graph: Graph, verb: int, head: int, words: tuple[str, ...]) -> list[int]:
    """The preposition hangs on its phrase or, if it was left behind, on the verb."""
    for governor in (head, verb):
        near = [*graph.dependents[governor], *(n for one in graph.dependents[governor] for n in graph.dependents[one])]
        nodes = [next((n for n in near if graph.features[n].get("lemma") == word), 0) for word in words]
        if all(nodes):
            return nodes
    return []
