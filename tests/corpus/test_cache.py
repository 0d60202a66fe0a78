import os
from pathlib import Path

import pytest
from support import CAT, SAMPLE, tree

from grewpy_srl import Error, Labeller, RuleSet, read_graphs
from grewpy_srl.cache import cached
from grewpy_srl.corpus.guard import protecting_inputs
from grewpy_srl.corpus.output import check_target


def test_an_entry_with_any_byte_changed_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("GREW_SRL_CACHE", str(tmp_path / "cache"))
    cached("roles", "content", lambda: "Recipient")
    assert cached("roles", "content", lambda: "made again") == "Recipient"
    (entry,) = (tmp_path / "cache").iterdir()
    whole = entry.read_bytes()
    for index in range(len(whole)):
        entry.write_bytes(whole[:index] + bytes([whole[index] ^ 16]) + whole[index + 1 :])
        assert cached("roles", "content", lambda: "made again") == "made again"


def test_a_cached_rule_set_follows_every_file_that_it_read(write):
    def marks():
        [graph] = RuleSet("main.grs").run(next(read_graphs(tree(CAT))))
        return {features["lemma"]: features["M"] for features in graph.features.values() if "M" in features}

    rule = 'rule r (t from "t.tsv") { pattern { X [lemma=t.lemma] } commands { X.M = %s } }'
    write("main.grs", 'include "part.grs" strat main { Onf(r) }')
    write("part.grs", rule % "a")
    write("t.tsv", "lemma\ncat")
    assert marks() == marks() == marks() == {"cat": "a"}
    write("part.grs", rule % "b")
    assert marks() == marks() == marks() == {"cat": "b"}
    write("t.tsv", "lemma\ndog")
    assert marks() == marks() == marks() == {"dog": "b"}
    with protecting_inputs():
        assert set(RuleSet("main.grs").loader.texts) == {"main.grs", "part.grs", "t.tsv"}
        with pytest.raises(Error, match="would replace this input"):
            check_target("t.tsv")
    Path("t.tsv").unlink()
    with pytest.raises(Error, match=r"part.grs:1:\d+: cannot read t.tsv"):
        marks()


def test_runs_from_the_cache_give_what_the_first_gave(tmp_path, monkeypatch):
    """The first run stores the rules and their searches, and the second writes nothing."""
    monkeypatch.setenv("GREW_SRL_CACHE", str(tmp_path))
    results, entries = [], []
    for _ in range(2):
        results.append([sentence.to_conllu(deep=True) for sentence in Labeller().label_file(SAMPLE)])
        entries.append({entry.name: entry.stat().st_mtime_ns for entry in tmp_path.iterdir()})
    assert results[0] == results[1]
    assert entries[0] == entries[1]


def test_a_full_cache_loses_its_older_entries_and_nothing_else(tmp_path, monkeypatch, write):
    monkeypatch.setenv("GREW_SRL_CACHE", str(folder := tmp_path / "cache"))
    monkeypatch.setattr("grewpy_srl.cache.MAX_ENTRIES", 20)
    for number in range(30):
        cached(f"entry {number}", "", lambda: "kept")
    (folder / "notes.txt").write_text("mine")
    for file in folder.iterdir():
        os.utime(file, (0, 0))
    cached("latest", "", lambda: "kept")
    RuleSet(write("main.grs", "strat main { Empty }"))
    assert len(list(folder.iterdir())) < 20
    assert cached("latest", "", lambda: "made again") == "kept"
    assert (folder / "notes.txt").read_text() == "mine"
