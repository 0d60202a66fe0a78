"""The one way from text to trees: cut a paragraph into passages, clean them, parse them, and keep the offsets."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, get_args

from grewpy_srl.cache import digest
from grewpy_srl.corpus import guard
from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.tasks import OnError
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import CorpusError, Error
from grewpy_srl.graph import Block
from grewpy_srl.text import spacy_parser
from grewpy_srl.text.cleaning import Passage, passages_of
from grewpy_srl.text.edits import Edited
from grewpy_srl.text.languages import FOREIGN, other_language
from grewpy_srl.text.lines import Lines
from grewpy_srl.text.paragraphs import Paragraph
from grewpy_srl.text.protocol import DependencyParser, Tree
from grewpy_srl.text.records.files import ENCODING_HINT, UNDECODED
from grewpy_srl.text.spacy_parser import DEFAULT_MODEL, SpacyParser
from grewpy_srl.text.trees import to_conllu

_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]*){9}", re.MULTILINE)
_UNPRINTABLE = re.compile("[\0-\x1f\ud800-\udfff]")

# Given the number of a document in the batch and one of its passages: the trees that a caller has of it, if any.
Known = Callable[[int, Passage], list[Tree] | None]


@dataclass(frozen=True)
class Parser:
    """Parses documents into CoNLL-U."""

    model: PathLike | DependencyParser = DEFAULT_MODEL
    """A spaCy model's name or folder, which is loaded when first needed, or another parser."""
    lines: Lines = "auto"
    """Whether each line is a text of its own (`separate`), sentences run on (`wrapped`), or that is guessed."""

    def __post_init__(self) -> None:
        if self.lines not in get_args(Lines):
            raise ValueError(f"lines is {self.lines!r}, and must be one of {', '.join(get_args(Lines))}")
        if isinstance(self.model, str | os.PathLike) and os.path.isdir(self.model):
            guard.protect_folder(self.model)

    @property
    def loaded(self) -> DependencyParser:
        model = self.model
        return spacy_parser.load(os.fspath(model)) if isinstance(model, str | os.PathLike) else model

    @property
    def fingerprint(self) -> str:
        """Changes whenever the options or the model do."""
        return digest(self.lines, self.loaded.fingerprint)

    def documents(
        self, documents: Iterable[Document[Paragraph]], on_error: OnError | None = None
    ) -> Iterator[Document[Block]]:
        """Yield each document as a stream of trees. `on_error` is that of `Workers`."""
        return Workers(on_error=on_error).map_documents(_Keep(), documents, self)

    def sentences(self, documents: Iterable[Document[Paragraph]], on_error: OnError | None = None) -> Iterator[Block]:
        """Yield the trees of all the documents."""
        return chain.from_iterable(self.documents(documents, on_error))

    def parse(self, batch: list[Document[Paragraph]], known: Known | None = None) -> list[Document[Block | Error]]:
        """Parse a batch at once, which is quicker. An error stands in the place of a paragraph that is no text."""
        model = self.loaded
        cut = [[(one, self._passages(one, document.path)) for one in document] for document in batch]
        passages = [(n, one) for n, own in enumerate(cut) for _, all_ in own if isinstance(all_, list) for one in all_]
        given = [known(*pair) if known else None for pair in passages]
        texts = [passage.parsed.text for (_, passage), trees in zip(passages, given, strict=True) if trees is None]
        parsed = iter(model.parse(texts) if texts else ())
        trees = (next(parsed) if one is None else one for one in given)
        return [
            document.holding([block for pair in own for block in self._blocks(document, *pair, trees)])
            for document, own in zip(batch, cut, strict=True)
        ]

    def parse_tokenised(self, text: str, sent_id: str, path: str = "<string>") -> Block:
        """Parse one sentence whose tokens are set apart by white space."""
        spaced = Edited.of(text).sub(re.compile(r"^\s+|\s+$"), "").sub(re.compile(r"\s+"), " ")
        return self._parse_words(spaced, text.split(), sent_id, path)

    def parse_words(self, words: Sequence[str]) -> Block:
        """Parse one sentence whose words are given. Offsets count as if spaces stood between them."""
        if not words or not all(isinstance(word, str) and word.strip() for word in words):
            raise ValueError("a sentence needs at least one word, and each word must be a string that is not blank")
        words = [re.sub(r"\s", " ", word) for word in words]
        return self._parse_words(Edited.of(" ".join(words)), words, "1", "<words>")

    def _parse_words(self, text: Edited, words: Sequence[str], sent_id: str, path: str) -> Block:
        if not isinstance(model := self.loaded, SpacyParser):
            raise TypeError("only spaCy can be given words; give this parser a string")
        tree = model.parse_words([word.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'") for word in words])
        return Block(to_conllu(tree, Passage(text, Edited.of(text.text)), [f"sent_id = {sent_id}"]), path)

    def _passages(self, paragraph: Paragraph, path: str) -> list[Passage] | CorpusError:
        if paragraph.fault:
            return paragraph.fault
        if found := UNDECODED.search(paragraph.text):
            line = paragraph.line + paragraph.text.count("\n", 0, found.start())
            return CorpusError("the text is not UTF-8", path, line, hint=ENCODING_HINT)
        if _CONLLU_LINE.search(paragraph.text):
            return CorpusError("this is CoNLL-U, not plain text", path, paragraph.line, hint="leave out --text")
        model = self.loaded
        return passages_of(Edited.of(paragraph.text, paragraph.offset), self.lines, model.vocabulary, model.language)

    def _blocks(
        self,
        document: Document[Paragraph],
        paragraph: Paragraph,
        passages: list[Passage] | CorpusError,
        trees: Iterator[list[Tree]],
    ) -> Iterator[Block | Error]:
        if isinstance(passages, CorpusError):
            yield passages
            return
        model, name, number = self.loaded, _UNPRINTABLE.sub("?", document.id or ""), 0
        prefix = "" if document.is_file else re.sub(r"\s", "_", name) + "-"
        line, counted = paragraph.line, 0
        for passage in passages:
            language = other_language(passage.written.text, model.language, model.vocabulary)
            opens: Literal["document", "paragraph", ""] = "document" if self.lines == "separate" else "paragraph"
            for tree in next(trees):
                number += 1
                comments = [f"sent_id = {prefix}{paragraph.number}-{number}"]
                comments += [f"{FOREIGN} = {language}"] if language else []
                if number == paragraph.number == 1:  # Offsets and sentence IDs start afresh in each document.
                    opens, comments = "document", [f"newdoc id = {name}", *comments]
                if document.is_file:
                    start = passage.written.starts[passage.parsed.starts[tree[0].start]] - paragraph.offset
                    line, counted = line + paragraph.text.count("\n", counted, start), start
                text = to_conllu(tree, passage, comments)
                yield Block(text, document.path, line, paragraph.number, document=document.id or "", opens=opens)
                opens = ""


class _Keep:
    """The job that leaves a tree as it is."""

    def __call__(self, block: Block) -> Block:
        return block

    skip = __call__
