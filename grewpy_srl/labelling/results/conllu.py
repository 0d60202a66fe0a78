"""Labels as items in the MISC column of the input."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Graph
from grewpy_srl.graph.reader import ABSENT, DEPS, MISC
from grewpy_srl.graph.writer import deps_cell, edit_line
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.words import source_of
from grewpy_srl.labelling.results.objects import Predicate

_OURS = tuple(f"{name}=" for name in v.MISC_ITEMS)
_UNSAFE = re.compile(r"[\s|,]")
_WRITTEN = tuple(family for family in v.FAMILIES if family not in (v.DISCOURSE, v.ARGUMENT, v.EVENT))
_DEEP_ITEM = re.compile(rf"[0-9]+:(?:{'|'.join(_WRITTEN)})(?::|$)")


def with_labels(graph: Graph, predicates: Sequence[Predicate], deep: bool) -> str:
    """Return the input with our three items in MISC; with `deep`, also the rules' edges in DEPS."""
    source = source_of(graph)
    block = source.block
    added: dict[int, list[str]] = {}
    roles: dict[int, list[str]] = {}
    for predicate in predicates:
        if predicate.status not in (v.ASSERTED, None) and not predicate.gapped:
            added[predicate.id] = [f"{v.STATUS}={predicate.status}"]
        if predicate.verb_class and not predicate.gapped:
            added.setdefault(predicate.id, []).append(f"{v.CLASS}={_safe(predicate.verb_class)}")
        for argument in predicate.arguments:
            if argument.role and not argument.continuation:
                roles.setdefault(argument.head, []).append(f"{predicate.id}:{_safe(argument.role)}")
    for head, pairs in roles.items():
        added.setdefault(head, []).insert(0, f"{v.ROLES}={','.join(dict.fromkeys(pairs))}")
    every_word = deep or any(name in block.text for name in _OURS)
    lines = source.lines.copy()
    for node in range(1, len(source.rows) + 1) if every_word else added:
        row, index = source.rows[node - 1], source.row_lines[node - 1]
        old = [] if row[MISC].strip() in ABSENT else row[MISC].split("|")
        new = [item for item in old if not item.startswith(_OURS)] + added.get(node, [])
        cells = {MISC: "|".join(new) or "_"} if new != old else {}
        if deep:
            cells[DEPS] = _deps(graph, node, row[DEPS], len(source.rows))
        try:
            lines[index] = edit_line(lines[index], block.columns, cells)
        except ValueError as error:
            raise CorpusError(str(error), block.path, block.line + index, hint="use --format jsonl or tsv") from None
    return "\n".join(lines) + "\n\n"


def _safe(name: str) -> str:
    return _UNSAFE.sub("_", name)


def _deps(graph: Graph, node: int, cell: str, size: int) -> str:
    kept = [item for item in cell.split("|") if item not in ABSENT and not _DEEP_ITEM.match(item)]
    edges = {(head, label) for head, _, label in (item.partition(":") for item in kept)}
    for head, labels in graph.heads.get(node, {}).items():
        ours = (label for label in labels if v.LABELS[label].family in _WRITTEN and head <= size)
        edges.update((str(head), _safe(graph.config.text(label))) for label in ours)
    return deps_cell(sorted(edges, key=lambda edge: ([int(n) for n in re.findall("[0-9]+", edge[0])], edge[1])))
