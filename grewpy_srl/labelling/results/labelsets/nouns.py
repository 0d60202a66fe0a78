"""The roleset of a noun, and the numbers of its arguments."""

from __future__ import annotations

from grewpy_srl.labelling.results.labelsets.numbers import Numbering, Participant
from grewpy_srl.lexicon.propbank import PropBank, Roleset


def noun_roleset(propbank: PropBank, noun: str, of_verb: Roleset | None) -> Roleset | None:
    """`of_verb` is the roleset that the noun's verb would have in a clause with the same slots."""
    rolesets = propbank.of_noun(noun)
    return of_verb if of_verb in rolesets or not rolesets else rolesets[0]


def noun_numbers(
    numbering: Numbering, participants: tuple[Participant, ...], verb_class: str | None, roleset: Roleset | None
) -> list[str | None]:
    """Number the arguments as those of the verb, with the prepositions that the nouns take."""
    markers = (
        {n: roleset.markers.get(n, ()) + roleset.noun_markers.get(n, ()) for n in roleset.functions} if roleset else {}
    )
    return numbering.numbers(participants, verb_class, roleset, markers)
