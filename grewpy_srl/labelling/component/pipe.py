"""The component labels a Doc by the same way from text to trees as `--text`, but parses as little as it can."""

from __future__ import annotations

import json
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc

from grewpy_srl.corpus import collector
from grewpy_srl.corpus.dates import Dating
from grewpy_srl.corpus.documents import Document
from grewpy_srl.errors import CorpusError, Error
from grewpy_srl.graph import Block
from grewpy_srl.labelling.component.spans import add_extensions, annotate
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.text.cleaning import QUOTES, Passage
from grewpy_srl.text.paragraphs import paragraphs_of_string
from grewpy_srl.text.parser import Parser
from grewpy_srl.text.protocol import Token, Tree
from grewpy_srl.text.sources import trees_of_doc
from grewpy_srl.text.spacy_parser import SpacyParser, trees_in


class Component:
    """Uses a Doc's own trees. A passage that needs cleaning goes through the components before this one again."""

    def __init__(self, labeller: Labeller, nlp: Language, name: str, date: str | None = None) -> None:
        self.labeller, self.nlp, self.model = labeller, nlp, SpacyParser(nlp, until=name)
        self.parser = Parser(self.model, labeller.settings.lines)
        self.date = Dating(date).default
        add_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        stream = iter(docs)
        while batch := list(islice(stream, batch_size)):
            for doc, trees in zip(batch, self._trees(batch), strict=True):
                with collector.paused():
                    annotate(doc, self.labeller.label_document(replace(trees, date=self._date(doc))))
                yield doc

    # A saved pipeline's own strings include all that it has read, so the words that the model knew are saved apart.

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps(sorted(self.model.vocabulary)).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.model.vocabulary = frozenset(json.loads(data))
        return self

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        path.write_bytes(self.to_bytes())

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(path.read_bytes()) if path.is_file() else self

    def _date(self, doc: Doc) -> str | None:
        """The user's data may be there for another purpose, so what is no date is only warned of."""
        dating = Dating(self.date)
        date = dating.read(text := str(doc.user_data.get("date")))
        if list(dating.notes):
            warnings.warn(
                f"the Doc's date {text!r} is not clear, so it has none; write it like 2024-05-15", stacklevel=2
            )
        return date

    def _trees(self, docs: list[Doc]) -> list[Document[Block]]:
        for doc in filter(len, docs):
            self._check(doc)
        if not self.model.has_parser:
            return [Document(None, trees_of_doc(doc), "<Doc>") for doc in docs]
        own = list(map(_OwnTrees, docs))
        texts = [Document("<Doc>", paragraphs_of_string(one.text), "<Doc>", is_file=True) for one in own]
        parsed = self.parser.parse(texts, lambda number, passage: own[number].of(passage))
        return [document.holding(map(_tree, document)) for document in parsed]

    def _check(self, doc: Doc) -> None:
        if not doc.has_annotation("DEP"):
            raise CorpusError("the Doc has no parse", hint="add grew_srl after the parser and the lemmatizer")
        by_rule = any(getattr(step, "mode", None) == "rule" for _, step in self.nlp.pipeline)
        if by_rule and not doc.has_annotation("POS"):
            cause = "the Doc has no parts of speech, so spaCy's lemmatizer only copies the words"
            raise CorpusError(cause, hint="keep attribute_ruler in the pipeline, before the lemmatizer and grew_srl")


def _tree(block: Block | Error) -> Block:
    if isinstance(block, Error):
        raise block
    return block


class _OwnTrees:
    """The sentences that the pipeline found in a Doc, without its tokens of white space."""

    def __init__(self, doc: Doc) -> None:
        self.text = doc.text
        self._trees = [tree for tree in map(self._without_spaces, trees_in(doc, self.text)) if tree]
        self._starts = [tree[0].start for tree in self._trees]

    def of(self, passage: Passage) -> list[Tree] | None:
        """Return a passage's sentences, if cleaning changed only quotation marks and no sentence crosses its ends."""
        start, end = passage.written.origin(0, len(passage.written.text))
        trees = self._trees[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        if not trees or (trees[0][0].start, trees[-1][-1].end) != (start, end):
            return None
        if self.text[start:end].translate(QUOTES) != passage.parsed.text or any(w.head < 0 for w in chain(*trees)):
            return None
        return [[Token(word.start - start, word.end - start, *word[2:]) for word in tree] for tree in trees]

    def _without_spaces(self, tree: Tree) -> Tree:
        """A word that hangs on white space gets the head -1."""
        kept = [number for number, word in enumerate(tree, 1) if not self.text[word.start : word.end].isspace()]
        if len(kept) == len(tree):
            return tree
        numbers = {old: new for new, old in enumerate([0, *kept])}
        return [tree[old - 1]._replace(head=numbers.get(tree[old - 1].head, -1)) for old in kept]
