"""What labelling returns. Numbers are the input's word IDs, and a span includes both its ends."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(slots=True)
class Phrase:
    """A stretch of words with its head."""

    head: int
    span: tuple[int, int]
    text: str
    characters: tuple[int, int] | None = None
    """Offsets into the source text, the end excluded, where the words carry `TokenRange`."""
    sent_id: str | None = field(default=None, kw_only=True)
    """Its sentence, if it is pointed to from anywhere in the document."""

    def to_dict(self) -> dict[str, Any]:
        data = {"head": self.head, "span": list(self.span), "text": self.text}
        if self.characters:
            data["start_char"], data["end_char"] = self.characters
        return {"sent_id": self.sent_id} | data if self.sent_id else data

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        """Undo `to_fields`, also after a round through JSON or msgpack."""
        return cls(**_tuples(fields))

    def seen_from(self, sent_id: str | None) -> str:
        """Return the text, with the ID of its sentence if that is another."""
        return self.text if self.sent_id in (None, sent_id) else f"{self.text} [{self.sent_id}]"


@dataclass(slots=True)
class Reference(Phrase):
    """A pronoun, a short name, an acronym or a description, and who is meant."""

    source: str = field(kw_only=True)
    """The rule that decided."""
    refers_to: Phrase = field(kw_only=True)
    """The entity's fullest name so far, or else its first noun phrase."""

    def to_dict(self) -> dict[str, Any]:
        return Phrase.to_dict(self) | {"source": self.source, "refers_to": self.refers_to.to_dict()}


@dataclass(slots=True)
class Date(Phrase):
    """An expression that names a year, a quarter, a month, a week or a day."""

    value: str = ""
    """In ISO 8601, as in TimeML: `2024`, `2024-Q2`, `2024-04`, `2024-W19` or `2024-05-13`."""

    def to_dict(self) -> dict[str, Any]:
        return Phrase.to_dict(self) | {"value": self.value}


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
    continuation: bool = False
    """Whether it is the other part of a quotation that its verb interrupts."""
    unmarked: str | None = None
    """The text without its preposition or possessive ending, if labels or the meaning were asked for."""

    @property
    def doubt(self) -> str:
        """What stands for a role that is not known: `Agent or Theme?`."""
        return " or ".join(self.candidates if len(self.candidates) > 1 else ()) + "?"

    def to_dict(self) -> dict[str, Any]:
        data = Phrase.to_dict(self)
        data["role"], data["source"], data["confidence"] = self.role, self.source, self.confidence
        if len(self.candidates) > 1:
            data["candidates"] = list(self.candidates)
        if self.continuation:
            data["continuation"] = True
        if self.conjuncts:
            data["conjuncts"] = [conjunct.to_dict() for conjunct in self.conjuncts]
        return data


@dataclass(slots=True)
class Row:
    """What the rules decided for a predicate's row in the table of events."""

    category: str
    participants: dict[str, list[Argument]] = field(default_factory=dict)
    """By column: `doer`, `undergoer`, `recipient` and `content`."""
    parent: int | None = None
    """The ID of the predicate whose content or argument it is."""


@dataclass(slots=True)
class Predicate:
    """A verb, or a noun that names an event, with its arguments and modifiers."""

    id: int
    lemma: str
    verb_class: str | None
    kind: str
    """`verb` or `noun`; with rules of one's own also `adjective`, or what they set as `PredicateKind`."""
    voice: str | None
    text: str
    words: list[int]
    """The IDs of its words, a particle too."""
    characters: tuple[int, int] | None
    negated: bool
    """Whether its own clause is negative."""
    status: str | None
    """`asserted`, `denied` or `open`; None if the pipeline has no rules to tell."""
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
    date: str | None = None
    """The value of its own date expression."""
    source_entity: str | None = None
    """Who is meant by `according_to`, where that is a phrase of another sentence."""
    modality: str | None = None
    """Why it is open: `future`, `intention`, `possibility`, `obligation`, `permission`, `prohibition`, `condition` or
    `question`."""
    row: Row | None = field(default=None, repr=False)
    """What the table of events says of it, if that was asked for."""
    quoted: bool = False
    """Whether it stands in quoted speech. It is then not the writer's claim, even if the speaker is not known."""

    @property
    def claimant(self) -> str | None:
        """The text of `according_to`, or `?` in a quotation whose speaker is not known."""
        return self.according_to.text if self.according_to else "?" if self.quoted else None

    @property
    def standing(self) -> str:
        """What keeps the event from being the writer's plain assertion, in a few words; nothing if it is one."""
        notes = []
        if self.status and self.status != "asserted":
            notes.append(f"{self.status} by “{self.cue.text}”" if self.cue else self.status)
        if self.negated:
            notes.append("negated")
        if self.according_to:
            notes.append(f"according to {self.according_to.seen_from(None)}")
        elif self.quoted:
            notes.append("in a quotation whose speaker is not known")
        return ", ".join(notes)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Predicate:
        """Undo `to_fields`, also after a round through JSON or msgpack."""
        predicate = cls(**_tuples(fields))
        predicate.words = list(predicate.words)
        predicate.meaning = None if predicate.meaning is None else list(predicate.meaning)
        predicate.cue, predicate.according_to = (
            fields[name] and Phrase.from_fields(fields[name]) for name in ("cue", "according_to")
        )
        predicate.modifiers = [Modifier.from_fields(one) for one in fields["modifiers"]]
        predicate.arguments = [Argument.from_fields(one) for one in fields["arguments"]]
        for argument, one in zip(predicate.arguments, fields["arguments"], strict=True):
            argument.conjuncts = [Phrase.from_fields(part) for part in one["conjuncts"]]
        return predicate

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
            "modality": self.modality,
            "cue": self.cue and self.cue.to_dict(),
            "according_to": self.according_to and self.according_to.to_dict(),
        }
        if self.characters:
            data["start_char"], data["end_char"] = self.characters
        if self.quoted:
            data["quoted"] = True
        if self.gapped:
            data["gapped"] = True
        if labels:
            data["sense"] = self.sense
        for name, phrases in (("arguments", self.arguments), ("modifiers", self.modifiers)):
            data[name] = [one.to_dict() | {"label": one.label} if labels else one.to_dict() for one in phrases]
        if self.meaning is not None:
            data["meaning"] = self.meaning
        return data


def to_fields(value: Any) -> Any:
    """Return a result as plain data. `dataclasses.asdict` gives the same, but copies each string and number."""
    if isinstance(value, list):
        return list(map(to_fields, value))
    if isinstance(value, dict):
        return {key: to_fields(part) for key, part in value.items()}
    names = getattr(value, "__dataclass_fields__", None)
    return value if names is None else {name: to_fields(getattr(value, name)) for name in names}


def _tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
