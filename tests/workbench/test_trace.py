import json

import pytest
from support import CAT, GIVE, SAMPLE, run, tree

from grewpy_srl import Corpus, RuleSet, read_graphs
from grewpy_srl.workbench.trace import Tracer

RULES = """package first {
  rule swap {
    pattern { e: V -[obj]-> O; O [upos=NOUN] }
    commands { e.label = theme; O.Seen = Yes; add_node N :< O; N.form = the }
  }
  rule unwanted { pattern { V -[nsubj]-> S; S [upos=PRON] } commands { S.Seen = Yes } }
  rule blocked { pattern { V -[nsubj]-> S } without { S -[det]-> D } commands { S.Seen = Yes } }
  rule lacking { pattern { V -[nsubj]-> S } with { V -[aux]-> A } commands { S.Seen = Yes } }
  rule absent { pattern { V [upos=VERB]; V -[iobj]-> O } commands { O.Seen = Yes } }
  rule early { pattern { X [Late] } commands { X.Seen = Yes } }
  rule idle { pattern { X [form=cat] } commands { X.upos = NOUN } }
  rule robbed { pattern { X [form=big, !Size] } commands { X.Size = one } }
  rule robber { pattern { X [form=big, !Size] } commands { X.Size = two } }
  rule partly { pattern { V -[nsubj]-> S } with { S -[det]-> D; D [lemma=these] } commands { S.Seen = Yes } }
}
rule late { pattern { X [form=saw] } commands { X.Late = Yes } }
rule forgotten { pattern { X [form=saw] } commands { X.Lost = Yes } }
strat main { Seq(Onf(first), Onf(late)) }
"""


@pytest.fixture
def trace(write):
    command = "trace", write("a.conllu", tree(CAT)), "--grs", write("r.grs", RULES)
    return lambda *options, **more: run(*command, *options, **more).stdout


def test_a_step_names_its_rule_words_and_changes(trace):
    step = json.loads(trace("--format", "json"))[0]["steps"][1]
    assert step == {
        **{
            "number": 2,
            "stage": "first",
            "rule": "first.swap",
            "file": "r.grs",
            "line": 2,
            "bound": {"V": "3", "O": "5"},
        },
        "added": [{"source": "3", "label": "theme", "target": "5"}],
        "removed": [{"source": "3", "label": "obj", "target": "5"}],
        "features": [
            {"word": "5", "name": "Seen", "old": None, "new": "Yes"},
            {"word": "+1", "name": "form", "old": None, "new": "the"},
        ],
        "nodes": [["+1", "added"]],
    }
    shown = trace("--rule", "swap")
    assert "- saw(3) -[obj]-> dogs(5)" in shown
    assert "robber" not in shown


def test_replaying_a_trace_gives_the_plain_result(labeller):
    for block in Corpus(SAMPLE):
        (traced,), plain = Tracer(labeller).trace(block), labeller.label(block)
        assert [verb.result for verb in traced.verbs] == plain.to_dict()["predicates"]
        arcs = set(traced.arcs)
        for step in traced.steps:
            if step.stage != "events":  # These run only for a table, or a trace.
                arcs = arcs - set(step.removed) | set(step.added)
        expected = {edge for edge in plain.graph.edges(keys=True) if not edge[2].startswith("role:")}
        assert {(int(arc.source), int(arc.target), arc.label) for arc in arcs} == expected


def test_each_result_of_a_branching_strategy_has_its_own_steps():
    rules = RuleSet.from_text("rule main { pattern { X [upos=NOUN] } commands { X.M = Yes } }")
    traces = Tracer(rules).trace(next(read_graphs(tree(CAT))).source.block)
    assert [([step.bound for step in one.steps], one.note) for one in traces] == [
        ([{"X": "5"}], "result 1 of 2"),
        ([{"X": "2"}], "result 2 of 2"),
    ]


def test_a_loop_is_traced_up_to_its_error(write):
    write("r.grs", "rule r { pattern { X [form=cat] } commands { add_node N } } strat main { Onf(r) }")
    result = run("trace", write("a.conllu", tree(CAT)), "--grs", "r.grs", status=1)
    assert "X=cat(2)" in result.stdout
    assert "nodes were added" in result.stderr


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("unwanted", ["r.grs:6", "S [upos=PRON]", "^^^^^^^^^\n", "cat(2) has upos=NOUN"]),
        ("blocked", ["this `without` blocks it", "D=The(1)"]),
        ("lacking", ["this `with` is not met"]),
        ("partly", ["this `with` is not met", "^^^^^^^^^^^\n", "The(1) has lemma=the"]),
        ("absent", ["V=saw(3)", "V -[iobj]-> O", "saw(3) -[nsubj]-> cat(2)"]),
        ("early", ["only after later rules"]),
        ("idle", ["would change nothing"]),
        ("robbed", ["another rule fired before it"]),
        ("forgotten", ["never came to it"]),
        ("swap", ["it did fire, at step 2"]),
    ],
)
def test_why(trace, rule, said):
    shown = trace("--why", rule)
    assert [part for part in said if part not in shown] == []


SHARING = """pattern described(N) { N -[amod]-> A; A [upos=ADJ] }
pattern definite(N) { N [upos=PROPN] }
  or { N -[det]-> D [lemma=the] }
pattern owned(N) { N -[det]-> D; D [lemma=my] } or { N -[nmod:poss]-> * }
pattern bare(N) { N [upos=NOUN]; N -> M } without { M [upos=DET] }
rule unmet { pattern { V -[nsubj]-> S; described(S) } commands { S.Seen = Yes } }
rule barred { pattern { V -[nsubj]-> S } without { definite(S) } commands { S.Seen = Yes } }
rule neither { pattern { V -[nsubj]-> S } with { owned(S) } commands { S.Seen = Yes } }
rule inner { pattern { V -[nsubj]-> S; bare(S) } commands { S.Seen = Yes } }
rule star { pattern { V -[nsubj]-> S -[det]-> * [lemma=a] } commands { S.Seen = Yes } }
rule kind {
  pattern { V -[nsubj]-> S [!Kind] }
  case known { pattern { S -[det]-> D } commands { S.Kind = known } }
  case other { pattern { S -> M } commands { S.Kind = other } }
}
strat main { Onf(Alt(unmet, barred, neither, inner, star, kind)) }
"""


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("unmet", ["the pattern `described` does not match", "this clause of `described` fails  s.grs:1"]),
        ("barred", ["the pattern `definite` vetoes it", "`definite` blocks it here  s.grs:3", "D=The(1)"]),
        ("neither", ["s.grs:4", "The(1) has lemma=the", "N -[nmod:poss]-> *"]),
        ("inner", ["`bare` blocks it here  s.grs:5", "The(1) has upos=DET"]),
        ("star", ["this clause fails", "The(1) has lemma=the"]),
        ("kind.other", ["the earlier case `known` takes the match", "s.grs:13", "D=The(1)"]),
        ("kind", ["why kind.known", "it did fire, at step 1", "why kind.other"]),
    ],
)
def test_why_looks_into_named_patterns_and_earlier_cases(write, rule, said):
    shown = run("trace", write("a.conllu", tree(CAT)), "--grs", write("s.grs", SHARING), "--why", rule).stdout
    assert [part for part in said if part not in shown] == [], shown


def test_why_for_one_word_and_for_a_disabled_rule():
    command = "trace", SAMPLE, "--sentence", "control", "--why", "slots.nominal.second_object"
    assert "V=sell(7)" in run(*command, "--verb", "sell").stdout
    assert "it is disabled" in run(*command, "--disable", "second_object").stdout


def test_a_verb_shows_its_slots_frames_losers_and_counts(write):
    rules = "class z-200 { members { zorp } frame { NP.Agent V NP.Patient } frame { NP.Agent V NP.Theme } frame { NP.Agent V {to} NP.Goal } }"
    write(
        "m.json", '{"format": "grew-srl model", "version": 1, "counts": {"slot": {"obj": {"Theme": 7, "Patient": 2}}}}'
    )
    command = "trace", "-", "--extra-rules", write("z.grs", rules), "--model", "m.json", "--verb", "zorp"
    shown = run(*command, stdin=tree(GIVE) + tree("nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP)")).stdout
    said = [
        "subj=Ann(1)  obj=it(3)",
        "✓ z-200  NP.Agent V NP.Theme",
        "nothing fills Goal",
        "z.grs:1",
        "Theme 7, Patient 2",
    ]
    assert [part for part in said if part not in shown] == []
    assert "gave" not in shown


def test_choosing_sentences():
    assert "Omar" in run("trace", SAMPLE, "--sentence", "2").stdout
    assert "first 1 sentence(s)" in run("trace", SAMPLE, "--limit", "1").stderr
    assert "no sentence `nine`" in run("trace", SAMPLE, "--sentence", "nine", status=1).stderr


def test_why_names_a_clause_even_at_a_word_that_fits_none(trace):
    shown = trace("--why", "unwanted", "--verb", "big")
    assert "this clause fails" in shown
    assert "there is no edge from big(4)" in shown


def test_why_lists_what_an_ambiguous_name_may_mean(write):
    rule = "rule mark { pattern { X [form=%s, !M] } commands { X.M = Yes } }"
    write(
        "r.grs", f"package a {{ {rule % 'cat'} }} package b {{ {rule % 'cow'} }} strat main {{ Seq(Onf(a), Onf(b)) }}"
    )
    command = "trace", write("a.conllu", tree(CAT)), "--grs", "r.grs", "--why"
    shown = run(*command, "mark").stdout
    assert "one of: a.mark, b.mark" in shown
    assert "its pattern does not match: form=cow" in shown
    assert "ambiguous" not in run(*command, "b.mark").stdout


def test_the_answer_comes_first_with_the_rules_that_led_to_it(write):
    rules = """package syntax {
      rule cause { pattern { X [form=Bob, !Cause] } commands { X.Cause = Yes } }
      rule aside { pattern { X [form=Bob, !Other] } commands { X.Other = Yes } }
    }
    package frames { rule effect { pattern { V -[obl]-> X [Cause] } commands { add_edge V -[role:Goal]-> X } } }"""
    command = "trace", write("a.conllu", tree(GIVE)), "--extra-rules", write("r.grs", rules)
    (traced,) = json.loads(run(*command, "--format", "json").stdout)
    (goal,) = (one for one in traced["answers"] if one["label"] == "Goal")
    assert [name for name in goal["rules"] if name.count(".") == 1] == ["syntax.cause", "frames.effect"]
    assert goal["rules"].items() <= {(step["rule"], step["number"]) for step in traced["steps"]}
    answer = run(*command).stdout.partition("── tree")[0]
    assert [part for part in ("status  asserted", "Goal  to Bob", "cause →") if part not in answer] == []


def test_the_tree_is_that_after_normalize_whose_own_steps_are_folded(write):
    write("r.grs", "package normalize { rule mine { pattern { X [form=it, !M] } commands { X.M = Yes } } }")
    write("a.conllu", tree("nsubj(Ann/NNP) sold/sell/VBD dobj(it/PRP)"))
    shown = run("trace", "a.conllu", "--extra-rules", "r.grs").stdout
    assert "it   PRON  obj ← 2" in shown
    assert "it(3).M = Yes" in shown
    assert "dobj" not in shown
    assert "- sold(2) -[dobj]-> it(3)" in run("trace", "a.conllu", "--all").stdout
