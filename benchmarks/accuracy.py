"""The tables of docs/accuracy.md: scores, what each stage and model adds, and where the errors are.

usage: python benchmarks/accuracy.py DATA [--parts] [--counts MODEL]

DATA holds ewt/{train,dev-phrases}.* and framenet/dev.*, each as .conllu and .gold.jsonl, and verbnet-3.2/.
"""

from __future__ import annotations

import argparse
from collections import Counter
from functools import cache
from pathlib import Path

from grewpy_srl import Corpus, Labeller, Settings
from grewpy_srl.evaluation.evaluate import score, summary, total
from grewpy_srl.evaluation.gold import GoldCorpus, GoldSentence, read_gold
from grewpy_srl.evaluation.parallel import parallel_map
from grewpy_srl.evaluation.scoring import Judgement, Score, measure, percent, role_counts
from grewpy_srl.labelling.choice.backoff import LEVELS
from grewpy_srl.labelling.settings import MODELS

DEV = ("ewt/dev-phrases", "framenet/dev")
PARTS = [
    *(f"syntax.{name}" for name in ("passive", "coordination", "control", "relative", "participle", "adverbial")),
    *("corrections", "cues", "class-prior", "agentive-subjects", "restrictions", "stems rolesets neighbours"),
]


@cache
def gold(data: Path, name: str) -> GoldCorpus:
    roles = read_gold(data / f"{name}.gold.jsonl")
    blocks = Corpus(data / f"{name}.conllu")
    annotated = (block for block in blocks if roles.get(block.sent_id))
    return GoldCorpus(name, [GoldSentence(block, roles[block.sent_id], True) for block in annotated])


def scores(data: Path, name: str, settings: Settings) -> list[Score]:
    labeller = Labeller(settings, verbnet=data / "verbnet-3.2" if name.startswith("framenet") else None)
    return score(labeller, gold(data, name).sentences)


def switched(data: Path, names: str, counts: Path | None) -> list[float]:
    """Roles F1 on the two dev sets with some things switched on, or off if they are on."""
    on, off = ([name for name in names.split() if MODELS.get(name, True) == state] for state in (False, True))
    settings = Settings(enable=on, disable=off, model=counts)
    return [measure(total(scores(data, dev, settings)), "roles")["f1"] for dev in DEV]


def changes(data: Path, switches: list[str], counts: Path | None) -> None:
    base, *others = parallel_map("", switched, [(data, names, counts) for names in ("", *switches)])
    row("switched", *(f"change in roles F1, {name}" for name in DEV))
    for names, values in zip(switches, others, strict=True):
        row(names, *(f"{value - before:+.2f}" for before, value in zip(base, values, strict=True)))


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
    parser.add_argument("--parts", action="store_true", help="also switch off each construction and model")
    parser.add_argument("--counts", type=Path, help="also switch on each level of a model that holds them all")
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
    if options.parts:
        changes(options.data, PARTS, None)
    if options.counts:
        changes(options.data, ["predicate-slot slot", *(name for name in LEVELS if not MODELS[name])], options.counts)


if __name__ == "__main__":
    main()
