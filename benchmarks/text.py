"""The CPU time of `apply --text`, as a multiple of spaCy's `nlp.pipe` alone on the same paragraphs.

usage: python benchmarks/text.py TEXT [--spacy-model NAME] [--repeats N]

TEXT is a plain text file with blank lines between its paragraphs. Both programs run as whole processes, in turn, and
the median is taken. spaCy is timed as it loads by default, and also without its entity recogniser, which we leave out.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from speed import in_turn

SPACY = """
import re, sys, spacy
text, model, *left_out = sys.argv[1:]
paragraphs = re.split(r"\\n\\s*\\n", open(text, encoding="utf-8-sig").read())
for doc in spacy.load(model, exclude=left_out).pipe(paragraphs):
    pass
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--spacy-model", default="en_core_web_sm")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    spacy = [sys.executable, "-P", "-c", SPACY, options.text, options.spacy_model]
    apply = [sys.executable, "-m", "grewpy_srl", "apply"]
    apply += ["--text", options.text, "--spacy-model", options.spacy_model, "--format", "jsonl", "-j1"]
    ours, *units = in_turn([apply, spacy, [*spacy, "ner"]], options.repeats)
    print(f"apply --text: {ours.cpu:.1f} s, {ours.megabytes:.0f} MB")
    for name, unit in zip(("nlp.pipe", "nlp.pipe without entities"), units, strict=True):
        print(f"{ours.cpu / unit.cpu:.2f} × {name} ({unit.cpu:.1f} s, {unit.megabytes:.0f} MB)")


if __name__ == "__main__":
    main()
