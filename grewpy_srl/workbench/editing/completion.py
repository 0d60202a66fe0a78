"""The words that can stand at the cursor."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from grewpy_srl.graph.features import COLUMN_FEATURES
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.language.builder import ARITY
from grewpy_srl.language.packages import Package
from grewpy_srl.workbench import known
from grewpy_srl.workbench.editing.cursor import Kind, Word
from grewpy_srl.workbench.editing.glossary import explain, glossary
from grewpy_srl.workbench.editing.index import Index
from grewpy_srl.workbench.samples import KEYWORDS

_BLOCKS = "pattern with without global commands"
_CLASS_PARTS = "members roles frame class prefer remove only means"
_KEYWORDS = {
    "package": "rule package strat words labels pattern or table include import "
    "class amend replace remove define sense numbers language",
    "replace": "rule",
    "remove": "rule package class",
    "rule": f"{_BLOCKS} case else",
    "case": _BLOCKS,
    "else": _BLOCKS,
    "commands": "add_edge del_edge shift shift_in shift_out add_node del_node del_feat append_feats prepend_feats "
    "unorder insert move_edge",
    "class": _CLASS_PARTS,
    "amend": _CLASS_PARTS,
    "samples": " ".join(KEYWORDS),
}


class Completion(NamedTuple):
    """A word to offer, as it must be spelled there, and what it means, in Markdown."""

    text: str
    spelling: str
    kind: Kind
    meaning: str = ""


def completions(word: Word, index: Index) -> list[Completion]:
    """Return all the words of the right kind. Editors narrow them down to what has been typed."""
    is_explained = word.kind in (Kind.LABEL, Kind.FEATURE, Kind.VALUE)
    return [
        Completion(name, _spelling(name, word), word.kind, "\n\n".join(explain(name)) if is_explained else "")
        for name in sorted(set(_names(word, index)))
    ]


def _spelling(name: str, word: Word) -> str:
    is_quoted = word.at.file.text[word.at.start - 1 : word.at.start] == '"'
    needs_quotes = word.kind == Kind.VALUE and not is_quoted and not re.fullmatch(r"\w+", name, re.ASCII)
    return json.dumps(name, ensure_ascii=False) if needs_quotes else name


def _names(word: Word, index: Index) -> Iterable[str]:
    match word.kind, word.owner:
        case Kind.KEYWORD, block:
            return _KEYWORDS.get(block, "").split()
        case Kind.SET, _:
            return [one.name for one in index.rules.tree.word_sets if one.keyword == word.set_kind]
        case Kind.PATTERN, _:
            return [one.name for one in index.rules.tree.patterns]
        case Kind.TABLE, _:
            return index.rules.shared.tables
        case Kind.FEATURE, table if table in index.rules.shared.tables:
            return index.rules.shared.tables[table].fields
        case Kind.LABEL, _:
            universal = known.RELATIONS & glossary().keys() if index.rules.config.name == "ud" else ()
            return [*index.labels, *universal]
        case Kind.FEATURE, _:
            return [
                *index.features,
                *COLUMN_FEATURES,
                *known.VALUES,
                *((v.CLASS, v.SENSE, v.PREDICATE_KIND) if index.labeller else ()),
            ]
        case Kind.ROLE, _:
            return index.roles
        case Kind.CLASS, "package" if word.at.file.text[: word.at.start].rstrip().endswith("amend"):
            return ["rule", *(one.name for one in index.classes)]
        case (Kind.CLASS, _) | (Kind.VALUE, v.CLASS):
            return [one.name for one in index.classes]
        case Kind.VALUE, "upos":
            return known.UNIVERSAL_TAGS
        case Kind.VALUE, feature:
            return [*index.values.get(feature, ()), *known.VALUES.get(feature, ())]
        case Kind.RULE, "leaves":
            return [name.rpartition(".")[2] for name in index.rules.names]
        case Kind.RULE, "rule" | "package" as keyword:
            return index.changeable(keyword)
        case Kind.RULE, _:
            return [*ARITY, "Empty", *_visible(index.package_at(word.at), index)]
    return ()


def _visible(package: Package, index: Index) -> list[str]:
    """Return the names that a strategy in a package can use, each spelled from the nearest package that holds it."""
    prefixes, names = [], index.rules.names
    while package.parent:
        prefixes.append(package.path_of(""))
        package = package.parent
    return [name.removeprefix(next(filter(name.startswith, prefixes), "")) for name in names]
