import os
from pathlib import Path

import pytest
from support import GIVE, roles, run, tree

from grewpy_srl import Error, Labeller

ZORP = GIVE.replace("gave/give", "zorped/zorp")


@pytest.fixture
def label(write):
    def label(rules, notation=GIVE, **options):
        return Labeller(extra_rules=[write("mine.grs", rules)], **options).label_string(tree(notation))[0]

    return label


def test_a_new_class_with_a_subclass(label):
    sentence = label(
        """class zorp-200.1 {
             roles { Zorper [+animate | +organization], Thing, Target }
             frame { NP.Zorper V NP.Thing }
             class zorp-200.1-1 { members { zorp, "zorp back" } frame { NP.Zorper V NP.Thing {to at} NP.Target } }
           }""",
        ZORP,
    )
    assert sentence.predicates[0].verb_class == "zorp-200.1-1"
    assert {role for _, role, _ in roles(sentence)} == {"Zorper", "Thing", "Target"}


@pytest.mark.parametrize("keyword", ["amend", "class"])
def test_a_member_joins_a_class_and_a_frame_reaches_its_subclasses(label, keyword):
    rules = f"{keyword} give-13.1 {{ members {{ zorp }} frame {{ NP.Agent V NP.Theme {{via}} NP.Path }} }}"
    assert label(rules, ZORP).predicates[0].verb_class == "give-13.1"
    assert ("give", "Path", "via Bob") in roles(label(rules, GIVE.replace("to/IN", "via/IN")))


@pytest.mark.parametrize("rules", ["amend give-13.1-1 { remove members { give } }", "remove class give-13.1"])
def test_a_member_or_a_class_is_removed(label, rules):
    assert not label(rules).predicates[0].verb_class.startswith("give")


def test_a_frame_is_removed(label):
    rules = "class z-200 { members { zorp } frame { NP.A V NP.B } frame { NP.C V NP.D {to} NP.E } }"
    assert ("zorp", "C", "Ann") in roles(label(rules, ZORP))
    assert ("zorp", "A", "Ann") in roles(label(rules + "amend z-200 { remove frame { NP.C V NP.D {to} NP.E } }", ZORP))


def test_the_last_preference_wins(label):
    notation = "nsubj(Ann/NNP) made/make/VBD obj(it/PRP)"
    assert label("", notation).predicates[0].verb_class == "build-26.1-1"
    assert label("amend reach-51.8 { prefer { make } }", notation).predicates[0].verb_class == "reach-51.8"


def test_a_role_edge_wins_over_any_proposal(label):
    sentence = label(
        "package frames { rule mine { pattern { V -[obj]-> O } commands { add_edge V -[role:Gift]-> O } } }"
    )
    gift = sentence.predicates[0].arguments[1]
    assert (gift.role, gift.source, gift.confidence) == ("Gift", "frames.mine", 1.0)
    assert ("give", "Agent", "Ann") in roles(sentence)


def test_a_construction_feeds_the_built_in_ones(label):
    rules = "package syntax { rule mine { pattern { V -[dep]-> W; V -[deep:subj]-> S } commands { add_edge W -[deep:subj]-> S } } }"
    notation = "nsubj(Ann/NNP) smiled/smile/VBD dep(trying/try/VBG xcomp(mark(to/TO) sell/VB obj(it/PRP)))"
    assert ("sell", "Agent", "Ann") in roles(label(rules, notation))
    assert ("sell", "Agent", "Ann") not in roles(label(rules, notation, disable=["mine"]))


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("package sintax { rule r { pattern { X [] } commands { } } }", "did you mean `syntax`"),
        ("rule r { pattern { X [] } commands { } }", "no stage runs"),
        ("amend give-13.7 { members { zorp } }", "did you mean `give-13.1`"),
        ('include "inner.grs"', "no stage runs"),
    ],
)
def test_what_would_be_ignored_is_refused(label, write, rules, said):
    write("inner.grs", "rule r { pattern { X [] } commands { } }")
    with pytest.raises(Error, match=said):
        label(rules)


def test_an_edit_takes_effect_even_if_size_and_time_stay_the_same(label):
    assert label("amend give-13.1 { members { zorp } }", ZORP).predicates[0].verb_class == "give-13.1"
    status = Path("mine.grs").stat()
    Path("mine.grs").write_text("amend send-11.1 { members { zorp } }")
    os.utime("mine.grs", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert Labeller(extra_rules=["mine.grs"]).label_string(tree(ZORP))[0].predicates[0].verb_class == "send-11.1"


@pytest.mark.parametrize("option", ["disable", "enable"])
def test_an_unknown_name_is_refused(option):
    with pytest.raises(Error, match="did you mean `restrictions`"):
        Labeller(**{option: ["restriction"]})


def test_a_rule_cannot_set_a_class_that_does_not_exist(write):
    rule = 'package syntax { rule r { pattern { V [lemma=fire, !VerbNet] } commands { V.VerbNet = "fire-10.1" } } }'
    corpus = write("in.conllu", tree("nsubj(We/PRP) fired/fire/VBD obj(him/PRP)"))
    assert "fire-10.10" in run("apply", corpus, "--extra-rules", write("r.grs", rule), status=1).stderr


def test_extra_rules_given_as_the_pipeline_are_pointed_to_their_option(write):
    with pytest.raises(Error, match="--extra-rules"):
        Labeller(rules=write("mine.grs", "package syntax { }"))
