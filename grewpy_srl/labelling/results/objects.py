"""What labelling returns. Numbers are the input's word IDs, and a span includes both its ends."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from grewpy_srl.graph import Block, Graph


@dataclass(kw_only=True)
class Phrase:
    head: int
    span: tuple[int, int]
    text: str
    characters: tuple[int, int] | None = None
    """Offsets into the source text, the end excluded, where the words carry `TokenRange`."""

    def to_dict(self) -> dict[str, Any]:
        data = {"head": self.head, "span": list(self.span), "text": self.text}
        if self.characters:
            data["start_char"], data["end_char"] = self.characters
        return data


@dataclass(kw_only=True)
class Modifier(Phrase):
    type: str
    label: str | None = None
    slot: str | None = None
    """The slot that it would have filled, had a frame taken it."""

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"type": self.type}


@dataclass(kw_only=True)
class Argument(Phrase):
    role: str | None
    source: str | None
    confidence: float
    candidates: tuple[str, ...] = ()
    """The roles that the best frames proposed."""
    conjuncts: list[Phrase] = field(default_factory=list)
    label: str | None = None
    slot: str | None = None

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict() | {"role": self.role, "source": self.source, "confidence": self.confidence}
        if len(self.candidates) > 1:
            data["candidates"] = list(self.candidates)
        if self.conjuncts:
            data["conjuncts"] = [conjunct.to_dict() for conjunct in self.conjuncts]
        return data


@dataclass(kw_only=True)
class Predicate:
    id: int
    lemma: str
    verb_class: str | None
    voice: str
    negated: bool
    arguments: list[Argument]
    modifiers: list[Modifier]
    sense: str | None = None
    """The PropBank roleset or the FrameNet frame, if such labels were asked for."""
    meaning: list[str] | None = None

    def to_dict(self, labels: bool = False) -> dict[str, Any]:
        data: dict[str, Any] = {"id": self.id, "lemma": self.lemma, "class": self.verb_class, "voice": self.voice}
        if labels:
            data["sense"] = self.sense
        for name, phrases in (("arguments", self.arguments), ("modifiers", self.modifiers)):
            data[name] = [one.to_dict() | {"label": one.label} if labels else one.to_dict() for one in phrases]
        if self.meaning is not None:
            data["meaning"] = self.meaning
        return data


@dataclass(kw_only=True)
class Sentence:
    sent_id: str
    text: str
    words: list[str]
    """The form of word 1, word 2, ..."""
    predicates: list[Predicate]
    block: Block = field(repr=False)
    graph: Graph = field(repr=False, compare=False)
    """The tree in UD 2, with the edges that the rules added and a `role:` edge for each role."""
    has_labels: bool = field(default=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        predicates = [predicate.to_dict(self.has_labels) for predicate in self.predicates]
        return {"sent_id": self.sent_id, "text": self.text, "predicates": predicates}
