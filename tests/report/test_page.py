"""The page of a report, in a browser."""

from pathlib import Path

from support import run
from tiny import EVENTS

from grewpy_srl import Report, write_report


def numbers(page):
    return page.locator("#totals .number").all_inner_texts()


def bars(page):
    return page.locator("button.bar").evaluate_all("bars => bars.map(bar => bar.title)")


def marks(page):
    return page.locator("li mark").evaluate_all("marks => marks.map(mark => `${mark.className}: ${mark.textContent}`)")


def test_from_an_actor_to_the_sentences_behind_a_number(write, page):
    run("report", write("events.tsv", EVENTS), "-o", "report.html")
    page.goto(Path("report.html").resolve().as_uri())
    assert numbers(page) == ["3 asserted", "2 claimed", "1 denied", "1 open"]

    # By keyboard alone.
    page.keyboard.type("/lind\n")
    assert page.inner_text("#actor") == "Ann Lind"
    page.locator("#tables button").first.focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text(":focus") == "Ann Lind → buy → the mill: claimed"
    assert marks(page) == ["source: Eve", "doer: Ann", "predicate: bought", "undergoer: the mill"]
    page.keyboard.press("Escape")
    assert page.get_attribute(":focus", "title") == "1 claimed"
    page.locator(".edge").first.press("Enter")
    assert page.inner_text("#shown") == "Ann Lind → the mill: asserted"
    assert page.locator("li").count() == 2

    # A document's date is not passed off as the event's.
    assert bars(page) == [
        "What Ann Lind did, May 2024: 2 asserted, 1 claimed",
        "What Ann Lind did, Jun 2024: 1 denied, 1 open",
        "What was done to Ann Lind, Jun 2024: 1 asserted",
    ]
    assert "By the event's date: 1 asserted" in page.text_content(".asides")
    page.select_option("#dates", "event")
    assert "Undated: 2 asserted 1 claimed 1 denied 1 open" in page.text_content(".asides")

    # A predicate that is named shows in any category.
    for label, value, expected in [
        ("Predicate", "crit", ["1 asserted", "1 claimed"]),
        ("Source", "Eve", ["1 claimed"]),
        ("outlet", "Herald", []),
    ]:
        page.get_by_role("combobox", name=label).fill(value)
        page.keyboard.press("Enter")
        assert numbers(page) == expected
    page.get_by_label("Remove the filter Source").click()
    page.reload()
    assert numbers(page) == ["1 asserted"]
    page.get_by_role("checkbox", name="asserted").uncheck()
    assert numbers(page) == []
    page.go_back()
    assert page.inner_text("#totals .asserted") == "1 asserted"


def test_centuries_are_shown_by_decade_and_a_stray_date_stands_apart(write, page):
    row = {"doer": "Ann", "predicate": "rule", "undergoer": "", "status": "asserted"}
    write_report(Report(row | {"date": date} for date in ["1066", *["1801-03", "199X"] * 20]), "history.html")
    page.goto(Path("history.html").resolve().as_uri())
    assert bars(page) == ["All actors, 1800s: 20 asserted", "All actors, 1990s: 20 asserted"]
    assert "Before 1800s: 1 asserted" in page.text_content(".asides")


def test_users_text_stays_text_and_an_empty_table_opens(write, page):
    odd = "</script><img src=x onerror=window.x=1>/* data */<!--"
    row = dict.fromkeys(("doer", "doer_entity", "source_entity", "predicate", "doc", odd), odd)
    row |= {"undergoer_entity": "__proto__", "status": "open", "sentence": f"{odd} left. " * 20}
    write_report(Report([row]), "odd.html"), write_report(Report([]), "empty.html")
    page.goto(Path("odd.html").resolve().as_uri())
    page.locator("#actors tbody button").first.click()
    assert page.inner_text("#actor") == odd
    page.get_by_role("button", name="Show all").click()
    assert page.inner_text(".sentence") == row["sentence"].strip()
    assert page.evaluate("[window.x, document.images.length]") == [None, 0]
    page.goto(Path("empty.html").resolve().as_uri())
    assert "No row" in page.inner_text("#sentences")
