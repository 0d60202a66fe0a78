import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GIVE, roles, rows, run, tree

from grewpy_srl import Labeller, RuleSet, Workers
from grewpy_srl.graph.blocks import sentences_in
from grewpy_srl.workbench.gaps import Proposer, draft_rules, find_gaps, survey, usage

ZORP = "nsubj(Ann/NNP) zorped/zorp/VBD obj(det(the/DT) water/NN) obl(case(into/IN) det(the/DT) bowl/NN)"
POUR = ZORP.replace("zorped/zorp", "poured/pour")
BLICK = "nsubj(Ann/NNP) blicked/blick/VBD ccomp(mark(that/IN) nsubj(Bob/NNP) left/leave/VBD)"
CLASSES = """
class wug-300 { members { wug, fep } roles { Agent, Theme } frame { NP.Agent V } }
class dax-301 { members { dax } roles { Agent, Theme } frame { NP.Agent V NP.Theme } }
class dax-302 { members { dax } roles { Agent, Patient } frame { NP.Agent V NP.Patient } }
"""


def transitive(verb):
    return f"nsubj(Ann/NNP) {verb}ed/{verb}/VBD obj(Bob/NNP)"


def corpus(*trees):
    return "".join(tree(one, f"s{number}") for number, one in enumerate(trees, 1))


def gaps_of(labeller, *trees):
    return find_gaps(labeller, sentences_in(corpus(*trees)), Workers(1))


def test_unknown_verbs_are_ranked_by_frequency_with_distinct_examples(labeller):
    gaps = gaps_of(labeller, BLICK, ZORP, GIVE, ZORP, transitive("zorp"))
    assert [(gap.verb, gap.count) for gap in gaps.verbs] == [("zorp", 3), ("blick", 1)]
    assert [one.sent_id for one in gaps.verbs[0].examples] == ["s2", "s5"]
    assert (gaps.sentences, gaps.predicates) == (5, 6)
    assert not gaps.patterns + gaps.arguments + gaps.choices


def test_patterns_arguments_and_choices(write):
    labeller = Labeller(extra_rules=write("classes.grs", CLASSES))
    gaps = gaps_of(labeller, transitive("wug"), transitive("dax"), transitive("wug"), "nsubj(Ann/NNP) fepped/fep/VBD")
    assert [(gap.verb, gap.slots, gap.count) for gap in gaps.patterns] == [("wug", "subj obj", 2)]
    assert [(gap.verb, gap.slots, gap.verb_class) for gap in gaps.arguments] == [("wug", "obj", "wug-300")]
    assert [(gap.verb, gap.slots, set(gap.roles)) for gap in gaps.choices] == [("dax", "obj", {"Theme", "Patient"})]
    lenient = Labeller(extra_rules="classes.grs", min_confidence=0.4)
    assert not gaps_of(lenient, transitive("dax")).choices


def test_noise_is_left_out(write):
    labeller = Labeller(extra_rules=write("classes.grs", CLASSES))
    noise = [
        transitive("x2"),
        "nsubj(It/PRP) is/be/VBZ ccomp(nsubj(Bob/NNP) left/leave/VBD)",
        "zorped/zorp/VBD",
        "nsubj(Ann/NNP) nsubj(Bob/NNP) wugged/wug/VBD",
        transitive("fep"),
    ]
    gaps = gaps_of(labeller, *noise, *["nsubj(Ann/NNP) fepped/fep/VBD"] * 60)
    assert not gaps.verbs + gaps.patterns + gaps.arguments


def test_a_word_that_is_mostly_no_verb_needs_proof(labeller):
    nouns, bare = ["nsubj(Ann/NNP) saw/see/VBD obj(det(a/DT) zorp/NN)"] * 10, "zorp/VB obj(it/PRP)"
    assert gaps_of(labeller, bare).verbs
    assert not gaps_of(labeller, bare, *nouns).verbs
    assert gaps_of(labeller, bare, ZORP, *nouns).verbs[0].count == 2


def test_tables_stay_bounded_and_keep_what_is_frequent(labeller, monkeypatch):
    monkeypatch.setattr(survey, "_GAPS_KEPT", 10)
    monkeypatch.setattr(usage, "_USES_KEPT", 10)
    rare = [transitive(f"zq{first}{second}x") for first in "abcdef" for second in "abcdef"]
    gaps = gaps_of(labeller, *(one for verb in rare for one in (ZORP, verb)))
    assert len(gaps.verbs) <= 10
    assert len(gaps.usage.unknown) <= 10
    assert (gaps.verbs[0].verb, gaps.verbs[0].count) == ("zorp", 36)


def test_proposals_follow_frames_fillers_and_shape(labeller):
    gaps = gaps_of(labeller, ZORP, POUR, BLICK, GIVE, "nsubj(heat/NN) zorpified/zorpify/VBD obj(it/PRP)")
    proposer = Proposer(labeller, gaps)
    first, second, third = proposer.propose("zorp")
    assert "pour" in first.like
    assert first.roles == {"subj": "Agent", "obj": "Theme", "obl:into": "Destination"}
    assert first.share >= second.share >= third.share
    assert proposer.propose("blick")[0].roles["obj/that"] in ("Topic", "Theme", "Stimulus")
    assert proposer.propose("zorpify")[0].roles["obj"] == "Patient"
    assert proposer.propose("unseen") == []


def test_propbanks_link_goes_before_any_guess(labeller):
    first, second, _ = Proposer(labeller, gaps_of(labeller, transitive("debrief"))).propose("debrief")
    assert (first.verb_class, first.share) == ("advise-37.9", None)
    assert second.share


def test_the_draft_passes_check_and_closes_the_gaps(write):
    write("c.conllu", corpus(ZORP, POUR, BLICK, transitive("café-ify")))
    shown = run("gaps", "c.conllu", "--draft", "d.grs", "--limit", 1).stdout
    assert "1 × blick" in shown
    assert "and 2 more" in shown
    assert "0 error(s), 0 warning(s)" in run("check", "d.grs").stdout
    assert json.loads(run("gaps", "c.conllu", "--extra-rules", "d.grs", "--format", "json").stdout)["verbs"] == []
    assert ("zorp", "Destination", "into the bowl") in roles(Labeller(extra_rules="d.grs").label_string(tree(ZORP))[0])
    write("others.grs", Path("d.grs").read_text().replace("% amend", "amend"))
    run("check", "others.grs")


def test_no_work_is_lost_to_a_draft(write):
    text = corpus(ZORP)
    write("c.conllu", text)
    run("gaps", "c.conllu", "--draft", "d.grs")
    run("gaps", "c.conllu", "--draft", "d.grs")
    assert (
        "replace this input" in run("gaps", "c.conllu", "--extra-rules", "d.grs", "--draft", "d.grs", status=1).output
    )
    edited = Path("d.grs").read_text() + "% mine\n"
    write("d.grs", edited)
    assert "has been edited" in run("gaps", "c.conllu", "--draft", "d.grs", status=1).output
    for option in ("--draft", "-o"):
        run("gaps", "c.conllu", option, "c.conllu", status=1)
    assert (Path("d.grs").read_text(), Path("c.conllu").read_text()) == (edited, text)


def test_standard_streams_and_workers(write):
    text = corpus(ZORP, POUR, BLICK)
    drafted = run("gaps", "-", "--draft", "-", stdin=text).stdout
    assert drafted.startswith("%")
    assert drafted == run("gaps", write("c.conllu", text), "--draft", "-", "--jobs", 2, "--adapt").stdout


def test_a_corpus_without_gaps(write):
    assert run("gaps", write("c.conllu", corpus(GIVE)), "--draft", "d.grs").stdout.startswith("1 use(s) of verbs")
    run("check", "d.grs")


@pytest.mark.usefixtures("spacy_model")
def test_records(write):
    write("notes.csv", "id,text\nn1,The nurse intubated the patient.\n")
    (gap,) = json.loads(run("gaps", "--text", "notes.csv", "--format", "json").stdout)["verbs"]
    assert (gap["verb"], gap["examples"][0]["sentence"]) == ("intubate", "The nurse intubated the patient.")


@settings(max_examples=8)
@given(
    st.lists(st.sampled_from(["\x0b", "\x85", "\u2028", "\x1b[2J", "\u202e", '"', "\\", "}", "x" * 130]), min_size=3)
)
def test_a_corpus_cannot_write_rules(labeller, parts):
    text = " remove class give-13.1 ".join(parts)
    sentence = rows("1 Ann Ann PROPN NNP _ 2 nsubj _ _\n2 zorps zorp VERB VBZ _ 0 root _ _")
    gaps = find_gaps(labeller, sentences_in(f"# sent_id = a{text}\n# text = a{text}\n{sentence}"), Workers(1))
    drafted = draft_rules(labeller, gaps)
    assert [one.kind for one in RuleSet.from_text(drafted).tree.lexicon] == ["amend"]
    assert drafted.replace("\n", "").isprintable()


def test_sentences_without_a_predicate_and_mistagged_verbs(labeller, write):
    season = "Season/NN nmod(case(with/IN) salt/NN) punct(./.)"
    heading, list_item = "compound(Water/NN) quality/NN", 'Salt/NN punct(","/PUNCT) conj(pepper/NN) punct(./.)'
    hovers, copular = f"{GIVE} conj(nsubj(it/PRP) hovers/hover/NNS)", "nsubj(It/PRP) cop(is/be/VBZ) water/NN"
    trees = heading, heading, heading, season, season, list_item, hovers, copular, "3/CD punct(./.)"
    gaps = gaps_of(labeller, *trees)
    assert [(gap.verb, gap.count) for gap in gaps.unlabelled] == [("season", 2), ("salt", 1), ("water", 3)]
    assert [(gap.verb, gap.slots, gap.count) for gap in gaps.mistagged] == [("season", "NOUN", 2), ("hover", "NOUN", 1)]
    for _ in range(2):
        run("gaps", write("a.conllu", corpus(*trees)), "-o", "gaps.txt")
    assert "first word  6 sentence(s)" in Path("gaps.txt").read_text()
    assert (
        json.loads(run("gaps", "a.conllu", "--format", "json").stdout)["mistagged"][0]["examples"][0]["word"]
        == "Season"
    )
