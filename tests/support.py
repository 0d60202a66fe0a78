"""Helpers that tests share. Every sentence in the tests was written and labelled by a language model."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from grewpy_srl import RuleSet, read_graphs, write_graph
from grewpy_srl.cli import cli
from grewpy_srl.language.syntax import File, Place
from grewpy_srl.workbench.notation import read_tree

TOP = Path(__file__).resolve().parents[1]
REFERENCE = Path(os.environ.get("GREW_SRL_REFERENCE", TOP.parent / "shared"))
SAMPLE = TOP / "corpora" / "sample.conllu"
PROGRAM = [sys.executable, "-m", "grewpy_srl"]

GIVE = "nsubj(Ann/NNP) gave/give/VBD obj(det(a/DT) book/NN) obl(case(to/IN) Bob/NNP)"
CAT = "nsubj(det(The/DET) cat/NOUN/Number=Sing) saw/see/VERB obj(amod(big/ADJ) dogs/dog/NOUN/Number=Plur)"


def tree(notation, sent_id="s"):
    """CoNLL-U from the notation of samples."""
    return f"# sent_id = {sent_id}\n" + read_tree(Place(File("<test>", notation), 0, len(notation))).unchanged


MET = "nsubj(Nora/NNP flat(Lind/NNP)) met/meet/VBD obj(Omar/NNP)"
LEFT = "nsubj(She/PRP) left/leave/VBD"
STORY = "# newdoc\n" + tree(MET, "first") + tree(LEFT, "second")


def rows(text):
    """CoNLL-U from lines whose cells are separated by spaces."""
    lines = (line.strip() for line in text.strip().split("\n"))
    return "".join((line if line[:1] == "#" else "\t".join(line.split())) + "\n" for line in lines) + "\n"


def flat(count, relation="conj", chain=False):
    """A subject and many verbs, each under the first or, in a chain, under the one before."""
    verbs = (f"{n} sang sing VERB VBD _ {n - 1 if chain else 2} {relation} _ _" for n in range(3, count + 2))
    return rows("\n".join(["1 Ann Ann PROPN NNP _ 2 nsubj _ _", "2 sang sing VERB VBD _ 0 root _ _", *verbs]))


def rewrite(rules, conllu, config="ud", strategy="main"):
    """Return the CoNLL-U of each result."""
    loaded = RuleSet.from_text(rules, config)
    return [write_graph(result) for result in loaded.run(next(read_graphs(conllu, loaded.config)), strategy)]


def roles(sentence):
    return {(p.lemma, a.role, a.text) for p in sentence.predicates for a in p.arguments}


def run(*arguments, stdin=None, status=0):
    """Run the command line in this process. A traceback fails the test."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def spawn(*arguments, **options):
    return subprocess.Popen([*PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def judged(reference, program, *arguments):
    """Run one of the reference data's scorers."""
    command = [sys.executable, reference / "bin" / program, *arguments, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
