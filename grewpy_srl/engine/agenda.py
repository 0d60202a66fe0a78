"""`Onf` over a list of rules, the engine's hot path.

The result is that of trying every rule afresh after each step. But a rule is searched only if the sentence meets
its needs, and searched again only after a change that could give it a new match.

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

from grewpy_srl.cache import Memo
from grewpy_srl.engine.needs import Needs
from grewpy_srl.engine.pattern import Binding
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.run import UNWATCHED_STEPS, Run, Watch
from grewpy_srl.engine.runtime import LabelBits
from grewpy_srl.graph.graph import GAIN, LINK, LOSE, UNLINK, UNPLACE

# From this many words on, it pays to search only near the changes.
LONG_SENTENCE = 100


class Agenda:
    """Applies some rules, the first one first, until none changes anything."""

    def __init__(self, rules: Sequence[Rule], needs: Needs) -> None:
        self.rules, self.needs = rules[::-1], needs
        self.gate = needs.bits_of(rule for rule in rules if rule.has_commands)
        self._shift = (self.gate & -self.gate or 1).bit_length() - 1  # keeps the keys below short
        self._own_bits: Memo[int, int] = Memo(self._renumbered, 1000)
        self._unpredictable = sum(1 << index for index, rule in enumerate(self.rules) if rule.revived_by is None)
        """The rules whose spent matches any change can revive."""
        self._all = (1 << len(rules)) - 1

    def normalise(self, run: Run) -> None:
        """Rewrite the graph of a run to its normal form."""
        graph, rules, wakes, steps = run.graph, self.rules, self._wakes, run.steps
        journal, unpredictable = graph.journal, self._unpredictable
        pending = stale = ready = self._own_bits[(run.ready.rules & self.gate) >> self._shift]
        spent, noted, watch = 0, len(journal), None
        queues: dict[int, list[Binding]] = {}  # each rule's matches, with the next one last
        batches: dict[int, Iterator[list[Binding]]] = {}  # the matches to come, of rules that have too many to list
        searched: dict[int, int] = {}  # in a long sentence, the length of the journal when each queue was complete
        is_long = run.words >= LONG_SENTENCE
        while pending:
            index = pending.bit_length() - 1
            bit = 1 << index
            rule = run.rule = rules[index]
            mark = len(journal)
            fresh = stale & bit
            if fresh:
                stale ^= bit
                if is_long:
                    since, searched[index] = searched.get(index), mark
                    is_complete = since is not None and index not in batches and not bit & spent & unpredictable
                    if is_complete and rule.add_matches_since(graph, since or 0, queues[index]):
                        continue
                found = rule.pattern.search_if_few(graph)
                if batches:
                    batches.pop(index, None)
                if found is True:
                    batches[index], found = rule.pattern.batches(graph), []
                elif not found:
                    queues[index] = found
                    pending ^= bit
                    continue
                found.sort()
                queue = queues[index] = found
            else:
                queue = queues[index]
            while queue:
                binding = queue.pop()
                if fresh or rule.pattern.holds(graph, binding):
                    if run.apply(rule, binding):
                        break
                    spent |= bit
            else:
                if index in batches and (batch := next(batches[index], None)):
                    queues[index] = batch
                else:
                    pending ^= bit
                continue
            if bit & unpredictable:
                queue.append(binding)  # The step may have left its own match standing, with more to do.
            else:
                spent |= bit
                if not queue and index not in batches:
                    pending ^= bit
            woken = spent & unpredictable
            for kind, subject, _, _ in journal[mark:]:
                woken |= wakes[kind][subject]
            if woken and (woken := woken & self._all | woken >> len(rules) & spent):
                if woken & ~ready:
                    run.ready.note_changes(noted)
                    noted, ready = len(journal), self._own_bits[(run.ready.rules & self.gate) >> self._shift]
                pending |= woken & ready
                stale |= woken & ready
            if len(steps) > UNWATCHED_STEPS:
                watch = watch or Watch(run)
                watch.check()
        if len(journal) > noted:
            run.ready.note_changes(noted)

    def _renumbered(self, ready: int) -> int:
        """Turn a set of rules from the bits that `Needs` gives them to this agenda's."""
        ready <<= self._shift
        return sum(1 << index for index, rule in enumerate(self.rules) if ready & self.needs.bits[rule])

    @cached_property
    def _wakes(self) -> list[Mapping[str, int]]:
        """By a change's kind and its label or feature: the rules that may have new matches.

        Above their bits are those of the rules whose spent matches it revives.
        """
        labels = {kind: LabelBits(self.needs.config) for kind in (LINK, UNLINK)}
        features = {kind: defaultdict[str, int](int) for kind in (GAIN, LOSE)}
        for index, rule in enumerate(self.rules):
            for shift, changes in ((0, rule.woken_by), (len(self.rules), rule.revived_by or ())):
                for kind, subject in changes:
                    if isinstance(subject, str):
                        features[kind][subject] |= 1 << index + shift
                    else:
                        labels[kind].add(subject, 1 << index + shift)
        tables: dict[int, Mapping[str, int]] = {**labels, **features}
        return [tables.get(kind, {"": self._all}) for kind in range(UNPLACE + 1)]
