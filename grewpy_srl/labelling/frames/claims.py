"""Which elements of frames can take a phrase that the rules made a modifier, and gave no slot.

"In the morning" has the preposition of `{in} NP.Vessel`, and is no vessel. So the frame must spell the preposition
out, and either that preposition marks nothing else or the role suits the modifier's type.
"""

from __future__ import annotations

from grewpy_srl.cache import Memo
from grewpy_srl.labelling.clauses.clause import ADVERB, BARE, Slot
from grewpy_srl.labelling.frames.patterns import Constraint, Element, Shape
from grewpy_srl.labelling.vocabulary import OBLIQUE, SUBJECT
from grewpy_srl.language import syntax as s
from grewpy_srl.lexicon.definitions import Definitions


class Claim(Shape):
    """Takes the modifiers of some types that have one of these slots' prepositions, and any that has one of `sure`."""

    def __init__(self, slots: tuple[str, ...], types: tuple[str, ...], sure: tuple[str, ...]) -> None:
        super().__init__(slots, types)
        self._sure = sure

    def _takes(self, slot: Slot) -> bool:
        return bool(slot.modifier) and (
            slot.name in self._sure or (slot.name in self.slots and slot.modifier in self.types)
        )


class Claims:
    """`define claims` and `define preposition adjunct` say what can be claimed."""

    def __init__(self, definitions: Definitions) -> None:
        self._roles = definitions.claims
        self._adjuncts = frozenset(OBLIQUE + word for word in definitions.preposition["adjunct"])
        self.of: Memo[tuple[Element, Constraint | None], Claim | None] = Memo(self._claim)
        """By an element, and the restriction on its role."""

    def are_open_to(self, slot: Slot) -> bool:
        """Say whether any frame at all could claim a modifier."""
        return slot.modifier in self._roles or slot.name in self._adjuncts

    def _claim(self, key: tuple[Element, Constraint | None]) -> Claim | None:
        element, restriction = key
        wanted = _conditions(restriction.syntax) if restriction else set()
        types = tuple(kind for kind, roles in self._roles.items() if element.role in roles or f"+{kind}" in wanted)
        slots = slots_claimed(element)
        sure = tuple(filter(self._adjuncts.__contains__, slots))
        return Claim(slots, types, sure) if slots and (types or sure) else None


def slots_claimed(element: Element) -> tuple[str, ...]:
    """Return the names of the slots that a modifier must have for an element to claim it."""
    slots = element.loose.slots
    if element.literal or slots == (ADVERB,):
        return slots
    return () if slots == (SUBJECT,) or slots[0].startswith(OBLIQUE) else (BARE,)


def _conditions(restriction: s.Restriction) -> set[str]:
    return set[str]().union(*({one} if isinstance(one, str) else _conditions(one) for one in restriction.conditions))
