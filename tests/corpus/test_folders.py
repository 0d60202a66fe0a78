"""Folders in and out: nothing is passed over, nothing stale is kept, and nobody's work is replaced."""

import os
from pathlib import Path

import pytest
from support import CAT, GIVE, run, tree

from grewpy_srl import Corpus, Error
from grewpy_srl.corpus import resume

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
APPLY = "apply", "in", "-o", "out/", "--format", "jsonl"
BAD = "1\tx\n\n"


def edit_keeping_size_and_time(name, old, new):
    status, text = os.stat(name), Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))
    os.utime(name, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert os.stat(name).st_size == status.st_size


def test_a_corrected_result_is_replaced_only_by_force(write):
    write("in/b.conllu", tree(GIVE))
    run(*APPLY)
    written = Path("out/b.jsonl").read_text()
    edit_keeping_size_and_time("out/b.jsonl", "Agent", "Donor")
    write("in/a.conllu", tree(CAT))
    assert "b.jsonl: this result was edited" in run(*APPLY, status=1).stderr
    assert "Donor" in Path("out/b.jsonl").read_text()
    assert not Path("out/a.jsonl").exists()
    run(*APPLY, "--force")
    assert Path("out/b.jsonl").read_text() == written


def test_a_file_that_no_run_wrote_is_replaced_only_by_force(write):
    write("in/a.conllu", tree(GIVE)), write("out/a.jsonl", "mine")
    assert "--force" in run(*APPLY, status=1).stderr
    assert Path("out/a.jsonl").read_text() == "mine"
    run(*APPLY, "--force")
    assert "Skipped 1" in run(*APPLY).stderr


def test_force_never_replaces_an_input(write):
    write("in/a.conllu", tree(GIVE))
    rules = write("out/a.jsonl", "amend give-13.1 { members { zorp } }")
    assert "would replace this input" in run(*APPLY, "--force", "--extra-rules", rules, status=1).stderr


def test_formats_share_a_folder_and_a_moved_folder_is_still_ours(write):
    write("in/a.conllu", tree(GIVE))
    run(*APPLY), run(*APPLY, "--format", "tsv")
    os.rename("out", "moved")
    assert "Skipped 1" in run(*APPLY, "-o", "moved/").stderr


def test_a_run_stopped_between_its_note_and_its_result_resumes(write, monkeypatch):
    write("in/a.conllu", tree(GIVE))
    run(*APPLY)
    write("in/a.conllu", tree(CAT))
    record = resume.Progress.record

    def record_and_stop(*arguments):
        record(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(resume.Progress, "record", record_and_stop)
        run(*APPLY, status=130)
    assert run(*APPLY).stderr == ""
    assert "dogs" in Path("out/a.jsonl").read_text()


def test_an_edit_that_keeps_size_and_time_is_seen(write):
    write("in/a.conllu", tree(GIVE))
    run(*APPLY)
    edit_keeping_size_and_time("in/a.conllu", "Ann", "Eve")
    run(*APPLY)
    assert "Eve" in Path("out/a.jsonl").read_text()


def test_training_sees_such_an_edit_too(write):
    write("in/a.conllu", tree(GIVE)), write("in/b.conllu", BAD)
    run("train", "in", "-o", "model.json", status=1)
    write("in/b.conllu", tree(CAT))
    edit_keeping_size_and_time("in/a.conllu", "give", "lend")
    run("train", "in", "-o", "model.json")
    assert Path("model.json").read_text() == run("train", "in", "-o", "-").stdout


def test_a_strict_run_redoes_what_a_lenient_one_finished_but_not_the_reverse(write):
    write("in/a.conllu", tree(GIVE)), write("in/b.conllu", BAD)
    run(*APPLY, status=1)
    assert "Skipped 1" in run(*APPLY, "--on-error", "keep").stderr
    assert "too few columns" in run(*APPLY, status=1).stderr


def test_other_code_redoes_the_results(write, monkeypatch):
    write("in/a.conllu", tree(GIVE))
    run(*APPLY)
    monkeypatch.setattr(resume, "installation_digest", lambda: "another version")
    assert run(*APPLY).stderr == ""


def test_a_second_text_or_another_option_redoes_the_first(write, spacy_model):
    write("in/a.txt", "Ann left.")
    run(*APPLY, "--text")
    write("in/b.txt", "Bob left.")
    run(*APPLY, "--text")
    assert Path("out/a.jsonl").read_text().startswith('{"file": ')
    assert "Skipped 2" in run(*APPLY, "--text").stderr
    assert "Skipped" not in run(*APPLY, "--text", "--lines", "separate").stderr


@posix
def test_links_are_followed_and_no_folder_is_read_twice(write):
    write("in/a.conllu", tree(GIVE)), write("elsewhere/b.conllu", tree(CAT))
    Path("in/linked").symlink_to("../elsewhere")
    Path("in/linked-again").symlink_to("../elsewhere")
    Path("elsewhere/loop").symlink_to("../in")
    assert Corpus("in").paths == ["in/a.conllu", "in/linked/b.conllu"]
    assert "next run would read it" in run("apply", "in", "-o", "elsewhere/all.conllu", status=1).stderr


@posix
@pytest.mark.parametrize("name", ["gone.conllu", "gone"])
def test_a_dangling_link_is_an_error(write, name):
    write("in/a.conllu", tree(GIVE))
    Path("in", name).symlink_to("nowhere")
    assert f"in/{name}: the link leads nowhere" in run("apply", "in", status=1).stderr


def test_an_unreadable_folder_is_an_error(write, monkeypatch):
    write("in/a.conllu", tree(GIVE)), write("in/locked/b.conllu", tree(CAT))
    iterdir = Path.iterdir

    def locked(folder):  # a mode would not stop the superuser
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(folder)

    monkeypatch.setattr(Path, "iterdir", locked)
    with pytest.raises(Error, match="locked: cannot read the folder: Permission denied"):
        Corpus("in")
