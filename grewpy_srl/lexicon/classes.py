"""Verb classes. Those in a `lexicon` folder are parsed only when one of their verbs is met."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from grewpy_srl.cache import Memo, cached, digest, loading_digest
from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language import syntax as s
from grewpy_srl.language.loader import Loader
from grewpy_srl.lexicon.definitions import Definitions

# Enough of the grammar to index a file without parsing it. It may find too much, but never too little.
_STRING = r'"(?:[^"\\]|\\.)*"'
_NOISE = re.compile(rf"(\((?:\s*{_STRING}\s*,?)+\))|({_STRING})|%.*")
_CLASS = re.compile(r"\bclass\s+([\w.'-]+)")
_MEMBERS = re.compile(r"\bmembers\s*\{([^}]*)")
_FIRST_WORD = re.compile(r'(?:^|,)[\s"]*([^\s,"_-]+)')


@dataclass(eq=False)
class VerbClass:
    name: str
    at: s.Place
    parent: VerbClass | None
    members: dict[str, s.Member] = field(default_factory=dict)
    roles: dict[str, s.Restriction | None] = field(default_factory=dict)
    frames: list[s.Frame] = field(default_factory=list)
    """With those inherited, as `roles` is."""
    preferred: dict[str, int] = field(default_factory=dict)
    """For each verb that prefers this class, the rank of that declaration; the last one read wins."""
    never_had: list[tuple[s.Place, str]] = field(default_factory=list)
    """Verbs that a correction removes in vain: a slip, unless it was written for another VerbNet."""

    @property
    def lineage(self) -> list[VerbClass]:
        """This class, its parent, and so on up."""
        return [self, *self.parent.lineage] if self.parent else [self]

    @cached_property
    def top(self) -> VerbClass:
        return self.lineage[-1]

    @cached_property
    def by_first_word(self) -> dict[str, list[s.Member]]:
        members: dict[str, list[s.Member]] = {}
        for lemma, member in self.members.items():
            members.setdefault(_first_word(lemma), []).append(member)
        return members

    @property
    def number(self) -> str:
        """`13.1-1` for `give-13.1-1`."""
        return class_number(self.name)


def class_number(name: str) -> str:
    return re.sub(r"^\D*-(?=\d)", "", name)


@lru_cache(maxsize=4096)
def top_number(name: str) -> str:
    """`13.1` for `give-13.1-1`, and for `13.1-1`."""
    return class_number(name).partition("-")[0]


class Entry(NamedTuple):
    """A verb, of one word or more, in one of its classes."""

    verb_class: VerbClass
    member: s.Member


class _Part(NamedTuple):
    declaration: s.Class
    parent: str | None
    rank: int


class Lexicon:
    """The verb classes and the definitions of a pipeline."""

    def __init__(self, declarations: Iterable[s.LexiconDeclaration], loader: Loader, folder: str | None = None) -> None:
        """`folder` takes the place of the folders that the rules name."""
        self._loader = loader
        self.skipped: list[s.Class] = []
        """The corrections whose class this lexicon does not have."""
        self._added_to: dict[str, list[str]] = {}
        """By a verb's first word, the classes that rule files put it in."""
        self._in_file: dict[str, dict[str, list[_Part]]] = {}
        self._added: dict[str, list[_Part]] = {}
        self._classes: dict[str, VerbClass | None] = {}
        self._entries: Memo[str, list[Entry]] = Memo(self._find_entries)
        declarations = list(declarations)
        self.definitions = Definitions.of(one for one in declarations if isinstance(one, s.Define | s.Numbers))
        links = [one for one in declarations if isinstance(one, s.Link) and one.kind == "lexicon"]
        folders = [loader.read_folder(folder)] if folder else [loader.read_folder(link.path, link.at) for link in links]
        self._files = [file for found in folders for file in found]
        texts, paths = [file.text for file in self._files], [found[0].path for found in folders]
        self._home, self._index = cached(f"lexicon {paths}", digest(loading_digest(), *texts), lambda: _scan(texts))
        for rank, one in enumerate(declarations, 1):
            if isinstance(one, s.Class):
                self._correct(one, rank)

    @cached_property
    def class_names(self) -> list[str]:
        return sorted({*self._home, *self._added})

    def entries(self, verb: str) -> list[Entry]:
        """Return the entries whose first word is this one."""
        return self._entries[_first_word(verb)]

    def _find_entries(self, first: str) -> list[Entry]:
        listed = (name for home in self._index.get(first, ()) for name in self._parts_in(self._files[home]))
        names = [*listed, *self._added_to.get(first, ())]
        classes = filter(None, map(self.get, dict.fromkeys(names)))
        return [Entry(one, member) for one in classes for member in one.by_first_word.get(first, ())]

    def get(self, name: str) -> VerbClass | None:
        if name not in self._classes:
            self._classes[name] = self._build(name)
        return self._classes[name]

    def numbered(self, number: str) -> VerbClass | None:
        """Return the class with a number such as `13.1-1`."""
        return self.get(self._names_by_number[number]) if number in self._names_by_number else None

    @cached_property
    def _names_by_number(self) -> dict[str, str]:
        return {class_number(name): name for name in self.class_names}

    def classes(self) -> list[VerbClass]:
        """Return every class and subclass. This reads the whole lexicon, which labelling never needs."""
        return list(filter(None, map(self.get, self.class_names)))

    def is_generated(self, name: str) -> bool:
        """Whether a class comes from a lexicon folder."""
        return name in self._home

    def unknown_class(self, declaration: s.Class) -> RuleError:
        hint = did_you_mean(declaration.names[0], self.class_names) or "to add a class, write `class`"
        return declaration.at.error(f"the lexicon has no class `{declaration.names[0]}`", hint)

    def _correct(self, declaration: s.Class, rank: int) -> None:
        names = declaration.names
        if declaration.kind != "class":
            names = tuple(name for name in names if name in self._home or name in self._added)
        if not names:
            self.skipped.append(declaration)
        for own in names:
            for name, part in _flatten(declaration, own, None, rank):
                self._added.setdefault(name, []).append(part)
                for member in part.declaration.members:
                    self._added_to.setdefault(_first_word(member.lemma), []).append(name)

    def _parts_in(self, file: s.File) -> dict[str, list[_Part]]:
        if file.path not in self._in_file:
            parts: dict[str, list[_Part]] = {}
            declarations = self._loader.declarations(file)
            self._loader.report(one.error for one in s.walk(declarations) if isinstance(one, s.Broken) and one.error)
            for declaration in (one for one in declarations if not isinstance(one, s.Broken)):
                if not isinstance(declaration, s.Class) or declaration.kind != "class":
                    raise declaration.at.error("a lexicon folder holds only classes", "move this to a rule file")
                for name, part in _flatten(declaration, declaration.names[0], None, 0):
                    parts.setdefault(name, []).append(part)
            self._in_file[file.path] = parts
        return self._in_file[file.path]

    def _build(self, name: str) -> VerbClass | None:
        own = self._parts_in(self._files[self._home[name]]).get(name, []) if name in self._home else []
        parts = own + self._added.get(name, [])
        if not parts or parts[0].parent == name:
            return None
        parent = self.get(parts[0].parent) if parts[0].parent else None
        result = None
        for declaration, _, rank in parts:
            if declaration.kind == "remove" or (parts[0].parent and parent is None):
                result = None
                continue
            result = result or VerbClass(name, declaration.at, parent)
            if parent and not result.roles and not result.frames:
                result.roles, result.frames = dict(parent.roles), list(parent.frames)
            _apply(declaration, result, rank)
        return result


def _scan(texts: list[str]) -> tuple[dict[str, int], dict[str, list[int]]]:
    """Return the number of the file that has each class, and those of the files that have a verb, by its first word."""
    home: dict[str, int] = {}
    index: dict[str, list[int]] = {}
    for number, whole in enumerate(texts):
        text = _NOISE.sub(r"\2", whole)
        home.update(dict.fromkeys(_CLASS.findall(text), number))
        for word in dict.fromkeys(_FIRST_WORD.findall(",".join(_MEMBERS.findall(text)).lower())):
            index.setdefault(word, []).append(number)
    return home, index


def _apply(declaration: s.Class, target: VerbClass, rank: int) -> None:
    for removed in declaration.removed:
        if isinstance(removed, s.Member):
            if target.members.pop(removed.lemma, None) is None:
                target.never_had.append((declaration.at, removed.lemma))
        else:
            target.frames = [frame for frame in target.frames if _outline(frame) != _outline(removed)]
    for member in declaration.members:
        earlier = target.members.get(member.lemma)
        target.members[member.lemma] = member._replace(senses=earlier.senses + member.senses) if earlier else member
    target.roles.update(declaration.roles)
    target.frames += declaration.frames
    target.preferred.update(dict.fromkeys(declaration.preferred, rank + 1))


def _outline(frame: s.Frame) -> list[object]:
    """What must agree for `remove frame` to take a frame: all but the signs and restrictions of its phrases."""
    return [element[:2] if isinstance(element, s.Phrase) else element for element in frame.elements]


def _flatten(declaration: s.Class, name: str, parent: str | None, rank: int) -> Iterator[tuple[str, _Part]]:
    yield name, _Part(declaration, parent, rank)
    for subclass in declaration.subclasses:
        yield from _flatten(subclass, subclass.names[0], name, rank)


def _first_word(lemma: str) -> str:
    return lemma.replace("-", " ").partition(" ")[0]
