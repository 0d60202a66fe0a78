"""How the verbs of a corpus are used: in which slots, and with which nouns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

K = TypeVar("K")

# Past these sizes the rarer half of a table is forgotten, so that memory does not grow with the corpus.
_CONTEXTS_KEPT, _USES_KEPT = 400_000, 100_000


class Filled(NamedTuple):
    """A slot of one use, as plain data that a worker can send."""

    label: str
    key: str
    sure: bool
    kind: str
    head: str


class Use(NamedTuple):
    """One clause of a verb."""

    verb: str
    verb_class: str | None
    """The top class that it was given, if the lexicon lists the verb."""
    words: frozenset[str]
    slots: tuple[Filled, ...]
    passive: bool

    def contexts(self) -> Iterator[str]:
        """Yield what two verbs of one class tend to share."""
        yield " ".join(["pattern", *sorted(slot.key for slot in self.slots if slot.sure)])
        yield from ["passive"] if self.passive else ()
        for slot in self.slots:
            yield slot.key
            yield f"{slot.key} [{slot.kind}]"
            yield f"{slot.key} {slot.head}"


@dataclass
class Usage:
    """The counts from which classes are proposed."""

    known: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """The contexts of the listed verbs, by verb, class and context."""
    unknown: Counter[Use] = field(default_factory=Counter)

    def add(self, use: Use) -> None:
        """Count one more clause."""
        if use.verb_class:
            self.known.update((use.verb, use.verb_class, context) for context in use.contexts())
            forget_rare(self.known, _CONTEXTS_KEPT)
        else:
            self.unknown[use] += 1
            forget_rare(self.unknown, _USES_KEPT)


def forget_rare(counts: Counter[K], size: int) -> list[K]:
    """Halve a table that has outgrown a size, and return the keys that went."""
    rare = [key for key, _ in counts.most_common()[size // 2 :]] if len(counts) > size else []
    for key in rare:
        del counts[key]
    return rare
