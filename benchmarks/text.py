"""The CPU time of labelling plain text, as a multiple of spaCy's alone, without its entity recogniser.

usage: python benchmarks/text.py DOCUMENTS.jsonl [--against COMMIT_OR_FOLDER] [--spacy-model NAME] [--repeats N]

Each line of DOCUMENTS has a `text`. The programs run as whole processes, in turn, and the median is taken. The unit is
`nlp.pipe` over the documents, or over their paragraphs for `label_text`, which is called on each paragraph in turn.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from speed import TOP, check_out, in_turn, program, run

START = """
import json, re, sys
path, model = sys.argv[1:]
texts = [json.loads(line)["text"] for line in open(path, encoding="utf-8")]
paragraphs = [one for text in texts for one in re.split(r"\\n\\s*\\n", text) if one.strip()][:500]
"""
SPACY = START + "import spacy; nlp = spacy.load(model, exclude=['ner'])\n"
LABELLER = START + "from grewpy_srl import Labeller; labeller = Labeller(spacy_model=model)\n"
# For each job: its program, and that of its unit.
WHOLE = SPACY + "for doc in nlp.pipe(texts, batch_size=8): pass"
EACH = SPACY + "for one in paragraphs: nlp(one)"
SCRIPTS = {
    "the component": (SPACY + "nlp.add_pipe('grew_srl')\nfor doc in nlp.pipe(texts, batch_size=8): pass", WHOLE),
    "Labeller.events": (LABELLER + "for row in labeller.events(texts): pass", WHOLE),
    "label_text": (LABELLER + "for one in paragraphs: labeller.label_text(one)", EACH),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--against")
    parser.add_argument("--spacy-model", default="en_core_web_sm")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    inputs = options.documents, options.spacy_model
    with tempfile.TemporaryDirectory() as scratch:
        tops = {"this version": TOP}
        if options.against:
            tops[options.against] = check_out(options.against, Path(scratch, "other"))
        versions = [program(top, Path(scratch, f"cache-{number}")) for number, top in enumerate(tops.values())]
        for version in versions:
            run([*version, "apply", TOP / "corpora/sample.conllu", "--format", "events"])  # fills its cache
        apply = "apply", "--text", options.documents, "--spacy-model", options.spacy_model, "--format", "events", "-j1"
        jobs = {"apply --text --format events": ([[*version, *apply] for version in versions], WHOLE)}
        for name, (script, unit) in SCRIPTS.items():
            jobs[name] = [[*version[:-2], "-c", script, *inputs] for version in versions], unit
        for name, (commands, unit) in jobs.items():
            spacy, *costs = in_turn([[sys.executable, "-P", "-c", unit, *inputs], *commands], options.repeats)
            print(f"{name}; spaCy takes {spacy.cpu:.1f} s and {spacy.megabytes:.0f} MB", flush=True)
            for top, cost in zip(tops, costs, strict=True):
                print(f"  {top}: {cost.cpu / spacy.cpu:.2f} ×, {cost.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
