"""A rule as its author wrote it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import takewhile
from textwrap import dedent

from grewpy_srl.engine import RuleSet
from grewpy_srl.language.packages import Package
from grewpy_srl.language.syntax import Place


def rule_text(rules: RuleSet, name: str) -> str:
    """Return a rule with the comment above it. A case stands in its rule, without the other cases.

    A rule that was changed is given whole, followed by the changes.
    """
    own, found = _with_comment(rules.rules[name].at), rules.tree.root.find(name)
    if changes := rules.tree.changes.of(name):
        first = found[0].rule.value.at if found and found[0].rule else rules.rules[name].at
        return _joined([first, *(one.at for one in changes)])
    if not (found and found[0].rule):
        return dedent(own)
    whole = found[0].rule.value
    shared = whole.at._replace(end=whole.cases[0].at.start)
    lines = _with_comment(shared).rstrip().split("\n")
    while lines[-1].lstrip().startswith("%"):  # that of the first case
        lines.pop()
    return dedent("\n".join([*lines, own])) + "\n}"


def text_of_one(rules: RuleSet, names: Collection[str]) -> str:
    """Return the text of some rules if they are one rule, or the cases of one, and else nothing."""
    if len(names) == 1:
        return rule_text(rules, *names)
    outer = {name.rpartition(".")[0] for name in names}
    found = rules.tree.root.find(*outer) if len(outer) == 1 else None
    if not (found and isinstance(found[1], Package) and found[1].rule):
        return ""
    changes = (change.at for name in names for change in rules.tree.changes.of(name))
    return _joined([found[1].rule.value.at, *changes])


def _joined(places: Iterable[Place]) -> str:
    return "\n\n".join(dedent(_with_comment(at)) for at in dict.fromkeys(places))


def _with_comment(at: Place) -> str:
    *above, before = at.file.text[: at.start].split("\n")
    if before.strip():
        return at.text
    comment = list(takewhile(lambda line: line.lstrip().startswith("%"), reversed(above)))
    return "\n".join([*reversed(comment), before + at.text])
