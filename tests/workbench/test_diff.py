import copy
import json

import pytest
from support import GIVE, SAMPLE, STORY, run, tree

from grewpy_srl import Labeller
from grewpy_srl.workbench.diff import Labelled, compare

MINE = "package frames { rule r { pattern { V -[obj]-> O; V [lemma=give] } commands { add_edge V -[role:Gift]-> O } } }"
MINE += "amend give-13.1 { members { zorp } }"
CORPUS = tree(GIVE, "a") + tree("nsubj(Ann/NNP) zorped/zorp/VBD", "b") + tree("Go/VB", "c")


def groups(*arguments):
    found = json.loads(run("diff", *arguments, "--format", "json").stdout)["groups"]
    return [(one["kind"], one["old"], one["new"], one["count"], *one["verdicts"]) for one in found]


def test_changes_are_grouped_by_kind_in_either_direction(write):
    write("a.conllu", CORPUS), write("mine.grs", MINE)
    assert groups("a.conllu", "--extra-rules", "mine.grs") == [
        ("gained", None, "Agent", 1),
        ("changed", "Theme", "Gift", 1),
        ("class", None, "give-13.1", 1),
    ]
    assert groups("a.conllu", "--old", "mine.grs")[0] == ("lost", "Agent", None, 1)
    assert groups("a.conllu", "--old", "mine.grs", "--extra-rules", "mine.grs") == []
    shown = run("diff", SAMPLE, "--disable", "control").stdout
    assert "sell: the farmers  [control]" in shown
    assert shown.endswith("1 of 5 sentence(s) changed\n")


def test_gold_roles_say_which_changes_are_right(write):
    write("a.conllu", CORPUS), write("mine.grs", MINE)
    write("gold.conllu", run("apply", "a.conllu", "--extra-rules", "mine.grs").stdout.replace("Gift", "Theme"))
    command = "a.conllu", "--extra-rules", "mine.grs", "--gold"
    assert [group[-1] for group in groups(*command, "gold.conllu")[:2]] == ["right", "wrong"]
    argument = {"spans": [[3, 4]], "label": "ARG1", "core": True, "roles": ["Asset"]}
    gold = {
        "sent_id": "a",
        "predicates": [{"words": [2], "lemma": "give", "sense": "", "classes": ["13.1"], "arguments": [argument]}],
    }
    assert groups(*command, write("gold.jsonl", json.dumps(gold)))[1][-1] == "still wrong"
    assert "none of the corpus" in run("diff", *command, write("other.conllu", tree(GIVE, "z")), status=1).stderr
    assert "bad.jsonl:1" in run("diff", *command, write("bad.jsonl", "{}"), status=1).stderr


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (("--disable", "status"), {("status", "denied", "asserted"), ("according_to", "some", None)}),
        (("--extra-rules", "sense.grs"), {("sense", "leave.11", "leave.12")}),
        (("--extra-rules", "numbers.grs"), {("label", "ARG0", "ARG2")}),
    ],
)
def test_status_source_senses_and_labels_count(write, change, expected):
    failed = "nsubj(Bo/NNP) failed/fail/VBD xcomp(mark(to/TO) leave/VB)"
    write("a.conllu", tree(f"nsubj(Ann/NNP) said/say/VBD ccomp({failed})", "a"))
    (
        write("sense.grs", 'define sense leave { "leave.12" }'),
        write("numbers.grs", 'define numbers "say.01" { "subj=2" }'),
    )
    assert {group[:3] for group in groups("a.conllu", *change)} >= expected
    assert run("diff", "a.conllu", *change).stdout.endswith("1 of 1 sentence(s) changed\n")


SIEVE = "remove package discourse.references"
MOVE = "pattern { V -[obj]-> O; e: V -[obl]-> N } commands { move_edge e: O -[nmod]-> N }"
TRIED = "nsubj(Ann/NNP) tried/try/VBD xcomp(mark(to/TO) leave/VB)"


@pytest.mark.parametrize(
    ("rules", "corpus", "kind", "old", "new"),
    [
        (MINE, CORPUS, "changed", None, "frames.r"),
        (MINE, CORPUS, "gained", None, "give-13.1"),
        (f"package normalize {{ rule mine {{ {MOVE} }} }}", CORPUS, "lost", None, "normalize.mine"),
        (f"package normalize {{ rule mine {{ {MOVE} }} }}", CORPUS, "span", None, "normalize.mine"),
        (
            "amend rule control.subject { without { V [lemma=try] } }",
            tree(TRIED),
            "lost",
            "syntax.control.subject",
            None,
        ),
        ("words unnamed_control { try }", tree(TRIED), "lost", "syntax.control.subject", None),
        (
            "amend give-13.1 { frame { NP.Agent V NP.Gift {to} NP.Recipient } only { give } }",
            CORPUS,
            "changed",
            "give-13.1-1",
            "give-13.1-1, frame at mine.grs:1",
        ),
        ("sense leave { leave.12: subj }", tree(TRIED), "sense", "sense leave.11", "sense leave.12: subj"),
        (SIEVE, STORY, "reference", "discourse.references.", None),
    ],
)
def test_each_change_names_what_is_behind_it(write, rules, corpus, kind, old, new):
    command = "diff", write("a.conllu", corpus), "--extra-rules", write("mine.grs", rules)
    [group] = (one for one in json.loads(run(*command, "--format", "json").stdout)["groups"] if one["kind"] == kind)
    for found, expected in ((group["old_rules"], old), (group["new_rules"], new)):
        assert [name[: len(expected or name)] for name in found] == ([expected] if expected else [])
    assert (new or old) in " ".join(run(*command).stdout.split())


def test_labels_and_meaning_are_asked_of_both_sides():
    assert groups(SAMPLE, "--labels", "propbank", "--meaning") == []


def leaves(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(inner) if isinstance(inner, dict | list) else [(value, key)]


def test_a_change_to_any_value_is_seen_even_in_a_field_that_is_new():
    labeller = Labeller(labels="propbank", meaning=True)
    for sentence in labeller.label_file(SAMPLE):
        old = sentence.to_dict() | {"moods": [{"head": 1, "text": "x", "of": {"head": 2, "text": "y"}}], "tone": "dry"}
        new = copy.deepcopy(old)
        pair = Labelled(old, [*sentence.words, ""]), Labelled(new, [*sentence.words, ""])
        assert compare([pair], labeller, labeller).changed == 0
        for holder, key in leaves(new):
            was = holder[key]
            holder[key] = was + 1 if type(was) in (int, float) else "other value"
            assert compare([pair], labeller, labeller).changed == 1, key
            holder[key] = was


def test_lexicon_show_gives_sources_and_patterns():
    shown = run("lexicon", "show", "sell").stdout
    assert "give-13.1-1" in shown
    assert "give-13.1.grs:14" in shown
    assert "V -[slot:obl:to]-> Recipient" in shown
    assert "did you mean `persuade`" in run("lexicon", "show", "pursuade", status=1).stderr


def test_lexicon_show_takes_a_class():
    shown = run("lexicon", "show", "give-13.1").stdout
    assert all(part in shown for part in ("lend, loan", "V -[slot:obl:to]-> Recipient", "See also: give-13.1-1"))


def test_diff_reads_plain_text(write, spacy_model):
    shown = run("diff", "--text", write("a.txt", "Ann came and sang."), "--disable", "coordination").stdout
    assert "sang: Ann" in shown
