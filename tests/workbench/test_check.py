import json

import pytest
from support import CAT, SAMPLE, TOP, rows, run, tree


def rule(pattern, commands="", rest=""):
    return f"rule r {{ pattern {{ {pattern} }} {rest} commands {{ {commands} }} }}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (rule("X [upos=NOUN, upos=VERB]"), "never matches"),
        (rule("X []; Y []; X << Y; Y < X"), "before itself"),
        (rule("X -[obj]-> Y", rest="without { X -[obj]-> Y }"), "only repeats"),
        ("package tidy { } strat main { Empty } strat other { Onf(tidi) }", "did you mean `tidy`"),
        (
            f"package p {{ package q {{ {rule('X []')} }} }} strat main {{ Onf(p) }}",
            "no strategy runs the rule `p.q.r`",
        ),
        (
            "package p {" + rule("X [!A]", "X.A = a") + rule("X [!A]", "X.A = b").replace(" r ", " s ") + "}",
            "always takes the match",
        ),
        (f"package sintax {{ {rule('X []')} }}", "did you mean `syntax`"),
        (f"package frames {{ {rule('X -> Y', 'add_edge X -[role:Agnet]-> Y')} }}", "did you mean `Agent`"),
        (f"package syntax {{ {rule('X -> Y', 'add_edge X -[deep:sbj]-> Y')} }}", "did you mean `subj`"),
        (f"package arguments {{ {rule('X -> Y', 'add_edge X -[slot:first]-> Y')} }}", "the slots are"),
        (f"package syntax {{ {rule('X -[dobj]-> Y')} }}", "turns every tree into UD 2"),
        ("amend give-13.1 { frame { NP.Agent V NP.Recipeint } }", "did you mean `Recipient`"),
        ("amend give-13.1 { frame { NP.Agent V {+lok} NP.Theme } }", "class of prepositions"),
        ("amend give-13.1 { prefer { lned } }", "did you mean `lend`"),
        ("rule r { pattern { X [ } }", "closing ]"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults(write, text, said):
    shown = run("check", write("r.grs", text), status=1).stdout
    assert said in shown
    assert "r.grs:1:" in shown


def findings(*arguments, status=0):
    found = json.loads(run("check", *arguments, "--format", "json", status=status).stdout)["findings"]
    return [(one["severity"], one["cause"], one["hint"]) for one in found]


MISSPELT = [
    (rule("X [UPOS=VERB]"), "did you mean `upos`"),
    (rule("X [lema=go]"), "did you mean `lemma`"),
    (rule("X [upos=VREB]"), "did you mean `VERB`"),
    (rule("X [upos=VBD]"), "value of xpos"),
    (rule("X [xpos=vbd]"), "did you mean `VBD`"),
    (rule("X [VerbForm=Prt]"), "did you mean `Part`"),
    (rule("X [VerbForm=Finite]"), "did you mean `Fin`"),
    (rule("X []; X.Gender = Feminine"), "did you mean `Fem`"),
    (rule("X -[nsubjj]-> Y"), "did you mean `nsubj`"),
    (rule("X -[nsubj:pas]-> Y"), "did you mean `pass`"),
    (rule("X []", "X.Marked = Yes", "without { X [Markd] }"), "did you mean `Marked`"),
]


@pytest.mark.parametrize(("text", "said"), MISSPELT)
def test_a_guessed_misspelling_is_a_warning(write, text, said):
    ((severity, _, hint),) = findings(write("plain.grs", text))
    assert (severity, said in hint) == ("warning", True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("pattern p(V) { V -> * }" + rule("X []"), "nothing uses the pattern `p`"),
        ("labels core { obj } labels cores { iobj }" + rule("X -[@core]-> Y"), "did you mean `core`"),
        ('table t from "t.tsv"' + rule("X []"), "nothing uses the table `t`"),
        ("labels core { obj, nsubjj }" + rule("X -[@core]-> Y"), "did you mean `nsubj`"),
        ("pattern p(V) { V [upos=VREB] } or { V [upos=AUX] }" + rule("p(X)"), "did you mean `VERB`"),
        ("pattern p(V) { V -[nsubjj]-> * } or { V -[obj]-> * }" + rule("p(X)"), "did you mean `nsubj`"),
        ("rule r { pattern { X [] } case a { commands { } } else { commands { } } }", "`else` is never reached"),
    ],
)
def test_what_rules_share_is_checked_once(write, text, said):
    write("t.tsv", "a\nb\n")
    ((severity, cause, hint),) = findings(write("plain.grs", text))
    assert (severity, said in cause + hint) == ("warning", True)


def test_numbers_for_an_unknown_roleset_are_doubted(write):
    assert findings(write("r.grs", "numbers give.001 { obj=1 }"))[0][1:] == (
        "PropBank has no roleset `give.001`",
        "did you mean `give.01`?",
    )


def test_one_pattern_on_other_nodes_is_no_repetition(write):
    rules = rule("X -> Y; p(X); X [!A]", "X.A = a", "without { p(Y) }") + rule(
        "X -> Y; p(Y); X [!A]", "X.A = b"
    ).replace(" r ", " s ")
    assert findings(write("plain.grs", f"pattern p(V) {{ V [upos=VERB] }} package q {{ {rules} }}")) == []


def test_a_broken_declaration_is_not_blamed_on_its_uses(write):
    uses = rule("p(X); X -[@core]-> Y; X.lemma = t.a") + rule("X [").replace(" r ", " s ")
    text = f"pattern p(V) {{ V [ }}\nlabels core {{ obj iobj }}\ntable t from t.tsv\n{uses}"
    found = json.loads(run("check", write("plain.grs", text), "--format", "json", status=1).stdout)["findings"]
    assert [one["line"] for one in found] == [1, 2, 3, 4]


def test_in_the_pipeline_it_is_an_error(write):
    rules = "\n".join(text.replace(" r ", f" r{n} ") for n, (text, _) in enumerate(MISSPELT))
    found = findings(write("extra.grs", f"package syntax {{ {rules} }}"), status=1)
    for (severity, _, hint), (_, said) in zip(found, MISSPELT, strict=True):
        assert (severity, said in hint) == ("error", True)


NORWEGIAN = rows(
    "1 Kari Kari subst _ Kjonn=fem 2 SUBJ _ _\n2 ser se verb _ _ 0 FINV _ _\n3 Ola Ola prep _ _ 2 DOBJ _ _"
)


def test_a_corpus_teaches_its_tagset_and_needs_no_strategy(write):
    corpus = "--corpus", write("a.conllu", NORWEGIAN)
    assert not findings(write("r.grs", rule("V -[SUBJ]-> S; V [upos=verb]; S [upos=subst, Kjonn]")), *corpus)
    assert findings(write("r.grs", rule("V -[SUBJJ]-> S; V [upos=vreb]")), *corpus) == [
        ("warning", "unknown relation `SUBJJ`", "did you mean `SUBJ`?"),
        ("warning", "unknown value of upos `vreb`", "did you mean `verb`?"),
    ]


def test_the_rules_and_the_configuration_tell_a_tagset_that_is_not_ud(write):
    tests = ["V -[SUBJ|DOBJ|ADV]-> S; S [upos=subst|pron|adj]", "V -[SUBJ]-> S", "V -[SUBJJ]-> S"]
    write("r.grs", "".join(rule(test).replace(" r ", f" r{n} ") for n, test in enumerate(tests)))
    assert findings("r.grs") == [("warning", "unknown relation `SUBJJ`", "did you mean `SUBJ`?")]
    assert not findings(write("fr.grs", rule("V -[suj]-> S; V [upos=V]")), "--config", "sequoia")


def test_a_file_is_not_blamed_for_the_one_that_includes_it(write):
    write("part.grs", rule("X [lemma=@some, upos=VREB]"))
    write("whole.grs", 'include "part.grs" words some { a } strat main { Seq(r, absent) }')
    assert [cause for _, cause, _ in findings("part.grs")] == ["unknown value of upos `VREB`"]
    assert run("check", "part.grs").stdout.endswith("part.grs: 0 error(s), 1 warning(s)\n")
    assert len(findings(".", status=1)) == 2
    write("part.grs", rule("X []"))
    write("whole.grs", 'include "part.grs"' + rule("X []", "del_node Y").replace(" r ", " s "))
    assert not findings("part.grs")


def test_a_bar_that_is_meant_is_no_trap(write):
    assert not findings(write("r.grs", rule(r'X [lemma=re"a\|b", form=re"[|]", xpos=/a\|b/]')))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (rule('X [lemma=re"be|have"]'), "bare `|`"),
        (rule('X -[re"obj|iobj"]-> Y'), "bare `|`"),
        (rule("X []") + "strat main { Onf(Seq(Try(r), r)) }", "one step of its argument"),
        (rule("X []") + "strat s { If(r, r, r) } strat main { Onf(s) }", "swapped"),
        (rule("X [lemma<>l.a]") + "\n#BEGIN l\na\nb\n#END", "as soon as one row"),
        (rule("X [upos=NOUN]", rest="without { X [upos=VERB] }"), "never blocks"),
    ],
)
def test_traps_are_warnings(write, text, said):
    (finding,) = json.loads(run("check", write("r.grs", text), "--format", "json").stdout)["findings"]
    assert finding["severity"] == "warning"
    assert said in finding["cause"]


def test_the_shipped_rules_are_clean_and_a_part_is_checked_through_its_whole():
    assert run("check", TOP / "rules/syntax/passive.grs").stdout.endswith("passive.grs: 0 error(s), 0 warning(s)\n")


def test_a_corpus_gives_counts_times_and_a_warning_about_order(write):
    rules = rule("X [upos=NOUN, !A]", "X.A = a") + rule("X [form=cat, !A]", "X.A = b").replace(" r ", " s ")
    command = (
        "check",
        write("r.grs", f"package p {{ {rules} }} strat main {{ Onf(p) }}"),
        write("a.conllu", tree(CAT) * 2),
    )
    (profile,) = json.loads(run(*command, "--format", "json").stdout)["profiles"]
    assert {one["rule"]: (one["fired"], one["sentences"], one["seconds"] > 0) for one in profile["rules"]} == {
        "p.r": (2, 2, True),
        "p.s": (2, 2, True),
    }
    assert "opposite order" in run(*command).stdout
    assert "Never fired" in run("check", TOP / "corpora/starter/rules.grs", "--corpus", SAMPLE).stdout


def test_a_class_may_invent_roles_but_not_remove_what_is_not_there(write):
    own = "class a-200 { members { charge } roles { Accuser, Actor } frame { NP.Accuser V NP.Actor } }"
    run("check", write("own.grs", own))
    result = run("check", write("slip.grs", "amend throw-17.1 { remove members { fire } }"), status=1)
    assert "throw-17.1-1" in result.stdout + result.stderr
