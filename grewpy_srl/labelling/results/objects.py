"""What labelling returns. Numbers are the input's word IDs, and a span includes both its ends."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from grewpy_srl.graph import Block, Graph
from grewpy_srl.labelling import vocabulary as v

if TYPE_CHECKING:
    from conllu import TokenList


@dataclass(slots=True)
class Phrase:
    """A stretch of words with its head."""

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


@dataclass(slots=True)
class Modifier(Phrase):
    """A phrase that says when, where, how or why, and fills no role."""

    type: str = "other"
    slot: str | None = None
    """The slot that it would have filled, had a frame taken it."""
    label: str | None = None

    def to_dict(self) -> dict[str, Any]:
        data = Phrase.to_dict(self)
        data["type"] = self.type
        return data


@dataclass(slots=True)
class Argument(Phrase):
    """A participant, with its role if that is known."""

    role: str | None = None
    source: str | None = None
    confidence: float = 0.0
    candidates: tuple[str, ...] = ()
    """The roles that the best frames proposed."""
    conjuncts: list[Phrase] = field(default_factory=list)
    slot: str | None = None
    label: str | None = None
    unmarked: str | None = None
    """The text without its preposition or possessive ending, if labels or the meaning were asked for."""

    def to_dict(self) -> dict[str, Any]:
        data = Phrase.to_dict(self)
        data["role"], data["source"], data["confidence"] = self.role, self.source, self.confidence
        if len(self.candidates) > 1:
            data["candidates"] = list(self.candidates)
        if self.conjuncts:
            data["conjuncts"] = [conjunct.to_dict() for conjunct in self.conjuncts]
        return data


@dataclass(slots=True)
class Predicate:
    """A verb, or a noun that names an event, with its arguments and modifiers."""

    id: int
    lemma: str
    verb_class: str | None
    kind: str
    """`verb` or `noun`."""
    voice: str | None
    text: str
    words: list[int]
    """The IDs of its words, a particle too."""
    characters: tuple[int, int] | None
    negated: bool
    """Whether its own clause is negative."""
    status: str
    """`asserted`, `denied` or `open`."""
    cue: Phrase | None
    """What made it denied or open."""
    according_to: Phrase | None
    """Whose claim it is, if not the writer's."""
    gapped: bool
    """Whether it is a further use of its word, left unsaid: "Ida ordered tea and Max coffee"."""
    arguments: list[Argument]
    modifiers: list[Modifier]
    sense: str | None = None
    """The PropBank roleset or the FrameNet frame, if such labels were asked for."""
    meaning: list[str] | None = None

    def to_dict(self, labels: bool = False) -> dict[str, Any]:
        data: dict[str, Any] = {
            "id": self.id,
            "lemma": self.lemma,
            "class": self.verb_class,
            "voice": self.voice,
            "kind": self.kind,
            "text": self.text,
            "words": self.words,
            "negated": self.negated,
            "status": self.status,
            "cue": self.cue and self.cue.to_dict(),
            "according_to": self.according_to and self.according_to.to_dict(),
        }
        if self.characters:
            data["start_char"], data["end_char"] = self.characters
        if self.gapped:
            data["gapped"] = True
        if labels:
            data["sense"] = self.sense
        for name, phrases in (("arguments", self.arguments), ("modifiers", self.modifiers)):
            data[name] = [one.to_dict() | {"label": one.label} if labels else one.to_dict() for one in phrases]
        if self.meaning is not None:
            data["meaning"] = self.meaning
        return data


@dataclass
class Sentence:
    """A labelled sentence."""

    sent_id: str
    text: str
    words: list[str]
    """The form of word 1, word 2, ..."""
    predicates: list[Predicate]
    block: Block = field(repr=False)
    rewritten: Graph = field(repr=False, compare=False)
    """The graph as the rules left it."""
    has_labels: bool = field(default=False, repr=False)

    @cached_property
    def graph(self) -> Graph:
        """The tree in UD 2, with the edges that the rules added and a `role:` edge for each role."""
        graph = self.rewritten.copy()
        for predicate in self.predicates:
            if not predicate.gapped:
                graph.set_feature(predicate.id, v.CLASS, predicate.verb_class)
            for argument in predicate.arguments:
                if argument.role:
                    graph.link(predicate.id, f"{v.ROLE}:{argument.role}", argument.head)
        return graph

    def to_dict(self) -> dict[str, Any]:
        """Return the sentence as JSON Lines has it."""
        predicates = [predicate.to_dict(self.has_labels) for predicate in self.predicates]
        return {"sent_id": self.sent_id, "text": self.text, "predicates": predicates}

    def to_tokenlist(self) -> TokenList:
        """Return the labelled CoNLL-U as the `conllu` library's type."""
        import conllu

        return conllu.parse(self.to_conllu(), fields=[name.lower() for name in self.block.columns])[0]

    def to_conllu(self, *, deep: bool = False) -> str:
        """Return the input with the labels in MISC; with `deep`, also the rules' edges in DEPS."""
        from grewpy_srl.labelling.results.formats import to_conllu

        return to_conllu(self, deep=deep)
