"""No command writes over a file that it reads."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest
from support import GIVE, PROGRAM, TOP, run, tree
from tiny import EVENTS, write_framenet, write_propbank

from grewpy_srl import Error, Labeller, RuleSet
from grewpy_srl.cli import cli
from grewpy_srl.corpus.guard import protecting_inputs
from grewpy_srl.corpus.output import open_output

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
CORPUS = tree(GIVE)
FILES = {
    "a.conllu": CORPUS,
    "b.conllu": CORPUS,
    "gold.conllu": CORPUS,
    "extra.grs": 'include "verbs.grs"',
    "old.grs": "amend give-13.1 { members { zarp } }",
    "verbs.grs": "amend give-13.1 { members { zorp } }",
    "main.grs": 'include "part.grs"\nstrat main { Onf(r) }',
    "part.grs": 'rule r (lex from "words.tsv") { pattern { X [lemma=lex.word, !M] } commands { X.M = Yes } }',
    "words.tsv": "word\nbook\n",
    "events.tsv": EVENTS,
    "one.req": "pattern { V -[obj]-> O }",
    "two.req": "pattern { V -[obl]-> O }",
}
LABELLER = "--extra-rules extra.grs --model model.json"
READ_BY_LABELLER = "extra.grs verbs.grs model.json"
READ_BY_GRS = "main.grs part.grs words.tsv"
# A command line up to its output, and the files that it must refuse to write to.
COMMANDS = {
    f"apply a.conllu {LABELLER} -o": READ_BY_LABELLER,
    "apply a.conllu --format tsv -o": "a.conllu",
    "apply a.conllu b.conllu -o": "a.conllu b.conllu",
    f"train a.conllu {LABELLER} -o": "a.conllu extra.grs verbs.grs",
    "transform a.conllu --grs main.grs -o": READ_BY_GRS,
    "transform a.conllu b.conllu --grs main.grs -o": "a.conllu b.conllu",
    "transform part.grs --grs main.grs --on-error keep -o": "part.grs",
    "grep a.conllu --request one.req -o": "a.conllu one.req",
    "count a.conllu --request one.req --request two.req -o": "a.conllu one.req two.req",
    "report events.tsv -o": "events.tsv",
    f"gaps a.conllu {LABELLER} -o": "a.conllu extra.grs",
    "lexicon control --extra-rules extra.grs -o": "extra.grs verbs.grs",
    f"trace a.conllu {LABELLER} -o": f"a.conllu {READ_BY_LABELLER}",
    f"trace a.conllu {LABELLER} --html": f"a.conllu {READ_BY_LABELLER}",
    "trace a.conllu --grs main.grs -o": f"a.conllu {READ_BY_GRS}",
    f"diff a.conllu --gold gold.conllu --old old.grs {LABELLER} -o": f"a.conllu gold.conllu old.grs {READ_BY_LABELLER}",
}


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(command, names):
    run(*command, "new")
    before = contents()
    for name in names:
        assert f"{name}: the output would replace this input" in run(*command, name, status=1).stderr
    assert contents() == before


@pytest.fixture
def project(write):
    for name, text in FILES.items():
        write(name, text)
    Labeller().model.save("model.json")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_with_each_of_its_inputs_as_its_output(project, command):
    assert_refused(command.split(), COMMANDS[command].split())


def test_no_command_with_an_output_is_left_untested():
    def writers(group):
        for command in (group.get_command(None, name) for name in group.list_commands(None)):
            members = command.commands.values() if isinstance(command, click.Group) else [command]
            if any(option.name == "output" for member in members for option in member.params):
                yield command.name

    # The experiments have tests of their own below.
    assert set(writers(cli)) <= {line.split()[0] for line in COMMANDS} | {"evaluate", "uniformity"}


def test_a_pipelines_own_files_are_protected(project):
    shutil.copytree(TOP / "rules", "pipeline")
    read = Labeller(rules="pipeline/main.grs").rules.loader.texts
    one_of_each_kind = {
        (Path(name).parent.name, Path(name).suffix): name for name in read if name.startswith("pipeline")
    }
    names = list(one_of_each_kind.values())[:4]
    assert_refused(["apply", "a.conllu", "--rules", "pipeline/main.grs", "-o"], names)


def test_text_and_a_spacy_models_folder_are_protected(write, spacy_model):
    import spacy

    spacy.load(spacy_model).to_disk("model")
    command = ["apply", "--text", write("a.txt", "Ann left."), "--spacy-model", "model", "-o"]
    assert_refused(command, ["a.txt", "model/meta.json"])


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("evaluate framenet --semlink vn-fn-roles.xml --parses dev.conllu -o", "dev.conllu vn-fn-roles.xml"),
        ("evaluate framenet --semlink vn-fn-roles.xml --parses dev.conllu --errors", "dev.conllu fn/luIndex.xml"),
        ("uniformity -o", "fn/frameIndex.xml fn/frame/Giving.xml"),
    ],
)
def test_the_experiments_inputs_are_protected(write, command, names):
    write_framenet(write)
    *words, option = command.split()
    assert_refused([*words, "--framenet", "fn", "--verbnet", TOP / "rules/verbnet", "-j1", option], names.split())


def test_propbanks_inputs_are_protected(write):
    write_propbank(write, "frames")
    trees = tree(GIVE.replace("/VBD", "/VERB/VBD"))
    marks = iter(["_\tARG0", "give.01\tV", "_\t_", "_\tARG1", "_\t_", "_\tARG2"])
    lines = (f"{line}\t{next(marks)}" if line[:1].isdigit() else line for line in trees.split("\n"))
    command = ["evaluate", "propbank", write("up.conllu", "\n".join(lines)), "--frames", "frames", "-j1", "-o"]
    assert_refused(command, ["up.conllu", "frames/give.xml"])
    assert "two outputs" in run(*command, "both", "--errors", "both", status=1).stderr


def test_a_model_may_be_trained_further_in_place(project):
    before = json.loads(Path("model.json").read_text())
    run("train", "a.conllu", "--model", "model.json", "-o", "model.json")
    after = json.loads(Path("model.json").read_text())
    assert after != before
    assert all(table.keys() <= after["counts"][level].keys() for level, table in before["counts"].items())


@posix
def test_other_names_of_an_input_are_refused(project):
    Path("soft").symlink_to("one.req")
    os.link("one.req", "hard")
    assert_refused(["grep", "a.conllu", "--request", "one.req", "-o"], ["soft", "hard", "./one.req"])


def shell(line, status=0):
    result = subprocess.run(line.replace("grew-srl", shlex.join(PROGRAM)), shell=True, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stderr


@posix
def test_redirections(project):
    assert "would replace this input" in shell("grew-srl apply - --format tsv -o a.conllu < a.conllu", 1)
    assert "redirected to one of the inputs" in shell("grew-srl apply a.conllu >> a.conllu", 1)
    assert Path("a.conllu").read_text() == CORPUS
    shell("grew-srl apply - -o a.conllu < a.conllu")
    assert Path("a.conllu").read_text() == run("apply", "b.conllu").stdout


@posix
def test_a_descriptor_is_written_to_where_it_stands(project):
    count = "grew-srl count a.conllu --request one.req -o"
    shell(f"echo first > log; {count} /dev/stdout >> log; {count} /dev/fd/3 3>> log")
    assert Path("log").read_text() == "first\ncount\n1\ncount\n1\n"
    shell(f"(echo first; {count} /dev/stdout; echo last) > log")
    assert Path("log").read_text() == "first\ncount\n1\nlast\n"


@pytest.mark.parametrize("command", ["apply a.conllu", "train a.conllu", "trace a.conllu", "apply kept"])
def test_a_read_only_file_is_not_replaced(project, write, command):
    Path(write("kept", CORPUS)).chmod(0o444)
    assert "kept: the file is read-only" in run(*command.split(), "-o", "kept", status=1).stderr
    assert Path("kept").read_text() == CORPUS


def test_python_callers_can_have_the_guard(write):
    def save(name):
        with open_output(name) as put:
            put("new")

    with protecting_inputs():
        RuleSet(write("read", "% old"))
        with pytest.raises(Error, match="would replace this input"):
            save("read")
        with pytest.raises(Error, match="would replace this input"), open_output(write("late", "% old")):
            RuleSet("late")
        save("out")
        with pytest.raises(Error, match="two outputs"):
            save("out")
    assert Path("read").read_text() == Path("late").read_text() == "% old"
    save("read")
    assert Path("read").read_text() == "new"
