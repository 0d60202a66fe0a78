import pytest
from support import TOP, roles, tree

from grewpy_srl import Labeller
from grewpy_srl.lexicon.nouns import NounFacts

INHIBITION = "inhibition/NN nmod(case(of/IN) growth/NN) nmod(case(by/IN) salt/NN)"
DECISION = "nsubj(Ann/NNP) made/make/VBD obj(det(a/DT) decision/NN acl(mark(to/TO) leave/VB))"


@pytest.fixture(scope="module")
def numbering():
    return Labeller(labels="propbank")


def labels(labeller, notation):
    predicates = labeller.label_string(tree(notation))[0].predicates
    return {p.sense: {one.label: one.text for one in (*p.arguments, *p.modifiers)} for p in predicates}


@pytest.mark.parametrize(
    ("notation", "sense", "expected"),
    [
        (INHIBITION, "inhibit.01", {"ARG0": "by salt", "ARG1": "of growth"}),
        ("nmod:poss(her/PRP$) resignation/NN", "resign.01", {"ARG0": "her"}),
        ("nmod:poss(her/PRP$) arrest/NN", "arrest.01", {"ARG1": "her"}),
        ("nmod:poss(her/PRP$) death/NN", "die.01", {"ARG1": "her"}),
        ("det(the/DT) right/NN acl(mark(to/TO) vote/VB)", "right.05", {"ARG2": "to vote"}),
        (DECISION, "decide.01", {"ARG0": "Ann", "ARG1": "to leave"}),
        (DECISION, "make.LV", {"ARGM-PRR": "a decision to leave"}),
    ],
)
def test_a_noun_has_its_roleset_and_numbers(numbering, notation, sense, expected):
    assert labels(numbering, notation)[sense] == expected


def test_a_noun_goes_by_its_verb_and_has_no_voice(labeller):
    (predicate,) = labeller.label_string(tree(INHIBITION))[0].predicates
    assert (predicate.kind, predicate.lemma, predicate.text, predicate.voice) == ("noun", "inhibit", "inhibition", None)


def test_without_nouns_a_light_verb_keeps_its_arguments():
    plain = Labeller(disable=["nouns"])
    assert plain.label_string(tree(INHIBITION))[0].predicates == []
    sentence = plain.label_string(tree(DECISION))[0]
    assert {predicate.kind for predicate in sentence.predicates} == {"verb"}
    assert ("make", "Agent", "Ann") in roles(sentence)


def test_the_shipped_prepositions_follow_from_the_rolesets(labeller):
    facts = NounFacts(labeller.pipeline.propbank, labeller.lexicon, None)
    lines = (TOP / "rules/propbank/nouns/prepositions.tsv").read_text(encoding="utf-8").splitlines()
    shipped = {tuple(line.split("\t")) for line in lines if line.startswith("attack\t")}
    assert ("attack", "on", "obj") in shipped
    assert set(facts.prepositions("attack")) == shipped


def test_a_light_verb_is_imported_with_the_verb_of_its_noun(labeller, tmp_path):
    aliases = '<alias pos="n">decision</alias><alias pos="l">make_decision</alias><alias pos="l">make_sure</alias>'
    (tmp_path / "decide.xml").write_text(f'<frameset><roleset id="decide.01">{aliases}</roleset></frameset>')
    facts = NounFacts(labeller.pipeline.propbank, labeller.lexicon, None)
    assert list(facts.light_verbs(tmp_path)) == [("make", "decision", "decide")]
