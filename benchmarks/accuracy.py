"""The tables of docs/accuracy.md: scores, what each stage and model adds, and where the errors are.

usage: python benchmarks/accuracy.py DATA [--models] [--text]

DATA holds ewt/{train,dev}.* and framenet/dev.*, each as .conllu and .gold.jsonl, and verbnet-3.2/.
"""

from __future__ import annotations

import argparse
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from grewpy_srl import Corpus, Labeller, Settings
from grewpy_srl.evaluation.evaluate import score, summary, total
from grewpy_srl.evaluation.framenet_gold import word_offsets, words_at
from grewpy_srl.evaluation.gold import GoldCorpus, GoldSentence, read_gold
from grewpy_srl.evaluation.parallel import parallel_map
from grewpy_srl.evaluation.scoring import Judgement, Score, measure, percent, role_counts, score_sentence
from grewpy_srl.graph import Block
from grewpy_srl.labelling.choice.backoff import Model
from grewpy_srl.labelling.jobs import train
from grewpy_srl.labelling.settings import MODELS
from grewpy_srl.text.parser import Parser

DEV = ("ewt/dev", "framenet/dev")
PACKAGES = "passive coordination control relative participle adverbial expletive question tough quotation phrasal light"


@cache
def gold(data: Path, name: str) -> GoldCorpus:
    roles = read_gold(data / f"{name}.gold.jsonl")
    blocks = Corpus(data / f"{name}.conllu")
    annotated = (block for block in blocks if roles.get(block.sent_id))
    return GoldCorpus(name, [GoldSentence(block, roles[block.sent_id], name != "ewt/dev") for block in annotated])


def scores(data: Path, name: str, settings: Settings, model: Model | None = None) -> list[Score]:
    labeller = Labeller(settings, verbnet=data / "verbnet-3.2" if name.startswith("framenet") else None)
    return score(labeller.with_model(model) if model else labeller, gold(data, name).sentences)


def switched(data: Path, name: str) -> list[float]:
    """Roles F1 on the two dev sets with one thing switched. A model is trained afresh without it, or with it."""
    settings = replace(Settings(), **{"disable" if MODELS.get(name, True) else "enable": name.split()})
    model = train(Labeller(settings), Corpus(data / "ewt/train.conllu")) if name in MODELS else None
    return [measure(total(scores(data, dev, settings, model)), "roles")["f1"] for dev in DEV]


def from_raw_text(data: Path) -> float:
    """Roles F1 on ewt/dev when spaCy tokenises, splits and parses the text of each sentence."""
    labeller, parser, counts = Labeller(), Parser(), Counter[str]()
    for sentence in gold(data, "ewt/dev").sentences:
        text = sentence.block.meta["text"]
        offsets, predicates = word_offsets(sentence.block, text), []
        for block in parser.parse(Block(text, offset=0)):
            ours = word_offsets(block, text)
            for predicate in (labelled := labeller.label(block)).predicates:
                predicate.id = words_at(ours[predicate.id - 1], offsets)[0]
                for argument in predicate.arguments:
                    argument.head = words_at(ours[argument.head - 1], offsets)[0]
                predicates.append(predicate)
        merged = replace(labelled, predicates=predicates)
        counts.update(score_sentence(merged, sentence.predicates, labeller.chooser.common_name).counts)
    return measure(counts, "roles")["f1"]


def kind_of_error(one: Judgement) -> str:
    if one.gold is None:
        return "a role on a phrase that the gold data gives none"
    if one.predicted is None:
        return "argument not found" if one.construction == "not found" else "argument found, but given no role"
    return "wrong role"


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", action="store_true", help="also switch each construction and model (5 minutes)")
    parser.add_argument("--text", action="store_true", help="also score from raw text, with en_core_web_sm")
    options = parser.parse_args()
    names = (*DEV, "ewt/train")
    results = dict(zip(names, parallel_map("", scores, [(options.data, n, Settings()) for n in names]), strict=True))
    reports = {name: summary(gold(options.data, name), results[name], False) for name in names}
    judged = {name: [one for sentence in results[name] for one in sentence.judgements] for name in DEV}

    row("set", "roles F1", "arguments F1", "exact spans", "classes", "strays")
    for name, report in reports.items():
        row(
            name,
            report["roles"]["f1"],
            report["arguments"]["f1"],
            *map(report.get, ("exact_spans", "classes", "strays")),
        )
    row("source", *DEV)
    for source in reports[DEV[0]]["by_source"]:
        found = (reports[name]["by_source"].get(source) for name in DEV)
        row(source, *(f"{one['precision']:.1f} ({one['guessed']})" if one else "" for one in found))
    row("confidence", *(f"{name}: precision, recall" for name in DEV))
    for threshold in (0.0, 0.5, 0.75, 0.8, 0.9):
        kept = ([o if o.confidence >= threshold else o._replace(predicted=None) for o in judged[n]] for n in DEV)
        measures = (measure(role_counts(one for one in part if one.gold or one.predicted), "roles") for part in kept)
        row(threshold, *(f"{one['precision']:.1f}, {one['recall']:.1f}" for one in measures))
    row("kind of error, % of errors", *DEV)
    kinds = [Counter(kind_of_error(one) for one in judged[name] if not one.is_right) for name in DEV]
    for kind, _ in kinds[0].most_common():
        row(kind, *(round(percent(counts[kind], counts.total())) for counts in kinds))
    if options.text:
        row("roles F1 on ewt/dev from raw text", from_raw_text(options.data))
    if options.models:
        switches = [*(f"syntax.{name}" for name in PACKAGES.split()), *MODELS]
        row("switched", "default", *(f"change in roles F1, {name}" for name in DEV))
        for name, values in zip(
            switches, parallel_map("", switched, [(options.data, n) for n in switches]), strict=True
        ):
            changes = (f"{value - reports[dev]['roles']['f1']:+.2f}" for dev, value in zip(DEV, values, strict=True))
            row(name, "on" if MODELS.get(name, True) else "off", *changes)


if __name__ == "__main__":
    main()
