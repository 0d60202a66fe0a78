import json

import pytest
from support import GIVE, run, tree

from grewpy_srl import Error, Labeller

CORPUS = tree(GIVE + " obl:tmod(today/NN)") + tree("nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP)")


def labelled(name, *options):
    output = run("apply", "-", "--labels", name, "--format", "jsonl", *options, stdin=CORPUS).stdout
    predicates = [json.loads(line)["predicates"][0] for line in output.splitlines()]
    return [[one["sense"], *(part["label"] for part in one["arguments"] + one["modifiers"])] for one in predicates]


@pytest.fixture(scope="module")
def propbank():
    return Labeller(labels="propbank")


def numbered(labeller, notation, index=0):
    predicate = labeller.label_string(tree(notation))[0].predicates[index]
    return " ".join([str(predicate.sense), *(f"{one.label}={one.unmarked}" for one in predicate.arguments)])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("propbank", [["give.01", "ARG0", "ARG1", "ARG2", "ARGM-TMP"], [None, "ARG0", "ARG1"]]),
        ("framenet", [["Giving", "Donor", "Theme", "Recipient", "Time"], [None, None, None]]),
    ],
)
def test_labels_need_no_download(name, expected):
    assert labelled(name) == expected


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("expl(There/EX) is/be/VBZ nsubj(hope/NN)", "be.02 ARG1=hope"),
        ("nsubj(Ann/NNP) cop(is/be/VBZ) happy/JJ", "be.01 ARG1=Ann ARG2=happy"),
        ("nsubj(Ann/NNP) gave/give/VBD iobj(Bob/NNP) obj(tea/NN)", "give.01 ARG0=Ann ARG2=Bob ARG1=tea"),
        ("nsubj(Ann/NNP) paid/pay/VBD obj(Bob/NNP)", "pay.01 ARG0=Ann ARG2=Bob"),
        ("nsubj(vases/vase/NNS) broke/break/VBD", "break.01 ARG1=vases"),
        ("nsubj(Russia/NNP) invaded/invade/VBD", "invade.01 ARG0=Russia"),
        ("nsubj(Russia/NNP) invaded/invade/VBD obj(Poland/NNP)", "invade.01 ARG0=Russia ARG1=Poland"),
        ("nsubj(Ann/NNP) checked/check/VBD obj(it/PRP)", "check.01 ARG0=Ann ARG1=it"),
        ("nsubj(Ann/NNP) got/get/VBD xcomp(cold/JJ)", "get.03 ARG1=Ann ARG2=cold"),
        ("nsubj(Ann/NNP) aux(would/MD) like/VB obj(tea/NN)", "like.02 ARG0=Ann ARG1=tea"),
        ("nsubj(Ann/NNP) likes/like/VBZ obj(tea/NN)", "like.01 ARG0=Ann ARG1=tea"),
        ("nsubj(Sales/sale/NNS) fell/fall/VBD obj(nummod(8/CD) percent/NN)", "fall.01 ARG1=Sales ARG2=8 percent"),
        ("nsubj(Ann/NNP) has/have/VBZ xcomp(mark(to/TO) go/VB)", "have.02"),
        ("nsubj(Ann/NNP) stopped/stop/VBD", "stop.01 ARG0=Ann"),
        ("nsubj(rain/NN) stopped/stop/VBD", "stop.01 ARG1=rain"),
        ("nsubj(Ann/NNP) emailed/email/VBD obj(Bob/NNP)", "email.01 ARG0=Ann ARG2=Bob"),
        ("nsubj(Ann/NNP) emailed/email/VBD obj(files/file/NNS)", "email.01 ARG0=Ann ARG1=files"),
        ("nsubj(Ann/NNP) advised/advise/VBD ccomp(nsubj(we/PRP) go/VBP)", "advise.01 ARG0=Ann ARG2=we go"),
        ("nsubj(Ann/NNP) dealt/deal/VBD obl(case(with/IN) it/PRP)", "deal.01 ARG0=Ann ARG2=it"),
        ("nmod:poss(our/PRP$) deal/NN nmod(case(with/IN) Bob/NNP)", "deal.01 ARG0=our ARG1=Bob"),
    ],
)
def test_the_clause_decides_the_roleset_and_the_numbers(propbank, notation, expected):
    assert numbered(propbank, notation) == expected


@pytest.mark.parametrize(
    ("verb", "phrases", "expected"),
    [
        ("stay", "obl(case(at/IN) home/NN)", ["ARG3"]),
        ("stay", "advmod(here/RB) obl(case(near/IN) Oslo/NNP)", ["ARG3", "ARGM-LOC"]),
        ("sing", "obl(case(at/IN) home/NN)", ["ARGM-LOC"]),
        ("walk", "advmod(around/RB)", ["ARG2"]),
        ("pay", "obj(tax/NN) advcl(mark(to/TO) park/VB)", ["ARG1", "ARG3"]),
        ("pay", "obj(tax/NN) advcl(mark(so/IN) nsubj(we/PRP) aux(can/MD) park/VB)", ["ARG1", "ARGM-PRP"]),
        ("start", "obl(case(from/IN) Oslo/NNP)", ["ARGM-DIR"]),
    ],
)
def test_a_modifier_gets_a_number_only_where_the_roleset_has_one_for_it(propbank, verb, phrases, expected):
    (sentence,) = propbank.label_string(tree(f"nsubj(They/they/PRP) {verb}/VBP {phrases}"))
    predicate = sentence.predicates[0]
    assert sorted(one.label for one in (*predicate.arguments[1:], *predicate.modifiers)) == expected


@pytest.mark.parametrize(
    "text",
    [
        'sense give { give.16: obj/NP="note book"|book, !Passive } numbers give.16 { obl:to=1 }',
        'define sense give { "give.16: obj/NP=%|book !Passive" } define numbers "give.16" { "obl:to=1" }',
    ],
)
def test_a_users_cue_and_numbers_win(write, text):
    rules = write("mine.grs", text)
    found = numbered(Labeller(labels="propbank", extra_rules=rules), GIVE)
    assert found.startswith("give.16") and "ARG1=Bob" in found


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("sense give { give.01;\n give.99 }", "mine.grs:2:2: PropBank has no roleset `give.99`"),
        ("sense give { give.01: object }", "mine.grs:1:23: cannot read the condition `object`"),
        ("sense give { give.01: obj obj2 }", "found `obj2`, expected"),
        ('define sense give { "give.99" }', "no roleset `give.99`"),
        ('define sense give { "give.01: object" }', "cannot read the condition `object`"),
        (
            'package frames { rule r { pattern { V [Verb] } commands { V.Sense = "gvie.01" } } }',
            "did you mean `give.01`",
        ),
    ],
)
def test_a_wrong_sense_is_refused(write, rules, said):
    with pytest.raises(Error, match=said):
        Labeller(extra_rules=write("mine.grs", rules)).label_string(tree(GIVE))


def role_map(*entries):
    body = "".join(
        f'<vncls class="{number}" fnframe="{frame}"><roles>'
        + "".join(f'<role fnrole="{element}" vnrole="{role}"/>' for role, element in pairs.items())
        + "</roles></vncls>"
        for number, frame, pairs in entries
    )
    return f"<map>{body}</map>"


def test_semlink_adds_frames_but_the_verbs_own_links_outrank_those_of_its_class(write, data_folder):
    maps = ("13.1", "Giving", {"Agent": "Recipient"}), ("13.1", "Zorping", {"Agent": "Zorper"})
    write(data_folder / "semlink/vn-fn-roles.xml", role_map(*maps))
    write(data_folder / "semlink-2/vn-fn2.json", json.dumps({"13.1-zorp": ["Zorping"]}))
    assert labelled("framenet", "--extra-rules", write("z.grs", "amend give-13.1 { members { zorp } }")) == [
        ["Giving", "Donor", "Theme", "Recipient", "Time"],
        ["Zorping", "Zorper", None],
    ]


def test_a_resumed_run_sees_label_data_that_was_installed_since(write, data_folder):
    command = "apply", write("in/a.conllu", CORPUS), "-o", "out/", "--format", "jsonl", "--labels", "framenet"
    run(*command)
    assert "Skipped" in run(*command).stderr
    write(data_folder / "semlink/vn-fn-roles.xml", role_map(("13.1", "Giving", {"Agent": "Donor"})))
    assert "Skipped" not in run(*command).stderr


def test_rules_overrule_the_mappings(write):
    element = write("element.grs", "define Giving Agent { Giver }")
    frame = write("frame.grs", "define unevoked give { Giving }")
    assert labelled("framenet", "--extra-rules", element)[0] == ["Giving", "Giver", "Theme", "Recipient", "Time"]
    assert labelled("framenet", "--extra-rules", frame)[0][0] != "Giving"


def test_rules_say_which_number_a_place_takes(write, propbank):
    broke, zorped = "nsubj(vase/NN) broke/break/VBD", "nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP)"
    assert numbered(propbank, broke) == "break.01 ARG1=vase"
    rule = 'rule r { pattern { P [Kind, !subj, !Roleset] } commands { P.subj = "2"; P.obj = "3" } }'
    mine = Labeller(
        labels="propbank", extra_rules=write("a.grs", f"package numbering {{ package defaults {{ {rule} }} }}")
    )
    assert numbered(mine, zorped) == "None ARG1=Ann ARG2=it"
