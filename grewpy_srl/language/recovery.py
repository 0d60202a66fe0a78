"""Go on parsing after a syntax error: at the next rule, class or other declaration.

As in yacc, the parser's stack is unwound to where a declaration can stand, and a token BROKEN takes the place of
the text that is skipped.
"""

from __future__ import annotations

import re
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from grewpy_srl.errors import RuleError
from grewpy_srl.language.mistakes import explain
from grewpy_srl.language.syntax import Broken, File, Place

MAX_ERRORS = 100

_NAME = r"[\w.'$-]{1,200}"
# Comments, strings and lexicons are matched only to be passed over. A string that is left open ends with its line.
_LANDMARK = re.compile(
    rf"""%.* | "(?:[^"\\\n]|\\.)*"? | \#BEGIN.*\n(?:(?![ \t]*\#(?:BEGIN|END)).*\n)*[ \t]*\#END | (?P<brace>[{{}}])
    | (?<![\w.'$@-]) (?<!define[ ]) (?= (?P<head>
        (?:rule|strat|package|words|labels|pattern|class|amend|sense|numbers) \s+ {_NAME} \s* [{{(|]
        | (?:amend|replace|remove) \s+ rule \b | remove \s+ package \b
        | (?:sense|numbers) \s* " | table \s+ {_NAME} \s+ from \b
        | define \s+ {_NAME} \s+ [\w"] | remove \s+ class \b | (?:include|import|language|lexicon|model|tables) \s* "
    )) \w+ (?:[ \t]+ (?:rule|package) \b)?""",
    re.VERBOSE,
)
_HEADING = re.compile(rf"((?:amend|replace|remove)\s+(?:rule|package)(?!\S)|\w*)\s*({_NAME})?")


def parse_recovering(file: File, parser: Lark) -> Tree[Any]:
    """Parse a rule file. Each declaration that cannot be read is a token BROKEN, whose value is a `Broken`."""
    cursor: Any = parser.parse_interactive(file.text, "file")
    errors, is_balanced = 0, True
    while True:
        try:
            tree: Tree[Any] = cursor.resume_parse()
            return tree
        except UnexpectedInput as unexpected:
            error: RuleError | None = explain(unexpected, file, parser)
            at_end = getattr(getattr(unexpected, "token", None), "type", "") == "$END"
            position = len(file.text) if at_end else unexpected.pos_in_stream or 0
        token = Token("BROKEN", "")
        start = _unwind(cursor, token, position)
        packages = [one.start_pos or 0 for one in cursor.parser_state.value_stack if _is_package(one)]
        end, depth = _next_declaration(file.text, start)
        if start == position and file.text[start : start + 1] in "}" and not is_balanced:
            error = None  # This brace, or the lack of one, follows from an earlier error.
        is_balanced &= depth == 0
        errors += 1
        if errors > MAX_ERRORS:
            end, error = len(file.text), Place(file, start, start).error("too many errors; the rest was not read")
        token.value = broken(Place(file, start, start + len(file.text[start:end].rstrip())), error)
        for _ in range(_closed(file.text, packages, start, end, depth)):
            cursor.feed_token(Token("RBRACE", "}", end, end_pos=end))
        cursor.lexer_thread.state.line_ctr.char_pos = end


def broken(at: Place, error: RuleError | None) -> Broken:
    """Return what can still be told of a declaration that cannot be read."""
    heading = _HEADING.match(at.file.text, at.start, at.end)
    assert heading
    return Broken(at, " ".join(heading[1].split()), heading[2] or "", error)


def _unwind(cursor: Any, token: Token, position: int) -> int:
    """Drop the unfinished declaration from the stack, put the token in its place, and return where it began."""
    state = cursor.parser_state
    while True:
        try:
            cursor.feed_token(token)
            return position
        except UnexpectedInput:
            state.state_stack.pop()
            dropped = state.value_stack.pop()
            position = getattr(dropped if isinstance(dropped, Token) else dropped.meta, "start_pos", position)


def _is_package(value: object) -> bool:
    return isinstance(value, Token) and value.type == "PACKAGE"


def _next_declaration(text: str, start: int) -> tuple[int, int]:
    """Return where the next declaration begins, and how many more braces open than close before it."""
    depth, in_class = 0, text.startswith(("class", "amend"), start)
    for found in _LANDMARK.finditer(text, start):
        if found["brace"]:
            depth += 1 if found[0] == "{" else -1
        elif found["head"] and found.start() > start:
            is_subclass = in_class and found[0] == "class" and depth > 0
            if not is_subclass or _outdented(text, found.start(), start):
                return found.start(), depth
    return len(text), depth


def _closed(text: str, packages: list[int], start: int, end: int, depth: int) -> int:
    """Count the packages that end in a skipped stretch. Its braces may be the mistake, so indentation counts first."""
    if end == len(text):
        return len(packages)
    if packages and _starts_line(text, end) and _is_indented(text, start, packages[-1]):
        return sum(_outdented(text, end, package) for package in packages)
    return min(len(packages), max(0, -depth))


def _is_indented(text: str, position: int, package: int) -> bool:
    """Say whether the layout shows a declaration to be inside a package: on its line, or further in on its own."""
    on_same_line = position - _column(text, position) <= package
    return on_same_line or (_starts_line(text, position) and not _outdented(text, position, package))


def _outdented(text: str, position: int, earlier: int) -> bool:
    """Say whether a position starts a line, and no further in than an earlier one."""
    return _starts_line(text, position) and _column(text, position) <= _column(text, earlier)


def _starts_line(text: str, position: int) -> bool:
    return not text[position - _column(text, position) : position].strip()


def _column(text: str, position: int) -> int:
    return position - text.rfind("\n", 0, position) - 1
