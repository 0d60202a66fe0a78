"""`apply` and `train` over a corpus. With a parser, the corpus is plain text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from grewpy_srl.corpus import guard
from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.inputs import Corpus, Inputs, PathLike
from grewpy_srl.corpus.output import check_target, is_stream, write_output
from grewpy_srl.corpus.overwriting import check_replaceable, is_replaceable, unless_different
from grewpy_srl.corpus.resume import OutputFolder, Progress, by_file
from grewpy_srl.corpus.tables import Row, table_row, write_table
from grewpy_srl.corpus.tasks import OnError
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import DataError
from grewpy_srl.graph import Block
from grewpy_srl.labelling.analysis import Analysis
from grewpy_srl.labelling.choice.backoff import Context, Model, Observation
from grewpy_srl.labelling.coverage import Coverage
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.formats import Output
from grewpy_srl.labelling.results.sentence import Sentence

if TYPE_CHECKING:
    from grewpy_srl.text.parser import Parser

__all__ = [
    "Coverage",
    "Output",
    "adapt",
    "apply",
    "apply_to_file",
    "apply_to_folder",
    "table",
    "train",
    "train_to_file",
]

_MODEL_SIGNATURE = r'\A\{\s*"format": "grew-srl model"'


class _Written(NamedTuple):
    content: Any
    """Text, or the rows of a table."""
    columns: tuple[str, ...]
    coverage: Coverage


@dataclass
class _Apply:
    labeller: Labeller
    output: Output

    def __call__(self, block: Block) -> Sentence:
        form = self.output.format
        analysis = self.labeller.analyse(block, alone=form == "conllu")
        if form == "events":
            return self.labeller.report(analysis, labels="propbank", rows=True)
        return self.labeller.report(analysis, spans=form != "conllu")

    def skip(self, block: Block) -> Block:
        return block

    def finish(self, document: Document[Sentence | Block], on_error: OnError) -> Iterator[_Written]:
        is_local = self.output.format == "conllu"  # It has no place for what the document tells.
        for one in document if is_local else self.labeller.in_context(document, on_error):
            if isinstance(one, Block):
                yield _Written(self.output.unlabelled(one), one.columns, Coverage())
            else:
                yield _Written(self.output.write(one), one.block.columns, Coverage.of(one))

    def run(
        self, workers: Workers | None, parser: Parser | None, corpus: Iterable[Any]
    ) -> Iterator[Document[_Written]]:
        return (workers or Workers()).map_documents(self, corpus, parser, self.finish)


def apply(
    labeller: Labeller,
    corpus: Iterable[Any],
    output: Output | None = None,
    workers: Workers | None = None,
    parser: Parser | None = None,
    coverage: Coverage | None = None,
) -> Iterator[str]:
    """Yield the output piece by piece, and count in `coverage`."""
    output = output or Output()
    return _texts(chain.from_iterable(_Apply(labeller, output).run(workers, parser, corpus)), output, coverage)


def table(
    labeller: Labeller,
    corpus: Iterable[Any],
    output: Output,
    workers: Workers | None = None,
    parser: Parser | None = None,
    coverage: Coverage | None = None,
) -> Iterator[Row]:
    """Yield the rows of a format that is a table, without its header."""
    return _rows(chain.from_iterable(_Apply(labeller, output).run(workers, parser, corpus)), coverage)


def apply_to_file(
    labeller: Labeller,
    corpus: Iterable[Any],
    path: PathLike | None,
    output: Output | None = None,
    workers: Workers | None = None,
    parser: Parser | None = None,
    coverage: Coverage | None = None,
    *,
    force: bool = False,
) -> None:
    """Write one file, or standard output. A table is TSV, CSV or a workbook, as the file's name says.

    A file that is neither an earlier output nor the only input is replaced only with `force`.
    """
    output = output or Output()
    check_target(path)
    is_safe = force or is_replaceable(path, output.signature)
    is_safe = is_safe or (output.format == "conllu" and isinstance(corpus, Corpus) and corpus.is_only(path))
    if not is_safe and output.format != "conllu":
        check_replaceable(path, output.signature)
    results = chain.from_iterable(_Apply(labeller, output).run(workers, parser, corpus))
    if output.header:
        write_table(path, output.header, _rows(results, coverage))
    else:
        texts = _texts(results, output, coverage)
        write_output(path, texts if is_safe else unless_different(path, texts), rendered=output.format == "pretty")


def apply_to_folder(
    labeller: Labeller,
    corpus: Inputs[Any],
    folder: PathLike,
    output: Output | None = None,
    workers: Workers | None = None,
    parser: Parser | None = None,
    coverage: Coverage | None = None,
    *,
    force: bool = False,
) -> int:
    """Write one file for each input file. Skip those that an earlier run finished, and return how many they were.

    Another file's result, one that was edited since, or a file that no run wrote, is replaced only with `force`.
    """
    output, workers = output or Output(), workers or Workers()
    progress = _progress(folder, labeller, parser, workers, f"{replace(output, pretty=repr)} {corpus.settings}")
    files = OutputFolder(corpus, folder, output.ending, progress, force)
    for path, results in by_file(files.unfinished, partial(_Apply(labeller, output).run, workers, parser)):
        files.write(path, _texts(results, output, coverage))
    return len(corpus.files) - len(files.unfinished.files)


def _counted(results: Iterable[_Written], coverage: Coverage | None) -> Iterator[_Written]:
    for result in results:
        if coverage:
            coverage.add(result.coverage)
        yield result


def _rows(results: Iterable[_Written], coverage: Coverage | None) -> Iterator[Row]:
    return chain.from_iterable(result.content for result in _counted(results, coverage))


def _texts(results: Iterable[_Written], output: Output, coverage: Coverage | None) -> Iterator[str]:
    """Yield the pieces of one output file."""
    if output.header:
        return map(table_row, chain([output.header], _rows(results, coverage)))
    if output.format != "conllu":
        return (result.content for result in _counted(results, coverage))
    columns = Columns()
    return (columns.declared(result.content, result.columns) for result in _counted(results, coverage))


def _progress(folder: PathLike, labeller: Labeller, parser: Parser | None, workers: Workers, more: str) -> Progress:
    settings = f"{labeller.fingerprint} {parser and parser.fingerprint} {more}"
    return Progress(folder, settings, lenient=workers.on_error is not None)


def observations(labeller: Labeller, analysis: Analysis) -> Iterator[Observation]:
    """Yield each slot for which frames proposed roles, with those roles."""
    for verb in analysis.verbs:
        for verdict in verb.decision.verdicts:
            if verdict.context:
                yield verdict.context, tuple(sorted(set(map(labeller.chooser.common_name, verdict.candidates))))


@dataclass
class _Observe:
    labeller: Labeller

    def __call__(self, block: Block) -> list[Observation]:
        return list(observations(self.labeller, self.labeller.analyse(block, alone=True)))

    def skip(self, block: Block) -> list[Observation]:
        return []


def train(
    labeller: Labeller,
    corpus: Iterable[Any],
    workers: Workers | None = None,
    parser: Parser | None = None,
    *,
    base: Model | None = None,
    checkpoints: PathLike | None = None,
) -> Model:
    """Learn back-off counts from unlabelled trees, on top of `base`.

    With `checkpoints`, each file's counts are kept in that folder, so that a run that fails can resume.
    """
    workers, seen = workers or Workers(), Counter[Observation]()
    run = partial(workers.map_documents, _Observe(labeller), parser=parser)
    if checkpoints and isinstance(corpus, Inputs):
        progress = _progress(checkpoints, labeller, parser, workers, corpus.settings)
        for path, results in by_file(corpus.only(lambda path: progress.recall(path, path) is None), run):
            counts = Counter(chain.from_iterable(results))
            progress.record(path, path, [[*observation, count] for observation, count in counts.items()])
        for path in corpus.paths:
            seen.update({(Context(*context), tuple(roles)): n for context, roles, n in progress.recall(path)})
    else:
        for result in chain.from_iterable(run(corpus)):
            seen.update(result)
    models = labeller.settings.models
    return (base or Model()).learned(seen, models, "bootstrap" in models)


def train_to_file(
    labeller: Labeller,
    corpus: Inputs[Any],
    path: PathLike,
    workers: Workers | None = None,
    parser: Parser | None = None,
    *,
    force: bool = False,
) -> None:
    """Train, on top of the labeller's model unless that is the built-in one. A run over many files can resume."""
    if is_model := _is_model(path):
        guard.allow(path)  # a model may take the place of the one that the labeller uses
    check_target(path)
    if not (is_model or force):
        check_replaceable(path, _MODEL_SIGNATURE)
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
    labeller: Labeller, corpus: Iterable[Any], workers: Workers | None = None, parser: Parser | None = None
) -> Labeller:
    """Return a labeller whose model has also learned from this corpus."""
    # Bad sentences are reported when they are labelled.
    quiet = workers and Workers(workers.jobs, workers.scheduler, workers.on_error and (lambda error: None))
    return labeller.with_model(train(labeller, corpus, quiet, parser, base=labeller.model))
