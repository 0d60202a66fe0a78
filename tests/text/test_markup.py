"""Markup, mangled apostrophes and page breaks never turn a denial into a fact."""

import html
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grewpy_srl.text import paragraphs
from grewpy_srl.text.cleaning import passages_of
from grewpy_srl.text.edits import Edited
from grewpy_srl.text.paragraphs import paragraphs_of_file, paragraphs_of_string

NOT, NEVER, CONTRACTED = (
    f"Regulators {words} the merger." for words in ("did not approve", "never approved", "didn't approve")
)
APOSTROPHES = ["\xb4", "`", "â€™", "‚Äô", "Ã¢â‚¬â„¢", "â\x80\x99", "&amp;apos;", "&amp;amp;#39;", "&#146;", "\x92", "\ufffd", "?", "\\'", "''", "\\u2019", "\u2032"]  # fmt: skip
BREAKS = [
    "\n\n\f",
    "\n\f",
    "\f",
    "\n\n12\n\n\f",
    "\n\n\fAnnual Report 2020\n\n",
    "\r\r\n",
    "\n\n",
    "\n> ",
    "<br>",
    "<br/>\n",
]
SPELLINGS = [
    *((NOT, NOT.replace("not", marked)) for marked in ["<b>not</b>", "<B>not</B>", "<span class='a>b'><i>not</i></span>", "&lt;em&gt;not&lt;/em&gt;", "<my-note>not</my-note>", "<!-- a\n\nb -->not"]),
    *((NEVER, NEVER.replace("never", marked)) for marked in ["__never__", "*never*", "***never***", "`never`", "[never](http://a.org/b_(c) 'd')", "[**never**][1]", "![a photo](a.png)never"]),
    *((CONTRACTED, CONTRACTED.replace("'", sign)) for sign in APOSTROPHES),
    *((NEVER, NEVER.replace("never ", "never" + gap)) for gap in BREAKS),
    (NEVER, "> > Regulators never\n> > approved the merger."),
    (NEVER, "<html><head><title>News</title></head><p>_Regulators_ never approved the merger.</p><script>a = '<p>';\n\nb()</script>"),
    (NEVER, "---\ntitle: News\n---\n## Regulators never approved the merger. ##\n\n```\nprint(1)\n\n```\n\n[1]: http://a.org"),
]  # fmt: skip


def cleaned(text, read=paragraphs_of_string):
    return [one.written for part in read(text) for one in passages_of(Edited.of(part.text, part.offset), "auto", ())]


def texts(text):
    return [one.text for one in cleaned(text)]


@pytest.mark.parametrize(("clean", "saved"), SPELLINGS)
def test_a_denial_stays_one(labeller, spacy_model, clean, saved):
    (sentence,) = labeller.label_text(saved)
    (approve,) = sentence.predicates
    assert (sentence.text.replace("\u2019", "'"), approve.status) == (clean, "denied")
    assert [saved[slice(*one.characters)] for one in approve.arguments] == ["Regulators", "the merger"]


@pytest.mark.parametrize(
    "text",
    [
        "Norvik bought <Acme Corp> and <Time Inc> from <DD> and <B>.",
        "If a < b and c > d, or x<y and z>w, then 5*3*2 is snake_case_name.",
        "Write to <ann@example.org> about the <script> tag, and <!-- this.",
        "``No,'' she said, ``not `that' one.'' Cited in [1][2].",
        "> 5 patients died in São Paulo, à l'hôpital, “naïve”—or not.",
        "# 1 in sales",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert texts(text) == [text]


def test_blocks_end_a_paragraph():
    assert texts("<h1>Talks fail</h1><div>and then<ul><li>one</li><li>two</ul></div>") == [
        "Talks fail",
        "and then",
        "one",
        "two",
    ]


@pytest.mark.parametrize(
    "text", ["Talks fail\n\nThe two sides left.", "sold my bike\n\nanyone want lunch?", "Ann left.\n\n\fBob came."]
)
def test_other_blank_lines_still_end_one(text):
    assert len(list(paragraphs_of_string(text))) == 2


def test_offsets_into_a_file_count_line_ends_as_python_reads_them():
    saved = "Talks\r\r\nfailed.\r\r\n\r\r\nAnn and\r\nBob\rleft."
    read = io.StringIO(saved, newline=None).read()
    found = cleaned(saved, lambda text: paragraphs_of_file(io.StringIO(text, newline="")))
    assert [read[slice(*one.origin(0, len(one.text)))] for one in found] == [
        "Talks\n\nfailed.",
        "Ann and\nBob\nleft.",
    ]


WORDS = st.lists(st.sampled_from(["Ann", "R&D", "<5", "a>b", "didn't", '"no"', "café"]), min_size=1, max_size=5)
ARTICLES = st.lists(WORDS.map(lambda words: "So " + " ".join(words) + "."), min_size=1, max_size=8)


@given(ARTICLES, st.sampled_from(["", "\n", "\n\n"]), st.integers(150, 400))
def test_html_gives_the_paragraphs_of_plain_text_however_it_is_streamed(article, gap, window):
    page = gap.join(f"<p class='x'><b>{html.escape(one)}</b></p><script>a.\n\nb</script>" for one in article)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paragraphs, "WINDOW", window)
        assert texts(page) == article


@given(
    st.lists(st.sampled_from([*"*_`[]()!<>\\\n a#", "](", "<b>", "**", "&lt;", "é", "â€™", "\f"]), max_size=14).map(
        "".join
    )
)
def test_offsets_run_in_order_whatever_the_markup(text):
    starts = [start for one in cleaned(text) for start in one.starts]
    assert starts == sorted(starts)
    assert all(
        text[one.starts[n]] == "a" for one in cleaned(text) for n, letter in enumerate(one.text) if letter == "a"
    )
