"""The document: what is read, sent to a worker, and returned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Generic, TypeVar

from grewpy_srl.corpus.dates import Dating
from grewpy_srl.graph import Block

T = TypeVar("T")
U = TypeVar("U")


@dataclass
class Document(Generic[T]):
    """A stream of paragraphs before parsing, of trees after it, and of sentences once it is labelled."""

    id: str | None
    content: Iterable[T] = field(repr=False)
    """It can be read once."""
    path: str = "<string>"
    date: str | None = None
    """In ISO 8601: a day, or only a month or a year."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The cells that were kept of its record."""
    is_file: bool = False
    """Whether it is a whole file of text, whose path is its ID."""

    def __iter__(self) -> Iterator[T]:
        return iter(self.content)

    def holding(self, content: Iterable[U]) -> Document[U]:
        """Return this document with other content."""
        return Document(self.id, content, self.path, self.date, self.columns, self.is_file)


def streamed(document: Document[T]) -> Iterator[Document[T]]:
    """Yield a document whose content comes from a shared stream. What the caller leaves unread is kept for it."""
    stream, unread = iter(document), list[T]()
    yield document.holding(chain(stream, unread))
    unread += stream


def documents_of(blocks: Iterable[Block], dating: Dating | None = None) -> Iterator[Document[Block]]:
    """Group trees at their `# newdoc` lines. A sentence with none above it is a document of its own."""
    dating, count = dating or Dating(), 0

    def place(block: Block) -> tuple[int, str, str]:
        nonlocal count
        count += block.opens == "document"
        return count, block.path, block.document

    for (_, path, name), group in groupby(blocks, place):
        first = next(group)
        date = dating.read(first.meta.get("date") if "date" in first.text else None, path, first.line)
        yield from streamed(Document(name or None, chain([first], group), path, date))  # noqa: B031
