"""Text from PDFs and the web."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run

from grewpy_srl import Workers
from grewpy_srl.labelling.jobs import Output, apply
from grewpy_srl.text.cleaning import passages_of
from grewpy_srl.text.documents import Documents
from grewpy_srl.text.edits import Edited
from grewpy_srl.text.parser import Parser
from grewpy_srl.text.sources import parse_text


@pytest.fixture(scope="module")
def parser(spacy_model):
    return Parser(spacy_model)


def words(parser, text):
    """Each word's form, lemma and UPOS, and the original text at its offsets."""
    rows = (line.split("\t") for block in parse_text(text, parser) for line in block.text.split("\n") if line[0] != "#")
    return [(*row[1:4], text[slice(*map(int, row[9].split("TokenRange=")[1].split(":")))]) for row in rows]


@pytest.mark.parametrize(
    ("written", "form", "lemma"),
    [
        ("ar-\nrested", "arrested", "arrest"),
        ("ar- \r\n  rested", "arrested", "arrest"),
        ("ar\u2010\nrested", "arrested", "arrest"),
        ("ar\xadrested", "arrested", "arrest"),
        ("ar\xad\nrested", "arrested", "arrest"),
        ("ar\u200brested", "arrested", "arrest"),
        ("ar\u200dres\u2060ted", "arrested", "arrest"),
        ("\ufb01red", "fired", "fire"),
        ("\U0001d41f\U0001d422\U0001d42b\U0001d41e\U0001d41d", "fired", "fire"),
        ("re-elected", "re-elected", "re-elect"),
        ("re\u2011elected", "re-elected", "re-elect"),
        ("co-founded", "co-founded", "co-found"),
        ("cross-examined", "cross-examined", "cross-examine"),
        ("cross-\nexamined", "cross-examined", "cross-examine"),
        ("up-regulates", "up-regulates", "up-regulate"),
        ("double-checked", "double-checked", "double-check"),
    ],
)
def test_a_verb_reaches_the_rules_as_one_word_with_its_offsets(parser, written, form, lemma):
    found = words(parser, f"They {written} the group.")
    assert found[1] == (form, lemma, "VERB", written)
    assert [word[3] for word in found] == ["They", written, "the", "group", "."]


def test_real_hyphens_and_word_boundaries_are_kept(parser):
    found = words(parser, "A state-\nowned firm\u200bbought the Franco-\nGerman COVID-\n19 lab.")
    assert " ".join(word[0] for word in found) == "A state - owned firm bought the Franco - German COVID-19 lab ."


def test_entities_and_angle_brackets_do_not_hide_a_name(labeller, spacy_model):
    text = "Smith &amp; Sons bought &lt;Halden Ferries Inc>."
    (sentence,) = labeller.label_text(text)
    buyer, bought = sentence.predicates[0].arguments
    assert (buyer.text, text[slice(*buyer.characters)]) == ("Smith & Sons", "Smith &amp; Sons")
    assert "Halden Ferries Inc" in bought.text


def test_colour_codes_are_no_words(parser):
    assert [word[3] for word in words(parser, "\x1b[1;31mAnn\x1b[0m left.")] == ["Ann", "left", "."]


def roles(labeller, parser, text):
    sentences = map(labeller.label, parse_text(text, parser))
    return [(p.lemma, a.role, text[slice(*a.characters)]) for s in sentences for p in s.predicates for a in p.arguments]


@pytest.mark.parametrize(
    "text", ["Police arrested the mayor.", "The U.S. sold arms to Iran. I didn't sell it.", "Voters re-elected her."]
)
def test_capitals_get_the_roles_of_ordinary_text(labeller, parser, text):
    expected = [(verb, role, phrase.upper()) for verb, role, phrase in roles(labeller, parser, text)]
    assert expected
    assert roles(labeller, parser, text.upper()) == expected


def test_acronyms_in_a_sentence_keep_their_capitals():
    text = "Envoys of the UN, NATO and EU met."
    assert passages_of(Edited.of(text), "wrapped", {"un", "nato"})[0].parsed.text == text


@pytest.mark.parametrize(
    "token", ["=" * 19_000, "(" * 19_000, "a." * 9000 + "a", "$" * 40, "http://a.org/" + "b/" * 9000]
)
def test_a_long_token_is_kept_whole_and_never_reaches_the_tokenizer(labeller, parser, token):
    text = f"Ann sold the car.\n{token}\nBob bought it."
    assert len(passages_of(Edited.of(text), "wrapped", ())[0].parsed.text) < 60
    assert token in [word[3] for word in words(parser, text)]
    assert {("sell", "Agent", "Ann"), ("buy", "Agent", "Bob")} <= set(roles(labeller, parser, text))


def test_the_tokenizers_norms_are_kept(parser):
    assert ("wo", "will", "AUX", "wo") in words(parser, "She  won\u2019t go.")


PIECES = [
    "Ann",
    "SOLD",
    "THE",
    "re-",
    "elected",
    "-\n",
    "\n",
    " ",
    "\t",
    "\xad",
    "\u200b",
    "\u200d",
    "\ufb03",
    "e\u0301",
]
PIECES += ["\u2019s", ". ", "=" * 120, "\x1c", "\x7f", "\xa0", "ß", "İ", "😀", "double-checked"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_offsets_cover_every_letter_once_and_in_order(labeller, parser, text):
    found = words(parser, text)
    assert [c for word in found for c in word[3] if c.isalpha()] == [c for c in text if c.isalpha()]
    for block in parse_text(text, parser):
        labeller.read(block)


def test_lines_stay_apart_unless_told_otherwise(spacy_model):
    def texts(*options):
        posts = "Farmers sell land\nStorm destroys bridge\n"
        output = run("apply", "--text", "-", "--format", "jsonl", *options, stdin=posts).stdout
        return [(one["sent_id"], one["text"]) for one in map(json.loads, output.splitlines())]

    assert texts() == [("1-1", "Farmers sell land"), ("1-2", "Storm destroys bridge")]
    assert "land Storm" in texts("--lines", "wrapped")[0][1]


def test_another_language_ends_with_a_warning(spacy_model):
    french = (
        "Le maire a vendu les terrains de la ville. Les habitants ont protesté contre cette décision. "
        "Elle donne un livre à son frère. Nous pensons que les enfants mangent trop de sucre.\n\n"
    )
    assert "verbs are unknown" in run("apply", "--text", "-", stdin=french * 2).stderr
    assert run("apply", "--text", "-", stdin="Ann zorped the car and sold it.").stderr == ""


def test_results_depend_neither_on_batches_nor_on_jobs(write, labeller, parser, monkeypatch):
    monkeypatch.setattr("grewpy_srl.corpus.workers._BATCH_CHARACTERS", 4000)
    parts = [
        "Ann sold the car to Bob.",
        "Police ar-\nrested him.",
        "It rained",
        "Who re-elected her?",
        "A zorp-\nblat fell.",
    ]
    chance = random.Random(1)
    corpus = Documents(write("a.txt", "\n\n".join(" ".join(chance.choices(parts, k=6)) for _ in range(25))))
    alone = "".join(one.to_conllu() for document in labeller.label_documents(corpus) for one in document)
    for jobs in (1, 2):
        assert "".join(apply(labeller, corpus, Output(), Workers(jobs), parser)) == alone


@pytest.mark.parametrize("command", ["apply", "diff"])
def test_a_bad_paragraph_spoils_no_other_of_its_batch(write, spacy_model, command):
    path = write("a.txt", b"Ann left.\n\ncaf\xe9\n\nBob left.")
    assert "a.txt:3: the text is not UTF-8" in run(command, "--text", path, status=1).stderr
    kept = run(command, "--text", path, "--on-error", "keep")
    assert "1 bad paragraph" in kept.stderr
    assert command == "diff" or kept.stdout.count("Roles=") == 2


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (
            "Rud founded it.[3][4] Vikings[a] came,[12] and left[citation needed].",
            "Rud founded it. Vikings came, and left.",
        ),
        ("Trials [14\u201316] and reviews [2, 5] agree.", "Trials and reviews agree."),
        *(
            (same, same)
            for same in ["It is shown in [3].", "Take x[1] now.", "[1] Lind, 2019.", "He [sic] won [2019]."]
        ),
    ],
)
def test_citation_marks_are_left_out(text, written):
    (passage,) = passages_of(Edited.of(text), "auto", ())
    assert passage.written.text == written


@pytest.mark.parametrize(
    ("text", "form", "lemma"),
    [("Senate Passes Bill to Cut Taxes", "Passes", "pass"), ("The U.S.-led force left.", "led", "lead")],
)
def test_verbs_in_titles_and_after_initials_are_found(parser, text, form, lemma):
    assert (form, lemma, "VERB", form) in words(parser, text)


@pytest.mark.parametrize(
    ("text", "doers"),
    [
        ("Police think Sgt. Ann Berg and Capt. Holm found the car.", ["Police", "Ann Berg; Holm"]),
        ("Lt. Col. Dahl closed the road.", ["Dahl"]),
        ("Lind et al. (2004) measured the effect, and Berg et al. confirmed it.", ["Lind et al.", "Berg et al."]),
        ("The court cited Art. 12 and Fig. 3 of the code.", ["The court"]),
    ],
)
def test_an_abbreviation_ends_no_sentence(labeller, spacy_model, text, doers):
    assert [sentence.text for sentence in labeller.label_text(text)] == [text]
    assert [row["doer_entity"] for row in labeller.events(text)] == doers


@pytest.mark.parametrize("text", ["We follow Lind et al. The team agreed.", "She said no. The team agreed."])
def test_a_stop_after_such_a_word_can_still_end_one(labeller, spacy_model, text):
    assert len(labeller.label_text(text)) == 2
