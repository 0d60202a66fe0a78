import json

from support import GIVE, SAMPLE, run, tree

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
