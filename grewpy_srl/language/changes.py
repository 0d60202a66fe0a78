"""The changes that files make to rules by name: which rule each means, and what has been done to each rule."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language import syntax as s
from grewpy_srl.language.amending import changed_case, changed_rule
from grewpy_srl.language.packages import Package

MAX_CHANGES = MAX_ERRORS = 100
_NAMES_SHOWN = 6


class Target(NamedTuple):
    """A rule, a strategy or a package, with the package that holds it; or one case of a rule."""

    holder: Package
    member: s.Rule | s.Strat | Package
    case: s.Rule | None = None


class Made(NamedTuple):
    """A change without its body, the full name of the rule or the case that it changed, and where that was written."""

    change: s.RuleChange
    name: str
    was_at: s.Place


@dataclass
class Changes:
    """Those of one rule set, in the order in which they are written."""

    made: list[Made] = field(default_factory=list)
    waiting: list[tuple[s.RuleChange, Package]] = field(default_factory=list)
    """Those of the file that is being added, each with the package that it stands in."""
    _numbers: dict[str, list[int]] = field(default_factory=dict)
    """Where in `made` the changes to each name are."""

    def of(self, name: str) -> list[s.RuleChange]:
        """Return the changes that make a rule or a case what it is: the last that replaced or removed it, and later."""
        found: list[s.RuleChange] = []
        for number in sorted([*self._numbers.get(name, ()), *self._numbers.get(name.rpartition(".")[0], ())]):
            if (change := self.made[number].change).kind != "amend":
                found.clear()
            found.append(change)
        return found

    def removal(self, name: str) -> s.RuleChange | None:
        """Return the change that removed a rule or a case."""
        return next((change for change in self.of(name) if change.kind == "remove"), None)

    def reach_outside(self, root: Package) -> bool:
        """Say whether a waiting change names something that the files so far do not declare."""
        names = dict(_targets(root))
        return any(not _meant(change.name, within, names) for change, within in self.waiting)

    def make(self, root: Package, knows_all: bool) -> list[RuleError]:
        """Make the waiting changes, and return their errors. Unless it `knows_all`, an unknown name is none."""
        errors, waiting, self.waiting = [], self.waiting, []
        targets = dict(_targets(root)) if waiting else {}
        for change, within in waiting:
            try:
                names = _meant(change.name, within, targets)
                if len(names) == 1:
                    self._make(change, names[0], targets)
                elif names or knows_all:
                    raise _unclear(change, names, targets)
            except RuleError as error:
                errors.append(error)
                if len(errors) == MAX_ERRORS:
                    break
        return errors

    def keep_names_of_cases(self, root: Package) -> None:
        """Once cases are rules, let those that were removed stand for nothing, as a removed rule does."""
        for _, name, _ in self.made:
            rule, _, case = name.rpartition(".")
            if (found := root.find(rule)) and isinstance(found[1], Package):
                found[1].members.setdefault(case, Package(case, found[1]))

    def blamed(self, error: RuleError) -> RuleError:
        """Return an error in the text of a sound rule as one of the change that brought it about."""
        for change, _, was_at in reversed(self.made):
            if was_at.holds(error):
                return change.name_at.error(f"with this change, at {error.location}: {error.cause}", error.hint)
        return error

    def _make(self, change: s.RuleChange, name: str, targets: dict[str, Target]) -> None:
        member = targets[name].member
        if removal := self.removal(name):
            if change.kind != "remove":
                raise change.name_at.error(f"`{name}` was removed at {removal.at}", "leave out one of the two")
        elif isinstance(member, Package) and change.of_package:
            for inner, rule in list(member.walk()):
                if isinstance(rule, s.Rule):
                    self._change_rule(change, inner.path_of(rule.name), rule, targets)
        elif isinstance(member, s.Rule) and not change.of_package:
            self._change_rule(change, name, member, targets)
        elif not (isinstance(member, s.Strat) and member.is_stand_in):  # Its own error has been noted.
            raise _wrong_kind(change, name, member)

    def _change_rule(self, change: s.RuleChange, name: str, rule: s.Rule, targets: dict[str, Target]) -> None:
        """Change a rule, or the case of it that has this name, in its package and in `targets`."""
        holder, _, case = targets[name]
        if len(numbers := self._numbers.setdefault(name, [])) == MAX_CHANGES:
            raise change.name_at.error(f"more than {MAX_CHANGES} changes to one rule", "use a word set or a lexicon")
        result = changed_case(rule, case.name, change) if case else changed_rule(rule, change)
        numbers.append(len(self.made))
        self.made.append(Made(change._replace(body=None), name, (case or rule).at))
        holder.members[rule.name] = result or _removed(rule, holder)
        for old in rule.cases if change.kind == "replace" and not case else ():
            del targets[f"{name}.{old.name}"]
        targets |= _of_member(holder, holder.members[rule.name])


def _targets(root: Package) -> Iterator[tuple[str, Target]]:
    return (pair for holder, member in root.walk() for pair in _of_member(holder, member))


def _of_member(holder: Package, member: s.Rule | s.Strat | Package) -> Iterator[tuple[str, Target]]:
    name = holder.path_of(member.name)
    yield name, Target(holder, member)
    for case in member.cases if isinstance(member, s.Rule) else ():
        yield f"{name}.{case.name}", Target(holder, member, case)


def _removed(rule: s.Rule, holder: Package) -> Package:
    """An empty package bears the name, so that a strategy which has it goes on as if the rule never matched."""
    package = Package(rule.name, holder)
    package.members = {case.name: Package(case.name, package) for case in rule.cases}
    return package


def _meant(name: str, within: Package | None, known: Collection[str]) -> list[str]:
    """Look a name up as a strategy would and, failing that, as the end of a full name."""
    while within:
        if within.path_of(name) in known:
            return [within.path_of(name)]
        within = within.parent
    return [full for full in known if full.endswith(f".{name}")]


def _unclear(change: s.RuleChange, meant: list[str], targets: Mapping[str, Target]) -> RuleError:
    name, kind = change.name, "package" if change.of_package else "rule"
    if meant:
        return change.name_at.error(f"`{name}` is ambiguous", "write one of " + _listed(meant))
    known = [full for full, one in targets.items() if isinstance(one.member, Package if change.of_package else s.Rule)]
    ends = [".".join(full.split(".")[-name.count(".") - 1 :]) for full in known]
    outer, _, last = name.rpartition(".")
    moved = get_close_matches(name, [full for full in known if full.endswith(f".{last}")], 3, 0)
    beside = [full.rpartition(".")[2] for full in known if f".{full.rpartition('.')[0]}".endswith(f".{outer}")]
    hint = (
        did_you_mean(name, ends, 0.9)
        or (moved and f"did you mean {_listed(moved)}?")
        or did_you_mean(name, ends)
        or (outer and beside and f"`{outer}` has {_listed(beside)}")
        or "`trace` shows the names of rules; if this one is in another file of yours, give that to --extra-rules first"
    )
    return change.name_at.error(f"there is no {kind} `{name}` to {change.kind}", hint)


def _wrong_kind(change: s.RuleChange, name: str, member: s.Rule | s.Strat | Package) -> RuleError:
    if isinstance(member, s.Rule):
        return change.name_at.error(f"`{name}` is a rule, not a package", f"write `remove rule {change.name}`")
    if isinstance(member, s.Strat):
        hint = "change the rules that it runs, or declare a strategy of your own and run that with --strat"
        return change.name_at.error(f"`{name}` is a strategy", hint)
    rules = [holder.path_of(one.name) for holder, one in member.walk() if isinstance(one, s.Rule)]
    hint = "name one of its rules: " + _listed(rules) if rules else ""
    if change.kind == "remove":
        hint = f"write `remove package {change.name}`" + (hint and f", or {hint}")
    return change.name_at.error(f"`{name}` is a package, not a rule", hint)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(f"`{name}`" for name in names[:_NAMES_SHOWN]) + more
