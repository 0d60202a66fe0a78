"""What the rules did to one sentence, as data. It is read from the same run that gives the result."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import Any

from grewpy_srl.corpus.documents import Document
from grewpy_srl.engine import RuleSet, Run, Step
from grewpy_srl.errors import CorpusError, Error, RewriteError
from grewpy_srl.graph import Block
from grewpy_srl.graph.graph import CREATE, GAIN
from grewpy_srl.graph.reader import ID, UPOS, XPOS
from grewpy_srl.labelling.clauses.words import source_of
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.vocabulary import STAGES
from grewpy_srl.workbench.answers import Answer, trace_answers
from grewpy_srl.workbench.edits import Edit, edits
from grewpy_srl.workbench.history import History, Subject, histories
from grewpy_srl.workbench.questions import QuestionTrace, trace_questions
from grewpy_srl.workbench.steps import MAX_FAILED_STEPS, Arc, StepTrace, Word, trace_steps, with_changes, word_id
from grewpy_srl.workbench.verbs import VerbTrace, trace_verbs

MAX_RESULTS = 10
_INPUT = "input"


@dataclass
class Tree:
    words: list[Word]
    arcs: list[Arc]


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
    answers: list[Answer] = field(default_factory=list)
    normalized: Tree | None = None
    """The tree that the stages after `normalize` saw, if that changed it."""
    folded: list[int] = field(default_factory=list)
    """The numbers of that stage's steps, but for those of extra rules and of edited ones."""
    questions: list[QuestionTrace] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    """What was done to rules from outside them."""
    file: str = ""

    @property
    def all_steps(self) -> list[StepTrace]:
        """Those on the sentence, and then those on its questions."""
        return [step for part in (self.steps, *(one.steps for one in self.questions)) for step in part]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def words_named(self, name: str) -> set[str]:
        """Return the IDs of the words with this ID, form or lemma."""
        by_id = {word.id for word in self.words if word.id == name}
        return by_id or {word.id for word in self.words if name.lower() in (word.form.lower(), word.lemma.lower())}

    def narrowed(self, verb: str | None = None, rules: Collection[str] | None = None) -> Trace | None:
        """Keep what concerns one word, or some rules. Return None if that leaves nothing."""
        trace = replace(self)
        if verb:
            if not (ids := self.words_named(verb)):
                return None
            trace.steps = [step for step in self.steps if not ids.isdisjoint(step.bound.values())]
            trace.verbs = [one for one in self.verbs if str(one.id) in ids]
            trace.answers = [one for one in self.answers if str(one.word) in ids]
            trace.questions = [one for one in self.questions if one.concerns(ids)]
        if rules is not None:
            trace.steps = [step for step in trace.steps if step.rule in rules]
            own = (replace(one, steps=[step for step in one.steps if step.rule in rules]) for one in trace.questions)
            trace.questions = [one for one in own if one.steps]
            trace.edits = [one for one in self.edits if any(map(one.concerns, rules))]
            if not verb:
                trace.verbs, trace.answers = [], []
            if not trace.steps and not trace.questions:
                return None
        return trace


@dataclass
class Tracer:
    """Runs a labeller, or any rule set with one of its strategies."""

    subject: Subject
    strategy: str = "main"

    @property
    def rules(self) -> RuleSet:
        return self.subject.rules if isinstance(self.subject, Labeller) else self.subject

    def trace(self, block: Block) -> list[Trace]:
        """Trace a sentence that stands alone."""
        return self.traces(next(histories(self.subject, Document(None, [block]))))

    def traces(self, history: History) -> list[Trace]:
        """Return a trace for each result. If the rules fail, it shows the steps that led there."""
        traces = [_labelled(self.subject, history)] if isinstance(self.subject, Labeller) else self._results(history)
        for trace in traces:
            trace.edits = edits(self.rules, {step.rule for step in trace.all_steps})
        return traces

    def _results(self, history: History) -> list[Trace]:
        run, traces = history.run, []
        try:
            for _ in self.rules.resume(run, self.strategy):
                traces.append(_trace(run, run.steps))
                if len(traces) == MAX_RESULTS:
                    break
        except RewriteError as error:
            return [_failed(run, error)]
        for number, trace in enumerate(traces, 1) if len(traces) > 1 else ():
            trace.note = f"result {number} of {len(traces)}" + (" or more" if len(traces) == MAX_RESULTS else "")
        if not traces:
            traces = [_trace(run, [])]
            traces[0].note = "the strategy has no result"
        return traces

    def search(
        self,
        documents: Iterable[Document[Block]],
        sentences: Sequence[str] = (),
        word: str | None = None,
        rules: Collection[str] | None = None,
    ) -> Iterator[tuple[History, list[Trace]]]:
        """Yield the sentences that have a word, and in which one of some rules fires, each with its traces."""
        for history in self._select(documents, sentences, word or ""):
            if rules is None or not history.sentence or any(step.rule.name in rules for step in history.steps):
                traces = self.traces(history)
                if any(trace.narrowed(word, rules) for trace in traces):
                    yield history, traces

    def _select(self, documents: Iterable[Document[Block]], sentences: Sequence[str], word: str) -> Iterator[History]:
        """Yield the sentences with these IDs or, failing that, these numbers in their file. With none, yield all."""
        missing, numbered = set(sentences), dict[str, History | None]()

        def is_named(block: Block) -> bool:
            return not sentences or block.sent_id in sentences

        def is_wanted(block: Block) -> bool:
            if is_named(block):
                missing.discard(block.sent_id)
            elif (number := str(block.number)) in missing and number not in numbered:
                numbered[number] = None
            else:
                return False
            return word.lower() in block.text.lower()

        for document in documents:
            for history in histories(self.subject, document, is_wanted):
                if is_named(history.block):
                    yield history
                else:
                    numbered[str(history.block.number)] = history
        if unknown := missing - numbered.keys():
            raise CorpusError(
                f"there is no sentence `{min(unknown)}`", hint="give a sent_id, or a number counted from 1"
            )
        yield from (one for number, one in numbered.items() if one and number in missing)


def _labelled(labeller: Labeller, history: History) -> Trace:
    run, analysis, sentence = history.run, history.analysis, history.sentence
    if not (analysis and sentence):
        return _failed(run, history.error)
    trace = _trace(run, run.steps)
    if early := list(takewhile(lambda step: step.stage in (_INPUT, STAGES[0]), trace.steps)):
        own, fired = {rule.name for rule in labeller.rules.extra_rules}, {step.rule for step in early}
        own.update(name for one in edits(labeller.rules, fired) for name in fired if one.concerns(name))
        trace.normalized = _after(early, trace)
        trace.folded = [step.number for step in early if step.stage != _INPUT and step.rule not in own]
    verbs = analysis.predicates(labeller.settings.labels)
    trace.verbs = trace_verbs(labeller, analysis, sentence)
    trace.answers = trace_answers(history, sentence, (verb.clause for verb in verbs), trace.folded)
    trace.questions = list(trace_questions(history.questions, len(run.steps) + 1, bool(history.error)))
    trace.error = str(history.error or "")
    return trace


def _after(steps: Iterable[StepTrace], trace: Trace) -> Tree:
    words = {word.id: replace(word) for word in trace.words if word.id[0] != "+"}
    arcs, shown = dict.fromkeys(trace.arcs), {"form": "form", "lemma": "lemma", "upos": "tag"}
    for step in steps:
        for arc in step.removed:
            del arcs[arc]
        arcs |= dict.fromkeys(step.added)
        for name, what in step.nodes:
            if what == "added":
                words[name] = Word(name, "(new)", "", "")
            elif what == "deleted":
                words.pop(name, None)
        for change in step.features:
            if change.name in shown and change.word in words:
                setattr(words[change.word], shown[change.name], change.new or "")
    return Tree(list(words.values()), list(arcs))


def _failed(run: Run, error: Error | None) -> Trace:
    trace = _trace(run, run.steps[:MAX_FAILED_STEPS])
    trace.error = str(error)
    return trace


def _trace(run: Run, steps: Sequence[Step]) -> Trace:
    graph, source = run.graph, source_of(run.graph)
    id_of = partial(word_id, graph)
    words = [
        Word(row[ID], features["form"], features.get("lemma", ""), row[UPOS] if row[UPOS] != "_" else row[XPOS])
        for row, features in zip(source.rows, source.features, strict=True)
    ]
    text = source.block.meta.get("text") or " ".join(word.form for word in words)
    added: dict[str, Word] = {}
    for kind, name, node, value in graph.journal[: steps[-1].end if steps else 0]:
        if kind == CREATE:
            added[id_of(node)] = Word(id_of(node), "(new)", "", "")
        elif kind == GAIN and name == "form" and id_of(node) in added:
            added[id_of(node)].form = value
    arcs = [Arc(id_of(head), graph.config.text(label), id_of(node)) for head, label, node in source.edges]
    traced = trace_steps(graph, steps, id_of)
    if mended := graph.journal[: run.steps[0].start if run.steps else None]:
        traced.insert(0, with_changes(graph, StepTrace(0, _INPUT, "lemmas from forms", "", 0, {}), mended, id_of))
    return Trace(source.block.sent_id, text, [*words, *added.values()], arcs, traced, file=source.block.path)
