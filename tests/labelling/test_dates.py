"""Dates in documents, and the calendar. The samples beside the rules have a sentence for each kind of expression."""

import json
import subprocess
import sys
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run, tree

from grewpy_srl import Labeller
from grewpy_srl.labelling.discourse.calendar import UNITS, Period

DAYS = st.dates(date(30, 1, 1), date(9970, 1, 1))
LAST_YEAR = "nsubj(Ann/NNP) left/leave/VBD obl:tmod(amod(last/JJ) year/NN)"
LAST_MONTH = LAST_YEAR.replace("year", "month")
NEXT_YEAR = "nsubj(Ann/NNP) left/leave/VBD obl:tmod(det(the/DT) amod(following/follow/VBG) year/NN)"
DATELINE = "Oslo/NNP punct(,/,) appos(nummod(14/CD) May/NNP nummod(2020/CD))"


def left(preposition, word, tag="NNP"):
    return f"nsubj(Ann/NNP) left/leave/VBD obl(case({preposition}/IN) {word}/{tag})"


def document(day, *trees):
    return "# newdoc\n" + (f"# date = {day}\n" if day else "") + "".join(map(tree, trees))


def values(labeller, text):
    return [[one.value for one in sentence.dates] for sentence in labeller.label_string(text)]


@given(DAYS)
def test_periods_are_spelled_as_iso_8601_does(day):
    spelled = [str(Period.around(day, unit)) for unit in UNITS]
    year, week, _ = day.isocalendar()
    text = day.isoformat()
    assert spelled == [text[:4], f"{text[:4]}-Q{(day.month - 1) // 3 + 1}", text[:7], f"{year:04}-W{week:02}", text]


@given(DAYS, st.sampled_from(UNITS), st.integers(-20, 20))
def test_a_shift_passes_that_many_periods_and_can_be_undone(day, unit, count):
    period = Period.around(day, unit)
    other = period.shifted(count, unit)
    first, last = sorted([period.start, other.start])
    passed = {Period.around(first + timedelta(days), unit) for days in range((last - first).days + 1)}
    assert len(passed) == abs(count) + 1
    assert (other.start < period.start) == (count < 0)
    assert other.shifted(-count, unit) == period


@given(DAYS, st.sampled_from(["past", "before", "future", "after"]), st.data())
def test_an_occurrence_is_the_first_that_a_walk_through_the_days_meets(day, toward, data):
    named = data.draw(st.dates(date(2001, 1, 1), date(2001, 12, 31)))
    fields, fits = data.draw(
        st.sampled_from(
            [
                ({"weekday": named.isoweekday()}, lambda one: one.weekday() == named.weekday()),
                ({"month": named.month, "day": named.day}, lambda one: one.timetuple()[1:3] == named.timetuple()[1:3]),
            ]
        )
    )
    step, start = -1 if toward in ("past", "before") else 1, toward in ("before", "after")
    expected = next(filter(fits, (day + timedelta(step * days) for days in range(start, 400))))
    assert Period("day", day).occurrence(fields, toward) == Period("day", expected)


def test_the_calendar_gives_nothing_that_it_lacks():
    assert Period.named({"year": 2023, "month": 2, "day": 29}) is None
    assert Period.read("0001").shifted(-1, "year") is None
    assert Period.read("9999-12-31").shifted(1, "day") is None
    assert Period.read("2024").shifted(2, "day") is None


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        ("2024-05-15", [["2024-05-13"], ["2023-11"], ["2024-04"], ["2023"]]),
        ("2024-05", [[], ["2023-11"], ["2024-04"], ["2023"]]),
        ("2024", [[], [], [], ["2023"]]),
        (None, [[], [], [], []]),
    ],
)
def test_a_documents_date_gives_only_what_it_can(labeller, day, expected):
    trees = left("on", "Monday"), left("in", "November"), LAST_MONTH, LAST_YEAR
    assert values(labeller, document(day, *trees)) == expected


@pytest.mark.parametrize(
    ("day", "expected"), [(None, "2020-05-11"), ("2020", "2020-05-11"), ("2024-05-15", "2024-05-13")]
)
def test_a_dateline_completes_the_given_date_and_never_overrules_it(labeller, day, expected):
    assert values(labeller, document(day, DATELINE, left("on", "Monday")))[1] == [expected]


def test_a_date_further_down_is_no_dateline(labeller):
    assert values(labeller, document(None, *["Rain/NN"] * 4, DATELINE, LAST_YEAR))[-1] == []


def test_no_date_crosses_to_the_next_document(labeller):
    first = document("2024-05-15", left("in", "1721", "CD"), NEXT_YEAR)
    assert values(labeller, first + document(None, NEXT_YEAR, LAST_YEAR)) == [["1721"], ["1722"], [], []]


def test_a_date_left_open_is_not_passed_over(labeller):
    trees = left("in", "1721", "CD"), LAST_YEAR, NEXT_YEAR
    assert values(labeller, document(None, *trees)) == [["1721"], [], []]


def test_a_gapped_verb_has_its_own_date(labeller):
    gapped = left("on", "Monday") + " conj(cc(and/CC) Bob/NNP orphan(case(on/IN) Tuesday/NNP))"
    (sentence,) = labeller.label_string(document("2024-05-15", gapped))
    assert [(one.gapped, one.date) for one in sentence.predicates] == [(False, "2024-05-13"), (True, "2024-05-14")]


@pytest.mark.parametrize(
    "commands",
    [
        "D.Date = moon",
        "D.Date = day; D.Base = now; D.Shift = many",
        "D.Date = year; D.Base = now; D.Shift = 999999",
        "D.Date = day; D.Year = 2020; D.Month = 13; D.Day = 1",
        "D.Date = day; D.Weekday = 9",
        "D.Date = month; D.Month = 3; add_edge D -[discourse:anchor]-> D",
    ],
)
def test_marks_that_make_no_sense_give_no_date(write, commands):
    rule = f"rule odd {{ pattern {{ D [lemma=yule, !Date] }} commands {{ {commands} }} }}"
    labeller = Labeller(extra_rules=write("mine.grs", f"package discourse {{ package times {{ {rule} }} }}"))
    assert values(labeller, document("2024-05-15", left("at", "Yule"))) == [[]]


def test_a_sieve_of_ones_own_comes_first_and_a_trace_says_why(write):
    rule = 'rule fiction { pattern { A [Asked, Weekday, !Open] } commands { A.Open = "it is a novel" } }'
    write("mine.grs", f"package discourse {{ package dates {{ {rule} }} }}")
    write("a.conllu", document("2024-05-15", left("on", "Monday")))
    assert "2024-05-13, counted from “the document's date”" in run("trace", "a.conllu").stdout
    assert "left open: it is a novel" in run("trace", "a.conllu", "--extra-rules", "mine.grs").stdout


def test_the_score_does_not_drop(reference, spacy_model, write):
    """On every eighth article, to keep it quick."""
    articles = (reference / "data/documents/timebank.jsonl").read_text(encoding="utf-8").split("\n")[:-1:8]
    gold = write("gold.jsonl", "".join(line + "\n" for line in articles))
    run("apply", "--text", gold, "-j1", "-o", "out.jsonl")
    command = [sys.executable, reference / "bin/score-documents", gold, "--predicted", "out.jsonl", "--json"]
    assert json.loads(subprocess.check_output(command))["dates"]["f1"] >= 92.5
