"""The columns of the table of events that rules decide. The samples in rules/events have each construction."""

import re
import shutil
from pathlib import Path

import pytest
from support import GIVE, SAMPLE, run, tree

from grewpy_srl import Corpus, Labeller
from grewpy_srl.cli import common
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.resources import RULES

PLANS = "nsubj(Ann/NNP) plans/plan/VBZ xcomp(mark(to/TO) sell/VB obj(land/NN) obl(case(to/IN) Bob/NNP))"
COPULAS = {"be", "become", "remain", "seem"}


def table(labeller, write, *notations):
    corpus = write("a.conllu", "".join(tree(one, number) for number, one in enumerate(notations)))
    return list(labeller.events(Corpus([corpus])))


def cells(row, columns="doer undergoer recipient content others"):
    return tuple(row[name] for name in columns.split())


def test_a_row_and_the_row_that_frames_it(labeller, write):
    plans, sell = table(labeller, write, PLANS)
    assert cells(plans) == ("Ann", None, None, "to sell land to Bob", None)
    assert cells(sell) == ("Ann", "land", "Bob", None, None)
    assert cells(sell, "doer_entity undergoer_entity recipient_entity") == ("Ann", "land", "Bob")
    assert cells(plans, "modality category parent_id") == (None, "support", None)
    assert cells(sell, "modality category parent_id") == ("intention", "event", plans["predicate_id"])


def test_every_verb_has_the_same_participants_in_both_voices(labeller, write):
    members = {lemma for one in labeller.lexicon.classes() for lemma in one.members}
    verbs = sorted({lemma for lemma in members if re.fullmatch("[a-z]+", lemma)} - COPULAS)
    active = [f"nsubj(Ann/NNP) {verb}ed/{verb}/VBD obj(Bob/NNP)" for verb in verbs]
    passive = [
        f"nsubj:pass(Bob/NNP) aux:pass(was/be/VBD) {verb}ed/{verb}/VBN obl:agent(case(by/IN) Ann/NNP)" for verb in verbs
    ]
    rows = table(labeller, write, *active, *passive)
    assert len(rows) == 2 * len(verbs) > 8000
    assert [row["sentence"] for row in rows if cells(row, "doer undergoer") != ("Ann", "Bob")] == []
    assert [row["recipient"] for row in rows[: len(verbs)]] == [row["recipient"] for row in rows[len(verbs) :]]


@pytest.fixture(scope="module")
def gum(labeller, reference):
    """Gold trees, and their rows by sentence and predicate."""
    corpus = Corpus([reference / "data/documents/gum-dev.conllu"])
    return corpus, {(row["sent_id"], row["predicate_id"]): row for row in labeller.events(corpus)}


def test_parents_are_rows_and_lead_to_a_top(gum):
    rows = gum[1]
    for (sentence, _), row in rows.items():
        chain = [row["predicate_id"]]
        while parent := rows[sentence, chain[-1]]["parent_id"]:
            assert parent not in chain, row["sentence"]
            chain.append(parent)


def test_a_row_has_a_modality_if_it_is_open(gum):
    assert [row["sentence"] for row in gum[1].values() if (row["status"] == "open") != bool(row["modality"])] == []


def test_subject_and_object_of_gold_trees_are_doer_and_undergoer(gum):
    """A plain clause has one of each and no other complement. A relative pronoun would give way to its noun."""
    (corpus, rows), results = gum, []
    for block in corpus:
        words = [line.split("\t") for line in block.text.split("\n") if line[:1].isdigit()]
        for verb in (word for word in words if word[3] == "VERB"):
            core = [word for word in words if word[6] == verb[0] and re.fullmatch("nsubj|i?obj|[cx]comp|expl", word[7])]
            core.sort(key=lambda word: word[7])
            if [word[7] for word in core] == ["nsubj", "obj"] and not any("=Rel" in word[5] for word in core):
                row = rows.get((block.sent_id, int(verb[0])))
                results.append(row and cells(row, "doer_head undergoer_head") == (core[0][1], core[1][1]))
    assert len(results) > 350
    assert results.count(True) / len(results) >= 0.985


def test_only_what_is_open_has_a_modality(labeller):
    plans, sell = labeller.label_string(tree(PLANS))[0].predicates
    assert [one.to_dict()["modality"] for one in (plans, sell)] == [None, "intention"]


def test_a_predicate_that_was_saved_without_a_modality_opens():
    saved = {"id": 1, "lemma": "go", "verb_class": None, "kind": "verb", "voice": "active", "text": "Go", "words": [1]}
    saved |= {"characters": [0, 2], "negated": False, "status": "open", "cue": None, "according_to": None}
    assert Predicate.from_fields(saved | {"gapped": False, "arguments": [], "modifiers": []}).modality is None


def test_a_pipeline_without_these_rules_gets_the_shipped_ones(labeller, write):
    shutil.copytree(RULES, "rules", ignore=shutil.ignore_patterns("events"))
    write("rules/main.grs", re.sub(r".*\bevents\b.*\n", "", (RULES / "main.grs").read_text()))
    write(
        "rules/status/main.grs",
        re.sub(r'include "modalities.*|, modalities.main', "", Path("rules/status/main.grs").read_text()),
    )
    assert table(Labeller(rules="rules/main.grs"), write, PLANS) == table(labeller, write, PLANS)


def test_a_role_that_a_rule_gives_to_any_word_can_be_the_doer(write):
    rule = "rule r { pattern { V -[obl]-> N [lemma=night] } commands { add_edge V -[role:Agent]-> N } }"
    labeller = Labeller(extra_rules=write("a.grs", f"package frames {{ {rule} }}"))
    (row,) = table(
        labeller, write, "nsubj:pass(Ann/NNP) aux:pass(was/be/VBD) hidden/hide/VBN obl(case(at/IN) night/NN)"
    )
    assert cells(row, "doer undergoer time") == ("night", "Ann", None)


def test_why_explains_a_rule_of_the_table(write):
    shown = run("trace", write("a.conllu", tree(GIVE)), "--why", "participants.clauses.content").stdout
    assert "never came to it" not in shown
    assert "clausal_argument" in shown


@pytest.mark.parametrize("width", [40, 100])
def test_a_terminal_gets_a_table_in_which_text_stays_text(write, monkeypatch, width):
    monkeypatch.setattr(common, "to_terminal", lambda output: output is None)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", str(width))
    corpus = write("a.conllu", SAMPLE.read_text() + tree(PLANS).replace("Ann", "[red]\x1b[2J"))
    shown = run("apply", corpus, "--format", "events").stdout
    assert shown.split()[0] == "doer"
    assert "\x1b" not in shown
    assert max(map(len, shown.splitlines())) <= width
    if width == 100:
        assert re.search(r"\[red\]\S+ +sell +land +open, intention\n +recipient: Bob\n", shown)


def test_diff_shows_what_a_rule_changes_in_the_table(write):
    rules = write("a.grs", "words stative { give }")
    shown = run("diff", write("a.conllu", tree(GIVE)), "--extra-rules", rules).stdout
    assert "event → state" in shown
