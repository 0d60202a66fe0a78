"""PropBank's rolesets and numbered arguments, through their links to VerbNet."""

from __future__ import annotations

from grewpy_srl.cache import Memo
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.labelling.vocabulary import OBJECT, OBLIQUE, SUBJECT
from grewpy_srl.lexicon.classes import top_number
from grewpy_srl.lexicon.definitions import Definitions
from grewpy_srl.lexicon.propbank import PropBank, Roleset


class PropBankLabels:
    def __init__(self, propbank: PropBank, definitions: Definitions) -> None:
        self.propbank, self.definitions = propbank, definitions
        self.role_names: Memo[str, set[str]] = Memo(self._role_names)

    def relabel(self, predicate: Predicate, graph, analysed) -> None:
        roleset, labels = self.roleset(predicate), self.definitions.propbank
        predicate.sense = roleset.name if roleset else None
        for argument, number in zip(predicate.arguments, self.numbers(predicate, roleset), strict=True):
            argument.label = f"ARG{number}" if number else labels.first(argument.role or "")
        for modifier in predicate.modifiers:
            modifier.label = labels.first(modifier.type)

    def roleset(self, predicate: Predicate) -> Roleset | None:
        """Take the verb's first roleset that is linked to its class; failing that, its first."""
        rolesets = (
            (predicate.kind == "noun" and self.propbank.of_noun(predicate.text.lower().removesuffix("s")))
            or self.propbank.of_verb(predicate.lemma)
            or self.propbank.of_verb(predicate.lemma.partition(" ")[0])
        )
        top = top_number(predicate.verb_class or "")
        linked = (roleset for roleset in rolesets if any(top_number(link.target) == top for link in roleset.links))
        return next(linked, rolesets[0] if rolesets else None)

    def numbers(self, predicate: Predicate, roleset: Roleset | None) -> list[str | None]:
        """Number the arguments: by the links of their roles, and where there is none, by their slots."""
        top = top_number(predicate.verb_class or "")
        links = [link for link in roleset.links if top_number(link.target) == top] if roleset else []
        free = sorted(roleset.functions) if roleset else ["0", "1", "2"]
        result: list[str | None] = []
        for argument in predicate.arguments:
            names = self.role_names[argument.role or ""]
            linked = [link.number for link in links if link.role in names and link.number in free]
            result.append(linked[0] if linked else None)
            free = [number for number in free if number != result[-1]]
        slots = [(argument.slot or "").partition("/")[0] for argument in predicate.arguments]
        rank = {SUBJECT: 0, OBJECT: 1}
        for index in sorted(range(len(slots)), key=lambda i: rank.get(slots[i], 2 + slots[i].startswith(OBLIQUE))):
            if result[index] is None:
                role = predicate.arguments[index].role or ""
                functions = self.definitions.function[role]
                bare = any(slot not in (SUBJECT, "") and not slot.startswith(OBLIQUE) for slot in slots)
                possible = [
                    n for n in free if n != "0" or (slots[index] == SUBJECT and (bare or not role or functions))
                ]
                likely = [n for n in possible if roleset and roleset.functions[n] in functions]
                result[index] = next(iter(likely or possible), None)
                free = [number for number in free if number != result[index]]
        return result

    def _role_names(self, role: str) -> set[str]:
        """Return the ways in which the mappings may spell a role, in lower case."""
        others = (name for name, words in self.definitions.role.items() if role in words)
        return {
            name.lower().replace("-", sign) for name in (role, *self.definitions.role[role], *others) for sign in "-_"
        }
