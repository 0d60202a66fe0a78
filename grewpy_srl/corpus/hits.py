"""What `grep` finds in one sentence, and the forms in which it is written."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.tables import key_cell, write_table
from grewpy_srl.engine import Match, Query
from grewpy_srl.graph import UD, Block, Config, Graph, read_graph
from grewpy_srl.graph.reader import FORM, ID


@dataclass
class Hits:
    """The matches of a request in one sentence, by the IDs of the input."""

    block: Block
    words: dict[str, str] = field(default_factory=dict)
    matches: list[dict[str, Any]] = field(default_factory=list)
    ids: dict[int, str] = field(default_factory=dict, repr=False)
    """The ID of each node of the graph."""
    config: Config = field(default=UD, repr=False)

    def add(self, matches: Iterable[Match], keys: Sequence[str]) -> None:
        """Note the matches, each with the values of the clustering keys."""
        for match in matches:
            if not self.ids:
                self._read_words(match.graph)
            described: dict[str, Any] = {
                "nodes": {name: self._node(match, node) for name, node in match.nodes.items()},
                "edges": {
                    name: {"source": self.ids[source], "label": label, "target": self.ids[target]}
                    for name, (source, label, target) in match.edges.items()
                },
            }
            self.matches.append(described | {"keys": {key: match.value(key) for key in keys}} if keys else described)

    def _read_words(self, graph: Graph) -> None:
        assert graph.source
        self.ids = dict(enumerate(["0", *(row[ID] for row in graph.source.rows)]))
        self.words = {
            row[ID]: graph.features.get(node, {}).get("form", row[FORM])
            for node, row in enumerate(graph.source.rows, 1)
        }

    def _node(self, match: Match, node: int) -> dict[str, Any]:
        return {"id": self.ids[node], "form": match.graph.features[node].get("form", "")}

    @property
    def text(self) -> str:
        return self.block.meta.get("text") or " ".join(self.words.values())

    @property
    def place(self) -> dict[str, str | None]:
        """Where the sentence stands."""
        return {"file": self.block.path, "sent_id": self.block.sent_id}

    @property
    def graph(self) -> Graph:
        """The graph that was searched."""
        return read_graph(self.block, self.config)

    def to_jsonl(self) -> str:
        """Return a line for each match."""
        sentence = self.place | {"text": self.text}
        return "".join(json.dumps(sentence | match, ensure_ascii=False) + "\n" for match in self.matches)

    def to_conllu(self, columns: Columns | None = None) -> str:
        """Return the sentence as it was read. `columns` are those of the output that it is added to."""
        return (columns or Columns()).declared(self.block.unchanged, self.block.columns)

    def rows(self) -> Iterator[dict[str, object]]:
        """Yield a row for each match, by the names of its columns."""
        for match in self.matches:
            row: dict[str, object] = {**self.place}
            for name, node in match["nodes"].items():
                row |= {f"{name}.{part}": value for part, value in node.items() if part != "span"}
            row |= {f"{name}.label": edge["label"] for name, edge in match["edges"].items()}
            row |= {key: key_cell(key, value) for key, value in match.get("keys", {}).items()}
            yield row | {"sentence": self.text}


def write_matches(path: PathLike | None, query: Query, found: Iterable[Hits], keys: Sequence[str] = ()) -> None:
    """Write a table with a row for each match: TSV, CSV or a workbook, as the file's name says."""
    place, parts = (["doc"], ["id", "form", "phrase"]) if query.rules else ([], ["id", "form"])
    nodes = (f"{name}.{part}" for name in query.pattern.scope.nodes for part in parts)
    edges = (f"{name}.label" for name in query.pattern.scope.edges if not name.isdigit())
    header = list(dict.fromkeys(["file", "sent_id", *place, *nodes, *edges, *keys, "sentence"]))
    write_table(path, header, (list(map(row.get, header)) for hits in found for row in hits.rows()))
