"""What the rules found around each predicate, read off the graph."""

from __future__ import annotations

from dataclasses import dataclass, replace

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v


@dataclass(frozen=True, eq=False)
class Slot:
    """A kind of slot. Equal ones are one object, so a clause's slots are cheap to hash."""

    label: str
    name: str
    type: str
    sure: bool
    """Whether it is an argument even if no frame takes it. If not, it is then a modifier."""
    key: str
    """The slot as the back-off models know it: `obj`, `obl:to/ing`."""
    modifier: str = ""
    """If the rules gave the phrase no slot, and this one is for a frame to claim it by: its type as a modifier."""


def _slot(key: tuple[str, bool]) -> Slot:
    _, name, kind = v.LABELS[key[0]]
    return Slot(key[0], name, kind, key[1], name if kind == v.NOMINAL else f"{name}/{kind}")


def _modifier_slot(key: tuple[str | None, str | None, str]) -> Slot:
    marker, tag, kind = key
    name = v.OBLIQUE + marker if marker else ADVERB if tag in ("ADV", "ADJ") else BARE
    return Slot(f"{v.SLOT}:{name}", name, v.NOMINAL, False, f"{v.MODIFIER}:{kind}", kind)


# The slots of modifiers that have no preposition.
BARE, ADVERB = "bare", "none"
SLOTS: Memo[tuple[str, bool], Slot] = Memo(_slot)
_MODIFIER_SLOTS: Memo[tuple[str | None, str | None, str], Slot] = Memo(_modifier_slot)
_IS_ROLE: Memo[str, bool] = Memo(lambda label: v.LABELS[label].family == v.ROLE)
# The family and the name of an edge that the rules add; nothing for one of the tree.
_ADDED: Memo[str, tuple[str, str]] = Memo(
    lambda label: one[:2] if (one := v.LABELS[label]).family in v.FAMILIES else ("", "")
)
_NO_WORDS: frozenset[str] = frozenset()
_NO_PARTS: tuple[int, ...] = ()


@dataclass(slots=True)
class Clause:
    """One way to read a predicate and the phrases around it."""

    verb: int
    """The predicate's node."""
    lemma: str
    """With its particle, or the other words of an expression."""
    base: str
    """The verb alone."""
    heads: tuple[int, ...]
    slots: tuple[Slot, ...]
    """The slot of each of the `heads`."""
    modifiers: dict[int, str]
    roles: dict[int, str]
    """The roles that rules gave outright."""
    words: frozenset[str]
    """Particles and expletives, which a frame can ask for."""
    parts: tuple[int, ...]
    """The predicate's other words: a particle, or the rest of an expression."""
    cue: int
    source: int
    """The heads of the phrases that decide its status, and that name whose claim it is; or 0."""

    def with_slots(self, more: dict[int, Slot]) -> Clause:
        """Return the clause with slots for some more heads."""
        slots = dict(sorted((dict(zip(self.heads, self.slots, strict=True)) | more).items()))
        return replace(self, heads=tuple(slots), slots=tuple(slots.values()))


def modifier_slot(graph: Graph, head: int, kind: str) -> Slot:
    """Return the slot by which a frame could claim a modifier."""
    features = graph.features[head]
    return _MODIFIER_SLOTS[features.get(v.MARKER), features.get("upos"), kind]


def predicates(graph: Graph, last_word: int) -> list[int]:
    """Return the words that the rules marked as predicates or gave a role edge, then the nodes that copy one."""
    nodes = {node for nodes in graph.index(v.VERB).values() for node in nodes}
    for label in filter(_IS_ROLE.__getitem__, graph.by_label):
        nodes.update(source for source, _ in graph.by_label[label])
    return _words_and_copies(graph, nodes, last_word)


def auxiliaries(graph: Graph, last_word: int, verbs: list[int]) -> list[int]:
    """Return the words that have a `Sense` and are none of the `verbs`: PropBank counts "have" in "have to go"."""
    nodes = {node for nodes in graph.index(v.SENSE).values() for node in nodes}
    return _words_and_copies(graph, nodes.difference(verbs), last_word)


def _words_and_copies(graph: Graph, nodes: set[int], last_word: int) -> list[int]:
    if not nodes or 0 < min(nodes) <= max(nodes) <= last_word:
        return sorted(nodes)
    copies = {node for node, word in graph.by_label.get(v.COPY, ()) if 0 < word <= last_word}
    return sorted(node for node in nodes if 0 < node <= last_word or node in copies)


def read_clause(graph: Graph, verb: int, last_word: int) -> Clause:
    """Nodes that are not words of the input, up to `last_word`, cannot be arguments."""
    features, parsed = graph.features[verb], _ADDED
    base = features.get(v.VERB) or features.get("lemma") or features.get("form", "")
    labels: dict[int, str] = {}
    modifiers: dict[int, str] = {}
    roles: dict[int, str] = {}
    lemma, words, parts, cue, source = features.get(v.PHRASAL, base), _NO_WORDS, _NO_PARTS, 0, 0
    dependents = graph.dependents[verb]
    for head in sorted(dependents):
        if 0 < head <= last_word:
            for label in dependents[head]:
                family, name = parsed[label]
                if not family:
                    continue
                if family == v.SLOT:
                    labels[head] = label  # The last edge added counts, so that a user's rule can overrule.
                elif family == v.MODIFIER:
                    modifiers[head] = name
                elif family == v.ROLE and name:
                    roles[head] = name
                elif family == v.WORD:
                    words |= {name}
                    if name in lemma.split():
                        parts += (head,)
                elif label == v.CUE:
                    cue = head
                elif label == v.SOURCE:
                    source = head
    slots = tuple([SLOTS[label, head not in modifiers] for head, label in labels.items()])
    return Clause(verb, lemma, base, tuple(labels), slots, modifiers, roles, words, parts, cue, source)


def word_of(graph: Graph, verb: int, last_word: int) -> int:
    """Return the word of the input that a predicate's node is, or is a copy of."""
    if verb <= last_word:
        return verb
    return next(word for word, labels in graph.dependents[verb].items() if v.COPY in labels)
