"""`Onf` over a list of rules, the engine's hot path.

The result is that of trying every rule afresh after each step. But a rule is searched only if the sentence has
the labels and lemmas that it needs, and searched again only after a change that could give it a new match.
Sets of rules are bit masks; the highest bit is the rule to try first.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from grewpy_srl.cache import Memo
from grewpy_srl.engine.pattern import ANY_LABEL, Binding
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.run import CALM, Run, Watch
from grewpy_srl.engine.runtime import LABELS
from grewpy_srl.graph import Config, Graph
from grewpy_srl.graph.graph import CREATE, GAIN, UNPLACE
from grewpy_srl.language.syntax import LabelTest


class Agenda:
    def __init__(self, rules: Sequence[Rule], config: Config) -> None:
        self.rules, self.config = rules[::-1], config
        self.size = size = len(rules)
        self.everything = (1 << size) - 1
        self.restless = 0  # rules whose idle matches any change can revive
        triggers: list[dict[str | LabelTest, int]] = [{} for _ in range(CREATE)]
        # A rule has three needs, each a bit of one number: two label tests and a set of lemmas.
        self.met = 0
        needs: dict[str | LabelTest, int] = {}
        self.lemmas: dict[str, int] = {}
        for index, rule in enumerate(self.rules):
            bit, revivers = 1 << index, rule.revivers()
            self.restless |= bit * (revivers is None)
            # The upper half of a trigger's mask holds the rules that it wakes only if they were idle.
            for shift, subjects in ((0, rule.pattern.triggers()), (size, revivers or ())):
                for kind, subject in subjects:
                    triggers[kind][subject] = triggers[kind].get(subject, 0) | bit << shift
            tests = [*rule.pattern.needed_labels(), ANY_LABEL, ANY_LABEL]
            for shift, test in zip((0, size), tests, strict=False):
                if test == ANY_LABEL:
                    self.met |= bit << shift
                else:
                    needs[test] = needs.get(test, 0) | bit << shift
            lemmas = rule.pattern.needed_lemmas()
            self.met |= (lemmas is None) * bit << 2 * size
            for lemma in lemmas or ():
                self.lemmas[lemma] = self.lemmas.get(lemma, 0) | bit << 2 * size
        self.meets = Memo(partial(self._label_mask, needs))
        self.wakes: list[Memo[str, int]] = [Memo(partial(self._label_mask, table)) for table in triggers[:GAIN]]
        self.wakes += [Memo(partial(_feature_mask, table)) for table in triggers[GAIN:]]
        self.wakes += [Memo(lambda _: self.everything)] * (UNPLACE + 1 - CREATE)

    def normalise(self, run: Run) -> None:
        graph = run.graph
        pending = stale = self._candidates(graph)
        if not pending:
            return
        rules, wakes, journal, steps, size = self.rules, self.wakes, graph.journal, run.steps, self.size
        queues: dict[int, list[Binding]] = {}
        crowds: dict[int, Iterator[list[Binding]]] = {}  # the matches to come of rules that have too many to list
        idle, watch = 0, None
        while pending:
            index = pending.bit_length() - 1
            bit = 1 << index
            rule = run.rule = rules[index]
            fresh = stale & bit
            if fresh:
                stale ^= bit
                idle &= ~bit
                found = rule.pattern.glance(graph)
                if not found:
                    pending ^= bit
                    continue
                if found is True:
                    crowds[index], found = rule.pattern.batches(graph), []
                elif crowds:
                    crowds.pop(index, None)
                found.sort()
                queue = queues[index] = found
            else:
                queue = queues[index]
            mark = len(journal)
            while queue:
                binding = queue.pop()
                if fresh or rule.pattern.holds(graph, binding):
                    if run.apply(rule, binding):
                        break
                    idle |= bit
            else:
                if index in crowds and (batch := next(crowds[index], None)):
                    queues[index] = batch
                else:
                    pending ^= bit
                continue
            queue.append(binding)  # The step may have left its own match standing.
            woken = 0
            for change in journal[mark:]:
                woken |= wakes[change[0]][change[1]]
            woken = woken & self.everything | (woken >> size | self.restless) & idle
            pending |= woken
            stale |= woken
            if len(steps) > CALM:
                watch = watch or Watch(run)
                watch.check()

    def _candidates(self, graph: Graph) -> int:
        met, meets, lemmas = self.met, self.meets, self.lemmas
        for label in graph.by_label:
            met |= meets[label]
        if lemmas:
            for lemma in lemmas.keys() & graph.index("lemma").keys():
                met |= lemmas[lemma]
        return met & met >> self.size & met >> 2 * self.size

    def _label_mask(self, table: dict[str | LabelTest, int], label: str) -> int:
        mask = 0
        for test, rules in table.items():
            if isinstance(test, LabelTest) and LABELS[test, self.config][label]:
                mask |= rules
        return mask


def _feature_mask(table: dict[str | LabelTest, int], name: str) -> int:
    return table.get(name, 0)
