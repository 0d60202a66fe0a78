import csv
import json
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from support import CAT, GIVE, SAMPLE, STORY, TOP, run, tree

from grewpy_srl import Corpus, Labeller, Query, Search, Workers
from grewpy_srl.corpus.rewriting import grep
from grewpy_srl.render import match_page

NEWS = TOP / "corpora" / "news.conllu"
ROLES = "pattern { e: V -[1=role]-> A }"
GAPPED = "nsubj(Ida/NNP) ordered/order/VBD obj(tea/NN) conj(cc(and/CC) Max/NNP orphan(coffee/NN))"
HOSTILE = 'nsubj("=cmd()"/NNP) saw/see/VBD obj("</script><img src=x onerror=alert(1)>"/NN)'


@pytest.fixture
def search(labeller):
    return Search(labeller)


@pytest.fixture
def counted(search, write):
    return lambda conllu, request, *keys: search.count(request, Corpus(write("a.conllu", conllu)), keys)


def test_a_search_sees_the_very_roles_that_apply_gives(search, labeller):
    corpus = [SAMPLE, NEWS, TOP / "corpora" / "lab-notes.conllu"]
    given = Counter(
        (sentence.sent_id, one.lemma, one.verb_class, one.status, f"role:{argument.role}")
        for sentence in labeller.label_file(*corpus)
        for one in sentence.predicates
        for argument in one.arguments
        if argument.role and not argument.continuation
    )
    keys = "meta.sent_id", "V.Predicate", "V.VerbNet", "V.EventStatus", "e.label"
    assert search.count(ROLES, Corpus(corpus), keys) == given
    assert Search(labeller, Workers(2)).count(ROLES, Corpus(corpus), keys) == given


def test_a_search_sees_the_table_of_events(search, labeller):
    columns = "doc", "predicate", "doer_entity", "source_entity", "date", "modality", "category"
    rows = Counter(tuple(row[name] for name in columns) for row in labeller.events(Corpus(NEWS)) if row["doer"])
    keys = "meta.doc", "V.Predicate", "D.Entity", "V.AccordingTo", "V.EventDate", "V.Modality", "V.Category"
    assert search.count("pattern { V -[event:doer]-> D }", Corpus(NEWS), keys) == rows


def test_a_document_that_is_searched_in_pieces_keeps_its_context(labeller, write, monkeypatch):
    monkeypatch.setattr("grewpy_srl.corpus.workers._BATCH_CHARACTERS", 20)
    (hits,) = Search(labeller, Workers(2)).grep(
        "pattern { P [RefersTo] }", Corpus(write("a.conllu", STORY)), ["P.Entity"]
    )
    assert hits.matches[0]["keys"] == {"P.Entity": "Nora Lind"}


def test_a_gapped_verb_has_its_own_arguments(counted):
    request = "pattern { V -[argument:subj]-> S; V -[argument:obj]-> O }"
    assert counted(tree(GAPPED), request, "S.form", "O.form") == {("Ida", "tea"): 1, ("Max", "coffee"): 1}
    assert run("grep", "a.conllu", "--labelled", "--request", request).stdout.count("[V: ordered]") == 2


def test_each_conjunct_is_a_doer(counted):
    both = tree("nsubj(Ann/NNP conj(cc(and/CC) Bob/NNP)) sang/sing/VBD")
    assert counted(both, "pattern { V -[event:doer]-> D }", "D.Entity") == {("Ann",): 1, ("Bob",): 1}


def test_the_inputs_own_items_do_not_pass_for_results(counted):
    stale = tree("nsubj(It/PRP) rained/rain/VBD").replace("\t_\n", "\tEntity=(1)|Quoted=Yes\n")
    assert "Entity=(1)" in stale
    assert not counted(stale, "pattern { X [Entity] | [Quoted] }")


def test_sets_patterns_and_tables_serve_requests_and_keys(counted):
    late = tree("nsubj(Ann/NNP) said/say/VBD obl:tmod(yesterday/NN)")
    request = "pattern { V [lemma=@saying]; finite(V); V -> N; names_time(N) }"
    keys = "N.form", "{ names_time(V) }", "{ names_time(N) }", "{ !infinitive(V) }"
    assert set(counted(late, request, *keys)) == {("yesterday", "No", "Yes", "Yes")}


def test_a_faulty_request_leaves_no_trace_in_the_next(search):
    for _ in range(2):
        with pytest.raises(Exception, match="did you mean `saying`"):
            search.query("pattern { V [lemma=@sayin] }")
    assert search.count("pattern { V [lemma=@saying] }", Corpus(NEWS)).total()


def test_plain_texts_and_kept_columns(spacy_model, write):
    search = Search(Labeller(aliases={"Ann": "Ann Lee"}))
    keys = ["A.Entity", "V.EventDate"]
    found = search.count("pattern { V -[event:doer]-> A }", ["Ann left yesterday."], keys, dates="2024-05-02")
    assert found == {("Ann Lee", "2024-05-01"): 1}
    options = (
        write("a.csv", "text,outlet\nAnn sang.,Post\n"),
        "--text",
        "--labelled",
        "--keep-columns",
        "outlet",
        "--adapt",
    )
    assert run("count", *options, "--request", ROLES, "--key", "meta.outlet").stdout == "meta.outlet\tcount\nPost\t1\n"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["pattern { V -[role:Agent]-> A }"], "add --labelled"),
        (["pattern { V [upos=VERB] } without { V -[1=role]-> * }"], "add --labelled"),
        (['pattern { V -[re"role:.*"]-> A }'], "add --labelled"),
        (["pattern { V [upos=VERB] }", "--key", "V.VerbNet"], "add --labelled"),
        (["pattern { V -[label:ARG0]-> A }", "--labelled"], "add --labels propbank"),
        (["pattern { V -[role:recipient]-> A }", "--labelled"], "did you mean `Recipient`"),
        (["pattern { V [EventStatus=denyed] }", "--labelled"], "did you mean `denied`"),
        (["pattern { V [Predicate] }", "--labelled", "--key", "V.Modalty"], "did you mean `Modality`"),
    ],
)
def test_a_search_that_cannot_find_gets_a_hint(options, said):
    assert all(said in run(command, SAMPLE, "--request", *options).stderr for command in ("grep", "count"))


def test_a_sound_search_gets_no_hint():
    labelled = run("grep", SAMPLE, "--labelled", "--request", ROLES, "--format", "conllu").stdout
    assert labelled == run("apply", SAMPLE).stdout
    assert run("count", "--request", "pattern { V [VerbNet] }", stdin=labelled).stderr == ""
    nothing = "pattern { e: V [Quoted] -[role:Agent|role:Theme]-> A; V -[modifier:time]-> T; V -[event:recipient]-> R }"
    assert run("count", SAMPLE, "--labelled", "--request", nothing, "--key", "e.label").stderr == ""


@pytest.mark.parametrize("options", [["--text"], ["--extra-rules", "a.grs"], ["--labelled", "--config", "sud"]])
def test_options_that_would_do_nothing_are_refused(options):
    assert options[-2:][0] in run("grep", SAMPLE, "--request", ROLES, *options, status=2).stderr


def test_a_bad_sentence_can_be_passed_over():
    result = run("count", "--labelled", "--request", ROLES, "--on-error", "keep", stdin="1\tbad\n\n" + tree(GIVE))
    assert (result.stdout, "1 bad sentence" in result.stderr) == ("count\n3\n", True)


def test_a_table_has_a_row_for_each_match_and_text_stays_text(write):
    command = "grep", write("a.conllu", tree(HOSTILE) + tree(CAT)), "--request", "pattern { e: V -[nsubj]-> S }"
    for name in ("m.csv", "m.xlsx", "m.csv", "m.xlsx"):  # An earlier table is replaced.
        run(*command, "--key", "S.form", "--key", "V.lemma", "-o", name)
    header, first, second = csv.reader(Path("m.csv").read_text("utf-8-sig").splitlines())
    assert header == ["file", "sent_id", "V.id", "V.form", "S.id", "S.form", "e.label", "V.lemma", "sentence"]
    assert (first[5], second[2:8]) == ("'=cmd()", ["3", "saw", "2", "cat", "nsubj", "see"])
    cell = openpyxl.load_workbook("m.xlsx").active["F2"]
    assert (cell.value, cell.data_type) == ("=cmd()", "s")


def test_a_phrase_is_that_of_the_matched_predicate(write):
    left = tree("nsubj(det(The/DT) man/NN acl:relcl(nsubj(who/WP) left/leave/VBD)) sang/sing/VBD")
    lines = run("grep", "--labelled", "--request", ROLES, "--format", "jsonl", stdin=left).stdout.splitlines()
    found = {one["nodes"]["V"]["form"]: one["nodes"]["A"]["phrase"] for one in map(json.loads, lines)}
    assert found == {"left": "The man", "sang": "The man who left"}


@pytest.mark.parametrize("option", [["--html"], ["--format", "tsv", "-o"]])
def test_no_input_or_other_file_is_replaced(write, option):
    for name in (write("a.conllu", tree(CAT)), write("notes", "mine")):
        before = Path(name).read_text()
        run("grep", "a.conllu", "--request", "pattern { V -> O }", *option, name, status=1)
        assert Path(name).read_text() == before


def test_the_page_marks_the_match_in_its_tree(page, write):
    corpus = write("a.conllu", tree(HOSTILE, "odd") + tree(GIVE) * 60)
    request = "pattern { V -[nsubj]-> S; V -[1=role]-> S }"
    for _ in range(2):
        run("grep", corpus, "--labelled", "--request", request, "--key", "V.lemma", "--html", "m.html", "-o", "m.tsv")
    assert len(Path("m.tsv").read_text().splitlines()) == 62
    page.goto(Path("m.html").resolve().as_uri())
    assert "<img src=x" in page.inner_text("#matches") and not page.locator("img").count()
    assert (page.inner_text("#caption"), page.locator("#matches button").count()) == ("1–50 of 61", 50)
    page.keyboard.press("ArrowDown")
    assert sorted(page.locator(".arc.matched").all_text_contents()) == ["nsubj", "role:Agent"]
    assert sorted(page.locator(".arc.role").all_text_contents()) == ["role:Recipient", "role:Theme"]
    page.click("#next")
    assert page.inner_text("#caption") == "51–61 of 61"
    page.select_option("select", label="see (1)")
    assert page.inner_text("#caption") == "1–1 of 1"
    page.fill("#filter", "book")
    assert page.inner_text("#details") == "No matches."


def test_a_page_of_plain_matches_says_what_it_leaves_out(page, write, monkeypatch):
    monkeypatch.setattr(match_page, "MAX_MATCHES", 3)
    query = Query("pattern { V -[obj|nsubj]-> O }")
    match_page.write_match_page("m.html", query, grep(query, Corpus(write("a.conllu", tree(CAT) * 3))))
    page.goto(Path("m.html").resolve().as_uri())
    assert "first 3 of 6" in page.inner_text("#summary")
    assert (page.locator("#matches button").count(), page.locator(".arc.matched").count()) == (3, 1)
