"""What a user's files do to declarations that stand elsewhere: changes to rules, and additions to what rules share."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import RuleError
from grewpy_srl.language import syntax as s
from grewpy_srl.language.expansion import Shared, key_of
from grewpy_srl.language.names import Scope, all_blocks, mentions
from grewpy_srl.language.renaming import as_written
from grewpy_srl.resources import is_shipped

_KINDS = {"words": "word set", "labels": "label set"}
_RULES_SHOWN = 3


@dataclass(frozen=True)
class Edit:
    """One thing that was done to a rule from outside it."""

    rule: str
    """Or the package that was removed."""
    what: str
    """`amended`, `replaced`, `removed`, or for example "uses the word set `speech`, added to"."""
    file: str
    line: int

    def concerns(self, rule: str) -> bool:
        """Say whether this was done to a rule, or to the one that it is a case of."""
        return self.rule in (rule, rule.rpartition(".")[0])


class Addition(NamedTuple):
    """A set, a named pattern or a table that has the name of one in an earlier file."""

    own: Shared
    first: Shared

    @property
    def subject(self) -> str:
        kind, name = key_of(self.own)
        return f"the {_KINDS.get(kind, kind)} `{name}`"


def additions(rules: RuleSet) -> list[Addition]:
    """Return those that users made."""
    tree, firsts = rules.tree, dict[tuple[str, str], Shared]()
    declared: list[Shared] = [*tree.word_sets, *tree.patterns, *tree.tables]
    pairs = (Addition(one, firsts.setdefault(key_of(one), one)) for one in declared)
    return [
        one for one in pairs if one.own.at.file.path != one.first.at.file.path and not is_shipped(one.own.at.file.path)
    ]


def edits_of(rules: RuleSet, name: str) -> list[Edit]:
    """Return the changes that make a rule what it is."""
    return [_edit(name, change.done, change.at) for change in rules.tree.changes.of(name)]


def edits(rules: RuleSet, fired: Collection[str]) -> list[Edit]:
    """Return all changes to rules, and the additions that bear on the rules of other files which fired."""
    made = rules.tree.changes.made
    found = list(dict.fromkeys(_edit(one.name if one.of_package else name, one.done, one.at) for one, name, _ in made))
    for one in additions(rules):
        users = (name for name in _users(rules, one) if name in fired)
        found += (_edit(name, f"uses {one.subject}, added to", one.own.at) for name in users)
    return found


def notes_on_additions(rules: RuleSet) -> Iterator[RuleError]:
    """A name that was meant to be new would change other rules in silence."""
    for one in additions(rules):
        users = _users(rules, one)
        more = f" and {len(users) - _RULES_SHOWN} more" if len(users) > _RULES_SHOWN else ""
        effect = f", and so changes {', '.join(users[:_RULES_SHOWN])}{more}" if users else ""
        at = one.own.at._replace(end=one.own.at.start + one.own.at.text.index(one.own.name, len(key_of(one.own)[0])))
        at = at._replace(start=at.end, end=at.end + len(one.own.name))
        yield at.error(f"this adds to {one.subject} of {one.first.at}{effect}", "to keep yours apart, rename it")


def doubtful_changes(rules: RuleSet) -> Iterator[RuleError]:
    """Yield the changes that a later one undoes, and the blocks of amendments that say nothing of the match."""
    changes = rules.tree.changes
    for change, name, _ in changes.made:
        if change.kind != "remove" and change not in (later := changes.of(name)):
            yield change.name_at.error(f"this has no effect: the rule is {later[0].done} at {later[0].at}")
    for name, rule in rules.rules.items():
        for change in (one for one in changes.of(name) if one.kind == "amend"):
            yield from _unconnected(rule.syntax.request, change)


def _unconnected(request: s.Request, change: s.RuleChange) -> Iterator[RuleError]:
    """`without { Verb [lemma=promise] }`, where the rule says `V`, would look at every word of the sentence."""
    scope = Scope().extended(request.clauses)
    theirs = Scope().extended(one for one in request.clauses if not change.at.contains(one.at)).nodes
    hint = "the rule's nodes are " + ", ".join(map(as_written, theirs))
    added = tuple(one for one in request.clauses if change.at.contains(one.at))
    blocks = [block for block in request.filters if block.origin == "block" and change.at.contains(block.at)]
    for block in (*blocks, *([s.Filter(added[0].at, False, added)] if added else ())):
        names = {name for inner in all_blocks(block) for one in inner.clauses for name in mentions(one, scope)}
        nodes = Scope().extended(block.clauses).nodes
        if nodes and names.isdisjoint(theirs if block.clauses is added else scope.nodes):
            yield block.at.error(f"the rule has no node `{as_written(nodes[0])}`, so this may be any word", hint)


def _users(rules: RuleSet, addition: Addition) -> list[str]:
    """Return the rules of other files that name a declaration, or one that is made of it."""
    names, path = rules.shared.users(addition.own), addition.own.at.file.path
    return [
        name
        for name, rule in rules.rules.items()
        if rule.at.file.path != path and (name in names or name.rpartition(".")[0] in names)
    ]


def _edit(rule: str, what: str, at: s.Place) -> Edit:
    return Edit(rule, what, at.file.path, at.line)
