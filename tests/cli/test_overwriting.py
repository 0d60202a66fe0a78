"""An output replaces only an earlier output, and is of the type that its name says."""

import csv
import os
import sys
from pathlib import Path

import openpyxl
import pytest
from support import CAT, GIVE, SAMPLE, run, tree

REQUEST = "--request", "pattern { V -[obj]-> O }"
COMMANDS = [
    *(("apply", "--format", form, "-o", "out") for form in ("conllu", "jsonl", "tsv", "events", "pretty")),
    *(("apply", "--format", "events", "-o", name) for name in ("out.csv", "out.xlsx", "out.tsv.gz")),
    *(("grep", *REQUEST, "--format", form, "-o", "out") for form in ("jsonl", "pretty")),
    *(("count", *REQUEST, "--key", "V.lemma", "--format", form, "-o", "out") for form in ("tsv", "json", "pretty")),
    *((command, "--format", form, "-o", "out") for command in ("trace", "gaps", "diff") for form in ("json", "pretty")),
    *[("trace", "--html", "out"), ("trace", "--sample", "-o", "out"), ("train", "-o", "out")],
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: "-".join(command[:1] + command[-3:]))
def test_only_an_earlier_output_is_replaced(write, command):
    name, corpus = command[-1], write("a.conllu", tree(GIVE))
    for source in ("Ann left.  [sic]\nBob came.", "id,text\n1,Ann left.", '{"text": "Ann left."}', tree(CAT)):
        write(name, source)
        assert f"{name}: this file is no earlier output" in run(*command, corpus, status=1).stderr
        assert Path(name).read_text() == source
    run(*command, corpus, "--force")
    run(*command, SAMPLE)
    run(*command, corpus)


@pytest.mark.parametrize("command", [("apply",), ("grep", "--request", "pattern { X [upos] }")])
def test_trees_that_bear_no_mark_can_be_written_twice(write, command):
    write("a.conllu", tree("Hello/INTJ")), write("b.conllu", tree("Bye/INTJ"))
    run(*command, "a.conllu", "-o", "out.conllu"), run(*command, "a.conllu", "-o", "out.conllu")
    assert "no earlier output" in run(*command, "b.conllu", "-o", "out.conllu", status=1).stderr


def test_a_folder_keeps_the_result_of_another_file_of_that_name(write):
    write("a/n.conllu", tree(GIVE)), write("b/n.conllu", tree(CAT))
    run("apply", "a", "-o", "out/")
    assert f"the result of {Path('a/n.conllu').resolve()}" in run("apply", "b", "-o", "out/", status=1).stderr
    os.rename("a", "c")
    run("apply", "c", "-o", "out/")
    run("apply", "b", "-o", "out/", "--force")
    assert "dogs" in Path("out/n.conllu").read_text()


def test_csv_and_workbooks_are_real_and_their_cells_stay_text(write):
    corpus = write(
        "a.conllu", tree(GIVE.replace("Ann", '"=1+1"').replace("book", "café")) + tree(GIVE.replace("Ann", '"#N/A"'))
    )
    for name in ("out.tsv", "out.csv", "out.xlsx"):
        run("apply", corpus, "--format", "events", "-o", name)
    rows = list(csv.reader(Path("out.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    text = Path("out.csv").read_text(encoding="utf-8")
    assert (text[0], list(csv.reader(text[1:].splitlines()))) == ("\ufeff", rows)
    cells = list(openpyxl.load_workbook("out.xlsx").active.iter_rows())
    assert [[cell.value or "" for cell in row] for row in cells] == [
        [cell.removeprefix("'") for cell in row] for row in rows
    ]
    assert {cell.data_type for row in cells for cell in row if cell.value} == {"s"}


@pytest.mark.parametrize(
    ("form", "name"), [("events", "a.jsonl"), ("jsonl", "a.csv"), ("conllu", "a.xlsx"), ("pretty", "a.tsv.gz")]
)
def test_an_ending_that_contradicts_the_format_is_refused(write, form, name):
    assert "contradicts" in run("apply", SAMPLE, "--format", form, "-o", name, status=2).stderr


def test_grews_input_option_reads_one_level(write):
    write("bank/a.conllu", tree(GIVE)), write("bank/b.cupt", tree(GIVE)), write("bank/sources/a.conllu", tree(GIVE))
    assert [run("count", *REQUEST, *way, "bank").stdout for way in (["-i"], [])] == ["count\n2\n", "count\n3\n"]


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    from grewpy_srl.corpus.workers import process_pool

    asked = []

    class Pool:
        def __init__(self, jobs, **options):
            asked.append(jobs)

        def shutdown(self, **options):
            pass

    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", Pool)
    monkeypatch.setattr(sys, "platform", "win32")
    with process_pool(64):
        assert asked == [61]
