"""`apply` and `train` over a corpus."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.resume import Progress, by_file
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.graph import Block
from grewpy_srl.labelling.choice.backoff import Context, Model, Observation
from grewpy_srl.labelling.labeller import Analysis, Labeller
from grewpy_srl.labelling.results import formats
from grewpy_srl.labelling.results.objects import Sentence

if TYPE_CHECKING:
    from grewpy_srl.labelling.text import Parser


@dataclass(frozen=True)
class Output:
    """How labelled sentences are written."""

    format: Literal["conllu", "jsonl", "tsv", "pretty"] = "conllu"
    deep: bool = False
    offsets: bool = False
    with_file: bool = False
    pretty: Callable[[Sentence], str] = repr

    def __post_init__(self) -> None:
        if self.format not in ("conllu", "jsonl", "tsv", "pretty"):
            raise ValueError(f"there is no format {self.format!r}; use conllu, jsonl, tsv or pretty")

    @property
    def header(self) -> str:
        return formats.tsv_header(offsets=self.offsets) if self.format == "tsv" else ""

    def write(self, sentence: Sentence) -> str:
        match self.format:
            case "conllu":
                return formats.to_conllu(sentence, deep=self.deep)
            case "jsonl":
                return formats.to_jsonl(sentence, with_file=self.with_file)
            case "tsv":
                return formats.to_tsv(sentence, offsets=self.offsets)
        return self.pretty(sentence)

    def unlabelled(self, block: Block) -> str:
        if self.format == "jsonl" and block.number:
            line = {"sent_id": block.sent_id, "text": block.meta.get("text", ""), "predicates": []}
            return json.dumps(line) + "\n"
        return block.unchanged if self.format == "conllu" else ""


@dataclass
class _Apply:
    labeller: Labeller
    output: Output
    parser: Parser | None

    def __call__(self, block: Block) -> str:
        return "".join(self.output.write(self.labeller.label(one)) for one in _sentences(block, self.parser))

    def skip(self, block: Block) -> str:
        return "" if self.parser else self.output.unlabelled(block)


def _sentences(block: Block, parser: Parser | None) -> Iterable[Block]:
    return parser.parse(block) if parser else (block,)


def apply(
    labeller: Labeller,
    corpus: Iterable[Block],
    output: Output | None = None,
    workers: Workers | None = None,
    parser: Parser | None = None,
) -> Iterator[str]:
    """Yield the output piece by piece. With a parser, the corpus is plain text."""
    output = output or Output()
    yield output.header
    yield from (workers or Workers()).map(_Apply(labeller, output, parser), corpus)


def apply_to_folder(
    labeller: Labeller,
    corpus: Corpus,
    folder: PathLike,
    output: Output | None = None,
    workers: Workers | None = None,
    parser: Parser | None = None,
) -> int:
    """Write one file for each input file. Skip those that an earlier run finished, and return how many they were."""
    output = output or Output()
    progress = Progress(folder, f"{labeller.fingerprint} {output.format} {output.deep} {parser and parser.model}")
    targets = corpus.targets(folder, ".txt" if output.format == "pretty" else f".{output.format}")
    todo = corpus.only(lambda path: progress.recall(path, targets[path]) is None)
    for path, texts in by_file(_Apply(labeller, output, parser), todo, workers or Workers()):
        targets[path].parent.mkdir(parents=True, exist_ok=True)
        with open_output(targets[path]) as write:
            write(output.header)
            for text in texts:
                write(text)
        progress.record(path, True, targets[path])
    return len(corpus.files) - len(todo.files)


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
    if checkpoints and isinstance(corpus, Corpus):
        progress = Progress(checkpoints, f"{labeller.fingerprint} {parser and parser.model}")
        for path, results in by_file(job, corpus.only(lambda path: progress.recall(path) is None), workers):
            counts = Counter(observation for result in results for observation in result)
            progress.record(path, [[*observation, count] for observation, count in counts.items()])
        for path in corpus.paths:
            seen.update({(Context(*context), tuple(roles)): n for context, roles, n in progress.recall(path)})
    else:
        for result in workers.map(job, corpus):
            seen.update(result)
    models = labeller.settings.models
    return (base or Model()).learned(seen, models, "bootstrap" in models)


def train_to_file(
    labeller: Labeller, corpus: Corpus, path: PathLike, workers: Workers | None = None, parser: Parser | None = None
) -> None:
    """Train, on top of the labeller's model unless that is the built-in one. A run over many files can resume."""
    resumable = len(corpus.files) > 1 and corpus.size is not None and path != "-"
    checkpoints = f"{path}.unfinished" if resumable else None
    base = labeller.model if labeller.settings.model else None
    train(labeller, corpus, workers, parser, base=base, checkpoints=checkpoints).save(path)
    if checkpoints:
        Progress(checkpoints, "").forget()


def adapt(
    labeller: Labeller, corpus: Iterable[Block], workers: Workers | None = None, parser: Parser | None = None
) -> Labeller:
    """Return a labeller whose model has also learned from this corpus."""
    # Bad sentences are reported when they are labelled.
    quiet = workers and Workers(workers.jobs, workers.scheduler, workers.on_error and (lambda error: None))
    return labeller.with_model(train(labeller, corpus, quiet, parser, base=labeller.model))
