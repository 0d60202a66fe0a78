"""Number a predicate's arguments. Each gets the free number with the most evidence, the surest pair first."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping

from grewpy_srl.cache import Memo
from grewpy_srl.engine import RuleSet
from grewpy_srl.labelling.choice.rolesets import DOER, marker
from grewpy_srl.labelling.results.labelsets.places import Participant, Placed, Places
from grewpy_srl.labelling.vocabulary import OBLIQUE, SUBJECT
from grewpy_srl.lexicon.classes import top_number
from grewpy_srl.lexicon.definitions import Definitions
from grewpy_srl.lexicon.propbank import Link, PropBank, Roleset

# How much each kind of evidence counts.
DEFINED, POSITION, MARKER, LINK, FUNCTION, LEFT_OVER = 20.0, 3.0, 3.5, 2.0, 1.0, 0.5

# A predicate's kind, the names of its roleset and of its class, and its arguments.
Question = tuple[str, str, str, tuple[Participant, ...]]


class Numbering:
    """The package `numbering`, `numbers` and `define function` in the rules add to what the rolesets say."""

    def __init__(self, rules: RuleSet, definitions: Definitions, propbank: PropBank) -> None:
        self.definitions, self.propbank = definitions, propbank
        self.numbers: Memo[Question, list[str | None]] = Memo(self._numbers, 5_000)
        """A number for each participant, or None for one that the roleset has no place for."""
        self.role_names: Memo[str, set[str]] = Memo(self._role_names)
        """The ways in which the mappings may spell a role, in lower case."""
        self.places = Places(rules, definitions.roles, self._linked_numbers)

    def of_modifier(self, roleset: Roleset, kind: str, slot: str | None, taken: Container[str | None]) -> str | None:
        """Return a free number that a roleset has for this type of modifier: "stay" has one for the place."""
        defined, functions = self.definitions.numbers.get(roleset.name, {}), self.definitions.function[kind]
        if not defined and not functions:
            return None
        word = (slot or "").replace("/", ":").split(":")[1:2]  # "to" in obl:to and in obj2/to
        numbers = [defined[key] for key in ("/".join([kind, *word]), kind) if key in defined]
        numbers += [number for number, function in roleset.functions.items() if function in functions]
        return next((number for number in numbers if number not in taken), None)

    def _numbers(self, question: Question) -> list[str | None]:
        kind, name, verb_class, participants = question
        roleset = self.propbank.get(name)
        placed = self.places.of(kind, roleset, participants)
        evidence: dict[tuple[int, str], float] = {}
        for index, number, weight in self._evidence(placed, top_number(verb_class), roleset, kind):
            evidence[index, number] = evidence.get((index, number), 0.0) + weight
        result: list[str | None] = [None] * len(placed.participants)
        for (index, number), weight in sorted(evidence.items(), key=lambda item: (-item[1], item[0][1])):
            if result[index] is None and (number not in result or weight >= DEFINED):
                result[index] = number
        return result[: len(participants)]

    def _evidence(
        self, placed: Placed, top: str, roleset: Roleset | None, kind: str
    ) -> Iterator[tuple[int, str, float]]:
        defined = self.definitions.numbers.get(roleset.name if roleset else "", {})
        markers, marked = _markers(kind, roleset), self.definitions.function["marked"]
        for index, (slot, role, _) in enumerate(placed.participants):
            keys = (role, f"{kind}/{marker(slot)}", f"{slot.name}/{slot.type}", slot.name) if slot else (role,)
            if number := next((defined[key] for key in keys if key in defined), None):
                yield index, number, DEFINED
            oblique = slot is None or slot.name.startswith(OBLIQUE)
            word = marker(slot) if slot and slot.name != SUBJECT else None
            links, name = self._links(roleset, role or ""), role or (slot.key if slot else "")
            own = {link.number for link in links if top_number(link.target) == top}
            linked = {link.number for link in links if not link.is_to_frame}
            for number, function in placed.functions.items():
                if number == DOER and word is not None:
                    continue
                if word in markers.get(number, ()):
                    yield index, number, MARKER if oblique else FUNCTION
                if number in own or number in linked:
                    yield index, number, LINK if number in own else FUNCTION
                if function in self.definitions.function[name]:
                    yield index, number, FUNCTION
                if placed.numbers.get(index) == number:
                    yield index, number, POSITION
                if slot and function not in marked and not (oblique and self.definitions.propbank[name]):
                    yield index, number, LEFT_OVER

    def _linked_numbers(self, roleset: Roleset, role: str) -> set[str]:
        return {link.number for link in self._links(roleset, role) if not link.is_to_frame}

    def _links(self, roleset: Roleset | None, role: str) -> list[Link]:
        names = self.role_names[role]
        return [link for link in roleset.links if link.role in names] if roleset else []

    def _role_names(self, role: str) -> set[str]:
        others = (name for name, words in self.definitions.role.items() if role in words)
        names = (role, *self.definitions.role[role], *others)
        return {name.lower().replace("-", sign) for name in names for sign in "-_"}


def _markers(kind: str, roleset: Roleset | None) -> Mapping[str, tuple[str, ...]]:
    """A noun has the prepositions of its verb, and its own."""
    if roleset and kind == "noun":
        return {n: roleset.markers.get(n, ()) + roleset.noun_markers.get(n, ()) for n in roleset.functions}
    return roleset.markers if roleset else {}
