import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CAT, rewrite, tree

from grewpy_srl import Error, RuleSet, read_graphs


def rule(pattern="X []", commands=""):
    return f"rule main {{ pattern {{ {pattern} }} commands {{ {commands} }} }}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (rule("X [] Y []"), "separate clauses"),
        (rule("X [upos=A lemma=b]"), "comma"),
        (rule("X [upos==A]"), "single ="),
        (rule("X [upos!=A]"), "<>"),
        (rule("X [lemma='a']"), "double quotes"),
        (rule("X [lemma=“a”]"), "straight"),
        (rule("X [lemma=€]"), "no letter"),
        (rule("X -[obj]> Y"), "X -[label]-> Y"),
        (rule("X [upos=A"), "closing ]"),
        (rule()[:-1], "closing }"),
        ("rule r { pattern { X [] } }", "commands"),
        (rule().replace("pattern", "patern"), "did you mean `pattern`"),
        ("# note\n" + rule(), "comments start with %"),
        (rule("X [lemma=/(/]"), "bad regular expression"),
        (rule("Verb []", "Vreb.f = a"), "did you mean `Verb`"),
        (rule("X []", "del_node X; X.f = a"), "unknown name `X`"),
        (rule("e: X -> Y", "del_edge e; e.2 = a"), "unknown name `e`"),
        (rule("X []", "add_node X"), "already in use"),
        (rule("e: X -> Y; e: Y -> Z"), "used twice"),
        *(
            (rule(f"e: V -[obj]-> O }} {block} {{ {clause}"), "`e` is an edge")
            for block in ("with", "without")
            for clause in ("e -[det]-> *", "* -> e", "V -> e", "f: e -> V", "e [upos=X]", "e < V", "V ->> e")
        ),
        (rule("X [lemma=/((a{1000}){1000}){1000}/]"), "multiply"),
        (rule("X [lemma=/(?x)([)]{1000,}) {1000}/]"), "multiply"),
        (rule("X [lemma=/a{999999999}/]"), "multiply"),
        (rule("X [lemma=/" + "(" * 40 + "a" + ")+" * 40 + "/]"), "multiply"),
        (rule("meta []"), "cannot name"),
        (rule("X []", "X.f = meta.text"), "metadata"),
        (rule("X []; X << Y"), "unknown node `Y`"),
        (rule("X [upos=A]; X [!upos]"), "contradicts"),
        (rule("X []; hieght(X) > 1"), "did you mean `height`"),
        (rule() + rule(), "already declared"),
        (rule("X [lemma=l.b]") + "\n#BEGIN l\na\nx\n#END", "no field `b`"),
        (rule() + "\n#BEGIN l\na\tb\nx\n#END", "expected 2"),
        (rule() + "\n#BEGIN l\na\n#END", "no rows"),
        ("strat main { Onf(a, b) }", "takes 1"),
        ("strat main { onf(a) }", "did you mean `Onf`"),
        ("strat main { Onf(Empty) }", "for ever"),
        ("strat main { Onf(Try(Seq())) }", "for ever"),
        ("package rules { } strat main { Onf(rulse) }", "did you mean `rules`"),
        ("strat main { " + "Try(" * 5000 + "Empty" + ")" * 5000 + " }", "levels deep"),
        ("package p {" * 500 + "}" * 500, "levels deep"),
        (rule("X [];" * 400), "more than 300 clauses"),
        ('include "absent.grs"', "cannot read"),
        ("class c-1 { frame { NP.Agent NP.Theme } }", "exactly one `V`"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_gets_its_place_and_a_remedy(text, said):
    with pytest.raises(Error) as raised:
        rewrite(text, tree(CAT))
    assert said in str(raised.value)
    assert raised.value.line
    assert "^" in str(raised.value)


def test_the_caret_is_under_the_fault():
    with pytest.raises(Error) as raised:
        RuleSet.from_text("% a rule\nrule r {\n  pattern { X [] Y [] }\n}")
    assert str(raised.value).split("\n")[:3] == [
        "<rules>:3:18: found `Y`, expected `->`, `-[^`, `-[`, `;`, `|` or `}`",
        "      pattern { X [] Y [] }",
        "                     ^",
    ]


def test_files_that_include_each_other_are_refused(write):
    write("b.grs", 'include "a.grs"')
    with pytest.raises(Error, match=r"b\.grs:1.*includes itself"):
        RuleSet(write("a.grs", 'import "b.grs"'))


def test_includes_that_multiply_are_refused(write):
    for number in range(30):
        write(f"{number}.grs", f'include "{number + 1}.grs" ' * 2)
    write("30.grs", "")
    with pytest.raises(Error, match="number over"):
        RuleSet("0.grs")


def test_rules_and_lexicons_saved_on_windows_work(write):
    write("l.tsv", "\ufeffverb\trole\r\nsee\tSight \r\n\r\n")
    text = 'rule main (l from "l.tsv") { % note\n pattern { V [lemma=l.verb] } commands { V.R = l.role } }\n'
    text += "#BEGIN l\nverb\trole\nhear\tSound\n#END\n"
    rules = RuleSet(write("r.grs", "\ufeff" + text.replace("\n", "\r\n")))
    assert rules.run(next(read_graphs(tree(CAT))))[0].nodes[3]["R"] == "Sight"


def test_a_rule_file_that_is_not_utf8_is_named(write):
    with pytest.raises(Error, match=r"r\.grs:2: the text is not UTF-8"):
        RuleSet(write("r.grs", "\n% café".encode("latin-1")))


def test_the_lexicon_keywords_are_still_names():
    text = "package class { rule frame { pattern { members [lemma=only|from]; define: members -[amend]-> roles }"
    assert rewrite(text + " commands { } } } strat main { Onf(class) }", tree(CAT)) == [tree(CAT)]


WHOLE = r"""
package p {
  rule a { pattern { e: V -[1=nsubj, !2]-> S; V [upos=VERB] | [!x]; S << V; delta(S, V) > 0 }
           without { S [Done] } with { V -[^obj|det]-> * } global { is_tree; sent_id = re"s.*" }
           commands { S.Done = V.form[0:2] + "x"; add_edge V -[1=a, 2=e.1]-> S; shift_out S =[det]=> V } }
  rule b { pattern { N [Number=Plur/x=y, form=/d.gs/i]; N ->> A$; N.lemma = l.verb } without { A$ [Done] }
           commands { A$.Done = l.role; add_node M :< N; append_feats "+" N ==> M; unorder M; del_node M } }
#BEGIN l
verb	role
dog	Yes
#END
}
class c-1 { members { see ("see%2") } roles { Agent [+a | -b] } frame { NP.Agent V {to +loc} NP.X<+y> } means { p(E) } }
strat main { Seq(Onf(p), Try(Pick(p.a)), If(p.b, Empty, Alt(Empty, Iter(p)))) }
"""
SCRAPS = [
    *'{}[]();,.|"=<>!*%/\\$:-_0\n\t',
    "->",
    "-[",
    "]->",
    "rule",
    "Onf(",
    "X",
    "e",
    "e.label",
    "l.verb",
    "meta.x",
    "\0",
    "é",
]


def test_the_text_to_be_mangled_is_itself_sound():
    assert "Done=sax" in rewrite(WHOLE, tree(CAT))[0]


@settings(max_examples=1200)
@given(st.integers(0, 10**9))
def test_mangled_rule_text_never_ends_in_a_traceback(seed):
    chance = random.Random(seed)
    tokens = re.findall(r"\w+|\s+|.", WHOLE)
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        place = chance.randrange(len(tokens))
        words = [token for token in tokens if token.isalnum() == tokens[place].isalnum()]
        tokens[place] = chance.choice(["", chance.choice(SCRAPS), chance.choice(words), chance.choice(words)])
    try:
        rewrite("".join(tokens), tree(CAT))
    except Error as error:
        assert error.path
