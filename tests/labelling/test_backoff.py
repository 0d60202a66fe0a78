import json

import pytest
from support import TOP, run, tree

from grewpy_srl import Error, Labeller, Model
from grewpy_srl.labelling.choice.backoff import Context

# "Ann zorped it" fits both frames; with "to Bob" only the second does.
RULES = "class z-200 { members { zorp } frame { NP.Agent V NP.Patient {?at} NP.Goal } frame { NP.Agent V NP.Theme {?to} NP.Goal } }"
DOUBTFUL = tree("nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP)")
CLEAR = tree("nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP) obl(case(to/IN) Bob/NNP)")
EMPTY = '{"format": "grew-srl model", "version": 1, "counts": {}}'


def object_of(output):
    return json.loads(output.split("\n")[0])["predicates"][0]["arguments"][1]


@pytest.fixture
def options(write):
    return "--extra-rules", write("z.grs", RULES), "--format", "jsonl"


def test_without_counts_the_first_frame_decides_or_the_candidates_are_left(write, options):
    command = "apply", write("a.conllu", DOUBTFUL), *options, "--model", write("empty.json", EMPTY)
    found = object_of(run(*command).stdout)
    assert (found["role"], found["source"], found["candidates"]) == ("Patient", "frame-order", ["Patient", "Theme"])
    found = object_of(run(*command, "--disable", "frame-order").stdout)
    assert (found["role"], found["candidates"]) == (None, ["Patient", "Theme"])


def test_train_and_adapt_learn_from_the_clear_cases(write, options):
    corpus = write("a.conllu", DOUBTFUL + CLEAR * 3)
    run("train", corpus, *options[:2], "-o", "model.json")
    assert Model.load("model.json").counts["predicate-slot"]["zorp | obj"] == {"Theme": 3}
    trained = run("apply", corpus, *options, "--model", "model.json").stdout
    adapted = run("apply", "-", *options, "--adapt", stdin=DOUBTFUL + CLEAR * 3).stdout
    assert [(one["role"], one["source"]) for one in map(object_of, (trained, adapted))] == [
        ("Theme", "predicate-slot")
    ] * 2


def test_the_bootstrap_counts_only_the_slots_that_are_clear_enough():
    def context(verb):
        return Context(verb, "c", "obj", "it", "")

    seen = {
        (context("a"), ("Theme",)): 9,
        (context("b"), ("Patient", "Theme")): 2,
        (context("c"), ("Goal", "Topic")): 5,
    }
    levels = ["predicate-slot", "slot"]
    assert "b | obj" not in Model().learned(seen, levels, bootstrap=False).counts["predicate-slot"]
    counts = Model().learned(seen, levels, bootstrap=True).counts
    assert counts["predicate-slot"] == {"a | obj": {"Theme": 9}, "b | obj": {"Theme": 2}}


def test_the_most_specific_level_that_has_an_answer_is_used():
    model = Model({"fillers": {"c | soup": {"Patient": 3}}, "predicate-slot": {"a | obj": {"Theme": 50, "Patient": 2}}})
    choices = (
        model.choose(Context("a", "c", "obj", head, ""), ["Theme", "Patient"], model.counts) for head in ("soup", "it")
    )
    assert [(one.role, one.level) for one in choices] == [("Patient", "fillers"), ("Theme", "predicate-slot")]


def test_two_to_one_is_no_evidence():
    model = Model({"predicate-slot": {"a | obj": {"Theme": 2, "Patient": 1}}})
    assert model.choose(Context("a", "c", "obj", "it", ""), ["Theme", "Patient"], model.counts) is None


def test_a_model_of_format_1_opens_whole(write):
    counts = {"slot": {"obj": {"Theme": 3}}, "predicate-slot": {"give | obl:to": {"Recipient": 2}}}
    assert Model.load(write("m.json", json.dumps(json.loads(EMPTY) | {"counts": counts}))).counts == counts
    shipped = Model.load(TOP / "rules/model.json")
    shipped.save("copy.json.gz")
    assert Model.load("copy.json.gz") == shipped


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x80\x04K\x01.", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "not a grew-srl model"),
        (EMPTY.replace(": 1", ": 2"), "version 2"),
        (EMPTY.replace("{}", '{"slot": {"obj": {"Theme": "x"}}}'), "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_model_is_refused(write, content, cause):
    with pytest.raises(Error, match=cause):
        Labeller(model=write("m.json", content))
