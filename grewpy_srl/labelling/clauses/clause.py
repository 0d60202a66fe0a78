"""What the rules found around each verb, read off the graph."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v


class Slot(NamedTuple):
    head: int
    label: str
    name: str
    type: str
    sure: bool
    """Whether it is an argument even if no frame takes it. If not, it is then a modifier."""

    @property
    def key(self) -> str:
        """The slot as the back-off models know it."""
        return self.name if self.type == v.NOMINAL else f"{self.name}/{self.type}"


@dataclass
class Clause:
    verb: int
    lemma: str
    slots: list[Slot] = field(default_factory=list)
    modifiers: dict[int, str] = field(default_factory=dict)
    roles: dict[int, str] = field(default_factory=dict)
    """The roles that rules gave outright."""
    words: frozenset[str] = frozenset()


def predicates(graph: Graph) -> list[int]:
    """Return the words that the rules marked as predicates, or gave a role edge."""
    nodes = {node for nodes in graph.index(v.VERB).values() for node in nodes}
    for label, pairs in graph.by_label.items():
        if v.LABELS[label].family == v.ROLE:
            nodes.update(source for source, _ in pairs)
    return sorted(nodes)


def read_clause(graph: Graph, verb: int, last_word: int) -> Clause:
    """Nodes that are not words of the input, up to `last_word`, cannot be arguments."""
    features = graph.features[verb]
    clause = Clause(verb, features.get(v.VERB) or features.get("lemma") or features.get("form", ""))
    slots = []
    for head, labels in sorted(graph.dependents[verb].items()):
        if not 0 < head <= last_word:
            continue
        for label in labels:
            family, name, kind = v.LABELS[label]
            if family == v.SLOT:
                slots.append((head, label, name, kind))
            elif family == v.MODIFIER:
                clause.modifiers[head] = name
            elif family == v.ROLE and name:
                clause.roles[head] = name
            elif family == v.WORD:
                clause.words |= {name}
    # A phrase fills one slot of a verb. The last edge added says which, so that a user's rule can overrule.
    clause.slots = [Slot(*slot, slot[0] not in clause.modifiers) for slot in {s[0]: s for s in slots}.values()]
    return clause
