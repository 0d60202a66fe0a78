"""The roleset of a noun, and the numbers of its arguments."""

from __future__ import annotations

from grewpy_srl.labelling.clauses.clause import SLOTS
from grewpy_srl.labelling.results.labelsets.numbers import Numbering, Participant
from grewpy_srl.labelling.vocabulary import NOMINAL, OBJECT, SLOT, SUBJECT
from grewpy_srl.lexicon.propbank import PropBank, Roleset

_CHANGED = "Patient", "Result"  # VerbNet's roles for what an event changes or makes
_UNSAID_SUBJECT = Participant(SLOTS[f"{SLOT}:{SUBJECT}", True], None)


def noun_roleset(propbank: PropBank, noun: str, of_verb: Roleset | None) -> Roleset | None:
    """`of_verb` is the roleset that the noun's verb would have in a clause with the same slots."""
    rolesets = propbank.of_noun(noun)
    return of_verb if of_verb in rolesets or not rolesets else rolesets[0]


def noun_numbers(
    numbering: Numbering, participants: tuple[Participant, ...], verb_class: str | None, roleset: Roleset | None
) -> list[str | None]:
    """Number the arguments as those of the verb, with the prepositions that the nouns take."""
    if roleset is None:
        return numbering.numbers(participants, verb_class, None, {})
    markers = {n: roleset.markers.get(n, ()) + roleset.noun_markers.get(n, ()) for n in roleset.functions}
    known = tuple(_without_doubtful_role(one, roleset) for one in participants)
    if not roleset.verbs and not any(slot and slot.name == SUBJECT for slot, _ in known):
        known += (_UNSAID_SUBJECT,)  # The first number stays the holder's: "the right to vote".
    return numbering.numbers(known, verb_class, roleset, markers)[: len(participants)]


def _without_doubtful_role(participant: Participant, roleset: Roleset) -> Participant:
    """A noun can leave its object unsaid, so a subject that stands alone need not be what the event befalls."""
    slot, role = participant
    if slot and slot.name == OBJECT and slot.type != NOMINAL:
        return Participant(slot, None)  # A clause that completes the noun is numbered by its place and its marker.
    if slot is None or slot.name != SUBJECT or role in _CHANGED:
        return participant
    linked = {link.number for link in roleset.links if link.role == (role or "").lower() and not link.is_to_frame}
    return participant if linked == {"1"} and roleset.functions.get("2") == "EXT" else Participant(slot, None)
