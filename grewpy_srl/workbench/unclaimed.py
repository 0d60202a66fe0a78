"""Why a frame of the chosen class did not take a phrase that has its preposition."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.analysis import Analysed, Analyser
from grewpy_srl.labelling.clauses.clause import Slot, modifier_slot
from grewpy_srl.labelling.frames.claims import slots_claimed
from grewpy_srl.labelling.frames.patterns import Element
from grewpy_srl.resources import is_shipped


@dataclass
class Unclaimed:
    head: int
    role: str
    reason: str
    is_own: bool
    """Whether a user wrote the frame. Most phrases with a preposition miss some built-in one, and rightly."""


def unclaimed(analyser: Analyser, graph: Graph, verb: Analysed) -> list[Unclaimed]:
    """Return one reason for each such phrase and role."""
    found: dict[tuple[int, str], Unclaimed] = {}
    for frame in analyser.matcher.frames(verb.decision.reading.sense) if verb.decision.reading else ():
        is_own = not is_shipped(frame.syntax.at.file.path)
        for element in frame.elements:
            if role := element.role:
                for head, reason in _missed(analyser, graph, verb, element):
                    if is_own or (head, role) not in found:
                        found[head, role] = Unclaimed(head, role, reason, is_own)
    return [found[key] for key in sorted(found)]


def _missed(analyser: Analyser, graph: Graph, verb: Analysed, element: Element) -> Iterator[tuple[int, str]]:
    clause, names = verb.clause, slots_claimed(element) or element.loose.slots
    taken = {head: one for head, one in zip(clause.heads, verb.decision.verdicts, strict=True) if one.is_argument}
    is_filled = element.role in {*clause.roles.values(), *(one.role for one in taken.values())}
    slots = dict(zip(clause.heads, clause.slots, strict=True))
    for head in (clause.modifiers.keys() | slots.keys()) - taken.keys() - clause.roles.keys():
        slot = slots.get(head) or modifier_slot(graph, head, clause.modifiers[head])
        if slot.name.startswith(v.OBLIQUE) and slot.name in names:
            yield head, "another phrase has that role" if is_filled else _reason(analyser, element, slot)
        elif slot.name in names and not is_filled and slot.modifier not in ("", v.MODAL, v.NEGATION, v.DISCOURSE):
            yield head, _reason(analyser, element, slot)
    for head, preposition, holder in _hung_lower(analyser, graph, verb) if element.literal and not is_filled else ():
        if v.OBLIQUE + preposition in names:
            yield head, f"the tree hangs it on `{holder}`, not on the verb"


def _reason(analyser: Analyser, element: Element, slot: Slot) -> str:
    if not slot.modifier:
        fits = element.loose.takes[slot] or element.exact.takes[slot]
        return (
            "the frame that has it lost"
            if fits
            else f"its phrase type is `{slot.type}`, and the frame asks for another"
        )
    rules = f"the rules made it a modifier of the type `{slot.modifier}`"
    if not slots_claimed(element):
        return f"{rules}, and the frame does not spell out its preposition"
    if element.role in analyser.pipeline.lexicon.definitions.claims[slot.modifier]:
        return "the frame that has it lost"
    return f"{rules}; to let the role take those, write: define claims {slot.modifier} {{ {element.role} }}"


def _hung_lower(analyser: Analyser, graph: Graph, verb: Analysed) -> Iterator[tuple[int, str, str]]:
    """Yield the phrases that follow a phrase of the verb's and hang on it, with their prepositions and that word."""
    markers, clause = analyser.pipeline.lexicon.definitions.relations["marker"], verb.clause
    own = {*clause.heads, *clause.modifiers}
    for holder in sorted(one for one in own if one > clause.verb):
        for head in sorted(one for one in graph.dependents[holder].keys() - own if one > holder):
            for word, labels in graph.dependents[head].items():
                if word < head and any(v.LABELS[label].family in markers for label in labels):
                    yield head, graph.features[word].get("lemma", ""), graph.features[holder].get("form", "")
