"""Documents in records, the table of events, and the notebook's ways in."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GIVE, SAMPLE, run, tree

from grewpy_srl import Error, Labeller
from grewpy_srl.text.documents import Documents

TEXTS = {"a 1": 'Ann bought the mill, "at last".\n\nBob may sell it.', "b": "Café owners sold the land."}


def read(path, **options):
    found = {}
    for one in Documents(path, **options):
        if one.fault:
            raise one.fault
        found[one.document] = found.get(one.document, "") + one.text.replace(" \n", "\n")
    return found


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def events(*arguments, **options):
    return list(
        csv.DictReader(io.StringIO(run("apply", "--format", "events", *arguments, **options).stdout), delimiter="\t")
    )


ROWS = [("id", "text"), *TEXTS.items()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table(ROWS)),
        ("a.CSV", "\ufeff" + table([("ID", " Text "), *ROWS[1:]], delimiter=";", quoting=csv.QUOTE_ALL)),
        ("a.csv", "sep=;\n" + table(ROWS, delimiter=";")),
        ("a.csv", table([("News of May", ""), ("", ""), *ROWS, ("", "")])),
        ("a.csv", table([(text, "x", name) for name, text in ROWS]).replace("\n\n", "\r\n\r\n")),
        ("a.tsv", table(ROWS, delimiter="\t")),
        ("a.jsonl", "\n\n".join(json.dumps({"Id": name, "TEXT": text}) for name, text in TEXTS.items())),
    ],
)
def test_records_as_they_are_saved(write, name, content):
    assert read(write(name, content)) == TEXTS


@given(st.lists(st.text('ab ,;"\t\n', min_size=1).filter(str.strip), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_comes_back_from_a_table(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(table([("text", "n"), *((text, "1") for text in texts)], delimiter=delimiter), newline="")
    for paragraph in Documents(path):
        assert texts[int(paragraph.document) - 1].startswith(paragraph.text, paragraph.offset)
    assert ["".join(text.split()) for text in read(path).values()] == ["".join(text.split()) for text in texts]


def test_a_quoted_cell_may_hold_a_tab_before_a_quotation_mark(write):
    assert read(write("a.tsv", 'id\ttext\n7\t"Go\t"";"\n')) == {"7": 'Go\t";'}


def test_a_scrapers_tsv_keeps_its_quotation_marks(write):
    assert read(write("a.tsv", 'text\tid\n"No," she said.\t7\n')) == {"7": '"No," she said.'}


def test_columns_and_the_encoding_can_be_named(write):
    path = write("a.csv", table([("url", "body"), *TEXTS.items()]).encode("cp1252"))
    assert read(path, text_column="body", id_column="url", encoding="cp1252") == TEXTS
    assert list(read(path, text_column="body", encoding="cp1252")) == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "content", "options", "said"),
    [
        ("a.csv", "url;body\n1;x", {}, "a.csv:1: there is no column `text`; the columns are `url`, `body`"),
        ("a.csv", "text\nx", {"id_column": "url"}, "no column `url`"),
        ("a.csv", "Text,TEXT\nx,y", {}, "several columns"),
        ("a.csv", "id,text\n1,Yes, she left", {}, "a.csv:2: the record has 3 cell"),
        ("a.csv", 'id,text\n1,"open\n2,x', {}, "a.csv:2: cannot read the record"),
        ("a.csv", "id,text\n1,Café".encode("cp1252"), {}, "--encoding"),
        ("a.csv", "id,text\n1,x".encode("utf-16"), {}, "--encoding"),
        ("a.csv", "text\nx", {"encoding": "klingon"}, "no encoding `klingon`"),
        ("a.jsonl", '{"body": "x"}', {}, "the columns are `body`"),
        ("a.jsonl", '{"text": "x"}\n{"text": 3}', {}, "a.jsonl:2: `text` is not a string"),
        ("a.json", '[\n{"text": "x"}]', {}, "one object on each line"),
    ],
)
def test_a_bad_file_is_named(write, name, content, options, said):
    with pytest.raises(Error, match=said):
        read(write(name, content), **options)


def test_a_folder_gives_its_records_if_it_has_no_plain_text_or_a_column_is_named(write):
    write("in/a.csv", table(ROWS))
    assert read("in") == TEXTS
    write("in/b.txt", "Go.")
    assert (list(read("in")), read("in", text_column="text")) == (["in/b.txt"], TEXTS)


def test_the_id_is_in_every_format_and_offsets_count_from_the_document(write, spacy_model):
    command = "apply", "--text", write("a.csv", table(ROWS)), "--format"
    for sentence in map(json.loads, run(*command, "jsonl").stdout.splitlines()):
        (predicate,) = sentence["predicates"]
        for one in (predicate, *predicate["arguments"]):
            assert TEXTS[sentence["doc"]][one["start_char"] : one["end_char"]] == one["text"]
    assert {row["doc"] for row in csv.DictReader(io.StringIO(run(*command, "tsv").stdout), delimiter="\t")} == set(
        TEXTS
    )
    assert "[a_1-2-1]" in run(*command, "pretty").stdout
    direct, via_trees = events("--text", "a.csv"), events("-", stdin=run(*command, "conllu").stdout)
    assert [row | {"file": "a.csv"} for row in via_trees] == direct
    assert [(row["doc"], row["doer"], row["predicate"], row["undergoer"]) for row in direct] == [
        ("a 1", "Ann", "buy", "the mill"),
        ("a 1", "Bob", "sell", "it"),
        ("b", "Café owners", "sell", "the land"),
    ]


def test_a_bad_record_can_be_passed_over_by_several_jobs(write, spacy_model):
    command = "apply", "--text", write("a.csv", "id,text\n1,Ann left.\n2,No, no\n3,Bob left.\n"), "--format", "events"
    assert "a.csv:3" in run(*command, status=1).stderr
    result = run(*command, "--on-error", "keep", "--jobs", "2")
    assert [line.split("\t")[1] for line in result.stdout.splitlines()] == ["doc", "1", "3"]


def test_a_row_of_events():
    assert events(SAMPLE)[0] == {
        **{
            "file": str(SAMPLE),
            "doc": "",
            "sent_id": "passive",
            "predicate_id": "4",
            "predicate": "give",
            "kind": "verb",
        },
        **{
            "sense": "give.01",
            "class": "give-13.1-1",
            "status": "asserted",
            "negated": "False",
            "cue": "",
            "according_to": "",
        },
        **{
            "doer": "",
            "doer_head": "",
            "undergoer": "The book",
            "undergoer_head": "book",
            "others": "Recipient: to Ann",
        },
        **{"time": "yesterday", "place": "", "sentence": "The book was given to Ann yesterday."},
    }


def test_cells_stay_text_in_a_spreadsheet():
    (row,) = events("-", stdin="# newdoc id = @x\n" + tree(GIVE.replace("Ann", '"=1+1"')))
    assert (row["doc"], row["doer"], row["sentence"][:5]) == ("'@x", "'=1+1", "'=1+1")


def test_events_go_into_a_data_frame(labeller, spacy_model):
    pandas, spacy = pytest.importorskip("pandas"), pytest.importorskip("spacy")
    frame = pandas.DataFrame(labeller.events(TEXTS))
    assert (list(frame.doc), list(frame.doer)) == (["a 1", "a 1", "b"], ["Ann", "Bob", "Café owners"])
    assert pandas.DataFrame(labeller.events(pandas.Series(TEXTS | {"c": None}))).equals(frame)
    docs = spacy.load(spacy_model).pipe(["Ann sold it.", "Bob sold it."])
    for texts in (docs, ["Ann sold it.", "Bob sold it."]):
        assert [(row["doc"], row["doer"]) for row in labeller.events(texts)] == [("1", "Ann"), ("2", "Bob")]


def test_a_labeller_takes_a_string_words_and_a_doc(labeller, spacy_model):
    doc = pytest.importorskip("spacy").load(spacy_model)("Ann sold the mill.")
    for sentence in (doc.text, ["Ann", "sold", "the", "mill", "."], doc, doc[:]):
        assert [one.text for one in labeller.label(sentence).predicates[0].arguments] == ["Ann", "the mill"]
    assert len(labeller.label_text("Ann left. Bob stayed.")) == 2
    with pytest.raises(ValueError, match="label_text"):
        labeller.label("Ann left. Bob stayed.")


def test_the_components_results_survive_a_docbin(spacy_model):
    spacy = pytest.importorskip("spacy")
    options = {"labels": "propbank", "meaning": True}
    (nlp := spacy.load(spacy_model)).add_pipe("grew_srl", config={"options": options})
    text = "Nobody signed. Ann and Bob sold the mill today."
    (doc,) = spacy.tokens.DocBin().from_bytes(spacy.tokens.DocBin(docs=[nlp(text)]).to_bytes()).get_docs(nlp.vocab)
    assert doc._.predicates == [one for sentence in Labeller(**options).label_text(text) for one in sentence.predicates]
    assert [span._.predicate.negated for span in doc.spans["roles"]] == [True, False, False]


def test_a_sentence_shows_in_colour_and_its_words_stay_text(labeller):
    page = labeller.label_string(tree(GIVE.replace("Ann", '"<script>"')))[0]._repr_html_()
    assert "<script>" not in page
    assert "&lt;script&gt; <small><b>Agent</b>" in page
