"""CoNLL-U to a graph. Any graph is accepted: cycles, several heads, none."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from grewpy_srl.cache import Memo
from grewpy_srl.errors import CorpusError, Error
from grewpy_srl.graph.blocks import COLUMNS, Block, sentences_in
from grewpy_srl.graph.features import COLUMN_FEATURES, EMPTY, MISC_PREFIX, RAW_MISC, rule_spelling
from grewpy_srl.graph.graph import ANCHOR, UNORDERED, Graph
from grewpy_srl.graph.labels import UD, Config
from grewpy_srl.graph.source import Source as Source

if TYPE_CHECKING:
    from grewpy_srl.graph.network import NetworkGraph

MAX_WORDS = 10_000
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
ABSENT = ("_", "")
TOKEN_RANGE = "TokenRange"

_Tags = tuple[str, str, str, str]  # UPOS, XPOS, FEATS and MISC
_OFFSETS = f"{TOKEN_RANGE}="
_OWN = "\0"  # In a template, it stands for the word's own value. No cell can hold it.
_NEVER_ITEMS = COLUMN_FEATURES - {"wordform"}
_NUMBERS = [str(number) for number in range(MAX_WORDS + 2)]
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_ID = re.compile(r"[0-9]+\.[0-9]+")
_UNORDERED_ID = re.compile(r"_+[0-9]+_?")
_FINAL_BAR = re.compile(r"\|[\t\n]")
_JSON = re.compile(r'\s*(\{\s*("|$)|\[\s*(\{|$))')
_UNDECODED = re.compile("[\udc80-\udcff\0]")


def read_graphs(text: str, config: Config = UD) -> Iterator[NetworkGraph]:
    """Yield the graph of each sentence in a string."""
    return (read_graph(block, config).for_callers() for block in sentences_in(text))


def read_graph(block: Block, config: Config = UD, *, enhanced: bool = True, attributes: bool = True) -> Graph:
    """Parse a sentence.

    Without `enhanced` it is read as a plain tree, for labelling: DEPS and empty nodes are left out, so each word's
    node is its ID, and an empty cell is the same as `_`. Without `attributes`, FEATS and MISC need not be read.
    """
    graph = Graph()
    graph.config = config
    graph.source = source = Source(block, block.text.split("\n"), partial(_plain_features, block, config, attributes))
    check_encoding(block)
    nodes, ranges = _read_rows(source, enhanced)
    _add_nodes(graph, source, attributes or not config.keeps_columns, ("_",) if enhanced else ABSENT)
    for index, cells, first, last in ranges:
        _add_token(graph, source, index, cells, [nodes.get(str(word)) for word in range(first, last + 1)])
    if not block.text.isascii() and not unicodedata.is_normalized("NFC", block.text):
        for features in graph.features.values():
            features.update({name: unicodedata.normalize("NFC", value) for name, value in features.items()})
    if enhanced:
        source.features = _copied_features(graph)
        if not config.keeps_columns or not all(map(all, source.rows)) or _FINAL_BAR.search(block.text + "\n"):
            _note_irregular(source, config)
    _add_edges(graph, source, nodes, enhanced)
    return graph


def _plain_features(block: Block, config: Config, attributes: bool) -> list[dict[str, str]]:
    return _copied_features(read_graph(block, config, enhanced=False, attributes=attributes))


def _copied_features(graph: Graph) -> list[dict[str, str]]:
    return list(map(dict.copy, graph.features.values()))[1:]


def check_encoding(block: Block, kind: type[Error] = CorpusError, hint: str = "save the file as UTF-8") -> None:
    """Refuse text that was not UTF-8; files are opened so that such bytes arrive as lone surrogates."""
    if (not block.text.isascii() or "\0" in block.text) and (found := _UNDECODED.search(block.text)):
        line = block.line + block.text.count("\n", 0, found.start())
        raise kind("the text is not UTF-8", block.path, line, hint=hint)


def _read_rows(source: Source, enhanced: bool) -> tuple[dict[str, int], list[tuple[int, list[str], int, int]]]:
    """Split the lines into cells. Return the node of each ID, and the multiword tokens."""
    columns, rows, row_lines = source.block.columns, source.rows, source.row_lines
    places = None if columns[:10] == COLUMNS else [columns.index(c) if c in columns else None for c in COLUMNS]
    nodes, ranges, width, word = {"0": ANCHOR}, [], len(columns), 1
    for index, line in enumerate(source.lines):
        cells = line.split("\t")
        if len(cells) < width:
            if line[0] == "#":
                continue
            _refuse_line(source, index, len(cells))
        if places:
            cells = ["_" if place is None else cells[place] for place in places]
        name = cells[ID]
        if name == _NUMBERS[word]:
            word += 1
        elif line[0] == "#" and columns[:1] == ("ID",):
            continue
        elif found := _RANGE.fullmatch(name):
            ranges.append((index, cells, int(found[1]), min(int(found[2]), MAX_WORDS + 1)))
            continue
        elif name in nodes or not (_EMPTY_ID.fullmatch(name) or _UNORDERED_ID.fullmatch(name)):
            hint = "put a blank line between sentences" if name == "1" else "number a sentence's words 1, 2, 3, ..."
            raise source.error(index, f"expected the ID {word}, found `{name}`", hint)
        elif not enhanced and "." in name:
            continue
        rows.append(cells)
        row_lines.append(index)
        nodes[name] = node = len(rows)
        if node > MAX_WORDS:
            raise source.error(index, f"the sentence has more than {MAX_WORDS:,} words", "split it into sentences")
    return nodes, ranges


def _note_irregular(source: Source, config: Config) -> None:
    """Find the lines to write afresh, and refuse the cells that Grew refuses."""
    for node, (index, cells) in enumerate(zip(source.row_lines, source.rows, strict=True), 1):
        if (cells[HEAD] == "" != cells[DEPREL]) or (cells[HEAD], cells[DEPREL]) == ("_", ""):
            cause = f"{'DEPREL' if cells[HEAD] else 'HEAD'} is empty"
            raise source.error(index, cause, "for a word without a head, write _ in HEAD and DEPREL")
        if not config.has_deps and cells[DEPS] not in ABSENT:
            hint = "use --config ud, sud or iwpt, or write _ in DEPS"
            raise source.error(index, f"the configuration `{config.name}` has no enhanced edges in DEPS", hint)
        if not config.keeps_columns or not all(cells[FEATS:]) or any(map(_has_stray_bar, (cells[FEATS], cells[MISC]))):
            source.irregular.add(node)


def _refuse_line(source: Source, index: int, found: int) -> NoReturn:
    line, width = source.lines[index], len(source.block.columns)
    if _JSON.match(line):
        hint = "convert graphs with `grew transform -i FILE.json -o FILE.conllu`; for documents, use `apply --text`"
        raise source.error(index, "this is not CoNLL-U: it looks like JSON", hint)
    if len(line.split()) >= width and re.match(r"\s*[0-9][-.0-9]*\s", line) and line.count("_") + found > 1:
        raise source.error(index, "columns are separated by spaces", "CoNLL-U separates its columns with tabs")
    if found == 1:
        raise source.error(index, "this is not CoNLL-U: the line has no tabs", "for plain text, use `apply --text`")
    raise source.error(index, f"too few columns: expected {width}, found {found}", "write _ in an empty column")


def _add_nodes(graph: Graph, source: Source, attributes: bool, absent: tuple[str, ...]) -> None:
    count = len(source.rows) + 1
    nodes, templates = graph.features, _TEMPLATES[graph.config, absent]
    nodes[ANCHOR] = {"form": "__0__"}
    dependents, heads, unordered = graph.dependents, graph.heads, []
    dependents[ANCHOR], heads[ANCHOR] = {}, {}
    has_offsets = attributes and _OFFSETS in source.block.text
    for node, cells in enumerate(source.rows, 1):
        if has_offsets:
            features = _with_offsets(templates, cells)
        elif attributes:
            features = templates[cells[UPOS], cells[XPOS], cells[FEATS], cells[MISC]].copy()
        else:
            features = templates[cells[UPOS], cells[XPOS], "_", "_"].copy()
        nodes[node], dependents[node], heads[node] = features, {}, {}
        features["form"] = form = cells[FORM]
        features["textform"] = text = "UNDERSCORE" if form == "_" else form
        if features["wordform"] is _OWN:
            features["wordform"] = text
        if cells[LEMMA] in absent:
            del features["lemma"]
        else:
            features["lemma"] = cells[LEMMA]
        if not cells[ID].isdigit():
            if "." in cells[ID]:
                features.update(textform="_", wordform=EMPTY)
            else:
                unordered.append(node)
    graph.position = dict.fromkeys(unordered, UNORDERED)
    order = [node for node in range(count) if node not in graph.position] if unordered else list(range(count))
    graph.word_order = order
    graph.position.update(zip(order, range(count), strict=False))
    graph.next_node = count


def _with_offsets(templates: Mapping[_Tags, dict[str, str]], cells: list[str]) -> dict[str, str]:
    """Each word has offsets of its own, so they are left out of the template where they end the cell."""
    start, name, offsets = cells[MISC].partition(_OFFSETS)
    if offsets.replace(":", "").isdigit():
        features = templates[cells[UPOS], cells[XPOS], cells[FEATS], start + name + _OWN].copy()
        if features.get(TOKEN_RANGE) == _OWN:
            features[TOKEN_RANGE] = offsets
            return features
    return templates[cells[UPOS], cells[XPOS], cells[FEATS], cells[MISC]].copy()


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
    config = graph.config
    edges, plain, deps = source.edges, _PLAIN[config], _DEPS[config]
    node = 0
    try:
        for node, cells in enumerate(source.rows, 1):
            head, relation = cells[HEAD], cells[DEPREL]
            if head in nodes and (label := plain[relation]):
                edges.append((nodes[head], label, node))
            elif head not in ABSENT:
                # A data frame with a gap in this column writes its numbers as 2.0.
                for one, label in zip(head.strip().removesuffix(".0").split("|"), relation.split("|"), strict=True):
                    text = label if enhanced else label or "_"
                    edges.append((nodes[one], "root" if (one, text) == ("0", "_") else config.canonical[text], node))
                    if not config.is_basic[edges[-1][1]]:
                        source.irregular.add(node)
            if enhanced and cells[DEPS] not in ABSENT:
                for head, label in deps[cells[DEPS]]:
                    edges.append((nodes[head], label, node))
    except KeyError as error:
        cause = f"the head `{error.args[0]}` is out of range: no word of the sentence has that ID"
        raise source.error(source.row_lines[node - 1], cause, "a head is the ID of a word, or 0 for the root") from None
    except ValueError:
        hint = "each head in HEAD needs one label in DEPREL, and DEPS is written like 2:nsubj|5:obj"
        raise source.error(source.row_lines[node - 1], "heads and labels do not pair up", hint) from None
    # Graph.link, unrolled: this loop is a tenth of a whole run.
    dependents, heads, by_label = graph.dependents, graph.heads, graph.by_label
    for governor, label, node in edges:
        own = heads[node]
        if governor in own:
            own[governor][label] = {}
        else:
            dependents[governor][node] = own[governor] = {label: {}}
        if label in by_label:
            by_label[label].add((governor, node))
        else:
            by_label[label] = {(governor, node)}


def items(cell: str) -> list[str]:
    """Split a FEATS or MISC cell."""
    if cell.strip() in ABSENT:
        return []
    return cell.rstrip(" ").split("|")[: -1 if _has_stray_bar(cell) else None]


def _has_stray_bar(cell: str) -> bool:
    """Say whether a `|` ends the cell, other than as a value of its own."""
    return cell.endswith("|") and not cell.endswith("=|") and cell != "|"


def feats_features(cell: str, config: Config = UD) -> dict[str, str]:
    """Return a feature for each `name=value` item of a FEATS cell."""
    reserved = _NEVER_ITEMS if config.feats_names is None else COLUMN_FEATURES
    pairs = (item.partition("=") for item in items(cell))
    return {rule_spelling(name): value for name, equals, value in pairs if equals and name not in reserved}


def misc_features(cell: str, feats: dict[str, str], config: Config = UD) -> dict[str, str]:
    """Return a feature for each item of the cell, in order, or the whole cell as one raw feature."""
    pairs = [item.partition("=") for item in items(cell)]
    features = {}
    for spelled, _, value in pairs:
        name = rule_spelling(spelled)
        if name in (config.feats_names or ()) or name in _NEVER_ITEMS or (name in feats and config.keeps_columns):
            name = MISC_PREFIX + name
        if value and name not in feats:
            features[name] = value
    return features if len(features) == len(pairs) else {RAW_MISC: cell}


def _template(config: Config, absent: tuple[str, ...], cells: _Tags) -> dict[str, str]:
    """Return the features that many words share, with places for those that each has for itself."""
    tags = {name: tag for name, tag in (("upos", cells[0]), ("xpos", cells[1])) if tag not in absent}
    own, feats = dict.fromkeys(("form", "textform", "wordform", "lemma"), _OWN), _FEATS[cells[2], config]
    return own | tags | feats | misc_features(cells[3], feats, config)


def _plain_label(config: Config, cell: str) -> str | None:
    """Return the label of a DEPREL cell, unless it is missing or belongs in DEPS."""
    label = config.canonical[cell]
    return label if cell not in ABSENT and config.is_basic[label] else None


def _enhanced_edges(config: Config, cell: str) -> list[tuple[str, str]]:
    """Return the head's ID and the label of each item of a DEPS cell."""
    return [(head, config.enhanced[label]) for head, label in (item.split(":", 1) for item in cell.split("|"))]


_DEPS: Memo[Config, Memo[str, list[tuple[str, str]]]] = Memo(
    lambda config: Memo(partial(_enhanced_edges, config), 5000)
)
_PLAIN: Memo[Config, Memo[str, str | None]] = Memo(lambda config: Memo(partial(_plain_label, config)))
_FEATS: Memo[tuple[str, Config], dict[str, str]] = Memo(lambda key: feats_features(*key))
_TEMPLATES: Memo[tuple[Config, tuple[str, ...]], Memo[_Tags, dict[str, str]]] = Memo(
    lambda key: Memo(partial(_template, *key), 5000)
)
