"""`amend rule`, `replace rule` and `remove rule` on small rule sets."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CAT, GIVE, tree

from grewpy_srl import Error, RuleSet, read_graphs
from grewpy_srl.workbench.check import check

BASE = """
package p {
  rule kind {
    pattern { V -[nsubj|obj]-> N [!Kind] }
    case plural { with { N [Number=Plur] } commands { N.Kind = many } }
    case modified { pattern { N -> M } commands { N.Kind = M.lemma } }
    else { commands { N.Kind = plain } }
  }
  rule verb { pattern { V [upos=VERB, !Kind] } without { V -[iobj]-> O } commands { V.Kind = verb } }
}
strat main { Seq(Onf(p.kind.plural), Onf(p.kind), Onf(p.verb)) }
"""
UNCHANGED = {"cat": "the", "see": "verb", "dog": "many"}


def kinds(rules, notation=CAT):
    rules = RuleSet.from_text(rules) if isinstance(rules, str) else rules
    [graph] = rules.run(next(read_graphs(tree(notation))))
    return {features["lemma"]: features["Kind"] for features in graph.features.values() if "Kind" in features}


@pytest.mark.parametrize(
    ("change", "differences"),
    [
        ("amend rule p.verb { }", {}),
        ("amend rule p.verb { without { V [lemma=see] } }", {"see": None}),
        ("amend rule verb { with { V -[obl]-> * } }", {"see": None}),
        ("amend rule verb { pattern { V -[obj]-> O } commands { V.Kind = V.Kind + O.lemma } }", {"see": "verbdog"}),
        (
            "amend rule verb { commands { V.Kind = a } } amend rule verb { commands { V.Kind = V.Kind + b } }",
            {"see": "ab"},
        ),
        ("amend rule verb { pattern { V -> O } } amend rule verb { with { O [upos=ADJ] } }", {"see": None}),
        ("amend rule verb { case sight { with { V [lemma=see] } commands { V.Kind = eye } } }", {"see": "eye"}),
        ("amend rule verb { case speech { with { V [lemma=say] } commands { V.Kind = mouth } } }", {}),
        ("amend rule verb { without { V [lemma=@mine] } } words mine { see }", {"see": None}),
        ("amend rule verb { pattern { !seen(V) } } pattern seen(V) { V -[obj]-> * }", {"see": None}),
        ("amend rule kind { without { N [lemma=dog] } }", {"dog": None}),
        ("amend rule kind { without { V -> M [lemma=dog] } }", {"cat": None}),
        ("amend rule kind { commands { N.Kind = N.Kind + s } }", {"cat": "thes", "dog": "manys"}),
        ("amend rule kind { case pet { with { N [lemma=dog] } commands { N.Kind = pet } } }", {"dog": "pet"}),
        ("amend rule kind { case no { with { N [lemma=dog] } commands { } } }", {"dog": None}),
        ("amend rule kind.plural { without { N [lemma=dog] } }", {"dog": "big"}),
        ("amend rule kind.modified { without { M [upos=DET] } }", {"cat": "plain"}),
        ("amend rule kind.plural { pattern { N -> M } commands { N.Kind = M.upos } }", {"dog": "ADJ"}),
        ("replace rule verb { pattern { X [upos=ADJ] } commands { X.Kind = adj } }", {"see": None, "big": "adj"}),
        ("replace rule kind.plural { with { N [lemma=cat] } commands { N.Kind = one } }", {"cat": "one", "dog": "big"}),
        ("remove rule p.verb", {"see": None}),
        ("remove rule p.verb remove rule verb", {"see": None}),
        ("remove rule kind", {"cat": None, "dog": None}),
        ("remove rule kind.plural", {"dog": "big"}),
        ("remove rule kind.plural remove rule kind.modified remove rule kind.else", {"cat": None, "dog": None}),
        ("remove package p", {"cat": None, "see": None, "dog": None}),
    ],
)
def test_a_change(change, differences):
    expected = {word: kind for word, kind in (UNCHANGED | differences).items() if kind}
    assert kinds(BASE + change) == kinds(change + BASE) == expected


def test_a_rule_s_own_blocks_do_not_see_the_nodes_of_an_amendment():
    given_bob = "nsubj(Ann/NNP) gave/give/VERB iobj(Bob/NNP)"
    for name in ("O", "Other"):
        assert "give" not in kinds(BASE + f"amend rule verb {{ pattern {{ V -[iobj]-> {name} }} }}", given_bob)
    # The case `plural` has no node A, so its `with` may still find that word.
    rules = BASE.replace("with { N [Number=Plur] }", "with { N -[amod]-> B }")
    assert kinds(rules + "amend rule kind { pattern { N -[amod]-> A } }")["dog"] == "many"


BLOCKS = st.builds(
    "{} {{ {} }}".format,
    st.sampled_from(["with", "without"]),
    st.sampled_from(["N [Number=Plur]", "N -> M", "V -> M", "M [upos=DET]; N -> M", "V -[obj]-> N", "N << V"]),
)


@given(st.lists(BLOCKS, max_size=3), st.lists(BLOCKS, max_size=2), st.sampled_from([CAT, GIVE]))
def test_amending_is_the_same_as_writing_the_blocks_in(whole, case, notation):
    amended = [f"amend rule kind {{ {one} }}" for one in whole] + [f"amend rule modified {{ {one} }}" for one in case]
    written = BASE.replace("N [!Kind] }", "N [!Kind] }" + " ".join(whole))
    written = written.replace("commands { N.Kind = M.lemma }", " ".join(case) + "commands { N.Kind = M.lemma }")
    assert kinds(BASE + " ".join(amended), notation) == kinds(written, notation)


@pytest.mark.parametrize("declared", ["rule r (t from 'a.tsv') {", "table t from 'a.tsv' rule r {"])
def test_an_amendment_adds_rows_from_beside_its_own_file(write, declared):
    write("base/a.tsv", "lemma\tkind\ncat\tfeline\n")
    write("mine/a.tsv", "lemma\tkind\ndog\tcanine\n")
    rule = declared + "pattern { N [lemma=t.lemma] } commands { N.Kind = t.kind } } strat main { Onf(r) }"
    base, mine = write("base/r.grs", rule.replace("'", '"')), write("mine/r.grs", 'amend rule r (t from "a.tsv") { }')
    assert kinds(RuleSet(base, extra=[mine])) == {"cat": "feline", "dog": "canine"}


def test_a_later_file_changes_an_earlier_one_through_the_cache_and_in_a_worker(write):
    write("base.grs", BASE)
    write("a.grs", "package p { replace rule verb { pattern { V [upos=VERB] } commands { V.Kind = a } } }")
    for value in "bbbc":
        write("b.grs", f"remove rule kind amend rule verb {{ commands {{ V.Kind = {value} }} }}")
        rules = RuleSet("base.grs", extra=["a.grs", "b.grs"], disable=["p.kind"])
        assert kinds(rules) == kinds(pickle.loads(pickle.dumps(rules))) == {"see": value}
    assert kinds(RuleSet("base.grs", extra=["b.grs", "a.grs"])) == {"see": "a"}


@pytest.mark.parametrize(
    ("change", "marked", "said"),
    [
        ("amend rule p.verbs { }", "p.verbs", "did you mean `p.verb`?"),
        ("remove rule q.plural", "q.plural", "did you mean `p.kind.plural`?"),
        ("remove rule p.kind.xyzzyxyzzyxyzzy", "p.kind.xyzzyxyzzyxyzzy", "`p.kind` has `plural`, `modified`, `else`"),
        ("package q { rule verb { pattern { X [] } commands { } } } remove rule verb", "verb", "`p.verb`, `q.verb`"),
        ("amend rule p { }", "p", "name one of its rules: `p.kind`, `p.verb`"),
        ("remove rule p", "p", "write `remove package p`"),
        ("remove package verb", "verb", "is a rule, not a package"),
        ("remove rule main", "main", "is a strategy"),
        ("remove rule verb amend rule p.verb { }", "p.verb", "was removed at"),
        ("remove rule kind amend rule plural { }", "plural", "was removed at"),
        ("amend rule verb { commands { O.f = a } }", "O.f = a", "unknown name `O`"),
        ("amend rule verb { pattern { V [upos=NOUN] } }", "upos=NOUN", "contradicts `upos=VERB`"),
        ("amend rule verb { with { V [lemma=@none] } }", "@none", "unknown word set"),
        ("amend rule kind { pattern { V -> M } }", "V -> M", "the case `modified` has a node `M`"),
        (
            "amend rule kind { case plural { commands { } } }",
            "case plural { commands { } }",
            "`amend rule kind.plural`",
        ),
        ("amend rule plural { case a { commands { } } }", "case a { commands { } }", "cannot have cases"),
        ("replace rule verb { pattern { V [] }}", "}", "commands"),
    ],
)
def test_a_faulty_change_is_an_error_in_the_file_that_makes_it(write, change, marked, said):
    with pytest.raises(Error) as raised:
        RuleSet(write("base.grs", BASE), extra=[write("mine.grs", change)])
    error = raised.value
    assert (error.path, change[error.column - 1 : error.end_column - 1]) == ("mine.grs", marked)
    assert said in str(error)


def test_each_faulty_change_is_reported_once(write):
    text = "amend rule verb { with { V [ } }\nreplace rule kind { ? }\nremove rule\n{\nremove rule nothing\n"
    [checked] = check([write("mine.grs", text + BASE)])
    assert [one.error.line for one in checked.findings] == [1, 2, 4, 5]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("amend rule verb { without { Verb [lemma=see] } }", "the rule has no node `Verb`"),
        ("amend rule verb { pattern { Verb [lemma=see] } }", "the rule has no node `Verb`"),
        ("amend rule verb { without { V [lemma=see] } } remove rule verb", "this has no effect"),
        ("amend rule verb { pattern { V -> O } without { O -> P } }", None),
        ("amend rule kind { without { V -> M } } amend rule kind.modified { with { M [upos=DET] } }", None),
    ],
)
def test_check_warns_of_an_amendment_that_misses(write, change, said):
    [checked] = check([write("mine.grs", BASE + change)])
    assert [(one.severity, one.error.cause[: len(said or "")]) for one in checked.findings] == [
        ("warning", said)
    ] * bool(said)


def test_too_many_changes_are_refused():
    with pytest.raises(Error, match="more than 100 changes to one rule"):
        RuleSet.from_text(BASE + "amend rule verb { }\n" * 300)


def test_the_keywords_are_still_names():
    rules = """package remove { rule replace { pattern { amend [upos=VERB]; amend -[obj]-> replace }
               commands { replace.Kind = replace } } } strat main { Onf(remove.replace) }
               class rule { members { x } } amend rule { members { y } } amend rule | rule-1 { } remove class rule"""
    assert kinds(rules) == {"dog": "replace"}
