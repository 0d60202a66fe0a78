"""`grep` and `count` on sentences with their labels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.hits import Hits
from grewpy_srl.corpus.inputs import Inputs
from grewpy_srl.corpus.rewriting import Tally, Values, tallied, values_in, without_names
from grewpy_srl.corpus.tasks import OnError
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.engine import Match, Query
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Block, Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.coverage import Coverage
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.searchable import phrases_of, write_labels
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.language.parser import parse_key

if TYPE_CHECKING:
    from grewpy_srl.text.sources import Texts

T = TypeVar("T")


@dataclass
class LabelledHits(Hits):
    """The matches in a labelled sentence. A node that heads a phrase also has its `phrase` and its `span`."""

    sentence: Sentence = field(kw_only=True, repr=False)

    def _read_words(self, graph: Graph) -> None:
        """A node that a rule added goes by the word that it copies, or else by the anchor."""
        super()._read_words(graph)
        copied = dict(graph.by_label.get(v.COPY, ()))
        self.ids |= {node: self.ids.get(copied.get(node, 0), "0") for node in graph if node not in self.ids}

    def _node(self, match: Match, node: int) -> dict[str, Any]:
        """A word can head a longer phrase for one predicate than for another, so those of the match come first."""
        described, matched = super()._node(match, node), match.nodes.values()
        pairs = list(zip(self.sentence.nodes, self.sentence.predicates, strict=True))
        own = [one for verb, predicate in pairs if verb in matched for one in phrases_of(predicate)]
        others = (one for _, predicate in pairs if node not in self.sentence.nodes for one in phrases_of(predicate))
        phrase = next((one for one in chain(own, self.sentence.dates, others) if one.head == node), None)
        return described | {"phrase": phrase.text, "span": list(phrase.span)} if phrase else described

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def place(self) -> dict[str, str | None]:
        return super().place | {"doc": self.sentence.doc}

    @property
    def graph(self) -> Graph:
        return self.sentence.rewritten

    def to_conllu(self, columns: Columns | None = None) -> str:
        """Return the sentence with its labels, as `apply` writes it."""
        return (columns or Columns()).declared(self.sentence.to_conllu(), self.block.columns)


class Search:
    """Matches requests against what a labeller makes of a `Corpus`, of `Documents` or of plain texts."""

    def __init__(self, labeller: Labeller | None = None, workers: Workers | None = None) -> None:
        self.labeller, self.workers = labeller or Labeller(), workers or Workers()
        self.coverage = Coverage(is_english=self.labeller.pipeline.is_english)
        """What the searches so far have seen."""

    def query(self, request: str | Query) -> Query:
        """Compile a request, which can name the sets, the patterns and the tables of the labeller's rules."""
        text, path = (request, "<request>") if isinstance(request, str) else (request.file.text, request.file.path)
        return Query(text, path=path, rules=self.labeller.rules)

    def grep(
        self, request: str | Query, source: Texts | Inputs[Any], keys: Sequence[str] = (), dates: object = None
    ) -> Iterator[LabelledHits]:
        """Yield the sentences in which a request matches. `source` and `dates` are those of `label_documents`."""
        return filter(None, self._visit(partial(_hits, self.query(request), keys), source, keys, dates))

    def count(
        self, request: str | Query, source: Texts | Inputs[Any], keys: Sequence[str] = (), dates: object = None
    ) -> Tally:
        """Count the matches of a request, by the values of keys such as `V.VerbNet`. An absent value is None."""
        return without_names(self.count_each({"": request}, source, keys, dates))

    def count_each(
        self,
        requests: Mapping[str, str | Query],
        source: Texts | Inputs[Any],
        keys: Sequence[str] = (),
        dates: object = None,
    ) -> Tally:
        """Count several requests in one pass. The first value is a request's name."""
        queries = {name: self.query(request) for name, request in requests.items()}
        return tallied(queries, keys, self._visit(partial(_values, queries, keys), source, keys, dates))

    def _visit(self, visit: Callable[[Sentence], T], source: Any, keys: Sequence[str], dates: object) -> Iterator[T]:
        for key in keys:
            parse_key(key)
        job, parser = _Visit(self.labeller, visit), None
        if not isinstance(source, Inputs) or dates is not None:
            source = self.labeller.trees(source, dates)
        elif source.is_text:
            parser = self.labeller.parser
        return map(self._counted, chain.from_iterable(self.workers.map_documents(job, source, parser, job.finish)))

    def _counted(self, visited: tuple[T, Coverage]) -> T:
        self.coverage.add(visited[1])
        return visited[0]


@dataclass
class _Visit(Generic[T]):
    labeller: Labeller
    visit: Callable[[Sentence], T]

    def __call__(self, block: Block) -> Sentence:
        return self.labeller.report(self.labeller.analyse(block), rows=True)

    def skip(self, block: Block) -> Block:
        return block

    def finish(self, document: Document[Sentence | Block], on_error: OnError) -> Iterator[tuple[T, Coverage]]:
        for sentence in self.labeller.in_context(document, on_error):
            if isinstance(sentence, Sentence):
                write_labels(sentence, document.date)
                try:
                    yield self.visit(sentence), Coverage.of(sentence)
                except RewriteError as error:
                    on_error(error)


def _hits(query: Query, keys: Sequence[str], sentence: Sentence) -> LabelledHits | None:
    hits = LabelledHits(sentence.block, sentence=sentence)
    hits.add(query.matches_as_read(sentence.rewritten), keys)
    return hits if hits.matches else None


def _values(queries: Mapping[str, Query], keys: Sequence[str], sentence: Sentence) -> list[Values]:
    return values_in(queries, keys, {sentence.rewritten.config.name: sentence.rewritten})
