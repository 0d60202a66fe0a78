"""How many instructions get their verb, and how many other lines are taken for instructions.

usage: python benchmarks/imperatives.py [--show]

The lines in imperatives/ are model-written and model-labelled. The verb of an instruction is its first word, or the one
after `*`. No line of phrases.txt is an instruction: they are headings, captions, ingredients and a few statements.
Odd lines are for writing rules, and --show lists their errors. Even lines are only ever counted.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from grewpy_srl import Labeller, Sentence

FOLDER = Path(__file__).with_name("imperatives")
REPAIRS = "repairs.imperatives"


def has_verb(sentences: list[Sentence], line: str) -> bool:
    """Whether the word that is marked, or else the first, is labelled as a verb."""
    start = max(0, line.find("*"))
    verbs = (one for sentence in sentences for one in sentence.predicates if one.kind == "verb")
    return any(one.characters and one.characters[0] == start for one in verbs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--show", action="store_true", help="list the errors on the odd lines")
    show = parser.parse_args().show
    without, labeller = Labeller(disable=REPAIRS), Labeller()
    print("| lines | half | number | repairs | no predicate | labelled as a verb |\n|---|---|--:|---|--:|--:|")
    for name in ("instructions", "phrases"):
        for first, half in enumerate(("odd", "even")):
            lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()[first::2]
            parsed = [one.holding(list(one)) for one in labeller.trees([line.replace("*", "") for line in lines])]
            for state, own in (("off", without), ("on", labeller)):
                results = [list(own.label_document(document)) for document in parsed]
                empty = sum(not any(one.predicates for one in sentences) for sentences in results)
                verbs = list(map(has_verb, results, lines))
                print(f"| {name} | {half} | {len(lines)} | {state} | {empty} | {sum(verbs)} |")
            if show and half == "odd":
                wanted = name == "instructions"
                print(*(line for line, found in zip(lines, verbs, strict=True) if found != wanted), sep="\n")


if __name__ == "__main__":
    main()
