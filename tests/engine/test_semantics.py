"""The language's meaning, where the reference cases do not already pin it, and where we depart from Grew."""

import pytest
from support import CAT, flat, rewrite, rows, tree

from grewpy_srl import Error, Query, RuleSet, read_graphs


def forms(request, conllu=None, name="X"):
    graph = next(read_graphs(conllu or tree(CAT)))
    return [match.value(f"{name}.form") for match in Query(request).matches(graph)]


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ("X [upos=NOUN, upos<>VERB]", ["cat", "dogs"]),
        ("X [form=/do|dogs/]", ["dogs"]),
        ("X [form=/a{e}|[a-z]{4,}/]", ["dogs"]),
        ('X [form=re"\\(cat\\|big\\)"]', ["cat", "big"]),
        ('X [form=re"(cat|big)"]', []),
        ("X [form=/[[:upper:]].*/]", ["The"]),
        ("X [form=/[[:^lower:]][[:print:]]e/]", ["The"]),
        (r"X [form=/\A\Qca\E[\w-.]\z/]", ["cat"]),
        ("X [upos, Number<>Sing]", ["dogs"]),
        ("X [Number=Sing/upos=ADJ]", ["cat", "big"]),
        ("X [lemma=from|with|see]", ["saw"]),
        ("X [upos]; Y [form=saw]; X < Y", ["cat"]),
        ("X []; Y [form=big]; X ->> Y", ["__0__", "saw", "dogs"]),
        ("X []; e: V -[obj]-> O; X << e", ["big"]),
        ("e: X -> Y; f: V$ -[obj]-> O$; e << f", ["dogs"]),
        ("e: X -[det]-> Y; f: V -[obj]-> O; e <> f", ["cat"]),
        ("e: X -> Y; e.delta = 2", ["saw"]),
        ("X [upos]; height(X) = 2; proj_size(X) = 2", ["cat", "dogs"]),
        ("X [upos=NOUN]; Y [upos=NOUN]; X.Number <> Y.Number; length(X, Y) ≥ 3", ["cat", "dogs"]),
        ('X [upos=VERB]; meta.sent_id = "s"; global.is_projective; !meta.genre', ["saw"]),
        ("X [upos]; X.__id__ > 4", ["dogs"]),
    ],
)
def test_clauses(clauses, expected):
    assert sorted(forms(f"pattern {{ {clauses} }}")) == sorted(expected)


def test_an_ascii_regex_sees_bytes_and_another_sees_letters():
    zoe = tree("Zoë/PROPN")
    assert [forms(f'pattern {{ X [form=re"{regex}"] }}', zoe) for regex in ("Zo.", "Zo..", "Zo[éë]")] == [
        [],
        ["Zoë"],
        ["Zoë"],
    ]


def test_an_unnamed_edge_counts_once_for_each_label_only_if_it_finds_the_node():
    both = rows("1 a a X _ _ 2 dep 2:dep _\n2 b b X _ _ 0 root _ _")
    assert forms("pattern { H -[1=dep]-> X }", both) == ["a", "a"]
    assert forms("pattern { H -[1=dep]-> X; H -[dep]-> X }", both) == ["a"]


def test_a_pattern_can_be_longer_than_python_nests_loops():
    chain = "; ".join(f"N{n} -[xcomp]-> N{n + 1}" for n in range(40))
    assert len(forms(f"pattern {{ {chain} }} without {{ N40 -> * }}", flat(45, "xcomp", chain=True), "N0")) == 1


def test_rule_text_is_data_to_the_generated_code():
    value = "\\\"); import os #'{0}"
    (result,) = rewrite(
        f'rule main {{ pattern {{ g [form=saw, lemma<>"{value}"] }} commands {{ g.F = "{value}" }} }}', tree(CAT)
    )
    assert "F=\"); import os #'{0}\n" in result


def test_under_onf_a_step_that_changes_nothing_is_no_step():
    (result,) = rewrite("rule r { pattern { X [upos=NOUN] } commands { X.N = Yes } } strat main { Onf(r) }", tree(CAT))
    assert result.count("N=Yes") == 2
    undone = "rule r { pattern { e: X -[obj]-> Y } commands { del_edge e; add_edge X -[obj]-> Y } }"
    assert rewrite(undone + "strat main { Onf(r) }", tree(CAT)) == [tree(CAT)]


def test_lexicon_rows_are_not_mixed():
    rules = "rule r { pattern { V [lemma=l.verb, !A] } commands { V.A = l.a; V.B = l.b } }\n"
    rules += "#BEGIN l\nverb\ta\tb\nsee\t1\ty\nsee\t2\tx\n#END\n"
    assert "A=1|B=y" in rewrite(rules, tree(CAT), strategy="Onf(r)")[0]
    assert [("A=1|B=y" in one, "A=2|B=x" in one) for one in rewrite(rules, tree(CAT), strategy="r")] == [(1, 0), (0, 1)]


MARKS = """
rule noun { pattern { X [upos=NOUN, !M] } commands { X.M = noun } }
rule verb { pattern { X [upos=VERB, !M] } commands { X.M = verb } }
rule never { pattern { X [upos=NUM] } commands { X.M = never } }
rule guard { pattern { X [upos=VERB] } commands { } }
strat again { Try(Seq(Pick(noun), again)) }
strat unused { nothing_so_named }
"""


@pytest.mark.parametrize(
    ("strategy", "marks"),
    [
        ("noun", ["n", "n"]),
        ("Seq(noun, noun)", ["nn"]),
        ("Alt(Empty, never, Empty)", [""]),
        ("Alt()", []),
        ("Iter(Alt(noun, verb))", ["nvn"]),
        ("If(never, noun, verb)", ["v"]),
        ("If(guard, noun, verb)", ["v"]),
        ("Onf(If(never, verb, never))", ["v"]),
        ("If(If(never, verb, never), verb, Empty)", ["v"]),
        ("Onf(Seq(noun, verb))", ["vn"]),
        ("Onf(Seq(guard, noun))", ["nn"]),
        ("Onf(Seq(Try(never), noun))", [""]),
        ("again", ["nn"]),
    ],
)
def test_strategies(strategy, marks):
    results = rewrite(MARKS, tree(CAT), strategy=strategy)
    assert ["".join(part[0] for part in result.split("M=")[1:]) for result in results] == marks


def test_a_cycle_under_iter_has_no_result():
    rules = "package p { rule a { pattern { X [upos=VERB] } commands { X.upos = AUX } }"
    rules += "rule b { pattern { X [upos=AUX] } commands { X.upos = VERB } } }"
    assert rewrite(rules, tree(CAT), strategy="Iter(p)") == []
    for strategy in ("Onf(p)", "Onf(Seq(p, Empty))"):
        with pytest.raises(Error, match=r"(?s)loops: `p\.[ab]`.* and `p\.[ab]`.*feed each other.*sentence s "):
            rewrite(rules, tree(CAT), strategy=strategy)


@pytest.mark.parametrize(
    ("commands", "strategy", "cause"),
    [
        ("add_node N :> X", "Onf(r)", "nodes were added"),
        ("add_node N :> X", "Iter(r)", "nodes were added"),
        ("X.form = X.form + X.form", "Onf(r)", "a value grew"),
        ('X.form = X.form + "abcdefgh"', "Onf(r)", "keep growing"),
        ("X.Seen = Yes", "Iter(r)", "matches explored"),
        ("X.f = X.Absent", "r", "no feature `Absent`"),
        ("X.weight = many", "r", "holds numbers"),
        ("X.weight = 1; X.f = X.weight + a", "r", "cannot be concatenated"),
        ("add_node N :> X; insert N :< X", "r", "in the word order already"),
    ],
)
def test_a_failure_names_the_rule_and_the_sentence(commands, strategy, cause):
    with pytest.raises(Error, match=f"(?s){cause}.*rule `r`, on sentence 1 "):
        rewrite(f"rule r {{ pattern {{ X [upos=VERB] }} commands {{ {commands} }} }}", flat(30), strategy=strategy)


def test_endless_recursion_and_explosive_patterns_are_refused():
    with pytest.raises(Error, match="calls itself"):
        rewrite("strat main { Seq(Empty, main) }", tree(CAT))
    with pytest.raises(Error, match="more than 2,500,000 matches"):
        forms("pattern { A []; B []; C []; X [] }", flat(100))


def test_a_search_that_explodes_without_a_match_is_refused(monkeypatch):
    monkeypatch.setattr("grewpy_srl.engine.runtime.MAX_TRIED", 100_000)
    with pytest.raises(Error, match="more than 100,000 combinations"):
        forms("pattern { X [] } with { A []; B []; C []; D []; A << B; B << C; C << D; D << A }", flat(100))


@pytest.mark.parametrize("strategy", ["Onf(r)", "Onf(Seq(r, Empty))", "Iter(Pick(r))"])
def test_rewriting_takes_the_first_of_a_billion_matches(strategy):
    rule = "rule r { pattern { A [upos]; B [upos]; C [upos]; D [upos, !F] } commands { D.F = C.__id__ } }"
    (result,) = rewrite(rule, flat(199), strategy=strategy)
    assert (result.count("F=200\n"), result.count("F=199\n")) == (199, 1)


def test_a_regex_does_not_hang():
    assert forms(r"pattern { X [form=/(\w+ ?)+/] }", tree("w" * 80 + "!/X")) == ["__0__"]
    with pytest.raises(Error, match=r"(?s)<request>:1:19: the regular expression takes more than .* sentence s "):
        forms("pattern { X [form=/(a|aa)+/] }", tree("a" * 80 + "!/X"))


def test_numbers_in_labels_are_numbers():
    rules = "rule main { pattern { V -[obj]-> O } commands { add_edge O -[1=a, weight=0.50]-> V; %s } }"
    assert "weight=0.5,1=a" in rewrite(rules % "", tree(CAT))[0]
    assert rewrite(rules % 'del_edge O -["1=a,weight=.5"]-> V', tree(CAT)) == [tree(CAT)]


def test_a_dotted_name_may_have_spaces():
    assert "M=verb" in rewrite(f"package p {{ {MARKS} }} strat main {{ Onf(p . verb) }}", tree(CAT))[0]


def test_the_step_limit_grows_with_the_sentence():
    rules = "".join(f"rule r{n} {{ pattern {{ X [upos, !F{n}] }} commands {{ X.F{n} = Yes }} }}" for n in range(8))
    (result,) = rewrite(f"package p {{ {rules} }} strat main {{ Onf(p) }}", flat(1999))
    assert result.count("=Yes") == 16_000


def test_running_leaves_the_callers_graph_alone():
    graph = next(read_graphs(tree(CAT)))
    (result,) = RuleSet.from_text(MARKS).run(graph, "Onf(verb)")
    assert (result.nodes[3].get("M"), graph.nodes[3].get("M")) == ("verb", None)


def test_a_sequence_of_idle_steps_is_no_step():
    rules = "rule r { pattern { X [upos=VERB] } commands { X.upos = VERB } } strat main { Onf(Seq(r, r, r, r, r, r)) }"
    assert rewrite(rules, flat(200)) == [flat(200)]


@pytest.mark.parametrize(
    ("rule", "strategy"),
    [
        (f'pattern {{ X [upos] }} commands {{ X.lemma = X.lemma + "{"a" * 10}" }}', "Iter(Pick(r))"),
        (f'pattern {{ e: X -> Y }} commands {{ e.1 = e.1 + "{"a" * 10}" }}', "Onf(r)"),
    ],
)
def test_growing_values_and_labels_are_stopped(rule, strategy):
    with pytest.raises(Error, match="keep growing"):
        rewrite(f"rule r {{ {rule} }} strat main {{ {strategy} }}", flat(20))


def test_commands_that_cancel_out_still_satisfy_if():
    rules = """rule r { pattern { e: V -[nsubj]-> S } commands { del_edge e; add_edge V -[nsubj]-> S } }
    rule mark { pattern { X [upos=VERB] } commands { X.Held = Yes } } strat main { If(r, mark, Empty) }"""
    assert "Held=Yes" in rewrite(rules, flat(1))[0]


def test_deleting_a_node_twice_is_an_error():
    with pytest.raises(Error, match="an earlier command deleted"):
        rewrite("rule main { pattern { X [upos=VERB]; Y$ [upos=VERB] } commands { del_node X; del_node Y$ } }", flat(1))


def test_a_token_can_be_joined_to_the_word_before():
    text = rows("1 va va X _ _ 0 root _ _\n2-3 du _ _ _ _ _ _ _ _\n2 de de X _ _ 1 dep _ _\n3 le le X _ _ 1 dep _ _")
    (result,) = rewrite('rule main { pattern { X [form=de] } commands { X.textform = "_" } }', text)
    assert [line.split("\t")[:2] for line in result.split("\n") if "-" in line[:3]] == [["1-3", "va"]]


def test_labels_match_however_their_accents_are_encoded():
    assert forms('pattern { V -["obl:\u00e0"]-> X }', flat(2, "obl:a\u0300")) == ["sang"]


def test_with_may_contradict_itself_through_a_field():
    assert forms("pattern { X [] } with { X [upos=DET]; X.upos = NOUN }") == []
