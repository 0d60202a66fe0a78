"""The workbench on sentences that are read in their documents."""

import json

import pytest
from support import LEFT, MET, SAMPLE, STORY, TOP, flat, run, tree

from grewpy_srl import Corpus
from grewpy_srl.corpus.documents import Document
from grewpy_srl.labelling import vocabulary
from grewpy_srl.workbench.history import histories
from grewpy_srl.workbench.samples import read_samples
from grewpy_srl.workbench.spelling import Inventory
from grewpy_srl.workbench.trace import Tracer

SIEVES = """package discourse { package references {
  rule surname { pattern { A [Asked] -[agrees]-> C [Last=lind, Distance=1] } commands { add_edge A -[refers]-> C } }
  rule far { pattern { A [Asked] -[agrees]-> C [Distance=2] } commands { add_edge A -[against:far/3]-> C } }
} }"""


@pytest.fixture
def trace(write):
    command = "trace", write("a.conllu", STORY), "--extra-rules", write("s.grs", SIEVES)
    return lambda *options: run(*command, *options).stdout


@pytest.mark.parametrize("choice", ["--sentence second", "--sentence 2", "--verb She", "--rule surname"])
def test_a_pronoun_has_its_referent_however_its_sentence_is_chosen(trace, choice):
    shown = trace(*choice.split())
    said = [
        "Nora Lind, by discourse.references.surname",
        "Omar(4) [first]  does not agree",
        "-[refers]-> Nora Lind(#1)",
    ]
    assert [part for part in said if part not in shown] == []
    assert "met Omar" not in shown


def test_a_question_in_json_and_with_all_its_features(trace):
    (traced,) = json.loads(trace("--sentence", "second", "--format", "json"))
    (question,) = traced["questions"]
    assert [node["phrase"]["text"] for node in question["nodes"]] == ["Nora Lind", "She"]
    assert question["arcs"] == [{"source": "#2", "label": "agrees", "target": "#1"}]
    assert question["steps"][0]["number"] == traced["steps"][-1]["number"] + 1
    assert "discourse.references.surname" in traced["answers"][-1]["rules"]
    assert "Distance=1" in trace("--sentence", "second", "--all")
    assert "Distance=1" not in trace("--sentence", "second")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--why references.far", ["references.far, on She(1)", "this clause fails", "Nora Lind(#1) has Distance=1"]),
        ("--why references.surname", ["it did fire", "A=She(#2)"]),
        ("--why references.far --verb left", ["no question of its kind is about this word"]),
    ],
)
def test_why_for_a_sieve(trace, options, said):
    shown = trace("--sentence", "second", *options.split())
    assert [part for part in said if part not in shown] == []


def test_an_answer_by_points_has_the_winners_rules_alone_and_a_tie_is_told(write):
    sieve = "rule %s { pattern { A [Asked] -> C [form=%s] } commands { add_edge A -[for:mine/%d]-> C } }"
    write("a.conllu", "# newdoc\n" + tree("nsubj(Nora/NNP) met/meet/VBD obj(Ann/NNP)") + tree(LEFT, "second"))
    command = "trace", "a.conllu", "-s", "second", "--extra-rules", "s.grs", "--disable", "salience", "--format", "json"

    def answer(points):
        rules = sieve % ("nora", "Nora", 5) + sieve % ("ann", "Ann", points)
        write("s.grs", f"package discourse {{ package references {{ {rules} }} }}")
        return json.loads(run(*command).stdout)[0]["answers"][-1]

    assert [name for name in answer(9)["rules"] if "references" in name] == ["discourse.references.ann"]
    assert "leads by" in answer(5)["note"]


def test_a_date_and_a_speaker_are_traced_to_their_sieves(write):
    said = 'ccomp(punct(""""/``) nsubj(It/PRP) fell/fall/VBD obl:unmarked(yesterday/NN) punct(""""/\'\')) nsubj(Ann/NNP) said/say/VBD'
    write(
        "a.conllu",
        "# newdoc\n"
        + tree(said)
        + tree('punct(""""/``) nsubj(It/PRP) broke/break/VBD punct(./.) punct(""""/\'\')', "next"),
    )
    first, second = json.loads(run("trace", "a.conllu", "--date", "2024-05-15", "--format", "json").stdout)
    (date,), (source,) = (
        [one for one in own["answers"] if one["kind"] == kind] for own, kind in ((first, "date"), (second, "source"))
    )
    assert (date["text"], source["text"]) == ("2024-05-14", "Ann [s]")
    assert {name.split(".")[1] for name in date["rules"]} == {"times", "dates"}
    assert {name.split(".")[1] for name in source["rules"]} == {"speakers"}


def test_no_referent_comes_from_another_document(write):
    write("a.conllu", "# newdoc\n" + tree(MET) + "# newdoc\n" + tree(LEFT, "alone"))
    assert "She(1)  left open" in run("trace", "a.conllu", "--sentence", "alone").stdout


def test_a_bad_sentence_is_passed_over_unless_it_is_asked_for(write):
    write("a.conllu", STORY.replace("# sent_id = second", "# sent_id = bad\n1\tx\n\n# sent_id = second"))
    assert "She(1) = Nora Lind" in run("trace", "a.conllu", "--sentence", "second").stdout
    assert "a.conllu:9" in run("trace", "a.conllu", "--sentence", "bad", status=1).stderr


def test_a_sieve_that_fails_is_traced_up_to_its_error(write):
    write("s.grs", SIEVES.replace("add_edge A -[refers]-> C", "add_node N"))
    result = run("trace", write("a.conllu", STORY), "-s", "second", "--extra-rules", "s.grs", status=1)
    assert "C=Nora Lind(#1)" in result.stdout
    assert "nodes were added" in result.stderr


def test_a_document_is_read_no_further_than_is_needed(labeller, write):
    (document,), seen = Corpus(write("a.conllu", STORY + ("# newpar\n" + flat(2)) * 50)).documents(), []
    document = document.holding(seen.append(block) or block for block in document)
    assert next(histories(labeller, document, lambda block: block.sent_id == "second")).sentence.references
    assert len(seen) == 3


def test_a_trace_has_the_results_of_apply(labeller, write):
    write("a.conllu", STORY + SAMPLE.read_text())
    traced = [history.sentence for history, _ in Tracer(labeller).search(Corpus("a.conllu").documents())]
    assert [one.to_dict() for one in traced] == [one.to_dict() for one in labeller.label_file("a.conllu")]


def test_a_run_of_sentences_is_printed_as_one_sample(write):
    write("a.conllu", STORY + "# newpar\n" + tree(LEFT) + "# newdoc\n" + tree(MET))
    lines = run("trace", "a.conllu", "--sample", "--date", "15 May 2024").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["sample", "dated", "then", "paragraph", "sample", "dated"]
    assert lines[1] == "  dated 2024-05-15"
    assert "1 passed" in run("test", write("a.samples", "\n".join([*lines[:4], "refers She=Lind"]))).stdout


def test_check_counts_a_sieves_firings_and_knows_its_names(write):
    command = "check", "s.grs", "--format", "json"
    write("s.grs", SIEVES)
    report = json.loads(run(*command, "--corpus", write("a.conllu", STORY)).stdout)
    fired = {use["rule"]: use["fired"] for use in report["profiles"][0]["rules"]}
    assert (report["findings"], fired["discourse.references.surname"], fired["discourse.references.far"]) == ([], 1, 0)
    write("s.grs", SIEVES.replace("Distance=2", "Distanse=2").replace("[refers]", "[refer]"))
    hints = [one["hint"] for one in json.loads(run(*command, status=1).stdout)["findings"]]
    assert hints == ["did you mean `refers`?", "did you mean `Distance`?"]


def test_all_that_python_writes_on_a_question_is_declared(labeller, write):
    known, features, relations = Inventory(labeller.rules, labeller.lexicon), set(), set()
    own = write("a.samples", f"sample {MET}\nthen {LEFT}\nrefers She=Lind")
    for sample in (one for path in (own, *(TOP / "rules/discourse").rglob("*.samples")) for one in read_samples(path)):
        document = Document(None, [one.block for one in sample.document], date=sample.document[0].date)
        for graph in (one.graph for history in histories(labeller, document) for one in history.questions):
            features.update(*graph.features.values())
            relations.update(vocabulary.LABELS[label].family for label in graph.by_label)
    assert "Distance" in features
    assert {name for name in features - known.features if not name.startswith("_")} == set()
    assert relations - known.relations == set()
