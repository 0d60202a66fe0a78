"""The matches of `grep` as one self-contained page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from grewpy_srl.corpus.hits import Hits
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.output import write_output
from grewpy_srl.engine import Query
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.render.pages import filled_page

MAX_MATCHES = 20_000
_SHOWN = ("lemma", "upos", *v.PREDICATE_RESULTS, *v.PHRASE_RESULTS)


class MatchPage:
    """Keeps the first `MAX_MATCHES` matches, and counts the others."""

    def __init__(self, query: Query, keys: Sequence[str] = ()) -> None:
        self._query, self._keys = query, list(keys)
        self._sentences: list[dict[str, Any]] = []
        self._total = 0

    def add(self, hits: Hits) -> Hits:
        """Take in one sentence, and pass it on."""
        if (room := MAX_MATCHES - self._total) > 0:
            self._sentences.append(self._sentence(hits, room))
        self._total += len(hits.matches)
        return hits

    @property
    def summary(self) -> str:
        if self._total > MAX_MATCHES:
            return f"The page has the first {MAX_MATCHES:,} of {self._total:,} matches; a table holds them all."
        return f"{self._total:,} match(es) in {len(self._sentences):,} sentence(s)."

    def write(self, path: PathLike) -> None:
        data = {"request": self._query.file.text, "keys": self._keys, "summary": self.summary}
        page = filled_page("matches", data | {"sentences": self._sentences}, ["diagram", "matches"], ["diagram"])
        write_output(path, [page])

    def _sentence(self, hits: Hits, room: int) -> dict[str, Any]:
        graph, ids, is_labelled = hits.graph, hits.ids, self._query.rules is not None
        tree, roles, features, matches = [], [], {}, []
        for source, label, target in graph.arcs():
            family = v.LABELS[label].family if is_labelled else ""
            if family in (v.ROLE, v.LABEL):
                roles.append((source, ids[source], graph.config.text(label), ids[target]))
            elif graph.config.is_basic[label] and not (is_labelled and _is_added(label)):
                tree.append((ids[source], graph.config.text(label), ids[target]))
        for match, described in islice(zip(self._query.matches_as_read(graph), hits.matches, strict=True), room):
            arcs = [(ids[source], label, ids[target]) for source, label, target in self._query.edges(match)]
            nodes = [(name, one["id"], one.get("span"), match.nodes[name]) for name, one in described["nodes"].items()]
            matches.append({"nodes": nodes, "arcs": arcs, "keys": list(described.get("keys", {}).values())})
            for node in match.nodes.values():
                features[node] = [(name, own[name]) for name in _SHOWN if name in (own := graph.features[node])]
        tags = {ids[node]: graph.features[node].get("upos", "") for node in reversed(ids) if node in graph}
        words = [(name, form, tags.get(name, "")) for name, form in hits.words.items()]
        drawing = {"words": words, "tree": tree, "roles": roles, "features": features}
        return {"file": hits.block.path, "id": hits.block.sent_id, "text": hits.text, **drawing, "matches": matches}


def write_match_page(path: PathLike, query: Query, found: Iterable[Hits], keys: Sequence[str] = ()) -> None:
    """Write the page for what `grep` found with this query and these keys."""
    page = MatchPage(query, keys)
    for hits in found:
        page.add(hits)
    page.write(path)


def _is_added(label: str) -> bool:
    """The tree has a relation `discourse` of its own."""
    return label != v.DISCOURSE and v.LABELS[label].family in (*v.FAMILIES, *v.RESULT_FAMILIES)
