"""FrameNet's frames and elements. Each mapping has gaps and slips, so those that are installed vote."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grewpy_srl.graph import Graph
from grewpy_srl.labelling.analysis import Analysed
from grewpy_srl.labelling.results.labelsets.propbank import PropBankLabels
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.lexicon.classes import top_number
from grewpy_srl.lexicon.definitions import Lists
from grewpy_srl.lexicon.propbank import Link, Roleset
from grewpy_srl.lexicon.semlink import FrameNetMappings

Pair = tuple[str, str]  # a role in lower case, and a frame element


class FrameNetLabels:
    """Gives a predicate its frame, and each phrase its element."""

    def __init__(self, arguments: PropBankLabels, mappings: FrameNetMappings) -> None:
        self.arguments, self.propbank, self.definitions = arguments, arguments.propbank, arguments.definitions
        role_map, self.evoked = mappings
        self.by_class: dict[str, dict[str, list[Pair]]] = defaultdict(dict)
        by_frame: dict[str, Counter[Pair]] = defaultdict(Counter)
        for number, frames in role_map.pairs.items():
            for frame, mapped in frames.items():
                pairs = [(role.lower(), element) for element, role in mapped]
                self.by_class[top_number(number)].setdefault(frame, []).extend(pairs)
                by_frame[frame].update(pairs)
        for roleset in self.propbank:
            for link in _frame_links(roleset):
                roles = {one.role for one in roleset.links if one.number == link.number and not one.is_to_frame}
                by_frame[link.target].update((role, link.role.capitalize()) for role in sorted(roles))
        self.by_frame = {frame: [pair for pair, _ in counts.most_common()] for frame, counts in by_frame.items()}

    def relabel(self, predicate: Predicate, graph: Graph, analysed: Analysed) -> None:
        roleset, numbered = self.arguments.numbered(predicate, graph, analysed)
        if votes := self._frames(predicate, roleset):
            elements = self._elements(votes, predicate, roleset, numbered)
            predicate.sense = max(votes, key=lambda frame: (votes[frame], len(elements[frame])))
            for index, element in elements[predicate.sense].items():
                predicate.arguments[index].label = element
            for modifier in predicate.modifiers:
                modifier.label = self.definitions.framenet.first(modifier.type)

    def _frames(self, predicate: Predicate, roleset: Roleset | None) -> Counter[str]:
        """Return the frames that the verb can evoke, with the evidence that it does so in this sense."""
        top = top_number(predicate.verb_class or "")
        votes = Counter(dict.fromkeys(roleset.frames if roleset else (), 2))
        votes.update(dict.fromkeys((link.target for link in _frame_links(roleset)), 1))
        for number, frame in self.evoked.get(predicate.lemma, ()):
            votes[frame] += 1 + (number == top)
        for other in self.propbank.of_verb(predicate.lemma):
            votes.update(dict.fromkeys(other.frames, 0))
        # Most frames of a class belong to others of its verbs, so they count only if this verb can evoke them.
        for frame in self.by_class.get(top, ()):
            if frame in votes:
                votes[frame] += 3
        likely = +votes or votes  # the frames of the verb's other senses are the last resort
        for frame in self.definitions.unevoked[predicate.lemma]:
            del likely[frame]
        return likely

    def _elements(
        self, frames: Iterable[str], predicate: Predicate, roleset: Roleset | None, numbered: list[str | None]
    ) -> dict[str, dict[int, str]]:
        """Give the arguments each frame's elements: by the rules, the roleset, the class, or as its other verbs do."""
        roles = [argument.role or "" for argument in predicate.arguments]
        names = [self.arguments.numbering.role_names[argument.role or ""] for argument in predicate.arguments]
        links = [link for link in _frame_links(roleset) if link.number in numbered]
        of_class = self.by_class.get(top_number(predicate.verb_class or ""), {})
        elements = {}
        for frame in frames:
            defined = self.definitions.elements.get(frame, Lists())
            offers = [(index, element) for index, role in enumerate(roles) for element in defined[role]]
            offers += [(numbered.index(link.number), link.role.capitalize()) for link in links if link.target == frame]
            offers += _offers([*of_class.get(frame, ()), *self.by_frame.get(frame, ())], names)
            elements[frame] = _first_come(offers)
        return elements


def _first_come(offers: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Give each argument the first element offered to it that no other has."""
    chosen: dict[int, str] = {}
    for index, element in offers:
        if element not in chosen.values():
            chosen.setdefault(index, element)
    return chosen


def _offers(pairs: Iterable[Pair], names: Sequence[set[str]]) -> Iterator[tuple[int, str]]:
    return ((index, element) for role, element in pairs for index, own in enumerate(names) if role in own)


def _frame_links(roleset: Roleset | None) -> list[Link]:
    return [link for link in roleset.links if link.is_to_frame] if roleset else []
