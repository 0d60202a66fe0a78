"""CoNLL-U to a graph. Any graph is accepted: cycles, several heads, none."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

from grewpy_srl.cache import Memo
from grewpy_srl.errors import CorpusError, Error
from grewpy_srl.graph.blocks import COLUMNS, Block, sentences_in
from grewpy_srl.graph.features import COLUMN_FEATURES, EMPTY, FEATS_NAMES, MISC_PREFIX, RAW_MISC, rule_spelling
from grewpy_srl.graph.graph import ANCHOR, UNORDERED, Graph
from grewpy_srl.graph.labels import UD, Config

MAX_WORDS = 10_000
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
ABSENT = ("_", "")

_NUMBERS = [str(number) for number in range(MAX_WORDS + 2)]
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_ID = re.compile(r"[0-9]+\.[0-9]+")
_UNORDERED_ID = re.compile(r"_+[0-9]+_?")
_UNDECODED = re.compile("[\udc80-\udcff\0]")


@dataclass
class Source:
    """What a graph was read from, so that the writer can leave alone whatever no rule touched."""

    block: Block
    lines: list[str]
    rows: list[list[str]] = field(default_factory=list)
    """The ten standard cells of node 1, node 2, ..."""
    row_lines: list[int] = field(default_factory=list)
    features: list[dict[str, str]] = field(default_factory=list)
    edges: list[tuple[int, str, int]] = field(default_factory=list)
    tokens: dict[int, tuple[int, list[str]]] = field(default_factory=dict)
    """The line and the cells of each multiword token, by its first node."""
    token_of: dict[int, int] = field(default_factory=dict)

    def error(self, index: int, cause: str, hint: str = "") -> CorpusError:
        block = self.block
        return CorpusError(cause, block.path, block.line + index, source=self.lines[index], hint=hint)


def read_graphs(text: str, config: Config = UD) -> Iterator[Graph]:
    """Yield the graph of each sentence in a string."""
    return (read_graph(block, config) for block in sentences_in(text))


def read_graph(block: Block, config: Config = UD, *, enhanced: bool = True, attributes: bool = True) -> Graph:
    """Parse a sentence.

    Without `enhanced`, DEPS and empty nodes are not read, so each word's node is its ID.
    Without `attributes`, FEATS and MISC are not read.
    """
    graph = Graph()
    graph.config = config
    graph.source = source = Source(block, block.text.split("\n"))
    check_encoding(block)
    nodes, ranges = _read_rows(source, enhanced)
    _add_nodes(graph, source, attributes)
    for index, cells, first, last in ranges:
        _add_token(graph, source, index, cells, [nodes.get(str(word)) for word in range(first, last + 1)])
    if not block.text.isascii():
        for features in graph.features.values():
            features.update({name: unicodedata.normalize("NFC", value) for name, value in features.items()})
    source.features = [graph.features[node].copy() for node in range(1, len(source.rows) + 1)]
    _add_edges(graph, source, nodes, enhanced)
    return graph


def check_encoding(block: Block, kind: type[Error] = CorpusError) -> None:
    """Refuse text that was not UTF-8; files are opened so that such bytes arrive as lone surrogates."""
    if (not block.text.isascii() or "\0" in block.text) and (found := _UNDECODED.search(block.text)):
        line = block.line + block.text.count("\n", 0, found.start())
        raise kind("the text is not UTF-8", block.path, line, hint="save the file as UTF-8")


def _read_rows(source: Source, enhanced: bool) -> tuple[dict[str, int], list[tuple[int, list[str], int, int]]]:
    """Split the lines into cells. Return the node of each ID, and the multiword tokens."""
    columns, rows = source.block.columns, source.rows
    places = None if columns[:10] == COLUMNS else [columns.index(c) if c in columns else None for c in COLUMNS]
    nodes, ranges, width, word = {"0": ANCHOR}, [], len(columns), 1
    for index, line in enumerate(source.lines):
        cells = line.split("\t")
        if line[0] == "#" and (columns[:1] == ("ID",) or len(cells) < width):
            continue
        if len(cells) < width:
            _refuse_line(source, index, len(cells))
        if places:
            cells = ["_" if place is None else cells[place] for place in places]
        name = cells[ID]
        if name == _NUMBERS[word]:
            word += 1
        elif found := _RANGE.fullmatch(name):
            ranges.append((index, cells, int(found[1]), min(int(found[2]), MAX_WORDS + 1)))
            continue
        elif name in nodes or not (_EMPTY_ID.fullmatch(name) or _UNORDERED_ID.fullmatch(name)):
            hint = "put a blank line between sentences" if name == "1" else "number a sentence's words 1, 2, 3, ..."
            raise source.error(index, f"expected the ID {word}, found `{name}`", hint)
        elif not enhanced and "." in name:
            continue
        rows.append(cells)
        source.row_lines.append(index)
        nodes[name] = len(rows)
        if len(rows) > MAX_WORDS:
            raise source.error(index, f"the sentence has more than {MAX_WORDS:,} words", "split it into sentences")
    return nodes, ranges


def _refuse_line(source: Source, index: int, found: int) -> NoReturn:
    line, width = source.lines[index], len(source.block.columns)
    if len(line.split()) >= width and re.match(r"\s*[0-9][-.0-9]*\s", line) and line.count("_") + found > 1:
        raise source.error(index, "columns are separated by spaces", "CoNLL-U separates its columns with tabs")
    if found == 1:
        raise source.error(index, "this is not CoNLL-U: the line has no tabs", "for plain text, use `apply --text`")
    raise source.error(index, f"too few columns: expected {width}, found {found}", "write _ in an empty column")


def _add_nodes(graph: Graph, source: Source, attributes: bool) -> None:
    count = len(source.rows) + 1
    nodes = graph.features
    nodes[ANCHOR] = {"form": "__0__"}
    unordered = []
    for node, cells in enumerate(source.rows, 1):
        form = cells[FORM]
        spelled = "UNDERSCORE" if form == "_" else form
        features = nodes[node] = {"form": form, "textform": spelled, "wordform": spelled}
        if cells[LEMMA] not in ABSENT:
            features["lemma"] = cells[LEMMA]
        if cells[UPOS] not in ABSENT:
            features["upos"] = cells[UPOS]
        if cells[XPOS] not in ABSENT:
            features["xpos"] = cells[XPOS]
        if attributes:
            features.update(_ATTRIBUTES[cells[FEATS], cells[MISC]])
        if not cells[ID].isdigit():
            if "." in cells[ID]:
                features.update(textform="_", wordform=EMPTY)
            else:
                unordered.append(node)
    graph.dependents.update({node: {} for node in range(count)})
    graph.heads.update({node: {} for node in range(count)})
    graph.position = dict.fromkeys(unordered, UNORDERED)
    graph.order = [node for node in range(count) if node not in graph.position] if unordered else list(range(count))
    graph.position.update(zip(graph.order, range(count), strict=False))
    graph.next_node = count


def _add_token(graph: Graph, source: Source, index: int, cells: list[str], words: list[int | None]) -> None:
    nodes = [node for node in words if node]
    if len(nodes) < max(2, len(words)) or any(node in source.token_of for node in nodes):
        hint = "a multiword token spans two or more words of its sentence, and no other token"
        raise source.error(index, f"the range {cells[ID]} is impossible", hint)
    source.tokens[nodes[0]] = index, cells
    for node in nodes:
        source.token_of[node] = nodes[0]
        graph.features[node]["textform"] = cells[FORM] if node == nodes[0] else "_"


def _add_edges(graph: Graph, source: Source, nodes: dict[str, int], enhanced: bool) -> None:
    edges, basic, deep = source.edges, graph.config.canonical, graph.config.enhanced
    node = 0
    try:
        for node, cells in enumerate(source.rows, 1):
            head, relation = cells[HEAD], cells[DEPREL]
            if head in nodes and relation not in ABSENT:
                edges.append((nodes[head], basic[relation], node))
            elif head not in ABSENT:
                # A data frame with a gap in this column writes its numbers as 2.0.
                for one, label in zip(head.strip().removesuffix(".0").split("|"), relation.split("|"), strict=True):
                    edges.append((nodes[one], "root" if one == "0" and label in ABSENT else basic[label], node))
            if enhanced and cells[DEPS] not in ABSENT:
                for item in cells[DEPS].split("|"):
                    head, label = item.split(":", 1)
                    edges.append((nodes[head], deep[label], node))
    except KeyError as error:
        cause = f"the head `{error.args[0]}` is out of range: no word of the sentence has that ID"
        raise source.error(source.row_lines[node - 1], cause, "a head is the ID of a word, or 0 for the root") from None
    except ValueError:
        hint = "each head in HEAD needs one label in DEPREL, and DEPS is written like 2:nsubj|5:obj"
        raise source.error(source.row_lines[node - 1], "heads and labels do not pair up", hint) from None
    # Graph.link, unrolled: this loop is a tenth of a whole run.
    dependents, heads, by_label = graph.dependents, graph.heads, graph.by_label
    for governor, label, node in edges:
        if node in dependents[governor]:
            dependents[governor][node][label] = {}
        else:
            dependents[governor][node] = heads[node][governor] = {label: {}}
        if label in by_label:
            by_label[label].add((governor, node))
        else:
            by_label[label] = {(governor, node)}


def items(cell: str) -> list[str]:
    """Split a FEATS or MISC cell."""
    return [] if cell.strip() in ABSENT else cell.rstrip(" ").split("|")


def feats_features(cell: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in items(cell))
    return {rule_spelling(name): value for name, equals, value in pairs if equals and name not in COLUMN_FEATURES}


def misc_features(cell: str, feats: dict[str, str]) -> dict[str, str]:
    """Return a feature for each item of the cell, in order, or the whole cell as one raw feature."""
    pairs = [item.partition("=") for item in items(cell)]
    features = {}
    for spelled, equals, value in pairs:
        name = rule_spelling(spelled)
        taken = name in FEATS_NAMES or name in feats or (name in COLUMN_FEATURES and name != "wordform")
        if equals:
            features[MISC_PREFIX + name if taken else name] = value
    return features if len(features) == len(pairs) else {RAW_MISC: cell}


_FEATS: Memo[str, dict[str, str]] = Memo(feats_features)
_ATTRIBUTES: Memo[tuple[str, str], dict[str, str]] = Memo(
    lambda cells: _FEATS[cells[0]] | misc_features(cells[1], _FEATS[cells[0]]), 5000
)
