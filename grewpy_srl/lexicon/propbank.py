"""PropBank's rolesets, as the shipped table has them. `propbank_import` makes that table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from grewpy_srl.cache import Memo, cached, loading_digest
from grewpy_srl.language.syntax import File, Place

COLUMNS = ("roleset", "verbs", "nouns", "functions", "markers", "noun markers", "links", "classes", "frames")
POSSESSIVE, INFINITIVE = "'s", "to+"


class Link(NamedTuple):
    """An argument of a roleset is this role of this VerbNet class (by number) or FrameNet frame."""

    number: str
    resource: str
    """`verbnet3.3`, `verbnet3.4` or `FrameNet`."""
    target: str
    role: str
    """In lower case, as PropBank has it."""

    @property
    def is_to_frame(self) -> bool:
        return self.resource == "FrameNet"


class Roleset(NamedTuple):
    """One sense of a verb and its nouns, with its numbered arguments."""

    name: str
    verbs: tuple[str, ...]
    nouns: tuple[str, ...]
    functions: dict[str, str]
    """The function tag (PAG, PPT, GOL, ...) of each numbered argument."""
    markers: dict[str, tuple[str, ...]]
    """The words that introduce each argument of the verb: prepositions, and `to+` for an infinitive."""
    noun_markers: dict[str, tuple[str, ...]]
    """The same for the nouns, with `'s` for a possessive."""
    links: tuple[Link, ...]
    classes: tuple[str, ...]
    """The numbers of its VerbNet classes."""
    frames: tuple[str, ...]

    def to_line(self) -> str:
        cells: list[Iterable[str]] = [
            [self.name],
            (verb.replace(" ", "_") for verb in self.verbs),
            (noun.replace(" ", "_") for noun in self.nouns),
            map("=".join, self.functions.items()),
            *((f"{n}={','.join(words)}" for n, words in one.items()) for one in (self.markers, self.noun_markers)),
            map("/".join, self.links),
            self.classes,
            self.frames,
        ]
        return "\t".join(" ".join(cell) or "-" for cell in cells) + "\n"

    @classmethod
    def from_line(cls, line: str) -> Roleset:
        (name,), verbs, nouns, functions, markers, noun_markers, links, classes, frames = (
            () if cell == "-" else tuple(cell.split()) for cell in line.split("\t")
        )
        return cls(
            name,
            tuple(verb.replace("_", " ") for verb in verbs),
            tuple(noun.replace("_", " ") for noun in nouns),
            {item[0]: item[2:] for item in functions},
            {item[0]: tuple(item[2:].split(",")) for item in markers},
            {item[0]: tuple(item[2:].split(",")) for item in noun_markers},
            tuple(Link(*item.split("/", 3)) for item in links),
            classes,
            frames,
        )


class _Index(NamedTuple):
    starts: dict[str, int]
    """Where each roleset's line starts."""
    aliases: tuple[dict[str, str], dict[str, str]]
    """The rolesets of each verb, and of each noun, joined by tabs: that is quick to get from the cache."""


class PropBank:
    """The rolesets by name, verb and noun. A line of the table is parsed when its roleset is first asked for."""

    def __init__(self, table: File) -> None:
        self.table = table
        self._parsed: Memo[str, Roleset] = Memo(self._parse)
        self._of_word: Memo[tuple[int, str], list[Roleset]] = Memo(self._find)

    def __iter__(self) -> Iterator[Roleset]:
        return map(self._parse, self._index.starts)

    def __contains__(self, name: str) -> bool:
        return name in self._index.starts

    def get(self, name: str) -> Roleset | None:
        return self._parsed[name] if name in self._index.starts else None

    def has_verb(self, verb: str) -> bool:
        return verb.replace(" ", "_") in self._index.aliases[0]

    def of_verb(self, verb: str) -> list[Roleset]:
        """Return a verb's rolesets, first those that are named after it."""
        return self._of_word[0, verb]

    def of_noun(self, noun: str) -> list[Roleset]:
        """Return a noun's rolesets by their numbers: PropBank tends to number the commonest first."""
        return sorted(self._of_word[1, noun], key=lambda roleset: roleset.name.rpartition(".")[2])

    @cached_property
    def expressions(self) -> dict[str, list[str]]:
        """The verbs of several words, by their first."""
        found: dict[str, list[str]] = {}
        for verb in self._index.aliases[0]:
            if "_" in verb:
                found.setdefault(verb.partition("_")[0], []).append(verb.replace("_", " "))
        return found

    @cached_property
    def _index(self) -> _Index:
        return cached(
            f"rolesets {self.table.path}", loading_digest() + self.table.text, lambda: _index(self.table.text)
        )

    def _find(self, key: tuple[int, str]) -> list[Roleset]:
        word = key[1].replace(" ", "_")
        names = filter(None, self._index.aliases[key[0]].get(word, "").split("\t"))
        return [self._parsed[name] for name in sorted(names, key=lambda name: (not name.startswith(word + "."), name))]

    def _parse(self, name: str) -> Roleset:
        start, text = self._index.starts[name], self.table.text
        try:
            return Roleset.from_line(text[start : end if (end := text.find("\n", start)) >= 0 else None])
        except (ValueError, TypeError):
            hint = "make the table again with `grew-srl lexicon propbank`"
            raise Place(self.table, start, start).error("this is not a roleset", hint) from None


def _index(text: str) -> _Index:
    index = _Index({}, ({}, {}))
    for line in list(re.finditer(r"(?m)^[^%\n].*", text))[1:]:
        name, *cells = line[0].split("\t", 3)
        index.starts[name] = line.start()
        for names, words in zip(index.aliases, cells, strict=False):
            for word in words.split() if words != "-" else ():
                names[word] = f"{names[word]}\t{name}" if word in names else name
    return index
