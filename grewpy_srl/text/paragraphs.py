"""A document's text, cut into paragraphs that a parser can take."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from grewpy_srl.errors import CorpusError
from grewpy_srl.text.markup import LINE_END, MASK, PARAGRAPH_END, mask, masked, outside_markup
from grewpy_srl.text.words import word_list

MAX_PIECE = 20_000
WINDOW = 1_000_000
"""Markup is looked at this many characters at a time, so a script can be no longer."""

_ENDS = f"\n{LINE_END}{PARAGRAPH_END}"
_BREAK = re.compile(rf"(?:[{_ENDS}](?:[^\S{_ENDS}]|{MASK})*+[{_ENDS}]|{PARAGRAPH_END})(?:[\s{MASK}]*[{_ENDS}])?")
_VISIBLE = re.compile(rf"[^\s{MASK}]")
# Where to cut a paragraph that is too long, the best place first.
_CUTS = [re.compile(rf"(?s).*{place}") for place in (r"[.!?]\W?\n", r"[.!?]\W?\s", r"\n", r"\s")]
_SAFE_CUTS = [re.compile(r"(?s).*[.!?]\W?\n\n"), re.compile(r"(?s).*</(?:p|div|li)>"), *_CUTS]
_PAGE_NUMBER = r"[ \t]*+(?:[-\u2013\[] ?|[Pp]age )?[0-9]{1,4}(?: ?[-\u2013\]]| ?(?:of|/) ?[0-9]{1,4})?[ \t]*+\n"
_RUNNING_HEAD = r"[ \t]*+(?=[A-Z0-9])[^\n]{0,100}?\b[A-Z0-9]\w*[ \t]*+\n(?=[ \t]*\n)"
_PAGE_BREAK = re.compile(
    rf"(?<=[\w,;-])[ \t]*+\n*+(?:(?<=\n){_PAGE_NUMBER}\n*+)?\f"
    rf"\n*+(?:{_PAGE_NUMBER}|{_RUNNING_HEAD})?\n*+(?=[ \t]*[a-z])"
    r"|(?<=[a-z,-])[ \t]*+\n\n*+\f\n*+"
)
_LAST_WORD = re.compile(r"(?:[^\W\d_]['\u2019]?)+[,-]?$")
_SENTENCE_END = re.compile(r"[.!?]\W*(?:\s|$)")


class Paragraph(NamedTuple):
    """A piece of a document's text, with its markup masked. `number` and `offset` count from the document's start."""

    text: str
    line: int = 1
    number: int = 1
    offset: int = 0
    fault: CorpusError | None = None
    """Why its record cannot be read. It is raised where the paragraph would be parsed."""


def paragraphs_of_string(text: str, line: int = 1) -> Iterator[Paragraph]:
    """Yield the paragraphs of a string or a cell, whose offsets count every character."""
    return (one._replace(line=line) for one in _paragraphs(_windows(text)))


def paragraphs_of_file(stream: TextIO) -> Iterator[Paragraph]:
    """The stream keeps its own line ends. Offsets count each as one character, as `Path.read_text` does."""
    chunks = iter(lambda: _whole_line_ends(stream), "")
    return _paragraphs(one.replace("\r\r\n", MASK + "\n").replace("\r\n", "\n").replace("\r", "\n") for one in chunks)


def _windows(text: str) -> Iterator[str]:
    text = text.replace("\r\r\n", 2 * MASK + "\n").replace("\r\n", MASK + "\n").replace("\r", "\n")
    return (text[start : start + WINDOW] for start in range(0, len(text), WINDOW))


def _whole_line_ends(stream: TextIO) -> str:
    chunk = stream.read(WINDOW)
    return chunk + stream.readline(2) if chunk.endswith("\r") else chunk


def _paragraphs(chunks: Iterator[str]) -> Iterator[Paragraph]:
    """A blank line or a block of HTML ends a paragraph; a single line break does not."""
    offset, line, number = 0, 1, 0
    for source in _at_safe_places(chunks):
        text, start = _PAGE_BREAK.sub(lambda found: mask(found[0], "\n"), masked(source)), 0
        for piece in _pieces(text):
            if _VISIBLE.search(piece):
                number += 1
                yield Paragraph(piece, line, number, offset + start)
            line += source.count("\n", start, start + len(piece))
            start += len(piece)
        offset += len(source)


def _at_safe_places(chunks: Iterator[str]) -> Iterator[str]:
    """Cut a text again, where no paragraph, tag or script is under way, if there is such a place."""
    text = next(chunks, "")
    for chunk in chunks:
        places = (found.end() for cut in _SAFE_CUTS if (found := cut.match(text, len(text) // 2)))
        end = outside_markup(text, next(places, len(text)))
        yield text[:end]
        text = text[end:] + chunk
    yield text


def _pieces(text: str) -> Iterator[str]:
    parts, start = list[str](), 0
    for found in _BREAK.finditer(text):
        before = text[start : found.start()]
        if PARAGRAPH_END not in found[0] and _runs_on(
            before, text[found.end() : found.end() + 500].lstrip(f" \t\f{MASK}")
        ):
            parts.append(before + mask(found[0], "\n"))
        else:
            yield from _bounded("".join(parts) + before + found[0])
            parts = []
        start = found.end()
    yield from _bounded("".join(parts) + text[start:])


def _runs_on(before: str, after: str) -> bool:
    """Whether a blank line stands in the middle of a sentence, as it does in text from PDFs."""
    if not after[:1].islower() or not (last := _LAST_WORD.search(before[-60:].replace(MASK, "").rstrip())):
        return False
    has_capitals_and_stops = not before.islower() and _SENTENCE_END.search(_BREAK.split(after, 1)[0])
    return last[0] in word_list("open-endings") or bool(has_capitals_and_stops)


def _bounded(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_PIECE:
        found = next(filter(None, (cut.match(text, start, start + MAX_PIECE) for cut in _CUTS)), None)
        end = found.end() if found else start + MAX_PIECE
        yield text[start:end]
        start = end
    yield text[start:]
