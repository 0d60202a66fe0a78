"""Documents in records, the table of events, and the notebook's ways in."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import GIVE, SAMPLE, run, tree

from grewpy_srl import Corpus, Error, Labeller
from grewpy_srl.text.documents import Documents
from grewpy_srl.text.markup import MASK
from grewpy_srl.text.protocol import Token

TEXTS = {"a 1": 'Ann bought the mill, "at last".\n\nBob may sell it.', "b": "Café owners sold the land."}


def read(path, **options):
    found = {}
    for document in Documents(path, **options):
        for one in document:
            if one.fault:
                raise one.fault
            found[document.id] = found.get(document.id, "") + one.text.replace(MASK, "")
    return found


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def events(*arguments, **options):
    return list(
        csv.DictReader(io.StringIO(run("apply", "--format", "events", *arguments, **options).stdout), delimiter="\t")
    )


def workbook(*sheets):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def r_table(delimiter):
    """What R's write.table makes: a name for each row, and a backslash before a quotation mark."""
    rows = [ROWS[0], *((str(number), *row) for number, row in enumerate(ROWS[1:], 1))]
    return "".join(delimiter.join('"' + cell.replace('"', '\\"') + '"' for cell in row) + "\n" for row in rows)


ROWS = [("id", "text"), *TEXTS.items()]
RECORDS = [{"id": name, "text": text} for name, text in TEXTS.items()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table(ROWS)),
        ("a.CSV", "\ufeff" + table([("ID", " Text "), *ROWS[1:]], delimiter=";", quoting=csv.QUOTE_ALL)),
        ("a.csv", "sep=;\n" + table(ROWS, delimiter=";")),
        ("a.csv", table([("News of May", ""), ("", ""), *ROWS, ("", "")])),
        ("a.csv", table([(text, "x", name) for name, text in ROWS]).replace("\n\n", "\r\n\r\n")),
        ("a.tsv", table(ROWS, delimiter="\t")),
        ("a.csv", table(ROWS).replace("\r\n", "\r\r\n")),
        ("a.csv", table([("", *ROWS[0]), *((n, *row) for n, row in enumerate(ROWS[1:]))])),
        ("a.txt", table(ROWS, delimiter="\t").encode("utf-16")),
        ("a.txt", table(ROWS)),
        *(("a" + ending, r_table(delimiter)) for ending, delimiter in [(".txt", " "), (".tsv", "\t"), (".csv", ",")]),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps([*RECORDS, {"id": "c", "text": float("nan")}], indent=2)),
        ("a.txt", "\n".join(map(json.dumps, [*RECORDS, {"id": float("nan"), "text": float("nan")}]))),
        ("a.xlsx", workbook([["News of May"], [], *ROWS], [["Notes"], ["none"]])),
        ("a.jsonl", "\n\n".join(json.dumps({"Id": name, "TEXT": text}) for name, text in TEXTS.items())),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_records_as_they_are_saved(write, name, content):
    assert read(write(name, content)) == TEXTS


@given(st.lists(st.text('AB ,;"\t\n\\', max_size=12), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_comes_back_from_a_table(tmp_path_factory, texts, delimiter):
    # In TSV, a cell whose every line is a whole row is taken for those rows.
    assume(delimiter != "\t" or not any("\n" in text and "\t" in text for text in texts))
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(table([("text", "n"), *((text, "1") for text in texts)], delimiter=delimiter), newline="")
    for document in Documents(path):
        assert all(texts[int(document.id) - 1].startswith(one.text, one.offset) for one in document)
    expected = {str(number): "".join(text.split()) for number, text in enumerate(texts, 1) if text.strip()}
    assert {name: "".join(text.split()) for name, text in read(path).items()} == expected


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
        ("a.csv", "id,text\n1,x".encode("utf-16")[:-1], {}, "--encoding"),
        ("a.csv", "n,kind,body\n1,text,x\n2,photo,y", {}, "a.csv:1: there is no column `text`; the columns are `n`"),
        ("a.csv", ",kind,body\n1,text,x", {}, "a.csv:1: there is no column `text`"),
        ("a.txt", "url\tbody\n1\tAnn left.\n2\tBob left.", {}, "there is no column `text`"),
        ("a.xlsx", "id,text", {}, "no workbook"),
        ("a.docx", "PK", {}, "a .docx file cannot be read"),
        ("a.csv", "text\nx", {"encoding": "klingon"}, "no encoding `klingon`"),
        ("a.jsonl", '{"body": "x"}', {}, "the columns are `body`"),
        ("a.jsonl", '{"text": "x"}\n{"text": 3}', {}, "a.jsonl:2: `text` is not a string"),
        ("a.json", '[\n{"text": "x"},\n{"text": }]', {}, "a.json:3: this is not JSON"),
        ("a.json", '{"text": {"0": "x"}}', {}, 'orient="records"'),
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


def test_a_stray_quotation_mark_swallows_no_rows(write):
    texts = {"1": '"We will win', "2": "Ann left.", "3": 'Bob said no."', "4": '"Go'}
    assert read(write("a.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in texts.items()))) == texts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "n,text\nx,A\n,\n\nx,C\n,\n"),
        ("a.csv", "text\nA\n\nC\n\n"),
        ("a.json", '[{"text": "A"}, {"text": null}, {"text": "C"}]'),
        ("a.xlsx", workbook([["text"], ["A"], [], ["C"]])),
    ],
    ids=range(4),
)
def test_an_empty_record_keeps_its_number_and_is_reported(write, name, content):
    documents = Documents(write(name, content))
    assert [(one.id, [part.text for part in one]) for one in list(documents)] == [("1", ["A"]), ("2", []), ("3", ["C"])]
    assert [note.split(": ")[1] for note in documents.notes] == ["the record has no text"]


@pytest.mark.parametrize(
    "text",
    [
        "Images, text, and video\nwere lost, she said, in the fire.",
        "text\nAnn left, and Bob came.",
        "Ann:\tHello.\nBob:\tHi.",
    ],
)
def test_prose_is_not_taken_for_a_table(write, text):
    assert read(write("a.txt", text)) == {"a.txt": text}


def test_what_was_skipped_or_repeated_is_said(write, spacy_model):
    write("in/a.txt", "Ann left."), write("in/b.csv", table([*ROWS, ROWS[1]])), write("in/empty.txt", "")
    said = run("apply", "--text", "in").stderr
    assert "skipped 1 .csv file(s)" in said
    assert "empty.txt: the file has no text" in said
    assert "b.csv:6: the ID `a 1` is repeated" in run("apply", "--text", "in/b.csv", "--adapt").stderr
    assert "no document was found" in run("apply", "--text", write("c.csv", "id,text\n")).stderr


def test_a_hidden_folder_does_not_decide_what_is_read(write):
    write("in/.notes/a.txt", "Go."), write("in/b.csv", table(ROWS))
    assert read("in") == TEXTS


def test_a_table_can_be_piped_in(spacy_model):
    assert {row["doc"] for row in events("--text", "-", stdin=table(ROWS))} == set(TEXTS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b"id,text\n1,caf\xe9\n2,Bob left.\n"),
        ("a.jsonl", b'{"text": "caf\xe9"}\n{"text": "Bob left."}'),
        ("a.jsonl", b'{"text": "Ann left \\ud83d"}\n{"text": "Bob left."}'),
        ("a.json", b'[{"id": "\\ud83d", "text": "Ann left."}, {"text": "Bob left."}]'),
    ],
)
def test_a_bad_character_spoils_only_its_record(write, spacy_model, name, content):
    assert "not UTF-8" in run("apply", "--text", write(name, content), status=1).stderr
    assert [row["doc"] for row in events("--text", name, "--on-error", "keep")] == ["2"]


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        *(
            (cell, "2024-05-15")
            for cell in ["2024-05-15T23:30:00-05:00", "15/05/2024", "5/15/24", "15.05.2024", "20240515"]
        ),
        *(
            (cell, "2024-05-15")
            for cell in ["Wed, 15 May 2024 10:00:00 EST", "May 15th, 2024", "45427", "1715774400000"]
        ),
        *[("2024-03-04", "2024-03-04"), ("2024/03/04", "2024-03-04"), ("May 2024", "2024-05"), ("2024", "2024")],
        *[("03/04/2021", None), ("May 15", None), ("soon", None), ("NA", None)],
    ],
)
def test_dates_as_they_are_spelled(write, cell, date):
    documents = Documents(write("a.csv", table([("Date", "text"), (cell, "Go.")])))
    assert [one.date for one in documents] == [date]
    assert bool(list(documents.notes)) == (date is None and cell != "NA")


def test_the_order_of_a_date_is_not_guessed(write):
    path = write("a.csv", "day,text\n03/04/2021,Go.\n2021-03-04,Go.\n,Go.")
    documents = Documents(path, date_column="day")
    assert next(iter(documents)).date is None
    assert "--date-order" in next(iter(documents.notes))
    dates = [one.date for one in Documents(path, date_column="day", date_order="dmy", date="2020-01-01")]
    assert dates == ["2021-04-03", "2021-03-04", "2020-01-01"]


def test_python_callers_get_documents_whose_sentences_wait_for_them(write, labeller, spacy_model):
    write("a.csv", "id,date,paper,text\na,2024-05-15,Post,Ann left. Bob came.\nb,,,\n"), write("b.txt", "Go.\n\nStop.")
    documents = list(labeller.label_documents(Documents(["a.csv", "b.txt"], keep_columns=["paper"])))
    assert [(one.id, one.date, dict(one.columns), len(list(one))) for one in documents] == [
        ("a", "2024-05-15", {"paper": "Post"}, 2),
        ("b", None, {"paper": ""}, 0),
        ("b.txt", None, {}, 2),
    ]


def test_trees_are_grouped_at_newdoc(write, labeller):
    text = tree(GIVE) * 2 + "# newdoc id = a\n# date = 2024-05-15\n" + tree(GIVE) * 2 + "# newdoc\n" + tree(GIVE) * 3
    documents = list(labeller.label_documents(Corpus(write("a.conllu", text))))
    assert [(one.id, one.date, len(list(one))) for one in documents] == [(None, None, 1)] * 2 + [
        ("a", "2024-05-15", 2),
        (None, None, 3),
    ]


def test_columns_are_carried_into_the_table(write, spacy_model):
    path = write("a.csv", "Paper,status,text\n=Post,draft,Ann left.")
    (row,) = events("--text", path, "--keep-columns", "paper, status")
    assert list(row.items())[-2:] == [("paper", "'=Post"), ("doc_status", "draft")]
    assert (
        "no column `url`"
        in run("apply", "--text", path, "--format", "events", "--keep-columns", "url", status=1).stderr
    )


def test_another_parser_can_fill_the_protocol():
    class TwoWords:
        language, vocabulary, fingerprint = "en", (), "1"

        def parse(self, texts):
            for text in texts:
                gap = text.index(" ")
                yield [
                    [
                        Token(0, gap, "x", "PROPN", "NNP", "", 2, "nsubj"),
                        Token(gap + 1, len(text), "leave", "VERB", "VBD", "", 0, "root"),
                    ]
                ]

    (row,) = Labeller(spacy_model=TwoWords()).events("<b>Ann</b> left")
    assert (row["predicate"], row["sentence"]) == ("leave", "Ann left")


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
    row = events(SAMPLE)[0]
    assert list(row)[20:] == [
        *("recipient", "content", "doer_entity", "undergoer_entity", "recipient_entity", "source_entity"),
        *("date", "modality", "category", "parent_id"),
    ]
    assert {name: cell for name, cell in row.items() if cell} == {
        **{"file": str(SAMPLE), "sent_id": "passive", "predicate_id": "4", "predicate": "give", "kind": "verb"},
        **{"sense": "give.01", "class": "give-13.1-1", "status": "asserted", "negated": "False", "category": "event"},
        **{"undergoer": "The book", "undergoer_head": "book", "undergoer_entity": "The book"},
        **{"recipient": "Ann", "recipient_entity": "Ann"},
        **{"time": "yesterday", "sentence": "The book was given to Ann yesterday."},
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
