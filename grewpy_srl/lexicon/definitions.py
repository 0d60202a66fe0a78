"""The kinds of word list that `define KIND NAME { ... }` can add to. docs/pipeline.md has them in a table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields

from grewpy_srl.errors import did_you_mean
from grewpy_srl.language.syntax import Define, Numbers


class Lists(dict[str, tuple[str, ...]]):
    """Word lists by name. One that was never defined is empty."""

    def __missing__(self, name: str) -> tuple[str, ...]:
        return ()

    def first(self, name: str) -> str | None:
        return next(iter(self[name]), None)


@dataclass
class Definitions:
    """A field for each kind."""

    # Words
    tags: Lists = field(default_factory=Lists)
    form: Lists = field(default_factory=Lists)
    inflection: Lists = field(default_factory=Lists)
    plural: Lists = field(default_factory=Lists)
    prefix: Lists = field(default_factory=Lists)
    ending: Lists = field(default_factory=Lists)
    # Frames
    phrase: Lists = field(default_factory=Lists)
    preposition: Lists = field(default_factory=Lists)
    variants: Lists = field(default_factory=Lists)
    marker: Lists = field(default_factory=Lists)
    claims: Lists = field(default_factory=Lists)
    literal: Lists = field(default_factory=Lists)
    role: Lists = field(default_factory=Lists)
    roles: Lists = field(default_factory=Lists)
    # Selectional restrictions
    restriction: Lists = field(default_factory=Lists)
    needs: Lists = field(default_factory=Lists)
    excludes: Lists = field(default_factory=Lists)
    noun: Lists = field(default_factory=Lists)
    clause: Lists = field(default_factory=Lists)
    # Results
    relations: Lists = field(default_factory=Lists)
    sort: Lists = field(default_factory=Lists)
    predicate: Lists = field(default_factory=Lists)
    propbank: Lists = field(default_factory=Lists)
    function: Lists = field(default_factory=Lists)
    framenet: Lists = field(default_factory=Lists)
    unevoked: Lists = field(default_factory=Lists)
    elements: dict[str, Lists] = field(default_factory=dict)
    """`define Giving Agent { Donor }`: a kind with a capital is a frame of FrameNet."""
    numbers: dict[str, dict[str, str]] = field(default_factory=dict)
    """By roleset, what `numbers` says of each slot and role."""

    @classmethod
    def of(cls, declarations: Iterable[Define | Numbers]) -> Definitions:
        definitions = cls()
        for declaration in declarations:
            if isinstance(declaration, Numbers):
                for roleset in declaration.rolesets:
                    definitions.numbers.setdefault(roleset, {}).update(declaration.numbers)
                continue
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
            if kind in _NAMES and name not in _NAMES[kind]:
                hint = did_you_mean(name, _NAMES[kind]) or "it has " + ", ".join(_NAMES[kind])
                raise declaration.at.error(f"`define {kind}` has no list `{name}`", hint)
        lists: Lists = getattr(self, kind)
        return lists


KINDS = [one.name for one in fields(Definitions) if one.type == "Lists"]
# The kinds whose lists have fixed names.
_NAMES = {
    "tags": ("verb", "base", "plural"),
    "prefix": ("verb",),
    "literal": ("preposition", "copula", "infinitive", "possessive", "pronoun"),
    "roles": ("agentive", "undergoer", "receiver", "path"),
    "relations": ("conjunct", "link", "marker", "clause", "mention"),
    "predicate": ("identity",),
}
