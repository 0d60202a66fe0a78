import itertools

import pytest
from support import rows, tree

from grewpy_srl import Labeller

NOT = "aux(did/do/VBD) advmod(not/RB)"


def predicates(labeller, notation):
    return {one.lemma: one for one in labeller.label_string(tree(notation))[0].predicates}


def summary(predicate):
    cue, source = predicate.cue, predicate.according_to
    return predicate.status, predicate.negated, cue and cue.text, source and source.text


@pytest.mark.parametrize(
    ("notation", "lemma", "expected"),
    [
        ("nsubj(Ann/NNP) paid/pay/VBD", "pay", ("asserted", False, None, None)),
        ("nsubj(Nobody/nobody/NN) paid/pay/VBD", "pay", ("denied", True, "Nobody", None)),
        (f"nsubj(Ann/NNP) {NOT} advmod(just/RB) pay/VB", "pay", ("asserted", False, None, None)),
        ("nsubj(Ann/NNP) aux(will/MD) advmod(not/RB) cop(be/VB) late/JJ", "be", ("open", True, "will", None)),
        ("Pay/pay/VB obj(it/PRP)", "pay", ("open", False, "Pay", None)),
        ('nsubj(Ann/NNP) paid/pay/VBD punct("?"/.)', "pay", ("open", False, "?", None)),
        (
            "nsubj(det(The/DT) clerk/NN) denied/deny/VBD xcomp(paying/pay/VBG)",
            "pay",
            ("denied", False, "denied", "The clerk"),
        ),
    ],
)
def test_the_result_has_status_negation_cue_and_source(labeller, notation, lemma, expected):
    assert summary(predicates(labeller, notation)[lemma]) == expected


def test_a_semi_modal_has_a_status_of_its_own():
    found = predicates(Labeller(labels="propbank"), f"nsubj(Ann/NNP) {NOT} have/VB xcomp(mark(to/TO) pay/VB)")
    assert summary(found["have"]) == ("denied", True, "not", None)
    assert found["pay"].status == "open"


def test_every_fail_and_every_not_in_a_chain_reverses_it(labeller):
    for chain in itertools.product(["manage", "fail", "advmod(not/RB) manage", "advmod(not/RB) fail"], repeat=3):
        notation = "pay/VB"
        for link in chain:
            notation = f"{link}/VB xcomp(mark(to/TO) {notation})"
        reversals = notation.count("fail") + notation.count("not")
        pay = predicates(labeller, f"nsubj(Ann/NNP) aux(did/do/VBD) {notation}")["pay"]
        assert (pay.status, bool(pay.cue)) == (("denied", True) if reversals % 2 else ("asserted", False)), notation


@pytest.mark.parametrize(("relation", "is_chain"), [("xcomp", True), ("conj", True), ("conj", False)])
def test_an_open_status_reaches_the_end_of_a_long_sentence(labeller, relation, is_chain):
    verbs = [f"{n} fail fail VERB VB _ {n - 1 if is_chain else 3} {relation} _ _" for n in range(4, 300)]
    start = ["1 Ann Ann PROPN NNP _ 3 nsubj _ _", "2 may may AUX MD _ 3 aux _ _", "3 fail fail VERB VB _ 0 root _ _"]
    (sentence,) = labeller.label_string(rows("\n".join(start + verbs)))
    assert {(one.status, one.cue.text) for one in sentence.predicates} == {("open", "may")}


def test_a_user_adds_a_governor(labeller, write):
    notation = "nsubj(Ann/NNP) zorped/zorp/VBD xcomp(mark(to/TO) begin/VB xcomp(paying/pay/VBG))"
    extended = Labeller(extra_rules=[write("mine.grs", "words failing { zorp }")])
    assert predicates(labeller, notation)["pay"].status == "open"
    assert summary(predicates(extended, notation)["pay"]) == ("denied", False, "zorped", None)


def test_a_user_has_the_last_word(write):
    rules = """package status {
      rule certain { pattern { V [EventStatus=open] } commands { V.EventStatus = asserted } }
      rule trusted { pattern { e: V -[status:source]-> S } commands { del_edge e } }
    }"""
    notation = "nsubj(Ann/NNP) said/say/VBD ccomp(nsubj(Bob/NNP) aux(will/MD) pay/VB)"
    found = predicates(Labeller(extra_rules=[write("mine.grs", rules)]), notation)
    assert summary(found["pay"]) == ("asserted", False, None, None)
