"""Frame matching: every frame of every class of a verb is tried, and may match in part."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, filterfalse
from operator import attrgetter

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Graph
from grewpy_srl.labelling.clauses.clause import Clause, Slot, modifier_slot
from grewpy_srl.labelling.frames.claims import Claims
from grewpy_srl.labelling.frames.patterns import CONSTRAINTS, SHAPES, Constraint, Element, Frame, FrameCompiler, Shape
from grewpy_srl.labelling.frames.senses import Sense
from grewpy_srl.labelling.vocabulary import OBLIQUE, SUBJECT
from grewpy_srl.labelling.weights import Weights
from grewpy_srl.lexicon.classes import VerbClass
from grewpy_srl.lexicon.definitions import Definitions

# How a slot came to fill a role: as the frame lists it; with one of a class of prepositions; with another phrase
# type; as another frame of the class lists it; by the preposition that usually marks the role.
EXACT, PLACE, LOOSE, BORROWED, MARKED = "exact", "place", "loose", "borrowed", "marked"
_FITS_KEPT = 4  # of each class
_RANK = attrgetter("decisive", "score")


@dataclass(slots=True)
class Filling:
    """A role that a slot can take, and what that adds to the frame's score."""

    role: str
    how: str
    shape: Shape
    restriction: Constraint | None
    value: float
    literal: bool
    element: Element


@dataclass(slots=True)
class Fit:
    """One frame against one clause. `fillings` and `roles` have an entry for each slot."""

    frame: Frame
    fillings: tuple[Filling | None, ...]
    roles: tuple[str | None, ...]
    missing: tuple[str, ...]
    score: float
    decisive: bool
    """Whether the frame is one for this verb `only`, and fits in full: a construction that shows the sense."""


@dataclass(slots=True)
class Reading:
    """A class of the verb, with one of its frames."""

    sense: Sense
    fit: Fit


@dataclass(eq=False, slots=True)
class _FrameInClass:
    frame: Frame
    fillings: tuple[Filling, ...]
    """The exact ones, then the loose ones."""
    required: tuple[str, ...]


@dataclass(eq=False, slots=True)
class _Use:
    """All that a class can tell of a slot. Slots that it cannot tell apart share one, and so share their fits."""

    shapes: frozenset[Shape]
    """Those that take the slot."""
    borrowable: list[tuple[int, Filling]]
    """Each with its rank."""
    is_subject: bool
    is_dispensable: bool


class _ClassFrames:
    """The frames of a class that a verb can use, and the fillings that any of them may borrow."""

    def __init__(self, frames: list[_FrameInClass], borrowed: list[Filling]) -> None:
        self.frames, self._borrowed = frames, list(enumerate(borrowed))
        self._shapes = list({one.shape for frame in frames for one in frame.fillings} | {one.shape for one in borrowed})
        self._uses: dict[tuple[bool, ...], _Use] = {}
        self.use: Memo[Slot, _Use] = Memo(self._use)

    def _use(self, slot: Slot) -> _Use:
        taken = [shape.takes[slot] for shape in self._shapes]
        is_subject, is_dispensable = slot.name == SUBJECT, slot.name.startswith(OBLIQUE) or not slot.sure
        if (key := (is_subject, is_dispensable, *taken)) not in self._uses:
            shapes = frozenset(compress(self._shapes, taken))
            borrowable = [one for one in self._borrowed if one[1].shape in shapes]
            self._uses[key] = _Use(shapes, borrowable, is_subject, is_dispensable)
        return self._uses[key]


class FrameMatcher:
    """Gives a clause its readings. They depend on its slots and not on their words, so most have been seen before."""

    def __init__(self, definitions: Definitions, models: Collection[str], weights: Weights) -> None:
        self.compiler, self.weights = FrameCompiler(definitions), weights
        self._agentive = definitions.roles["agentive"] if "agentive-subjects" in models else ()
        self._values = {EXACT: weights.exact, PLACE: weights.place, LOOSE: weights.loose}
        self._values |= dict.fromkeys((BORROWED, MARKED), weights.borrowed)
        self._of_sense: Memo[Sense, _ClassFrames] = Memo(self._frames_of_sense)
        self._of_class: Memo[tuple[VerbClass, tuple[int, ...], bool], _ClassFrames] = Memo(self._frames_of_class)
        # Few clauses have a modifier that a frame claims, so the frames of all others are kept free of claims.
        self._claims, self._claiming = Claims(definitions), Memo(partial(self._frames_of_sense, with_claims=True))
        self._claims_of: Memo[Sense, set[Shape]] = Memo(self._find_claims)
        self._is_claimed: Memo[tuple[tuple[Sense, ...], Slot], bool] = Memo(self._any_claims)
        self._fillings: Memo[tuple[Element, str, Constraint | None], Filling] = Memo(self._filling)
        self._best: Memo[tuple[_ClassFrames, frozenset[str], tuple[_Use, ...]], list[Fit]] = Memo(
            self._best_fits, 10_000
        )

    def readings(self, clause: Clause, senses: tuple[Sense, ...]) -> list[Reading]:
        """Return the best frame for each way in which a class can share out its roles."""
        readings, frames = [], self._frames_for(clause)
        for sense in senses:
            usable = frames[sense]
            for fit in self._best[usable, clause.words, tuple(map(usable.use.__getitem__, clause.slots))]:
                readings.append(Reading(sense, fit))
        return readings

    def all_readings(self, clause: Clause, senses: tuple[Sense, ...]) -> list[Reading]:
        """Return every frame's reading, for a trace."""
        readings: list[Reading] = []
        for sense in senses:
            usable = self._frames_for(clause)[sense]
            fits = self._fits(usable, clause.words, tuple(usable.use[slot] for slot in clause.slots))
            readings += (Reading(sense, fit) for fit in fits)
        return readings

    def frames(self, sense: Sense) -> list[Frame]:
        return [one.frame for one in self._of_sense[sense].frames]

    def claimable(self, graph: Graph, clause: Clause, senses: tuple[Sense, ...]) -> dict[int, Slot]:
        """Return a slot for each modifier that has none, and that a frame of one of the senses can claim."""
        found = {}
        for head, kind in clause.modifiers.items():
            if head not in clause.heads and self._is_claimed[senses, slot := modifier_slot(graph, head, kind)]:
                found[head] = slot
        return found

    def _any_claims(self, key: tuple[tuple[Sense, ...], Slot]) -> bool:
        senses, slot = key
        return self._claims.are_open_to(slot) and any(
            one.takes[slot] for sense in senses for one in self._claims_of[sense]
        )

    def _find_claims(self, sense: Sense) -> set[Shape]:
        fillings = (one for frame in self._of_sense[sense].frames for one in frame.fillings)
        return {claim for one in fillings if (claim := self._claims.of[one.element, one.restriction])}

    def _frames_for(self, clause: Clause) -> Memo[Sense, _ClassFrames]:
        return self._claiming if clause.modifiers and any(slot.modifier for slot in clause.slots) else self._of_sense

    def _best_fits(self, key: tuple[_ClassFrames, frozenset[str], tuple[_Use, ...]]) -> list[Fit]:
        fits = self._fits(*key)
        if len(fits) < 2:
            return fits
        distinct: dict[tuple[object, ...], Fit] = {}
        for fit in sorted(fits, key=_RANK, reverse=True):
            distinct.setdefault((fit.decisive, fit.roles), fit)
        return list(distinct.values())[:_FITS_KEPT]

    def _fits(self, usable: _ClassFrames, words: frozenset[str], slots: tuple[_Use, ...]) -> list[Fit]:
        """Give each role one slot: by a frame's exact patterns, then its loose ones, then what it can borrow."""
        takers: dict[Shape, list[int]] = {}
        offers, fits = [], []
        for index, slot in enumerate(slots):
            for shape in slot.shapes:
                takers.setdefault(shape, []).append(index)
            for rank, filling in slot.borrowable:
                offers.append((rank, index, filling))
        offers.sort()
        for one in usable.frames:
            frame = one.frame
            if frame.words and not frame.words <= words:
                continue
            fillings: list[Filling | None] = [None] * len(slots)
            roles: list[str | None] = [None] * len(slots)
            score = float(len(frame.words))
            for filling in one.fillings:
                if filling.shape in takers and filling.role not in roles:
                    for index in takers[filling.shape]:
                        if roles[index] is None:
                            fillings[index], roles[index] = filling, filling.role
                            score += filling.value
                            break
            missing = tuple(filterfalse(roles.__contains__, one.required))
            for _, index, filling in offers:
                if roles[index] is None and filling.role not in roles:
                    fillings[index], roles[index] = filling, filling.role
                    score += filling.value
            decisive = not missing and bool(frame.syntax.only) and all(map(_is_settled, slots, fillings))
            score -= self.weights.missing * len(missing)
            fits.append(Fit(frame, tuple(fillings), tuple(roles), missing, score, decisive))
        return fits

    def _frames_of_sense(self, sense: Sense, with_claims: bool = False) -> _ClassFrames:
        frames = sense.verb_class.frames
        usable = tuple(index for index, frame in enumerate(frames) if not frame.only or sense.verb in frame.only)
        return self._of_class[sense.verb_class, usable, with_claims]

    def _frames_of_class(self, key: tuple[VerbClass, tuple[int, ...], bool]) -> _ClassFrames:
        verb_class, numbers, with_claims = key
        restrictions = {role: CONSTRAINTS[restriction] for role, restriction in verb_class.roles.items()}

        def filling(element: Element, how: str) -> Filling:
            return self._fillings[element, how, element.restriction or restrictions.get(element.role or "")]

        def claiming(fillings: list[Filling]) -> list[Filling]:
            """Claims go first, or "for Ann" would be the Duration in "baked it for Ann for two hours"."""
            claims = ((one, self._claims.of[one.element, one.restriction]) for one in fillings)
            return [replace(one, shape=claim) for one, claim in claims if claim] + fillings

        frames, others = [], dict[Element, None]()
        for frame in (self.compiler.compile(verb_class.frames[number]) for number in numbers):
            elements = [element for element in frame.elements if element.role]
            exact = [filling(element, PLACE if element.any_of_class else EXACT) for element in elements]
            exact = claiming(exact) if with_claims else exact
            # A verb often has no subject in sight, and that tells nothing about its frame.
            complements = [element for element in frame.elements if element.exact.slots != (SUBJECT,)]
            required = tuple(element.role or "ADV" for element in complements if not element.optional)
            frames.append(_FrameInClass(frame, (*exact, *(filling(one, LOOSE) for one in elements)), required))
            others.update(dict.fromkeys(element for element in complements if element.role))
        borrowed = [filling(element, BORROWED) for element in others]
        borrowed = claiming(borrowed) if with_claims else borrowed
        for role in verb_class.roles:
            if slots := self.compiler.marking(role):
                borrowed.append(filling(Element(role, SHAPES[slots, ()], SHAPES[slots, ()], None), MARKED))
        return _ClassFrames(frames, borrowed)

    def _filling(self, key: tuple[Element, str, Constraint | None]) -> Filling:
        element, how, restriction = key
        role, shape = element.role or "", element.loose if how == LOOSE else element.exact
        bonus = self.weights.agentive if shape.slots == (SUBJECT,) and role in self._agentive else 0.0
        return Filling(role, how, shape, restriction, self._values[how] + bonus, element.literal, element)


def _is_settled(slot: _Use, filling: Filling | None) -> bool:
    """Whether a slot leaves a frame's claim to fit in full intact: an object must be just what it asks for."""
    if filling is None or filling.how == BORROWED:
        return slot.is_dispensable
    return filling.how != LOOSE or slot.is_subject
