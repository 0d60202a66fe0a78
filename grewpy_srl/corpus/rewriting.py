"""`transform`, `grep` and `count` over a corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import tee
from typing import Any, NamedTuple

from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.hits import Hits
from grewpy_srl.corpus.tables import Row, key_cell
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.engine import Query, RuleSet
from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block, Graph, read_graph, write_graph
from grewpy_srl.graph.writer import with_sent_id
from grewpy_srl.language.parser import parse_key

Values = tuple[str | None, ...]
Tally = Counter[Values]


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
        hits = Hits(block, config=self.query.config)
        hits.add(self.query.matches_as_read(hits.graph), self.keys)
        return hits if hits.matches else None

    def skip(self, block: Block) -> None:
        return None


def count(query: Query, corpus: Iterable[Block], keys: Sequence[str] = (), workers: Workers | None = None) -> Tally:
    """Count the matches of a request, by the values of keys such as `V.lemma`. An absent value is None."""
    return without_names(count_each({"": query}, corpus, keys, workers))


def count_each(
    queries: Mapping[str, Query], corpus: Iterable[Block], keys: Sequence[str] = (), workers: Workers | None = None
) -> Tally:
    """Count several requests in one pass. The first value is a request's name; one without a match has a count of 0."""
    for key in keys:
        parse_key(key)
    return tallied(queries, keys, (workers or Workers()).map(_Count(queries, keys), corpus))


def values_in(queries: Mapping[str, Query], keys: Sequence[str], graphs: Mapping[str, Graph]) -> list[Values]:
    """Return the request's name and the keys' values for each match in a sentence, whose graphs go by `config`."""
    return [
        (name, *map(match.value, keys))
        for name, query in queries.items()
        for match in query.matches_as_read(graphs[query.config.name])
    ]


def tallied(queries: Mapping[str, Query], keys: Sequence[str], sentences: Iterable[list[Values]]) -> Tally:
    """Add up the values in each sentence."""
    tally = Tally()
    for values in sentences:
        tally.update(values)
    for name in queries.keys() - {values[0] for values in tally}:
        tally[name, *(None for _ in keys)] = 0
    return tally


def without_names(tally: Tally) -> Tally:
    """Turn what `count_each` gives for one request into what `count` gives."""
    return +Tally({values[1:]: number for values, number in tally.items()})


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
    return ([key_cell(key, one[key]) for key in (*keys, "count")] for one in records)


@dataclass
class _Count:
    queries: Mapping[str, Query]
    keys: Sequence[str]

    def __call__(self, block: Block) -> list[Values]:
        configs = {query.config.name: query.config for query in self.queries.values()}
        return values_in(self.queries, self.keys, {name: read_graph(block, config) for name, config in configs.items()})

    def skip(self, block: Block) -> list[Values]:
        return []
