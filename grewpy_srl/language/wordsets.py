"""Named word sets: `words speech { say, tell }` declares one, and `[lemma=@speech]` uses it."""

from __future__ import annotations

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language import syntax as s


class WordSets:
    """The word sets of a rule set. Declarations of one name add up."""

    def __init__(self, declarations: Iterable[s.WordSet] = (), broken: Iterable[str] = ()) -> None:
        """`broken` names the sets whose declaration cannot be read."""
        self.broken = set(broken)
        self.words: dict[str, frozenset[str]] = {}
        self.errors: list[RuleError] = []
        """The cycles, and the unknown sets that have been named so far."""
        inner: dict[str, list[s.SetName]] = {}
        for _, name, values in declarations:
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

    def expand(self, request: s.Request) -> s.Request:
        """Return a request with the words of each set in place of its name."""
        filters = tuple(block._replace(clauses=tuple(map(self._clause, block.clauses))) for block in request.filters)
        return s.Request(tuple(map(self._clause, request.clauses)), filters)

    def _clause(self, clause: s.Clause) -> s.Clause:
        if isinstance(clause, s.NodeClause):
            return clause._replace(structures=tuple(tuple(map(self._test, tests)) for tests in clause.structures))
        return clause._replace(test=self._test(clause.test)) if isinstance(clause, s.FieldClause) else clause

    def _test(self, test: s.Test) -> s.Test:
        if test.sets and isinstance(test.expected, frozenset):
            words = test.expected.union(*map(self._named, test.sets))
            is_known = all(name in self.words and name not in self.broken for _, name in test.sets)
            # With words missing, the test must not seem to contradict another.
            return test._replace(expected=words if is_known else s.Regex(test.at, ""), sets=())
        return test

    def _named(self, reference: s.SetName) -> frozenset[str]:
        at, name = reference
        if name not in self.words and name not in self.broken:
            hint = did_you_mean(name, self.words) or f"declare it in a rule file: words {name} {{ say, tell }}"
            self.errors.append(at.error(f"unknown word set `{name}`", hint))
        return self.words.get(name, frozenset())
