"""A graph to CoNLL-U. Whatever was not changed comes out as it went in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from grewpy_srl.cache import Memo
from grewpy_srl.errors import CorpusError
from grewpy_srl.graph.blocks import COLUMNS, Block
from grewpy_srl.graph.features import COLUMN_FEATURES, EMPTY, FEATS_NAMES, MISC_PREFIX, RAW_MISC, column_spelling
from grewpy_srl.graph.graph import ANCHOR, CREATE, UNLINK, Graph
from grewpy_srl.graph.labels import Config
from grewpy_srl.graph.reader import (
    DEPREL,
    DEPS,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    feats_features,
    items,
    misc_features,
)
from grewpy_srl.graph.source import Source

T = TypeVar("T")
_ByNode = Mapping[int, T] | Sequence[T]

_CELLS = {"form": FORM, "lemma": LEMMA, "upos": UPOS, "xpos": XPOS}
_TOKEN_FEATURES = ("textform", "wordform")
_KIND_ORDER = {"surf": -1, "deep": 1}
_BREAKS_LINE = re.compile(r"[\t\n\r]")
_BREAKS_ITEM = re.compile(r"[\t\n\r|]")
_SENT_ID = re.compile(r"^#\s*sent_id\s*=.*\n", re.MULTILINE)
_FIRST_WORD = re.compile(r"^(?=[^#])", re.MULTILINE)


def write_graph(graph: Graph, *, journalled: bool = False) -> str:
    """Return a graph as CoNLL-U, with its closing blank line.

    `journalled` says that the journal holds every change since the graph was read, which saves looking for them.
    """
    source = graph.source or Source(Block(""), [])
    try:
        lines = (_edited_lines(graph, source) if journalled else None) or _lines(graph, source)
    except ValueError as error:
        block = source.block
        raise CorpusError(f"cannot write sentence {block.sent_id}: {error}", block.path, block.line) from None
    return "\n".join(lines) + "\n\n" if lines else ""


def with_sent_id(text: str, sent_id: str) -> str:
    """Give a written sentence another `sent_id`."""
    line = f"# sent_id = {sent_id}\n"
    if _SENT_ID.search(text):
        return _SENT_ID.sub(lambda _: line, text, count=1)
    return _FIRST_WORD.sub(lambda _: line, text, count=1)


def edit_line(line: str, columns: tuple[str, ...], cells: Mapping[int, str]) -> str:
    """Replace standard cells in a line, wherever its file keeps those columns."""
    parts = line.split("\t")
    for cell, value in cells.items():
        if columns is COLUMNS:
            parts[cell] = value
        elif COLUMNS[cell] in columns:
            parts[columns.index(COLUMNS[cell])] = value
        elif value != "_":
            raise ValueError(f"`{value}` belongs in {COLUMNS[cell]}, a column that global.columns does not list")
    return "\t".join(parts)


def deps_cell(edges: Iterable[tuple[str, str]]) -> str:
    """Spell a DEPS cell from pairs of a head's ID and a label."""
    return "|".join([f"{head}:{label}" for head, label in edges]) or "_"


def _edited_lines(graph: Graph, source: Source) -> list[str] | None:
    """Edit only the lines that the journal names. Return None if lines may have to be added, removed or renumbered."""
    if source.irregular or len(graph.word_order) != len(graph.features):
        return None
    edits: dict[int, dict[int, str]] = {}
    toggled: set[tuple[int, str, int]] = set()
    for kind, name, node, other in graph.journal:
        if kind <= UNLINK:
            toggled ^= {(node, name, other)}
        elif kind >= CREATE or name in _TOKEN_FEATURES:
            return None
        else:
            edits[node] = {}
    rows, lines = source.rows, source.lines.copy()
    edits.pop(ANCHOR, None)
    for node in edits:
        row, old, new = rows[node - 1], source.features[node - 1], graph.features[node]
        if old != new:
            edits[node] = _feature_cells(row, old, new, "." in row[ID])
    ids = ["0", *[row[ID] for row in rows]]
    layers = _LAYERS[graph.config]
    for node, enhanced in {(node, layers[label].enhanced) for _, label, node in toggled if node != ANCHOR}:
        edits.setdefault(node, {}).update(_edge_cells(graph, node, enhanced, ids, range(len(ids))))
    for node, cells in edits.items():
        index = source.row_lines[node - 1]
        lines[index] = edit_line(lines[index], source.block.columns, cells)
    return lines


def _lines(graph: Graph, source: Source) -> list[str]:
    ids = _number(graph)
    count, columns = len(source.rows), source.block.columns
    renumbered = {node for node, row in enumerate(source.rows, 1) if ids.get(node) != row[ID]}
    edges = {
        (head, label, node) for node, heads in graph.heads.items() for head, labels in heads.items() for label in labels
    }
    changed = edges.symmetric_difference(source.edges)
    if renumbered:
        changed.update(edge for edge in edges if edge[0] in renumbered)
    layers = _LAYERS[graph.config]
    relinked = {(node, layers[label].enhanced) for _, label, node in changed}
    irregular = source.irregular
    relinked.update((node, enhanced) for node in irregular for enhanced in (False, True))
    moved = renumbered.union([node for node, _ in relinked])
    rank = {node: index for index, node in enumerate(ids)}
    tokens = _tokens(graph, source, ids)
    comments = _comments(source)
    blank = ["_"] * len(COLUMNS)

    lines = comments.pop(1, [])
    for node, name in ids.items():
        if node == ANCHOR:
            continue
        if node in comments:
            lines += comments.pop(node)
        if node in tokens:
            lines.append(tokens[node])
        features = graph.features[node]
        if node <= count:
            line, row, old = source.lines[source.row_lines[node - 1]], source.rows[node - 1], source.features[node - 1]
        else:
            line, row, old = "\t".join("_" for _ in columns), blank, {"form": "_"}
        if features == old and node not in moved and node <= count:
            lines.append(line)
            continue
        cells = {} if features == old else _feature_cells(row, old, features, "." in name)
        if not graph.config.keeps_columns:
            cells |= _cells_by_name(graph.config, row, features, "." in name)
        elif node in irregular:
            cells |= {cell: "|".join(items(cells.get(cell, row[cell]))) or "_" for cell in (FEATS, MISC)}
        if node in irregular and line.count("\t") == len(columns):
            line = line.removesuffix("\t")
        if name != row[ID]:
            cells[ID] = name
        for enhanced in (False, True):
            if (node, enhanced) in relinked:
                cells |= _edge_cells(graph, node, enhanced, ids, rank)
        lines.append(edit_line(line, columns, cells) if cells else line)
    return lines + [line for rest in comments.values() for line in rest]


def _edge_cells(graph: Graph, node: int, enhanced: bool, ids: _ByNode[str], rank: _ByNode[int]) -> dict[int, str]:
    """Write a word's DEPS, or else its HEAD and DEPREL."""
    layers = _LAYERS[graph.config]
    incoming = [
        (layer.order, rank[head], layer.is_long, layer.text, ids[head])
        for head, labels in graph.heads[node].items()
        for label in labels
        if (layer := layers[label]).enhanced == enhanced
    ]
    incoming.sort()
    if enhanced:
        return {DEPS: deps_cell([(head, text) for _, _, _, text, head in incoming])}
    if len(incoming) == 1:
        return {HEAD: incoming[0][4], DEPREL: incoming[0][3]}
    return {
        HEAD: "|".join(head for *_, head in incoming) or "_",
        DEPREL: "|".join(text for *_, text, _ in incoming) or "_",
    }


def _number(graph: Graph) -> dict[int, str]:
    """Give each node its ID, in the order of the output."""
    ids, word, empty, features = {ANCHOR: "0"}, 0, 0, graph.features
    for node in graph.word_order:
        if node == ANCHOR or node not in features:
            continue
        if features[node].get("wordform") == EMPTY and features[node].get("textform") == "_":
            empty += 1
            ids[node] = f"{word}.{empty}"
        else:
            word, empty = word + 1, 0
            ids[node] = str(word)
    for number, node in enumerate(sorted(features.keys() - ids.keys()), 1):
        ids[node] = f"_{number}"
    return ids


def _comments(source: Source) -> dict[int, list[str]]:
    """Group the lines that are neither nodes nor tokens by the node that follows them."""
    comments: dict[int, list[str]] = {}
    tokens = {index for index, _ in source.tokens.values()}
    start = 0
    for node, index in enumerate([*source.row_lines, len(source.lines)], 1):
        if index > start:
            comments[node] = [source.lines[other] for other in range(start, index) if other not in tokens]
        start = index + 1
    return comments


def _tokens(graph: Graph, source: Source, ids: dict[int, str]) -> dict[int, str]:
    """Return the range line of each multiword token, by its first node."""
    features, count = graph.features, len(source.rows)
    if "_" not in [own.get("textform") for own in features.values()]:
        return {}
    ends: dict[int, int] = {}
    first = last = ANCHOR  # `last` passes over added nodes, which may stand inside a token
    for node, name in ids.items():
        if node == ANCHOR or not name.isdigit():
            continue
        if features[node].get("textform") != "_" or first == ANCHOR:
            first = node
        elif (home := source.token_of.get(node)) is None:
            ends[first] = node
        elif home == last:
            first = last
            ends[first] = node
        elif (
            (home in ids and features[home].get("textform") == "_")  # A rule joined the token to the word before.
            or first > count
            or features[first].get("textform") != source.features[first - 1]["textform"]
        ):
            ends[first] = node
        else:  # The token lost its first word. Joining the rest to a stranger would corrupt the text.
            first = node
        last = first if first <= count else last
    lines, columns = {}, source.block.columns
    for first, end in ends.items():
        form = features[first].get("textform", features[first].get("form", "_"))
        cells = {ID: f"{ids[first]}-{ids[end]}"}
        if first not in source.tokens or form != source.features[first - 1]["textform"]:
            cells[FORM] = _checked("textform", form, _BREAKS_LINE)
        line = source.lines[source.tokens[first][0]] if first in source.tokens else "\t".join("_" for _ in columns)
        if first in source.tokens and not graph.config.keeps_columns:
            row = source.tokens[first][1]
            feats = feats_features(row[FEATS], graph.config)
            cells |= _cells_by_name(graph.config, row, feats | misc_features(row[MISC], feats, graph.config), False)
        lines[first] = edit_line(line, columns, cells)
    return lines


def _feature_cells(row: list[str], old: dict[str, str], new: dict[str, str], is_empty: bool) -> dict[int, str]:
    cells = {}
    changes = {name: new.get(name) for name, _ in old.items() ^ new.items()}
    for name in changes.keys() & _CELLS.keys():
        absent = "__NOFORM__" if name == "form" else "_"
        cells[_CELLS[name]] = _checked(name, new.get(name, absent), _BREAKS_LINE)
    edits = {name: value for name, value in changes.items() if name not in COLUMN_FEATURES}
    if "form" in changes or "wordform" in changes:
        edits["wordform"] = None if is_empty else _own_wordform(new)
    if edits:
        cells[FEATS], cells[MISC] = _EDITED[row[FEATS], row[MISC], frozenset(edits.items())]
    return cells


def _own_wordform(features: dict[str, str]) -> str | None:
    """Return `wordform` if it has to be written, since the form does not imply it."""
    form, wordform = features.get("form"), features.get("wordform")
    return None if wordform == form or (form, wordform) == ("_", "UNDERSCORE") else wordform


def _cells_by_name(config: Config, row: list[str], features: dict[str, str], is_empty: bool) -> dict[int, str]:
    """Write FEATS and MISC afresh, with each feature in the column that the configuration has for its name."""
    written = {name: value for name, value in features.items() if name not in COLUMN_FEATURES}
    if not is_empty and (wordform := _own_wordform(features)) is not None:
        written["wordform"] = wordform
    raw = items(_checked(RAW_MISC, written.pop(RAW_MISC, "_"), _BREAKS_LINE))
    read = {item.partition("=")[0] for item in (*items(row[FEATS]), *items(row[MISC]))}
    feats, misc = [item for item in items(row[FEATS]) if not feats_features(item, config)], list[str]()
    for name, value in written.items():
        bare = name.removeprefix(MISC_PREFIX)
        if name in read or not bare.startswith("_"):
            in_feats = name == bare and (config.feats_names is None or name in config.feats_names)
            (feats if in_feats else misc).append(f"{column_spelling(bare)}={_checked(name, value, _BREAKS_ITEM)}")
    for column in (feats, misc):
        column.sort(key=lambda item: item.partition("=")[0].lower())
    return {FEATS: "|".join(feats) or "_", MISC: "|".join(misc + raw) or "_"}


def _edit_attributes(key: tuple[str, str, frozenset[tuple[str, str | None]]]) -> tuple[str, str]:
    """Set and remove features in FEATS and MISC. A feature keeps its column, and its place there."""
    feats_cell, misc_cell, edits = key
    in_feats = feats_features(feats_cell)
    in_misc = misc_features(misc_cell, in_feats)
    feats, misc = items(feats_cell), items(misc_cell)
    for name, value in sorted(edits, key=lambda edit: (edit[0] != RAW_MISC, edit[0])):
        if name == RAW_MISC:
            kept = [] if RAW_MISC in in_misc else misc
            misc = [*items(_checked(name, value or "_", _BREAKS_LINE)), *kept]
        elif name in in_feats or name in FEATS_NAMES:
            feats = _set_item(feats, name, value, name in in_feats)
        elif name in in_misc or name.startswith(MISC_PREFIX) or not name.startswith("_"):
            misc = _set_item(misc, name.removeprefix(MISC_PREFIX), value, name in in_misc)
    return (
        feats_cell if feats == items(feats_cell) else "|".join(feats) or "_",
        misc_cell if misc == items(misc_cell) else "|".join(misc) or "_",
    )


def _set_item(column: list[str], name: str, value: str | None, present: bool) -> list[str]:
    names = [item.partition("=")[0] for item in column]
    spelled = name if name in names else column_spelling(name)
    new = [] if value is None else [f"{spelled}={_checked(name, value, _BREAKS_ITEM)}"]
    if present:
        index = names.index(spelled)
        return column[:index] + new + column[index + 1 :]
    later = (i for i, other in enumerate(names) if "=" in column[i] and other.lower() > spelled.lower())
    index = next(later, len(names))
    return column[:index] + new + column[index:]


def _checked(name: str, value: str, forbidden: re.Pattern[str]) -> str:
    if found := forbidden.search(value):
        raise ValueError(f"the value {value!r} of `{name}` holds {found[0]!r}, which would corrupt its column")
    return value


class _Layer(NamedTuple):
    """Whether a label goes to DEPS, what sorts it among a word's heads, and how it is spelled there."""

    enhanced: bool
    order: int
    is_long: bool
    text: str


def _layer(config: Config, label: str) -> _Layer:
    features = dict(config.features[label])
    enhanced = features.pop("enhanced", None) if config.has_deps else None
    if enhanced not in (None, "yes"):
        raise ValueError(f"an edge has `enhanced={enhanced}`, and only `enhanced=yes` can be written")
    text = _checked("label", config.spell(features), _BREAKS_ITEM)
    order = 0 if enhanced else _KIND_ORDER.get(features.get("kind", ""), 0)
    return _Layer(enhanced is not None, order, config.compact(features) is None, text)


_EDITED = Memo(_edit_attributes, 5000)
_LAYERS: Memo[Config, Memo[str, _Layer]] = Memo(lambda config: Memo(lambda text: _layer(config, text)))
