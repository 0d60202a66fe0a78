"""Highlighting as the protocol's semantic tokens, so that an editor needs no grammar of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, String

_TYPES: dict[Any, str] = {
    Comment: "comment",
    Keyword: "keyword",
    String.Regex: "regexp",
    String: "string",
    Number: "number",
    Name.Function: "function",
    Name.Builtin: "macro",
    Name.Label: "type",
    Name.Attribute: "property",
    Name.Constant: "enumMember",
}
LEGEND = list(_TYPES.values())


def semantic_tokens(text: str, lexer: Lexer, length: Callable[[str], int]) -> Iterator[int]:
    """Yield five numbers for each token, whose place counts from the last one's. `length` is in the editor's units."""
    lines = column = 0
    for _, token, value in lexer.get_tokens_unprocessed(text):
        kind = next((number for number, known in enumerate(_TYPES) if token in known), None)
        for index, part in enumerate(value.split("\n")):  # A token may not run over lines.
            if index:
                lines, column = lines + 1, 0
            if part and kind is not None:
                yield from (lines, column, length(part), kind, 0)
                lines = column = 0
            column += length(part)
