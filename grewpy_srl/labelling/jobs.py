"""`apply` and `train` over a corpus."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from grewpy_srl.corpus import guard
from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.corpus.output import check_target, is_stream
from grewpy_srl.corpus.resume import OutputFolder, Progress, by_file
from grewpy_srl.corpus.tasks import Prepare
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import DataError
from grewpy_srl.graph import Block
from grewpy_srl.labelling.analysis import Analysis
from grewpy_srl.labelling.choice.backoff import Context, Model, Observation
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results import formats
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.labelling.settings import Labels
from grewpy_srl.text.parser import Parser

# Fewer than these say nothing about the language.
_FEW_VERBS, _FEW_WORDS = 3, 20


@dataclass(frozen=True)
class Output:
    """How labelled sentences are written."""

    format: Literal["conllu", "jsonl", "tsv", "events", "pretty"] = "conllu"
    deep: bool = False
    offsets: bool = False
    with_file: bool = False
    pretty: Callable[[Sentence], str] = repr
    with_doc: bool = False

    def __post_init__(self) -> None:
        if self.format not in ("conllu", "jsonl", "tsv", "events", "pretty"):
            raise ValueError(f"there is no format {self.format!r}; use conllu, jsonl, tsv, events or pretty")

    @property
    def header(self) -> str:
        """What a file starts with."""
        if self.format == "tsv":
            return formats.tsv_header(offsets=self.offsets, with_doc=self.with_doc)
        return formats.EVENTS_HEADER if self.format == "events" else ""

    @property
    def ending(self) -> str:
        """That of each file in an output folder."""
        return {"pretty": ".txt", "events": ".tsv"}.get(self.format, f".{self.format}")

    def write(self, sentence: Sentence) -> str:
        """Return one sentence in this format."""
        match self.format:
            case "conllu":
                return sentence.to_conllu(deep=self.deep)
            case "jsonl":
                return formats.to_jsonl(sentence, with_file=self.with_file)
            case "tsv":
                return formats.to_tsv(sentence, offsets=self.offsets, with_doc=self.with_doc)
            case "events":
                return formats.to_events(sentence)
        return self.pretty(sentence)

    def unlabelled(self, block: Block) -> str:
        """Return what stands for lines that are passed through."""
        if self.format == "jsonl" and block.number:
            line = {"sent_id": block.sent_id, "text": block.meta.get("text", ""), "predicates": []}
            return json.dumps({"doc": block.document} | line if block.document else line) + "\n"
        return block.unchanged if self.format == "conllu" else ""


@dataclass
class Coverage:
    """How many words and predicates a run saw, and for how many of those the lexicon had a class."""

    words: int = 0
    predicates: int = 0
    known: int = 0

    def add(self, other: Coverage) -> None:
        """Count another part of the run."""
        self.words += other.words
        self.predicates += other.predicates
        self.known += other.known

    @property
    def warning(self) -> str | None:
        """What to tell a user whose input does not look like English."""
        unknown = self.predicates - self.known
        if unknown >= _FEW_VERBS and unknown > self.known:
            return f"most verbs are unknown ({unknown} of {self.predicates}) and got no roles; is the input English?"
        if self.words >= _FEW_WORDS and not self.known:
            return f"all verbs are unknown, if these {self.words} words have any; is the input English?"
        return None


class _Labelled(NamedTuple):
    text: str
    columns: tuple[str, ...]
    coverage: Coverage


@dataclass
class _Apply:
    labeller: Labeller
    output: Output
    parser: Parser | None

    def __call__(self, block: Block) -> _Labelled:
        texts, coverage, labeller = [], Coverage(), self.labeller
        labels: Labels | None = "propbank" if self.output.format == "events" else None
        for tree in _sentences(block, self.parser):
            sentence = labeller.report(labeller.analyse(tree), spans=self.output.format != "conllu", labels=labels)
            texts.append(self.output.write(sentence))
            coverage.words += len(sentence.words)
            for predicate in sentence.predicates:
                if predicate.kind == "verb" and (
                    predicate.verb_class or predicate.arguments or not predicate.modifiers
                ):
                    coverage.predicates += 1
                    coverage.known += predicate.verb_class is not None
        return _Labelled("".join(texts), block.columns, coverage)

    def skip(self, block: Block) -> _Labelled:
        return _Labelled("" if self.parser else self.output.unlabelled(block), block.columns, Coverage())


def _texts(results: Iterable[_Labelled], output: Output, coverage: Coverage | None) -> Iterator[str]:
    """Yield the pieces of one output file."""
    columns = Columns()
    yield output.header
    for result in results:
        if coverage:
            coverage.add(result.coverage)
        yield columns.declared(result.text, result.columns) if output.format == "conllu" else result.text


def _progress(
    folder: PathLike, labeller: Labeller, parser: Parser | None, workers: Workers, more: str = ""
) -> Progress:
    settings = f"{labeller.fingerprint} {parser and parser.fingerprint} {more}"
    return Progress(folder, settings, lenient=workers.on_error is not None)


def _prepare(parser: Parser | None) -> Prepare | None:
    return parser.prepare if parser else None


def _sentences(block: Block, parser: Parser | None) -> Iterable[Block]:
    return parser.parse(block) if parser else (block,)


def apply(
    labeller: Labeller,
    corpus: Iterable[Block],
    output: Output | None = None,
    workers: Workers | None = None,
    parser: Parser | None = None,
    coverage: Coverage | None = None,
) -> Iterator[str]:
    """Yield the output piece by piece, and count in `coverage`. With a parser, the corpus is plain text."""
    output = output or Output()
    results = (workers or Workers()).map(_Apply(labeller, output, parser), corpus, _prepare(parser))
    return _texts(results, output, coverage)


def apply_to_folder(
    labeller: Labeller,
    corpus: Corpus,
    folder: PathLike,
    output: Output | None = None,
    workers: Workers | None = None,
    parser: Parser | None = None,
    coverage: Coverage | None = None,
    *,
    force: bool = False,
) -> int:
    """Write one file for each input file. Skip those that an earlier run finished, and return how many they were.

    A result that was edited since, or a file that no run wrote, is replaced only with `force`.
    """
    output, workers = output or Output(), workers or Workers()
    progress = _progress(folder, labeller, parser, workers, f"{replace(output, pretty=repr)} {corpus.settings}")
    files = OutputFolder(corpus, folder, output.ending, progress, force)
    for path, results in by_file(_Apply(labeller, output, parser), files.unfinished, workers, _prepare(parser)):
        files.write(path, _texts(results, output, coverage))
    return len(corpus.files) - len(files.unfinished.files)


def observations(labeller: Labeller, analysis: Analysis) -> Iterator[Observation]:
    """Yield each slot for which frames proposed roles, with those roles."""
    for verb in analysis.verbs:
        for verdict in verb.decision.verdicts:
            if verdict.context:
                yield verdict.context, tuple(sorted(set(map(labeller.chooser.common_name, verdict.candidates))))


@dataclass
class _Observe:
    labeller: Labeller
    parser: Parser | None

    def __call__(self, block: Block) -> list[Observation]:
        analyses = map(self.labeller.analyse, _sentences(block, self.parser))
        return [one for analysis in analyses for one in observations(self.labeller, analysis)]

    def skip(self, block: Block) -> list[Observation]:
        return []


def train(
    labeller: Labeller,
    corpus: Iterable[Block],
    workers: Workers | None = None,
    parser: Parser | None = None,
    *,
    base: Model | None = None,
    checkpoints: PathLike | None = None,
) -> Model:
    """Learn back-off counts from unlabelled trees, on top of `base`.

    With `checkpoints`, each file's counts are kept in that folder, so that a run that fails can resume.
    """
    job, workers, seen = _Observe(labeller, parser), workers or Workers(), Counter[Observation]()
    prepare = _prepare(parser)
    if checkpoints and isinstance(corpus, Corpus):
        progress = _progress(checkpoints, labeller, parser, workers, corpus.settings)
        unfinished = corpus.only(lambda path: progress.recall(path, path) is None)
        for path, results in by_file(job, unfinished, workers, prepare):
            counts = Counter(observation for result in results for observation in result)
            progress.record(path, path, [[*observation, count] for observation, count in counts.items()])
        for path in corpus.paths:
            seen.update({(Context(*context), tuple(roles)): n for context, roles, n in progress.recall(path)})
    else:
        for result in workers.map(job, corpus, prepare):
            seen.update(result)
    models = labeller.settings.models
    return (base or Model()).learned(seen, models, "bootstrap" in models)


def train_to_file(
    labeller: Labeller, corpus: Corpus, path: PathLike, workers: Workers | None = None, parser: Parser | None = None
) -> None:
    """Train, on top of the labeller's model unless that is the built-in one. A run over many files can resume."""
    if _is_model(path):
        guard.allow(path)  # a model may take the place of the one that the labeller uses
    check_target(path)
    resumable = len(corpus.files) > 1 and corpus.size is not None and not is_stream(path)
    checkpoints = f"{path}.unfinished" if resumable else None
    base = labeller.model if labeller.settings.model else None
    train(labeller, corpus, workers, parser, base=base, checkpoints=checkpoints).save(path)
    if checkpoints:
        Progress(checkpoints, "").forget()


def _is_model(path: PathLike) -> bool:
    with suppress(DataError), guard.unguarded():
        return not is_stream(path) and Model.load(path) is not None
    return False


def adapt(
    labeller: Labeller, corpus: Iterable[Block], workers: Workers | None = None, parser: Parser | None = None
) -> Labeller:
    """Return a labeller whose model has also learned from this corpus."""
    # Bad sentences are reported when they are labelled.
    quiet = workers and Workers(workers.jobs, workers.scheduler, workers.on_error and (lambda error: None))
    return labeller.with_model(train(labeller, corpus, quiet, parser, base=labeller.model))
