import io

import conllu
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CAT, rewrite, rows, tree

from grewpy_srl import Error, read_graphs, write_graph
from grewpy_srl.graph import CONFIGS, split_blocks

ODD = (
    "# a plain comment\n# sent_id=x\n#text = I can't\n"
    "1\tI\tI\tPRON\t_\tPerson=1|Case=Nom\t2\tnsubj\t2:nsubj|2.1:nsubj\tA=b=c|A=d|flag\textra\t\n"
    "2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
    "2\tca\tcan\tAUX\t_\t_\t0\troot\t0:root\tZ=1|B=2\n"
    "2.1\tgo\tgo\tVERB\t_\t_\t_\t_\t2:conj\t_\n"
    "# a comment between words\n"
    "3\tn't\tnot\tPART\t_\t_\t2\tadvmod\t_\t_\n"
    "4\t10  000\tcafe\u0301\tNUM\t_\t_\t2|3\tobj|dep\t_\t_\n\n"
)


def read(text):
    return next(read_graphs(text))


def test_an_unchanged_graph_is_written_as_it_was_read():
    assert write_graph(read(ODD)) == ODD


def test_a_change_touches_only_its_own_cell():
    graph = read(ODD)
    graph.set_feature(2, "Mine", "Yes")
    graph.set_feature(1, "Case", "Acc")
    assert write_graph(graph) == ODD.replace("Z=1|B=2", "Mine=Yes|Z=1|B=2").replace("Case=Nom", "Case=Acc")


def test_features_and_edges_follow_grew():
    graph = read(ODD)
    assert graph.nodes[1]["__RAW_MISC__"] == "A=b=c|A=d|flag"
    assert [graph.nodes[node]["textform"] for node in (2, 3, 4)] == ["can't", "_", "_"]
    assert graph.nodes[5]["lemma"] == "caf\u00e9"
    assert set(graph[2][1]) == {"nsubj", "E:nsubj"}
    assert graph.in_degree(5) == 2
    assert graph.meta["sent_id"] == "x"


def test_it_is_a_networkx_graph_and_changes_made_that_way_are_written():
    graph = read(tree(CAT))
    assert nx.shortest_path(graph, 0, 1) == [0, 3, 2, 1]
    graph.nodes[2]["lemma"] = "feline"
    graph.remove_edge(2, 1)
    graph.add_edge(3, 1, "dep")
    (words,) = conllu.parse(write_graph(graph))
    assert (words[0]["head"], words[0]["deprel"], words[1]["lemma"]) == (3, "dep", "feline")


def test_conllu_plus_keeps_its_column_order():
    text = "# global.columns = ID UPOS FORM HEAD DEPREL MY:TAG MISC\n1\tVERB\tGo\t0\troot\tx\t_\n\n"
    (result,) = rewrite("rule main { pattern { V [upos=VERB, form=Go] } commands { V.Seen = Yes } }", text)
    assert result == text.replace("x\t_", "x\tSeen=Yes")
    with pytest.raises(Error, match="LEMMA"):
        rewrite("rule main { pattern { V [upos=VERB] } commands { V.lemma = go } }", text)


TOKEN = rows("""
    1 So so ADV _ _ 2 advmod _ _
    2-3 don't _ _ _ _ _ _ _ SpaceAfter=No
    2 do do AUX _ _ 0 root _ _
    3 n't not PART _ _ 2 advmod _ _""")


@pytest.mark.parametrize(
    ("pattern", "commands", "expected"),
    [
        ("X [form=So]", "del_node X", ["1-2 don't SpaceAfter=No", "1 do _", "2 n't _"]),
        ("X [form=do]", "del_node X", ["1 So _", "2 n't _"]),
        (
            "X [form=do]",
            "add_node N :> X; N.form = x",
            ["1 So _", "2-4 don't SpaceAfter=No", "2 do _", "3 x _", "4 n't _"],
        ),
    ],
)
def test_editing_around_a_multiword_token_corrupts_nothing(pattern, commands, expected):
    (result,) = rewrite(f"rule main {{ pattern {{ {pattern} }} commands {{ {commands} }} }}", TOKEN)
    cells = [line.split("\t") for line in result.strip().split("\n")]
    assert [f"{row[0]} {row[1]} {row[9]}" for row in cells] == expected


def test_an_unordered_node_can_be_read_back():
    (result,) = rewrite("rule main { pattern { X [form=big] } commands { unorder X } }", tree(CAT))
    assert write_graph(read(result)) == result
    assert len(read(result).word_order) == 5


@pytest.mark.parametrize("command", ['X.Note = "a|b"', 'X.lemma = "a\tb"', 'add_edge X -["a|b"]-> X'])
def test_a_value_that_would_corrupt_a_column_is_refused(command):
    with pytest.raises(Error, match="corrupt"):
        rewrite(f"rule main {{ pattern {{ X [form=big] }} commands {{ {command} }} }}", tree(CAT))


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("2 b b X _ _ 1 dep _ _", "separated by spaces"),
        ("2\tb\tb\tX", "too few columns"),
        ("Some plain words.", "not CoNLL-U"),
        ("2\tb\tb\tX\t_\t_\t7\tdep\t_\t_", "out of range"),
        ("2\tb\tb\tX\t_\t_\t1\tdep\t9:dep\t_", "out of range"),
        ("2\tb\tb\tX\t_\t_\t1|0\tdep\t_\t_", "do not pair up"),
        ("1\tb\tb\tX\t_\t_\t0\troot\t_\t_", "blank line"),
        ("3\tb\tb\tX\t_\t_\t1\tdep\t_\t_", "expected the ID 2"),
        ("2-9\tb\t_\t_\t_\t_\t_\t_\t_\t_", "impossible"),
        ("2\tb\udce9\tb\tX\t_\t_\t1\tdep\t_\t_", "not UTF-8"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(second, cause):
    with pytest.raises(Error, match=cause) as raised:
        read(f"\n\n# text = a b\n1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n{second}\n")
    assert raised.value.line == 5


def test_a_sentence_past_the_limit_is_refused():
    with pytest.raises(Error, match="more than 10,000 words"):
        read("".join(f"{n}\ta\ta\tX\t_\t_\t0\troot\t_\t_\n" for n in range(1, 10_003)))


class Dribble(io.StringIO):
    def read(self, size):
        return super().read(3)


@given(
    st.lists(st.sampled_from(["", " ", "\t", "1\ta", "# c", " x"]), max_size=12),
    st.sampled_from([io.StringIO, Dribble]),
)
def test_blocks_keep_every_line_and_its_number_wherever_a_read_ends(lines, stream):
    blocks = split_blocks(stream("\n".join(lines)))
    found = [(block.line + n, line) for block in blocks for n, line in enumerate(block.text.split("\n"))]
    assert found == [(n, line) for n, line in enumerate(lines, 1) if line.strip()]


@given(
    st.sampled_from(["ud", "sud"]),
    st.dictionaries(
        st.sampled_from(["1", "2", "deep", "type", "enhanced", "x"]), st.sampled_from(["a", "b:c", "d@e", "yes", "f=g"])
    ),
)
def test_a_label_keeps_its_features(config, features):
    assert CONFIGS[config].features[CONFIGS[config].label(features)] == features


@pytest.mark.parametrize(
    ("misc", "expected"),
    [
        ("SpaceAfter=No|TokenRange=3:7", {"SpaceAfter": "No", "TokenRange": "3:7"}),
        ("TokenRange=3:7|SpaceAfter=No", {"SpaceAfter": "No", "TokenRange": "3:7"}),
        ("OldTokenRange=3:7", {"OldTokenRange": "3:7"}),
        ("odd|TokenRange=3:7", {"__RAW_MISC__": "odd|TokenRange=3:7"}),
    ],
)
def test_each_word_keeps_its_own_offsets(misc, expected):
    (graph,) = read_graphs(f"1\ta\t_\t_\t_\t_\t_\t_\t_\t{misc}\n2\tb\t_\t_\t_\t_\t_\t_\t_\t{misc.replace('3', '5')}\n")
    assert graph.features[1] == dict.fromkeys(("form", "textform", "wordform"), "a") | expected
    assert graph.features[2].items() >= {(name, value.replace("3", "5")) for name, value in expected.items()}
