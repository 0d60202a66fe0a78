"""The public face of labelling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from grewpy_srl.corpus import collector
from grewpy_srl.corpus.documents import Document, documents_of
from grewpy_srl.corpus.inputs import Corpus, Inputs, PathLike
from grewpy_srl.corpus.tasks import OnError
from grewpy_srl.corpus.workers import fail
from grewpy_srl.engine import Run
from grewpy_srl.graph import Block, Graph
from grewpy_srl.graph.blocks import split_string
from grewpy_srl.labelling.analysis import Analyser, Analysis
from grewpy_srl.labelling.choice.backoff import Model
from grewpy_srl.labelling.clauses.supplied import Supplied
from grewpy_srl.labelling.clauses.words import block_of
from grewpy_srl.labelling.discourse.questions import Sieves, Watch
from grewpy_srl.labelling.discourse.reader import S, read_document
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.results.events import Event, events
from grewpy_srl.labelling.results.report import Reporter
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.labelling.settings import Labels, Settings

if TYPE_CHECKING:
    from conllu import TokenList
    from spacy.tokens import Doc

    from grewpy_srl.graph.network import NetworkGraph
    from grewpy_srl.text.parser import Parser
    from grewpy_srl.text.sources import Texts

_WORDS_AHEAD, _SENTENCES_AHEAD = 1000, 200


class Labeller:
    """Labels sentences with VerbNet roles. The keyword arguments are the fields of `Settings`."""

    @collector.paused()
    def __init__(self, source: Settings | Pipeline | None = None, /, **options: Any) -> None:
        if not isinstance(source, Pipeline):
            source = Pipeline(replace(source or Settings(), **options))
        elif options:
            raise TypeError("a loaded pipeline takes no options")
        self.pipeline, self.analyser = source, Analyser(source)
        self._reporter = Reporter(source, self.analyser.rolesets, self.analyser.chooser.restrictions)
        self.settings, self.rules, self.lexicon = source.settings, source.rules, source.lexicon
        self.model, self.chooser = source.model, self.analyser.chooser

    @cached_property
    def parser(self) -> Parser:
        """The parser of plain text. A run on trees starts sooner without its modules."""
        from grewpy_srl.text.parser import Parser

        return Parser(self.settings.spacy_model, self.settings.lines)

    def __reduce__(self) -> tuple[Any, ...]:
        return Labeller, (self.pipeline,)

    @property
    def fingerprint(self) -> str:
        """Changes whenever anything that the labels depend on does."""
        return self.pipeline.fingerprint

    def with_model(self, model: Model) -> Labeller:
        """Return this labeller with other back-off counts."""
        return Labeller(self.pipeline.with_model(model))

    def events(self, texts: Texts | Inputs[Any], dates: object = None) -> Iterator[Event]:
        """Yield a row for each event in the documents that `label_documents` takes."""
        for document in self.trees(texts, dates):
            rows = map(list, map(events, self.label_document(document, "propbank", rows=True)))
            yield from chain.from_iterable(collector.in_bursts(rows, lambda _: 1, _SENTENCES_AHEAD))

    def label_documents(self, source: Texts | Inputs[Any], dates: object = None) -> Iterator[Document[Sentence]]:
        """Label a `Corpus`, `Documents`, or plain texts: strings or Docs, or a mapping or a Series of them by ID.

        `dates` is one date for all the texts, or holds a date for each in the same way.
        """
        return map(self.label_document, self.trees(source, dates))

    def label_text(self, text: str | Doc, date: object = None) -> list[Sentence]:
        """Label the sentences of plain text, or of a spaCy Doc."""
        from grewpy_srl.text.sources import parse_text

        return list(self.label_document(parse_text(text, self.parser, date)))

    def label_string(self, conllu: str) -> list[Sentence]:
        """Label the sentences of a string in CoNLL-U."""
        return list(chain.from_iterable(map(self.label_document, documents_of(split_string(conllu)))))

    def label_file(self, *paths: PathLike) -> Iterator[Sentence]:
        """Label the sentences of CoNLL-U files or folders, one at a time."""
        return chain.from_iterable(self.label_documents(Corpus(paths)))

    def label_document(
        self, trees: Document[Block], labels: Labels | None = None, *, rows: bool = False
    ) -> Document[Sentence]:
        """Label one document of trees, a little ahead of the sentences that are asked for."""
        sentences = (self.report(self.analyse(block), labels=labels, rows=rows) for block in trees if block.number)
        in_context = self.in_context(trees.holding(sentences))
        return trees.holding(collector.in_bursts(in_context, lambda one: len(one.words), _WORDS_AHEAD))

    def in_context(self, document: Document[S], on_error: OnError = fail, watch: Watch | None = None) -> Iterator[S]:
        """Add to each sentence what its document tells of it. A block stands for one that was passed over."""
        sentences = read_document(document, Sieves(self.rules, watch), self.lexicon.definitions, on_error)
        return map(self._with_aliases, sentences) if self.settings.aliases else sentences

    def _with_aliases(self, sentence: S) -> S:
        if isinstance(sentence, Sentence):
            alias = self.pipeline.aliases.of
            sentence.entities = {head: alias(name) for head, name in sentence.entities.items()}
            for predicate in sentence.predicates:
                predicate.source_entity = alias(predicate.source_entity)
        return sentence

    def trees(self, source: Any, dates: object = None) -> Iterator[Document[Block]]:
        """Yield the trees of the documents that `label_documents` takes."""
        from grewpy_srl.text.sources import parse_texts

        if not isinstance(source, Inputs):
            return parse_texts(source, self.parser, dates)
        if dates is not None:
            raise TypeError("files have their own dates; give `date` to Corpus or Documents")
        return self.parser.documents(source) if source.is_text else source.documents()

    def label(
        self, sentence: Block | TokenList | str | Sequence[str] | Doc, arguments: Supplied | None = None
    ) -> Sentence:
        """Label one sentence: a tree, a string, a list of words or a Doc.

        With `arguments`, label just those phrases of just those verbs.
        """
        block = sentence if isinstance(sentence, Block) else self._tree(sentence)
        return next(self.in_context(Document(None, [self.report(self.analyse(block, arguments))])))

    def _tree(self, sentence: Any) -> Block:
        if hasattr(sentence, "serialize"):
            return block_of(sentence)
        if isinstance(sentence, list | tuple):
            return self.parser.parse_words(sentence)
        if isinstance(sentence, str) and sentence.count("\t") >= 9:
            raise TypeError("label takes one sentence; for CoNLL-U text use label_string")
        from grewpy_srl.text.sources import parse_text

        trees = list(parse_text(sentence.as_doc() if hasattr(sentence, "as_doc") else sentence, self.parser))
        if len(trees) != 1:
            raise ValueError(f"label takes one sentence, and this text has {len(trees)}; use label_text")
        return trees[0]

    def analyse(self, block: Block, arguments: Supplied | None = None, *, alone: bool = False) -> Analysis:
        """Return the steps and the decisions for one sentence. `alone` is quicker, but of no use to `in_context`."""
        return self.analyser.analyse(Run(self.analyser.read(block)), arguments, alone=alone)

    def report(
        self, analysis: Analysis, *, spans: bool = True, labels: Labels | None = None, rows: bool = False
    ) -> Sentence:
        """Return the result of an analysis, with `labels` in place of the labeller's own if they are given.

        Without `spans`, each phrase is its head word alone, which is quicker, and there is no modality.
        With `rows`, each predicate that the table of events lists gets its `row`.
        """
        return self._reporter.sentence(analysis, spans, labels or self.settings.labels, rows)

    def read(self, block: Block) -> NetworkGraph:
        """Return a sentence as the first stage gets it."""
        return self.analyser.read(block).for_callers()

    def run_stage(self, stage: str, graph: Graph) -> NetworkGraph:
        """Return what one stage, such as `syntax`, makes of a graph."""
        return self.rules.run(graph, f"{stage}.main")[0]
