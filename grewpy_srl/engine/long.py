"""Searches that stay affordable in a long sentence, or for a rule that has too many matches to list."""

from __future__ import annotations

from collections.abc import Iterator

from grewpy_srl.engine.pattern import Binding
from grewpy_srl.engine.rule import Rule
from grewpy_srl.graph import Graph


class LongSearch:
    """Keeps each rule's queue of matches during one `Onf`, and mends it where the graph has changed."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._complete: dict[Rule, tuple[int, list[Binding]]] = {}
        """Each queue that lists all of a rule's matches, after the length of the journal when it did so."""
        self._batches: dict[Rule, Iterator[list[Binding]]] = {}

    def queue(self, rule: Rule, afresh: bool) -> list[Binding]:
        """Return a rule's matches, or the first batch of them, with the next one last. Some may no longer hold."""
        graph = self._graph
        self._batches.pop(rule, None)
        since, queue = self._complete.pop(rule, (None, []))
        if afresh or since is None or not rule.add_matches_since(graph, since, queue):
            if (found := rule.search(graph)) is True:
                self._batches[rule] = rule.pattern.batches(graph)
                return self.next_batch(rule)
            queue = sorted(found)
        self._complete[rule] = len(graph.journal), queue
        return queue

    def next_batch(self, rule: Rule) -> list[Binding]:
        return next(self._batches[rule], []) if rule in self._batches else []
