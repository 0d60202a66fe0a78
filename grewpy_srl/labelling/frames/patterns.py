"""Frames as patterns over slot edges."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.engine.pattern import Pattern
from grewpy_srl.graph import UD, Graph
from grewpy_srl.labelling.clauses.clause import ADVERB, Slot
from grewpy_srl.labelling.vocabulary import NOMINAL, OBJECT, OBLIQUE, SECOND_OBJECT, SLOT, SUBJECT
from grewpy_srl.language import syntax as s
from grewpy_srl.lexicon.definitions import Definitions

_NOWHERE = s.Place(s.File("<frame>", ""), 0, 0)
_BARE = (SUBJECT, OBJECT, SECOND_OBJECT)


class Shape:
    """What may fill an element: any of these slots, with any of these phrase types (with none, any type)."""

    def __init__(self, slots: tuple[str, ...], types: tuple[str, ...]) -> None:
        self.slots, self.types = slots, types
        self.takes: Memo[Slot, bool] = Memo(self._takes)

    @property
    def labels(self) -> list[str]:
        suffixes = ["" if kind == NOMINAL else f"/{kind}" for kind in self.types]
        return [f"{SLOT}:{slot}{suffix}" for slot in self.slots for suffix in suffixes]

    def clause(self, target: str) -> str:
        """Return the clause that the shape stands for, as rule text."""
        return f"V -[{'|'.join(self.labels) or f'1={SLOT}, 2=' + '|'.join(self.slots)}]-> {target}"

    @cached_property
    def pattern(self) -> Pattern:
        atoms = s.Test(_NOWHERE, "1", expected=frozenset({SLOT})), s.Test(_NOWHERE, "2", expected=frozenset(self.slots))
        test = s.LabelTest(tuple(self.labels)) if self.types else s.LabelTest(atoms=atoms)
        return Pattern(s.Request((s.EdgeClause(_NOWHERE, "V", test, "A"),)), UD, given=["V"])

    def _takes(self, slot: Slot) -> bool:
        # A clause that could be a modifier is taken only by an element that asks for its very type.
        if slot.modifier or slot.name not in self.slots or not (self.types or slot.sure or slot.type == NOMINAL):
            return False
        return bool(self.pattern.search(_EDGES[slot.label], 0))


def _edge(label: str) -> Graph:
    """Return a verb with one slot. A pattern looks at no more, so it is run once for each label."""
    graph = Graph()
    graph.link(graph.create_node(), label, graph.create_node())
    return graph


_EDGES: Memo[str, Graph] = Memo(_edge)
SHAPES: Memo[tuple[tuple[str, ...], tuple[str, ...]], Shape] = Memo(lambda key: Shape(*key))


@dataclass(frozen=True, eq=False)
class Constraint:
    """A selectional restriction. Equal ones are one object, which is cheap to hash."""

    syntax: s.Restriction


CONSTRAINTS: Memo[s.Restriction | None, Constraint | None] = Memo(lambda syntax: syntax and Constraint(syntax))


class Element(NamedTuple):
    """One phrase of a frame."""

    role: str | None
    exact: Shape
    loose: Shape
    """The same slots with any phrase type."""
    restriction: Constraint | None
    optional: bool = False
    any_of_class: bool = False
    """Whether it takes any preposition of a class, such as those of place, and so says little."""
    literal: bool = False
    """Whether the frame spells its prepositions out."""


@dataclass(frozen=True, eq=False)
class Frame:
    """A compiled frame."""

    syntax: s.Frame
    elements: tuple[Element, ...]
    words: frozenset[str]
    """Particles and expletives that the verb must have."""

    @property
    def text(self) -> str:
        return " ".join(re.split(r"\}\s*(?:only|means)\s*\{|\}\Z", self.syntax.at.text.partition("{")[2])[0].split())


class FrameCompiler:
    """The thousands of frames share a few hundred outlines, and each of those is compiled once."""

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self._outlines = Memo(self._outline)
        self._prepositions = Memo(self._slots_of)

    def compile(self, frame: s.Frame) -> Frame:
        return Frame(frame, *self._outlines[frame.elements])

    def marking(self, role: str) -> tuple[str, ...]:
        """Return the slots whose prepositions usually mark a role."""
        return tuple(OBLIQUE + word for word in self._expand(self.definitions.marker[role]))

    def _outline(self, parts: tuple[s.Phrase | s.Preposition | str, ...]) -> tuple[tuple[Element, ...], frozenset[str]]:
        """Give each phrase its slot: the first bare one is the subject, the next two the objects."""
        bare, elements, words = list(_BARE), [], set()
        for marker, phrase in self._phrases(parts):
            if isinstance(phrase, str):
                words.add(phrase)
                continue
            # VerbNet writes an adjective as a phrase whose restriction is +state.
            signs = [*phrase.signs, *(phrase.restriction.conditions if phrase.restriction else ())]
            names = [sign[1:] for sign in signs if isinstance(sign, str) and sign[0] == "+"]
            named = tuple(kind for name in names for kind in self.definitions.phrase[name])
            types = named or self.definitions.phrase[phrase.category] or (phrase.category,)
            restriction = None if named else CONSTRAINTS[phrase.restriction]
            classes = (s.Preposition((("+" + name,),)) for name in names if self.definitions.preposition[name])
            if marker := marker or next(classes, None):
                elements.append(self._marked(phrase.role, marker, types, restriction))
            else:
                own = bare.pop(0) if bare and phrase.category != "ADV" else ADVERB
                # A clause is the first object when the frame's own first object is left unsaid.
                slots = (own, OBJECT) if own == SECOND_OBJECT and NOMINAL not in types else (own,)
                elements.append(Element(phrase.role, SHAPES[slots, types], SHAPES[(own,), ()], restriction))
        return tuple(elements), frozenset(words)

    def _marked(
        self, role: str | None, marker: s.Preposition, types: tuple[str, ...], restriction: Constraint | None
    ) -> Element:
        obliques = slots = self._prepositions[marker]
        listed = [word for choice in marker.choices for word in choice]
        optional, literal = any(w[0] == "?" for w in listed), any(w[0] not in "+-" for w in listed)
        if any(OBLIQUE + kind in obliques for kind in types):  # `{to}` before an infinitive is its marker
            slots += (OBJECT, SECOND_OBJECT)
        # `{+path} NP.Destination` means those prepositions of path that can mark a destination.
        narrowed = () if literal else tuple(filter(self.marking(role or "").__contains__, slots))
        exact, loose = SHAPES[narrowed or slots, types], SHAPES[obliques, ()]
        return Element(role, exact, loose, restriction, optional, not literal and not narrowed, literal)

    def _phrases(
        self, parts: Iterable[s.Phrase | s.Preposition | str]
    ) -> Iterator[tuple[s.Preposition | None, s.Phrase | str]]:
        """Yield the phrases, each with its preposition, and the literal words."""
        marker = None
        for part in parts:
            if isinstance(part, s.Preposition):
                marker = part
            elif isinstance(part, s.Phrase):
                if part.category != "V":
                    yield marker, part
                marker = None
            elif part in self.definitions.literal["preposition"]:
                marker = s.Preposition(((part,),))
            elif part in self.definitions.literal["copula"]:
                marker = None
            else:
                yield None, part

    def _slots_of(self, marker: s.Preposition) -> tuple[str, ...]:
        found: set[str] = set()
        for choice in marker.choices or (("+any",),):
            wanted = [set(self._expand([sign])) for sign in choice if sign[0] == "+"]
            unwanted = self._expand("+" + sign[1:] for sign in choice if sign[0] == "-")
            found |= set.intersection(*wanted).difference(unwanted) if wanted else set()
            found.update(self._expand(word.lstrip("?") for word in choice if word[0] not in "+-"))
        return tuple(OBLIQUE + word for word in sorted(found) or ["none"])

    def _expand(self, names: Iterable[str]) -> list[str]:
        """Return the prepositions in each `+class`, and each plain preposition with its variants."""
        words: list[str] = []
        for name in names:
            own = self.definitions.preposition[name[1:]] if name[0] == "+" else (name.replace(" ", "_"),)
            words += [variant for word in own for variant in (word, *self.definitions.variants[word])]
        return words
