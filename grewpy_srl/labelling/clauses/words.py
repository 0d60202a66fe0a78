"""A sentence as labelling takes it in: a forest of words, and their text."""

from __future__ import annotations

import re

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Block, Graph, read_graph
from grewpy_srl.graph.reader import FORM, ID, MISC, Source
from grewpy_srl.labelling import vocabulary as v

_RANGE = re.compile(r"(?:^|\|)TokenRange=([0-9]{1,15}):([0-9]{1,15})")


def straight(text: str) -> str:
    return text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


_LEMMAS: Memo[str, str] = Memo(lambda lemma: straight(lemma.strip().lower()), 5000)
_TAGS: Memo[str, str] = Memo(lambda tag: tag.strip().upper())


def read_forest(block: Block) -> Graph:
    """Read the basic tree, with lemmas in lower case and UPOS in upper. Refuse a sentence that is not a forest."""
    graph = read_graph(block, enhanced=False)
    source = source_of(graph)
    head_of = {node: head for head, _, node in source.edges}
    if len(head_of) < len(source.edges):
        node = next(node for node in head_of if graph.in_degree(node) > 1)
        raise source.error(source.row_lines[node - 1], "the word has several heads", "labelling needs a tree")
    if len(graph.order) <= len(source.rows):
        node = next(node for node in graph if not graph.is_ordered(node))
        raise source.error(source.row_lines[node - 1], "the word has no place in the sentence", "give it a number")
    walked_from = {0: 0}
    for start in head_of:
        node = start
        while node not in walked_from:
            walked_from[node], node = start, head_of.get(node, 0)
        if walked_from[node] == start:
            raise source.error(source.row_lines[node - 1], "the heads form a cycle", "labelling needs a tree")
    labelled = f"{v.CLASS}=" in block.text or f"{v.ROLES}=" in block.text
    for features in graph.features.values():
        if "lemma" in features:
            features["lemma"] = _LEMMAS[features["lemma"]]
        if "upos" in features:
            features["upos"] = _TAGS[features["upos"]]
        if labelled:
            features.pop(v.CLASS, None), features.pop(v.ROLES, None)
    return graph


def source_of(graph: Graph) -> Source:
    assert graph.source is not None
    return graph.source


class Words:
    def __init__(self, graph: Graph) -> None:
        source = source_of(graph)
        self.rows = source.rows
        self.forms = [row[FORM] for row in self.rows]
        self.spaced = [row[FORM] if "SpaceAfter=No" in row[MISC] else row[FORM] + " " for row in self.rows]
        for first, (_, cells) in source.tokens.items():
            last = int(cells[ID].partition("-")[2])
            if "".join(self.forms[first - 1 : last]) == cells[FORM]:
                self.spaced[first - 1 : last - 1] = self.forms[first - 1 : last - 1]
            if "SpaceAfter=No" in cells[MISC]:
                self.spaced[last - 1] = self.forms[last - 1]
        self.has_offsets = "TokenRange=" in source.block.text

    def text(self, start: int, end: int) -> str:
        return "".join(self.spaced[start - 1 : end - 1]) + self.forms[end - 1] if end else ""

    def characters(self, start: int, end: int) -> tuple[int, int] | None:
        if not self.has_offsets:
            return None
        first, last = _RANGE.search(self.rows[start - 1][MISC]), _RANGE.search(self.rows[end - 1][MISC])
        return (int(first[1]), int(last[2])) if first and last else None
