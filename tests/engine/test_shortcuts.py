"""Rules that are skipped, and searches that stay near a change, must not alter a result."""

import pytest
from support import CAT, flat, rewrite, tree

from grewpy_srl import RuleSet, read_graphs
from grewpy_srl.engine import Run


@pytest.fixture(params=["whole sentence", "near the changes"])
def either_search(request, monkeypatch):
    monkeypatch.setattr("grewpy_srl.engine.needs.FEW_RULES", 0)
    if request.param == "near the changes":
        monkeypatch.setattr("grewpy_srl.engine.agenda.LONG_SENTENCE", 0)


@pytest.mark.parametrize(
    ("commands", "pattern"),
    [
        ("X.lemma = lion", "X [lemma=lion, upos=NOUN]"),
        ("X.upos = PROPN", "V -[nsubj]-> X; X [upos=PROPN]"),
        ("X.upos = PROPN", "X -[det]-> *; X [upos=PROPN]"),
        ("del_feat X.upos", "X [lemma=cat, !upos]"),
        ("X.Kind = pet", "X [Kind=pet|toy]"),
        ("X.Kind = pet", "X [] } with { X.Kind <> toy"),
        ("add_edge X -[self:same]-> X", "X -[1=self]-> X"),
        ("add_node N :> X; add_edge N -[dep]-> X", "N [!lemma]; N -[dep]-> X"),
    ],
)
@pytest.mark.parametrize("strategy", ["Seq(Onf(a), Onf(b))", "Onf(Alt(b, a))", "Seq(a, b)", "Seq(a, If(b, b, Empty))"])
def test_a_step_brings_in_a_rule_whose_needs_it_meets(either_search, commands, pattern, strategy):
    rules = f"""
        rule a {{ pattern {{ X [form=cat, !Seen] }} commands {{ X.Seen = y; {commands} }} }}
        rule b {{ pattern {{ {pattern} }} commands {{ X.Hit = y }} }}
    """
    assert "Hit=y" not in rewrite(rules, tree(CAT), strategy="Onf(b)")[0]
    [result] = rewrite(rules, tree(CAT), strategy=strategy)
    assert result.count("Hit=y") == 1


def test_a_waiting_match_reads_the_lexicon_row_of_the_word_as_it_now_is(either_search):
    rules = """
        rule kind { pattern { X [lemma=l.word, !Kind] } commands { X.Kind = l.kind } }
        #BEGIN l\nword\tkind\ncat\tpet\ndog\tpet\nlion\twild\n#END
        rule rename { pattern { D [lemma=dog, Kind]; C [lemma=cat] } commands { C.lemma = lion } }
    """
    assert rewrite(rules, tree(CAT), strategy="Onf(Alt(rename, kind))")[0].count("Kind=wild") == 1


@pytest.mark.parametrize("chain", [False, True])
def test_the_matches_found_in_a_long_sentence_grow_with_its_steps(chain):
    rules = RuleSet.from_text(
        "rule r { pattern { V -[conj]-> W; V -[nsubj]-> S } commands { add_edge W -[nsubj]-> S } }"
    )
    rule, listed = rules.rules["r"], []
    whole = rule.search
    rule.search = lambda graph: listed.append(len(found := whole(graph))) or found
    run = next(rules.resume(Run(next(read_graphs(flat(6000, chain=chain)))), "Onf(r)"))
    assert len(run.steps) == 5999
    assert sum(listed) < 2 * len(run.steps)
