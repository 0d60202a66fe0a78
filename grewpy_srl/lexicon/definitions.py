"""The kinds of word list that `define KIND NAME { ... }` can add to. docs/pipeline.md has them in a table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from grewpy_srl.errors import did_you_mean
from grewpy_srl.language.syntax import Define


class Lists(dict[str, tuple[str, ...]]):
    """Word lists by name. One that was never defined is empty."""

    def __missing__(self, name: str) -> tuple[str, ...]:
        return ()

    def first(self, name: str) -> str | None:
        return next(iter(self[name]), None)


def _kind(*names: str) -> Any:
    """Declare a kind. If `names` are given, it has no other lists."""
    return field(default_factory=Lists, metadata={"names": names})


@dataclass
class Definitions:
    """A field for each kind."""

    # Words
    tags: Lists = _kind("verb", "base", "plural")
    form: Lists = _kind()
    inflection: Lists = _kind()
    plural: Lists = _kind()
    prefix: Lists = _kind("verb")
    ending: Lists = _kind()
    # Frames
    phrase: Lists = _kind()
    preposition: Lists = _kind()
    variants: Lists = _kind()
    marker: Lists = _kind()
    literal: Lists = _kind("preposition", "copula", "infinitive", "possessive")
    role: Lists = _kind()
    roles: Lists = _kind("agentive")
    # Selectional restrictions
    restriction: Lists = _kind()
    noun: Lists = _kind()
    clause: Lists = _kind()
    # Results
    relations: Lists = _kind("conjunct", "link", "marker", "clause")
    predicate: Lists = _kind("identity")
    propbank: Lists = _kind()
    function: Lists = _kind()
    framenet: Lists = _kind()
    unevoked: Lists = _kind()
    elements: dict[str, Lists] = field(default_factory=dict)
    """`define Giving Agent { Donor }`: a kind with a capital is a frame of FrameNet."""

    @classmethod
    def of(cls, declarations: Iterable[Define]) -> Definitions:
        definitions = cls()
        for declaration in declarations:
            lists = definitions._lists(declaration)
            for name in declaration.names:
                lists[name] += declaration.words
        return definitions

    def common_name(self, role: str) -> str:
        """Return one name for a role that VerbNet's versions call differently."""
        return self.role.first(role) or role

    def _lists(self, declaration: Define) -> Lists:
        kind = declaration.kind
        if kind[0].isupper() and kind.lower() not in KINDS:
            return self.elements.setdefault(kind, Lists())
        if kind not in KINDS:
            hint = did_you_mean(kind, KINDS) or "the kinds are " + ", ".join(KINDS)
            raise declaration.at.error(f"there is no kind of definition `{kind}`", hint)
        for name in declaration.names:
            if KINDS[kind] and name not in KINDS[kind]:
                hint = did_you_mean(name, KINDS[kind]) or "it has " + ", ".join(KINDS[kind])
                raise declaration.at.error(f"`define {kind}` has no list `{name}`", hint)
        lists: Lists = getattr(self, kind)
        return lists


KINDS: dict[str, tuple[str, ...]] = {one.name: one.metadata["names"] for one in fields(Definitions) if one.metadata}
