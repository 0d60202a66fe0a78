"""The tree of a sentence's words, without the edges that the rules added, and the extent of each subtree."""

from __future__ import annotations

from functools import cached_property

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v

Span = tuple[int, int]
# The relation of a label that belongs to the tree; empty for any other.
_RELATIONS: Memo[str, str] = Memo(lambda label: "" if (name := v.LABELS[label].family) in v.FAMILIES else name)
_PUNCTUATION = ("PUNCT", "SPACE")


class Tree:
    """Lists by word, for the words 1 to `size`. A word marked `Aside` is cut off from its head."""

    def __init__(self, graph: Graph, size: int) -> None:
        self.graph = graph
        self.parent, self.relation = parent, relation = [0] * (size + 1), [""] * (size + 1)
        for label, pairs in graph.by_label.items():
            if name := _RELATIONS[label]:
                for head, node in pairs:
                    if head <= size and 0 < node <= size and (not relation[node] or head < parent[node]):
                        parent[node], relation[node] = head, name
        for node in graph.index(v.ASIDE).get("Yes", ()):
            if node <= size:
                parent[node] = 0
        self.children: list[list[int]] = [[] for _ in parent]
        children = self.children
        for node in range(1, size + 1):
            children[parent[node]].append(node)
        self._downward = downward = [0]
        for node in downward:
            downward += children[node]
        if len(downward) <= size:  # A user's rule made a cycle; its words count as roots.
            for node in set(range(size + 1)).difference(downward):
                parent[node], children[node] = 0, []
        self.first, self.last = first, last = list(range(size + 1)), list(range(size + 1))
        for node in reversed(downward):
            head = parent[node]
            if first[node] < first[head]:
                first[head] = first[node]
            if last[node] > last[head]:
                last[head] = last[node]

    def top(self, span: Span) -> int:
        """Return the head of a stretch of words."""
        start, end = span

        def rank(node: int) -> tuple[bool, int]:
            return not self.is_punctuation(node), min(self.last[node], end) - max(self.first[node], start)

        return max(
            [node for node in range(start, end + 1) if not start <= self.parent[node] <= end] or [start], key=rank
        )

    def branch(self, head: int, node: int) -> int:
        """Return the dependent of `head` under which `node` lies, or 0."""
        if not self.first[head] <= node <= self.last[head]:
            return 0
        if self.parent[node] == head:
            return node
        number, size = self._preorder
        return next((n for n in self.children[head] if number[n] <= number[node] < number[n] + size[n]), 0)

    @cached_property
    def _preorder(self) -> tuple[list[int], list[int]]:
        """Each word's number in a depth-first walk, and the size of its subtree: they test descent in one step."""
        size, number = [1] * len(self.parent), [0] * len(self.parent)
        for node in self._downward[:0:-1]:
            size[self.parent[node]] += size[node]
        for head in self._downward:
            following = number[head] + 1
            for node in self.children[head]:
                number[node], following = following, following + size[node]
        return number, size

    def is_punctuation(self, node: int) -> bool:
        features = self.graph.features.get(node)
        return features is not None and features.get("upos") in _PUNCTUATION
