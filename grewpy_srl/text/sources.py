"""What a Python caller may hold in place of a file: strings, and spaCy's Docs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

from grewpy_srl.corpus.dates import Dating
from grewpy_srl.corpus.documents import Document
from grewpy_srl.graph import Block
from grewpy_srl.text.cleaning import Passage
from grewpy_srl.text.paragraphs import paragraphs_of_string
from grewpy_srl.text.parser import Parser
from grewpy_srl.text.records.record import is_missing
from grewpy_srl.text.spacy_parser import trees_in
from grewpy_srl.text.trees import to_conllu

if TYPE_CHECKING:
    from spacy.tokens import Doc

    Texts = str | Doc | Iterable[str | Doc | None] | Mapping[Any, str | Doc | None]


def parse_text(text: str | Doc, parser: Parser, date: object = None) -> Document[Block]:
    """Return the trees of one text. A Doc that has a parse keeps it."""
    day = _date(date)
    if _is_parsed(text):
        return Document(None, trees_of_doc(text), "<Doc>", day)
    document = Document("<string>", paragraphs_of_string(_string(text)), date=day, is_file=True)
    return document.holding(parser.sentences([document]))


def parse_texts(texts: Texts, parser: Parser, dates: Any = None) -> Iterator[Document[Block]]:
    """Yield the trees of many texts, each under its key in a mapping or a Series, or else its number.

    `dates` is one date for all, or holds the date of each text in the same way as `texts`.
    """
    if hasattr(texts, "columns"):
        raise TypeError("this is a whole table; give its column of texts, as in table.set_index('id')['text']")
    named = [(1, texts)] if isinstance(texts, str) or hasattr(texts, "has_annotation") else _named(texts)
    each = dict(_named(dates)) if isinstance(dates, Iterable) and not isinstance(dates, str) else None

    def document(name: object, content: Iterable[Any], path: str) -> Document[Any]:
        return Document(str(name), content, path, _date(dates if each is None else each.get(name)))

    for parsed, run in groupby(named, lambda pair: _is_parsed(pair[1])):
        if parsed:
            yield from (document(name, trees_of_doc(doc, str(name)), "<Doc>") for name, doc in run)
        else:
            yield from parser.documents(
                document(key, paragraphs_of_string(_string(one)), "<string>") for key, one in run
            )


def trees_of_doc(doc: Any, name: str = "") -> Iterator[Block]:
    """Yield a Doc's own trees."""
    text, end = doc.text, 0
    passage = Passage.unchanged(text)
    for number, tree in enumerate(trees_in(doc, text), 1):
        sent_id = f"{name}-{number}" if name else str(number)
        block = Block(to_conllu(tree, passage, [f"sent_id = {sent_id}"]), "<Doc>", 1, number, document=name)
        if number > 1:
            block.opens = "paragraph" if "\n" in text[end : tree[0].end] else ""
        end = tree[-1].start
        yield block


def _named(values: Any) -> Iterable[tuple[object, Any]]:
    return values.items() if hasattr(values, "items") else enumerate(values, 1)


def _date(value: object) -> str | None:
    """A caller's date that cannot be told for sure is an error."""
    return None if is_missing(value) else Dating(str(value)).default


def _is_parsed(text: Any) -> bool:
    return hasattr(text, "has_annotation") and bool(text.has_annotation("DEP"))


def _string(text: Any) -> str:
    if isinstance(text, str):
        return text
    if hasattr(text, "has_annotation"):
        return str(text.text)
    if is_missing(text):
        return ""
    raise TypeError(f"a text is a string or a spaCy Doc, not a {type(text).__name__}")
