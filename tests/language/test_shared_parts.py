"""Named patterns, label sets, tables, cases, tests inside edges and `move_edge`: examples, and their errors."""

import pytest
from support import CAT, GIVE, rewrite, tree

from grewpy_srl import Error, Query, RuleSet, read_graphs

KINDS = """
rule kind {
  pattern { V -[nsubj|obj]-> N [!Kind] }
  case plural { with { N [Number=Plur] } commands { N.Kind = many } }
  case modified { pattern { N -> M } commands { N.Kind = M.lemma } }
  else { commands { N.Kind = plain } }
}
"""


def kinds(rules, notation=CAT, strategy="main"):
    [graph] = rules.run(next(read_graphs(tree(notation))), strategy)
    return {features["lemma"]: features["Kind"] for features in graph.features.values() if "Kind" in features}


def marking(blocks):
    return f"rule r {{ {blocks} commands {{ X.Kind = y }} }} strat main {{ Onf(r) }}"


def test_the_first_case_that_fits_takes_the_match():
    rules = RuleSet.from_text(f"package p {{ {KINDS} }} strat main {{ Onf(p) }}")
    assert list(rules.rules) == ["p.kind.plural", "p.kind.modified", "p.kind.else"]
    assert kinds(rules) == kinds(rules, strategy="Onf(p.kind)") == {"cat": "the", "dog": "many"}
    assert kinds(rules, GIVE) == {"ann": "plain", "book": "a"}


def test_a_case_can_be_switched_off_alone():
    rules = RuleSet.from_text(KINDS + "strat main { Onf(kind) }")
    rules.switch_off(["kind.plural"])
    assert kinds(rules) == {"cat": "the"}


def test_an_earlier_case_is_tried_first_on_other_matches_too():
    rule = """rule r { pattern { V [!Kind] -[nsubj|obj]-> N }
      case first { with { N [lemma=cat] } commands { V.Kind = cat } } else { commands { V.Kind = other } } }"""
    rules = RuleSet.from_text(rule + "strat main { Onf(r) }")
    rules.reverse_order()
    assert kinds(rules) == {"see": "cat"}


def test_a_later_file_adds_to_patterns_labels_and_tables(write):
    write("pets.tsv", "lemma\ncat\n")
    write("more.tsv", "lemma\nsee\n")
    shared = (
        'labels minor { } table pets from "pets.tsv" pattern hit(N) { N.lemma = pets.lemma } or { * -[@minor]-> N }'
    )
    write("main.grs", shared + marking("pattern { hit(X) }"))
    write("extra.grs", 'labels minor { det } table pets from "more.tsv" pattern hit(W) { W [upos=ADJ] }')
    assert set(kinds(RuleSet("main.grs"))) == {"cat"}
    assert set(kinds(RuleSet("main.grs", extra=["extra.grs"]))) == {"cat", "the", "see", "big"}


def test_words_and_labels_of_one_name_are_two_sets():
    sets = "labels main { nsubj, obj } words main { cat, obj } "
    assert set(kinds(RuleSet.from_text(sets + marking("pattern { * -[@main]-> X [lemma<>@main] }")))) == {"dog"}


def test_a_table_is_read_once_and_gives_commands_the_rows_that_the_pattern_chose(write):
    write("t.tsv", "lemma\tkind\ncat\tpet\nsee\tsense\n")
    rule = "rule %s { pattern { X [lemma=t.lemma] } commands { X.Kind = t.kind } }"
    rules = RuleSet(write("r.grs", f'table t from "t.tsv" {rule % "a"} {rule % "b"} strat main {{ Onf(a) }}'))
    assert kinds(rules) == {"cat": "pet", "see": "sense"}
    assert rules.rules["a"].tables["t"] is rules.rules["b"].tables["t"]


def test_a_case_does_not_narrow_the_rows_for_the_cases_before_it(write):
    write("t.tsv", "lemma\tkind\ncat\tpet\ncat\tnoun\ndog\tnoun\n")
    rule = """rule r (t from "t.tsv") { pattern { X [lemma=t.lemma, !Kind] }
      case pet { with { t.kind = pet } commands { } }
      case noun { pattern { t.kind = noun } commands { X.Kind = t.kind } } }"""
    assert kinds(RuleSet(write("r.grs", rule + "strat main { Onf(r) }"))) == {"dog": "noun"}


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("move_edge e: V -> A", "del_edge e; add_edge V -[amod]-> A"),
        ("move_edge e: V -[obl:x]-> A", "del_edge e; add_edge V -[obl:x]-> A"),
        ("move_edge e: V -> A; e.2 = x", "del_edge e; add_edge V -[amod:x]-> A"),
        ("move_edge e: N -> A; V.F = y", "V.F = y"),
        ("shift_out N =[@minor]=> V; move_edge e: V -> A; del_edge e", "del_edge e"),
    ],
)
def test_moving_an_edge(short, long):
    rule = "labels minor { det } rule r { pattern { V -> N; e: N -[amod]-> A } commands { %s } } strat main { r }"
    assert rewrite(rule % short, tree(CAT)) == rewrite(rule % long, tree(CAT)) != [tree(CAT)]


def test_a_request_may_test_nodes_inside_an_edge():
    graph = next(read_graphs(tree(CAT)))
    [match] = Query("pattern { V [upos=VERB] -> N -[amod]-> * [lemma=big] }").matches(graph)
    assert match.nodes == {"V": 3, "N": 5}


def test_the_new_keywords_are_still_names():
    text = """package table { rule case { pattern { else [labels=or]; or: else -[table]-> move_edge }
      commands { move_edge.case = else; del_edge or } } } strat labels { table.case }"""
    assert list(RuleSet.from_text(text).rules) == ["table.case"]


DOUBLING = "pattern p0(X) { X -> Y }" + "".join(f"pattern p{n + 1}(X) {{ p{n}(X); p{n}(X) }}" for n in range(18))
CHAIN = "pattern p0(X) { }" + "".join(f"pattern p{n + 1}(X) {{ p{n}(X) }}" for n in range(2000))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("pattern subject(V) { V -> * }" + marking("pattern { subjet(X) }"), "did you mean `subject`"),
        ("pattern p(V) { V -> * }" + marking("pattern { p(X, Y) }"), r"takes 1 node\(s\), not 2"),
        ("pattern p(V) { } pattern p(V, W) { }", r"already declared at <rules>:1, as p\(V\)"),
        ("pattern p(V, V) { }", "two parameters"),
        ("pattern height(V) { }", "is a measure"),
        (marking("pattern { height(X) }"), "is a number"),
        ("pattern a(X) { b(X) } pattern b(X) { X [] } without { a(X) }", "a uses b uses a"),
        ("pattern p(V) { V << W }" + marking("pattern { W []; p(X) }"), "unknown node `W`"),
        ("pattern p(V) { V -> W }" + marking("pattern { p(X); X << W }"), "unknown node `W`"),
        ("pattern p(V) { }" + marking("pattern { e: X -> Y } with { p(e) }"), "`e` is an edge"),
        (DOUBLING + marking("pattern { p18(X) }"), "with `p18` .* more than 300 clauses"),
        (CHAIN + marking("pattern { p2000(X) }"), "over 20 deep"),
        ("labels core { obj }" + marking("pattern { X -[@cor]-> * }"), "did you mean `core`"),
        ("labels a { @b } labels b { @a }", "the label set `a` contains itself"),
        ('table t from "absent.tsv"' + marking("pattern { X [lemma=t.lemma] }"), "cannot read absent.tsv"),
        (marking("pattern { X -> * [lemma=t.a] }").replace("} strat", "}\n#BEGIN t\na\nb\n#END\nstrat"), "a name"),
        (marking("pattern { e: X -> * [lemma=a] }"), "name both ends"),
        (marking("pattern { X []; * -> * }"), "both ends"),
        ("rule r { case a { commands { } } case a { commands { } } }", "two cases are called `a`"),
        ("rule r { case a { pattern { X [] } commands { } } else { commands { X.a = b } } }", "unknown name `X`"),
        ("rule r { pattern { X -> Y } commands { move_edge e: Y -> X } }", "unknown edge `e`"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_mistake_gets_one_error(text, said):
    with pytest.raises(Error, match=said) as raised:
        RuleSet.from_text(text)
    assert "\nerror:" not in str(raised.value)


@pytest.mark.parametrize("request_", ["pattern { p(X) }", "pattern { X -[@p]-> Y }", "pattern { X -[1=@p]-> Y }"])
def test_a_request_on_its_own_has_no_declarations(request_):
    with pytest.raises(Error, match="only rules can name"):
        Query(request_)
