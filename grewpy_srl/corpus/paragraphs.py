"""Cut plain text into pieces that a parser can take, each with its offset in the file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TextIO

from grewpy_srl.graph import Block

MAX_PIECE = 20_000
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# Where to cut a paragraph that is too long, the best place first.
_CUTS = [re.compile(rf"(?s).*{place}") for place in (r"[.!?]\W?\n", r"[.!?]\W?\s", r"\n", r"\s")]


def split_paragraphs(stream: TextIO, path: str = "<string>") -> Iterator[Block]:
    """A blank line ends a paragraph; a single line break does not."""
    rest, offset, line, number = "", 0, 1, 0
    while rest := rest + stream.read(MAX_PIECE - len(rest)):
        found = _BLANK_LINE.search(rest)
        if not found and len(rest) == MAX_PIECE:
            found = next(filter(None, (cut.match(rest) for cut in _CUTS)), None)
        piece = rest[: found.end()] if found else rest
        if not piece.isspace():
            number += 1
            yield Block(piece, path, line, number, offset=offset)
        rest, offset, line = rest[len(piece) :], offset + len(piece), line + piece.count("\n")
