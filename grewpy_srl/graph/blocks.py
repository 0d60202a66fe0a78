"""Cut a stream of CoNLL-U into sentences, without parsing them."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TextIO

from grewpy_srl.errors import CorpusError

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
MAX_CHARACTERS = 10_000_000

_GAP = re.compile(r"(\n(?:[ \t]*\n)+)")
_WORD_LINE = re.compile(r"^[^#]", re.MULTILINE)
_HEADER = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
_NEW_DOCUMENT = re.compile(r"^#\s*newdoc\b(?:\s*id\s*=(.*))?", re.MULTILINE)
# Sentences parsed from text have no `# newpar`: their IDs end in their number in the paragraph.
_NEW_PARAGRAPH = re.compile(r"^#\s*(?:newpar\b|sent_id\s*=.*[0-9]-1$)", re.MULTILINE)
_COMMENT = re.compile(r"\n#([^=\n]*)=(.*)")


@dataclass
class Block:
    """The lines of one sentence, as they were read, and where they came from."""

    text: str
    path: str = "<string>"
    line: int = 1
    number: int = 1
    """Counts the sentences of the file from 1. It is 0 for comments that stand alone."""
    columns: tuple[str, ...] = COLUMNS
    document: str = ""
    """The ID of the document that it is part of, if that has one."""
    opens: Literal["document", "paragraph", ""] = "document"
    """What starts with it. A sentence that stands alone is a document."""

    @cached_property
    def meta(self) -> dict[str, str]:
        pairs = _COMMENT.findall("\n" + self.text)
        return {key.strip(): unicodedata.normalize("NFC", value.strip()) for key, value in pairs}

    @property
    def sent_id(self) -> str:
        return self.meta.get("sent_id") or str(self.number)

    @property
    def unchanged(self) -> str:
        return self.text + "\n\n"


def split_blocks(stream: TextIO, path: str = "<string>") -> Iterator[Block]:
    """Yield the sentences of a stream. Any run of blank lines ends one, and so does the end of the stream."""
    columns: tuple[str, ...] = COLUMNS
    number, document = 0, None
    for line, text in _stretches(stream, path):
        if "global.columns" in text and (header := _HEADER.search(text)):
            columns = tuple(header[1].split())
        opens: Literal["document", "paragraph", ""] = "document"
        if "newdoc" in text and (start := _NEW_DOCUMENT.search(text)):
            document = (start[1] or "").strip()
        elif document is not None:
            opens = "paragraph" if _NEW_PARAGRAPH.search(text, 0, text.find("\n1\t") + 1) else ""
        has_words = _WORD_LINE.search(text) is not None
        number += has_words
        yield Block(text, path, line, number if has_words else 0, columns, document or "", opens)


def _stretches(stream: TextIO, path: str) -> Iterator[tuple[int, str]]:
    """Yield the stretches of text between blank lines, each with the number of its first line."""
    # The line break in front lets blank lines at the top count as a gap.
    line, rest, chunk = 0, "\n", " "
    while chunk:
        chunk = stream.read(max(1 << 16, len(rest)))
        *parts, rest = _GAP.split(rest + (chunk or "\n\n"))
        for text, gap in zip(parts[::2], parts[1::2], strict=True):
            body = text.lstrip(" \t\n\ufeff")  # Files that were joined end to end keep their byte-order marks.
            if body:
                start = text.rfind("\n", 0, len(text) - len(body)) + 1
                yield line + text.count("\n", 0, start), text[start:].removeprefix("\ufeff")
            line += text.count("\n") + gap.count("\n")
        if len(rest) > MAX_CHARACTERS:
            cause = f"no blank line in {MAX_CHARACTERS:,} characters"
            raise CorpusError(cause, path, max(line, 1), hint="put a blank line after each sentence")


def split_string(text: str) -> Iterator[Block]:
    return split_blocks(io.StringIO(text, newline=None))


def sentences_in(text: str) -> Iterator[Block]:
    """Yield the sentences of a string, without the comments that stand alone."""
    return (block for block in split_string(text) if block.number)
