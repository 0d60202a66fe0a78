"""What stands in the way of someone who adapts the rules to texts of their own."""

import csv
import io
import json

import pytest
from support import SAMPLE, rows, run, tree

BOOKED = "nsubj(Ann/NNP) booked/book/VBD obj(Bob/NNP) obl(case(for/IN) dissent/NN)"
NUTMEGGED = "nsubj(Ann/NNP) nutmegged/nutmegge/VBD obj(Bob/NNP) advmod(twice/RB)"
HEADER = "rule r { pattern { N [lemma=header] } commands { N.Event = head } }"
CAUTION = """class caution-300 {
  members { book } roles { Referee, Player, Offence, Minute }
  frame { NP.Referee V NP.Player {for} NP.Offence {in} NP.Minute } %s
}"""


def said(*arguments, **options):
    return " ".join(run(*arguments, **options).stdout.split())


def sold(item):
    return rows(f"""
        1 Ann Ann PROPN NNP _ 2 nsubj _ {item}
        2 sold sell VERB VBD _ 0 root _ {item}
        3 boats boat NOUN NNS _ 2 obj _ {item}""")


@pytest.mark.parametrize(
    "item",
    ["Sense=x", "Sense=sell.02", "Verb=eat", "Passive=Yes", "Negated=Yes", "Event=eat", "Category=x", "Aside=Yes"],
)
def test_an_item_of_misc_steers_nothing(item):
    plain, marked = (run("apply", "-", "--format", "events", stdin=sold(one)).stdout for one in ("_", item))
    assert marked == plain
    assert item in run("apply", "-", stdin=sold(item)).stdout


def test_a_rule_can_ask_for_an_item_of_misc(write):
    rules = (
        "package frames { rule r { pattern { V [Verb, __MISC__Sense=x, Mine=y] } commands { V.EventStatus = open } } }"
    )
    assert "EventStatus=open" in said(
        "apply", "-", "--extra-rules", write("r.grs", rules), stdin=sold("Mine=y|Sense=x")
    )


def test_two_phrases_in_one_column_are_listed(write):
    rules = "package events { rule r { pattern { V -[obl]-> N } commands { add_edge V -[event:undergoer]-> N } } }"
    table = run("apply", "-", "--format", "events", "--extra-rules", write("r.grs", rules), stdin=tree(BOOKED)).stdout
    assert [row["undergoer"] for row in csv.DictReader(io.StringIO(table), delimiter="\t")] == ["Bob; dissent"]


def test_a_new_verb_is_drafted_under_the_noun_that_it_is_made_of():
    gaps = json.loads(run("gaps", "-", "--format", "json", stdin=tree(NUTMEGGED)).stdout)
    assert [one["verb"] for one in gaps["verbs"]] == ["nutmeg"]


def test_trace_tells_what_makes_a_class_win(write):
    def traced(more):
        return said("trace", "-", "--extra-rules", write("r.grs", CAUTION % more), stdin=tree(BOOKED))

    assert "add to it: prefer { book }; a frame without Minute" in traced("")
    mended = traced("prefer { book } frame { NP.Referee V NP.Player {for} NP.Offence }")
    assert "booked(2) caution-300" in mended
    assert "left out" not in mended


def test_diff_blames_a_new_class_and_not_a_rule_on_another_phrase(write):
    rules = """class trick-300 { members { nutmeg } roles { Player, Rival } frame { NP.Player V NP.Rival } }
        amend rule modifiers.certain.adverb.listed { without { A [lemma=twice] } }"""
    shown = run("diff", "-", "--extra-rules", write("r.grs", rules), "--format", "json", stdin=tree(NUTMEGGED)).stdout
    blamed = {one["kind"]: " ".join([*one["old_rules"], *one["new_rules"]]) for one in json.loads(shown)["groups"]}
    assert blamed["class"].startswith("trick-300")
    assert blamed["gained"].startswith("trick-300")
    assert blamed["modifier"] == "arguments.modifiers.certain.adverb.listed"


@pytest.mark.parametrize(
    "command", [["gaps"], ["trace"], ["trace", "--why", "clause.verb"], ["diff", "--disable", "clause.subject"]]
)
def test_a_sentence_of_one_file_among_several_is_shown_with_it(write, command):
    first, second = (write(name, tree(NUTMEGGED.replace("Bob", name[0]))) for name in ("a.conllu", "b.conllu"))
    assert "b.conllu[s]" in said(*command, first, second).replace(" ", "")
    assert "a.conllu" not in said(*command, first)


@pytest.mark.parametrize(
    ("text", "status", "finding"),
    [
        (f"package arguments {{ {HEADER} }}", 0, "after the nouns have got their slots"),
        (f"package arguments {{ package early {{ {HEADER} }} }}", 0, "0 warning(s)"),
        ("words titles { striker }", 0, "adds to the word set `titles`"),
        ("package events { rule r { pattern { V -[role:Agnet]-> S } commands { V.A = b } } }", 1, "mean `Agent`"),
        ("package syntax { rule r { pattern { N [lemma=Arsenal] } commands { N.A = b } } }", 1, "write `arsenal`"),
        (
            "words teams { Leeds } package syntax { rule r { pattern { N [lemma=@teams] } commands { N.A = b } } }",
            1,
            "write `leeds`",
        ),
        ("package frames { rule r { pattern { V -[role:Scorer]-> S } commands { V.A = b } } }", 0, "0 error(s)"),
        ("rule r { pattern { N [lemma=Arsenal] } commands { N.A = b } }", 0, "0 error(s), 0 warning(s)"),
    ],
)
def test_check_reads_a_file_as_labelling_will(write, text, status, finding):
    assert finding in said("check", write("r.grs", text), status=status)


def test_a_search_for_a_lemma_with_a_capital_is_told_why_it_finds_nothing():
    assert "write `ann`" in run("grep", SAMPLE, "--labelled", "--request", "pattern { N [lemma=Ann] }").stderr


def test_check_runs_the_rules_on_plain_text(write):
    pytest.importorskip("en_core_web_sm")
    rules, text = write("r.grs", "words titles { striker }"), write("a.txt", "Ann sold a boat. She left.")
    assert "Rules on 2 sentence(s)" in said("check", rules, "--corpus", text, "--text")
