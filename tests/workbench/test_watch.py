import os
import signal
from itertools import takewhile
from pathlib import Path

from support import SAMPLE, run, spawn, tree

from grewpy_srl import Corpus, Settings
from grewpy_srl.workbench.watch import watch_graphs, watch_labels

ZORP = tree("nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP)")
GIVING = "amend give-13.1 { members { zorp } }"
MARK = "rule main {{ pattern {{ X [lemma=zorp] }} commands {{ X.Seen = {} }} }}"


def test_each_save_is_reported_and_the_corpus_is_read_once(write):
    write("r.grs", "")
    with open(write("c.conllu", ZORP)) as corpus:
        process = spawn("diff", "-", "--extra-rules", "r.grs", "--watch", stdin=corpus, encoding="utf-8")

    def report():
        return "".join(takewhile(lambda line: "Waiting" not in line, process.stdout))

    try:
        assert "0 of 1 sentence(s) changed" in report()
        write("r.grs", GIVING)
        assert "none → give-13.1" in report()
        write("r.grs", "amend give-13.1 { members { a b } }\namend giv-13.1 { }")
        assert (shown := report()).count("error: r.grs") == 2 and "Not compared" in shown
        os.remove("r.grs")
        assert "cannot read r.grs" in report()
        Path(write("draft", GIVING + "\n% the same")).replace("r.grs")
        assert "0 of 1 sentence(s) changed" in report()
        write("r.samples", "sample nsubj(Ann/NNP) zorped/zorp/VBD\n  roles zorped: Theme=Ann")
        assert "0 passed, 1 failed" in report()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
    finally:
        process.kill()


def test_rules_that_fail_on_a_sentence_are_survived(write, labeller):
    write("r.grs", "package syntax { rule r { pattern { X [lemma=zorp] } commands { X.f = X.absent } } }")
    reports = iter(watch_labels(labeller, Settings(extra_rules="r.grs"), list(Corpus([write("c.conllu", ZORP)]))))
    first = next(reports)
    assert first.changes is None and "absent" in first.findings[-1].error.cause
    write("r.grs", GIVING)
    second = next(reports)
    assert (second.findings, second.is_first, second.changes.changed) == ([], True, 1)


def test_an_included_file_is_watched_even_before_it_exists(write):
    reports = iter(watch_graphs(None, write("r.grs", 'include "part.grs"'), list(Corpus([write("c.conllu", ZORP)]))))
    assert "cannot read" in next(reports).findings[0].error.cause
    for value, old in (("a", None), ("bb", "Seen=a")):
        write("part.grs", MARK.format(value))
        (group,) = next(reports).changes.groups
        assert (group.examples[0].old, group.examples[0].new) == (old, f"Seen={value}")


def test_what_cannot_be_watched_is_refused(write):
    assert "name the rules" in run("diff", SAMPLE, "--watch", status=2).stderr
    assert "leave out -o" in run("diff", SAMPLE, "--watch", "--grs", "r.grs", "-o", "out", status=2).stderr
    assert "no such file" in run("diff", SAMPLE, "--watch", "--grs", "r.grs", status=1).stderr
