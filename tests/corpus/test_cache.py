from pathlib import Path

import pytest
from support import CAT, tree

from grewpy_srl import Error, RuleSet, read_graphs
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
    assert marks() == marks() == {"cat": "a"}
    write("part.grs", rule % "b")
    assert marks() == {"cat": "b"}
    write("t.tsv", "lemma\ndog")
    assert marks() == {"dog": "b"}
    with protecting_inputs():
        assert set(RuleSet("main.grs").loader.texts) == {"main.grs", "part.grs", "t.tsv"}
        with pytest.raises(Error, match="would replace this input"):
            check_target("t.tsv")
    Path("t.tsv").unlink()
    with pytest.raises(Error, match=r"part.grs:1:\d+: cannot read t.tsv"):
        marks()
