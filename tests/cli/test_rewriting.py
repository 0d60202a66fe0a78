import json

import pytest
from support import CAT, GIVE, rows, run, tree

CORPUS = tree(CAT, "cat") + tree("Go/go/VERB", "go") + tree(CAT, "again")
OBJECTS = "pattern { e: V -[obj]-> O }"


def test_a_sentence_without_a_result_is_kept_unless_dropped(write):
    command = (
        "transform",
        "--grs",
        write("r.grs", f"rule main {{ {OBJECTS} commands {{ }} }}"),
        write("a.conllu", CORPUS),
    )
    kept = run(*command)
    assert (kept.stdout, kept.stderr) == (CORPUS, "1 sentence(s) had no result, and were left as is.\n")
    assert "Go" not in run(*command, "--drop-unmatched").stdout


def test_several_results_get_numbered_ids(write):
    write("r.grs", "rule mark { pattern { X [upos=NOUN] } commands { X.M = Yes } }")
    output = run("transform", "--grs", "r.grs", "--strat", "mark", "-", stdin=tree(CAT, "c")).stdout
    assert [line for line in output.splitlines() if line[:1] == "#"] == ["# sent_id = c_0", "# sent_id = c_1"]
    assert "no strategy `main`" in run("transform", "--grs", "r.grs", "-", stdin="", status=1).stderr


def test_columns_that_no_rule_reads_survive_a_rewrite(write):
    write("r.grs", "rule main { pattern { X [lemma=a] } commands { del_node X } }")
    before = rows("1 a a X _ _ 2 dep _ _\n2 b b X _ B=1|A=2 0 root 0:root x|x|wordform=c")
    assert run("transform", "--grs", "r.grs", "-", stdin=before).stdout == rows(
        "1 b b X _ B=1|A=2 0 root 0:root x|x|wordform=c"
    )


def test_grep_in_three_forms(write):
    command = "grep", "--request", write("objects.req", OBJECTS), write("a.conllu", CORPUS)
    assert "The cat [V: saw] big [O: dogs]  e=obj" in run(*command).stdout
    assert run(*command, "--format", "conllu").stdout == tree(CAT, "cat") + tree(CAT, "again")
    first, second = map(json.loads, run(*command, "--format", "jsonl").stdout.splitlines())
    assert (first["nodes"]["O"], second["sent_id"]) == ({"id": "5", "form": "dogs"}, "again")
    assert first["edges"] == {"e": {"source": "3", "label": "obj", "target": "5"}}


def test_count_by_no_one_or_two_keys(write):
    command = "count", write("a.conllu", CORPUS + tree(GIVE)), "--request"
    assert run(*command, OBJECTS).stdout == "count\n3\n"
    assert run(*command, "pattern { X [lemma=none] }").stdout == "count\n0\n"
    assert run(*command, OBJECTS, "--key", "V.lemma").stdout == "V.lemma\tcount\nsee\t2\ngive\t1\n"
    two = *command, OBJECTS, "--key", "V.lemma", "--key", "O.Number", "--format"
    assert json.loads(run(*two, "json").stdout)[1] == {"V.lemma": "give", "O.Number": None, "count": 1}
    assert ["see", "2", "0", "2"] in [line.split() for line in run(*two, "pretty").stdout.splitlines()]


def test_a_bad_request_or_key_is_explained(write):
    write("a.conllu", CORPUS)
    assert "pattern { ... }" in run("count", "a.conllu", "--request", "X [upos=VERB]", status=1).stderr
    assert "cannot read" in run("grep", "a.conllu", "--request", "absent.req", status=1).stderr
    assert "bad key `W.lemma`" in run("count", "a.conllu", "--request", OBJECTS, "--key", "W.lemma", status=1).stderr


def test_count_has_a_row_for_each_request(write):
    none, objects = write("none.req", "pattern { V [lemma=none] }"), write("objects.req", OBJECTS)
    command = "count", write("a.conllu", CORPUS + tree(GIVE)), "--request", none, "--request", objects
    assert run(*command).stdout == "request\tcount\nnone.req\t0\nobjects.req\t3\n"
    assert run(*command, "--key", "V.lemma").stdout == (
        "request\tV.lemma\tcount\nnone.req\t\t0\nobjects.req\tsee\t2\nobjects.req\tgive\t1\n"
    )
    assert json.loads(run(*command, "--format", "json").stdout)[1] == {"request": "objects.req", "count": 3}
    assert ["none.req", "0"] in [line.split() for line in run(*command, "--format", "pretty").stdout.splitlines()]
    assert "one --request" in run("grep", *command[1:], status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        ["apply"],
        ["transform", "--grs", "r.grs", "--drop-unmatched"],
        ["grep", "--request", OBJECTS, "--format", "conllu"],
    ],
    ids=lambda command: command[0],
)
def test_conllu_plus_and_plain_conllu_make_an_output_that_reads_back(write, command):
    write("r.grs", f"rule main {{ {OBJECTS} commands {{ V.Seen = Yes }} }}")
    turned = "".join(
        "\t".join(line.split("\t")[::-1]) + "\n" for line in (tree("Go/go/VERB") + tree(GIVE)).splitlines()
    )
    write("a.conllup", "# global.columns = MISC DEPS DEPREL HEAD FEATS XPOS UPOS LEMMA FORM ID\n" + turned)
    output = run(*command, "a.conllup", write("b.conllu", tree(CAT)), "a.conllup").stdout
    counts = run("count", "-", "--request", OBJECTS, "--key", "V.lemma", stdin=output).stdout
    assert counts == "V.lemma\tcount\ngive\t2\nsee\t1\n"
