import datetime
import pickle
import subprocess
import sys

import pytest

from grewpy_srl import Error

spacy = pytest.importorskip("spacy", reason="needs the extra `text`")
Doc, DocBin = spacy.tokens.Doc, spacy.tokens.DocBin
NAMES = "Mary Ann Smith sold the New York Times to John Doe and left."


@pytest.fixture(scope="module")
def nlp(spacy_model):
    nlp = spacy.load(spacy_model)
    nlp.add_pipe("grew_srl")
    return nlp


def roles(doc):
    return [(span._.verb.text, span.label_, span.text) for span in doc.spans["roles"]]


@pytest.mark.parametrize(
    "text",
    [
        "Police didn\u2019t arrest him. She\u2019s sold Ann\u2019s car, and I\u2019ll buy it.",
        "The farmers sold  their\nland to the city and\nleft.\n",
        "Farmers sell land\nStorm destroys bridge",
        "Police ar-\nrested the mayor, whom voters re-elected. She double-checked it.",
        "POLICE ARRESTED THE MAYOR.",
        "She double-checked the figures.",
    ],
)
def test_the_component_agrees_with_plain_text_and_leaves_the_tokens_alone(nlp, labeller, spacy_model, text):
    sentences = labeller.label_text(text)
    expected = [(a.role or "", *a.characters) for s in sentences for p in s.predicates for a in p.arguments]
    doc = nlp(text)
    assert expected
    assert [(span.label_, span.start_char, span.end_char) for span in doc.spans["roles"]] == expected
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(text)]


def test_verbs_survive_joining_copying_and_saving(nlp):
    first, second = nlp("Ann bought a boat and sold it."), nlp(NAMES)
    joined = Doc.from_docs([first, second])
    assert roles(joined) == roles(first) + roles(second)
    for twin in (Doc(nlp.vocab).from_json(second.to_json()), second.copy(), pickle.loads(pickle.dumps(second))):
        assert roles(twin) == roles(second)


def test_tokens_can_be_merged_afterwards(nlp):
    expected, doc = roles(nlp(NAMES)), nlp(NAMES)
    merged = spacy.pipeline.functions.merge_entities(doc)
    assert merged[0].text == "Mary Ann Smith"
    (saved,) = DocBin().from_bytes(DocBin(docs=[merged]).to_bytes()).get_docs(nlp.vocab)
    assert roles(saved) == roles(merged) == expected


NEWS = "Nora Lind met Mr Haddad.\n\nShe thanked him."


def references(doc):
    return [(span.text, span.label_, span._.refers_to.text) for span in doc.spans["references"]]


def test_a_reference_leads_to_its_referent_after_saving_merging_and_joining(nlp, labeller):
    doc = nlp(NEWS)
    expected = [("She", "Nora Lind", "Nora Lind"), ("him", "Haddad", "Haddad")]
    (saved,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert references(doc) == references(saved) == expected
    assert doc._.references == saved._.references == labeller.label_text(NEWS)[1].references
    assert references(spacy.pipeline.functions.merge_entities(nlp(NEWS))) == expected
    joined = Doc.from_docs([doc, doc.copy()])
    assert [span._.refers_to.start for span in joined.spans["references"]] == [0, 4, len(doc), len(doc) + 4]
    with pytest.raises(Error, match="save with DocBin"):
        assert joined._.references
    assert len(nlp.get_pipe("grew_srl")(joined)._.references) >= 3


def test_dates_count_from_the_docs_own_date_or_else_the_components(nlp, spacy_model):
    def dates(pipeline, **user_data):
        doc = pipeline.make_doc("Ann left last month.")
        doc.user_data.update(user_data)
        (saved,) = DocBin().from_bytes(DocBin(docs=[pipeline(doc)]).to_bytes()).get_docs(nlp.vocab)
        assert [(one.text, one.value) for one in saved._.dates] == [
            (one.text, one.label_) for one in saved.spans["dates"]
        ]
        return [one.value for one in saved._.dates]

    dated = spacy.load(spacy_model)
    dated.add_pipe("grew_srl", config={"date": "2020-01-10"})
    assert (dates(nlp), dates(dated), dates(dated, date=datetime.date(2024, 5, 15))) == ([], ["2019-12"], ["2024-04"])
    with pytest.warns(UserWarning, match="not clear"):
        assert dates(dated, date="03/04/2021") == []


def test_another_components_group_is_left_alone(nlp):
    doc = nlp.make_doc(NEWS)
    doc.spans["references"] = [doc[:1]]
    with pytest.warns(UserWarning, match="is taken"):
        doc = nlp(doc)
    assert [span.text for span in doc.spans["references"]] == ["Nora"]
    assert [one.text for one in doc._.references] == ["She", "him"]


def test_a_doc_that_version_0_1_saved_keeps_its_verbs(nlp):
    doc = nlp.make_doc("Ann left.")
    assert spacy.tokens.Span(doc, 0, 1, "Theme", span_id="1")._.verb.text == "left"


@pytest.mark.filterwarnings("ignore:.*W108")
def test_a_pipeline_without_attribute_ruler_is_told_so(nlp):
    with nlp.select_pipes(disable="attribute_ruler"), pytest.raises(Error, match="keep attribute_ruler"):
        nlp("Ann sold the car.")


def test_a_parse_from_elsewhere_is_used_as_it_is():
    nlp = spacy.blank("en")
    nlp.add_pipe("grew_srl")
    tree = {"heads": [1, 1], "deps": ["nsubj", "ROOT"], "tags": ["NNP", "VBD"], "lemmas": ["Ann", "leave"]}
    assert roles(nlp(Doc(nlp.vocab, ["ANN", "LEFT"], **tree))) == [("LEFT", "Theme", "ANN")]
    with pytest.raises(Error, match="no parse"):
        nlp("Ann left.")


def test_clean_text_is_parsed_once_and_a_users_component_sees_the_rest(spacy_model):
    seen = []

    @spacy.Language.component("slang")
    def slang(doc):
        seen.append(doc.text)
        for token in doc:
            token.lemma_ = "sell" if token.lower_ == "flogged" else token.lemma_
        return doc

    nlp = spacy.load(spacy_model)
    nlp.add_pipe("slang"), nlp.add_pipe("grew_srl")
    text = "\u201cAnn flogged the car,\u201d he said.\n\nBob flog-\nged the boat."
    assert [one.lemma for one in nlp(text)._.predicates] == ["sell", "say", "sell"]
    assert seen == [text, "Bob flogged the boat."]


def test_a_saved_pipeline_gives_the_same_arguments(nlp, tmp_path):
    text = "A state-\nowned firm ar-\nrested the mayor."
    nlp("stateowned")
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded(text)._.predicates == nlp(text)._.predicates
    assert "A state-owned firm" in [one.text for one in loaded(text)._.predicates[-1].arguments]


NEIGHBOUR = """
import multiprocessing, sys, warnings, spacy
from spacy.tokens import Doc, Span

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.load("en_core_web_sm")
    assert not Span.has_extension("verb") and not Doc.has_extension("predicates")
    assert "grewpy_srl.engine" not in sys.modules
    Span.set_extension("predicate", default="mine")
    with warnings.catch_warnings(record=True) as said:
        nlp.add_pipe("grew_srl")
    assert "is taken" in str(said[0].message)
    docs = list(nlp.pipe(["Ann sold it.", "Bob left."], n_process=2, batch_size=1))
    print([(span._.verb.text, span._.predicate) for doc in docs for span in doc.spans["predicates"]])
"""


def test_spacy_is_as_it_was_until_the_component_is_added_and_its_processes_can_be_spawned(spacy_model, write):
    result = subprocess.run(
        [sys.executable, write("program.py", NEIGHBOUR)], capture_output=True, text=True, timeout=200
    )
    assert result.stdout == "[('sold', 'mine'), ('left', 'mine')]\n", result.stderr
