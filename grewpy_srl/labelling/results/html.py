"""A labelled sentence in colour, for a notebook. All text is escaped."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from zlib import crc32

from grewpy_srl.labelling.results.objects import Phrase, Predicate

_LINE = '<div style="line-height:2.1">{}</div>'
_MARK = '<span style="background:{};border-radius:.3em;padding:.2em .3em">{} <small><b>{}</b></small></span>'
_GREY = "rgba(128,128,128,.2)"


def to_html(words: Sequence[str], predicates: Sequence[Predicate], meant: Sequence[tuple[Phrase, str]]) -> str:
    """Return the sentence once for each predicate, with its phrases marked, and then what is `meant`."""
    lines = [" ".join(_pieces(words, predicate)) for predicate in predicates] or [escape(" ".join(words))]
    if meant:
        lines.append(" ".join(_MARK.format(_GREY, escape(one.text), escape(f"= {value}")) for one, value in meant))
    return "".join(map(_LINE.format, lines))


def _pieces(words: Sequence[str], predicate: Predicate) -> Iterator[str]:
    marks = {one.span[0]: (one.span[1], one.type, _GREY) for one in predicate.modifiers}
    marks |= {
        one.span[0]: (one.span[1], one.role or one.label or "?", _colour(one.role)) for one in predicate.arguments
    }
    number = 1
    while number <= len(words):
        end, name, colour = marks.get(number, (number, "", ""))
        text = escape(" ".join(words[number - 1 : end]))
        if number in predicate.words:
            yield f"<b><u>{escape(words[number - 1])}</u></b>"
            end = number
        else:
            yield _MARK.format(colour, text, escape(name)) if name else text
        number = end + 1
    notes = filter(None, [predicate.sense or predicate.verb_class, predicate.standing])
    yield f"<small><i>{escape('; '.join(notes))}</i></small>"


def _colour(role: str | None) -> str:
    """Give a role the same hue everywhere. It is translucent, so it suits light and dark pages."""
    return f"hsla({crc32(role.encode()) % 360},75%,55%,.35)" if role else _GREY
