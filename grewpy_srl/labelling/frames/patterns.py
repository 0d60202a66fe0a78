"""Frames as patterns over slot edges."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.engine.pattern import Pattern
from grewpy_srl.graph import UD
from grewpy_srl.labelling.vocabulary import NOMINAL, OBJECT, OBLIQUE, SECOND_OBJECT, SLOT, SUBJECT
from grewpy_srl.language import syntax as s
from grewpy_srl.lexicon.classes import Lexicon

_NOWHERE = s.Place(s.File("<frame>", ""), 0, 0)


class Shape(NamedTuple):
    """What may fill an element: any of these slots, with any of these phrase types (with none, any type)."""

    slots: tuple[str, ...]
    types: tuple[str, ...] = ()

    @property
    def labels(self) -> list[str]:
        return [
            f"{SLOT}:{slot}" + (f"/{kind}" if kind != NOMINAL else "") for slot in self.slots for kind in self.types
        ]

    def clause(self, target: str) -> str:
        """Return the clause that the shape stands for, as rule text."""
        return f"V -[{'|'.join(self.labels) or f'1={SLOT}, 2=' + '|'.join(self.slots)}]-> {target}"


def _pattern(shape: Shape) -> Pattern:
    atoms = s.Test(_NOWHERE, "1", expected=frozenset({SLOT})), s.Test(_NOWHERE, "2", expected=frozenset(shape.slots))
    test = s.LabelTest(tuple(shape.labels)) if shape.types else s.LabelTest(atoms=atoms)
    return Pattern(s.Request((s.EdgeClause(_NOWHERE, "V", test, "A", "e"),)), UD, given=["V"])


PATTERNS: Memo[Shape, Pattern] = Memo(_pattern)


class Element(NamedTuple):
    role: str | None
    exact: Shape
    loose: Shape
    restriction: s.Restriction | None
    optional: bool = False
    vague: bool = False
    """Whether it names only a class of prepositions."""


@dataclass(frozen=True, eq=False)
class Frame:
    syntax: s.Frame
    elements: tuple[Element, ...]
    words: frozenset[str]
    """Particles and expletives that the verb must have."""

    @property
    def text(self) -> str:
        return " ".join(re.split(r"\}\s*(?:only|means)\s*\{|\}\Z", self.syntax.at.text.partition("{")[2])[0].split())


def compile_frame(frame: s.Frame, lexicon: Lexicon) -> Frame:
    """Give each phrase its slot: the first bare one is the subject, the next two the objects."""
    bare = [SUBJECT, OBJECT, SECOND_OBJECT]
    elements, words = [], set()
    for marker, phrase in _phrases(frame, lexicon):
        if isinstance(phrase, str):
            words.add(phrase)
            continue
        # VerbNet writes an adjective as a phrase whose restriction is +state.
        signs = [*phrase.signs, *(phrase.restriction.conditions if phrase.restriction else ())]
        names = [sign[1:] for sign in signs if isinstance(sign, str) and sign[0] == "+"]
        named = [kind for name in names for kind in lexicon.words("phrase", name)]
        types = tuple(named) or lexicon.words("phrase", phrase.category) or (phrase.category,)
        marker = marker or next((s.Preposition((("+" + n,),)) for n in names if lexicon.words("preposition", n)), None)
        restriction = None if named else phrase.restriction
        if marker:
            prepositions = _prepositions(marker, lexicon)
            slots = tuple(OBLIQUE + word for word in prepositions)
            listed = [word for choice in marker.choices for word in choice]
            optional, vague = any(w[0] == "?" for w in listed), all(w[0] in "+-" for w in listed)
            if set(types) & set(prepositions):  # `{to}` before an infinitive is its marker
                slots += (OBJECT, SECOND_OBJECT)
            loose = Shape(tuple(slot for slot in slots if slot.startswith(OBLIQUE)))
            # `{+path} NP.Destination` means those prepositions of path that can mark a destination.
            marking = {OBLIQUE + word for word in expand(lexicon.words("marker", phrase.role or ""), lexicon)}
            if vague and marking.intersection(slots):
                slots, vague = tuple(slot for slot in slots if slot in marking), False
            elements.append(Element(phrase.role, Shape(slots, types), loose, restriction, optional, vague))
        else:
            own = (bare.pop(0),) if bare and phrase.category != "ADV" else ("none",)
            # A clause is the first object when the frame's own first object is left unsaid.
            slots = (*own, OBJECT) if own == (SECOND_OBJECT,) and NOMINAL not in types else own
            elements.append(Element(phrase.role, Shape(slots, types), Shape(own), restriction))
    return Frame(frame, tuple(elements), frozenset(words))


def _phrases(frame: s.Frame, lexicon: Lexicon) -> Iterator[tuple[s.Preposition | None, s.Phrase | str]]:
    """Yield the phrases, each with its preposition, and the literal words."""
    marker = None
    for element in frame.elements:
        if isinstance(element, s.Preposition):
            marker = element
        elif isinstance(element, s.Phrase):
            if element.category != "V":
                yield marker, element
            marker = None
        elif element in lexicon.words("literal", "preposition"):
            marker = s.Preposition(((element,),))
        elif element in lexicon.words("literal", "copula"):
            marker = None
        else:
            yield None, element


def _prepositions(marker: s.Preposition, lexicon: Lexicon) -> list[str]:
    found: set[str] = set()
    for choice in marker.choices or (("+any",),):
        wanted = [set(expand([sign], lexicon)) for sign in choice if sign[0] == "+"]
        unwanted = expand(("+" + sign[1:] for sign in choice if sign[0] == "-"), lexicon)
        found |= set.intersection(*wanted).difference(unwanted) if wanted else set()
        found.update(expand((word.lstrip("?") for word in choice if word[0] not in "+-"), lexicon))
    return sorted(found) or ["none"]


def expand(names: Iterable[str], lexicon: Lexicon) -> list[str]:
    """Return the prepositions in each `+class`, and each plain preposition with its variants."""
    words: list[str] = []
    for name in names:
        own = lexicon.words("preposition", name[1:]) if name[0] == "+" else (name.replace(" ", "_"),)
        words += [variant for word in own for variant in (word, *lexicon.words("variants", word))]
    return words
