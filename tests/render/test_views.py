from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.lexers import get_lexer_by_name
from pygments.token import Error, Keyword, Name
from rich.cells import cell_len
from rich.text import Text
from support import SAMPLE, STORY, TOP, flat, run, tree

from grewpy_srl.labelling.results.objects import Date, Phrase
from grewpy_srl.render.roles import pretty
from grewpy_srl.render.terminal import Screen, grid, indented

HOSTILE = ["[bold]", "<script>window.x=1</script>", "\x1b[31m", ":smile:"]
ODD = tree(
    'nsubj("{}"/NNP) sold/sell/VBD obj("{}"/NN) obl(case(to/IN) compound("{}"/NN) "{}"/NNP)'.format(*HOSTILE), "[red]id"
)
SHOWN = ["[bold]", "<script>window.x=1<", "\\x1b[31m", ":smile:"]


@pytest.mark.parametrize(
    "command",
    [
        ["apply", "--format", "pretty"],
        ["trace", "--all"],
        ["trace", "--why", "passive.voice.auxiliary"],
        ["grep", "--request", "pattern { V -[obj]-> O }"],
        ["count", "--request", "pattern { X [] }", "--key", "X.form", "--format", "pretty"],
        ["diff", "--disable", "clause"],
    ],
    ids=" ".join,
)
def test_words_stay_text(write, command):
    shown = run(*command, write("a.conllu", ODD)).stdout
    assert [word for word in SHOWN if word not in shown] == []
    assert "\x1b" not in shown


def test_errors_and_checks_show_text_as_text(write):
    assert "[bold]\\x1b[31m" in run("apply", write("a.conllu", "[bold]\x1b[31m"), status=1).stderr
    assert "[bold]\\x1b[31m" in run("check", write("r.grs", "[bold]\x1b[31m"), status=1).stdout


@pytest.mark.parametrize("corpus", [SAMPLE.read_text(), flat(60), flat(60, "xcomp", chain=True), ODD], ids=range(4))
def test_a_trace_fits_80_columns_and_loses_no_word(write, corpus):
    shown = run("trace", write("a.conllu", corpus), "--all").stdout
    assert max(map(len, shown.splitlines())) <= 80
    assert shown.count(" ← ") == sum(line[:1].isdigit() for line in corpus.splitlines())


def test_the_lexer_is_registered_and_reads_all_our_rules():
    lexer = get_lexer_by_name("grs")
    tokens = list(lexer.get_tokens("rule r { pattern { V -[obj]-> O } }"))
    assert {(Keyword, "pattern"), (Name.Function, "r"), (Name.Label, "obj")} <= set(tokens)
    for path in (TOP / "rules").glob("[!v]*/**/*.grs"):
        kinds, texts = zip(*lexer.get_tokens(path.read_text()), strict=True)
        assert Error not in kinds
        assert "".join(texts) == path.read_text()


def test_the_page_steps_through_the_rewrites_in_a_browser(write, page):
    run("trace", SAMPLE, write("a.conllu", ODD), "--html", "trace.html")
    page.goto(Path("trace.html").resolve().as_uri())
    assert page.locator(".arc.role").all_text_contents() == ["Theme", "Recipient"]
    page.click("#first")
    assert page.locator(".arc").count() == 8
    page.get_by_role("button", name="syntax.passive.arguments.subject").click()
    assert page.locator(".arc.added").all_text_contents() == ["deep:obj"]
    assert "rules/syntax/passive.grs:" in page.inner_text("#details")
    before = page.inner_text("#caption")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#caption") != before

    page.select_option("#sentence", index=5)
    assert [word for word in SHOWN if word not in page.inner_text("#details")] == []
    assert "<script>window.x=1</script>" in page.locator(".form").all_text_contents()
    assert page.evaluate("window.x") is None


def test_the_page_leads_from_an_answer_to_its_rules_and_fits_a_laptop(write, page):
    run("trace", write("a.conllu", STORY + flat(60)), "--sentence", "second", "--sentence", "3", "--html", "trace.html")
    page.set_viewport_size({"width": 1280, "height": 680})
    page.goto(Path("trace.html").resolve().as_uri())
    page.locator("article", has_text="She(1) = Nora Lind [first]").get_by_role("button").last.click()
    assert "commands {" in page.inner_text("#details pre")
    assert "Omar [first] does not agree" in page.inner_text("#details")
    assert "Nora Lind" in page.locator(".form").all_text_contents()
    page.select_option("#sentence", index=1)
    assert page.locator(".form").count() == 62
    parts = page.locator("html, main > section")
    assert parts.evaluate_all("parts => parts.filter((one) => one.scrollWidth > one.clientWidth).length") == 0


def test_the_terminal_and_the_notebook_show_what_the_document_tells(write, labeller):
    assert "  She = Nora Lind [first]\n" in run("apply", write("a.conllu", STORY), "--format", "pretty").stdout
    sentence = labeller.label_string(STORY)[1]
    sentence.dates.append(Date(2, (2, 2), "<then>", value="2024-04"))
    sentence.predicates[0].according_to = Phrase(1, (1, 1), "Omar", sent_id="first")
    shown, page = pretty(Screen(), sentence), sentence._repr_html_()
    assert "according to Omar [first]" in shown
    assert "<then> = 2024-04" in shown
    said = ["= Nora Lind [first]", "&lt;then&gt;", "= 2024-04", "according to Omar [first]"]
    assert [part for part in said if part not in page] == []


@given(st.lists(st.lists(st.text("ab 語\n", max_size=60), min_size=3, max_size=3), max_size=3), st.integers(40, 90))
def test_a_grid_fits_the_screen_and_loses_nothing_with_or_without_colour(rows, width):
    view = [indented(grid([[(cell, "bold") for cell in row] for row in rows]), 4)]
    plain, coloured = (Screen(colour, width).show(view) for colour in (False, True))
    assert all(cell_len(line) <= width for line in plain.splitlines())
    assert sorted("".join(plain.split())) == sorted("".join("".join(map("".join, rows)).split()))
    assert Text.from_ansi(coloured).plain.split() == plain.split()
