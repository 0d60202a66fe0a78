import json
import pickle

import pytest
from support import CAT, GIVE, rows, run, spawn, tree

from grewpy_srl import RuleSet

OBJECTS = "pattern { e: V -[obj]-> O }"
MARK = "rule r { pattern { X [upos, !M] } commands { X.M = y } } strat main { Onf(r) } strat all { Iter(r) }"


def test_a_command_line_of_grews_runs(write):
    write("r.grs", MARK), write("a.conllu", tree(CAT)), write("b c.conllu", tree(GIVE))
    ours = run("transform", "--grs", "r.grs", "a.conllu", "a.conllu", "b c.conllu").stdout
    grews = "transform", "-config", "iwpt", "-grs", "absent", "-grs", "r.grs", "-strat", "Onf(r)", "-quiet"
    assert run(*grews, "-i", "a.conllu a.conllu", "-i", "b c.conllu").stdout == ours
    assert run("transform", stdin=tree(CAT)).stdout == tree(CAT)
    counted = run("count", "-request", OBJECTS, "-key", "O <-> V", "-key", "meta._filename", "-i", "a.conllu")
    assert counted.stdout == "O <-> V\tmeta._filename\tcount\n-obj\ta.conllu\t1\n"
    found = "grep", "-request", OBJECTS, "-key", "V#O"
    assert json.loads(run(*found, "--format", "jsonl", stdin=tree(CAT)).stdout)["keys"] == {"V#O": "V << O"}
    assert "V#O: V << O" in run(*found, stdin=tree(CAT)).stdout


def test_requests_are_sorted_and_a_name_is_needed_only_where_there_is_a_match(write):
    requests = "-request", write("b.req", OBJECTS), "-request", write("a.req", "pattern { X [Never] }")
    table = run("count", *requests, "-key", "V.lemma", stdin=tree(CAT)).stdout
    assert table == "request\tV.lemma\tcount\na.req\t\t0\nb.req\tsee\t1\n"


@pytest.mark.parametrize(
    ("option", "said"), [("-json", "CoNLL-U"), ("-html", "pretty"), ("-whether", "-key"), ("-debug", "leave it out")]
)
def test_other_options_are_told_what_to_do(option, said):
    assert said in run("grep", "-request", OBJECTS, option, status=2).stderr


@pytest.mark.parametrize("text", ['{"nodes": {}}', '[\n  {\n    "meta": {}\n  }\n]'])
def test_a_json_graph_is_told_what_to_do(write, text):
    assert "grew transform -i" in run("transform", "-i", write("g.json", text), status=1).stderr


def test_max_rules_allows_exactly_that_many_steps(write):
    command = "transform", "-grs", write("r.grs", MARK), "-max_rules"
    assert run(*command, 5, stdin=tree(CAT)).stdout.count("M=y") == 5
    assert "more than 4 rule application" in run(*command, 4, stdin=tree(CAT), status=1).stderr
    assert "more than 20" in run(*command, 20, "-strat", "all", stdin=tree(CAT), status=1).stderr
    twin = pickle.loads(pickle.dumps(RuleSet("r.grs", "orfeo", safe_commands=True, max_rules=4)))
    assert (twin.safe_commands, twin.max_rules, twin.config.name) == (True, 4, "basic")


@pytest.mark.parametrize(
    ("commands", "is_safe"),
    [
        ("add_edge A -[x]-> B", False),
        ("add_edge f: A -> B; add_edge g: A -> B; g.label = z", False),
        ("del_edge A -[z]-> B", False),
        ("del_edge A -[x]-> B; del_edge e", False),
        ("del_feat A.Case", False),
        ("del_feat e.2", False),
        ("e.1 = x", False),
        ("e.label = y", False),
        ("shift_out A ==> B", False),
        ("shift_in A ==> B", False),
        ("append_feats A ==> B", False),
        ("unorder A; unorder A", False),
        ("shift A =[z]=> B; A.form = a; add_edge f: A -> B; f.label = z; e.2 = w; del_feat e.2; unorder B", True),
        ("append_feats B ==> A; del_feat B.Case; del_edge A -[y]-> B; del_edge e", True),
    ],
)
def test_safe_commands(write, commands, is_safe):
    corpus = rows("1 a _ _ _ _ 0 r _ _\n2 b _ _ _ Case=c 0|1|1 r|x|y _ _\n3 c _ _ _ _ 1|2 d|d _ _")
    write("r.grs", f"rule main {{ pattern {{ e: A -[x]-> B }}\n commands {{ {commands} }} }}")
    plain = run("transform", "-grs", "r.grs", stdin=corpus)
    safe = run("transform", "-grs", "r.grs", "-safe_commands", stdin=corpus, status=int(not is_safe))
    assert safe.stdout == plain.stdout if is_safe else "r.grs:2:" in safe.stderr


def test_a_safe_rule_must_destroy_its_match(write):
    write("r.grs", f"rule r {{ {OBJECTS} commands {{ add_edge V -[x]-> O }} }} strat main {{ Onf(r) }}")
    assert "there already" in run("transform", "-grs", "r.grs", "-safe_commands", stdin=tree(CAT), status=1).stderr


def test_damaged_parser_tables_are_made_again(write, tmp_path, monkeypatch):
    monkeypatch.setenv("GREW_SRL_CACHE", str(tmp_path / "cache"))
    command = "count", "-request", OBJECTS, write("a.conllu", tree(CAT))
    assert spawn(*command).communicate() == (b"count\n1\n", b"")
    (entry,) = (tmp_path / "cache").iterdir()
    assert b"pattern" in entry.read_bytes()
    entry.write_bytes(entry.read_bytes().replace(b"pattern", b"pattirn"))  # It still unpickles.
    assert spawn(*command).communicate() == (b"count\n1\n", b"")
    assert b"pattirn" not in entry.read_bytes()
