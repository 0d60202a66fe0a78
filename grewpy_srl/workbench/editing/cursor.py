"""What kind of word stands at the cursor. The text is half-written, so this goes by what precedes, with no parse."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from grewpy_srl.language.syntax import File, Place


class Kind(Enum):
    """What a word names."""

    NOTHING = auto()
    KEYWORD = auto()
    FILE = auto()
    SET = auto()
    PATTERN = auto()
    TABLE = auto()
    LABEL = auto()
    FEATURE = auto()
    VALUE = auto()
    ROLE = auto()
    CLASS = auto()
    VERB = auto()
    RULE = auto()
    DECLARED = auto()
    """A rule or a case, in its own heading."""


class Word(NamedTuple):
    """A word, which may be unfinished or empty."""

    kind: Kind
    at: Place
    owner: str = ""
    """The feature of a value; what stands before the dot of a feature; the `-[` before a set; the keyword before the
    name in a change; else the block."""

    @property
    def set_kind(self) -> str:
        """The kind of set that can stand here."""
        return "labels" if self.owner in ("-[", "=[", "labels") else "words"


_NAME, _LABEL, _DOTTED, _QUOTED = r"[\w'$-]*", r"[\w:/@$.'-]*", r"[\w.'-]*", r'[^"\n]*'
_VALUE = r"""(?P<owner>\w+) \s* (?:=|<>) \s* (?: (?:"[^"\n]*"|[\w@'$-]+) \s*\|\s* )*"""
_CLAUSES, _VERBS = "pattern or with without global commands has lacks", "members prefer only words"
# The kind, the blocks that it stands in (any, if none is given), the text before it, and its own spelling.
_CONTEXTS = [
    (Kind.FILE, "", r'\b(?:include|import|from|model) \s* "', _QUOTED),
    (Kind.SET, _CLAUSES, r"(?P<owner>[-=]\[) [^\]\n]* (?<!\w) @", _NAME),
    (Kind.LABEL, "labels", r"[{,] \s* (?!@)", _LABEL),
    (Kind.LABEL, _CLAUSES, r"[-=]\[ \^? (?:[^\]\n=]*\|)? \s*", _LABEL),
    (Kind.NOTHING, _CLAUSES, r"[-=]\[ [^\]\n]*", ""),
    (Kind.SET, "", "@", _NAME),
    (Kind.VALUE, _CLAUSES, _VALUE + '"', _QUOTED),
    (Kind.FEATURE, _CLAUSES, r"(?P<owner>\w+) \.", _NAME),
    (Kind.NOTHING, _CLAUSES, r"\w \s* \( [\w\s,'$-]*", ""),
    (Kind.FEATURE, _CLAUSES, r"[\[,] \s* !? \s*", _NAME),
    (Kind.VALUE, _CLAUSES, _VALUE, _NAME),
    (Kind.RULE, "package", r"\b(?:amend|replace|remove) \s+ (?P<owner>rule|package) \s+", _DOTTED),
    (Kind.DECLARED, "package rule", r"\b(?:rule|case) [ ]+", _NAME),
    (Kind.KEYWORD, "package", r"\b(?P<owner>replace|remove) [ ]+", r"\w*"),
    (Kind.CLASS, "", r"\b(?:amend|class) \s+ (?:[\w.'-]+ \s*\|\s*)*", _DOTTED),
    (Kind.ROLE, "frame", r"\b[A-Z]+\.", _NAME),
    (Kind.ROLE, "roles", r"(?: [{,] \s* | :.*[ ] )", _NAME),
    (Kind.VERB, _VERBS, r'[{,] \s* "', _QUOTED),
    (Kind.VERB, _VERBS, r"[{,] \s*", _NAME),
    (Kind.SET, "", r"\b(?P<owner>words|labels) [ ]+", _NAME),
    (Kind.PATTERN, "pattern or with without", r"[{;] \s* !? \s*", _NAME),
    (Kind.PATTERN, "package", r"\bpattern [ ]+", _NAME),
    (Kind.TABLE, "package", r"\btable [ ]+", _NAME),
    (Kind.RULE, "strat leaves", r"[\s{(,]", _DOTTED),
    (Kind.KEYWORD, "", r"(?: ^ | [{};] ) \s*", r"\w*"),
]
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|%.*')
_NAMED_BLOCKS = "rule|case|strat|package|class|amend|words|labels|pattern|define|sense|numbers"
_BRACE = re.compile(rf"\b(?!amend\s+rule\s+\w)({_NAMED_BLOCKS})[ \t][^{{}}\n]*\s*\{{|\b(\w+)\s*\{{|[{{}}]")
_LOOK_BACK = 400


def word_at(file: File, offset: int, in_samples: bool = False) -> Word:
    """Return the word that the cursor is in, or at the end of."""
    nothing = Word(Kind.NOTHING, Place(file, offset, offset))
    line = file.text[file.text.rfind("\n", 0, offset) + 1 : offset]
    if any(not found[1] for found in _STRING_OR_COMMENT.finditer(line)):
        return nothing
    if in_samples:
        before, block = line, keyword[1] if (keyword := re.match(r"\s*(\w+)\s", line)) else "samples"
    else:
        before = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", file.text[:offset])
        block = _innermost_block(before)
    for kind, blocks, preceding, spelling in _CONTEXTS:
        if not blocks or block in blocks.split():
            pattern = re.compile(rf"{preceding} (?P<word>{spelling}) \Z", re.VERBOSE | re.MULTILINE)
            if found := pattern.search(before, max(0, len(before) - _LOOK_BACK)):
                rest = re.compile(spelling).match(file.text, offset)
                at = Place(file, offset - len(found["word"]), rest.end() if rest else offset)
                if kind in (Kind.PATTERN, Kind.VALUE) and file.text.startswith(".", at.end):
                    return Word(Kind.TABLE, at)
                return Word(kind, at, found.groupdict().get("owner", block))
    return nothing


def _innermost_block(before: str) -> str:
    """Return the keyword of the last brace that is still open."""
    blocks = []
    for found in _BRACE.finditer(_STRING_OR_COMMENT.sub('""', before)):
        if found[0] != "}":
            blocks.append(found[1] or found[2] or "?")
        elif blocks:
            blocks.pop()
    return blocks[-1] if blocks else "package"
