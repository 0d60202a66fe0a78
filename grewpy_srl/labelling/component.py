"""A spaCy pipeline component: `nlp.add_pipe("grew_srl")`.

It puts each argument in `doc.spans["roles"]`, labelled with its role, with its verb's token in `span._.verb`;
each modifier in `doc.spans["modifiers"]`; and each predicate in `doc.spans["predicates"]`, labelled with its class.
The whole result objects are `doc._.predicates`, and `span._.predicate` for any of those spans.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.text.cleaning import Passage
from grewpy_srl.text.documents import split_paragraphs
from grewpy_srl.text.lines import Lines
from grewpy_srl.text.parser import check_lines, clean_passages
from grewpy_srl.text.trees import Word, sentences_of, to_conllu

_GROUPS = ("predicates", "roles", "modifiers")
# The factories of the components that make a tree. Others, the user's own among them, are never run twice.
_PARSING = frozenset(
    "tok2vec transformer curated_transformer tagger morphologizer senter sentencizer parser beam_parser "  # noqa: SIM905
    "attribute_ruler lemmatizer trainable_lemmatizer".split()
)
_VERB, _PREDICATE, _RESULTS = "verb:", "predicate:", "results"


@Language.factory("grew_srl", default_config={"options": {}, "lines": "auto"}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, options: dict[str, Any], lines: Lines) -> Component:
    """`options` are the keyword arguments of `Labeller`, and `lines` is that of `Parser`."""
    return Component(Labeller(**options), nlp, lines)


class Component:
    """Labels a parsed Doc. Where `--text` would clean the text first, a cleaned copy is parsed and labelled."""

    def __init__(self, labeller: Labeller, nlp: Language | None = None, lines: Lines = "auto") -> None:
        check_lines(lines)
        self.labeller, self.nlp, self.lines = labeller, nlp, lines
        self._vocabulary = frozenset(nlp.vocab.strings if nlp else ())

    def __call__(self, doc: Doc) -> Doc:
        if len(doc):
            self._check(doc)
        groups: dict[str, list[_Place]] = {name: [] for name in _GROUPS}
        results: list[dict[str, Any]] = []
        for number, words in enumerate(self._sentences(doc), 1):
            for predicate in self.labeller.label(Block(to_conllu(words, str(number)), "<Doc>")).predicates:
                parts = [("predicates", (predicate.id, predicate.id), predicate.verb_class)]
                parts += [("roles", one.span, one.label or one.role) for one in predicate.arguments]
                parts += [("modifiers", one.span, one.label or one.type) for one in predicate.modifiers]
                verb = words[predicate.id - 1].end - 1
                for group, (first, last), label in parts:
                    start, end = words[first - 1].start, words[last - 1].end
                    groups[group].append(_Place(start, end, label or "", verb, len(results)))
                results.append(asdict(predicate))
        for name, places in groups.items():
            doc.spans[name] = _Group(doc, name, places)
        doc.spans["predicates"].attrs[_RESULTS] = results  # DocBin saves these, with or without the user's data
        return doc

    def _check(self, doc: Doc) -> None:
        if not doc.has_annotation("DEP"):
            raise CorpusError("the Doc has no parse", hint="add grew_srl after the parser and the lemmatizer")
        by_rule = self.nlp and any(getattr(step, "mode", None) == "rule" for _, step in self.nlp.pipeline)
        if by_rule and not doc.has_annotation("POS"):
            cause = "the Doc has no parts of speech, so spaCy's lemmatizer only copies the words"
            raise CorpusError(cause, hint="keep attribute_ruler in the pipeline, before the lemmatizer and grew_srl")

    def _sentences(self, doc: Doc) -> Iterator[list[Word]]:
        text, nlp = doc.text, self.nlp
        steps = [step for name, step in nlp.pipeline if nlp.get_pipe_meta(name).factory in _PARSING] if nlp else []
        passages = [
            passage
            for paragraph in split_paragraphs(io.StringIO(text))
            for passage in clean_passages(paragraph.text, self.lines, self._vocabulary, paragraph.offset or 0)
        ]
        is_clean = [passage.parsed.text for passage in passages] == [text.removesuffix(" ")]
        if is_clean or not (nlp and any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)):
            yield from sentences_of(doc, Passage.unchanged(text))
            return
        for passage in passages:
            copy = nlp.make_doc(passage.parsed.text)
            for step in steps:
                copy = step(copy)
            yield from sentences_of(copy, passage)


class _Place(NamedTuple):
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

    def __init__(self, doc: Doc, name: str, places: list[_Place]) -> None:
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


def _verb(span: Span) -> Token | None:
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


def _predicate(span: Span) -> Predicate | None:
    if not span.id_.startswith(_PREDICATE):
        return None
    return Predicate.from_fields(_results(span.doc)[int(span.id_.removeprefix(_PREDICATE))])


Doc.set_extension("predicates", getter=lambda doc: list(map(Predicate.from_fields, _results(doc))), force=True)
Span.set_extension("predicate", getter=_predicate, force=True)
Span.set_extension("verb", getter=_verb, force=True)
