"""Named sets: `words speech { say, tell }` or `labels core { nsubj, obj }` declares one, and `@speech` uses it."""

from __future__ import annotations

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language import syntax as s

Key = tuple[str, str]
"""`words` or `labels`, and a name."""


class WordSets:
    """The sets of words and of labels in a rule set. Declarations of one kind and name add up."""

    def __init__(self, declarations: Iterable[s.WordSet] = (), broken: Iterable[str] = ()) -> None:
        """`broken` names the sets whose declaration cannot be read."""
        self.broken = set(broken)
        self.members: dict[Key, frozenset[str]] = {}
        self.errors: list[RuleError] = []
        """The cycles, and the unknown sets that have been named so far."""
        self.used: list[Key] = []
        inner: dict[Key, list[s.SetName]] = {}
        for _, name, values, kind in declarations:
            self.members[kind, name] = self.members.get((kind, name), frozenset()) | values.words
            inner.setdefault((kind, name), []).extend(values.sets)
        order = TopologicalSorter({key: [self.key(key[0], one.name) for one in sets] for key, sets in inner.items()})
        try:
            for key in filter(inner.__contains__, order.static_order()):
                self.members[key] = self.members[key].union(*(self._named(key[0], one) for one in inner[key]))
        except CycleError as error:
            (kind, first), (_, second), *_ = cycle = error.args[1][::-1]
            at = next(one.at for one in inner[kind, first] if one.name == second)
            cause = f"the {kind[:-1]} set `{first}` contains itself: " + " has ".join(f"@{name}" for _, name in cycle)
            self.errors.append(at.error(cause, "remove one of these"))

    def key(self, kind: str, name: str) -> Key:
        """Return the set that a name means among words or among labels: one of that kind, or else of the other."""
        other = "labels" if kind == "words" else "words", name
        return other if (kind, name) not in self.members and other in self.members else (kind, name)

    def expand(self, block: s.Block) -> s.Block:
        """Return a request or a block with the members of each set in place of its name."""
        clauses, filters = map(self._clause, block.clauses), map(self.expand, block.filters)
        return block._replace(clauses=tuple(clauses), filters=tuple(filters))

    def expand_rule(self, rule: s.Rule) -> s.Rule:
        """The same for a rule, with its amendments, its commands and its cases."""
        commands = (c._replace(test=self._labels(c.test)) if isinstance(c, s.Shift) else c for c in rule.commands)
        rule = rule._replace(request=self.expand(rule.request), additions=tuple(map(self.expand, rule.additions)))
        return rule._replace(commands=tuple(commands), cases=tuple(map(self.expand_rule, rule.cases)))

    def _clause(self, clause: s.Clause) -> s.Clause:
        if isinstance(clause, s.NodeClause):
            return clause._replace(structures=tuple(tuple(map(self._test, tests)) for tests in clause.structures))
        if isinstance(clause, s.EdgeClause):
            return clause._replace(test=self._labels(clause.test))
        return clause._replace(test=self._test(clause.test)) if isinstance(clause, s.FieldClause) else clause

    def _labels(self, test: s.LabelTest) -> s.LabelTest:
        if not test.sets:
            return test._replace(atoms=tuple(self._test(atom, "labels") for atom in test.atoms))
        labels = (*test.labels, *(label for one in test.sets for label in sorted(self._named("labels", one))))
        if not labels:  # An empty list of labels would fit every edge.
            return s.LabelTest(atoms=() if test.negated else (s.Test(test.sets[0].at, "1", expected=frozenset()),))
        return s.LabelTest(labels, test.negated)

    def _test(self, test: s.Test, kind: str = "words") -> s.Test:
        if test.sets and isinstance(test.expected, frozenset):
            words = test.expected.union(*(self._named(kind, one) for one in test.sets))
            is_known = all(self.key(kind, name) in self.members and name not in self.broken for _, name in test.sets)
            # With words missing, the test must not seem to contradict another.
            return test._replace(expected=words if is_known else s.Regex(test.at, ""), sets=())
        return test

    def _named(self, kind: str, reference: s.SetName) -> frozenset[str]:
        at, name = reference
        self.used.append(key := self.key(kind, name))
        if key not in self.members and name not in self.broken:
            example = "say, tell" if kind == "words" else "obj, iobj"
            hint = did_you_mean(name, (known for _, known in self.members))
            hint = hint or f"declare it in a rule file: {kind} {name} {{ {example} }}"
            self.errors.append(at.error(f"unknown {kind[:-1]} set `{name}`", hint))
        return self.members.get(key, frozenset())
