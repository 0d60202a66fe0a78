"""What the sieves were asked about a sentence, what they answered, and how."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from grewpy_srl.graph.graph import GAIN, LINK, LOSE
from grewpy_srl.labelling.discourse.questions import Question
from grewpy_srl.workbench.steps import MAX_FAILED_STEPS, Arc, StepTrace, trace_steps


@dataclass
class NodeTrace:
    id: str
    """`#1`, `#2`, ... through all the questions of a sentence."""
    phrase: dict[str, Any] | None
    """What it stands for, as in JSON Lines. A node that a rule added has none."""
    features: dict[str, str]
    """As they were before the first step."""


@dataclass
class QuestionTrace:
    sieves: str
    """The package in `discourse` that answers it."""
    about: dict[str, Any]
    answer: str
    rivals: list[dict[str, Any]]
    """The phrases that were not the answer, each with its `reason`."""
    nodes: list[NodeTrace]
    arcs: list[Arc]
    """The edges before the first step."""
    steps: list[StepTrace]

    def id_of(self, node: int) -> str:
        return f"#{int(self.nodes[0].id[1:]) + node}"

    def concerns(self, words: Iterable[str]) -> bool:
        start, end = self.about["span"]
        return any(word.isdecimal() and start <= int(word) <= end for word in words)


def trace_questions(questions: Iterable[Question], first_step: int, failed: bool) -> Iterator[QuestionTrace]:
    nodes_before = 0
    for question in questions:
        graph, id_of = question.graph, partial(_node_id, nodes_before)
        features = {node: dict(graph.features.get(node, ())) for node in range(graph.next_node)}
        asked = question.run.steps[0].start if question.run.steps else len(graph.journal)
        for kind, name, node, value in reversed(graph.journal[asked:]):
            if kind == GAIN:
                del features[node][name]
            elif kind == LOSE:
                features[node][name] = value
        phrases = {node: phrase.to_dict() for node, phrase in question.phrases.items()}
        links = (change[1:] for change in graph.journal[:asked] if change[0] == LINK)
        steps = question.run.steps[: MAX_FAILED_STEPS if failed else None]
        yield QuestionTrace(
            question.sieves,
            question.about.to_dict(),
            question.answer,
            [phrase.to_dict() | {"reason": reason} for phrase, reason in question.rivals],
            [NodeTrace(id_of(node), phrases.get(node), own) for node, own in features.items()],
            [Arc(id_of(source), graph.config.text(label), id_of(target)) for label, source, target in links],
            trace_steps(graph, steps, id_of, first_step),
        )
        nodes_before, first_step = nodes_before + graph.next_node, first_step + len(steps)


def _node_id(nodes_before: int, node: int) -> str:
    return f"#{nodes_before + node + 1}"
