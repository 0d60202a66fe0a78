"""Grew's two dialects of regular expression, in terms of Python's."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable

from grewpy_srl.language.syntax import Regex

_STR_TOKEN = re.compile(r"\\.|\[\^?\]?[^\]]*\]|.", re.DOTALL)
_POSIX = {"alpha": "A-Za-z", "digit": "0-9", "alnum": "A-Za-z0-9", "upper": "A-Z", "lower": "a-z", "space": r"\s"}
_POSIX |= {"punct": r"!-/:-@\[-`{-~", "xdigit": "0-9A-Fa-f", "word": r"\w", "blank": r" \t", "print": " -~"}
_POSIX |= {"graph": "!-~", "ascii": r"\x00-\x7f", "cntrl": r"\x00-\x1f\x7f"}
_PERL_TOKEN = re.compile(r"\\Q(?P<quoted>.*?)(?:\\E|$)|\[:(?P<other>\^?)(?P<posix>\w+):\]|\\[wdsWDS]-|\\.")


def from_str_dialect(text: str) -> Regex:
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
    return Regex("".join(parts))


def from_perl_dialect(text: str, ignore_case: bool) -> Regex:
    return Regex("(?i)" * ignore_case + _PERL_TOKEN.sub(_from_perl_token, text))


def _from_perl_token(token: re.Match[str]) -> str:
    if token["quoted"] is not None:
        return re.escape(token["quoted"])
    if members := _POSIX.get(token["posix"]):
        others = (rf"\x{byte:02x}" for byte in range(256) if not re.match(f"[{members}]", chr(byte), re.ASCII))
        return "".join(others) if token["other"] else members
    return r"\Z" if token[0] == r"\z" else re.sub(r"(?<=\w)-$", r"\\-", token[0])


def matcher(regex: Regex) -> Callable[[str], bool]:
    """Return a test of whole values.

    As in Grew, an ASCII expression sees a value's UTF-8 bytes. One that itself holds other letters sees
    characters, since on bytes `[éè]` could never match what it says.
    """
    with warnings.catch_warnings(action="ignore"):
        if regex.source.isascii():
            on_bytes = re.compile(regex.source.encode()).fullmatch
            return lambda value: on_bytes(value.encode("utf-8", "surrogatepass")) is not None
        on_text = re.compile(regex.source).fullmatch
    return lambda value: on_text(value) is not None
