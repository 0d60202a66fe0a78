import io
import json
import sys
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLE, run

from grewpy_srl.text.markup import MASK
from grewpy_srl.text.paragraphs import MAX_PIECE, paragraphs_of_file

TEXT = "Café  owners sold the\nbuilding to Ann.\n\n\n  The window was broken by Bob.\n"


def test_plain_text_gets_roles_with_offsets_into_the_file(write, spacy_model):
    path = write("my tëxt.txt", "\ufeff" + TEXT.replace("\n", "\r\n"))
    sentences = map(json.loads, run("apply", "--text", path, "--format", "jsonl").stdout.splitlines())
    text = Path(path).read_text(encoding="utf-8-sig")
    found = [
        (a["role"], text[a["start_char"] : a["end_char"]])
        for s in sentences
        for p in s["predicates"]
        for a in p["arguments"]
    ]
    assert found == [
        ("Agent", "Café  owners"),
        ("Theme", "the\nbuilding"),
        ("Recipient", "to Ann"),
        ("Patient", "The window"),
        ("Agent", "by Bob"),
    ]


def test_text_goes_to_conllu_that_reads_back_and_can_be_traced(write, spacy_model):
    once = run("apply", "--text", write("a.txt", TEXT)).stdout
    assert once.startswith("# newdoc id = a.txt\n# sent_id = 1-1\n")
    assert run("apply", "-", stdin=once).stdout == once
    assert "spacy.prepositions.noun" in run("trace", "--text", "a.txt", "--sentence", "2-1", "--all").stdout


def test_a_model_can_be_a_folder(write, spacy_model):
    import spacy

    spacy.load(spacy_model).to_disk("model")
    assert "Recipient" in run("apply", "--text", write("a.txt", TEXT), "--spacy-model", "model").stdout


def test_mistakes_with_text_are_named(write, spacy_model):
    assert (
        "cannot load the model"
        in run("apply", "--text", write("a.txt", TEXT), "--spacy-model", "nope", status=1).stderr
    )
    assert "leave out --text" in run("apply", "--text", SAMPLE, status=1).stderr
    assert "b.txt:2: the text is not UTF-8" in run("apply", "--text", write("b.txt", b"ok\ncaf\xe9"), status=1).stderr


def test_a_missing_extra_gives_the_install_command(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert (
        'pip install ".[text]"' in run("apply", "--text", write("a.txt", TEXT), "--spacy-model", "x", status=1).stderr
    )


def test_the_component_puts_spans_on_the_doc(spacy_model):
    import spacy
    from spacy.tokens import DocBin

    nlp = spacy.load(spacy_model)
    nlp.add_pipe("grew_srl")
    stored = DocBin(docs=[nlp("It rained.  Ann bought a boat and sold it.")]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert [(span._.verb.text, span.label_, span.text) for span in doc.spans["roles"]] == [
        ("bought", "Agent", "Ann"),
        ("bought", "Theme", "a boat"),
        ("sold", "Agent", "Ann"),
        ("sold", "Theme", "it"),
    ]
    assert list(nlp("").spans["roles"]) == []


@given(
    st.lists(st.sampled_from(["\n", "\n \n", " ", "Go on. ", "x" * 9000, "a sentence.\n" * 900]), max_size=10).map(
        "".join
    )
)
def test_paragraphs_are_bounded_and_lose_nothing(text):
    pieces = list(paragraphs_of_file(io.StringIO(text)))
    assert all(len(one.text) <= MAX_PIECE for one in pieces)
    assert all(text[one.offset :][: len(one.text)].split() == one.text.replace(MASK, " ").split() for one in pieces)
    assert all(one.line == text.count("\n", 0, one.offset) + 1 for one in pieces)
    assert "".join("".join(one.text for one in pieces).replace(MASK, " ").split()) == "".join(text.split())


def test_text_without_the_option_is_named(write):
    assert "a.txt:1: this is not CoNLL-U" in run("apply", write("a.txt", TEXT), status=1).stderr


def test_curly_apostrophes_read_like_straight_ones(spacy_model):
    plain = "Police didn't arrest him. I'll sell it. She doesn't like him."
    curly = plain.replace("'", "\u2019")
    first, second = (run("apply", "--text", "-", "--format", "tsv", stdin=text).stdout for text in (plain, curly))
    assert "\tTrue\t" in first
    assert second == first.replace("n't", "n\u2019t").replace("'ll", "\u2019ll")
