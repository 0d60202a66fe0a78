"""Tell the line breaks that only wrap a sentence from those that end a text, such as a headline or a post."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from grewpy_srl.resources import ENGLISH
from grewpy_srl.text.words import word_list

Lines = Literal["auto", "separate", "wrapped"]

_FULL = 0.75  # of the paragraph's width; lines in a proportional font vary by this much
_LINE = re.compile(r"\S(?:[^\n\r\u2028\u2029]*\S)?")
_CLOSED = re.compile(r"[.!?…][\"'\u2019\u201d)\]]*$")
_FULL_STOP = re.compile(r"(?:\w\w|[)\]\"\u201d])\.[\"'\u2019\u201d)\]]*(?:\s|$)")
# A tag, an address, some other long token, or a smiley.
_END_OF_POST = re.compile(r"[#@]|https?:|.{100}|[^\w\"'\u2019\u201d&\-\u2013\u2014]*$")
_CUT_SHORT = re.compile(r"(?:[^\W\d_][-\u2010\xad]|,)$")
_LISTS = "open-endings", "name-endings", "openers"
_NUMBERING = r"\(?[0-9]{1,2}(?:\.[0-9]{1,2})*[.)]|[0-9]{1,2}\.[0-9]{1,2}(?=\s+[A-Z])|\(?(?:[a-z]|[ivx]{1,4})\)"
_ITEM = re.compile(rf"(?:[-*•◦▪‣]|{_NUMBERING})\s")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class _Break(NamedTuple):
    """What the two sides of a line break say about it."""

    certain: bool
    """It ends a headline in capitals, a list item follows, or one side is only a row of signs."""
    closed: bool
    """The line ends as a sentence does."""
    cut_short: bool
    """The line ends in a comma, a hyphen or a word like "the", or in the middle of a name."""
    full: bool
    """The next word would hardly have fitted on the line."""
    lower_case_follows: bool
    start_follows: bool
    """A word like "The" follows, or the line ends as a post does."""
    full_stop_follows: bool
    """On the next line, or at the end of a paragraph whose lines are all full."""

    @property
    def suggests_wrapping(self) -> bool:
        signs = self.full + self.lower_case_follows + self.full_stop_follows
        return not self.certain and (self.cut_short or (signs >= 2 and not self.start_follows and not self.closed))

    @property
    def ends_wrapped_text(self) -> bool:
        """Even wrapped prose has headings, and paragraphs with no blank line between them."""
        if self.cut_short or self.lower_case_follows:
            return self.certain
        return self.certain or not self.full or (self.start_follows and not self.closed)


def passages(paragraph: str, lines: Lines = "auto", language: str = ENGLISH) -> list[tuple[int, int]]:
    """Return the start and end of each stretch of a paragraph that is parsed on its own."""
    found = list(_LINE.finditer(paragraph))
    if lines == "auto" and len(found) > 1:
        guessed = _guess([line[0] for line in found], language)
        apart = [guess and not hangs for guess, hangs in zip(guessed, _hanging(paragraph, found), strict=True)]
    else:
        apart = [lines == "separate"] * (len(found) - 1)
    spans = [line.span() for line in found[:1]]
    for line, is_apart in zip(found[1:], apart, strict=True):
        spans.append(line.span() if is_apart else (spans.pop()[0], line.end()))
    return spans


def _hanging(paragraph: str, lines: list[re.Match[str]]) -> Iterator[bool]:
    """Say of each break whether an item's sentence goes on below it, indented."""
    item = None
    for line, following in pairwise(lines):
        item = _indent(paragraph, line) if _ITEM.match(line[0]) else item
        is_indented = item is not None and _indent(paragraph, following) > item and not _ITEM.match(following[0])
        item = item if is_indented else None
        yield is_indented and not _CLOSED.search(line[0][-10:])


def _indent(paragraph: str, line: re.Match[str]) -> int:
    return len(paragraph[paragraph.rfind("\n", 0, line.start()) + 1 : line.start()].expandtabs())


def _guess(lines: list[str], language: str) -> list[bool]:
    """Say of each break whether it ends a text. The breaks in doubt vote, and on a tie each decides for itself."""
    breaks = _breaks(lines, language)
    votes = [one.suggests_wrapping for one in breaks if not (one.certain or one.closed)]
    lead = 2 * sum(votes) - len(votes)
    if lead < 0 or len(votes) < len(breaks) // 5:  # or nearly every line is a whole sentence
        return [not (one.cut_short and one.lower_case_follows) or one.certain for one in breaks]
    return [one.ends_wrapped_text if lead else not one.suggests_wrapping for one in breaks]


def _breaks(lines: list[str], language: str) -> list[_Break]:
    width = sorted(map(len, lines))[len(lines) * 9 // 10]  # a long address may stick out
    ends = [(line.rsplit(maxsplit=1)[-1], following.split(maxsplit=1)[0]) for line, following in pairwise(lines)]
    filled = [(len(line) + 1 + len(first)) / width for line, (_, first) in zip(lines, ends, strict=False)]
    stops = [bool(_FULL_STOP.search(line)) for line in lines]
    is_prose = stops[-1] and min(filled) > 1
    # Where no line starts with a capital, as in a chat, a small letter says nothing.
    case_tells = 4 * sum(stops) >= len(lines) or any(line.lstrip("\"'(\u2018\u201c")[:1].isupper() for line in lines)
    is_list = sum(bool(_ITEM.match(line)) for line in lines) > 1
    open_endings, name_endings, openers = (word_list(name, language) for name in _LISTS)
    breaks = []
    for index, (last, first) in enumerate(ends):
        line, following = lines[index : index + 2]
        in_capitals = line.isupper() and following.isupper()
        is_open = (last.lower() if in_capitals else last) in open_endings
        cut_short = is_open or bool(_CUT_SHORT.search(last)) or first.rstrip(".,") in name_endings
        is_headline = index == 0 and line.isupper() and not (cut_short or in_capitals or first[0].islower())
        has_words = _LETTER_OR_DIGIT.search(line) and _LETTER_OR_DIGIT.search(following)
        is_opener = first.rstrip(",") in openers and not in_capitals
        is_item = is_list and bool(_ITEM.match(following)) and (not is_open or ";" in line[-6:])
        breaks.append(
            _Break(
                certain=not has_words or is_headline or is_item,
                closed=bool(_CLOSED.search(last[-10:])) and not cut_short,
                cut_short=cut_short,
                full=filled[index] > _FULL,
                lower_case_follows=stops[-1] if in_capitals else case_tells and first[0].islower(),
                start_follows=is_opener or first[0] == "@" or bool(_END_OF_POST.match(last)),
                full_stop_follows=stops[index + 1] or is_prose,
            )
        )
    return breaks
