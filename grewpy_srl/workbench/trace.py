"""What the rules did to one sentence, as data. It is read from the same run that gives the result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from grewpy_srl.engine import Match, RuleSet, Run, Step
from grewpy_srl.errors import CorpusError, Error, RewriteError
from grewpy_srl.graph import Block, Graph, read_graph
from grewpy_srl.graph.graph import CREATE, DESTROY, GAIN, LINK, LOSE, PLACE, UNLINK, Change
from grewpy_srl.graph.reader import ID, UPOS, XPOS
from grewpy_srl.labelling.clauses.words import source_of
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.workbench.verbs import VerbTrace, trace_verbs

MAX_RESULTS = 10
MAX_FAILED_STEPS = 200


@dataclass
class Word:
    id: str
    form: str
    lemma: str
    tag: str


@dataclass(frozen=True)
class Arc:
    source: str
    label: str
    target: str


@dataclass
class FeatureChange:
    word: str
    name: str
    old: str | None
    new: str | None


@dataclass
class StepTrace:
    number: int
    stage: str
    rule: str
    file: str
    line: int
    bound: dict[str, str]
    """The word that each name of the pattern stands for."""
    added: list[Arc] = field(default_factory=list)
    removed: list[Arc] = field(default_factory=list)
    features: list[FeatureChange] = field(default_factory=list)
    nodes: list[tuple[str, str]] = field(default_factory=list)
    """A word, and whether it was `added`, `deleted` or `moved`."""


@dataclass
class Trace:
    sent_id: str
    text: str
    words: list[Word]
    """With those that rules added, whose IDs start with +."""
    arcs: list[Arc]
    steps: list[StepTrace]
    verbs: list[VerbTrace] = field(default_factory=list)
    note: str = ""
    error: str = ""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def words_named(self, name: str) -> set[str]:
        """Return the IDs of the words with this ID, form or lemma."""
        by_id = {word.id for word in self.words if word.id == name}
        return by_id or {word.id for word in self.words if name.lower() in (word.form.lower(), word.lemma.lower())}

    def narrowed(self, verb: str | None = None, rules: Iterable[str] | None = None) -> Trace | None:
        """Keep what concerns one word, or some rules. Return None if that leaves nothing."""
        steps, verbs = self.steps, self.verbs
        if verb:
            if not (ids := self.words_named(verb)):
                return None
            steps = [step for step in steps if not ids.isdisjoint(step.bound.values())]
            verbs = [one for one in verbs if str(one.id) in ids]
        if rules is not None:
            names = set(rules)
            steps, verbs = [step for step in steps if step.rule in names], verbs if verb else []
            if not steps:
                return None
        return Trace(self.sent_id, self.text, self.words, self.arcs, steps, verbs, self.note, self.error)


@dataclass
class Tracer:
    """Runs a labeller, or any rule set with one of its strategies."""

    subject: Labeller | RuleSet
    strategy: str = "main"

    @property
    def rules(self) -> RuleSet:
        return self.subject.rules if isinstance(self.subject, Labeller) else self.subject

    def start(self, block: Block) -> Run:
        return Run(
            self.subject.analyser.read(block)
            if isinstance(self.subject, Labeller)
            else read_graph(block, self.rules.config)
        )

    def trace(self, block: Block, run: Run | None = None) -> list[Trace]:
        """Return a trace for each result. If the rules fail, it shows the steps that led there."""
        run = run or self.start(block)
        try:
            if isinstance(self.subject, Labeller):
                analysis = self.subject.analyser.analyse(run)
                trace = _trace(run, run.steps)
                trace.verbs = trace_verbs(self.subject, analysis)
                return [trace]
            traces = []
            for _ in self.subject.resume(run, self.strategy):
                traces.append(_trace(run, run.steps))
                if len(traces) == MAX_RESULTS:
                    break
        except (RewriteError, CorpusError) as error:
            return [_failed(run, error)]
        for number, trace in enumerate(traces, 1) if len(traces) > 1 else ():
            trace.note = f"result {number} of {len(traces)}" + (" or more" if len(traces) == MAX_RESULTS else "")
        if not traces:
            traces = [_trace(run, [])]
            traces[0].note = "the strategy has no result"
        return traces

    def search(
        self, blocks: Iterable[Block], word: str | None = None, rule: str | None = None
    ) -> Iterator[tuple[Block, list[Trace]]]:
        """Yield the sentences that have a word, or in which a rule or a package fires, each with its traces."""
        names = [one.name for one in self.rules.rules_named(rule)] if rule else None
        for block in blocks:
            traces = self.trace(block) if word is None or word.lower() in block.text.lower() else []
            if any(trace.narrowed(word, names) for trace in traces):
                yield block, traces


def select(blocks: Iterable[Block], sentences: Sequence[str]) -> Iterator[Block]:
    """Yield the sentences with these IDs or, failing that, these numbers in their file. With none, yield all."""
    missing, numbered = set(sentences), dict[str, Block]()
    for block in blocks:
        if block.number and (not sentences or block.sent_id in sentences):
            missing.discard(block.sent_id)
            yield block
        elif block.number and str(block.number) in missing:
            numbered.setdefault(str(block.number), block)
    for name in sorted(missing):
        if name not in numbered:
            raise CorpusError(f"there is no sentence `{name}`", hint="give a sent_id, or a number counted from 1")
        yield numbered[name]


def word_id(graph: Graph, node: int) -> str:
    rows = source_of(graph).rows
    return "0" if node == 0 else rows[node - 1][ID] if node <= len(rows) else f"+{node - len(rows)}"


def _failed(run: Run, error: Error) -> Trace:
    trace = _trace(run, run.steps[:MAX_FAILED_STEPS])
    trace.error = str(error)
    return trace


def _trace(run: Run, steps: Sequence[Step]) -> Trace:
    graph, source = run.graph, source_of(run.graph)
    words = [
        Word(row[ID], features["form"], features.get("lemma", ""), row[UPOS] if row[UPOS] != "_" else row[XPOS])
        for row, features in zip(source.rows, source.features, strict=True)
    ]
    text = source.block.meta.get("text") or " ".join(word.form for word in words)
    added: dict[str, Word] = {}
    for kind, name, node, value in graph.journal[: steps[-1].end if steps else 0]:
        if kind == CREATE:
            added[word_id(graph, node)] = Word(word_id(graph, node), "(new)", "", "")
        elif kind == GAIN and name == "form" and word_id(graph, node) in added:
            added[word_id(graph, node)].form = value
    arcs = [_arc(graph, *edge) for edge in source.edges]
    traced = [_step(graph, number, step) for number, step in enumerate(steps, 1)]
    if mended := graph.journal[: run.steps[0].start if run.steps else None]:
        lemmas = StepTrace(0, "input", "lemmas from forms", "", 0, {})
        traced.insert(0, _with_changes(graph, lemmas, mended))
    return Trace(source.block.sent_id, text, [*words, *added.values()], arcs, traced)


def _arc(graph: Graph, source: int, label: str, target: int) -> Arc:
    return Arc(word_id(graph, source), graph.config.text(label), word_id(graph, target))


def _step(graph: Graph, number: int, step: Step) -> StepTrace:
    rule = step.rule
    bound = {name: word_id(graph, node) for name, node in Match.of(rule.pattern, graph, step.binding).nodes.items()}
    trace = StepTrace(
        number, rule.name.rpartition(".")[0].partition(".")[0], rule.name, rule.at.file.path, rule.at.line, bound
    )
    return _with_changes(graph, trace, graph.journal[step.start : step.end])


def _with_changes(graph: Graph, trace: StepTrace, changes: Iterable[Change]) -> StepTrace:
    features: dict[tuple[str, str], FeatureChange] = {}
    nodes: dict[str, str] = {}
    for kind, name, node, other in changes:
        word = word_id(graph, node)
        if kind in (LINK, UNLINK):
            arc, (same, opposite) = (
                _arc(graph, node, name, other),
                (trace.added, trace.removed)[:: 1 if kind == LINK else -1],
            )
            if arc in opposite:
                opposite.remove(arc)
            else:
                same.append(arc)
        elif kind in (GAIN, LOSE):
            change = features.setdefault((word, name), FeatureChange(word, name, other if kind == LOSE else None, None))
            change.new = other if kind == GAIN else None
        elif kind >= PLACE:
            nodes.setdefault(word, "moved")
        else:
            nodes[word] = "deleted" if kind == DESTROY else "added"
    trace.features = [one for one in features.values() if one.old != one.new and nodes.get(one.word) != "deleted"]
    trace.nodes = list(nodes.items())
    return trace
