"""Named sets: `words speech { say, tell }` or `labels core { nsubj, obj }` declares one, and `@speech` uses it."""

from __future__ import annotations

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language import syntax as s


class WordSets:
    """The sets of words and of labels in a rule set. Declarations of one name add up."""

    def __init__(self, declarations: Iterable[s.WordSet] = (), broken: Iterable[str] = ()) -> None:
        """`broken` names the sets whose declaration cannot be read."""
        self.broken = set(broken)
        self.words: dict[str, frozenset[str]] = {}
        self.errors: list[RuleError] = []
        """The cycles, and the unknown sets that have been named so far."""
        self.used: set[str] = set()
        inner: dict[str, list[s.SetName]] = {}
        first: dict[str, s.WordSet] = {}
        for declaration in declarations:
            at, name, values, keyword = declaration
            if (other := first.setdefault(name, declaration)).keyword != keyword:
                cause = f"`{name}` is already a set of {other.keyword}, at {other.at}"
                self.errors.append(at.error(cause, "choose another name"))
            self.words[name] = self.words.get(name, frozenset()) | values.words
            inner.setdefault(name, []).extend(values.sets)
        order = TopologicalSorter({name: [one.name for one in sets] for name, sets in inner.items()})
        try:
            for name in filter(inner.__contains__, order.static_order()):
                self.words[name] = self.words[name].union(*map(self._named, inner[name]))
        except CycleError as error:
            cycle = error.args[1][::-1]
            at = next(one.at for one in inner[cycle[0]] if one.name == cycle[1])
            cause = f"the word set `{cycle[0]}` contains itself: " + " has ".join(f"@{name}" for name in cycle)
            self.errors.append(at.error(cause, "remove one of these"))

    def expand(self, block: s.Block) -> s.Block:
        """Return a request or a block with the members of each set in place of its name."""
        clauses, filters = map(self._clause, block.clauses), map(self.expand, block.filters)
        return block._replace(clauses=tuple(clauses), filters=tuple(filters))

    def expand_rule(self, rule: s.Rule) -> s.Rule:
        """The same for a rule, with its commands and its cases."""
        commands = (c._replace(test=self._labels(c.test)) if isinstance(c, s.Shift) else c for c in rule.commands)
        cases = map(self.expand_rule, rule.cases)
        return rule._replace(request=self.expand(rule.request), commands=tuple(commands), cases=tuple(cases))

    def _clause(self, clause: s.Clause) -> s.Clause:
        if isinstance(clause, s.NodeClause):
            return clause._replace(structures=tuple(tuple(map(self._test, tests)) for tests in clause.structures))
        if isinstance(clause, s.EdgeClause):
            return clause._replace(test=self._labels(clause.test))
        return clause._replace(test=self._test(clause.test)) if isinstance(clause, s.FieldClause) else clause

    def _labels(self, test: s.LabelTest) -> s.LabelTest:
        if not test.sets:
            return test._replace(atoms=tuple(map(self._test, test.atoms)))
        labels = (*test.labels, *(label for one in test.sets for label in sorted(self._named(one, "label"))))
        if not labels:  # An empty list of labels would fit every edge.
            return s.LabelTest(atoms=() if test.negated else (s.Test(test.sets[0].at, "1", expected=frozenset()),))
        return s.LabelTest(labels, test.negated)

    def _test(self, test: s.Test) -> s.Test:
        if test.sets and isinstance(test.expected, frozenset):
            words = test.expected.union(*map(self._named, test.sets))
            is_known = all(name in self.words and name not in self.broken for _, name in test.sets)
            # With words missing, the test must not seem to contradict another.
            return test._replace(expected=words if is_known else s.Regex(test.at, ""), sets=())
        return test

    def _named(self, reference: s.SetName, kind: str = "word") -> frozenset[str]:
        at, name = reference
        self.used.add(name)
        if name not in self.words and name not in self.broken:
            members = "say, tell" if kind == "word" else "obj, iobj"
            hint = did_you_mean(name, self.words) or f"declare it in a rule file: {kind}s {name} {{ {members} }}"
            self.errors.append(at.error(f"unknown {kind} set `{name}`", hint))
        return self.words.get(name, frozenset())
