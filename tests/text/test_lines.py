import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grewpy_srl.text.lines import passages

PROSE = (
    "The council of Little Harbour voted on Tuesday to sell its old ferry to Northern Star Lines, which has run the "
    "route since the spring. Mr. Okafor, who chairs the transport committee, said that repairs would have cost more "
    "than a new boat. Several residents objected, and one of them has asked the county to look into the sale."
)


def cut(text, lines="auto"):
    return [text[start:end] for start, end in passages(text, lines)]


@pytest.mark.parametrize(
    "text",
    [
        "Police arrest mayor\nStorm destroys bridge\nFarmers sell land to city",
        "Council Sells Old Ferry\nBank Raises Its Rates",
        "MAYOR QUITS AFTER VOTE\nSTORM CLOSES THE PORT\nUNION REJECTS NEW OFFER",
        "just sold my old bike\nanyone want to grab lunch\ncat ate my homework again",
        "Finally finished the marathon #proud\n@kim thanks for the lift!\nwho took my umbrella :(\nLoving this rain",
        "Ann sold the car.\nBob bought it.",
        "To do:\n- call the bank\n- pay the rent\n- feed the cat",
        "Mayor resigns after a long scandal\nThe mayor resigned on Monday.",
        "Results\n=======\nwe found nothing",
    ],
)
def test_texts_on_lines_of_their_own_stay_apart(text):
    assert cut(text) == text.split("\n")


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("width", [30, 45, 60, 72, 80, 120, 200])
def test_wrapped_prose_is_joined(width, case):
    text = textwrap.fill(case(PROSE), width)
    assert cut(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Ann sold\nthe building to Bob on Monday.",
        "The committee has appointed\nAnn Smith as chair.",
        "They met Dr.\nLee.",
    ],
)
def test_a_short_sentence_over_two_lines_is_joined(text):
    assert cut(text) == [text]


def test_a_heading_and_list_items_stay_apart_from_wrapped_prose():
    body = textwrap.fill(PROSE, 60)
    assert cut(f"Ferry sold\n{body}\n- {body}\n- {body}") == ["Ferry sold", body, f"- {body}", f"- {body}"]


def test_a_headline_in_capitals_stays_apart_and_a_name_stays_whole():
    text = "NORVIK <NRV> BUYS A MILL IN THE NORTH OF SPAIN\nNorvik Paper\nCorp said on Monday that it had bought a mill in\nSpain."
    assert [text[start:end][:12] for start, end in passages(text)] == ["NORVIK <NRV>", "Norvik Paper"]


@pytest.mark.parametrize("marks", [("(a)", "(b)"), ("1.", "2."), ("4.1", "4.2"), ("-", "-"), ("(i)", "(ii)")])
def test_clauses_with_a_hanging_indent_stay_whole(marks):
    clauses = [
        "The Tenant keeps the Flat clean and pays any\n        Service Charge; and",
        "The Owner mends\n        what breaks.",
    ]
    items = [f"{mark} {clause}" for mark, clause in zip(marks, clauses, strict=True)]
    assert cut("\n".join(f"   {item}" for item in items)) == items


def test_the_guess_can_be_overruled():
    assert cut("Ann sold the\nbuilding.", "separate") == ["Ann sold the", "building."]
    assert cut("Ann left.\nBob came.\n", "wrapped") == ["Ann left.\nBob came."]


@given(st.text("aA .,-=\n\r\t\x0c\x1c\x85\u2028", max_size=40), st.sampled_from(["auto", "separate", "wrapped"]))
def test_no_word_is_lost(text, lines):
    assert " ".join(cut(text, lines)).split() == text.split()
