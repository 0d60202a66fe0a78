import cProfile
import json
import pstats
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import rows, run, tree

from grewpy_srl import Labeller

OPEN, CLOSE = "punct(“/``)", "punct(”/'')"
TAGGED = f"{OPEN} ccomp(nsubj(We/PRP) lost/lose/VBD) punct(,/,) {CLOSE} nsubj(compound(Ida/NNP) Berg/NNP) said/say/VBD"
HID = "nsubj(I/PRP) hid/hide/VBD obj(it/PRP) punct(./.)"
PLAIN = "nsubj(Bob/NNP) slept/sleep/VBD punct(./.)"


def document(*paragraphs):
    """Each paragraph is a list of trees."""
    trees = (
        "# newpar\n" * (not n) + tree(one, f"p{p}s{n}") for p, own in enumerate(paragraphs) for n, one in enumerate(own)
    )
    return "# newdoc\n" + "".join(trees)


def claimants(sentences):
    return {one.lemma: one.claimant for sentence in sentences for one in sentence.predicates}


def test_a_source_in_another_sentence_has_its_id_and_its_entity(labeller):
    first, second = labeller.label_string(document([TAGGED, f"{OPEN} {HID} {CLOSE}"]))
    assert "sent_id" not in first.to_dict()["predicates"][0]["according_to"]
    (hid,) = second.to_dict()["predicates"]
    assert hid["according_to"] == {"sent_id": "p0s0", "head": 7, "span": [6, 7], "text": "Ida Berg"}
    assert hid["quoted"]
    assert second.predicates[0].source_entity == second.entities[2] == "Ida Berg"
    assert (second.references[0].text, second.references[0].refers_to.text) == ("I", "Ida Berg")
    assert first.entities[2] is None  # "we" is left open


def test_a_quotation_with_no_known_speaker_is_not_the_writers(write):
    write("in.conllu", document([f"{OPEN} {HID} {CLOSE}"]))
    header, row = (line.split("\t") for line in run("apply", "in.conllu", "--format", "events").stdout.splitlines())
    cells = dict(zip(header, row, strict=True))
    assert (cells["according_to"], cells["source_entity"], cells["doer_entity"]) == ("?", "", "")


def test_the_meaning_follows_the_source():
    labeller = Labeller(meaning=True)
    (plain,) = labeller.label_string(tree(HID))[0].predicates
    facts = " & ".join(plain.meaning)
    known = labeller.label_string(document([TAGGED, f"{OPEN} {HID} {CLOSE}"]))[1]
    assert known.predicates[0].meaning == [f'according_to("Ida Berg", {facts})']
    (unknown,) = labeller.label_string(document([f"{OPEN} {HID} {CLOSE}"]))
    assert unknown.predicates[0].meaning == [f"according_to(?Speaker, {facts})"]


def test_no_speaker_crosses_into_the_next_document(labeller):
    sentences = labeller.label_string(document([TAGGED, f"{OPEN} {HID}"]) + document([f"{OPEN} {PLAIN} {CLOSE}"]))
    assert claimants(sentences) == {"lose": "Ida Berg", "say": None, "hide": "Ida Berg", "sleep": "?"}


@pytest.mark.parametrize("count", [1, 11, 40, 100])
def test_an_unclosed_mark_claims_only_its_sentence(labeller, count):
    sentences = labeller.label_string(document([TAGGED, f"{OPEN} {HID}", *[PLAIN] * count]))
    assert [one.predicates[0].claimant for one in sentences[1:]] == ["Ida Berg", *[None] * count]


def test_an_unclosed_mark_claims_the_rest_of_a_short_paragraph_and_no_more(labeller):
    sentences = labeller.label_string(document([TAGGED, f"{OPEN} {HID}", HID], [PLAIN]))
    assert [one.predicates[0].claimant for one in sentences[1:]] == ["Ida Berg", "Ida Berg", None]


def test_a_quotation_goes_on_where_a_long_paragraph_is_read_in_parts(labeller):
    sentences = labeller.label_string(document([*[PLAIN] * 27, TAGGED, f"{OPEN} {HID}", *[HID] * 4, f"{HID} {CLOSE}"]))
    assert {one.predicates[0].claimant for one in sentences[28:]} == {"Ida Berg"}


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.tuples(*[st.sampled_from(["", OPEN, CLOSE, "punct('/PUNCT)"])] * 2), min_size=1, max_size=3),
        max_size=4,
    )
)
def test_any_marks_leave_every_sentence_in_order_and_plain_paragraphs_alone(labeller, marks):
    paragraphs = [[f"{before} {HID} {after}" for before, after in own] for own in marks]
    sentences = labeller.label_string(document([TAGGED], *paragraphs, [PLAIN]))
    expected = [f"p{p}s{n}" for p, own in enumerate([[TAGGED], *paragraphs, [PLAIN]]) for n in range(len(own))]
    assert [one.sent_id for one in sentences] == expected
    assert sentences[-1].predicates[0].claimant is None
    assert {one.refers_to.text for s in sentences for one in s.references if one.text == "I"} <= {"Ida Berg"}


def many_paragraphs(count):
    return document([TAGGED], *[[f"{OPEN} {HID}"]] * count, [f"{OPEN} {HID} {CLOSE}"])


def one_sentence(count):
    words = ["1 Ann Ann PROPN NNP _ 2 nsubj _ _", "2 said say VERB VBD _ 0 root _ _"]
    for n in range(3, 4 * count, 4):
        words += [f"{n} “ “ PUNCT `` _ {n + 1} punct _ _", f"{n + 1} sing sing VERB VB _ 2 ccomp _ _"]
        words += [f"{n + 2} , , PUNCT , _ {n + 1} punct _ _", f"{n + 3} ” ” PUNCT '' _ {n + 1} punct _ _"]
    return rows("\n".join(words))


@pytest.mark.parametrize("text", [many_paragraphs, one_sentence])
def test_the_work_grows_with_the_number_of_quotations(labeller, text):
    def calls(count):
        with cProfile.Profile() as profile:
            sentences = labeller.label_string(text(count))
        assert sum(len(one.predicates) for one in sentences) >= count
        return pstats.Stats(profile).total_calls

    calls(60)  # compiles the rules
    assert calls(240) < 5 * calls(60)


@pytest.mark.parametrize(
    ("text", "lemma", "claimant"),
    [
        ("“We lost,” Ida Berg said. “The firm hid its profits.”", "hide", "Ida Berg"),
        ("'We lost,' Ida Berg said. 'The firm ignored the miners' letters and hid its profits.'", "hide", "Ida Berg"),
        ("``We lost,'' Ida Berg said. ``The firm hid its profits.''", "hide", "Ida Berg"),
        ('"We lost", said Ida Berg. "The firm hid its profits".', "hide", "Ida Berg"),
        ('"The firm hid its profits." - Ida Berg', "hide", "Ida Berg"),
        ('"We lost," Ida Berg said. "They lied. "The firm hid its profits."', "hide", "Ida Berg"),
        ('"The firm hid its profits." Ida Berg replied: "It paid us."', "hide", "?"),
        ("HOLM: We lost. BERG: The firm hid its profits.", "hide", "BERG"),
        ('"We will fight, Ida Berg said. The firm hid its profits.', "hide", None),
        ('He bought a 12" pipe. The firm hid its profits. She bought a 3" nail.', "hide", None),
        ("The '90s came. The firm hid its profits. The miners' union met.", "hide", None),
    ],
)
def test_marks_in_plain_text(labeller, spacy_model, text, lemma, claimant):
    assert claimants(labeller.label_text(text))[lemma] == claimant


def test_the_scores_of_sources_do_not_drop(reference, spacy_model, tmp_path):
    """On every twelfth document, which keeps it quick. The floors are the scores less 0.5."""
    lines = (reference / "data/documents/polnear-dev.jsonl").read_text(encoding="utf-8").split("\n")[:-1]
    (gold := tmp_path / "gold.jsonl").write_text("".join(line + "\n" for line in lines[::12]), encoding="utf-8")
    run("apply", "--text", gold, "--format", "jsonl", "--jobs", "1", "-o", output := tmp_path / "out.jsonl")
    command = [sys.executable, reference / "bin/score-documents", gold, "--predicted", output, "--json"]
    scores = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert scores["quoted"]["f1"] >= 97.0
    assert scores["sources"]["f1"] >= 93.7
