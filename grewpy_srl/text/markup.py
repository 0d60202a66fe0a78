"""HTML, Markdown and a mail's quoting are no part of a text.

What can reach over several paragraphs is masked before they are cut: each of its characters becomes `MASK`, so that
all offsets stay as they are. Markdown's emphasis and links are taken out afterwards.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from grewpy_srl.text.edits import Edit, Edited

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MASK = "\N{WORD JOINER}"
LINE_END, PARAGRAPH_END = "\N{LINE SEPARATOR}", "\N{PARAGRAPH SEPARATOR}"

# Tags are found by a pattern, since html.parser gives no offsets, takes `<Acme Corp>` for a tag, and needs quadratic
# time on stray brackets. Feeds escape their tags.
_NAME = r"(?P<end>/?)(?P<name>[A-Za-z][A-Za-z0-9:_-]*+)"
_TAG = re.compile(rf"""<{_NAME}(?P<rest>[\s/](?:=\s*+"[^"]{{0,5000}}+"|=\s*+'[^']{{0,5000}}+'|[^<>])*+)?>""")
_ESCAPED_TAG = re.compile(rf"&lt;{_NAME}(?P<rest>[\s/](?:(?!&[lg]t;)[^<>])*+)?(?:&gt;|>)")
_CLOSING_TAG = re.compile(r"(?:<|&lt;)/([A-Za-z][A-Za-z0-9:_-]*+)")
_DECLARATION = re.compile(r"<!\[CDATA\[|\]\]>|<(?:!DOCTYPE|\?xml|!\[if|!\[endif)[^<>]*+>", re.IGNORECASE)
_UNSEEN = re.compile(r"<!--|<(script|style|head|noscript|template|svg)(?=[\s>])|^(```|~~~)[\w+# -]*$", re.I | re.M)
_FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(?:(?:[\w-]+:|[ -]).*\n)+?---$", re.MULTILINE)
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q s samp small span "  # noqa: SIM905
    "strike strong sub sup time tt u var wbr".split()
)
_BARE_ATTRIBUTES = re.compile(r"(?:\s+(?:hidden|open|nowrap|noshade|itemscope|compact))*\s*/?")

_HEADING = re.compile(r"^( {0,3}#{1,6}[ \t]+)(?![0-9]+ [a-z])(.*?)((?<![ \t])[ \t]+#+)?$", re.MULTILINE)
_LINK_DEFINITION = re.compile(r"^ {0,3}\[[^\[\]\n]+\]:[ \t]+<?(?:https?:|www\.|[/#.]).*$", re.MULTILINE)
# A single line that starts with "> 5" is more likely a comparison.
_QUOTED_LINES = re.compile(r"^(?! {0,3}> ?[0-9=].*(?:\n(?! {0,3}>)|\Z))(?: {0,3}>.*\n?)+", re.MULTILINE)
_QUOTING = re.compile(r"^(?: {0,3}>)+ ?", re.MULTILINE)

_MAY_BE_MARKDOWN = re.compile(r"[*_]|~~|\]\(|\\[^\w\s]")
_CODE = re.compile(r"(?<![\w`])`(?=\w)[^`'\n]{1,200}(?<=\S)`(?![\w`])")
_REFERENCE_LINK = re.compile(r"\[(?=[^\[\]]*[A-Za-z]{2})([^\[\]]{1,500})\]\[[\w -]{0,50}\]")
_NO_EMPHASIS = re.compile(r"(?<=[^\W_])\*(?=[^\W_])|(?<=[0-9])\*\*(?=[0-9])")
_LINK_TARGET = re.compile(r"""\]\((?:\\.|<[^<>]*>|"[^"]*"|[^()]|\((?:[^()]|\([^()]*\))*+\))*+\)""")


def masked(text: str) -> str:
    """Return a text of the same length, without tags, scripts and the marks that start Markdown's lines."""
    text = "".join(_without_unseen(_FRONT_MATTER.sub(lambda found: mask(found[0]), text)))
    if "<" in text or "&lt;" in text:
        closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
        text = _DECLARATION.sub(lambda found: mask(found[0]), text)
        for pattern in (_TAG, _ESCAPED_TAG):
            text = pattern.sub(lambda tag: _masked_tag(tag, closed), text)
    text = _QUOTED_LINES.sub(lambda lines: _QUOTING.sub(lambda found: mask(found[0]), lines[0]), text)
    text = _LINK_DEFINITION.sub(lambda found: mask(found[0]), text)
    return _HEADING.sub(lambda found: mask(found[1], PARAGRAPH_END) + found[2] + mask(found[3] or ""), text)


def mask(text: str, first: str = "") -> str:
    return first.ljust(len(text), MASK)


def outside_markup(text: str, place: int) -> int:
    """Return a place in a text or, if it lies in a script, a comment or a block of code, where that starts."""
    return next((start for start, end in _unseen(text) if 0 < start < place < (end or len(text) + 1)), place)


def _unseen(text: str) -> Iterator[tuple[int, int | None]]:
    done, endless = 0, set[str]()
    for found in _UNSEEN.finditer(text):
        ending = rf"</{found[1].lower()}\s*>" if found[1] else rf"^{found[2]}[ \t]*$" if found[2] else "-->"
        if found.start() >= done and ending not in endless:
            end = re.compile(ending, re.I | re.M).search(text, found.end())
            yield found.start(), end and end.end()
            done = end.end() if end else done
            endless |= set() if end else {ending}


def _without_unseen(text: str) -> Iterator[str]:
    done = 0
    for start, end in _unseen(text):
        if end:
            yield text[done:start] + mask(text[start:end])
            done = end
    yield text[done:]


def _masked_tag(tag: re.Match[str], closed: set[str]) -> str:
    from markdown_it.common.html_blocks import block_names

    name, rest = tag["name"].lower(), tag["rest"] or ""
    is_known = name in _INLINE or name in block_names or name in ("br", "pre")
    # In a text without markup, <DD> and <B> are tickers.
    is_plain = is_known and (tag["name"] == name or name in ("br", "p") or bool(closed & {*block_names}))
    is_bare = _BARE_ATTRIBUTES.fullmatch(rest) is not None
    if not (tag["end"] or "=" in rest or (is_bare and (is_plain or name in closed or rest.endswith("/")))):
        return tag[0]
    return mask(tag[0], LINE_END if name == "br" else PARAGRAPH_END if name in block_names or name == "pre" else "")


def without_markdown(text: Edited) -> Edited:
    """Take out the marks of emphasis, code and links, with the links' targets and the images."""
    if "`" in text.text:
        text = text.edit(edit for found in _CODE.finditer(text.text) for edit in _all_but(found, 1, -1))
    if "][" in text.text:
        links = _REFERENCE_LINK.finditer(text.text)
        text = text.edit(edit for found in links for edit in _all_but(found, 1, found.end(1) - found.end()))
    return text.edit(_marks(text.text)) if _MAY_BE_MARKDOWN.search(text.text) else text


def _all_but(found: re.Match[str], first: int, last: int) -> list[Edit]:
    return [(found.start(), found.start() + first, ""), (found.end() + last, found.end(), "")]


def _marks(text: str) -> Iterator[Edit]:
    """markdown-it gives no offsets either. But with the rules that are on, its text is the source's, in order."""
    text = _NO_EMPHASIS.sub(lambda found: "x" * len(found[0]), text).replace("\0", " ")
    parser, done = _markdown(), 0
    for token in parser.inline.parse(text, parser, {}, []):
        start = done
        if token.type in ("link_close", "image"):
            target = _LINK_TARGET.search(text, done)
            done = target.end() if target else done
        elif token.type in ("text", "text_special"):
            start, done = done, max(done, text.find(token.content, done))
            yield start, done, ""
            start = done = done + len(token.content)
        else:
            done += 1 if token.type in ("link_open", "hardbreak") else len(token.markup)
        yield start, done, ""


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "strikethrough", "link", "image", "escape"])
