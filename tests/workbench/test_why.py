"""`--why` on the shipped rules, each with the samples beside it."""

from functools import cache
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from support import SAMPLE, run

from grewpy_srl.corpus.documents import Document
from grewpy_srl.workbench.history import histories
from grewpy_srl.workbench.samples import read_samples
from grewpy_srl.workbench.trace import Tracer
from grewpy_srl.workbench.why import explain

samples_in = cache(read_samples)


@settings(max_examples=150)
@given(data=st.data())
def test_a_rule_fires_or_matches_or_has_a_clause_to_blame(labeller, data):
    beside = ((rule, Path(rule.at.file.path).with_suffix(".samples")) for rule in labeller.rules.rules.values())
    rule, path = data.draw(st.sampled_from(list(beside)).filter(lambda pair: pair[1].exists()))
    parts, tracer = data.draw(st.sampled_from(samples_in(path))).document, Tracer(labeller)
    *_, history = histories(labeller, Document(None, [part.block for part in parts], date=parts[0].date))
    [trace] = tracer.traces(history)
    word = data.draw(st.sampled_from([None, *(word.id for word in trace.words)]))
    for one in explain(tracer, history, trace, rule, word):
        if not one.summary.startswith(("it is a sieve", "it runs on each predicate")):
            assert one.near
            assert one.near[0].obstacles or one.summary.startswith(
                ("it did fire", "it matches, but its", "the strategy")
            )
        for obstacle in (obstacle for near in one.near for obstacle in near.obstacles):
            line = Path(obstacle.file).read_text(encoding="utf-8").split("\n")[obstacle.line - 1]
            assert line[obstacle.column - 1 :].startswith(obstacle.text.partition("\n")[0])


def test_a_rule_of_numbering_is_explained_on_its_own_graph():
    shown = run("trace", SAMPLE, "--sentence", "passive", "--why", "numbering.nouns.subject").stdout
    assert "on given(4)" in shown and "given(4) has Kind=verb" in shown
