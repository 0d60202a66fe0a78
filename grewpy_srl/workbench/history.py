"""All that the rules do to a sentence when it is read in its document: on its own graph, and on those of questions."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import tee

from grewpy_srl.corpus.documents import Document
from grewpy_srl.engine import RuleSet, Run, Step
from grewpy_srl.errors import CorpusError, Error, RewriteError
from grewpy_srl.graph import Block, read_graph
from grewpy_srl.labelling.analysis import Analysis
from grewpy_srl.labelling.discourse.questions import Question
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.sentence import Sentence

Subject = Labeller | RuleSet


@dataclass
class History:
    """One sentence. Under a plain rule set, its run has only been started."""

    block: Block
    run: Run
    date: str | None = None
    """That of its document."""
    analysis: Analysis | None = None
    sentence: Sentence | None = None
    questions: list[Question] = field(default_factory=list)
    error: Error | None = None
    """What stopped the rules here, or the sieves here or earlier in the document."""
    after: Block | None = None
    """The sentence before it in its document."""

    @property
    def steps(self) -> list[Step]:
        return [*self.run.steps, *(step for question in self.questions for step in question.run.steps)]


def start(subject: Subject, block: Block) -> Run:
    return Run(subject.analyser.read(block) if isinstance(subject, Labeller) else read_graph(block, subject.config))


def restart(question: Question) -> Run:
    """Return a new run on a question as it was asked."""
    run, graph = question.run, question.graph.copy()
    graph.journal += run.graph.journal[run.steps[0].start :] if run.steps else ()
    graph.undo(0)
    return Run(graph)


def histories(
    subject: Subject, document: Document[Block], wanted: Callable[[Block], bool] = lambda block: True
) -> Iterator[History]:
    """Yield those of the wanted sentences. A document is labelled only as far as the paragraph of the last one."""
    blocks: Iterator[Block] = (block for block in document if block.number)
    read: Iterable[tuple[Block, History | None]] = ()
    if isinstance(subject, Labeller):
        blocks, behind = tee(blocks)
        read = _Reader(subject).read(document.holding(behind))
    last = None
    for block in blocks:
        if wanted(block):
            history = next((one for own, one in read if own is block), None) or History(block, start(subject, block))
            history.date, history.after = document.date, None if block.opens == "document" else last
            yield history
        last = block


class _Reader:
    """Labels one document, and keeps the histories of the paragraph that is being read."""

    def __init__(self, labeller: Labeller) -> None:
        self._labeller = labeller
        self._open = deque[tuple[Block, History | None]]()

    def read(self, document: Document[Block]) -> Iterator[tuple[Block, History | None]]:
        """A sentence that is no tree has no history, and is passed over like one on which the rules fail."""
        errors: list[Error] = []
        for _ in self._labeller.in_context(document.holding(map(self._label, document)), errors.append, self._watch):
            block, history = self._open.popleft()
            if history and errors:
                history.error = history.error or errors[0]
            yield block, history

    def _label(self, block: Block) -> Sentence | Block:
        history = None
        try:
            history = History(block, start(self._labeller, block))
            history.analysis = self._labeller.analyser.analyse(history.run)
            history.sentence = self._labeller.report(history.analysis, rows=True)
        except (RewriteError, CorpusError) as error:
            if history:
                history.error = error
        self._open.append((block, history))
        return (history and history.sentence) or block

    @contextmanager
    def _watch(self, question: Question) -> Iterator[None]:
        for _, history in self._open:
            if history and history.sentence is question.sentence:
                history.questions.append(question)
        yield
