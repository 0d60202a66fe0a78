"""The words of a phrase: its subtree, as far as that stays clear of the verb."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection

from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.lexicon.classes import Lexicon

Span = tuple[int, int]


class Spans:
    """Works on the words 1 to `last`. `define relations` in the rules names the relations that matter here."""

    def __init__(self, graph: Graph, last: int, lexicon: Lexicon) -> None:
        self.graph, self.lexicon = graph, lexicon
        self.parent, self.relation = [0] * (last + 1), [""] * (last + 1)
        self.children: list[list[int]] = [[] for _ in range(last + 1)]
        labels, heads = v.LABELS, graph.heads
        asides = graph.index(v.ASIDE).get("Yes", ())
        for node in range(1, last + 1):
            for head, edges in heads[node].items() if node in heads else ():
                for label in edges:
                    if (family := labels[label].family) not in v.FAMILIES and head <= last:
                        self.parent[node], self.relation[node] = head, family
                if self.relation[node]:
                    break
            if node in asides:
                self.parent[node] = 0
            self.children[self.parent[node]].append(node)
        downward = [0]
        for node in downward:
            downward += self.children[node]
        if len(downward) <= last:  # A user's rule made a cycle; its words count as roots.
            for node in set(range(last + 1)).difference(downward):
                self.parent[node], self.children[node] = 0, []
        self.first, self.last = first, final = list(range(last + 1)), list(range(last + 1))
        for node in reversed(downward):
            head = self.parent[node]
            if first[node] < first[head]:
                first[head] = first[node]
            if final[node] > final[head]:
                final[head] = final[node]

    def of(self, head: int, clause: Clause, is_clause: bool = False) -> Span:
        """Return the span of an argument or a modifier."""
        verb = clause.verb
        if head == verb:
            return head, head
        cut: Collection[int] = ()
        if branch := self._branch(head, verb):
            cut = self._outside(head, clause, is_clause) | {branch}
        elif self.parent[head] != verb or self.relation[head] in self.lexicon.words("relations", "conjunct"):
            cut = self._with_relation(head, "link")
        start, end = self._reach(head, verb, cut)
        for other, labels in self.graph.dependents[head].items():
            if v.SPAN in labels and 0 < other < len(self.parent) and (other < verb) == (head < verb):
                more = self._reach(other, verb, ())
                start, end = min(start, more[0]), max(end, more[1])
        return self._trim(start, end, head)

    def conjuncts(self, head: int, span: Span) -> list[tuple[int, Span]]:
        """Return each conjunct of a coordinated phrase that is not denied; nothing for any other phrase."""
        found, stack = [], [head]
        while stack:
            found.append(node := stack.pop())
            stack += [other for other in self._with_relation(node, "conjunct") if span[0] <= other <= span[1]]
        if len(found) == 1:
            return []
        found.sort()
        result = []
        for node, following in zip(found, [*found[1:], None], strict=True):
            start = span[0] if node == found[0] else max(span[0], self.first[node])
            start = max([start, *(self.last[link] + 1 for link in self._with_relation(node, "link") if link < node)])
            end = min(span[1], self.last[node], self.first[following] - 1 if following else span[1])
            if v.DENIED not in self.graph.features.get(node, ()):
                result.append((node, self._trim(min(start, node), max(end, node), node)))
        return result

    def unmarked(self, head: int, span: Span) -> Span:
        """Return a span without its preposition."""
        markers = (self.last[child] + 1 for child in self._with_relation(head, "marker") if child < head)
        return min(head, max([span[0], *markers])), span[1]

    def top(self, span: Span) -> int:
        """Return the head of a stretch of words."""
        start, end = span
        tops = [node for node in range(start, end + 1) if not start <= self.parent[node] <= end]
        return max(
            tops or [start], key=lambda n: (not self._is_filler(n), min(self.last[n], end) - max(self.first[n], start))
        )

    def _with_relation(self, head: int, group: str) -> list[int]:
        relations = self.lexicon.words("relations", group)
        return [child for child in self.children[head] if self.relation[child] in relations]

    def _branch(self, head: int, node: int) -> int:
        """Return the dependent of `head` under which `node` lies, or 0."""
        if not self.first[head] <= node <= self.last[head]:
            return 0
        while node and self.parent[node] != head:
            node = self.parent[node]
        return node

    def _outside(self, head: int, clause: Clause, is_clause: bool) -> set[int]:
        """Return the dependents that are not part of a phrase which itself governs the verb."""
        own = {*clause.modifiers, *(slot.head for slot in clause.slots)}
        cut = {child for child in self.children[head] if child in own}.union(self._with_relation(head, "link"))
        if not is_clause:
            cut.update(self._with_relation(head, "clause"))
            cut.update(child for child in self.children[head] if v.DETACHED in self.graph.features.get(child, ()))
            if clause.verb not in self._with_relation(head, "clause"):
                cut.update(self._with_relation(head, "marker"))
        return cut

    def _reach(self, head: int, verb: int, cut: Collection[int]) -> Span:
        low, high = (0, verb) if head < verb else (verb, len(self.parent))
        for child in cut:
            low, high = (max(low, self.last[child]), high) if child < head else (low, min(high, self.first[child]))
        start = end = head
        stack = [head]
        while stack:
            node = stack.pop()
            if low < self.first[node] and self.last[node] < high:
                start, end = min(start, self.first[node]), max(end, self.last[node])
            elif low < node < high or node == head:
                start, end = min(start, node), max(end, node)
                stack += self.children[node]
        return start, end

    def _trim(self, start: int, end: int, head: int) -> Span:
        """Drop punctuation at the edges, except a bracket or a quotation mark whose partner is inside."""
        first, last = start, end
        while first < head and self._is_filler(first):
            first += 1
        while last > head and self._is_filler(last):
            last -= 1
        if (first, last) != (start, end):
            inside = [mark for node in range(first, last + 1) if (mark := self._mark(node))]
            unclosed = inside.count("Ps") - inside.count("Pe")
            odd = inside.count("quote") % 2
            if not odd and first > start and last < end and self._mark(first - 1) == self._mark(last + 1) == "quote":
                return first - 1, last + 1
            after = (n for n in range(last + 1, end + 1) if self._mark(n) in ("Pe" * (unclosed > 0), "quote" * odd))
            before = (n for n in range(start, first) if self._mark(n) in ("Ps" * (unclosed < 0), "quote" * odd))
            if closing := next(after, None):
                last = closing
            else:
                first = next(before, first)
        return first, last

    def _is_filler(self, node: int) -> bool:
        return self.graph.features.get(node, {}).get("upos") in ("PUNCT", "SPACE")

    def _mark(self, node: int) -> str | None:
        if not self._is_filler(node):
            return None
        form = self.graph.features[node].get("form") or " "
        category = unicodedata.category(form[0])
        return "quote" if form[0] in "\"`'" or category in ("Pi", "Pf") else category
