"""Tell the line breaks that only wrap a sentence from those that end a text, such as a headline or a post."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from grewpy_srl.text.words import word_list

Lines = Literal["auto", "separate", "wrapped"]

_FULL = 0.75  # of the paragraph's width; lines in a proportional font vary by this much
_LINE = re.compile(r"\S(?:[^\n\r\u2028\u2029]*\S)?")
_CLOSED = re.compile(r"[.!?…][\"'\u2019\u201d)\]]*$")
_FULL_STOP = re.compile(r"[\w)\]\"\u201d]\.[\"'\u2019\u201d)\]]*(?:\s|$)")
_CUT_SHORT = re.compile(r"(?:[^\W\d_][-\u2010\xad]|,)$")
_ITEM = re.compile(r"(?:[-*•◦▪‣]|\(?[0-9]{1,2}[.)])\s")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class _Break(NamedTuple):
    """What the two sides of a line break say about it."""

    certain: bool
    """A list item follows, or one side is only a row of signs."""
    closed: bool
    """The line ends as a sentence does."""
    cut_short: bool
    """The line ends in a comma, a hyphen or a word like "the"."""
    full: bool
    """The next word would hardly have fitted on the line."""
    lower_case_follows: bool
    opener_follows: bool
    full_stop_follows: bool

    @property
    def suggests_wrapping(self) -> bool:
        signs = self.full + self.lower_case_follows + self.full_stop_follows
        return self.cut_short or (signs >= 2 and not self.opener_follows)

    @property
    def ends_wrapped_text(self) -> bool:
        """Even wrapped prose has headings, and paragraphs with no blank line between them."""
        if self.cut_short or self.lower_case_follows:
            return self.certain
        return self.certain or not self.full or (self.opener_follows and not self.closed)


def passages(paragraph: str, lines: Lines = "auto") -> list[tuple[int, int]]:
    """Return the start and end of each stretch of a paragraph that is parsed on its own."""
    found = list(_LINE.finditer(paragraph))
    if lines == "auto" and len(found) > 1:
        apart = _guess([line[0] for line in found])
    else:
        apart = [lines == "separate"] * (len(found) - 1)
    spans = [line.span() for line in found[:1]]
    for line, is_apart in zip(found[1:], apart, strict=True):
        spans.append(line.span() if is_apart else (spans.pop()[0], line.end()))
    return spans


def _guess(lines: list[str]) -> list[bool]:
    """Say of each break whether it ends a text. All do, unless half of those in doubt look like wrapping."""
    breaks = _breaks(lines)
    votes = [one.suggests_wrapping for one in breaks if not (one.certain or one.closed)]
    is_wrapped = any(votes) and 2 * sum(votes) >= len(votes)
    return [one.ends_wrapped_text or not is_wrapped for one in breaks]


def _breaks(lines: list[str]) -> list[_Break]:
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10]  # a long address may stick out
    has_full_stops = 4 * sum(bool(_FULL_STOP.search(line)) for line in lines) >= len(lines)
    # Where no line starts with a capital, as in a chat, a small letter says nothing.
    case_tells = has_full_stops or not all(line[0].islower() for line in lines)
    breaks = []
    for line, following in pairwise(lines):
        last, first = line.rsplit(maxsplit=1)[-1], following.split(maxsplit=1)[0]
        in_capitals = line.isupper() and following.isupper()
        cut_short = bool(_CUT_SHORT.search(last)) or (last.lower() if in_capitals else last) in word_list(
            "open-endings"
        )
        has_words = _LETTER_OR_DIGIT.search(line) and _LETTER_OR_DIGIT.search(following)
        breaks.append(
            _Break(
                certain=not has_words or (bool(_ITEM.match(following)) and last not in word_list("open-endings")),
                closed=bool(_CLOSED.search(last[-10:])) and not cut_short,
                cut_short=cut_short,
                full=len(line) + 1 + len(first) > _FULL * width,
                lower_case_follows=has_full_stops if in_capitals else case_tells and first[0].islower(),
                opener_follows=first.rstrip(",") in word_list("openers") and not in_capitals,
                full_stop_follows=bool(_FULL_STOP.search(following)),
            )
        )
    return breaks
