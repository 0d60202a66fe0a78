"""Reads a document's labelled sentences in order, a paragraph at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.tasks import OnError
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Block
from grewpy_srl.labelling.discourse.dates import Dates
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.discourse.questions import Sieves
from grewpy_srl.labelling.discourse.quotations import Quotations
from grewpy_srl.labelling.discourse.references import References
from grewpy_srl.labelling.discourse.speakers import Speakers
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.lexicon.definitions import Definitions

S = TypeVar("S", bound=Sentence | Block)

MAX_AHEAD = 30
"""A longer paragraph is read in parts of this many sentences."""


def read_document(document: Document[S], sieves: Sieves, definitions: Definitions, on_error: OnError) -> Iterator[S]:
    """Yield the sentences with what their document tells of them. A block stands for one that was passed over."""
    reader, held = None, list[S]()
    for paragraph, following in _paragraphs(document):
        opens = _opens(paragraph[0])
        if reader is None or opens == "document":
            reader = _Reader(sieves, definitions, document.date)
        sentences: list[Sentence] = [one for one in paragraph if isinstance(one, Sentence)]
        for sentence in sentences:
            sentence.columns = document.columns
        try:
            reader.read(sentences, bool(opens), following if isinstance(following, Sentence) else None)
        except RewriteError as error:
            on_error(error)
        held += paragraph
        if not reader.is_waiting:
            yield from held
            held = []
    yield from held


class _Reader:
    """The memories of one document."""

    def __init__(self, sieves: Sieves, definitions: Definitions, date: str | None) -> None:
        self._relations, self._sentences, self._paragraphs = definitions.relations, 0, 0
        self._references = References(sieves)
        self._quotations, self._speakers = Quotations(), Speakers(sieves)
        self._dates = Dates(sieves, date)

    @property
    def is_waiting(self) -> bool:
        """Whether the next paragraph may yet change what has been read."""
        return self._speakers.is_waiting

    def read(self, sentences: list[Sentence], is_new_paragraph: bool, following: Sentence | None) -> None:
        self._paragraphs += is_new_paragraph
        numbered = enumerate(sentences, self._sentences)
        paragraph = [Marked(one, number, self._paragraphs, self._relations) for number, one in numbered]
        self._sentences += len(paragraph)
        quotations = self._quotations.find(paragraph, is_new_paragraph, following)
        for marked in paragraph:
            self._references.read(marked)
            self._dates.read(marked)
        self._speakers.read(paragraph, quotations, self._quotations.goes_on)


def _opens(one: Sentence | Block) -> str:
    return one.opens if isinstance(one, Block) else one.block.opens


def _paragraphs(sentences: Iterable[S]) -> Iterator[tuple[list[S], S | None]]:
    """Yield each with the sentence that follows it."""
    paragraph: list[S] = []
    for one in sentences:
        if paragraph and (_opens(one) or len(paragraph) == MAX_AHEAD):
            yield paragraph, one
            paragraph = []
        paragraph.append(one)
    if paragraph:
        yield paragraph, None
