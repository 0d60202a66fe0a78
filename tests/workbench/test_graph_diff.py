import json

import pytest
from support import CAT, run, tree

CORPUS = tree(CAT, "cat") + tree("Go/go/VERB", "go")


def rules(name, commands, strategy="Try(Pick({}))"):
    pattern = "e: V -[obj]-> O; f: O -[amod]-> A"
    return (
        f"rule {name} {{ pattern {{ {pattern} }} commands {{ {commands} }} }} strat main {{ {strategy.format(name)} }}"
    )


def groups(write, old, new):
    command = "diff", write("a.conllu", CORPUS), "--grs", write("new.grs", new), "--old", write("old.grs", old)
    assert "of 2 sentence(s) changed" in run(*command).stdout
    found = json.loads(run(*command, "--format", "json").stdout)["groups"]
    return [(one["kind"], one["old"], one["new"], *one["old_rules"], *one["new_rules"]) for one in found]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("e.2 = x", "e.2 = x", []),
        ("e.2 = x", "e.2 = y", [("edge relabelled", "obj:x", "obj:y", "a", "b")]),
        ("", "del_edge f; add_edge V -[amod]-> A", [("edge reattached", "amod", "amod", "b")]),
        ("add_edge A -[x]-> V", "", [("edge lost", "x", None, "a")]),
        ("del_edge f", "", [("edge gained", None, "amod", "a")]),
        (
            "O.M = y",
            "O.Number = Sing",
            [("feature lost", "M=y", None, "a"), ("feature changed", "Number=Plur", "Number=Sing", "b")],
        ),
        ("", "V.lemma = x", [("feature changed", "lemma", "lemma", "b")]),
        ("add_node N :> O", "add_node M :< V; add_node N :> O", [("node gained", None, None, "b")]),
        ("", "del_node A", [("edge lost", "amod", None, "b"), ("node lost", "ADJ", None, "b")]),
        ("", "unorder A; insert A :> O", [("order changed", None, None, "b")]),
    ],
)
def test_changes_come_with_the_rules_behind_them(write, old, new, expected):
    assert groups(write, rules("a", old), rules("b", new)) == expected


def test_a_change_in_the_number_of_results_is_shown(write):
    assert groups(write, rules("a", ""), rules("b", "", "{}")) == [("results changed", "1", "0")]


def test_without_old_rules_the_input_is_the_old_side(write):
    shown = run("diff", write("a.conllu", CORPUS), "--grs", write("new.grs", rules("b", "e.2 = y"))).stdout
    assert "saw(3) -[obj:y]-> dogs(5)  [cat]" in shown and "new: b (1)" in shown
    assert "1 of 2 sentence(s) changed" in shown


def test_plain_rules_are_not_said_to_change_nothing(write):
    sides = "--rules", write("new.grs", rules("b", "O.M = y")), "--old", write("old.grs", rules("a", ""))
    assert "--grs" in run("diff", write("a.conllu", CORPUS), *sides, status=2).stderr
