import json
from collections import Counter
from pathlib import Path

import pytest
from support import GIVE, TOP, run, tree
from tiny import write_framenet, write_propbank

from grewpy_srl.evaluation.gold import GoldArgument, GoldPredicate
from grewpy_srl.evaluation.scoring import Score, measure, score_sentence
from grewpy_srl.evaluation.statistics import interval, paired_test


@pytest.fixture
def framenet(write):
    write_framenet(write)
    sources = "--framenet", "fn", "--semlink", "vn-fn-roles.xml", "--verbnet", TOP / "rules/verbnet", "-j1"
    return lambda *options, **more: run("evaluate", "framenet", *sources, *options, **more)


def report(command, *options):
    return json.loads(command("--format", "json", *options).stdout)


def test_automatic_arguments(framenet):
    found = report(framenet, "--parses", "dev.conllu", "--errors", "errors.conllu")
    assert found["coverage"] == {"core arguments": 8, "scored": 7, "sense not linked to VerbNet": 1, "percent": 87.5}
    # Of 7 gold roles, we give 6 and 5 are right.
    assert [found["roles"][part] for part in ("precision", "recall", "f1")] == [83.33, 71.43, 76.92]
    assert found["confusion"]["Recipient"] == {"Recipient": 1, "Theme": 1}
    assert found["by_role"]["Agent"]["f1"] == found["by_construction"]["passive"]["f1"] == 100
    assert [(one["text"], one["gold"], one["predicted"]) for one in found["errors"]] == [
        ("Ann", "Recipient", "Theme"),
        ("cash", "Theme", None),
    ]
    assert "Bob lent Ann cash" in run("trace", "errors.conllu", "--sentence", found["errors"][0]["sent_id"]).stdout


def test_gold_arguments_and_the_test_split(framenet):
    assert report(framenet, "--parses", "dev.conllu", "--arguments", "gold")["paper"]["f1"] == 100
    assert report(framenet, "--parses", "test.conllu")["paper"]["gold"] == 3
    assert "has a tree" in framenet("--parses", "test.conllu", "--split", "dev", status=1).stderr


def test_spacy_parses_when_no_trees_are_given(framenet, spacy_model):
    assert report(framenet, "--split", "test")["roles"]["f1"] == 100


def test_experiments_comparison_tables_and_plots(framenet):
    pytest.importorskip("matplotlib")
    options = "--parses", "dev.conllu", "--against", "passive"
    found = report(framenet, *options, "--experiments", "--plot", "plots")
    f1 = {(row["arguments"], row["step"]): row["f1"] for row in found["table2"]}
    assert f1["automatic", "frame matching"] < f1["automatic", "+ passive"]
    assert {arguments for arguments, _ in f1} == {"gold", "Lang and Lapata", "automatic"}
    assert found["comparison"]["roles"]["difference"] > 0
    assert [row["share"] for row in found["learning_curve"]][::9] == [0, 100]
    assert sorted(path.name for path in Path("plots").iterdir() if path.read_bytes()[1:4] == b"PNG") == [
        "confusion.png",
        "learning-curve.png",
    ]
    assert "76.92" in framenet(*options).stdout


def test_missing_data_says_how_to_get_it(write):
    assert "data install verbnet-3.2" in run("evaluate", "framenet", status=1).stderr
    assert "data install universal-propbank" in run("evaluate", "propbank", status=1).stderr
    assert "frameIndex.xml" in run("uniformity", "--framenet", ".", status=1).stderr


def test_universal_propbank(write):
    write_propbank(write, "frames")
    columns = ["_\tARG0", "give.01\tV", "_\t_", "_\tARG2", "_\t_", "_\tARGM-GOL"]
    comment, *lines = tree(GIVE.replace("/VBD", "/VERB/VBD")).strip().split("\n")
    annotated = "\n".join([comment, *map("\t".join, zip(lines, columns, strict=True))])
    write("up.conllu", annotated + "\n\n# propbank = no-up\n" + tree(GIVE))
    found = json.loads(run("evaluate", "propbank", "up.conllu", "--frames", "frames", "--format", "json").stdout)
    assert (found["roles"]["f1"], found["strays"], found["coverage"]["sentences without annotation"]) == (50, 33.33, 1)
    assert (
        "column 11"
        in run("evaluate", "propbank", write("plain.conllu", tree(GIVE)), "--frames", "frames", status=1).stderr
    )


def test_the_papers_measure_credits_sets_and_asks_for_exact_spans(labeller):
    (sentence,) = labeller.label_string(tree(GIVE))
    agent, theme, _ = sentence.predicates[0].arguments
    agent.role, agent.candidates, theme.span = None, ("Agent", "Source", "Cause"), (4, 4)
    arguments = [
        GoldArgument([span], "", True, [role])
        for span, role in [((1, 1), "Agent"), ((3, 4), "Theme"), ((5, 6), "Recipient")]
    ]
    counts = score_sentence(sentence, [GoldPredicate([2], "give", "", ["13.1"], arguments)]).counts
    # Two hits among five proposed roles and three gold ones; one hit is a single role.
    assert measure(counts, "paper") == {"precision": 40, "recall": 66.67, "f1": 50, "accuracy": 33.33, "gold": 3}
    assert measure(counts, "roles")["f1"] == 80


def test_intervals_and_significance():
    def scores(*right):
        return [Score(Counter({"roles right": n, "roles guessed": 1, "roles gold": 1})) for n in right]

    low, high = interval(scores(*[1, 0] * 200), "roles")
    assert (low, high) == (pytest.approx(45.1, abs=1), pytest.approx(54.9, abs=1))
    # Four sentences differ, all one way: 2 of the 16 ways to swap them give so large a gap.
    result = paired_test(scores(1, 1, 1, 1, 1), scores(0, 0, 0, 0, 1), "roles")
    assert result == {"difference": 80, "p": pytest.approx(2 / 16, abs=0.01)}
