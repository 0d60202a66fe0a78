"""Choose a PropBank roleset by the clause: by a cue that the rules give, else by its class and its prepositions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.errors import RewriteError, did_you_mean
from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.choice.roles import Decision, Filler, Verdict
from grewpy_srl.labelling.clauses.clause import Clause, Slot
from grewpy_srl.labelling.weights import Weights
from grewpy_srl.lexicon.classes import top_number
from grewpy_srl.lexicon.cues import Condition, Cue
from grewpy_srl.lexicon.propbank import INFINITIVE, PropBank, Roleset

DOER = "0"  # PropBank keeps this number for the subject of an active clause.


class Cued(NamedTuple):
    """A roleset that the rules chose, and the text of the cue that chose it."""

    name: str
    cue: str


class Rolesets:
    """Looks up and chooses the rolesets of verbs."""

    def __init__(self, propbank: PropBank, cues: Sequence[Cue], weights: Weights) -> None:
        self.propbank, self.weights = propbank, weights
        self._cues: dict[str, list[Cue]] = {}
        # The cue with the most conditions goes first, and of equals the last written.
        for cue in sorted(cues, key=lambda cue: len(cue.conditions)):
            self._cues.setdefault(cue.verb, []).insert(0, cue)
        self.classes: Memo[str, frozenset[str]] = Memo(self._classes)
        """The numbers of the top classes that a roleset is linked to."""

    def cued(self, graph: Graph, clause: Clause, fillers: tuple[Filler, ...]) -> Cued | None:
        """Return the roleset that a rule sets, or else the first whose cue the clause shows."""
        if name := graph.features[clause.verb].get(v.SENSE):
            if self.propbank.get(name) is None and not name.endswith(".LV"):
                cause = f"a rule sets {v.SENSE} to `{name}` in {graph.name_in_messages}, and there is no such roleset"
                raise RewriteError(cause, hint=did_you_mean(name, (one.name for one in self.of(clause))))
            return Cued(name, "a rule")
        for cue in self._cues.get(clause.lemma, ()):
            for condition in cue.conditions:
                if _holds(condition, graph, clause, fillers) == condition.negated:
                    break
            else:
                return Cued(cue.roleset, cue.text)
        return None

    def of(self, clause: Clause) -> list[Roleset]:
        """Return the rolesets of a predicate: of the whole of it, or of ever less of it, down to its bare stem."""
        lemma, base = clause.lemma, clause.base
        for verb in (lemma, lemma.replace("-", ""), lemma.rpartition(" ")[0], base, base.rpartition("-")[2]):
            if rolesets := self.propbank.of_verb(verb):
                return rolesets
        return []

    def choose(self, clause: Clause, decision: Decision, cued: Cued | None) -> Roleset | None:
        if cued:
            return self.propbank.get(cued.name)
        sense = decision.reading.sense if decision.reading else None
        rolesets = self.of(clause) or (self.propbank.of_verb(sense.verb) if sense else [])
        if len(rolesets) < 2:
            return next(iter(rolesets), None)
        top, weights = top_number(sense.verb_class.name) if sense else "", self.weights
        markers = [marker(slot) for slot in clause.slots]
        bare = sum(slot.sure and not slot.name.startswith(v.OBLIQUE) for slot in clause.slots)

        def score(rank: int) -> float:
            roleset = rolesets[rank]
            marked = {word for words in roleset.markers.values() for word in words}
            return (
                weights.linked * (top in self.classes[roleset.name])
                + weights.marked * len(marked.intersection(markers))
                - weights.surplus * max(0, bare - len(roleset.functions))
                - weights.later * min(rank, 3)
            )

        return rolesets[max(range(len(rolesets)), key=score)]

    def with_arguments(self, clause: Clause, decision: Decision, cued: Cued | None) -> Decision:
        """Make an argument of each phrase that no frame took, if the roleset has one with its preposition."""
        left = [i for i, slot in enumerate(clause.slots) if not slot.sure and not decision.verdicts[i].candidates]
        if not left or not (roleset := self.choose(clause, decision, cued)):
            return decision
        verdicts = list(decision.verdicts)
        for index in left:
            word = marker(clause.slots[index])
            if any(word in words and number != DOER for number, words in roleset.markers.items()):
                verdicts[index] = Verdict(in_roleset=True)
        return decision._replace(verdicts=tuple(verdicts))

    def _classes(self, name: str) -> frozenset[str]:
        roleset = self.propbank.get(name)
        return frozenset(map(top_number, roleset.classes if roleset else ()))


def marker(slot: Slot) -> str:
    """Return what introduces a slot, as the table of rolesets spells it; nothing for a bare one."""
    if slot.type == "to":
        return INFINITIVE
    return slot.name.removeprefix(v.OBLIQUE).rpartition("_")[2] if slot.name.startswith(v.OBLIQUE) else ""


def _holds(condition: Condition, graph: Graph, clause: Clause, fillers: tuple[Filler, ...]) -> bool:
    name, types, wanted, _ = condition
    if name[0].isupper():
        return name in graph.features[clause.verb]
    if name == v.WORD:
        return not wanted.isdisjoint(clause.words)
    if name == v.MODIFIER:
        return any(graph.features[head].get("lemma") in wanted for head in clause.modifiers)
    for head, slot, filler in zip(clause.heads, clause.slots, fillers, strict=True):
        if slot.name == name and (not types or slot.type in types):
            if not wanted or graph.features[head].get("lemma") in wanted:
                return True
            if any(f"+{feature}" in wanted for feature in filler[0].split()):
                return True
    return False
