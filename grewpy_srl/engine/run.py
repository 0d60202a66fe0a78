"""One sentence being rewritten: the steps taken so far, and the limits that keep a run finite."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grewpy_srl.engine.needs import Readiness
from grewpy_srl.engine.pattern import Binding
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.runtime import Failure
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Graph
from grewpy_srl.graph.graph import GAIN, LINK, PLACE

STEPS, STEPS_PER_WORD = 10_000, 50
GROWING_STEPS, GROWING_STEPS_PER_WORD = 300, 2
MAX_WRITTEN = 20_000_000
# Ordinary sentences take fewer steps than this, and so never pay for the search for loops.
UNWATCHED_STEPS = 500
_LOOP_HINT = "under Onf a rule must destroy its own match: add a `without` that describes its effect"


class Step(NamedTuple):
    """One application of a rule. Its changes are `journal[start:end]` of the graph."""

    rule: Rule
    binding: Binding
    start: int
    end: int


class Run:
    """Rewrites one graph in place. `steps` is the trace: it always leads to the graph as it is now."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.steps: list[Step] = []
        self.rule: Rule | None = None
        """The rule being matched or applied, for messages."""
        self.on_visit: Callable[[Sequence[Rule]], None] | None = None
        """If set, it is told whenever rules are about to be tried, and again when an `Onf` over them is done."""
        self.cancelled_out = False
        """Whether the commands of the last rule that changed nothing undid each other's work."""
        self.picking = 0
        self.words = len(graph.features)
        self.budget = self.limit = STEPS + STEPS_PER_WORD * self.words
        self.ready: Readiness
        """Which rules can match. `RuleSet.resume` sets it, and strategies keep it up to date."""
        self._growth = self._written = 0

    def apply(self, rule: Rule, binding: Binding, cells: tuple[str, ...] | None = None) -> bool:
        """Run a rule's commands on a match. Say whether the graph changed; if not, no step is recorded."""
        graph = self.graph
        journal = graph.journal
        start = len(journal)
        try:
            rule.perform(graph, binding, cells or (rule.choices(binding)[0] if rule.cells else ()))
        except KeyError:
            raise Failure(rule.at, "a command names a node that an earlier command deleted") from None
        end = len(journal)
        if end - start != 1 and not self.changed_since(start):
            self.cancelled_out = end > start
            del journal[start:]
            return False
        self.steps.append(tuple.__new__(Step, (rule, binding, start, end)))  # twice as fast as Step(...)
        if rule.adds_nodes:
            self._growth += 1
            if self._growth > (limit := GROWING_STEPS + GROWING_STEPS_PER_WORD * self.words):
                raise Failure(rule.at, f"nodes were added in more than {limit:,} steps", _LOOP_HINT)
        return True

    def changed_since(self, mark: int) -> bool:
        """Say whether the changes since a mark have any net effect."""
        journal = self.graph.journal
        if len(journal) == mark:
            return False
        kind, name, node, other = journal[-1]
        # Nearly always the last change undoes no earlier one, and that settles it.
        if kind < PLACE and (kind ^ 1, name, node, other) not in journal[mark:]:
            return True
        return self.graph.fingerprint(mark) != 0

    def undo(self, mark: int) -> None:
        """Take back the changes and the steps since a mark."""
        self.graph.undo(mark)
        while self.steps and self.steps[-1].end > mark:
            self.steps.pop()

    def explore(self, rule: Rule, count: int) -> None:
        """Count matches that a branching strategy is about to follow."""
        self.budget -= count
        if self.budget < 0:
            hint = "Iter and Alt follow every match; use Onf when one result is enough"
            raise Failure(rule.at, f"more than {self.limit:,} matches explored", hint)

    def wrote_too_much(self, mark: int) -> bool:
        """Count the characters of the values and labels written since a mark."""
        changes = self.graph.journal[mark:]
        self._written += sum(len(one[3] if one[0] == GAIN else one[1]) for one in changes if one[0] in (GAIN, LINK))
        return self._written > MAX_WRITTEN

    def error(self, failure: Failure) -> RewriteError:
        """Return the error for a failure, with the names of the rule and the sentence."""
        rule = f"rule `{self.rule.name}`" if self.rule else "the request"
        cause = f"{failure.cause}\n  in {rule}, on {self.graph.name_in_messages}"
        return failure.at.located(RewriteError, cause, failure.hint)


class CountedRun(Run):
    """A run with the user's own limit on the number of steps, in all its branches together."""

    def __init__(self, graph: Graph, limit: int) -> None:
        super().__init__(graph)
        self.budget = self.limit = limit
        self._taken = 0

    def apply(self, rule: Rule, binding: Binding, cells: tuple[str, ...] | None = None) -> bool:
        changed = super().apply(rule, binding, cells)
        self._taken += changed
        if self._taken > self.limit:
            hint = "raise --max-rules, unless a rule feeds itself"
            raise Failure(rule.at, f"more than {self.limit:,} rule application(s)", hint)
        return changed


class Watch:
    """Follows one `Onf`, and stops it when the graph comes back to an earlier state or a limit is passed."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.state, self.mark = 0, len(run.graph.journal)
        self.seen = {self.state: len(run.steps)}

    def check(self) -> None:
        """Take note of a step."""
        run, journal = self.run, self.run.graph.journal
        self.state ^= run.graph.fingerprint(self.mark)
        too_much = run.wrote_too_much(self.mark)
        self.mark = len(journal)
        if self.state in self.seen and self.seen[self.state] < len(run.steps):
            raise self._failure("the rewriting loops", self.seen[self.state])
        self.seen[self.state] = len(run.steps)
        if len(run.steps) > run.limit:
            raise self._failure(f"no end after {run.limit:,} steps", -100)
        if too_much:
            raise self._failure("feature values keep growing", -100)

    def _failure(self, cause: str, since: int) -> Failure:
        rules = list(dict.fromkeys(step.rule for step in self.run.steps[since:]))
        names = " and ".join(f"`{rule.name}` ({rule.at})" for rule in rules)
        self.run.rule = rules[0]
        feeding = "feeds itself" if len(rules) == 1 else "feed each other"
        return Failure(rules[0].at, f"{cause}: {names} {feeding}", _LOOP_HINT)
