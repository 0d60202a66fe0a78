"""A frame takes a phrase that the rules made a modifier; a user's rule makes an adjective a predicate."""

import json

import pytest
from support import roles, run, tree

from grewpy_srl import Labeller

BAKED = "nsubj(Ann/NNP) baked/bake/VBD obj(it/PRP) "
HOURS = "obl(case(for/IN) nummod(two/CD) hours/hour/NNS)"
MORNING = "obl(case(in/IN) det(the/DT) morning/NN)"
CLASSES = """
class bake-200 {
  members { bake } prefer { bake }
  roles { Agent, Food, Duration, Vessel, Guest, Manner, Occasion, Start [+time], Oven, Rest }
  frame { NP.Agent V NP.Food {for} NP.Duration }
  frame { NP.Agent V NP.Food NP.Duration }
  frame { NP.Agent V NP.Food {for} NP.Guest }
  frame { NP.Agent V NP.Food {in} NP.Vessel }
  frame { NP.Agent V NP.Food {during while} NP.Occasion }
  frame { NP.Agent V NP.Food {at} NP.Start }
  frame { NP.Agent V NP.Food {before} NP.Rest }
  frame { NP.Agent V NP.Food ADV.Manner }
}
define claims time { Rest }
"""


@pytest.fixture(scope="module")
def cook(tmp_path_factory):
    (path := tmp_path_factory.mktemp("claims") / "cook.grs").write_text(CLASSES)
    return Labeller(extra_rules=[path], labels="propbank")


@pytest.mark.parametrize(
    ("phrases", "claimed"),
    [
        (HOURS, {"Duration": "for two hours"}),
        ("obl(case(for/IN) Bob/NNP) " + HOURS, {"Guest": "for Bob", "Duration": "for two hours"}),
        ("obl(case(in/IN) tins/tin/NNS) " + HOURS, {"Vessel": "in tins", "Duration": "for two hours"}),
        ("obl:tmod(nummod(two/CD) hours/hour/NNS)", {"Duration": "two hours"}),
        ("advmod(slowly/RB)", {"Manner": "slowly"}),
        ("obl(case(at/IN) noon/NN)", {"Start": "at noon"}),
        ("obl(case(before/IN) lunch/NN)", {"Rest": "before lunch"}),
        ("obl(case(during/IN) lunch/NN)", {"Occasion": "during lunch"}),
        ("advcl(mark(while/IN) nsubj(we/PRP) slept/sleep/VBD)", {"Occasion": "while we slept"}),
        (MORNING, {}),
        ("advmod(often/RB)", {}),
        ("obl(case(on/IN) Monday/NNP)", {}),
    ],
)
def test_what_a_frame_claims(cook, phrases, claimed):
    predicate = cook.label_string(tree(BAKED + phrases))[0].predicates[0]
    assert {one.role: one.text for one in predicate.arguments} == {"Agent": "Ann", "Food": "it"} | claimed
    assert len(predicate.modifiers) == (not claimed)


def test_a_claimed_time_is_still_a_time(write):
    corpus = write("c.conllu", tree("nsubj(Ann/NNP) baked/bake/VBD " + HOURS))
    text = run("apply", corpus, "--extra-rules", write("cook.grs", CLASSES), "--format", "events").stdout
    row = dict(zip(*(line.split("\t") for line in text.splitlines()), strict=True))
    assert (row["class"], row["time"], row["undergoer"]) == ("bake-200", "for two hours", "")


@pytest.mark.parametrize("verb", ["bought/buy", "served/serve", "took/take", "brought/bring"])
@pytest.mark.parametrize(
    "phrase", [HOURS, MORNING, "obl:tmod(amod(last/JJ) week/NN)", "advcl(mark(before/IN) nsubj(we/PRP) ate/eat/VBD)"]
)
def test_no_built_in_frame_takes_a_time_for_something_else(labeller, verb, phrase):
    bare, timed = (labeller.label_string(tree(BAKED.replace("baked/bake", verb) + end))[0] for end in ("", phrase))
    assert {one for one in roles(timed) if one[0] != "eat"} == roles(bare)


@pytest.mark.parametrize(
    ("phrases", "role", "reason"),
    [
        (BAKED + MORNING, "Vessel", "define claims time { Vessel }"),
        (BAKED + HOURS + " obl(case(for/IN) days/day/NNS)", "Duration", "another phrase has that role"),
        (BAKED.replace("it/PRP", "bread/NN nmod(case(in/IN) tins/tin/NNS)"), "Vessel", "hangs it on `bread`"),
        (BAKED + "advmod(often/RB)", "Manner", "of the type `time`"),
    ],
)
def test_the_trace_says_why_a_frame_did_not_get_a_phrase(write, phrases, role, reason):
    shown = run("trace", write("c.conllu", tree(phrases)), "--extra-rules", write("cook.grs", CLASSES)).stdout
    assert reason in " ".join(shown.split()).partition(f"is no {role}: ")[2].partition("left out")[0]


PROUD = """
package syntax {
  rule proud { pattern { A [upos=ADJ, lemma=proud|afraid, !Verb] } commands { A.Verb = A.lemma } }
  rule fear { pattern { A [Verb=afraid] } commands { A.PredicateKind = feeling } }
}
class feeling-200 { members { proud, afraid } frame { NP.Experiencer V {of} NP.Stimulus } }
"""


@pytest.mark.parametrize(("adjective", "kind"), [("proud", "adjective"), ("afraid", "feeling")])
def test_an_adjective_is_a_predicate_in_every_format(write, adjective, kind):
    corpus = write(
        "c.conllu", tree(f"nsubj(Ann/NNP) cop(is/be/VBZ) advmod(not/RB) {adjective}/JJ obl(case(of/IN) it/PRP)")
    )

    def output(form):
        return run("apply", corpus, "--extra-rules", write("mine.grs", PROUD), "--format", form).stdout

    [predicate] = json.loads(output("jsonl"))["predicates"]
    assert (predicate["kind"], predicate["voice"], predicate["status"]) == (kind, None, "denied")
    assert [(one["role"], one["text"]) for one in predicate["arguments"]] == [
        ("Experiencer", "Ann"),
        ("Stimulus", "of it"),
    ]
    assert f"feeling-200, {kind}" in output("pretty") and "Roles=4:Experiencer" in output("conllu")
    for form in ("tsv", "events"):
        header, first, *_ = (line.split("\t") for line in output(form).splitlines())
        assert first[header.index("kind")] == kind
    assert first[header.index("category")] == "state"
    assert "0 error(s), 0 warning(s)" in run("check", "mine.grs").stdout


def test_an_early_rule_runs_after_the_markers_and_before_the_slots(write):
    rule = "pattern { V -[obl]-> N [Marker=at] } without { V -[1=slot|mod]-> * } commands { N.Marker = to }"
    mine = Labeller(extra_rules=[write("mine.grs", f"package arguments {{ package early {{ rule r {{ {rule} }} }} }}")])
    [sentence] = mine.label_string(tree("nsubj(Ann/NNP) gave/give/VBD obj(it/PRP) obl(case(at/IN) Bob/NNP)"))
    assert ("give", "Recipient", "at Bob") in roles(sentence)


def test_check_doubts_a_misspelt_type_of_modifier(write):
    assert "did you mean `time`?" in run("check", write("mine.grs", "define claims tme { Rest }")).stdout
