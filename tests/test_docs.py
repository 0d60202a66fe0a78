"""Run the manual's examples. A page's blocks run in order, in one folder that starts with a copy of `corpora`.

In a `console` block, each line of output shown must appear, in order. A `grs` or `samples` block with a name is
saved under it. A block marked `spacy` needs the model. The commands of an `sh` block need a network or outside data,
so only their options are checked.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support import SAMPLE, TOP

from grewpy_srl import Corpus, Documents, RuleSet
from grewpy_srl.cli import cli
from grewpy_srl.labelling.settings import MODELS

PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+) ?(.*)\n((?:.*\n)*?)```$", page.read_text(encoding="utf-8"), re.MULTILINE)


def run_console(text):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
        if command.startswith("cd "):
            os.chdir(command[3:])
            continue
        result = subprocess.run(command, shell=True, env=environment, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stdout + result.stderr
        rest = result.stdout + result.stderr
        for line in (line for line in shown.splitlines() if line != "..."):
            assert line in rest, f"{command}\n{result.stdout}"
            rest = rest[rest.index(line) + len(line) :]


def check_options(text):
    for line in re.findall(r"grew-srl ([^|&\n]*)", text.replace("\\\n", " ")):
        command, words = cli, shlex.split(line)
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        command.make_context("grew-srl", words)


RUNS = sorted({(page, note == "spacy") for page in PAGES for _, note, _ in blocks(page)})


@pytest.mark.parametrize(("page", "with_spacy"), RUNS, ids=lambda value: getattr(value, "name", value))
def test_examples(page, with_spacy, write, request):
    if with_spacy:
        request.getfixturevalue("spacy_model")
    shutil.copytree(TOP / "corpora", "corpora")
    names = {}
    for kind, note, text in (block for block in blocks(page) if (block[1] == "spacy") == with_spacy):
        if kind == "console":
            run_console(text)
        elif kind == "python":
            exec(text, names)
        elif kind == "sh":
            check_options(text)
        elif kind in ("grs", "samples") and note:
            write(note, text)
        elif kind == "grs":
            RuleSet.from_text(text)
        else:
            assert kind == "json"
            json.loads(text)


def test_the_json_example_is_real_output(labeller):
    (text,) = (text for kind, _, text in blocks(TOP / "docs/labelling.md") if kind == "json")
    assert json.loads(text) == next(labeller.label_file(SAMPLE)).to_dict()


@pytest.mark.parametrize("sample", ["news.conllu", "news.csv"])
def test_the_readmes_rows_are_real_output(labeller, request, sample):
    source = Corpus if sample.endswith(".conllu") else request.getfixturevalue("spacy_model") and Documents
    columns = "sentence", "doer_entity", "predicate", "undergoer_entity", "status", "source_entity", "date"
    rows = {tuple(one[name] or "" for name in columns) for one in labeller.events(source(TOP / "corpora" / sample))}
    opening = (TOP / "README.md").read_text(encoding="utf-8").split("```")[0]
    table = [tuple(map(str.strip, line[1:-1].split("|"))) for line in opening.splitlines() if line.startswith("| ")][1:]
    assert len(table) == 4
    assert set(table) <= rows


def test_the_table_of_models_has_the_real_defaults():
    rows = re.findall(
        r"^\| (`.*`) \| (on|off) \|", (TOP / "docs/pipeline.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert {name: state == "on" for names, state in rows for name in re.findall(r"`(.*?)`", names)} == MODELS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
