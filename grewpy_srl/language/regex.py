"""Grew's two dialects of regular expression, in terms of Python's."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache

# Grew's automata take linear time. `re` backtracks without end on expressions as ordinary as `(\w+ ?)+`;
# `regex` copes with those, and can give up on the rest.
MAX_SECONDS = 2
# `regex` writes counted repeats out when it compiles them.
MAX_UNROLLED = 100_000
_REPEAT_TOKEN = re.compile(r"\(\?#[^)]*\)|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(?P<least>[0-9]+)[0-9,]*\}|\S", re.DOTALL)
# Characters and classes that both libraries read alike, and groups that are not repeated.
_PLAIN = re.compile(
    r"(?:\(\?i\))?(?:(?:[\w:'/ ,.-]|\\[sdw./]|\[\^?(?:\w-\w|[\w:'/ ,.]|\\/)+\])[*+?]?|[(|)])*", re.ASCII
)
_SHORT_VALUE, _FEW_REPEATS, _FEW_CHOICES = 30, 3, 8
_STR_TOKEN = re.compile(r"\\.|\[\^?\]?[^\]]*\]|.", re.DOTALL)
_POSIX = {"alpha": "A-Za-z", "digit": "0-9", "alnum": "A-Za-z0-9", "upper": "A-Z", "lower": "a-z", "space": r"\s"}
_POSIX |= {"punct": r"!-/:-@\[-`{-~", "xdigit": "0-9A-Fa-f", "word": r"\w", "blank": r" \t", "print": " -~"}
_POSIX |= {"graph": "!-~", "ascii": r"\x00-\x7f", "cntrl": r"\x00-\x1f\x7f"}
_PERL_TOKEN = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|$)|\[:(?P<other>\^?)(?P<posix>\w+):\]|\\[wdsWDS]-|\\.|(?P<brace>\{)(?![0-9,]+\})"
)


def from_str_dialect(text: str) -> str:
    """Translate `re"..."`, where only a backslash makes `(`, `)` and `|` operators."""
    parts: list[str] = []
    for token in _STR_TOKEN.findall(text):
        if token in (r"\(", r"\)", r"\|"):
            parts.append(token[1])
        elif token[0] == "\\":
            parts.append(token if token[-1] in "b123456789" else re.escape(token[-1]))
        elif token[0] == "[" and len(token) > 1:
            parts.append("[" + re.sub(r"[\\\[&~|]", r"\\\g<0>", token[1:]))
        elif token in "*+?" and (not parts or parts[-1] in ("(", "|", "^")):
            parts.append(re.escape(token))
        elif token in "*+?" and parts[-1] in ("*", "+", "?"):
            parts[-1] = token if token == parts[-1] else "*"
        else:
            parts.append(token if token in ".*+?^$[" else re.escape(token))
    return "".join(parts)


def has_literal_bar(source: str) -> bool:
    """Say whether a translated expression asks for the character `|` outside a class."""
    return any(token[0] == r"\|" for token in _REPEAT_TOKEN.finditer(source))


def from_perl_dialect(text: str, ignore_case: bool) -> str:
    """Translate `/.../`."""
    return ("(?i)" if ignore_case else "") + _PERL_TOKEN.sub(_from_perl_token, text)


def _from_perl_token(token: re.Match[str]) -> str:
    if token["quoted"] is not None:
        return re.escape(token["quoted"])
    if token["brace"]:  # `regex` would read `a{e}` as fuzzy matching
        return r"\{"
    if members := _POSIX.get(token["posix"]):
        others = (rf"\x{byte:02x}" for byte in range(256) if not re.match(f"[{members}]", chr(byte), re.ASCII))
        return "".join(others) if token["other"] else members
    return r"\Z" if token[0] == r"\z" else re.sub(r"(?<=\w)-$", r"\\-", token[0])


def unrolled_size(source: str) -> int:
    """Count the items of an expression with its repeats written out: `a{2,}b` is `aaa*b`, and has four."""
    groups = [[0]]  # the size of each item so far, in each group that is open
    for token in _REPEAT_TOKEN.finditer(source):
        if token["least"]:
            groups[-1][-1] *= int(token["least"]) + 1
        elif token[0] == "(":
            groups.append([0])
        elif token[0] == ")" and len(groups) > 1:
            size = sum(groups.pop())
            groups[-1].append(max(1, size))
        elif token[0] == "+":
            groups[-1][-1] *= 2
        elif not token[0].startswith("(?#"):
            groups[-1].append(1)
    return sum(map(sum, groups))


def matcher(source: str) -> Callable[[str], bool]:
    """Return a test of whole values, which raises `TimeoutError` if one takes too long.

    As in Grew, an ASCII expression sees a value's UTF-8 bytes. One that itself holds other letters sees
    characters, since on bytes `[éè]` could never match what it says.
    """
    is_small = sum(map(source.count, "*+")) <= _FEW_REPEATS and sum(map(source.count, "?|")) <= _FEW_CHOICES
    if is_small and _PLAIN.fullmatch(source):
        # On a short value `re` cannot take long over these, and it spares most runs the import of `regex`.
        with suppress(re.error):
            quick, timed = re.compile(source.encode()).fullmatch, cache(lambda: _timed_matcher(source))
            return lambda value: (
                bool(quick(value.encode("utf-8", "surrogatepass"))) if len(value) <= _SHORT_VALUE else timed()(value)
            )
    return _timed_matcher(source)


def _timed_matcher(source: str) -> Callable[[str], bool]:
    import regex

    try:
        if source.isascii():
            on_bytes = regex.compile(source.encode()).fullmatch
            return lambda value: on_bytes(value.encode("utf-8", "surrogatepass"), timeout=MAX_SECONDS) is not None
        on_text = regex.compile(source).fullmatch
    except regex.error as error:
        raise ValueError(error) from None
    return lambda value: on_text(value, timeout=MAX_SECONDS) is not None
