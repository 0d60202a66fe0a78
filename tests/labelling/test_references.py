"""Who is meant: what holds for any document. The samples beside the rules test each kind of reference."""

import csv
import io
import json
import random
from itertools import chain, islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import judged, run, tree

from grewpy_srl import Corpus, Document, Error, Labeller, Workers
from grewpy_srl.graph.blocks import split_string
from grewpy_srl.labelling.jobs import Output, apply

NORA = "nsubj(Nora/NNP flat(Lind/NNP)) opened/open/VBD obj(det(the/DT) fair/NN)"
PETER = "nsubj(Peter/NNP flat(Holm/NNP)) bought/buy/VBD obj(det(a/DT) boat/NN)"
SHE = "nsubj(She/PRP) praised/praise/VBD obj(him/he/PRP)"
LIND = "nsubj(Lind/NNP) sold/sell/VBD obj(it/PRP)"
THEY = "nsubj(They/PRP) left/leave/VBD"


def document(name, *notations):
    return f"# newdoc id = {name}\n" + "".join(tree(one, f"{name}.{n}") for n, one in enumerate(notations))


def referents(sentences):
    return [(one.text, one.refers_to.text) for sentence in sentences for one in sentence.references]


def entities(*arguments, **options):
    rows = csv.DictReader(io.StringIO(run("apply", "--format", "events", *arguments, **options).stdout), delimiter="\t")
    return [(row["doer_entity"], row["undergoer_entity"]) for row in rows]


def test_a_reference_in_json_lines(labeller):
    last = labeller.label_string(document("a", NORA, SHE))[-1].to_dict()
    (reference,) = last["references"]
    assert reference.pop("source").startswith("discourse.references.")
    assert reference == {
        **{"head": 1, "span": [1, 1], "text": "She"},
        "refers_to": {"sent_id": "a.0", "head": 1, "span": [1, 2], "text": "Nora Lind"},
    }


def test_an_open_pronoun_has_no_entity_and_other_phrases_stand_for_themselves():
    assert entities("-", stdin=document("a", NORA, SHE)) == [("Nora Lind", "the fair"), ("Nora Lind", "")]


def test_sentences_without_newdoc_and_separate_lines_stand_alone(labeller, spacy_model):
    assert referents(labeller.label_string(tree(NORA) + tree(SHE))) == []
    posts = "Nora Lind opened the fair.\nShe praised the farmers."
    assert referents(labeller.label_text(posts)) == [("She", "Nora Lind")]
    assert referents(Labeller(lines="separate").label_text(posts)) == []


DOCUMENTS = st.lists(st.lists(st.sampled_from([NORA, PETER, SHE, LIND, THEY]), min_size=1, max_size=6), max_size=3)


@settings(max_examples=30)
@given(DOCUMENTS)
def test_a_document_reads_the_same_in_any_corpus_and_no_reference_leads_to_a_pronoun(labeller, documents):
    texts = [document(f"d{number}", *own) for number, own in enumerate(documents)]
    together = labeller.label_string("".join(texts))
    assert [one.to_dict() for one in together] == [
        one.to_dict() for text in texts for one in labeller.label_string(text)
    ]
    for sentence in together:
        for reference in sentence.references:
            assert reference.refers_to.sent_id.startswith(f"{sentence.doc}.")
            assert reference.refers_to.text.lower() not in ("she", "him", "it", "they")


def test_a_long_document_gives_the_same_bytes_in_pieces_and_with_jobs(write, labeller, monkeypatch):
    notations = random.Random(1).choices([NORA, PETER, SHE, LIND, THEY], k=80)
    corpus = Corpus(write("a.conllu", document("long", *notations) + document("short", SHE)))
    whole = "".join(apply(labeller, corpus, Output("jsonl")))
    assert sum(len(json.loads(line)["references"]) for line in whole.splitlines()) > 30
    monkeypatch.setattr("grewpy_srl.corpus.workers._BATCH_CHARACTERS", 1000)
    for jobs in (1, 2):
        assert "".join(apply(labeller, corpus, Output("jsonl"), Workers(jobs))) == whole


@pytest.mark.parametrize(("between", "found"), [(450, [("Lind", "Nora Lind")]), (550, [])])
def test_an_endless_document_streams_and_its_oldest_names_are_forgotten(labeller, between, found):
    def trees():
        others = (f"Holm{number}/NNP" for number in range(between))
        for notation in chain([NORA], others, repeat("Lind/NNP")):
            (block,) = split_string(tree(notation))
            block.opens = ""
            yield block

    assert referents(islice(labeller.label_document(Document("book", trees())), between + 2)) == found


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.csv", 'name,write\n"nora  lind","Lind, Nora"\n'),
        ("a.tsv", "Nora Lind\tLind, Nora\n\nX\tY\n"),
        ("a.txt", "name;write\nNora Lind;Lind, Nora"),
    ],
)
def test_aliases_name_an_entity_in_all_documents(write, name, table):
    corpus = document("a", NORA, SHE) + document("b", NORA)
    assert {doer for doer, _ in entities("-", "--aliases", write(name, table), stdin=corpus)} == {"Lind, Nora"}


@pytest.mark.parametrize(
    ("table", "said"), [("a\tb\nc\n", "a.tsv:2: the row has 1 cell"), ("a\tb\nA\tc\n", "a.tsv:2: `A` is `c` here")]
)
def test_a_bad_table_of_aliases_is_named(write, table, said):
    with pytest.raises(Error, match=said):
        Labeller(aliases=write("a.tsv", table))


def test_a_sieve_that_fails_spoils_only_its_paragraph(write):
    rules = write(
        "a.grs",
        "package discourse { package references { rule r { pattern { A [Asked] } commands { A.X = A.Absent } } } }",
    )
    command = "apply", write("a.conllu", document("a", NORA, SHE)), "--extra-rules", rules, "--format", "jsonl"
    assert "discourse.references.r" in run(*command, status=1).stderr
    assert run(*command, "--on-error", "keep").stdout.count("\n") == 2


def test_the_scores_do_not_drop(reference, spacy_model, tmp_path):
    gold = reference / "data/documents/gum-dev.jsonl"
    run("apply", "--text", gold, "-j1", "-o", tmp_path / "out.jsonl")
    table = judged(reference, "score-documents", gold, "--predicted", tmp_path / "out.jsonl")
    floors = {"pronouns": (84.7, 64.8), "names": (74, 30.4)}
    assert all(table[row]["precision"] >= p and table[row]["recall"] >= r for row, (p, r) in floors.items()), table


@pytest.mark.parametrize("title", ["Republican/NNP", "Senator/NNP", "spokesman/NN", "compound(Miss/NNP) Norway/NNP"])
def test_an_entity_is_named_without_its_titles(title):
    sentence = tree(f"nsubj(compound({title}) compound(Anna/NNP) Berg/NNP) sang/sing/VBD")
    assert entities("-", stdin=sentence) == [("Anna Berg", "")]


def test_a_name_in_capitals_gives_way_to_its_usual_spelling():
    text = document("a", "nsubj(NORVIK/NNP) grew/grow/VBD", "nsubj(Norvik/NNP) shrank/shrink/VBD")
    assert entities("-", stdin=text)[-1] == ("", "Norvik")
