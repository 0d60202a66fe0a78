import pickle

import pytest

from grewpy_srl import Error
from grewpy_srl.graph import Block
from grewpy_srl.text.parser import Parser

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
    sentences = map(labeller.label, Parser(spacy_model).parse(Block(text)))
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
