"""PropBank's rolesets and numbered arguments."""

from __future__ import annotations

from grewpy_srl.engine import RuleSet
from grewpy_srl.graph import Graph
from grewpy_srl.labelling.analysis import Analysed
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.choice.rolesets import Rolesets
from grewpy_srl.labelling.clauses.clause import Slot
from grewpy_srl.labelling.results.labelsets.numbers import Numbering
from grewpy_srl.labelling.results.labelsets.places import Participant
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.labelling.vocabulary import HUMAN_FEATURE, MODAL, SENSE
from grewpy_srl.lexicon.propbank import Roleset


class PropBankLabels:
    """Gives a predicate its roleset, and each phrase its ARG or ARGM."""

    def __init__(self, rules: RuleSet, rolesets: Rolesets, restrictions: Restrictions) -> None:
        self.rolesets, self.propbank, self.definitions = rolesets, rolesets.propbank, restrictions.definitions
        self.restrictions, self.numbering = restrictions, Numbering(rules, self.definitions, self.propbank)

    def relabel(self, predicate: Predicate, graph: Graph, analysed: Analysed) -> None:
        labels, (roleset, numbers) = self.definitions.propbank, self.numbered(predicate, graph, analysed)
        predicate.sense = roleset.name if roleset else analysed.cued and analysed.cued.name
        taken, is_verb = set(numbers), predicate.kind == "verb"

        def unnumbered(kind: str, slot: str | None, role: str = "") -> str | None:
            if roleset and is_verb and (number := self.numbering.of_modifier(roleset, kind, slot, taken)):
                taken.add(number)
                return f"ARG{number}"
            names = (f"{role}/{kind}", role, kind) if role else (kind or slot or "",)
            return next(filter(None, map(labels.first, names)), None)

        for argument, number in zip(predicate.arguments, numbers, strict=True):
            kind = analysed.clause.modifiers.get(argument.head, "")
            argument.label = f"ARG{number}" if number else unnumbered(kind, argument.slot, argument.role or "")
        for modifier in predicate.modifiers:
            # A modal to which the rules gave a roleset is a predicate of its own.
            if modifier.type != MODAL or SENSE not in graph.features[modifier.head]:
                modifier.label = unnumbered(modifier.type, modifier.slot)

    def numbered(
        self, predicate: Predicate, graph: Graph, analysed: Analysed
    ) -> tuple[Roleset | None, list[str | None]]:
        """Return the roleset, and the number of each argument."""
        clause = analysed.clause
        slots = dict(zip(clause.heads, clause.slots, strict=True))
        whole = [one for one in predicate.arguments if not one.continuation]
        participants = tuple([self._participant(slots.get(one.head), one.role, graph, one.head) for one in whole])
        roleset = self.rolesets.choose(clause, analysed.decision, analysed.cued)
        if predicate.kind == "noun":  # It keeps the roleset that its verb would have, if that is one of its own.
            own = self.propbank.of_noun(graph.features[clause.verb].get("lemma", ""))
            roleset = own[0] if own and roleset not in own else roleset
        question = predicate.kind, roleset.name if roleset else "", predicate.verb_class or "", participants
        numbers = self.numbering.numbers[question]
        if len(whole) == len(predicate.arguments):
            return roleset, numbers
        # The other part of an interrupted quotation has the number of the part that fills the slot.
        by_head = {one.head: number for one, number in zip(whole, numbers, strict=True)}
        by_slot = {one.slot: number for one, number in zip(whole, numbers, strict=True)}
        return roleset, [by_head.get(one.head, by_slot[one.slot]) for one in predicate.arguments]

    def _participant(self, slot: Slot | None, role: str | None, graph: Graph, head: int) -> Participant:
        word = graph.features[head]
        kind = self.restrictions.kind[slot.type, word.get("lemma"), word.get("upos")] if slot else ""
        return Participant(slot, role, HUMAN_FEATURE in kind.split() if kind else None)
