import json
import random
from pathlib import Path

import pytest
from support import TOP, run
from tiny import write_framenet

from grewpy_srl.evaluation.ripper import ripper
from grewpy_srl.evaluation.uniformity import correlations, uniformity

# Padó and Boleda's Table 1: instances, error rate and U.
TABLE_1 = [
    *[
        (25, 45.00, 0.63),
        (541, 15.56, 0.89),
        (58, 40.17, 0.27),
        (70, 12.00, 0.91),
        (1264, 8.23, 0.93),
        (54, 18.50, 0.23),
    ],
    *[
        (21, 0.00, 0.91),
        (201, 59.50, 0.65),
        (456, 20.67, 0.41),
        (19, 76.67, 0.00),
        (282, 18.85, 0.96),
        (15, 0.00, None),
    ],
    *[(73, 16.83, 0.49), (2192, 12.14, 0.81), (1791, 43.80, 0.83), (204, 36.41, 0.59)],
]


@pytest.mark.parametrize(
    ("structures", "expected"),
    [
        ([{"a": 2}, {"a": 5}], 1),
        ([{"a": 2}, {"b": 5}], 0),
        ([{"a": 3, "b": 4}, {"a": 4, "b": 3}], 24 / 25),
        # Dot products 3, 8 and 0; products of norms 5, 10 and 2.
        ([{"a": 3, "b": 4}, {"a": 1}, {"b": 2}], 11 / 17),
        ([{"a": 1}], None),
    ],
)
def test_u(structures, expected):
    assert uniformity(structures) == pytest.approx(expected)


def test_tau_on_the_papers_table():
    frames = [dict(zip(("instances", "error_rate", "uniformity"), row, strict=True)) for row in TABLE_1]
    size, u_error, u_size = correlations(frames)[:3]
    assert [round(one["tau"], 2) for one in (u_error, size, u_size)] == [-0.40, -0.06, 0.31]
    assert (round(u_error["p"], 3), u_error["frames"]) == (0.019, 15)


def test_ripper_finds_a_conjunction_through_noise_and_learns_nothing_from_noise():
    chance = random.Random(0)
    examples = [tuple(chance.choices("xy", k=5)) for _ in range(900)]

    def truth(features):
        return "both" if features[:2] == ("x", "x") else "third" if features[0] == "y" == features[2] else "rest"

    learned = ripper(
        [(one, truth(one) if chance.random() > 0.1 else chance.choice(["both", "third", "rest"])) for one in examples]
    )
    assert all(learned.predict(one) == truth(one) for one in examples)
    assert [len(conditions) for conditions, _ in learned.rules] == [2, 2]
    assert ripper([(one, "a" if chance.random() < 0.7 else "b") for one in examples]).describe("12345") == ["DEFAULT a"]


@pytest.fixture
def study(write):
    write_framenet(write)
    return lambda *options: json.loads(
        run("uniformity", "--framenet", "fn", "-j1", "--format", "json", *options).stdout
    )


def test_the_study(study):
    dying, giving, liking = study()["frames"]
    assert (dying["instances"], dying["uniformity"]) == (3, None)
    assert (giving["instances"], giving["uniformity"], giving["error_rate"]) == (26, 0.6, 0)
    assert giving["rules"][-1] == "DEFAULT Donor-SUBJ, Recipient-COMP, Theme-COMP"
    # Only the verb tells "please" from "like".
    assert liking["uniformity"] == pytest.approx(108 / (108 + 108 + 81), abs=1e-6)
    assert (liking["error_rate"], liking["majority_baseline"], liking["random_baseline"]) == (30, 30, 50)
    assert study("--frames", "Liking", "--lemma")["frames"][0]["error_rate"] == 0


def test_rare_elements_can_be_dropped(study):
    assert list(study("--frames", "Giving", "--min-share", "0.9")["frames"][0]["patterns"]) == [
        "Theme-COMP",
        "Theme-SUBJ",
    ]


def test_clusters(study):
    found = study("--clusters")["clustering"]
    assert found["clusters"]["Liking"] == [["enjoy", "like"], ["please"]]
    # "please" has no peer, so its 4 scored sentences are always wrong.
    assert (found["instances"], found["predictors"]["cluster_after_5"]["error_rate"]) == (15, 26.67)


def test_tables_plot_and_our_own_error(study, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr("grewpy_srl.evaluation.framenet_gold.ENOUGH_ARGUMENTS", 1)
    options = "--parses", "dev.conllu", "--semlink", "vn-fn-roles.xml", "--verbnet", TOP / "rules/verbnet"
    assert study(*options)["frames"][1]["labeller_error"] == 0
    shown = run("uniformity", "--framenet", "fn", "-j2", "--show-rules", "--clusters", "--plot", "plots").stdout
    assert "DEFAULT Protagonist-SUBJ" in shown
    assert Path("plots/uniformity.png").exists()
    assert "did you mean `Giving`" in run("uniformity", "--framenet", "fn", "--frames", "Givng", status=1).stderr
