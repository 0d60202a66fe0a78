"""Several processes, a real cluster on loopback, and runs that resume."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import GIVE, SAMPLE, TOP, run, spawn, tree

CLEAN = SAMPLE.read_text()
ZORP = "amend give-13.1 { members { zorp } }"
BAD = "1\tx\n\n"
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def corpus(copies):
    return "".join(
        CLEAN.replace("sent_id = ", f"sent_id = {n}-") + tree(GIVE.replace("/give/", "/zorp/"), n)
        for n in range(copies)
    )


def wait_for(condition, process):
    for _ in range(3000):
        assert process.poll() is None, process.stderr and process.stderr.read()
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("waited a minute in vain")


def has_begun():
    return any(path.stat().st_size for path in Path().glob(".out*"))


@pytest.mark.parametrize(
    "command",
    [
        ["apply", "--format", "jsonl"],
        ["apply", "--format", "pretty", "--adapt"],
        ["train", "-o", "-"],
        ["transform", "--grs", "r.grs"],
        ["grep", "--request", "pattern { V -[obj]-> O }", "--format", "jsonl"],
        ["count", "--request", "pattern { V -> O }", "--key", "O.lemma"],
    ],
    ids=lambda command: command[0],
)
def test_two_processes_give_the_same_bytes_and_messages_as_one(write, command):
    write("r.grs", "rule r { pattern { X [upos=NOUN] } commands { X.N = Yes } } strat main { Onf(r) }")
    write("a.conllu", corpus(40) + BAD + corpus(40))
    one, two = (spawn(*command, "a.conllu", "--on-error", "keep", "--jobs", jobs).communicate() for jobs in (1, 2))
    assert one == two
    assert len(one[0]) > 100
    assert one[1].count(b"too few columns") == 1


@linux
def test_a_killed_worker_gives_a_clear_error_and_leaves_the_output_whole(write):
    write("out.conllu", "earlier")
    with spawn("apply", write("a.conllu", CLEAN * 9000), "--jobs", 2, "-o", "out.conllu", "--force") as process:
        wait_for(has_begun, process)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        os.kill(int(children[-1]), signal.SIGKILL)
        assert process.stderr.read().startswith(b"error: a worker process died")
    assert (process.returncode, Path("out.conllu").read_text()) == (1, "earlier")


def test_a_run_over_many_files_resumes(write):
    write("in/a.conllu", CLEAN), write("in/empty.conllu", ""), write("in/sub/z.conllu", BAD)
    command = "apply", "in", "-o", "out/", "--format", "jsonl"
    run(*command, status=1)
    assert sorted(path.name for path in Path("out").rglob("[!.]*.jsonl")) == ["a.jsonl", "empty.jsonl"]
    write("in/sub/z.conllu", CLEAN)
    assert "Skipped 2 file(s)" in run(*command).stderr
    assert (
        Path("out/sub/z.jsonl").read_text()
        == Path("out/a.jsonl").read_text()
        == run("apply", SAMPLE, "--format", "jsonl").stdout
    )
    write("in/a.conllu", tree(GIVE)), Path("out/empty.jsonl").unlink()
    assert "Skipped 1 file(s)" in run(*command).stderr
    assert "Skipped" not in run(*command, "--extra-rules", write("z.grs", ZORP)).stderr


def test_outputs_that_would_collide_are_refused(write):
    write("a/x.conllu", CLEAN), write("b/x.conllu", CLEAN)
    assert "would overwrite that of" in run("apply", "a", "b", "-o", "out/", status=1).stderr
    assert "would overwrite an input" in run("apply", "a", "-o", "a", status=1).stderr


def test_training_resumes_and_merges_the_files_counts(write):
    write("in/a.conllu", CLEAN), write("in/b.conllu", BAD)
    run("train", "in", "-o", "model.json", status=1)
    write("in/b.conllu", corpus(2))
    notes = list(Path("model.json.unfinished").rglob("*.json"))
    assert len(notes) == 1
    run("train", "in", "-o", "model.json")
    assert Path("model.json").read_text() == run("train", "-", "-o", "-", stdin=CLEAN + corpus(2)).stdout
    assert sorted(os.listdir()) == ["in", "model.json"]


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler on loopback, and a function that adds workers. They run in another folder than the test does."""
    distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")
    elsewhere = tmp_path_factory.mktemp("cluster")
    contact = elsewhere / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments, cwd=elsewhere):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=cwd, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        def add_workers(count, **options):
            workers = [start("worker", address, "--nthreads", "1", "--no-nanny", **options) for _ in range(count)]
            with distributed.Client(address) as client:
                client.wait_for_workers(count, timeout=60)
            return workers

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", str(contact))
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"), scheduler)
        address = json.loads(contact.read_text())["address"]
        yield scheduler, address, add_workers


def test_a_cluster_gives_the_same_bytes_even_when_a_worker_is_killed(write, cluster):
    _, address, add_workers = cluster
    write("a.conllu", corpus(900))
    options = "a.conllu", "--extra-rules", write("z.grs", ZORP)
    workers = add_workers(2)
    with spawn("apply", *options, "--scheduler", address, "-o", "out.jsonl") as process:
        wait_for(has_begun, process)
        workers[0].kill()
        assert process.poll() is None
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    model = run("train", *options, "--scheduler", address, "-o", "-").stdout
    assert Path("out.jsonl").read_text() == run("apply", *options, "--format", "jsonl", "-j1").stdout
    assert model == run("train", *options, "-j1", "-o", "-").stdout


def test_a_scheduler_that_dies_gives_a_clear_error(write, cluster):
    scheduler, address, add_workers = cluster
    add_workers(1)
    write("out.conllu", "earlier")
    with spawn(
        "apply", write("a.conllu", CLEAN * 9000), "--scheduler", address, "-o", "out.conllu", "--force"
    ) as process:
        wait_for(has_begun, process)
        scheduler.kill()
        said = process.stderr.read().decode()
    assert said.startswith(f"error: the cluster at {address} failed")
    assert "Traceback" not in said
    assert (process.returncode, Path("out.conllu").read_text()) == (1, "earlier")


def test_a_worker_with_other_code_is_refused(write, cluster):
    _, address, add_workers = cluster
    for folder in ("grewpy_srl", "grammars", "rules"):
        shutil.copytree(TOP / folder, f"other/{folder}")
    with open("other/grewpy_srl/errors.py", "a") as module:
        module.write("# another version\n")
    add_workers(1, cwd="other")  # Python looks there first
    assert "another version of grew-srl" in run("apply", SAMPLE, "--scheduler", address, status=1).stderr
