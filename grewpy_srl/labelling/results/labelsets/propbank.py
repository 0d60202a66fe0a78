"""PropBank's rolesets and numbered arguments, through their links to VerbNet."""

from __future__ import annotations

from dataclasses import dataclass

from grewpy_srl.labelling.results.objects import Argument, Predicate, Sentence
from grewpy_srl.labelling.vocabulary import OBJECT, OBLIQUE, SUBJECT
from grewpy_srl.lexicon.classes import Lexicon, top_number
from grewpy_srl.lexicon.propbank import PropBank, Roleset


@dataclass
class PropBankLabels:
    propbank: PropBank

    def relabel(self, sentence: Sentence, lexicon: Lexicon) -> None:
        sentence.has_labels = True
        for predicate in sentence.predicates:
            roleset = choose_roleset(self.propbank, predicate)
            predicate.sense = roleset.name if roleset else None
            for argument, number in zip(predicate.arguments, numbers(predicate, roleset, lexicon), strict=True):
                argument.label = f"ARG{number}" if number else defined_label(lexicon, "propbank", argument.role or "")
            for modifier in predicate.modifiers:
                modifier.label = defined_label(lexicon, "propbank", modifier.type)


def choose_roleset(propbank: PropBank, predicate: Predicate) -> Roleset | None:
    """Take the verb's first roleset that is linked to its class; failing that, its first."""
    names = propbank.by_verb.get(predicate.lemma) or propbank.by_verb.get(predicate.lemma.partition(" ")[0], [])
    top = top_number(predicate.verb_class or "")
    rolesets = [propbank.rolesets[name] for name in names]
    linked = (roleset for roleset in rolesets if any(top_number(link.target) == top for link in roleset.links))
    return next(linked, rolesets[0] if rolesets else None)


def numbers(predicate: Predicate, roleset: Roleset | None, lexicon: Lexicon) -> list[str | None]:
    """Number the arguments: by the links of their roles, and where there is none, by their slots."""
    top = top_number(predicate.verb_class or "")
    links = [link for link in roleset.links if top_number(link.target) == top] if roleset else []
    free = sorted(roleset.functions) if roleset else ["0", "1", "2"]
    result: list[str | None] = []
    for argument in predicate.arguments:
        names = role_names(argument, lexicon)
        linked = [link.number for link in links if link.role in names and link.number in free]
        result.append(linked[0] if linked else None)
        free = [number for number in free if number != result[-1]]
    slots = [(argument.slot or "").partition("/")[0] for argument in predicate.arguments]
    rank = {SUBJECT: 0, OBJECT: 1}
    for index in sorted(range(len(slots)), key=lambda i: rank.get(slots[i], 2 + slots[i].startswith(OBLIQUE))):
        if result[index] is None:
            role = predicate.arguments[index].role or ""
            functions = lexicon.words("function", role)
            bare = any(slot not in (SUBJECT, "") and not slot.startswith(OBLIQUE) for slot in slots)
            possible = [n for n in free if n != "0" or (slots[index] == SUBJECT and (bare or not role or functions))]
            likely = [n for n in possible if roleset and roleset.functions[n] in functions]
            result[index] = next(iter(likely or possible), None)
            free = [number for number in free if number != result[index]]
    return result


def role_names(argument: Argument, lexicon: Lexicon) -> set[str]:
    """Return the ways in which the mappings may spell an argument's role, in lower case."""
    role = argument.role or ""
    others = (name for (kind, name), words in lexicon.definitions.items() if kind == "role" and role in words)
    return {name.lower().replace("-", sign) for name in (role, *lexicon.words("role", role), *others) for sign in "-_"}


def defined_label(lexicon: Lexicon, kind: str, name: str) -> str | None:
    return next(iter(lexicon.words(kind, name)), None)
