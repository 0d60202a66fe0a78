"""Label a gold corpus, and report the scores with their breakdowns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from grewpy_srl.corpus.workers import cores
from grewpy_srl.evaluation.gold import GoldCorpus, GoldSentence
from grewpy_srl.evaluation.parallel import OnProgress, parallel_map
from grewpy_srl.evaluation.scoring import Counts, Judgement, Score, measure, percent, role_counts, score_sentence
from grewpy_srl.evaluation.statistics import interval, paired_test
from grewpy_srl.graph.graph import LINK
from grewpy_srl.labelling.analysis import Analysis
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.vocabulary import DEEP, LABELS

MEASURES = ("paper", "roles", "arguments")
NONE = "(none)"


def analyse(labeller: Labeller, sentence: GoldSentence, gold_arguments: bool) -> Analysis:
    if not gold_arguments:
        return labeller.analyse(sentence.block, alone=True)
    supplied = {one.words[0]: [a.spans[0] for a in one.arguments if a.core] for one in sentence.predicates}
    return labeller.analyse(sentence.block, supplied, alone=True)


def score(labeller: Labeller, sentences: Iterable[GoldSentence], gold_arguments: bool = False) -> list[Score]:
    scores = []
    for sentence in sentences:
        analysis = analyse(labeller, sentence, gold_arguments)
        how = labeller.chooser.common_name, _constructions(analysis)
        exact = sentence.has_phrases and not gold_arguments
        scores.append(score_sentence(labeller.report(analysis), sentence.predicates, *how, exact_spans=exact))
    return scores


def score_corpus(
    labeller: Labeller,
    corpus: GoldCorpus,
    gold_arguments: bool = False,
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
) -> list[Score]:
    size = max(200, -(-len(corpus.sentences) // (jobs or cores())))
    tasks = [
        (labeller, corpus.sentences[at : at + size], gold_arguments) for at in range(0, len(corpus.sentences), size)
    ]
    return [one for part in parallel_map("Labelling", score, tasks, jobs, on_progress) for one in part]


def _constructions(analysis: Analysis) -> dict[tuple[int, int], str]:
    """Name, for each verb and head, the packages of the rules that linked them."""
    journal, found = analysis.run.graph.journal, dict[tuple[int, int], list[str]]()
    for step in analysis.run.steps:
        package = [*step.rule.name.split("."), ""][1]
        for kind, label, source, target in journal[step.start : step.end]:
            if kind == LINK and LABELS[label].family == DEEP and package != "clause":
                found.setdefault((source, target), []).append(package)
            elif kind == LINK and package == "predicates" and "relative" in step.rule.name:
                found.setdefault((source, target), []).append("relative")
    return {pair: packages[0] for pair, packages in found.items()}


def total(scores: Iterable[Score]) -> Counts:
    counts = Counts()
    for one in scores:
        counts.update(one.counts)
    return counts


def summary(corpus: GoldCorpus, scores: Sequence[Score], gold_arguments: bool) -> dict[str, Any]:
    """Return everything that `evaluate` reports, ready for JSON."""
    counts, coverage = total(scores), corpus.coverage()
    judgements = [one for sentence in scores for one in sentence.judgements]
    confusion: dict[str, Counts] = {}
    for one in judgements:
        confusion.setdefault(one.gold or NONE, Counts())[one.predicted or NONE] += 1
    labelled = [one for one in judgements if one.predicted]
    has_phrases = all(sentence.has_phrases for sentence in corpus.sentences)
    return {
        "corpus": corpus.name,
        "argument_source": "gold" if gold_arguments else "automatic",
        "coverage": coverage | {"percent": percent(coverage["scored"], coverage["core arguments"])},
        **{name: measure(counts, name) | {"interval": interval(scores, name)} for name in MEASURES},
        "strays": percent(counts["strays"], counts["offered"]),
        "exact_spans": percent(counts["exact spans"], counts["arguments right"]) if has_phrases else None,
        "classes": percent(counts["classes right"], counts["linked verbs"]),
        "by_role": _by_role(judgements),
        "by_frame": breakdown(judgements, lambda one: one.sense),
        "by_construction": breakdown(judgements, lambda one: one.construction),
        "by_source": {
            source: {
                "precision": percent(sum(one.is_right for one in labelled if one.source == source), n),
                "guessed": n,
            }
            for source, n in Counter(one.source for one in labelled).most_common()
        },
        "confusion": confusion,
        "errors": [one._asdict() for one in judgements if not one.is_right],
    }


def compare(first: Sequence[Score], second: Sequence[Score]) -> dict[str, Any]:
    """Return, for each measure, the second configuration's F1 and how far the first is above it."""
    return {name: {"f1": measure(total(second), name)["f1"]} | paired_test(first, second, name) for name in MEASURES}


def breakdown(judgements: Iterable[Judgement], key: Callable[[Judgement], str]) -> dict[str, dict[str, float]]:
    groups: dict[str, list[Judgement]] = {}
    for one in judgements:
        groups.setdefault(key(one), []).append(one)
    return _largest_first({name: role_counts(group) for name, group in groups.items()})


def _by_role(judgements: Iterable[Judgement]) -> dict[str, dict[str, float]]:
    counts: dict[str, Counts] = {}
    for one in judgements:
        for role, part in ((one.gold, "gold"), (one.predicted, "guessed"), (one.is_right and one.gold, "right")):
            if role:
                counts.setdefault(role, Counts())[f"roles {part}"] += 1
    return _largest_first(counts)


def _largest_first(groups: dict[str, Counts]) -> dict[str, dict[str, float]]:
    names = sorted(groups, key=lambda name: (-groups[name]["roles gold"], name))
    return {name: measure(groups[name], "roles") for name in names}


def errors_as_conllu(corpus: GoldCorpus, scores: Sequence[Score]) -> Iterator[str]:
    """Yield the sentences that have errors, each error as a comment, ready for `trace`."""
    for sentence, one in zip(corpus.sentences, scores, strict=True):
        notes = [
            f"# error = {e.lemma} ({e.verb}): `{e.text}` is {e.gold or NONE}, not {e.predicted or NONE}\n"
            for e in one.judgements
            if not e.is_right
        ]
        if notes:
            named = "" if "sent_id" in sentence.block.meta else f"# sent_id = {sentence.block.sent_id}\n"
            yield named + "".join(notes) + sentence.block.unchanged
