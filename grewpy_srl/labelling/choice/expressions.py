"""Choose between an expression and the plain reading of its clause."""

from __future__ import annotations

from typing import NamedTuple

from grewpy_srl.labelling.choice.roles import Decision, Filler
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.clauses.expressions import Expression
from grewpy_srl.labelling.frames.matching import EXACT
from grewpy_srl.labelling.frames.senses import Senses
from grewpy_srl.labelling.vocabulary import PLACE_FEATURE, PREDICATIVE, SECOND_OBJECT
from grewpy_srl.lexicon.definitions import Definitions


class Rival(NamedTuple):
    """A way to read a clause that lost, and why."""

    clause: Clause
    reason: str


class ExpressionChooser:
    """An expression wins, unless the plain verb makes as good sense of its words."""

    def __init__(self, senses: Senses, definitions: Definitions) -> None:
        self.senses, self.path_roles = senses, definitions.roles["path"]

    def prefers(
        self, expression: Expression, plain: Clause, decision: Decision, fillers: tuple[Filler, ...]
    ) -> tuple[bool, str]:
        """Say whether the expression wins, and why. The other arguments are those of the plain reading."""
        clause, index, reading = expression.clause, expression.governed, decision.reading
        name = clause.lemma
        if index is None:
            moves = reading and not reading.sense.verb_class.roles.keys().isdisjoint(self.path_roles)
            preferred = any(name in entry.verb_class.preferred for entry in self.senses.entries(name))
            if moves and not preferred and all(part in plain.modifiers for part in clause.parts):
                return False, f"`{plain.lemma}` is a motion here, and the rest of `{name}` is a modifier of it"
            if any(slot.name == SECOND_OBJECT or slot.type in PREDICATIVE for slot in clause.slots):
                return False, f"`{name}` leaves a second complement over"
        if index is None or len(clause.parts) > 1:
            return True, f"the clause has all the words of `{name}`"
        slot, filling = plain.slots[index], reading and reading.fit.fillings[index]
        is_place = PLACE_FEATURE in fillers[index][0].split()
        # PropBank does not say whether the second word is a preposition or a particle.
        if not self.senses.entries(name) and (filling or not slot.sure):
            return False, f"only PropBank has `{name}`, and `{plain.lemma}` can take {slot.key}"
        if filling and ((filling.how == EXACT and filling.literal) or is_place):
            return False, f"a frame of `{plain.lemma}` takes {slot.key} as its {filling.role}"
        return (
            True,
            f"no frame of `{plain.lemma}` lists {slot.key} for such a phrase, and `{name}` takes it as its object",
        )
