"""Checks against outside data: Grew's recorded results, real treebanks and gold roles."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import judged, run

from grewpy_srl import Corpus, Labeller
from grewpy_srl.lexicon.verbnet import import_verbnet
from grewpy_srl.workbench.check import check
from grewpy_srl.workbench.profile import profile

# What the shipped rules score, less 0.2. A change that raises a score should raise its floor.
FLOORS = {
    "ewt/dev-phrases": {"roles": 86.1, "arguments": 95.7, "labels": 88.1, "senses": 91.1, "spans": 98.3},
    "ewt/train": {"roles": 86.35, "arguments": 95.55, "labels": 88.15, "senses": 91.35, "spans": 97.7},
    "framenet/dev": {"roles": 88.95, "arguments": 92.1, "spans": 89.9},
}
TEXT_FLOORS = {
    "ewt/dev-phrases": {"roles": 80.3, "arguments": 90.8, "labels": 81.4},
    "masc/dev": {"arguments": 89.95, "labels": 79.4},
}
PROGRAM = Path(sys.executable).with_name("grew-srl")


def scored(reference, name, folder, *options):
    data = reference / "data"
    verbnet = ["--verbnet", data / "verbnet-3.2"] if name.startswith("framenet") else []
    run("apply", data / f"{name}.conllu", "-j1", "-o", folder / "out.jsonl", *verbnet, *options)
    return judged(reference, "score", data / f"{name}.gold.jsonl", folder / "out.jsonl")


@pytest.mark.parametrize("folder", ["cases", "workloads"])
def test_grews_own_results(reference, folder):
    command = [sys.executable, reference / "bin/grs-check", reference / "grs" / folder, "--command", PROGRAM]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("name", FLOORS)
def test_scores_do_not_drop(reference, name, tmp_path):
    table = scored(reference, name, tmp_path, "--labels", "propbank")
    found = {task: table[task].get("f1", table[task].get("accuracy")) for task in FLOORS[name]}
    assert all(found[task] >= floor for task, floor in FLOORS[name].items()), found
    assert table["strays"]["share"] <= 4


@pytest.mark.parametrize("name", TEXT_FLOORS)
def test_the_scores_from_raw_text_do_not_drop(reference, spacy_model, name):
    gold = reference / "data" / name
    options = "--command", PROGRAM, "--labels", "propbank"
    table = judged(reference, "score-text", f"{gold}.conllu", f"{gold}.gold.jsonl", *options)
    found = {task: table[task]["f1"] for task in TEXT_FLOORS[name]}
    assert all(found[task] >= floor for task, floor in TEXT_FLOORS[name].items()), found


def test_the_scores_of_nouns_and_status_do_not_drop(reference, tmp_path):
    gold, output = reference / "data/ewt/dev-phrases", tmp_path / "out.jsonl"
    scored(reference, "ewt/dev-phrases", tmp_path, "--labels", "propbank")
    nouns = judged(reference, "score", f"{gold}.nouns.jsonl", output, "--nouns")
    assert nouns["arguments"]["f1"] >= 81.55
    assert nouns["labels"]["f1"] >= 69.75
    status = judged(reference, "score-status", f"{gold}.status.jsonl", output)
    assert status["accuracy"] >= 90.95
    assert status["f1"] >= 85.8
    assert status["coverage"] >= 95


@pytest.mark.parametrize(
    ("program", "name", "floor"),
    [
        ("probe", "english", 96),
        ("probe", "constructions", 74),
        ("probe-events", "events", 32),
        ("probe-events", "documents", 20),
    ],
)
def test_the_probes_do_not_drop(reference, spacy_model, program, name, floor):
    command = [sys.executable, reference / "bin" / program, reference / f"probes/{name}.tsv", "--command", PROGRAM]
    report = subprocess.check_output(command, text=True)
    assert int(report.splitlines()[-1].split()[0]) >= floor, report


def test_confidence_trades_recall_for_precision(reference, tmp_path):
    roles = scored(reference, "ewt/dev-phrases", tmp_path, "--min-confidence", "0.8")["roles"]
    assert roles["precision"] >= 91
    assert roles["recall"] >= 60


def test_our_scorer_agrees_with_the_reference_one(reference, data_folder, tmp_path):
    run("data", "install", "propbank", "--from", reference / "data/propbank-frames.tar.xz")
    ours = json.loads(run("evaluate", "propbank", reference / "data/up", "--format", "json", "-j1").stdout)
    theirs = scored(reference, "ewt/dev", tmp_path)
    for task in ("roles", "arguments"):
        assert ours[task]["f1"] == pytest.approx(theirs[task]["f1"], abs=0.5)
    assert ours["paper"]["recall"] >= ours["roles"]["recall"]


@pytest.mark.parametrize("name", ["ud/en_ewt-ud-dev.conllu", "up/en_ewt-up-dev.conllu"])
def test_labelling_adds_its_items_and_changes_nothing_else(reference, name, tmp_path):
    source = reference / "data" / name
    run("apply", source, "-j1", "-o", tmp_path / "out.conllu")
    labelled = (tmp_path / "out.conllu").read_bytes()
    ours = rb"(?:Roles|VerbNet|EventStatus)=[^|\t\n]+"
    assert len(re.findall(ours, labelled)) > 5000
    assert re.sub(ours, b"_", re.sub(rb"\|" + ours, b"", labelled)) == source.read_bytes()
    if name.startswith("ud"):
        pytest.importorskip("udtools")
        command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "2", tmp_path / "out.conllu"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert "*** PASSED ***" in result.stdout + result.stderr


@pytest.mark.parametrize("name", ["ewt/dev", "framenet/dev"])
def test_our_rules_do_not_rely_on_their_order(reference, labeller, name):
    assert profile(labeller, Corpus(reference / "data" / f"{name}.conllu")).order_matters == []


@pytest.mark.parametrize(("version", "count"), [("3.2", 272), ("3.4", 329)])
def test_other_verbnets_import_and_load(reference, version, count):
    folder = reference / "data" / f"verbnet-{version}"
    assert len(import_verbnet(folder).files) == count
    lexicon = Labeller(verbnet=folder).lexicon
    assert all(map(lexicon.get, lexicon.class_names))
    assert "give-13.1-1" in [entry.verb_class.name for entry in lexicon.entries("sell")]


@pytest.mark.parametrize(("name", "config"), [("roles", "ud"), ("constructions", "ud"), ("function-heads", "sud")])
def test_check_finds_no_fault_in_sound_rule_sets(reference, name, config):
    (result,) = check([reference / "grs/workloads" / name], config)
    assert [str(one.error) for one in result.findings if one.is_fault] == []
