"""The declarations of a file, as a tree of headings."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from grewpy_srl.language import syntax as s


class Heading(NamedTuple):
    """A declaration: its keyword, its name, all of its text, and those inside it."""

    keyword: str
    name: str
    at: s.Place
    children: tuple[Heading, ...] = ()


def outline(declarations: Iterable[s.Declaration]) -> list[Heading]:
    """Return the headings of some declarations. A broken one has a heading too, if its name can be told."""
    return [heading for heading in map(_heading, declarations) if heading.name.strip()]


def outline_of_samples(file: s.File) -> list[Heading]:
    """Return a heading for each sample: its tree, without relations and tags."""
    return [
        Heading("sample", " ".join(words), s.Place(file, *line.span()))
        for line in re.finditer(r"^[ \t]*sample[ \t](.*)", file.text, re.MULTILINE)
        if (words := re.sub(r"[^\s()]*\(|\)|/[^\s()]*", " ", line[1]).split())
    ]


def _heading(one: s.Declaration) -> Heading:
    match one:
        case s.Package():
            return Heading("package", one.name, one.at, tuple(outline(one.declarations)))
        case s.Class():
            return Heading(one.kind, " | ".join(one.names), one.at, tuple(outline(one.subclasses)))
        case s.Define():
            return Heading("define", f"{one.kind} {' | '.join(one.names)}", one.at)
        case s.Sense():
            return Heading("sense", " | ".join(one.verbs), one.at)
        case s.Numbers():
            return Heading("numbers", " | ".join(one.rolesets), one.at)
        case s.Link():
            return Heading(one.kind, one.path, one.at)
        case s.Broken():
            return Heading(one.keyword, one.name, one.at)
        case s.Rule():
            return Heading("rule", one.name, one.at, tuple(Heading("case", case.name, case.at) for case in one.cases))
        case s.RuleChange():
            cases = one.body.cases if one.body else ()
            return Heading(one.keyword, one.name, one.at, tuple(Heading("case", case.name, case.at) for case in cases))
        case s.WordSet():
            return Heading(one.keyword, one.name, one.at)
    return Heading({s.Strat: "strat", s.NamedPattern: "pattern", s.LexiconPart: "table"}[type(one)], one.name, one.at)
