"""Results on a spaCy Doc, kept so that they survive saving, copying and the merging of tokens."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup, Token

from grewpy_srl.errors import CorpusError
from grewpy_srl.labelling.clauses.words import Words
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.labelling.results.sentence import Sentence

_GROUPS = ("predicates", "roles", "modifiers")
_VERB, _PREDICATE, _RESULTS = "verb:", "predicate:", "results"


def add_extensions() -> None:
    """Give Docs `_.predicates`, and Spans `_.verb` and `_.predicate`. A name that is taken is left as it is."""
    extensions: list[tuple[Any, str, Any]] = [(Doc, "predicates", predicates_of), (Span, "predicate", predicate_of)]
    for owner, name, getter in [*extensions, (Span, "verb", verb_of)]:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter)
        elif owner.get_extension(name)[2] is not getter:
            warnings.warn(f"{owner.__name__}._.{name} is taken; call {__name__}.{getter.__name__}", stacklevel=2)


def annotate(doc: Doc, sentences: Iterable[Sentence]) -> Doc:
    """Put the results of a Doc's sentences into its span groups."""
    groups: dict[str, list[Place]] = {name: [] for name in _GROUPS}
    results: list[dict[str, Any]] = []
    for sentence in sentences:
        for predicate in sentence.predicates:
            start, end = _characters(Words(sentence.rewritten).at((predicate.id, predicate.id))[1])
            groups["predicates"].append(Place(start, end, predicate.verb_class or "", end - 1, len(results)))
            parts = [("roles", one.characters, one.label or one.role) for one in predicate.arguments]
            parts += [("modifiers", one.characters, one.label or one.type) for one in predicate.modifiers]
            for group, characters, label in parts:
                groups[group].append(Place(*_characters(characters), label or "", end - 1, len(results)))
            results.append(asdict(predicate))
    for name, places in groups.items():
        doc.spans[name] = _Group(doc, name, places)
    doc.spans["predicates"].attrs[_RESULTS] = results  # DocBin saves these, with or without the user's data
    return doc


def _characters(offsets: tuple[int, int] | None) -> tuple[int, int]:
    assert offsets, "trees of text have offsets"
    return offsets


class Place(NamedTuple):
    """A span and its verb, in characters."""

    start: int
    end: int
    label: str
    verb: int
    predicate: int
    """Its number among the Doc's predicates."""

    def span(self, doc: Doc) -> Span:
        # One phrase can have a role for two verbs, and spaCy keeps extension values by position alone. `kb_id` is a
        # span's own and is saved in every format; a distance in it stays true when Docs are joined.
        span = doc.char_span(self.start, self.end, self.label, alignment_mode="expand")
        assert span is not None
        span.kb_id = doc.vocab.strings.add(f"{_VERB}{self.verb - span.start_char:+}")
        span.id = doc.vocab.strings.add(f"{_PREDICATE}{self.predicate}")
        return span


class _Group(SpanGroup):
    """spaCy leaves a group's token numbers stale when tokens are merged or split. This one renews them."""

    def __init__(self, doc: Doc, name: str, places: list[Place]) -> None:
        super().__init__(doc, name=name, spans=[place.span(doc) for place in places])
        self._places, self._tokens = places, len(doc)

    def _renew(self) -> None:
        if self._tokens != len(self.doc) and len(self) == len(self._places):
            self._tokens = len(self.doc)
            for index, place in enumerate(self._places):
                self[index] = place.span(self.doc)  # type: ignore[index]

    def __getitem__(self, index: int) -> Span:
        self._renew()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return (self[index] for index in range(len(self)))

    def to_bytes(self) -> bytes:
        self._renew()
        return super().to_bytes()


def verb_of(span: Span) -> Token | None:
    if not span.kb_id_.startswith(_VERB):
        return span.doc[int(span.id_)] if span.id_.isdecimal() else None  # as version 0.1.0 saved it
    place = span.start_char + int(span.kb_id_.removeprefix(_VERB))
    found = span.doc.char_span(place, place + 1, alignment_mode="expand") if place >= 0 else None
    return found[0] if found else None


def _results(doc: Doc) -> list[dict[str, Any]]:
    group = doc.spans.get("predicates")
    if group and len(group.attrs.get(_RESULTS, ())) != len(group):
        hint = "spaCy drops them in Doc.from_docs and to_json; save with DocBin, or run the component on this Doc"
        raise CorpusError("this Doc has the spans of grew_srl, but not its result objects", hint=hint)
    return list(group.attrs[_RESULTS]) if group else []


def predicate_of(span: Span) -> Predicate | None:
    if not span.id_.startswith(_PREDICATE):
        return None
    return Predicate.from_fields(_results(span.doc)[int(span.id_.removeprefix(_PREDICATE))])


def predicates_of(doc: Doc) -> list[Predicate]:
    return list(map(Predicate.from_fields, _results(doc)))
