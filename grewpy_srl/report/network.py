"""Who did something to whom, as a graph and as GEXF."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product

import networkx as nx
from networkx.readwrite.gexf import GEXFWriter

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.output import open_bytes, printable
from grewpy_srl.report.events import Event

_NOT_IN_XML = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}
_IN_LABEL = 3


def network_of(events: Iterable[Event]) -> nx.MultiDiGraph:
    """Return a graph with an edge for each doer, undergoer and status. The edge's key is its status."""
    edges = defaultdict[tuple[str, str, str], Counter[str]](Counter)
    for event in events:
        for doer, undergoer in product(event.doer, event.undergoer):
            edges[_safe(doer), _safe(undergoer), event.status][_safe(event.predicate)] += 1
    graph = nx.MultiDiGraph()
    for (doer, undergoer, status), counts in edges.items():
        names = sorted(counts, key=lambda name: (-counts[name], name))
        label = ", ".join(names[:_IN_LABEL]) + ", …" * (len(names) > _IN_LABEL)
        label += f" ({status})" * (status != "asserted")
        graph.add_edge(
            doer, undergoer, status, weight=counts.total(), predicates="; ".join(names), status=status, label=label
        )
    return graph


def write_gexf(graph: nx.MultiDiGraph, path: PathLike) -> None:
    writer = GEXFWriter(graph)
    writer.xml.find("meta/creator").text = "grew-srl report"
    # Gephi sums the weights of parallel edges, unless their kinds differ.
    for element, (_, _, status) in zip(writer.xml.iter("edge"), graph.edges(keys=True), strict=True):
        element.set("kind", status)
    with open_bytes(path) as stream:
        writer.write(stream)


def _safe(text: str) -> str:
    return text if text.isprintable() else printable(text).translate(_NOT_IN_XML)
