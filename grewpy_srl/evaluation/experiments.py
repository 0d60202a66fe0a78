"""The first paper's experiments: Table 2 with our further stages, Table 3, and the learning curve of Figure 2.

As in the paper, the back-off counts are learned, without labels, from the very text that is scored.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from grewpy_srl.evaluation.evaluate import analyse, score, total
from grewpy_srl.evaluation.gold import GoldCorpus, GoldSentence
from grewpy_srl.evaluation.parallel import OnProgress, parallel_map
from grewpy_srl.evaluation.scoring import measure, percent
from grewpy_srl.labelling.choice.backoff import LEVELS, Model, Observation
from grewpy_srl.labelling.jobs import observations
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.settings import MODELS, Settings

# Each step switches these rule packages and models on, and keeps the earlier ones.
STEPS: dict[str, tuple[str, ...]] = {
    "frame matching": (),
    "+ predicate-slot": ("predicate-slot",),
    "+ passive": ("syntax.passive",),
    "+ coordination": ("syntax.coordination",),
    "+ control, relatives, participles": ("syntax.control", "syntax.relative", "syntax.participle"),
    "+ other constructions": tuple(
        f"syntax.{name}" for name in ("adverbial", "expletive", "question", "tough", "quotation", "phrasal", "light")
    ),
    "+ slot model": ("slot",),
    "+ class prior": ("class-prior", "frame-order", "agentive-subjects"),
    "+ restrictions": ("restrictions",),
    "+ corrections to VerbNet": ("corrections", "cues", "rolesets", "stems", "neighbours"),
}
PAPER_ROWS = 3
SHARES = (0, 1, 2, 5, 10, 20, 40, 60, 80, 100)


class Row(NamedTuple):
    arguments: str
    name: str
    settings: Settings


def run_experiments(
    settings: Settings, corpus: GoldCorpus, jobs: int | None = None, on_progress: OnProgress | None = None
) -> dict[str, Any]:
    steps = list(STEPS)
    rows = [Row("gold", name, _up_to(name, settings)) for name in steps]
    rows += [
        Row("Lang and Lapata", name, replace(_up_to(name, settings), strategy="lang_lapata"))
        for name in steps[:PAPER_ROWS]
    ]
    rows += [Row("automatic", name, _up_to(name, settings)) for name in steps]
    paper = _up_to(steps[PAPER_ROWS - 1], settings)
    tasks = [(row.settings, corpus.sentences, row.arguments == "gold", 100) for row in rows]
    tasks += [(paper, corpus.sentences, True, share) for share in SHARES]
    results = parallel_map("Experiments", _run, tasks, jobs, on_progress)
    return {
        "table2": [
            {"arguments": row.arguments, "step": row.name} | one for row, one in zip(rows, results, strict=False)
        ],
        "table3": _models(paper, corpus.sentences),
        "learning_curve": [{"share": share} | one for share, one in zip(SHARES, results[len(rows) :], strict=True)],
    }


def _up_to(step: str, settings: Settings) -> Settings:
    later = list(STEPS.values())[list(STEPS).index(step) + 1 :]
    stepped = {name for names in STEPS.values() for name in names}
    off = [name for names in later for name in names] + [name for name in MODELS if name not in stepped]
    return replace(settings, disable=off, enable=[name for name in MODELS if name not in off])


def _learn(labeller: Labeller, sentences: Sequence[GoldSentence], gold_arguments: bool, levels: Any) -> Model:
    seen = Counter[Observation]()
    for sentence in sentences:
        seen.update(observations(labeller, analyse(labeller, sentence, gold_arguments)))
    return Model().learned(seen, levels, bootstrap=False)


def _run(settings: Settings, sentences: list[GoldSentence], gold_arguments: bool, share: int) -> dict[str, float]:
    labeller = Labeller(settings)
    sample = random.Random(0).sample(sentences, len(sentences))[: len(sentences) * share // 100]
    model = _learn(labeller, sample if LEVELS.keys() & settings.models else [], gold_arguments, settings.models)
    counts = total(score(labeller.with_model(model), sentences, gold_arguments))
    paper = measure(counts, "paper")
    return {"f1": paper["f1"], "accuracy": paper["accuracy"], "roles_f1": measure(counts, "roles")["f1"]}


def _models(settings: Settings, sentences: Sequence[GoldSentence]) -> list[dict[str, Any]]:
    """Ask each model alone about the gold arguments that frame matching leaves ambiguous."""
    labeller = Labeller(settings, enable=[*settings.enable, *LEVELS], disable=sorted({*settings.disable} - {*LEVELS}))
    model, rename = _learn(labeller, sentences, True, LEVELS), labeller.chooser.common_name
    cases = []
    for sentence in sentences:
        gold = {predicate.words[0]: predicate.arguments for predicate in sentence.predicates}
        for clause, _, decision, *_ in analyse(labeller, sentence, True).verbs:
            for head, verdict in zip(clause.heads, decision.verdicts, strict=True):
                role = next((a.role for a in gold[clause.verb] if a.spans[0][0] <= head <= a.spans[0][1]), None)
                if role and verdict.context and len(verdict.candidates) > 1:
                    cases.append((verdict.context, list(map(rename, verdict.candidates)), rename(role)))
    table = []
    for level in LEVELS:
        choices = [(model.choose(context, candidates, [level]), role) for context, candidates, role in cases]
        answers = [choice.role == role for choice, role in choices if choice]
        row = {"precision": percent(sum(answers), len(answers)), "coverage": percent(len(answers), len(cases))}
        table.append({"model": level} | row | {"ambiguous": len(cases)})
    return table
