"""Documents of plain text, cut into paragraphs that a parser can take."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from grewpy_srl.corpus.inputs import Corpus
from grewpy_srl.graph import Block

MAX_PIECE = 20_000
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# Where to cut a paragraph that is too long, the best place first.
_CUTS = [re.compile(rf"(?s).*{place}") for place in (r"[.!?]\W?\n", r"[.!?]\W?\s", r"\n", r"\s")]


@dataclass
class Paragraph(Block):
    """A piece of plain text. Its `number` and `offset` count from the start of its document."""

    document: str = ""
    """The document's ID. For a file of plain text, that is its path."""


class Documents(Corpus):
    """Paragraphs from files of plain text, in order."""

    endings = (".txt",)

    def split(self, stream: TextIO, name: str) -> Iterator[Paragraph]:
        """Cut one file into paragraphs."""
        return split_paragraphs(stream, name)


def split_paragraphs(stream: TextIO, path: str = "<string>") -> Iterator[Paragraph]:
    """A blank line ends a paragraph; a single line break does not."""
    rest, offset, line, number = "", 0, 1, 0
    while rest := rest + stream.read(MAX_PIECE - len(rest)):
        found = _BLANK_LINE.search(rest)
        if not found and len(rest) == MAX_PIECE:
            found = next(filter(None, (cut.match(rest) for cut in _CUTS)), None)
        piece = rest[: found.end()] if found else rest
        if not piece.isspace():
            number += 1
            yield Paragraph(piece, path, line, number, offset=offset, document=path)
        rest, offset, line = rest[len(piece) :], offset + len(piece), line + piece.count("\n")
