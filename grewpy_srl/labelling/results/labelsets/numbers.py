"""Number a predicate's arguments. Each gets the free number with the most evidence, the surest pair first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.labelling.choice.rolesets import marker
from grewpy_srl.labelling.clauses.clause import Slot
from grewpy_srl.labelling.vocabulary import OBJECT, OBLIQUE, SECOND_OBJECT, SUBJECT
from grewpy_srl.lexicon.classes import top_number
from grewpy_srl.lexicon.definitions import Definitions
from grewpy_srl.lexicon.propbank import Link, Roleset

# How much each kind of evidence counts.
DEFINED, POSITION, MARKER, LINK, FUNCTION, LEFT_OVER = 20.0, 3.0, 3.5, 2.0, 1.0, 0.5
_ANY_ROLESET = {"0": "PAG", "1": "PPT", "2": ""}


class Participant(NamedTuple):
    """An argument, as numbering sees it."""

    slot: Slot | None
    role: str | None


class Numbering:
    """`define numbers` and `define function` in the rules add to what the rolesets say."""

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.role_names: Memo[str, set[str]] = Memo(self._role_names)
        """The ways in which the mappings may spell a role, in lower case."""

    def numbers(
        self,
        participants: tuple[Participant, ...],
        verb_class: str | None,
        roleset: Roleset | None,
        markers: Mapping[str, tuple[str, ...]],
    ) -> list[str | None]:
        """Return a number for each participant, or None for one that the roleset has no place for."""
        evidence: dict[tuple[int, str], float] = {}
        for index, number, weight in self._evidence(participants, top_number(verb_class or ""), roleset, markers):
            evidence[index, number] = evidence.get((index, number), 0.0) + weight
        result: list[str | None] = [None] * len(participants)
        for (index, number), weight in sorted(evidence.items(), key=lambda item: (-item[1], item[0][1])):
            if result[index] is None and (number not in result or weight >= DEFINED):
                result[index] = number
        return result

    def _evidence(
        self,
        participants: tuple[Participant, ...],
        top: str,
        roleset: Roleset | None,
        markers: Mapping[str, tuple[str, ...]],
    ) -> Iterator[tuple[int, str, float]]:
        functions = roleset.functions if roleset else _ANY_ROLESET
        defined = dict(item.partition("=")[::2] for item in self.definitions.numbers[roleset.name if roleset else ""])
        by_position = self._by_position(participants, roleset)
        for index, (slot, role) in enumerate(participants):
            keys = (role, f"{slot.name}/{slot.type}", slot.name) if slot else (role,)
            if number := next((defined[key] for key in keys if key in defined), None):
                yield index, number, DEFINED
            oblique = slot is None or slot.name.startswith(OBLIQUE)
            links = self._links(roleset, role or "")
            own = {link.number for link in links if top_number(link.target) == top}
            for number, function in functions.items():
                if number == "0" and slot and slot.name != SUBJECT:
                    continue
                if slot and slot.name != SUBJECT and marker(slot) in markers.get(number, ()):
                    yield index, number, MARKER if oblique else FUNCTION
                if number in own:
                    yield index, number, LINK
                elif any(link.number == number and not link.is_to_frame for link in links):
                    yield index, number, FUNCTION
                if function in self.definitions.function[role or ""]:
                    yield index, number, FUNCTION
                if by_position.get(index) == number:
                    yield index, number, POSITION
                if slot and not (oblique and self.definitions.propbank[role or ""]):
                    yield index, number, LEFT_OVER

    def _by_position(self, participants: tuple[Participant, ...], roleset: Roleset | None) -> dict[int, str]:
        """The subject and the objects take the numbers in order, apart from the cases below."""
        functions, roles = roleset.functions if roleset else _ANY_ROLESET, self.definitions.roles
        bare = {one.slot.name: index for index, one in enumerate(participants) if one.slot}
        subject, first, second = (bare.get(name) for name in (SUBJECT, OBJECT, SECOND_OBJECT))
        numbers = sorted(functions)
        subject_role, first_role = (None if index is None else participants[index].role for index in (subject, first))
        subject_links, first_links = (self._linked_numbers(roleset, role) for role in (subject_role, first_role))
        order: list[int | None] = [subject, first, second]
        if numbers[:2] == ["0", "1"] and subject_links == {"1"} and "1" not in first_links:
            order = [None, subject, first, second]  # "The vase broke", "The sign means danger"
        elif numbers[:2] == ["0", "1"] and first is None and not subject_links and subject_role in roles["undergoer"]:
            order = [None, subject]
        elif numbers[:3] == ["0", "1", "2"] and "1" not in first_links and (first_links == {"2"} or second is not None):
            if functions["2"] == "GOL" or first_role in roles["receiver"]:
                order = [subject, second, first]  # "gave Ann a book", "told Ann"
        elif subject is None and numbers[:1] != ["0"] and len(numbers) < 2:
            order = [first, second]
        return {index: number for index, number in zip(order, numbers, strict=False) if index is not None}

    def _linked_numbers(self, roleset: Roleset | None, role: str | None) -> set[str]:
        return {link.number for link in self._links(roleset, role or "") if not link.is_to_frame}

    def _links(self, roleset: Roleset | None, role: str) -> list[Link]:
        return [link for link in roleset.links if link.role in self.role_names[role]] if roleset else []

    def _role_names(self, role: str) -> set[str]:
        others = (name for name, words in self.definitions.role.items() if role in words)
        names = (role, *self.definitions.role[role], *others)
        return {name.lower().replace("-", sign) for name in names for sign in "-_"}
