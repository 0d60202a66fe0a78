"""A sentence as labelling takes it in: a forest of words, and their text."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from grewpy_srl.cache import Memo
from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block, Graph, read_graph
from grewpy_srl.graph.features import MISC_PREFIX
from grewpy_srl.graph.reader import FORM, ID, MISC, Source
from grewpy_srl.labelling import vocabulary as v

if TYPE_CHECKING:
    from conllu import TokenList

_RANGE = re.compile(r"TokenRange=(?<![^|]TokenRange=)([0-9]{1,15}):([0-9]{1,15})")


def straight(text: str) -> str:
    return text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def plain_spelling(word: str) -> str:
    """Return a word as the lexicon spells it: in lower case, with a straight apostrophe and no ligature."""
    if word.isascii():
        return word.strip().lower()
    return straight(unicodedata.normalize("NFKC", word.strip().lower()).replace("\N{SOFT HYPHEN}", ""))


_OUR_ITEMS = [f"{name}=" for name in v.MISC_ITEMS]
_LEMMAS: Memo[str, str] = Memo(plain_spelling)
_TAGS: Memo[str, str] = Memo(lambda tag: tag.strip().upper())


def read_forest(block: Block, marks: frozenset[str] = frozenset()) -> Graph:
    """Read the basic tree, with lemmas in lower case and UPOS in upper. Refuse a sentence that is not a forest.

    A MISC item that is named like one of the `marks` gets a prefix, so that no rule takes it for that mark.
    """
    graph = read_graph(block, enhanced=False)
    source = source_of(graph)
    head_of = {node: head for head, _, node in source.edges}
    if len(head_of) < len(source.edges):
        node = next(node for node in head_of if sum(map(len, graph.heads[node].values())) > 1)
        raise source.error(source.row_lines[node - 1], "the word has several heads", "labelling needs a tree")
    if graph.position[len(source.rows)] != len(source.rows):
        node = next(node for node in graph if not graph.is_ordered(node))
        raise source.error(source.row_lines[node - 1], "the word has no place in the sentence", "give it a number")
    walked_from = {0: 0}
    for start in head_of:
        node = start
        while node not in walked_from:
            walked_from[node], node = start, head_of.get(node, 0)
        if walked_from[node] == start:
            raise source.error(source.row_lines[node - 1], "the heads form a cycle", "labelling needs a tree")
    labelled = any(map(block.text.__contains__, _OUR_ITEMS))
    for node, features in graph.features.items():
        if "lemma" in features:
            features["lemma"] = _LEMMAS[features["lemma"]]
        if "upos" in features:
            features["upos"] = _TAGS[features["upos"]]
        if labelled:
            for name in v.MISC_ITEMS:
                features.pop(name, None)
        if not marks.isdisjoint(features):
            in_misc = (item.partition("=")[0] for item in source.rows[node - 1][MISC].split("|"))
            for name in marks.intersection(features, in_misc):
                features[MISC_PREFIX + name] = features.pop(name)
    return graph


def block_of(tokens: TokenList) -> Block:
    """Return the lines of a sentence that the `conllu` library has parsed."""
    if not tokens:
        raise CorpusError("the sentence has no words", "<TokenList>")
    aliases = {"UPOSTAG": "UPOS", "XPOSTAG": "XPOS"}
    columns = tuple(aliases.get(name.upper(), name.upper()) for name in tokens[0])
    return Block(tokens.serialize().strip("\n"), "<TokenList>", columns=columns)


def source_of(graph: Graph) -> Source:
    assert graph.source is not None
    return graph.source


class Words:
    """The text of a sentence's words, and their offsets in the file that they came from."""

    def __init__(self, graph: Graph) -> None:
        source = source_of(graph)
        self.rows = source.rows
        self.forms = [row[FORM] for row in self.rows]
        self.spaced = [row[FORM] if "SpaceAfter=No" in row[MISC] else row[FORM] + " " for row in self.rows]
        self.fused: dict[int, tuple[int, str]] = {}
        """The last word and the form of each token that is not its words put together ("du"), by its first word."""
        self.has_offsets = "TokenRange=" in source.block.text
        self.misc = [row[MISC] for row in self.rows] if self.has_offsets else []
        for first, (_, cells) in source.tokens.items():
            last = int(cells[ID].partition("-")[2])
            if "".join(self.forms[first - 1 : last]) == cells[FORM]:
                self.spaced[first - 1 : last - 1] = self.forms[first - 1 : last - 1]
            else:
                self.fused[first] = last, cells[FORM]
            if "SpaceAfter=No" in cells[MISC]:
                self.spaced[last - 1] = self.forms[last - 1]
            # A word with no offsets of its own has its token's.
            self.misc[first - 1 : last] = (f"{own}|{cells[MISC]}" for own in self.misc[first - 1 : last])

    def text(self, start: int, end: int) -> str:
        """A token stays whole if all its words are in the span."""
        pieces = [*self.spaced[start - 1 : end - 1], self.forms[end - 1]] if end else []
        for first, (last, form) in self.fused.items():
            if start <= first and last <= end:
                space = pieces[last - start][len(self.forms[last - 1]) :]
                pieces[first - start : last - start + 1] = form + space, *[""] * (last - first)
        return "".join(pieces)

    def at(self, span: tuple[int, int]) -> tuple[str, tuple[int, int] | None]:
        """Return the text of a span, and its offsets if the words have them."""
        start, end = span
        text = self.forms[end - 1] if start == end else self.text(start, end)
        if not self.has_offsets:
            return text, None
        first = _RANGE.search(self.misc[start - 1])
        last = first if start == end else _RANGE.search(self.misc[end - 1])
        return text, (int(first[1]), int(last[2])) if first and last else None
