"""Changes to the built-in rules from a user's file, in each command."""

import json

import pytest
from support import TOP, run, tree

from grewpy_srl.labelling.settings import Settings
from grewpy_srl.workbench.editing.workspace import Workspace

TRIED = "nsubj(Ann/NNP) tried/try/VBD xcomp(mark(to/TO) leave/VB)"
PROMISED = TRIED.replace("tried/try", "promised/promise")
EXCEPTION = "amend rule syntax.control.subject { without { V [lemma=promise] } }\n"


@pytest.fixture
def corpus(write):
    write("mine.grs", EXCEPTION)
    return write("c.conllu", tree(TRIED, "tried") + tree(PROMISED, "promised"))


def leavers(*options):
    lines = run("apply", *options, "--format", "jsonl").stdout.splitlines()
    return [[one["text"] for one in json.loads(line)["predicates"][1]["arguments"]] for line in lines]


def test_the_three_changes_in_apply(corpus, write):
    assert leavers(corpus, "--extra-rules", "mine.grs", "--jobs", 2) == [["Ann"], []]
    write("mine.grs", "remove rule syntax.control.subject")
    assert leavers(corpus, "--extra-rules", "mine.grs", "--disable", "control.subject") == [[], []]
    assert (
        "removed at mine.grs:1" in run("trace", corpus, "--extra-rules", "mine.grs", "--why", "control.subject").stdout
    )
    rule = "pattern { V [lemma=promise] -[xcomp]-> X; V -[deep:subj]-> S } commands { add_edge X -[deep:subj]-> S }"
    write("mine.grs", f"replace rule syntax.control.subject {{ {rule} }}")
    assert leavers(corpus, "--extra-rules", "mine.grs") == [[], ["Ann"]]


def test_the_trace_shows_where_a_rule_was_changed(corpus, write):
    write("mine.grs", EXCEPTION + "words unnamed_control { propose }")
    fired, idle = (
        run("trace", corpus, "-s", name, "--extra-rules", "mine.grs").stdout for name in ("tried", "promised")
    )
    assert "control.subject (changed)" in fired and "amended at mine.grs:1" in fired
    assert "uses the word set `unnamed_control`, added to at mine.grs:2" in fired
    assert "syntax.control.subject  amended at mine.grs:1" in idle.partition("changed rules")[2]


def test_a_removed_package_is_one_line_of_the_trace(corpus, write):
    shown = run(
        "trace", corpus, "-s", "tried", "--extra-rules", write("mine.grs", "remove package syntax.control")
    ).stdout
    assert [line for line in shown.splitlines() if "removed" in line] == ["syntax.control  removed at mine.grs:1"]


def test_the_page_shows_the_amendment_under_the_rule(corpus, page, tmp_path):
    run("trace", corpus, "--extra-rules", "mine.grs", "--html", "t.html")
    page.goto((tmp_path / "t.html").as_uri())
    page.locator("#details button", has_text="control.subject (changed)").first.click()
    shown = page.inner_text("#details")
    assert "amended at mine.grs:1" in shown and shown.index("rule subject {") < shown.index(EXCEPTION.strip())
    page.select_option("#sentence", index=1)
    assert "syntax.control.subject amended at mine.grs:1" in page.inner_text("#details")


def test_samples_run_with_a_file_that_only_changes_rules_and_with_one_that_changes_it(corpus, write):
    write("mine.grs", EXCEPTION + "package syntax { rule own { pattern { V [lemma=try] } commands { V.Own = Yes } } }")
    write("later.grs", "remove rule syntax.own")
    write("mine.samples", f"sample {PROMISED}\n  leaves control.subject\nsample {TRIED}\n  leaves syntax.own")
    assert "2 passed" in run("test", "mine.grs", "--extra-rules", "mine.grs", "--extra-rules", "later.grs").stdout
    assert "0 error(s)" in run("check", "later.grs", "--extra-rules", "mine.grs").stdout


def test_check_reads_an_amendment_as_part_of_its_rule(write):
    write("mine.grs", "amend rule control.subject { without { V [upoz=VERB] } }\nwords resources { gold }\n")
    write("other.grs", "amend rule control.noun_with_phrase { pattern { P [lemma=for] } }")
    report = json.loads(run("check", "mine.grs", "other.grs", "--format", "json", status=1).stdout)
    assert {(one["file"], one["line"]) for one in report["findings"]} == {("mine.grs", 1), ("other.grs", 1)}
    [note] = report["notes"]
    assert "adds to the word set `resources` of" in note["cause"] and "syntax.control.owner" in note["cause"]


def test_a_rule_is_quoted_with_its_changes(corpus):
    shown = run("trace", corpus, "--extra-rules", "mine.grs", "--rule", "control.subject").stdout
    assert shown.index("rule subject {") < shown.index(EXCEPTION) < shown.index("Ann tried to leave  [tried]")
    assert "rule clausal {" in run("trace", corpus, "--rule", "slots.clausal").stdout
    assert "pattern {" not in run("trace", corpus, "--rule", "slots").stdout


def test_the_heading_of_a_built_in_rule_leads_to_its_amendment(corpus):
    path = TOP / "rules/syntax/control.grs"
    line = path.read_text(encoding="utf-8").split("\n").index("  rule subject {") + 1
    workspace = Workspace(settings=Settings(extra_rules=["mine.grs"]))
    assert "amended at mine.grs:1" in workspace.hover(path, line, 10)[1]
    assert [str(at) for at in workspace.definitions(path, line, 10)] == [f"{path}:{line}", "mine.grs:1"]
