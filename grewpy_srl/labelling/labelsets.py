"""PropBank's and FrameNet's labels, derived from the VerbNet class and roles."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from grewpy_srl.errors import DataError
from grewpy_srl.labelling.results import Argument, Predicate, Sentence
from grewpy_srl.labelling.vocabulary import OBJECT, OBLIQUE, SUBJECT
from grewpy_srl.lexicon.catalogue import data_set
from grewpy_srl.lexicon.classes import Lexicon, class_number, top_number
from grewpy_srl.lexicon.propbank import PropBank, Roleset
from grewpy_srl.lexicon.semlink import RoleMap, frames_of_verbs

# SemLink's role map is used for a VerbNet that has this share of the classes it names.
_FITS = 0.9


class LabelSet(Protocol):
    def relabel(self, sentence: Sentence, lexicon: Lexicon) -> None:
        """Fill in each predicate's `sense`, and the `label` of each argument and modifier."""


def load_label_set(name: str, lexicon: Lexicon) -> LabelSet:
    if name == "propbank":
        return PropBankLabels(PropBank.load())
    if name != "framenet":
        raise DataError(f"there is no label set `{name}`", hint="use propbank or framenet")
    role_map = RoleMap.load() if data_set("semlink").location else None
    numbers = set(map(class_number, lexicon.class_names))
    if role_map and len(numbers & role_map.pairs.keys()) < _FITS * len(role_map.pairs):
        role_map = None
    propbank = PropBank.load() if data_set("propbank").location or not role_map else PropBank()
    semlink = data_set("semlink-2").location
    return FrameNetLabels(propbank, role_map, frames_of_verbs(semlink) if semlink else {})


@dataclass
class PropBankLabels:
    propbank: PropBank

    def relabel(self, sentence: Sentence, lexicon: Lexicon) -> None:
        sentence.has_labels = True
        for predicate in sentence.predicates:
            roleset = choose_roleset(self.propbank, predicate)
            predicate.sense = roleset.name if roleset else None
            for argument, number in zip(predicate.arguments, numbers(predicate, roleset, lexicon), strict=True):
                argument.label = f"ARG{number}" if number else _word(lexicon, "propbank", argument.role or "")
            for modifier in predicate.modifiers:
                modifier.label = _word(lexicon, "propbank", modifier.type)


@dataclass
class FrameNetLabels:
    propbank: PropBank
    role_map: RoleMap | None
    frames: dict[str, list[str]]

    def relabel(self, sentence: Sentence, lexicon: Lexicon) -> None:
        sentence.has_labels = True
        for predicate in sentence.predicates:
            roleset = choose_roleset(self.propbank, predicate)
            evoked = [*(roleset.frames if roleset else ()), *self.frames.get(predicate.lemma, ())]
            verb_class = lexicon.get(predicate.verb_class or "")
            # Each way to label the arguments: a frame, and an element or None for each argument.
            options: list[tuple[str, list[str | None]]] = []
            for frame, pairs in self.role_map.frames(verb_class).items() if self.role_map and verb_class else ():
                elements = {role: element for element, role in reversed(pairs)}
                names = (_names(argument, lexicon) for argument in predicate.arguments)
                options.append(
                    (frame, [next((e for r, e in elements.items() if r.lower() in own), None) for own in names])
                )
            links = [link for link in roleset.links if link.resource == "FrameNet"] if roleset else []
            for frame in dict.fromkeys(link.target for link in links):
                elements = {link.number: link.role.capitalize() for link in reversed(links) if link.target == frame}
                options.append((frame, [elements.get(number or "") for number in numbers(predicate, roleset, lexicon)]))
                evoked.append(frame)
            if options:
                best = max(options, key=lambda one: (one[0] in evoked, sum(map(bool, one[1])), evoked.count(one[0])))
                predicate.sense = best[0]
                for argument, element in zip(predicate.arguments, best[1], strict=True):
                    argument.label = element
            else:
                predicate.sense = next(iter(evoked), None)
            for modifier in predicate.modifiers if predicate.sense else ():
                modifier.label = _word(lexicon, "framenet", modifier.type)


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
        names = _names(argument, lexicon)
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


def _names(argument: Argument, lexicon: Lexicon) -> set[str]:
    role = argument.role or ""
    others = (name for (kind, name), words in lexicon.definitions.items() if kind == "role" and role in words)
    return {name.lower().replace("-", sign) for name in (role, *lexicon.words("role", role), *others) for sign in "-_"}


def _word(lexicon: Lexicon, kind: str, name: str) -> str | None:
    return next(iter(lexicon.words(kind, name)), None)
