"""`Onf` over a list of rules, the engine's hot path.

The result is that of trying every rule afresh after each step. But a rule is searched only if the sentence meets
its needs, and searched again only after a change that could give it a new match.

The cases of a rule are searched together, and count as one rule here.

A set of rules is a number with a bit for each, and the highest bit is the rule to try first. `pending` rules may
have a step to take; `stale` ones must be searched first; `spent` ones have matches whose work is done. Take the
rules c, b and a, of which a adds an edge that c asks for:

                                                   pending  stale  spent
    the sentence meets the needs of b and a          011     011    000
    b is searched, and has no match                  001     001    000
    a is searched and applied; its edge wakes c      101     100    001
    c is searched, and has no match                  001     000    001
    a has no match left                              000     000    001
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from grewpy_srl.cache import Memo
from grewpy_srl.engine.long import LongSearch
from grewpy_srl.engine.needs import Needs
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.run import UNWATCHED_STEPS, Run, Watch
from grewpy_srl.engine.runtime import LabelBits
from grewpy_srl.graph.graph import GAIN, LINK, LOSE, UNLINK, UNPLACE

# From this many words on, it pays to search only near the changes.
LONG_SENTENCE = 200


class Agenda:
    """Applies some rules, the first one first, until none changes anything."""

    def __init__(self, rules: Sequence[Rule], needs: Needs, *, is_long: bool = False) -> None:
        """All the cases of a rule take one bit and one search, but for a sentence that `is_long`."""
        self.rules, self.needs, self._is_long = rules[::-1], needs, is_long
        self._groups = [(rule,) for rule in self.rules] if is_long else list(_with_their_cases(self.rules))
        self._entries = [(1 << n, one[0], one if len(one) > 1 else ()) for n, one in enumerate(self._groups)]
        self.gate = needs.bits_of(rule for rule in rules if rule.has_commands)
        self._shift = (self.gate & -self.gate or 1).bit_length() - 1  # keeps the keys below short
        self._own_bits: Memo[int, int] = Memo(self._renumbered, 300)
        self._unpredictable = sum(
            1 << index for index, group in enumerate(self._groups) if any(rule.revived_by is None for rule in group)
        )
        """The rules whose spent matches any change can revive."""
        self._all = (1 << len(self._groups)) - 1

    def normalise(self, run: Run) -> None:
        """Rewrite the graph of a run to its normal form."""
        if run.words >= LONG_SENTENCE and not self._is_long:
            return self._long.normalise(run)
        graph, readiness, wakes = run.graph, run.ready, self._wakes
        journal, entries, unpredictable = graph.journal, self._entries, self._unpredictable
        pending = stale = ready = self._own_bits[(readiness.rules & self.gate) >> self._shift]
        spent, noted, watch = 0, len(journal), None
        long = LongSearch(graph) if self._is_long else None
        queues: dict[int, list[Any]] = {}  # each rule's matches, with the next one last
        while pending:
            bit, rule, cases = entries[pending.bit_length() - 1]
            run.rule = rule
            queue: Any
            if fresh := stale & bit:
                stale ^= bit
                if long:
                    queue, fresh = long.queue(rule, bool(bit & spent & unpredictable)), 0
                else:
                    queue = rule.search_cases(graph) if cases else rule.search(graph)
                if not queue:
                    pending ^= bit
                    continue
                if queue is True:
                    readiness.note_changes(noted)
                    return self._long.normalise(run)
                if fresh:
                    queue.sort()
                queues[bit] = queue
            else:
                queue = queues[bit]
            while queue:
                binding = match = queue.pop()
                if cases:
                    rank, binding = match
                    rule = run.rule = cases[rank]
                if not (fresh or rule.holds(graph, binding)):
                    continue
                mark = len(journal)
                if not run.apply(rule, binding):
                    spent |= bit
                    continue
                if len(run.steps) > UNWATCHED_STEPS:
                    watch = watch or Watch(run)
                    watch.check()
                if rule.revived_by is None:
                    queue.append(match)  # The step may have left its own match standing, with more to do.
                else:
                    spent |= bit
                fresh, woken = 0, spent & unpredictable
                for kind, subject, _, _ in journal[mark:]:
                    woken |= wakes[kind][subject]
                if woken and (woken := woken & self._all | woken >> len(entries) & spent):
                    if woken & ~ready:
                        if readiness.note_changes(noted):
                            ready = self._own_bits[(readiness.rules & self.gate) >> self._shift]
                        noted = len(journal)
                    woken &= ready
                    pending, stale = pending | woken, stale | woken
                    if woken >= bit:
                        break
            else:
                if long and (batch := long.next_batch(rule)):
                    queues[bit] = batch
                else:
                    pending ^= bit
        if len(journal) > noted:
            readiness.note_changes(noted)
        return None

    @cached_property
    def _long(self) -> Agenda:
        return Agenda(self.rules[::-1], self.needs, is_long=True)

    def _renumbered(self, ready: int) -> int:
        """Turn a set of rules from the bits that `Needs` gives them to this agenda's."""
        own = 0
        while ready:
            place = ready.bit_length() - 1
            own, ready = own | self._by_place[place + self._shift], ready ^ 1 << place
        return own

    @cached_property
    def _by_place(self) -> Mapping[int, int]:
        table = defaultdict[int, int](int)
        for index, group in enumerate(self._groups):
            for rule in group:
                table[self.needs.bits[rule.name].bit_length() - 1] |= 1 << index
        return table

    @cached_property
    def _wakes(self) -> list[Mapping[str, int]]:
        """By a change's kind and its label or feature: the rules that may have new matches.

        Above their bits are those of the rules whose spent matches it revives.
        """
        labels = {kind: LabelBits(self.needs.config) for kind in (LINK, UNLINK)}
        features = {kind: defaultdict[str, int](int) for kind in (GAIN, LOSE)}
        for index, rule in ((index, rule) for index, group in enumerate(self._groups) for rule in group):
            for shift, changes in ((0, rule.woken_by), (len(self._groups), rule.revived_by or ())):
                for kind, subject in changes if rule.has_commands else ():
                    if isinstance(subject, str):
                        features[kind][subject] |= 1 << index + shift
                    else:
                        labels[kind].add(subject, 1 << index + shift)
        tables: dict[int, Mapping[str, int]] = {**labels, **features}
        return [tables.get(kind, {"": self._all}) for kind in range(UNPLACE + 1)]


def _with_their_cases(rules: Sequence[Rule]) -> Iterator[tuple[Rule, ...]]:
    """Group the cases of each rule that has them all here. As the rules do, they go from the last to the first."""
    start = 0
    while start < len(rules):
        names = rules[start].cases
        group = tuple(rules[start : start + len(names)])
        group = group if names and tuple(rule.name for rule in group) == names[::-1] else (rules[start],)
        yield group
        start += len(group)
