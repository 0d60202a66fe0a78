"""Loading: definitions, tables and models, lemmas, expressions, and what earlier releases stored."""

import cProfile
import gzip
import io
import json
import pickle
import pstats
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from support import GIVE, SAMPLE, TOP, flat, roles, rows, run, tree

from grewpy_srl import Error, Labeller
from grewpy_srl.lexicon.definitions import KINDS
from grewpy_srl.workbench.samples import run_samples

RELEASE = "1e66739"


def label(labeller, notation):
    return labeller.label_string(tree(notation))[0]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("define prefx verb { un }", "did you mean `prefix`"),
        ("define Prefix verb { un }", "did you mean `prefix`"),
        ("define prefix verbs { un }", "did you mean `verb`"),
        ('tables "somewhere"', "`wordnet` or `propbank`"),
    ],
)
def test_a_definition_that_would_do_nothing_is_refused(write, rules, said):
    with pytest.raises(Error, match=said):
        Labeller(extra_rules=write("mine.grs", rules))
    assert said.split()[-1] in run("check", "mine.grs", status=1).stdout


def test_the_manual_lists_every_kind_of_definition():
    page = (TOP / "docs/pipeline.md").read_text(encoding="utf-8")
    assert [kind for kind in KINDS if f"| `{kind} " not in page] == []


@pytest.mark.parametrize(("noun", "role"), [("buffer", "Reagent"), ("tube", "Thing")])
def test_the_nouns_of_a_users_restriction_meet_it(write, noun, role):
    rules = """define restriction reagent { buffer }
               class z-200 { members { zorp } frame { NP.A V NP.Reagent[+reagent] } frame { NP.A V NP.Thing[-reagent] } }"""
    sentence = label(Labeller(extra_rules=write("z.grs", rules)), f"nsubj(We/PRP) zorp/VBP obj({noun}/NN)")
    assert ("zorp", role, noun) in roles(sentence)


def test_a_pipeline_names_its_own_model_and_tables_and_they_travel(write):
    shutil.copytree(TOP / "rules/wordnet", "wordnet", copy_function=shutil.copyfile)
    with open("wordnet/verb-forms.tsv", "a") as table:
        table.write("give\tgiv'd\n")
    write("m.json", '{"format": "grew-srl model", "version": 1, "counts": {"slot": {"x": {"Theme": 1}}}}')
    payload = pickle.dumps(Labeller(extra_rules=write("mine.grs", 'model "m.json" tables "wordnet"')))
    shutil.rmtree("wordnet"), Path("m.json").unlink()
    labeller = pickle.loads(payload)
    assert labeller.model.counts == {"slot": {"x": {"Theme": 1}}}
    assert label(labeller, GIVE.replace("gave/give", "giv'd")).predicates[0].lemma == "give"


@pytest.mark.parametrize(
    "damage", [lambda data: data[:40], lambda data: data[:20] + b"\xff" * 20 + data[40:], bytes.upper]
)
def test_a_damaged_compressed_model_is_named(write, damage):
    with pytest.raises(Error, match="damaged"):
        Labeller(model=write("m.json.gz", damage(gzip.compress(json.dumps(list(range(500))).encode(), mtime=0))))


@pytest.mark.parametrize(
    ("form", "lemma", "tag", "expected"),
    [
        ("got", "got", "VBP", "get"),
        ("came", "came", "_", "come"),
        ("left", "_", "_", "leave"),
        ("Stopped", "_", "VBD", "stop"),
        ("carries", "carries", "VBZ", "carry"),
        ("hoping", "_", "VBG", "hope"),
        ("hopping", "_", "VBG", "hop"),
        ("found", "found", "VBD", "find"),
        ("found", "found", "VB", "found"),
        ("founded", "found", "VBD", "found"),
        ("co-wrote", "co-wrote", "VBD", "co-write"),
        ("zorpected", "zorpecte", "VBD", "zorpect"),
        ("blicked", "blick", "VBD", "blick"),
    ],
)
def test_a_verb_is_found_from_its_form(write, form, lemma, tag, expected):
    labeller = Labeller(extra_rules=write("z.grs", "amend give-13.1 { members { zorpect } }"))
    (sentence,) = labeller.label_string(
        rows(f"1 Ann Ann PROPN _ _ 2 nsubj _ _\n2 {form} {lemma} VERB {tag} _ 0 root _ _")
    )
    assert sentence.predicates[0].lemma == expected


@pytest.mark.parametrize("blank", [lambda cells: "_", lambda cells: cells[1]], ids=["none", "copies"])
def test_a_corpus_without_lemmas_gets_the_same_labels(labeller, blank):
    lines = [line.split("\t") for line in SAMPLE.read_text().split("\n")]
    text = "\n".join("\t".join([*c[:2], blank(c), *c[3:]] if len(c) > 2 else c) for c in lines)
    assert [one.to_dict() for one in labeller.label_string(text)] == [
        one.to_dict() for one in labeller.label_file(SAMPLE)
    ]


def test_a_trace_shows_a_lemma_that_was_mended():
    assert "got(2).lemma = get" in run("trace", "-", stdin=tree("nsubj(You/PRP) got/VBP obj(it/PRP)")).stdout


@pytest.mark.parametrize(
    ("notation", "lemma", "words"),
    [
        ("nsubj(Ann/NNP) looked/look/VBD obl(case(after/IN) det(the/DT) baby/NN)", "look after", [2, 3]),
        ("nsubj(Ann/NNP) looked/look/VBD advmod(well/RB) obl(case(after/IN) Bob/NNP)", "look after", [2, 4]),
        ("nsubj:pass(They/PRP) aux:pass(were/be/VBD) looked/look/VBN obl(after/IN)", "look after", [3, 4]),
        ("nsubj(Ann/NNP) kicked/kick/VBD obj(det(the/DT) bucket/NN)", "kick the bucket", [2, 3, 4]),
        ("nsubj(Ann/NNP) kicked/kick/VBD obj(det(a/DT) bucket/NN)", "kick", [2]),
        ("nsubj(Ann/NNP) came/come/VBD obl(case(across/IN) det(a/DT) letter/NN)", "come across", [2, 3]),
        ("nsubj(Ann/NNP) came/come/VBD obl(case(across/IN) det(the/DT) bridge/NN)", "come", [2]),
        ("nsubj(Ann/NNP) put/VBD compound:prt(up/RP) obl(case(with/IN) it/PRP)", "put up with", [2, 3, 4]),
    ],
)
def test_an_expression_is_found_through_the_graph(labeller, notation, lemma, words):
    (predicate,) = label(labeller, notation).predicates
    assert (predicate.lemma, predicate.words) == (lemma, words)


def test_no_step_edits_the_graph_behind_the_trace(labeller):
    text = tree("nsubj(Ann/NNP) looked/look/VBD obl(case(after/IN) det(the/DT) baby/NN)")
    analysis = labeller.analyse(labeller.label_string(text)[0].block)
    labeller.report(analysis)
    assert len(analysis.run.graph.journal) == analysis.run.steps[-1].end
    shown = " ".join(run("trace", "-", stdin=text).stdout.split())
    assert "not as look subj=Ann(1) obl:after=baby(5) no frame of `look` lists obl:after" in shown


def test_a_sentence_converts_to_a_token_list(labeller):
    tokens = label(labeller, GIVE).to_tokenlist()
    assert (tokens.metadata["sent_id"], tokens[0]["misc"]["Roles"]) == ("s", "2:Agent")
    assert roles(labeller.label(tokens)) == roles(label(labeller, GIVE))


def test_a_meaning_leaves_out_what_verbnet_only_allows():
    (predicate,) = label(Labeller(meaning=True), "nsubj(Ann/NNP) fought/fight/VBD obj(Bob/NNP)").predicates
    assert predicate.meaning and not any(fact.startswith("contact") for fact in predicate.meaning)


def test_an_unknown_class_is_an_error_to_show():
    assert "did you mean `give-13.1`" in run("lexicon", "show", "give-13.7", status=1).stderr


def test_what_the_first_release_stored_still_works(write):
    archive = subprocess.run(["git", "-C", TOP, "archive", RELEASE, "rules", "corpora/starter"], capture_output=True)
    if archive.returncode:
        pytest.skip("needs the project's git history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            write(member.name, files.extractfile(member).read())
    # `init --full` copied the folder `rules` as it is.
    for options in (
        {"rules": "rules/main.grs"},
        {"model": "rules/model.json", "extra_rules": "corpora/starter/rules.grs"},
    ):
        give = next(Labeller(**options, labels="propbank").label_file(SAMPLE)).predicates[0]
        assert [(one.role, one.label) for one in give.arguments] == [("Theme", "ARG1"), ("Recipient", "ARG2")]
    outcomes = run_samples(["rules", "corpora/starter"])
    # That sample asked for an edge which Python used to add behind the rules' back.
    assert [failure.expected for one in outcomes for failure in one.failures] == ["has chanced -[slot:obj]-> coin"]
    assert len(outcomes) > 150


def relative_clauses(count):
    words = ["1 men man NOUN NNS _ 0 root _ _"]
    for n in range(1, count, 3):
        words += [f"{n + 1} who who PRON WP _ {n + 2} nsubj _ _", f"{n + 2} saw see VERB VBD _ {n} acl:relcl _ _"]
        words.append(f"{n + 3} men man NOUN NNS _ {n + 2} obj _ _")
    return rows("\n".join(words))


@pytest.mark.parametrize("sentence", [flat, lambda count: flat(count, "xcomp", chain=True), relative_clauses])
def test_the_work_on_a_long_sentence_grows_with_its_length(labeller, sentence):
    def calls(count):
        with cProfile.Profile() as profile:
            (labelled,) = labeller.label_string(sentence(count))
        assert len(labelled.predicates) >= count // 3
        return pstats.Stats(profile).total_calls

    calls(200)  # compiles the rules
    assert calls(1600) < 5 * calls(400)
