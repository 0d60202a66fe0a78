"""Choose between an expression and the plain reading of its clause."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from grewpy_srl.labelling.choice.roles import Decision
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.clauses.expressions import Expression
from grewpy_srl.labelling.frames.matching import EXACT


class Rival(NamedTuple):
    """A way to read a clause that lost, and why."""

    clause: Clause
    reason: str


def prefers_expression(
    expression: Expression, plain: Clause, decision: Decision, in_verbnet: bool, path_roles: Collection[str]
) -> tuple[bool, str]:
    """Say whether the expression wins, and why. It loses only to a frame of the plain verb that takes its phrase."""
    name, index = expression.clause.lemma, expression.governed
    moves = decision.reading and not decision.reading.sense.verb_class.roles.keys().isdisjoint(path_roles)
    if moves and index is None and all(part in plain.modifiers for part in expression.clause.parts):
        return False, f"`{plain.lemma}` is a motion here, and the rest of `{name}` is a modifier of it"
    if index is None or len(expression.clause.heads) < len(plain.heads):
        return True, f"the clause has all the words of `{name}`"
    slot, filling = plain.slots[index].key, decision.reading and decision.reading.fit.fillings[index]
    if not in_verbnet and not plain.slots[index].sure and name.count(" ") == 1:
        return False, f"PropBank's `{name}` may have a particle, and {slot} can be a modifier"
    if filling and filling.how == EXACT and (filling.literal or not plain.slots[index].sure):
        return False, f"a frame of `{plain.lemma}` takes {slot} as its {filling.role}"
    return True, f"no frame of `{plain.lemma}` lists {slot}, and `{name}` takes it as its object"
