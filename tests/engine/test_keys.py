import pytest
from support import rows

from grewpy_srl import Error, Query, read_graphs

SENTENCE = rows("""
    # newdoc id = d
    1 Ann Ann PROPN _ _ 2 nsubj 2:nsubj Duration=2.5|Path=a::b
    2 saw see VERB _ Tense=Past 0 root _ Duration=0.3
    3 , , PUNCT _ _ 2 punct _ _
    4 Bob Bob PROPN _ Number[psor]=Sing 2 obj:x _ N=7
""")


def value(key):
    (match,) = Query("pattern { V -[nsubj]-> S; e: V -[obj:x]-> O }").matches(next(read_graphs(SENTENCE)))
    return match.value(key)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("O.Number__psor", "Sing"),
        ("O.Tense/Case/upos", "PROPN"),
        ("e.3/2", "x"),
        ("e.label", "obj:x"),
        ("e.delta", "2"),
        ("delta(O,S)", "-3"),
        ("V.__out__", "4"),
        ("V.__id__", None),
        ("cont_proj_size(V)", "2"),
        ("meta.sent_id", None),
        ("meta.newdoc id", "d"),
        ("{ e.2 = x }", "Yes"),
        ("{ V -[nsubj]-> N }", "No"),
        ("{ V -[nsubj]-> N$ }", "Yes"),
        ("{ V [Tense=Past]; V [Tense=Pres] }", "No"),
        ("O#V#S", "S << V << O"),
        ("V -> S", "__multi__"),
        ("O -> V", "__none__"),
        ("O<->V", "-obj:x"),
        ("(V.upos, (S.Case, (O.N)))", "(VERB,__undefined__,7)"),
        ("(S.Case)", None),
        ("O.N - e.length + height(V)", "7"),
        ('S.Path[sep="::", index=1]', "b"),
        ('V.Path[sep="::", index=1]', None),
        ("S.Duration[gap=3, max=10]", "[1, 4["),
        ("S.Duration[gap=2, min=0, max=3]", "[2, 3["),
        ("S.Duration[gap=1, min=3]", "]-∞, 3["),
        ("S.Duration[gap=1, max=2.5]", "[2.5, +∞["),
        ("V.Duration[gap=0.1]", "[0.3, 0.4["),
    ],
)
def test_values(key, expected):
    assert value(key) == expected


def test_punctuation_below_a_dependent_leaves_a_subtree_unbroken():
    (graph,) = read_graphs(SENTENCE.replace("2\tpunct", "4\tpunct"))
    assert [one.value("cont_proj_size(V)") for one in Query("pattern { V [upos=VERB] }").matches(graph)] == ["3"]


@pytest.mark.parametrize(
    ("key", "said"),
    [
        ("V", "bad key"),
        ("W.lemma", "no node of `pattern`"),
        ("global.k", "meta.NAME"),
        ("O.N + 1", "bad key"),
        ("O.N + V.lemma", "need integers"),
        ("(V.upos, { S << V })", "bad key"),
        ("{ S << W }", "unknown"),
        ("height(V,S)", "the measures are"),
        ('S.Path[sep="::", index=2]', "no piece 2"),
        ("S.Path[sep=1]", "for a piece"),
        ("O.N[gap=1]", "numeric feature"),
        ("O.Duration[gap=1]", "no feature `Duration`"),
        ("S.Duration[gap=0]", "above 0"),
        ("(" * 500 + "V.f" + ")" * 500, "bad key"),
    ],
    ids=lambda text: text[:30],
)
def test_errors(key, said):
    with pytest.raises(Error) as caught:
        value(key)
    assert said in str(caught.value)
