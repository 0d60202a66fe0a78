"""`transform`, `grep` and `count` over a corpus."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import tee
from typing import Any, NamedTuple

from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.tables import Label, Row
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.engine import Match, Query, RuleSet
from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block, Graph, read_graph, write_graph
from grewpy_srl.graph.reader import ID
from grewpy_srl.graph.writer import with_sent_id
from grewpy_srl.language.parser import parse_key

Tally = Counter[tuple[str | None, ...]]
_REVERSED_LABEL = re.compile(r"-\w[\w:@$/.]*")


class Transformed(NamedTuple):
    """What became of one sentence."""

    text: str
    unmatched: bool = False


def transform(
    rules: RuleSet,
    corpus: Iterable[Block],
    strategy: str = "main",
    *,
    drop_unmatched: bool = False,
    workers: Workers | None = None,
) -> Iterator[Transformed]:
    """Yield the CoNLL-U that a strategy makes of each sentence, and whether it had no result."""
    rules.strategy(strategy)
    columns, (blocks, to_do) = Columns(), tee(corpus)
    results = (workers or Workers()).map(_Transform(rules, strategy, drop_unmatched), to_do)
    return (
        Transformed(columns.declared(text, block.columns), unmatched)
        for (text, unmatched), block in zip(results, blocks, strict=True)
    )


@dataclass
class _Transform:
    rules: RuleSet
    strategy: str
    drop_unmatched: bool

    def __call__(self, block: Block) -> Transformed:
        graph = read_graph(block, self.rules.config, attributes=self.rules.uses_attributes)
        texts = [self._write(graph, block) for _ in self.rules.results(graph, self.strategy)]
        if not texts:
            return Transformed("" if self.drop_unmatched else block.unchanged, True)
        if len(texts) > 1:
            texts = [with_sent_id(text, f"{block.sent_id}_{number}") for number, text in enumerate(texts)]
        return Transformed("".join(texts))

    def skip(self, block: Block) -> Transformed:
        return Transformed(block.unchanged)

    def _write(self, graph: Graph, block: Block) -> str:
        if not graph.journal and not (graph.source and graph.source.irregular):
            return block.unchanged
        try:
            return write_graph(graph, journalled=True)
        except CorpusError as error:
            error.hint = f"mend the rule that makes it; `trace --grs {self.rules.path}` shows which"
            raise


@dataclass
class Hits:
    """The matches of a request in one sentence, by the IDs of the input."""

    block: Block
    words: dict[str, str] = field(default_factory=dict)
    matches: list[dict[str, Any]] = field(default_factory=list)

    def to_jsonl(self) -> str:
        """Return a line for each match."""
        sentence = {"file": self.block.path, "sent_id": self.block.sent_id, "text": self.text}
        return "".join(json.dumps(sentence | match, ensure_ascii=False) + "\n" for match in self.matches)

    def to_conllu(self, columns: Columns | None = None) -> str:
        """Return the sentence as it was read. `columns` are those of the output that it is added to."""
        return (columns or Columns()).declared(self.block.unchanged, self.block.columns)

    @property
    def text(self) -> str:
        return self.block.meta.get("text") or " ".join(self.words.values())


def grep(
    query: Query, corpus: Iterable[Block], workers: Workers | None = None, keys: Sequence[str] = ()
) -> Iterator[Hits]:
    """Yield the sentences in which a request matches. Each match has the values of any clustering keys."""
    for key in keys:
        parse_key(key)
    return (hits for hits in (workers or Workers()).map(_Grep(query, keys), corpus) if hits)


@dataclass
class _Grep:
    query: Query
    keys: Sequence[str]

    def __call__(self, block: Block) -> Hits | None:
        graph = read_graph(block, self.query.config)
        matches = list(self.query.matches_as_read(graph))
        if not matches or graph.source is None:
            return None
        ids = ["0", *(row[ID] for row in graph.source.rows)]
        words = {name: graph.features[node]["form"] for node, name in enumerate(ids) if node}
        return Hits(block, words, [_describe(match, ids, self.keys) for match in matches])

    def skip(self, block: Block) -> None:
        return None


def _describe(match: Match, ids: list[str], keys: Sequence[str]) -> dict[str, Any]:
    features = match.graph.features
    described: dict[str, Any] = {
        "nodes": {name: {"id": ids[node], "form": features[node]["form"]} for name, node in match.nodes.items()},
        "edges": {
            name: {"source": ids[source], "label": label, "target": ids[target]}
            for name, (source, label, target) in match.edges.items()
        },
    }
    return described | {"keys": {key: match.value(key) for key in keys}} if keys else described


def count(query: Query, corpus: Iterable[Block], keys: Sequence[str] = (), workers: Workers | None = None) -> Tally:
    """Count the matches of a request, by the values of keys such as `V.lemma`. An absent value is None."""
    named = count_each({"": query}, corpus, keys, workers)
    return +Tally({values[1:]: number for values, number in named.items()})


def count_each(
    queries: Mapping[str, Query], corpus: Iterable[Block], keys: Sequence[str] = (), workers: Workers | None = None
) -> Tally:
    """Count several requests in one pass. The first value is a request's name; one without a match has a count of 0."""
    for key in keys:
        parse_key(key)
    tally = Tally()
    for values in (workers or Workers()).map(_Count(queries, keys), corpus):
        tally.update(values)
    for name in queries.keys() - {values[0] for values in tally}:
        tally[name, *(None for _ in keys)] = 0
    return tally


def tally_records(tally: Tally, keys: Sequence[str]) -> list[dict[str, Any]]:
    """Return a record for each combination of values, the most frequent first."""
    rows = (
        sorted(tally.items(), key=lambda item: (-item[1], [value or "" for value in item[0]]))
        if keys
        else [((), tally[()])]
    )
    return [dict(zip(keys, values, strict=True)) | {"count": count} for values, count in rows]


def tally_rows(records: Iterable[Mapping[str, Any]], keys: Sequence[str]) -> Iterator[Row]:
    """Yield records as rows, with a cell for each key and one for the count."""

    def cell(key: str, value: object) -> object:
        # The sign in `-obj` is the key's own, and a spreadsheet can run nothing in a bare label.
        return Label(value) if "<->" in key and _REVERSED_LABEL.fullmatch(str(value)) else value

    return ([cell(key, one[key]) for key in (*keys, "count")] for one in records)


@dataclass
class _Count:
    queries: Mapping[str, Query]
    keys: Sequence[str]

    def __call__(self, block: Block) -> list[tuple[str | None, ...]]:
        configs = {query.config.name: query.config for query in self.queries.values()}
        graphs = {name: read_graph(block, config) for name, config in configs.items()}
        return [
            (name, *map(match.value, self.keys))
            for name, query in self.queries.items()
            for match in query.matches_as_read(graphs[query.config.name])
        ]

    def skip(self, block: Block) -> list[tuple[str | None, ...]]:
        return []
