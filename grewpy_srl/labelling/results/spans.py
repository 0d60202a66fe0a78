"""The words of a phrase: its subtree, as far as that stays clear of the verb."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection

from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.clauses.tree import Span, Tree
from grewpy_srl.lexicon.definitions import Lists

_OPENING, _CLOSING, _QUOTE = "Ps", "Pe", "quote"  # The first two are Unicode's categories of brackets.


class Spans(Tree):
    """`define relations` in the rules names the relations that matter here."""

    def __init__(self, graph: Graph, size: int, relations: Lists) -> None:
        super().__init__(graph, size)
        self.groups = relations
        self._extended = {head for head, _ in graph.by_label.get(v.SPAN, ())}

    def of(self, head: int, verb: int, clause: Clause, is_clause: bool = False) -> Span:
        """Return the span of an argument or a modifier of the word `verb`."""
        start, end = self.first[head], self.last[head]
        if head == verb or (start == end and head not in self._extended):
            return head, head
        cut: Collection[int] = ()
        if branch := self.branch(head, verb):
            cut = self._outside(head, verb, clause, is_clause) | {branch}
        elif self.parent[head] != verb or self.relation[head] in self.groups["conjunct"]:
            cut = self._with_relation(head, "link")
        if clause.verb != verb:  # Of a gapped clause, one phrase hangs on the other.
            cut = {
                *cut,
                *(child for child in self.children[head] if child in clause.heads or child in clause.modifiers),
            }
        if cut or start <= verb <= end:
            start, end = self._reach(head, verb, cut)
        if head in self._extended:
            for other, labels in self.graph.dependents[head].items():
                if v.SPAN in labels and 0 < other < len(self.parent) and (other < verb) == (head < verb):
                    more = self._reach(other, verb, ())
                    start, end = min(start, more[0]), max(end, more[1])
        return self.trimmed(start, end, head)

    def other_side(self, head: int, verb: int) -> tuple[int, Span] | None:
        """Return the part of a quotation that its verb cuts off from its head: "The bridge, she said, is closed"."""
        if self.parent[verb] != head:
            return None
        beyond = (node for node in self.children[head] if node != verb and (node < verb) != (head < verb))
        if not (
            nodes := [
                node
                for node in beyond
                if not self.is_punctuation(node) and self.relation[node] not in self.groups["link"]
            ]
        ):
            return None
        top = max(nodes, key=lambda node: self.last[node] - self.first[node])
        start, end = self.first[nodes[0]], self.last[nodes[-1]]
        return None if start <= verb <= end else (top, self.trimmed(start, end, top))

    def conjuncts(self, head: int, span: Span) -> list[tuple[int, Span]]:
        """Return each conjunct of a coordinated phrase that is not denied; nothing for any other phrase."""
        if span[1] == head or not self._with_relation(head, "conjunct"):
            return []
        found = [head]
        for node in found:
            found += [other for other in self._with_relation(node, "conjunct") if span[0] <= other <= span[1]]
        if len(found) == 1:
            return []
        found.sort()
        result = []
        for node, following in zip(found, [*found[1:], None], strict=True):
            start = span[0] if node == found[0] else max(span[0], self.first[node])
            start = max([start, *(self.last[link] + 1 for link in self._with_relation(node, "link") if link < node)])
            end = min(span[1], self.last[node], self.first[following] - 1 if following else span[1])
            if v.DENIED not in self.graph.features.get(node, ()):
                result.append((node, self.trimmed(min(start, node), max(end, node), node)))
        return result

    def unmarked(self, head: int, span: Span) -> Span:
        """Return a span without its preposition, or its possessive ending."""
        if span[0] == span[1] or not (markers := self._with_relation(head, "marker")):
            return span
        start = max([span[0], *(self.last[child] + 1 for child in markers if child < head)])
        end = span[1] - 1 if span[1] in markers and span[1] > head else span[1]
        return min(head, start), end

    def _with_relation(self, head: int, group: str) -> list[int]:
        relations, relation = self.groups[group], self.relation
        return [child for child in self.children[head] if relation[child] in relations]

    def _outside(self, head: int, verb: int, clause: Clause, is_clause: bool) -> set[int]:
        """Return the dependents that are not part of a phrase which itself governs the verb."""
        cut = {child for child in self.children[head] if child in clause.modifiers or child in clause.heads}
        cut.update(self._with_relation(head, "link"))
        if not is_clause:
            cut.update(clausal := self._with_relation(head, "clause"))
            cut.update(child for child in self.children[head] if v.DETACHED in self.graph.features.get(child, ()))
            if verb not in clausal:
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

    def trimmed(self, start: int, end: int, head: int) -> Span:
        """Drop punctuation at the edges, except a bracket or a quotation mark whose partner is inside."""
        first, last = start, end
        while first < head and self.is_punctuation(first):
            first += 1
        while last > head and self.is_punctuation(last):
            last -= 1
        if (first, last) == (start, end) or not any(map(self._mark, [*range(start, first), *range(last + 1, end + 1)])):
            return first, last
        inside = list(map(self._mark, range(first, last + 1)))
        unclosed, open_quote = inside.count(_OPENING) - inside.count(_CLOSING), inside.count(_QUOTE) % 2
        if not open_quote and first > start and last < end and self._mark(first - 1) == self._mark(last + 1) == _QUOTE:
            return first - 1, last + 1
        partners = {_QUOTE: open_quote, _CLOSING: unclosed > 0}
        if closing := next((n for n in range(last + 1, end + 1) if partners.get(self._mark(n))), None):
            return first, closing
        partners = {_QUOTE: open_quote, _OPENING: unclosed < 0}
        return next((n for n in range(start, first) if partners.get(self._mark(n))), first), last

    def _mark(self, node: int) -> str:
        """Say whether a word is a bracket or a quotation mark, and which."""
        if not self.is_punctuation(node):
            return ""
        sign = (self.graph.features[node].get("form") or " ")[0]
        category = {"<": _OPENING, ">": _CLOSING}.get(sign) or unicodedata.category(sign)
        if sign in "\"`'" or category in ("Pi", "Pf"):
            return _QUOTE
        return category if category in (_OPENING, _CLOSING) else ""
