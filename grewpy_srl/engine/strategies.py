"""Strategies. They all work on one graph in place, and a branch is left by undoing its changes.

`results` and `steps` are generators that yield while the graph is in the state that they announce.
Whoever has another branch to try undoes the journal to its own mark first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from grewpy_srl.engine.agenda import Agenda
from grewpy_srl.engine.needs import Needs
from grewpy_srl.engine.pattern import Binding
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.run import UNWATCHED_STEPS, Run, Watch
from grewpy_srl.engine.runtime import Failure
from grewpy_srl.language.syntax import SetFeature

States = Iterator[None]


class Strategy:
    """A compiled strategy."""

    @property
    def gate(self) -> int | None:
        """The rules of which one must be ready for `rewrite` to have anything to do, if that is known."""
        return None

    def results(self, run: Run) -> States:
        """Yield once for each resulting graph, perhaps more than once for equal graphs."""
        raise NotImplementedError

    def steps(self, run: Run, probing: bool = False) -> Iterator[bool]:
        """Yield the step that Grew takes under `Onf`, then the ones to try if that changes nothing.

        With `probing`, the strategy is the condition of an `If`. The value says whether any rule was applied.
        """
        raise NotImplementedError

    def rewrite(self, run: Run) -> None:
        """Go to the one result of a strategy that `is_function`."""
        next(self.results(run))

    def as_rules(self) -> list[Rule] | None:
        """Return the rules to try in turn, if that is all that a step does."""
        return None

    def distinct_results(self, run: Run) -> States:
        mark, seen = len(run.graph.journal), set()
        for _ in self.results(run):
            if (state := run.graph.fingerprint(mark)) not in seen:
                seen.add(state)
                yield

    @property
    def is_function(self) -> bool:
        """Whether there is always exactly one result, so that no branch needs remembering."""
        return False


class Rules(Strategy):
    """A rule, or the rules of a package from the last to the first."""

    def __init__(self, rules: list[Rule], needs: Callable[[], Needs]) -> None:
        """The `needs` are known only once the whole strategy is compiled."""
        self.rules, self._needs = rules, needs

    @cached_property
    def bits(self) -> int:
        return self._needs().bits_of(self.rules)

    def results(self, run: Run) -> States:
        mark = len(run.graph.journal)
        for rule in self._ready(run):
            for batch in _batches(rule, run, mark):
                run.explore(rule, 1 if run.picking else len(batch))
                for binding in batch:
                    for cells in rule.choices(binding):
                        run.undo(mark)
                        run.rule = rule
                        run.apply(rule, binding, cells)
                        run.ready.note_changes(mark)
                        yield

    def steps(self, run: Run, probing: bool = False) -> Iterator[bool]:
        mark = len(run.graph.journal)
        for rule in self._ready(run):
            for binding in islice(chain.from_iterable(_batches(rule, run, mark)), 1 if probing else None):
                run.undo(mark)
                run.rule = rule
                if run.apply(rule, binding) or not probing or run.cancelled_out or _sets_feature(rule):
                    run.ready.note_changes(mark)
                    yield True

    def _ready(self, run: Run) -> list[Rule]:
        bits = self._needs().bits
        return [rule for rule in self.rules if run.ready.rules & bits[rule.name]]

    def as_rules(self) -> list[Rule]:
        return self.rules


def _batches(rule: Rule, run: Run, mark: int) -> Iterator[list[Binding]]:
    """Yield a rule's matches at a mark in Grew's order, and go back there to find each list of them."""
    run.undo(mark)
    run.rule = rule
    if run.on_visit:
        run.on_visit([rule])
    for batch in rule.batches(run.graph):
        yield batch[::-1]
        run.undo(mark)
        run.rule = rule


def _sets_feature(rule: Rule) -> bool:
    """As the condition of `If`, Grew counts setting a feature as an effect even when the value was there."""
    commands = (command for command in rule.syntax.commands if isinstance(command, SetFeature))
    return any(command.items and command.field.owner not in rule.pattern.scope.edges for command in commands)


class Reference(Strategy):
    """A name that is unknown, or that leads back to itself. As in Grew, it is looked up only when it is run."""

    def __init__(self, resolve: Callable[[], Strategy]) -> None:
        self._resolve = resolve

    @cached_property
    def target(self) -> Strategy:
        return self._resolve()

    def results(self, run: Run) -> States:
        return self.target.results(run)

    def steps(self, run: Run, probing: bool = False) -> Iterator[bool]:
        return self.target.steps(run, probing)


class Seq(Strategy):
    """Each part on the results of the one before."""

    def __init__(self, *parts: Strategy) -> None:
        self.parts = parts

    def results(self, run: Run) -> States:
        if self.is_function:
            self.rewrite(run)
            yield
            return
        # Each graph that reaches a part is followed once; a stack, since a Seq can be long.
        start = len(run.graph.journal)
        stack, seen = [self.parts[0].results(run)], set()
        while stack:
            if next(stack[-1], True):
                stack.pop()
            elif (state := (len(stack), run.graph.fingerprint(start))) not in seen:
                seen.add(state)
                if len(stack) == len(self.parts):
                    yield
                else:
                    stack.append(self.parts[len(stack)].results(run))

    def rewrite(self, run: Run) -> None:
        ready = run.ready
        for gate, part in self._passes:
            if gate is None or ready.rules & gate:
                part.rewrite(run)

    @cached_property
    def _passes(self) -> list[tuple[int | None, Strategy]]:
        """The parts with their gates, and with those of an inner `Seq` in its place."""
        nested = (part._passes if isinstance(part, Seq) else [(part.gate, part)] for part in self.parts)
        return list(chain.from_iterable(nested))

    def steps(self, run: Run, probing: bool = False) -> Iterator[bool]:
        return self._steps(self.parts, run, probing)

    def _steps(self, parts: Sequence[Strategy], run: Run, probing: bool) -> Iterator[bool]:
        if not parts:
            yield False
            return
        mark, seen = len(run.graph.journal), set()
        for first in parts[0].steps(run, probing):
            # Steps that change nothing all lead to one graph, which is followed once.
            if (state := (first, run.graph.fingerprint(mark))) in seen:
                continue
            seen.add(state)
            complete = False
            for rest in self._steps(parts[1:], run, probing):
                complete = True
                yield first or rest
            if not complete:  # Grew does not go back for another match of an earlier part.
                return

    def as_rules(self) -> list[Rule] | None:
        return self.parts[0].as_rules() if len(self.parts) == 1 else None

    @cached_property
    def is_function(self) -> bool:
        return all(part.is_function for part in self.parts)


class Alt(Strategy):
    """The results of all the parts."""

    def __init__(self, *parts: Strategy) -> None:
        self.parts = parts

    def results(self, run: Run) -> States:
        mark = len(run.graph.journal)
        for part in self.parts:
            run.undo(mark)
            yield from part.results(run)

    def steps(self, run: Run, probing: bool = False) -> Iterator[bool]:
        mark = len(run.graph.journal)
        for part in self.parts:
            run.undo(mark)
            yield from part.steps(run, probing)

    def as_rules(self) -> list[Rule] | None:
        lists = [part.as_rules() for part in self.parts]
        return None if None in lists else [rule for rules in lists for rule in rules or ()]


class If(Strategy):
    """One of two strategies, by whether a third can change the graph."""

    def __init__(self, condition: Strategy, then: Strategy, otherwise: Strategy) -> None:
        self.condition, self.then, self.otherwise = condition, then, otherwise

    def results(self, run: Run) -> States:
        return (self.then if self._holds(run) else self.otherwise).results(run)

    def steps(self, run: Run, probing: bool = False) -> Iterator[bool]:
        # Grew swaps the branches here, and published rule sets rely on it.
        return (self.otherwise if self._holds(run) else self.then).steps(run, probing)

    def rewrite(self, run: Run) -> None:
        (self.then if self._holds(run) else self.otherwise).rewrite(run)

    def _holds(self, run: Run) -> bool:
        if isinstance(self.condition, Rules) and not run.ready.rules & self.condition.bits:
            return False
        mark = len(run.graph.journal)
        holds = next(self.condition.steps(run, probing=True), False)
        run.undo(mark)
        return holds

    @cached_property
    def is_function(self) -> bool:
        return self.then.is_function and self.otherwise.is_function


class _Unary(Strategy):
    """Inside `Onf`, each of these means one step of its argument."""

    def __init__(self, inner: Strategy) -> None:
        self.inner = inner

    def steps(self, run: Run, probing: bool = False) -> Iterator[bool]:
        return self.inner.steps(run, probing)

    def as_rules(self) -> list[Rule] | None:
        return self.inner.as_rules()


class Try(_Unary):
    """The results of a strategy or, if there are none, the graph itself."""

    def results(self, run: Run) -> States:
        mark, failed = len(run.graph.journal), True
        for _ in self.inner.results(run):
            failed = False
            yield
        if failed:
            run.undo(mark)
            yield


class Pick(_Unary):
    """The first result of a strategy."""

    def results(self, run: Run) -> States:
        # Only a rule that is picked from directly is known to stop at its first match.
        direct = isinstance(self.inner, Rules)
        run.picking += direct
        failed = next(self.inner.results(run), True)
        run.picking -= direct
        if not failed:
            yield


class Iter(_Unary):
    """Every graph that a strategy leads to and cannot change further."""

    def results(self, run: Run) -> States:
        graph = run.graph
        stack = [(self.inner.results(run), len(graph.journal), 0)]
        seen, moved = {0}, set()
        while stack:
            successors, mark, state = stack[-1]
            if next(successors, True):
                stack.pop()
                if state not in moved:
                    run.undo(mark)
                    yield
            elif change := graph.fingerprint(mark):
                moved.add(state)
                if run.wrote_too_much(mark) and run.rule:
                    raise Failure(run.rule.at, "feature values keep growing", "a rule must destroy its own match")
                if state ^ change not in seen:
                    seen.add(state ^ change)
                    stack.append((self.inner.results(run), len(graph.journal), state ^ change))


class Onf(_Unary):
    """The one graph that is left when no step of a strategy changes anything."""

    def __init__(self, inner: Strategy, needs: Callable[[], Needs]) -> None:
        super().__init__(inner)
        self._needs = needs

    @cached_property
    def agenda(self) -> Agenda | None:
        rules = self.as_rules()
        return None if rules is None else Agenda(rules, self._needs())

    @property
    def gate(self) -> int | None:
        return self.agenda.gate if self.agenda else None

    def results(self, run: Run) -> States:
        self.rewrite(run)
        yield

    def rewrite(self, run: Run) -> None:
        agenda = self.agenda
        if agenda is None:
            self._normalise(run)
        elif run.on_visit:
            run.on_visit(agenda.rules)
            agenda.normalise(run)
            run.on_visit(agenda.rules)
        else:
            agenda.normalise(run)

    def _normalise(self, run: Run) -> None:
        watch = None
        while True:
            mark = len(run.graph.journal)
            if not any(run.changed_since(mark) for _ in self.inner.steps(run)):
                run.undo(mark)
                return
            if len(run.steps) > UNWATCHED_STEPS:
                watch = watch or Watch(run)
                watch.check()

    @property
    def is_function(self) -> bool:
        return True
