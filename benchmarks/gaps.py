"""The table of docs/workbench.md: how well `gaps --draft` finds the classes of verbs that were hidden from the lexicon.

usage: python benchmarks/gaps.py DATA [--tuning]

DATA holds ewt/{train,dev}.*, each as .conllu and .gold.jsonl. The drafts are made from the trees of ewt/train, without
its labels. The weights were chosen on the verbs of --tuning, none of which is among those reported.
"""

from __future__ import annotations

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from grewpy_srl import Corpus, Labeller, Model, Settings, Workers
from grewpy_srl.evaluation.evaluate import score, total
from grewpy_srl.evaluation.gold import GoldSentence, read_gold
from grewpy_srl.evaluation.scoring import measure, percent
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.language.loader import Loader
from grewpy_srl.lexicon.classes import top_number
from grewpy_srl.resources import RULES
from grewpy_srl.workbench.gaps import Proposer, draft_rules, find_gaps

VERBS, FEWEST, MOST = 100, 10, 60
GUESSES = ("stems", "rolesets", "neighbours")
# The gold classes come from PropBank's links, so the first of these leaves the answer in sight.
HIDDEN_FROM = (("VerbNet",), ("VerbNet", "PropBank"), ("VerbNet", "PropBank", "WordNet"))


def read(data: Path, name: str) -> list[GoldSentence]:
    roles = read_gold(data / f"{name}.gold.jsonl")
    return [GoldSentence(block, roles.get(block.sent_id, [])) for block in Corpus(data / f"{name}.conllu")]


def middling(sentences: list[GoldSentence], labeller: Labeller, tuning: bool) -> dict[str, set[str]]:
    """Draw the verbs to hide. A verb's right classes are the gold ones of its commonest sense."""
    senses = defaultdict[str, Counter[tuple[str, ...]]](Counter)
    for predicate in (one for sentence in sentences for one in sentence.predicates if one.classes):
        senses[predicate.lemma][tuple(predicate.classes)] += 1
    listed = (verb for verb in sorted(senses) if verb.isalpha() and labeller.analyser.senses.entries(verb))
    verbs = [verb for verb in listed if FEWEST <= senses[verb].total() <= MOST]
    random.Random(0).shuffle(verbs)
    drawn = verbs[VERBS:][:VERBS] if tuning else verbs[:VERBS]
    return {verb: set(map(top_number, senses[verb].most_common(1)[0][0])) for verb in drawn}


def uses_of(sentences: list[GoldSentence], verbs: dict[str, set[str]]) -> list[GoldSentence]:
    kept = (replace(one, predicates=[p for p in one.predicates if p.lemma in verbs]) for one in sentences)
    return [one for one in kept if one.predicates]


def without(verbs: set[str], sources: tuple[str, ...], folder: Path, draft: str = "", **options: object) -> Labeller:
    """Return a labeller that has lost the verbs: their classes, their own frames, their counts, and more `sources`."""
    whole, loader = Labeller(), Loader()
    entries = [entry for verb in sorted(verbs) for entry in whole.lexicon.entries(verb)]
    removals = [
        f'amend {one.name} {{ remove members {{ "{member.lemma}" }} }}\n'
        for one, member in entries
        if member.lemma.partition(" ")[0] in verbs
    ]
    (folder / "hidden.grs").write_text("".join(removals) + draft, encoding="utf-8")
    tables = {"PropBank": "propbank/rolesets.tsv", "WordNet": "wordnet/verb-neighbours.tsv"}
    for path in (RULES / tables[source] for source in sources[1:]):
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        for row in rows[2:]:  # Both tables have the verbs in their second column.
            row[1] = " ".join(verb for verb in row[1].split() if verb.partition("_")[0] not in verbs) or "-"
            row[0] = " ".join(key for key in row[0].split() if key.partition("%")[0] not in verbs)
        loader.texts[str(path)] = "".join("\t".join(row) + "\n" for row in rows)
    counts = {
        level: {key: roles for key, roles in table.items() if key.split()[0] not in verbs}
        for level, table in whole.model.counts.items()
    }
    pipeline = Pipeline(Settings(extra_rules=[folder / "hidden.grs"], **options), loader, Model(counts))
    if "PropBank" in sources:
        pipeline.cues = [cue for cue in pipeline.cues if cue.verb.partition(" ")[0] not in verbs]
    for one in pipeline.lexicon.classes():
        frames = ((frame, tuple(verb for verb in frame.only if verb not in verbs)) for frame in one.frames)
        one.frames = [frame._replace(only=only) for frame, only in frames if only or not frame.only]
        for verb, rank in whole.lexicon.get(one.name).preferred.items():
            if verb in verbs and one.preferred[verb] == rank:  # and not the draft's
                del one.preferred[verb]
    return Labeller(pipeline)


def f1(labeller: Labeller, sentences: list[GoldSentence]) -> float:
    return measure(total(score(labeller, sentences)), "roles")["f1"]


def found(ranked: dict[str, list[str]], right: dict[str, set[str]], first: int) -> int:
    return sum(not right[verb].isdisjoint(map(top_number, names[:first])) for verb, names in ranked.items())


def main(data: Path, tuning: bool, folder: Path) -> None:
    train, whole = read(data, "ewt/train"), Labeller()
    right = middling(train, whole, tuning)
    verbs, tests = set(right), [uses_of(train, right), uses_of(read(data, "ewt/dev"), right)]
    full = [f1(whole, test) for test in tests]
    bare = [f1(without(verbs, HIDDEN_FROM[-1], folder, disable=GUESSES), test) for test in tests]
    uses = [sum(len(one.predicates) for one in test) for test in tests]
    print(f"{len(verbs)} verbs; on train and dev: {uses} uses, roles F1 {full} with them and {bare} with no class")
    print("| hidden from | classes by | right first | among three | F1 train | won back | F1 dev | won back |")
    for sources in HIDDEN_FROM:
        hidden = without(verbs, sources, folder)
        gaps = find_gaps(hidden, (one.block for one in train), Workers(1))
        gaps.verbs = [gap for gap in gaps.verbs if gap.verb.partition(" ")[0] in verbs]
        proposer, senses = Proposer(hidden, gaps), hidden.analyser.senses
        guessed = {verb: sorted(senses.of_verb[verb], key=lambda sense: -sense.prior) for verb in verbs}
        rivals = {
            "the built-in guess": ({v: [one.verb_class.name for one in guessed[v]] for v in verbs}, hidden),
            "the draft": (
                {verb: [one.verb_class for one in proposer.propose(verb)] for verb in verbs},
                without(verbs, sources, folder, draft_rules(hidden, gaps)),
            ),
        }
        for name, (ranked, labeller) in rivals.items():
            cells = [", ".join(sources), name, found(ranked, right, 1), found(ranked, right, 3)]
            for test, top, bottom in zip(tests, full, bare, strict=True):
                reached = f1(labeller, test)
                cells += [f"{reached:.1f}", f"{percent(reached - bottom, top - bottom):.0f}%"]
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--tuning", action="store_true", help="hide the verbs that the weights were chosen on")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.data, options.tuning, Path(scratch))
