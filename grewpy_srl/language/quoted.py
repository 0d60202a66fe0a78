"""`define sense` and `define numbers`, the forms of `sense` and `numbers` in which each entry is a string."""

from __future__ import annotations

import re

from grewpy_srl.language import syntax as s

_CONDITION = re.compile(r"(!?)([\w:]+)(?:/([\w|]+))?(?:=(\S+))?")


def unquoted(define: s.Define) -> s.Define | s.Sense | s.Numbers:
    """Return what a definition stands for. Those of other kinds are plain lists, and stay as they are."""
    at, kind, names, entries = define
    if kind == "sense":
        return s.Sense(at, names, tuple(_cue(at, text) for text in entries))
    if kind == "numbers":
        return s.Numbers(at, names, tuple(text.partition("=")[::2] for text in entries))
    return define


def _cue(at: s.Place, text: str) -> s.Cue:
    roleset, _, rest = text.partition(":")
    return s.Cue(at, roleset, tuple(_condition(at, word) for word in rest.split()), text)


def _condition(at: s.Place, text: str) -> s.Condition:
    if not (found := _CONDITION.fullmatch(text)):
        raise at.error(f"cannot read the condition `{text}`", "write one such as !obj, obl:to/ing or subj=+human|it")
    types, wanted = (frozenset(part.split("|") if part else ()) for part in found.groups()[2:])
    return s.Condition(found[2], types, wanted, bool(found[1]))
