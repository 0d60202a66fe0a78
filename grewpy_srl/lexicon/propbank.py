"""PropBank's rolesets, as the shipped table has them. `propbank_import` makes that table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from grewpy_srl.cache import Memo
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


class PropBank:
    """The rolesets by name, verb and noun. A line of the table is parsed when its roleset is first asked for."""

    def __init__(self, table: File) -> None:
        self.table = table
        self._parsed: Memo[str, Roleset] = Memo(self._parse)
        self._of_word: Memo[tuple[int, str], list[Roleset]] = Memo(self._find)

    def __iter__(self) -> Iterator[Roleset]:
        return map(self._parse, self._lines)

    def __contains__(self, name: str) -> bool:
        return name in self._lines

    def get(self, name: str) -> Roleset | None:
        return self._parsed[name] if name in self._lines else None

    def has_verb(self, verb: str) -> bool:
        return verb.replace(" ", "_") in self._aliases[0]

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
        for verb in self._aliases[0]:
            if "_" in verb:
                found.setdefault(verb.partition("_")[0], []).append(verb.replace("_", " "))
        return found

    @cached_property
    def _lines(self) -> dict[str, str]:
        lines = [line for line in self.table.text.splitlines() if line[:1] not in "%"][1:]
        return {line[: line.find("\t")]: line for line in lines}

    @cached_property
    def _aliases(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        verbs: dict[str, list[str]] = {}
        nouns: dict[str, list[str]] = {}
        for name, line in self._lines.items():
            cells = line.split("\t", 3)
            for index, words in zip((verbs, nouns), cells[1:3], strict=False):
                for word in words.split() if words != "-" else ():
                    index.setdefault(word, []).append(name)
        return verbs, nouns

    def _find(self, key: tuple[int, str]) -> list[Roleset]:
        word = key[1].replace(" ", "_")
        names = self._aliases[key[0]].get(word, ())
        return [self._parsed[name] for name in sorted(names, key=lambda name: (not name.startswith(word + "."), name))]

    def _parse(self, name: str) -> Roleset:
        try:
            return Roleset.from_line(self._lines[name])
        except (ValueError, TypeError):
            start = self.table.text.index(self._lines[name])
            hint = "make the table again with `grew-srl lexicon propbank`"
            raise Place(self.table, start, start).error("this is not a roleset", hint) from None
