"""Counts and networks from a table of events."""

import csv
import gzip
import io
from collections import Counter
from datetime import datetime
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SAMPLE, run
from tiny import EVENTS

from grewpy_srl import Error, Report, write_report

ROWS = list(csv.reader(io.StringIO(EVENTS), delimiter="\t"))
PAID = {"doer_entity": "Ann", "predicate": "pay", "undergoer_entity": "Bob", "status": "asserted", "according_to": None}


@pytest.fixture
def events(write):
    return write("events.tsv", EVENTS)


def lines(*arguments, **how):
    return run("report", *arguments, **how).stdout.replace("\t", "|").splitlines()


def row(**cells):
    return PAID | cells


def test_statuses_are_counted_apart_and_only_events_count(events):
    assert lines(events) == [
        "doer|predicate|undergoer|status|count",
        "Ann Lind|buy|the mill|asserted|2",
        "'=Bob|sue|Ann Lind|asserted|1",
        "Ann Lind|buy|the mill|claimed|1",
        "Ann Lind|buy|the mill|denied|1",
        "Ann Lind|buy|the mill|open|1",
        "Café Ré|sue|Ann Lind|asserted|1",
        "|sell|the mill|claimed|1",
    ]
    assert "2 speech" in run("report", events).stderr


def test_whom_an_actor_criticised_by_month_and_who_says_so(events):
    assert lines(events, "--doer", "ann lind", "--predicate", "criticize", "--by", "month,source") == [
        "doer|predicate|undergoer|status|month|source|dated_by|count",
        "Ann Lind|criticise|Café Ré|claimed|2024-04|Eve|event|1",
        "Ann Lind|criticise|Eve|asserted|2024-06||document|1",
    ]


@pytest.mark.parametrize(
    ("options", "doers"),
    [
        ("--actor Café*", ["Café Ré"]),
        ("--actor eve --category all", ["Ann Lind"]),
        ("--undergoer *Lind", ["'=Bob", "Café Ré"]),
        ("--source Eve --status claimed,open", ["Ann Lind"]),
        ("--source Eve --predicate criticise --category event", []),
        ("--where outlet=herald --where source= --where month=2024-06 --status asserted", ["'=Bob", "Café Ré"]),
        ("--where negated=true", ["Ann Lind"]),
        ("--where doer=", [""]),
        ("--predicate sue --by doer_entity", ["'=Bob", "Café Ré"]),
    ],
)
def test_filters(events, options, doers):
    assert [line.split("|")[0] for line in lines(events, *options.split())[1:]] == doers


def test_a_name_that_is_nearly_right_is_told(events):
    assert "there is `Ann Lind`" in run("report", events, "--actor", "Lind").stderr
    assert "did you mean `buy`" in run("report", events, "--predicate", "buyy").stderr
    report = Report([row(), row(doer_entity="Ann Lind")]).select(doer="Ann")
    assert [one["doer"] for one in report.counts()] == ["Ann"]
    assert "does not take in `Ann Lind`" in "".join(report.notes)


def test_the_filter_that_leaves_no_row_is_named():
    report = Report([row(), row(doer_entity="Bob", predicate="sell")])
    assert not list(report.select(doer="Bob", predicate="sell").notes)
    assert not report.select(doer="Ann", predicate="sell").counts()
    assert "none of the 1 row(s) that pass the other filters has this predicate" in "".join(report.notes)


@pytest.mark.parametrize(
    ("own", "dates", "month", "year", "whose"),
    [
        ("2023-12-31T23:00", "either", "2023-12", "2023", "event"),
        ("2020-W01", "either", "2020-01", "2020", "event"),
        ("2019", "either", "2019", "2019", "event"),
        ("2019-Q2", "either", "2019-Q2", "2019", "event"),
        ("199X", "either", "199X", "199X", "event"),
        ("476.0", "either", "0476", "0476", "event"),
        ("45427", "either", "2024-05", "2024", "event"),
        ("soon", "either", "", "", ""),
        (None, "either", "2024-06", "2024", "document"),
        (None, "event", "", "", None),
        ("2019", "document", "2024-06", "2024", "document"),
    ],
)
def test_a_documents_date_never_passes_for_the_events(own, dates, month, year, whose):
    (counted,) = Report([row(date=own, doc_date="3 June 2024")], dates=dates).counts("month", "year")
    assert (counted["month"], counted["year"], counted.get("dated_by")) == (month, year, whose)


def test_dates_that_are_unclear_or_absent():
    rows = [row(date="03/04/2024"), row(date=None)]
    with pytest.raises(Error, match=r"(?s)<rows>:1: .*2024-03-04 or 2024-04-03.*--date-order"):
        Report(rows).counts("month")
    report = Report(rows, date_order="dmy")
    assert [one["month"] for one in report.counts("month")] == ["2024-04", ""]
    assert "1 of 2 row(s) have no date" in "".join(report.notes)
    assert Report([row(day="2021-02-03")], date_column="day").counts("year")[0]["year"] == "2021"
    with pytest.raises(Error, match="no year or month"):
        Report([row()]).counts("year")


def test_a_kept_column_comes_before_one_that_is_worked_out():
    (counted,) = Report([row(source="Herald", source_entity="Eve")]).counts("source", "source_entity")
    assert (counted["source"], counted["source_entity"], counted["status"]) == ("Herald", "Eve", "claimed")


def test_a_capital_counts_only_within_a_sentence_and_a_pronoun_is_no_actor():
    sentences = {"Police": "Police paid.", "Turkey": "So Turkey paid."} | dict.fromkeys(
        ["police", "turkey", "We", "US"]
    )
    counts = Report([row(doer_entity=name, sentence=text) for name, text in sentences.items()]).counts()
    assert {one["doer"]: one["count"] for one in counts} == {"police": 2, "Turkey": 1, "turkey": 1, "US": 1, "": 1}


def test_a_table_without_entities_or_categories(write):
    text = "predicate\tstatus\taccording_to\tdoer\tundergoer\npay\tasserted\t\tShe\tBob\npay\tasserted\the\tAnn\tit\n"
    assert lines(write("old.tsv", text), "--by", "source")[1:] == [
        "|pay|Bob|asserted||1",
        "Ann|pay||claimed|(unnamed)|1",
    ]
    assert "own words" in run("report", "old.tsv").stderr


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def by_pandas(write):
    pd.read_csv(io.StringIO(EVENTS), sep="\t").iloc[:, ::-1].drop(columns="sentence").to_csv("a.csv")
    return ["a.csv"]


def by_r(write):
    rows = [ROWS[0], *([str(number), *(cell or "NA" for cell in cells)] for number, cells in enumerate(ROWS[1:], 1))]
    text = as_text(rows, delimiter=" ", quoting=csv.QUOTE_ALL)
    return [write("a.txt", text.replace('"NA"', "NA").replace('"False"', "FALSE"))]


def by_excel_as_csv(write):
    text = as_text([["Checked"], [], *ROWS, [""] * len(ROWS[0])], delimiter=";")
    changes = {
        "2024-04;": "Apr-24;",
        "2024-05-02": "02.05.2024",
        "True": "TRUE",
        "_entity": " Entity",
        "denied": "Denied ",
        "'=": "=",
    }
    for ours, excels in changes.items():
        text = text.replace(ours, excels)
    return [write("a.csv", text.encode("cp1252")), "--encoding", "cp1252", "--date-order", "dmy"]


def by_excel(write):
    typed = {"2024-04": datetime(2024, 4, 1), "2024-05-02": datetime(2024, 5, 2), "True": True, "False": False}
    workbook = openpyxl.Workbook()
    for cells in ROWS:
        workbook.active.append([typed.get(cell, cell or None) for cell in cells])
    workbook.create_sheet("Notes").append(["to do"])
    workbook.save("a.xlsx")
    return ["a.xlsx"]


def in_parts(write):
    write("parts/a.tsv.gz", gzip.compress(as_text(ROWS[:4], delimiter="\t").encode("utf-16")))
    write("parts/b.csv", as_text([cells[::-1] for cells in ROWS[:1] + ROWS[4:]]))
    return ["parts"]


@pytest.mark.parametrize("save", [by_pandas, by_r, by_excel_as_csv, by_excel, in_parts])
def test_a_table_that_was_saved_again_gives_the_same_counts(write, save):
    options = "--category", "all", "--by", "month,source,negated,outlet"
    assert lines(*save(write), *options) == lines("-", *options, stdin=EVENTS)


def test_real_output_is_read_in_each_type_and_from_python(write):
    for name in ("a.tsv", "a.csv", "a.xlsx"):
        run("apply", SAMPLE, "--format", "events", "-o", name)
    counts = Report("a.tsv").counts("sent_id")
    assert len(counts) > 3
    assert Report(Path("a.csv")).counts("sent_id") == Report(["a.xlsx"]).counts("sent_id") == counts
    assert Report(pd.read_csv("a.csv")).counts("sent_id") == counts


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"denied", b"denyed", "a.tsv:5: `denyed` is no status\n  hint: did you mean `denied`"),
        (b"denied", b"", "a.tsv:5: the status is empty\n  hint: write one of"),
        (b"speech", b"talk", "a.tsv:9: `talk` is no category"),
        (b"\tsell\t", b"\t\t", "a.tsv:8: the row has no predicate"),
        (b"\tsell\t", b"\tsell\t\t", "a.tsv:8: the record has 20 cell(s), and the header 19"),
        (b"\tstatus", b"\tstate", "a.tsv:1: there is no column `status`"),
        (b"\toutlet", b"\tStatus", "a.tsv:1: several columns are called `status`"),
        ("é".encode(), b"\xe9", "a.tsv:7: the row is not UTF-8"),
        (EVENTS.encode(), b"", "a.tsv: this is empty"),
        (EVENTS.encode(), b'{"sent_id": 1}', "a.tsv: this is JSON"),
        (EVENTS.encode(), b"doer,predicate,undergoer,status,count\n", "a.tsv:1: these are counts"),
    ],
    ids=range(11),
)
def test_a_bad_table_is_refused_with_its_line(write, old, new, message):
    assert message in run("report", write("a.tsv", EVENTS.encode().replace(old, new)), "-o", "a.html", status=1).stderr
    assert not Path("a.html").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--by outlt", "did you mean `outlet`"),
        ("--status true", "no status"),
        ("-o a.pdf", ".gexf"),
        ("-o out/", ".gexf"),
        ("--by count", "of their own"),
        ("--where self=1", "no column `self`"),
        ("--by year -o a.html", "for counts"),
    ],
)
def test_bad_options(events, options, message):
    assert message in run("report", events, *options.split(), status=1).stderr


def test_a_row_with_too_many_actors_is_refused():
    crowd = "; ".join(f"A{number}" for number in range(400))
    with pytest.raises(Error, match="100,000 combinations"):
        Report([row(doer_entity=crowd, undergoer_entity=crowd)])


def test_the_network_has_what_is_asserted_unless_more_is_asked_for(events):
    run("report", events, "--category", "all", "-o", "a.gexf")
    edges = nx.read_gexf("a.gexf").edges(data=True)
    assert {(doer, undergoer): (data["weight"], data["predicates"]) for doer, undergoer, data in edges} == {
        ("Ann Lind", "the mill"): (2, "buy"),
        ("Ann Lind", "Eve"): (1, "criticise"),
        ("=Bob", "Ann Lind"): (1, "sue"),
        ("Café Ré", "Ann Lind"): (1, "sue"),
    }
    run("report", events, "--status", "asserted,denied", "-o", "a.gexf")
    parallel = nx.read_gexf("a.gexf")["Ann Lind"]["the mill"].values()
    assert {data["status"]: data["weight"] for data in parallel} == {"asserted": 2, "denied": 1}
    assert 'kind="denied"' in Path("a.gexf").read_text(encoding="utf-8")


def test_users_text_stays_text_and_counts_are_numbers(write):
    report = Report([row(doer_entity="=1+1", undergoer_entity='<a b="c">&\x1b\uffff')])
    write_report(report, "a.gexf"), write_report(report, "a.xlsx")
    assert list(nx.read_gexf("a.gexf")) == ["=1+1", '<a b="c">&\\x1b\ufffd']
    cells = openpyxl.load_workbook("a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in (cells[0], cells[-1])] == [("=1+1", "s"), (1, "n")]


@pytest.mark.parametrize("name", ["out.tsv", "out.csv.gz", "out.xlsx", "out.gexf", "out.html"])
def test_only_an_earlier_report_is_replaced(events, name):
    run("apply", SAMPLE, "--format", "events", "-o", name)
    assert "no earlier output" in run("report", events, "-o", name, status=1).stderr
    assert "would replace this input" in run("report", name, "-o", name, "--force", status=1).stderr
    run("report", events, "-o", name, "--force", "--doer", "nobody at all")
    run("report", events, "-o", name), run("report", events, "-o", name)


def test_a_terminal_gets_a_table(events, monkeypatch):
    monkeypatch.setattr("grewpy_srl.cli.common.to_terminal", lambda output: True)
    monkeypatch.setenv("NO_COLOR", "1")
    assert ["=Bob", "sue", "Ann", "Lind", "asserted", "1"] in [line.split() for line in lines(events)]


ACTORS = st.lists(st.sampled_from("ABC"), unique=True)
STATUSES, SOURCES = st.sampled_from(["asserted", "denied", "open"]), st.sampled_from([None, "he", "Eve"])


@settings(max_examples=40)
@given(st.lists(st.tuples(ACTORS, ACTORS, STATUSES, SOURCES)))
def test_counts_and_network_agree_on_what_is_asserted(drawn):
    report = Report(
        row(doer_entity="; ".join(a), undergoer_entity="; ".join(b), status=status, according_to=source)
        for a, b, status, source in drawn
    )
    expected = Counter((x, y) for a, b, *rest in drawn if rest == ["asserted", None] for x in a for y in b)
    counts = [one for one in report.counts() if one["status"] == "asserted" and one["doer"] and one["undergoer"]]
    assert {(one["doer"], one["undergoer"]): one["count"] for one in counts} == expected
    assert {(x, y): weight for x, y, weight in report.network().edges(data="weight")} == expected
