"""A question for the sieves, such as who "she" is: a small graph of what is asked and of what the memory offers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from grewpy_srl.engine import Rule, RuleSet, Run
from grewpy_srl.graph import Graph
from grewpy_srl.graph.graph import LINK
from grewpy_srl.labelling.analysis import rewrite
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.results.objects import Phrase


class Question:
    """Its nodes stand in the order in which they are added, which is that of the document."""

    def __init__(self, sieves: str, marked: Marked, about: Phrase) -> None:
        self.sieves, self.sentence, self.about = sieves, marked.sentence, about
        self.graph = Graph()
        self.graph.source = marked.graph.source  # for messages
        self.run = Run(self.graph)
        self.phrases: dict[int, Phrase] = {}
        """What each node stands for."""
        self.answer = ""
        """For a trace: what came of it."""
        self.chosen: Phrase | None = None
        """For a trace: the phrase of the node that won, if one did. The steps on the others are no grounds for it."""
        self.rivals: list[tuple[Phrase, str]] = []
        """For a trace: what else might have been the answer, and why it was not."""

    @property
    def strategy(self) -> str:
        return f"discourse.{self.sieves}.main"

    def add(self, features: dict[str, str], phrase: Phrase) -> int:
        """Add a node, which takes the features for its own."""
        node = self.graph.append(features)
        self.phrases[node] = phrase
        return node

    def targets(self, node: int, label: str) -> list[int]:
        return self.graph.targets[node].get(label, []) if node in self.graph else []

    def links(self) -> Iterator[tuple[Rule, int, str, int]]:
        """Yield each edge that a rule added and that is still there, after that rule."""
        for step in self.run.steps:
            for kind, label, source, target in self.graph.journal[step.start : step.end]:
                if kind == LINK and (source, target) in self.graph.by_label.get(label, ()):
                    yield step.rule, source, label, target


Watch = Callable[[Question], AbstractContextManager[object]]


@dataclass
class Sieves:
    """Puts questions to the rules."""

    rules: RuleSet
    watch: Watch | None = None
    """For a trace: it is entered while the rules work on a question."""

    def ask(self, question: Question) -> None:
        """Run the strategy `main` of the question's package. A pipeline without one leaves the question open."""
        strategy = question.strategy
        if self.rules.tree.root.find(strategy):
            with self.watch(question) if self.watch else nullcontext():
                rewrite(self.rules, question.run, strategy)
