"""How each configuration spells labels and fills columns, and what an empty cell is."""

import pytest
from support import rows, run

from grewpy_srl import Query, read_graphs
from grewpy_srl.graph import CONFIGS


def transformed(write, conllu, config="ud", pattern="X [Never]", commands="", status=0):
    write("r.grs", f"rule r {{ pattern {{ {pattern} }} commands {{ {commands} }} }} strat main {{ Try(Pick(r)) }}")
    result = run("transform", "-grs", "r.grs", "-config", config, stdin=conllu, status=status)
    return result.stderr if status else result.stdout


def with_gaps(text):
    return rows(text).replace("~", "")


@pytest.mark.parametrize(
    ("config", "label", "features"),
    [
        ("iwpt", "E:obl:in:acc", {"1": "obl", "2": "in", "3": "acc", "enhanced": "yes"}),
        ("iwpt", "a:b:c:d:e", {"1": "a", "2": "b", "3": "c", "4": "d:e"}),
        ("iwpt", "a@x:y", {"1": "a@x", "2": "y"}),
        ("iwpt", "type=l,1=k", {"1": "k", "type": "l"}),
        ("sequoia", "D:suj:obj", {"1": "suj", "2": "obj", "kind": "deep"}),
        ("sequoia", "S:D:x", {"1": "D", "2": "x", "kind": "surf"}),
        ("sequoia", "kind=zz,1=d", {"1": "d", "kind": "zz"}),
        ("pt", "E:x", {"1": "E", "2": "x"}),
        ("orfeo", "E:x", {"1": "E:x"}),
        ("basic", "2=f,1=e", {"1": "e", "2": "f"}),
    ],
)
def test_labels_are_read_and_spelled(config, label, features):
    assert CONFIGS[config].features[label] == features
    assert CONFIGS[config].spell(features) == label


def test_sequoia_orders_heads_by_kind_and_sends_features_to_feats(write):
    before = "1-2 du _ _ _ _ _ _ _ A=b\n1 de _ _ _ n=s 3|2|0 D:a|b|S:c _ SpaceAfter=No\n2 le _ _ _ n=s _ _ _ n=p\n3 x _ _ _ _ _ _ _ _"
    after = "1-2 du _ _ _ A=b _ _ _ _\n1 de _ _ _ n=s|SpaceAfter=No 0|2|3 S:c|b|D:a _ _\n2 le _ _ _ n=s _ _ _ n=p\n3 y _ _ _ wordform=x _ _ _ M=m"
    assert transformed(write, rows(before), "sequoia", "X [form=x]", "X.form = y; X.__MISC__M = m") == rows(after)
    assert transformed(write, rows(after), "sequoia") == rows(
        after.replace("wordform=x _ _ _ M=m", "M=m|wordform=x _ _ _ _")
    )


def test_pt_has_its_own_feats_names(write):
    before, after = "1 a _ _ _ Degree=Pos|Mood=Ind 0 root _ Case=x", "1 a _ _ _ Mood=Ind 0 root _ Case=x|Degree=Pos"
    assert transformed(write, rows(before), "pt") == rows(after)


def test_only_some_configurations_have_deps(write):
    assert "`basic` has no enhanced edges" in transformed(write, rows("1 a _ _ _ _ 0 r 0:r _"), "basic", status=1)
    word = rows("1 a _ _ _ _ 0 r _ _")
    assert "\tenhanced=yes,1=r\t_" in transformed(write, word, "basic", "e: X -> Y", "e.enhanced = yes")
    assert transformed(write, rows("1 a _ _ _ _ 0 E:r _ _"), "iwpt") == rows("1 a _ _ _ _ _ _ 0:r _")


@pytest.mark.parametrize(
    ("clause", "count"),
    [('X [lemma=""]', 1), ("X [lemma<>a]", 1), ("X [upos, !lemma]", 0), ("X -[!1]-> Y", 1), ("X -[_]-> Y", 0)],
)
def test_an_empty_cell_is_a_value(clause, count):
    (graph,) = read_graphs(with_gaps("1 a ~ X _ _ 0 ~ _ _"))
    assert len(list(Query(f"pattern {{ {clause} }}").matches(graph))) == count


def test_labelling_reads_an_empty_cell_as_absent():
    text = "1 Ann ~ PROPN ~ ~ 2 nsubj ~ ~\n2 sang sing VERB ~ ~ 0 ~ ~ ~"
    gaps, plain = (run("apply", "-", "--format", "jsonl", stdin=rows(text).replace("~", one)) for one in ("", "_"))
    assert gaps.stdout == plain.stdout
    assert "Agent" in plain.stdout


def test_emptiness_is_written_as_grew_does(write):
    before = with_gaps("1 a ~ X _ ~ 0 ~ ~ _\n2 b _ X _ A=b| ~ ~ _ C=d| ~")
    assert transformed(write, before) == with_gaps("1 a ~ X _ _ 0 _ _ _\n2 b _ X _ A=b _ _ _ C=d")
    commands = 'Y.lemma = ""; Y.Case = ""; e.1 = ""'
    after = transformed(write, rows("1 a a X _ _ 0 root _ _"), pattern="e: X -> Y", commands=commands)
    assert after == with_gaps("1 a ~ X _ Case= 0 ~ _ _")


@pytest.mark.parametrize("cells", ["~ obj", "_ ~", "0|0 ~"])
def test_half_an_edge_is_refused(write, cells):
    assert "<stdin>:1" in transformed(write, with_gaps(f"1 a a X _ _ {cells} _ _"), status=1)
