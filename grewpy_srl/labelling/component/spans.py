"""Results on a spaCy Doc, kept so that they survive saving, copying and the merging of tokens."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup, Token

from grewpy_srl.errors import CorpusError
from grewpy_srl.labelling.results.objects import Date, Phrase, Predicate, Reference, to_fields
from grewpy_srl.labelling.results.sentence import Sentence

_GROUPS = ("predicates", "roles", "modifiers", "references", "dates")
_VERB, _REFERENT, _DATE, _PREDICATE = "verb:", "referent:", "date:", "predicate:"
# The attribute of the group `predicates` that holds each kind of result. DocBin saves it, even without the user's data.
_RESULTS = {"predicates": "results", "references": "references", "dates": "dates"}


def add_extensions() -> None:
    """Give Docs and Spans their attributes under `._`. A name that is taken is left as it is."""
    extensions: list[tuple[Any, str, Any]] = [
        (Doc, "predicates", predicates_of),
        (Doc, "references", references_of),
        (Doc, "dates", dates_of),
        (Span, "predicate", predicate_of),
        (Span, "verb", verb_of),
        (Span, "refers_to", referent_of),
    ]
    for owner, name, getter in extensions:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter)
        elif owner.get_extension(name)[2] is not getter:
            warnings.warn(f"{owner.__name__}._.{name} is taken; call {__name__}.{getter.__name__}", stacklevel=2)


def annotate(doc: Doc, sentences: Iterable[Sentence]) -> Doc:
    """Put the results of a Doc's sentences into its span groups."""
    groups: dict[str, list[Place]] = {name: [] for name in _GROUPS}
    results: dict[str, list[dict[str, Any]]] = {name: [] for name in _RESULTS}
    for sentence in sentences:
        for predicate in sentence.predicates:
            start, end = _characters(sentence.spelling.at((predicate.id, predicate.id))[1])
            link = _VERB, (end - 1,), f"{_PREDICATE}{len(groups['predicates'])}"
            groups["predicates"].append(Place(start, end, predicate.verb_class or "", *link))
            parts = [("roles", one.characters, one.label or one.role) for one in predicate.arguments]
            parts += [("modifiers", one.characters, one.label or one.type) for one in predicate.modifiers]
            for group, characters, label in parts:
                first, last = _characters(characters)
                groups[group].append(Place(first, last, label or "", *link))
        for one in sentence.references:
            referent = _characters(one.refers_to.characters)
            groups["references"].append(Place(*_characters(one.characters), one.refers_to.text, _REFERENT, referent))
        groups["dates"] += (Place(*_characters(date.characters), date.value, _DATE) for date in sentence.dates)
        for name, own in results.items():
            own += map(to_fields, getattr(sentence, name))
    for name, places in groups.items():
        if _is_taken(doc, name):
            warnings.warn(f"doc.spans[{name!r}] is taken, and is left as it is; see doc._.{name}", stacklevel=2)
        else:
            doc.spans[name] = _Group(doc, name, places)
    doc.spans["predicates"].attrs.update({_RESULTS[name]: own for name, own in results.items()})
    return doc


def _is_taken(doc: Doc, name: str) -> bool:
    """Other components too find references and dates."""
    link = {"references": _REFERENT, "dates": _DATE}.get(name, "")
    return any(not span.kb_id_.startswith(link) for span in doc.spans.get(name, ()))


def _characters(offsets: tuple[int, int] | None) -> tuple[int, int]:
    assert offsets, "trees of text have offsets"
    return offsets


class Place(NamedTuple):
    """A span, and its verb or its referent, in characters."""

    start: int
    end: int
    label: str
    link: str = ""
    """What the `targets` are."""
    targets: tuple[int, ...] = ()
    id: str = ""
    """It has the number of its predicate among the Doc's."""

    def span(self, doc: Doc) -> Span:
        # One phrase can have a role for two verbs, and spaCy keeps extension values by position alone. `kb_id` is a
        # span's own and is saved in every format; a distance in it stays true when Docs are joined.
        span = doc.char_span(self.start, self.end, self.label, alignment_mode="expand")
        assert span is not None
        span.kb_id = doc.vocab.strings.add(self.link + ",".join(f"{one - span.start_char:+}" for one in self.targets))
        span.id = doc.vocab.strings.add(self.id)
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
    (place,) = _targets(span)
    found = _between(span.doc, place, place + 1)
    return found[0] if found else None


def referent_of(span: Span) -> Span | None:
    return _between(span.doc, *_targets(span)) if span.kb_id_.startswith(_REFERENT) else None


def _targets(span: Span) -> list[int]:
    return [span.start_char + int(distance) for distance in span.kb_id_.partition(":")[2].split(",")]


def _between(doc: Doc, start: int, end: int) -> Span | None:
    return doc.char_span(start, end, alignment_mode="expand") if start >= 0 else None


def _results(doc: Doc, name: str) -> list[dict[str, Any]]:
    group, own = doc.spans.get("predicates"), doc.spans.get(name)
    results = group.attrs.get(_RESULTS[name], ()) if group is not None else ()
    if own and len(results) != len(own) and not _is_taken(doc, name):
        hint = "spaCy drops them in Doc.from_docs and to_json; save with DocBin, or run the component on this Doc"
        raise CorpusError("this Doc has the spans of grew_srl, but not its result objects", hint=hint)
    return list(results)


def predicate_of(span: Span) -> Predicate | None:
    if not span.id_.startswith(_PREDICATE):
        return None
    return Predicate.from_fields(_results(span.doc, "predicates")[int(span.id_.removeprefix(_PREDICATE))])


def predicates_of(doc: Doc) -> list[Predicate]:
    return list(map(Predicate.from_fields, _results(doc, "predicates")))


def references_of(doc: Doc) -> list[Reference]:
    return [
        Reference.from_fields(one | {"refers_to": Phrase.from_fields(one["refers_to"])})
        for one in _results(doc, "references")
    ]


def dates_of(doc: Doc) -> list[Date]:
    return list(map(Date.from_fields, _results(doc, "dates")))
