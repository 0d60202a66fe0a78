"""Paragraphs to trees, through spaCy."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

from grewpy_srl.cache import digest, file_digest
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import CorpusError, DataError, Error, missing_extra
from grewpy_srl.graph import Block
from grewpy_srl.graph.reader import check_encoding
from grewpy_srl.text.cleaning import Passage
from grewpy_srl.text.documents import ENCODING_HINT, Paragraph
from grewpy_srl.text.lines import Lines, passages
from grewpy_srl.text.trees import Word, sentences_of, to_conllu

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_sm"
_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]*){9}", re.MULTILINE)
_UNPRINTABLE = re.compile("[\0-\x1f\udc80-\udcff]")


@dataclass
class _Parsed(Block):
    """A paragraph whose sentences are ready."""

    sentences: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Parser:
    """Parses paragraphs into CoNLL-U. The model is a name or a folder, and is loaded when first needed."""

    model: str = DEFAULT_MODEL
    lines: Lines = "auto"
    """Whether each line is a text of its own (`separate`), sentences run on (`wrapped`), or that is guessed."""

    def __post_init__(self) -> None:
        check_lines(self.lines)

    @property
    def nlp(self) -> Language:
        """The spaCy pipeline."""
        return _load(self.model).nlp

    @property
    def fingerprint(self) -> str:
        """Changes whenever the options, spaCy or the model's files do."""
        from importlib.metadata import version

        files = sorted(file for file in Path(self.nlp.path or self.model).rglob("*") if file.is_file())
        return digest(self.lines, version("spacy"), *map(file_digest, files))

    def parse(self, paragraph: Block) -> list[Block]:
        """Return the sentences, with `TokenRange` offsets into the paragraph's document."""
        if isinstance(paragraph, _Parsed):
            return paragraph.sentences
        _check(paragraph)
        return self._parse_all([paragraph])[0]

    def prepare(self, paragraphs: list[Block]) -> list[Block]:
        """Parse a batch at once, which is quicker. `parse` then hands out a paragraph's sentences, or its error."""
        good = {index: one for index, one in enumerate(paragraphs) if one.number and _is_text(one)}
        parsed = dict(zip(good, self._parse_all(list(good.values())) if good else (), strict=True))
        return [
            _Parsed(one.text, one.path, one.line, one.number, sentences=parsed[index]) if index in parsed else one
            for index, one in enumerate(paragraphs)
        ]

    def sentences(
        self, paragraphs: Iterable[Block], on_error: Callable[[Error], object] | None = None
    ) -> Iterator[Block]:
        """Yield the sentences of many paragraphs. `on_error` is that of `Workers`."""
        return chain.from_iterable(Workers(on_error=on_error).map(_Parse(self), paragraphs, self.prepare))

    def parse_tokenised(self, text: str, sent_id: str, path: str = "<string>") -> Block:
        """Parse one sentence whose tokens are set apart by white space."""
        return self._parse_words([(one[0], one.start()) for one in re.finditer(r"\S+", text)], sent_id, path)

    def parse_words(self, words: Sequence[str]) -> Block:
        """Parse one sentence whose words are given. Offsets count as if spaces stood between them."""
        if not words or not all(isinstance(word, str) and word.strip() for word in words):
            raise ValueError("a sentence needs at least one word, and each word must be a string that is not blank")
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        return self._parse_words(
            list(zip((re.sub(r"\s", " ", w) for w in words), starts, strict=False)), "1", "<words>"
        )

    def _parse_words(self, forms: list[tuple[str, int]], sent_id: str, path: str) -> Block:
        from spacy.tokens import Doc

        shown = [form.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'") for form, _ in forms]
        doc = self.nlp(Doc(self.nlp.vocab, shown, sent_starts=[not index for index in range(len(forms))]))
        pairs = zip(doc, forms, strict=True)
        words = (Word(token, form, token.lemma_, start, start + len(form)) for token, (form, start) in pairs)
        return Block(to_conllu(words, sent_id), path)

    def _parse_all(self, paragraphs: Sequence[Block]) -> list[list[Block]]:
        nlp, vocabulary = _load(self.model)
        cut = [clean_passages(one.text, self.lines, vocabulary, one.offset or 0) for one in paragraphs]
        docs = nlp.pipe(passage.parsed.text for passage in chain.from_iterable(cut))
        return [
            list(_blocks(paragraph, (words for passage in own for words in sentences_of(next(docs), passage))))
            for paragraph, own in zip(paragraphs, cut, strict=True)
        ]


def check_lines(lines: str) -> None:
    """Refuse a wrong value of the option `lines`."""
    if lines not in get_args(Lines):
        raise ValueError(f"lines is {lines!r}, and must be one of {', '.join(get_args(Lines))}")


def clean_passages(paragraph: str, lines: Lines, vocabulary: Container[str], offset: int = 0) -> list[Passage]:
    """Return the stretches of a paragraph that the parser gets one by one."""
    found = (Passage.of(paragraph[start:end], offset + start, vocabulary) for start, end in passages(paragraph, lines))
    return [passage for passage in found if passage.parsed.text]


def _blocks(paragraph: Block, sentences: Iterable[list[Word]]) -> Iterator[Block]:
    line, counted = paragraph.line, 0
    document, in_record = paragraph.document or paragraph.path, isinstance(paragraph, Paragraph) and paragraph.in_record
    prefix = re.sub(r"\s", "_", _UNPRINTABLE.sub("?", document)) + "-" if in_record else ""
    for number, words in enumerate(sentences, 1):
        start = words[0].start - (paragraph.offset or 0)
        if not in_record:
            line, counted = line + paragraph.text.count("\n", counted, start), start
        text = to_conllu(words, f"{prefix}{paragraph.number}-{number}")
        if number == paragraph.number == 1:  # Offsets and sentence IDs start afresh in each document.
            text = f"# newdoc id = {_UNPRINTABLE.sub('?', document)}\n{text}"
        yield Block(text, paragraph.path, line, paragraph.number, document=document)


def _check(paragraph: Block) -> None:
    if isinstance(paragraph, Paragraph) and paragraph.fault:
        raise paragraph.fault
    check_encoding(paragraph, hint=ENCODING_HINT)
    if _CONLLU_LINE.search(paragraph.text):
        raise CorpusError("this is CoNLL-U, not plain text", paragraph.path, paragraph.line, hint="leave out --text")


def _is_text(paragraph: Block) -> bool:
    try:
        _check(paragraph)
    except CorpusError:
        return False
    return True


@dataclass
class _Parse:
    parser: Parser

    def __call__(self, block: Block) -> list[Block]:
        return self.parser.parse(block)

    def skip(self, block: Block) -> list[Block]:
        return []


class _Model(NamedTuple):
    nlp: Language
    vocabulary: frozenset[str]
    """As it was on loading. spaCy's own grows with what it reads, and no result may depend on that."""


@cache
def _load(model: str) -> _Model:
    try:
        import spacy
    except ImportError:
        raise missing_extra("text", "plain text") from None
    try:
        nlp = spacy.load(model, exclude=["ner", "grew_srl"])
    except (OSError, ValueError):
        hint = f"run `python -m spacy download {DEFAULT_MODEL}`, or name a model or its folder with --spacy-model"
        raise DataError(f"spaCy cannot load the model `{model}`", hint=hint) from None
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise DataError(f"the spaCy model `{model}` has no parser", hint=f"use one that has, such as {DEFAULT_MODEL}")
    return _Model(nlp, frozenset(nlp.vocab.strings))
