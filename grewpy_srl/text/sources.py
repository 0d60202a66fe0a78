"""What a Python caller may hold in place of a file: strings, and spaCy's Docs."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

from grewpy_srl.graph import Block
from grewpy_srl.text.cleaning import Passage
from grewpy_srl.text.documents import paragraphs_of, split_paragraphs
from grewpy_srl.text.parser import Parser
from grewpy_srl.text.records import Record
from grewpy_srl.text.trees import sentences_of, to_conllu

if TYPE_CHECKING:
    from spacy.tokens import Doc

    Texts = str | Doc | Iterable[str | Doc | None] | Mapping[Any, str | Doc | None]


def trees_of_text(text: str | Doc, parser: Parser) -> Iterator[Block]:
    """Yield the sentences of one text. A Doc that has a parse keeps it."""
    if _is_parsed(text):
        return _trees_of_doc(text, "")
    return parser.sentences(split_paragraphs(io.StringIO(_string(text).replace("\r", " "))))


def trees_of_texts(texts: Texts, parser: Parser) -> Iterator[Block]:
    """Yield the sentences of many texts, each under its key in a mapping or a Series, or else its number."""
    named: Iterable[tuple[object, Any]]
    if isinstance(texts, str) or hasattr(texts, "has_annotation"):
        named = [(1, texts)]
    elif hasattr(texts, "columns"):
        raise TypeError("this is a whole table; give its column of texts, as in table.set_index('id')['text']")
    else:
        named = texts.items() if hasattr(texts, "items") else enumerate(texts, 1)
    for parsed, run in groupby(named, lambda pair: _is_parsed(pair[1])):
        if parsed:
            yield from (block for name, doc in run for block in _trees_of_doc(doc, str(name)))
        else:
            records = (Record(str(name), _string(text), 1) for name, text in run)
            yield from parser.sentences(paragraph for record in records for paragraph in paragraphs_of(record))


def _is_parsed(text: Any) -> bool:
    return hasattr(text, "has_annotation") and bool(text.has_annotation("DEP"))


def _string(text: Any) -> str:
    if isinstance(text, str):
        return text
    if hasattr(text, "has_annotation"):
        return str(text.text)
    if text is None or (isinstance(text, float) and text != text) or type(text).__name__ == "NAType":
        return ""  # an empty cell of a data frame
    raise TypeError(f"a text is a string or a spaCy Doc, not a {type(text).__name__}")


def _trees_of_doc(doc: Any, name: str) -> Iterator[Block]:
    for number, words in enumerate(sentences_of(doc, Passage.unchanged(doc.text)), 1):
        yield Block(to_conllu(words, f"{name}-{number}" if name else str(number)), "<Doc>", 1, number, document=name)
