"""Frame matching: every frame of every class of a verb is tried, and may match in part."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Graph
from grewpy_srl.labelling.clauses.clause import Clause, Slot
from grewpy_srl.labelling.frames.patterns import PATTERNS, Element, Frame, Shape, compile_frame, expand
from grewpy_srl.labelling.frames.senses import Sense
from grewpy_srl.labelling.vocabulary import NOMINAL, OBLIQUE, SUBJECT
from grewpy_srl.labelling.weights import Weights
from grewpy_srl.language import syntax as s
from grewpy_srl.lexicon.classes import Lexicon, VerbClass

# How a slot came to fill a role.
EXACT, PLACE, LOOSE, BORROWED, MARKED = "exact", "place", "loose", "borrowed", "marked"

# The numbers of the slots that a shape finds; and an element, with how it would be filled and by which slots.
_Fillers = Callable[[Shape], list[int]]
_Offer = tuple[Element, str, list[int]]


class Filling(NamedTuple):
    role: str
    how: str
    restriction: s.Restriction | None


class Fit(NamedTuple):
    """One frame against one clause. `fillings` has an entry for each slot."""

    frame: Frame
    fillings: tuple[Filling | None, ...]
    missing: tuple[str, ...]
    score: float
    telling: bool
    """Whether the frame is one for this verb `only`, and fits in full: a construction that tells the sense."""


class Reading(NamedTuple):
    sense: Sense
    fit: Fit


@dataclass(eq=False)
class _Usable:
    """The frames of a class that a verb can use, and the elements that each may borrow."""

    verb_class: VerbClass
    frames: tuple[Frame, ...]
    spare: list[tuple[Element, str]]


class FrameMatcher:
    def __init__(self, lexicon: Lexicon, models: Collection[str], weights: Weights) -> None:
        self.lexicon, self.weights = lexicon, weights
        self._agentive = lexicon.words("roles", "agentive") if "agentive-subjects" in models else ()
        self._compiled: Memo[s.Frame, Frame] = Memo(lambda frame: compile_frame(frame, lexicon))
        self._usable: Memo[tuple[VerbClass, str], _Usable] = Memo(self._usable_frames)
        self._shared: Memo[tuple[VerbClass, tuple[Frame, ...]], _Usable] = Memo(self._with_spares)
        self._best: dict[tuple[object, ...], list[Fit]] = {}
        self._values = {EXACT: weights.exact, PLACE: weights.place, LOOSE: weights.loose}
        self._values |= dict.fromkeys((BORROWED, MARKED), weights.borrowed)

    def readings(self, graph: Graph, clause: Clause, senses: tuple[Sense, ...]) -> list[Reading]:
        """Return the best frame for each way in which a class can share out its roles."""
        signature = (clause.words, *((slot.label, slot.sure) for slot in clause.slots))
        fillers, readings = _fillers(graph, clause), []
        for sense in senses:
            usable = self._usable[sense.verb_class, sense.verb]
            fits = self._best.get(key := (usable, signature))
            if fits is None:
                if len(self._best) > 20_000:
                    self._best.clear()
                distinct: dict[tuple[object, ...], Fit] = {}
                for fit in sorted(self._fits(usable, clause, fillers), key=lambda fit: (not fit.telling, -fit.score)):
                    distinct.setdefault((fit.telling, *(filling and filling.role for filling in fit.fillings)), fit)
                fits = self._best[key] = list(distinct.values())[:4]
            readings += [Reading(sense, fit) for fit in fits]
        return readings

    def all_readings(self, graph: Graph, clause: Clause, senses: tuple[Sense, ...]) -> list[Reading]:
        """Return every frame's reading, for a trace."""
        fillers = _fillers(graph, clause)
        usable = ((sense, self._usable[sense.verb_class, sense.verb]) for sense in senses)
        return [Reading(sense, fit) for sense, frames in usable for fit in self._fits(frames, clause, fillers)]

    def frames(self, sense: Sense) -> tuple[Frame, ...]:
        return self._usable[sense.verb_class, sense.verb].frames

    def _fits(self, usable: _Usable, clause: Clause, fillers: _Fillers) -> Iterator[Fit]:
        spare = [(element, how, found) for element, how in usable.spare if (found := fillers(element.exact))]
        for frame in usable.frames:
            if frame.words <= clause.words:
                yield self._fit(usable.verb_class, frame, clause.slots, fillers, spare)

    def _fit(
        self, verb_class: VerbClass, frame: Frame, slots: list[Slot], fillers: _Fillers, spare: list[_Offer]
    ) -> Fit:
        """Give each role one slot: by the frame's exact patterns, then its loose ones, then the spare elements."""
        exact = [(element, PLACE if element.vague else EXACT, fillers(element.exact)) for element in frame.elements]
        loose = [(element, LOOSE, fillers(element.loose)) for element in frame.elements]
        fillings: list[Filling | None] = [None] * len(slots)
        score, taken = float(len(frame.words)), set[str]()
        for element, how, found in (*exact, *loose, *spare):
            index = next((index for index in found if fillings[index] is None), None) if found else None
            if index is not None and element.role and element.role not in taken:
                fillings[index] = Filling(element.role, how, element.restriction or verb_class.roles.get(element.role))
                taken.add(element.role)
                score += self._values[how]
                if slots[index].name == SUBJECT and element.role in self._agentive:
                    score += self.weights.agentive
        own = {filling.role for filling in fillings if filling and filling.how not in (BORROWED, MARKED)}
        # A verb often has no subject in sight, and that tells nothing about its frame.
        needed = (element for element in frame.elements if not element.optional and element.exact.slots != (SUBJECT,))
        missing = tuple(element.role or "ADV" for element in needed if element.role not in own)
        telling = bool(frame.syntax.only) and not missing and all(map(_is_settled, slots, fillings))
        return Fit(frame, tuple(fillings), missing, score - self.weights.missing * len(missing), telling)

    def _usable_frames(self, key: tuple[VerbClass, str]) -> _Usable:
        verb_class, verb = key
        frames = (self._compiled[frame] for frame in verb_class.frames if not frame.only or verb in frame.only)
        return self._shared[verb_class, tuple(frames)]

    def _with_spares(self, key: tuple[VerbClass, tuple[Frame, ...]]) -> _Usable:
        """A frame may borrow the class's other complements, and then the usual marking of its roles."""
        verb_class, frames = key
        elements = (element for frame in frames for element in frame.elements if element.role)
        spare = [(e, BORROWED) for e in dict.fromkeys(elements) if e.exact.slots != (SUBJECT,)]
        for role in verb_class.roles:
            if words := expand(self.lexicon.words("marker", role), self.lexicon):
                shape = Shape(tuple(OBLIQUE + word for word in words))
                spare.append((Element(role, shape, shape, None), MARKED))
        return _Usable(verb_class, frames, spare)


def _is_settled(slot: Slot, filling: Filling | None) -> bool:
    """Whether a slot leaves a frame's claim to fit in full intact: an object must be just what it asks for."""
    if filling:
        return filling.how != LOOSE or slot.name == SUBJECT
    return slot.name.startswith(OBLIQUE) or not slot.sure


def _fillers(graph: Graph, clause: Clause) -> _Fillers:
    """Return a function that runs a shape's pattern from the verb, and gives the numbers of the slots it finds."""
    numbers = {(slot.head, slot.label): index for index, slot in enumerate(clause.slots)}
    names = {slot.name for slot in clause.slots}

    def search(shape: Shape) -> list[int]:
        found = () if names.isdisjoint(shape.slots) else PATTERNS[shape].search(graph, clause.verb)
        indexes = sorted(numbers[head, label] for _, head, label in found if (head, label) in numbers)
        # A clause that could be a modifier is taken only by an element that asks for its very type.
        return [i for i in indexes if shape.types or clause.slots[i].sure or clause.slots[i].type == NOMINAL]

    return Memo(search).__getitem__
