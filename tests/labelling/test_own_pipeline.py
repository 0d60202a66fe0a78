"""A pipeline for another language inherits nothing English."""

import json
import pickle
import re
import shutil
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GIVE, SAMPLE, TOP, roles, rows, run, tree

from grewpy_srl import Corpus, Error, Labeller, Query, RuleSet, read_graphs
from grewpy_srl.resources import RULES
from grewpy_srl.text.cleaning import passages_of
from grewpy_srl.text.edits import Edited

FRENCH = TOP / "corpora" / "french.conllu"
PIPELINE = """
package arguments {
  rule verbe { pattern { V [upos=VERB, !Verb] } commands { V.Verb = V.lemma } }
  rule sujet { pattern { V [Verb] -[nsubj]-> S } commands { add_edge V -[slot:subj]-> S } }
  rule objet { pattern { V [Verb] -[obj]-> O } commands { add_edge V -[slot:obj]-> O } }
  rule datif { pattern { V [Verb] -[obl:arg|iobj]-> O } commands { add_edge V -[slot:obl:à]-> O } }
}
class céder-1 {
  members { donner, prêter } roles { Agent [+animé], Thème, Bénéficiaire }
  frame { NP.Agent V NP.Thème {à} NP.Bénéficiaire } means { reçoit(Bénéficiaire, Thème) }
}
define restriction animé { facteur }
strat main { Onf(arguments) }
"""
DONNE = "nsubj(Léa/PROPN) donne/donner/VERB obj(tout/PRON)"


@pytest.fixture
def own(write):
    return lambda more="", **options: Labeller(rules=write("main.grs", PIPELINE + more), **options)


def statuses(labeller):
    return {one.status for sentence in labeller.label_file(FRENCH) for one in sentence.predicates}


@pytest.mark.parametrize("declared", ["", 'language "fr-CA"'])
def test_nothing_english_is_read(own, declared):
    labeller = pickle.loads(pickle.dumps(own(declared, meaning=True)))
    first = next(labeller.label_file(FRENCH))
    assert ("donner", "Bénéficiaire", "au facteur") in roles(first)
    assert first.predicates[0].meaning == ['reçoit("au facteur", "un livre")']
    assert {(row["doer"], row["sense"], row["status"]) for row in labeller.events(Corpus(FRENCH))} == {(None,) * 3}
    assert list(labeller.rules.loader.texts) == ["main.grs"]
    assert not any(labeller.model.counts.values())
    # WordNet's irregular forms would make this "give".
    mending = own(declared + " define tags verb { VERB }")
    assert mending.label_string(tree("gave/_/VERB"))[0].predicates[0].lemma == "gave"


def test_a_status_needs_rules(own, write):
    future = "rule futur { pattern { V [Tense=Fut] } commands { V.EventStatus = open } }"
    assert statuses(own()) == {None}
    assert statuses(own("package status { }")) == {"asserted"}
    assert statuses(own('language "en"')) == {"asserted"}
    write("more.grs", f"package arguments {{ {future} }}")
    assert statuses(own(extra_rules="more.grs")) == {None, "open"}


@pytest.mark.parametrize("form", ["conllu", "jsonl", "tsv", "events", "pretty"])
def test_no_output_speaks_of_a_status_or_of_english(own, form):
    own()
    result = run("apply", FRENCH, "--rules", "main.grs", "--format", form)
    assert not re.search("asserted|None|EventStatus|English", result.stdout + result.stderr)
    assert "most verbs are unknown" in result.stderr
    assert ("no strategy `events.columns`" in result.stderr) == (form == "events")


def test_what_cannot_be_given_is_refused(own):
    with pytest.raises(Error, match="cannot give --labels propbank"):
        own(labels="propbank")
    with pytest.raises(Error, match="no language code"):
        own('language "French"')
    assert (
        own('language "en"', labels="propbank").label_string(tree("gave/give/VERB"))[0].predicates[0].sense == "give.01"
    )


def test_the_english_parser_is_not_used_in_silence(own):
    assert "--spacy-model" in next(own().pipeline.warnings(text=True))
    assert not list(own(spacy_model="fr_core_news_sm").pipeline.warnings(text=True))


def test_a_pipeline_on_verbnet_is_english_and_is_told_so(labeller, write):
    shutil.copytree(RULES, "rules")
    text = (RULES / "main.grs").read_text()
    write(
        "rules/main.grs",
        re.sub(r"(?m)^(language|model|tables|package (numbering|events)|strat (numbers|rows)) .*", "", text),
    )
    copy = Labeller(rules="rules/main.grs")
    assert list(copy.events(Corpus(SAMPLE))) == list(labeller.events(Corpus(SAMPLE)))
    (warning,) = copy.pipeline.warnings(rows=True)
    assert all(part in warning for part in ("model", "wordnet", "propbank", "numbering", "events"))
    assert not list(labeller.pipeline.warnings(rows=True, text=True))


def test_the_workbench_knows_the_classes_of_the_main_file(own, write):
    own()
    write("main.samples", f"sample {DONNE}\n  has donne [VerbNet=céder-1]\n  roles donne: Agent=Léa Thème=tout\n")
    assert "1 passed" in run("test", "main.samples").stdout
    assert "0 error(s), 0 warning(s)" in run("check", "main.grs").stdout
    changed = json.loads(run("diff", FRENCH, "--rules", "main.grs", "--disable", "datif", "--format", "json").stdout)
    assert ("lost", "Bénéficiaire") in {(group["kind"], group["old"]) for group in changed["groups"]}
    assert "--old" in run("diff", FRENCH, "--rules", "main.grs").stderr
    write("main.grs", PIPELINE.replace("NP.Thème", "NP.Théme"))
    assert "did you mean `Thème`" in run("check", "main.grs", status=1).stdout


def test_a_multiword_token_stays_whole_where_the_phrase_has_all_of_it(own):
    text = rows("""
        1-3 Dáselo _ _ _ _ _ _ _ TokenRange=0:6
        1 Da donner VERB _ _ 0 root _ _
        2 se él PRON _ _ 1 expl _ _
        3 lo él PRON _ _ 1 obj _ _
        4-5 al _ _ _ _ _ _ _ TokenRange=7:9
        4 a a ADP _ _ 6 case _ _
        5 el el DET _ _ 6 det _ _
        6 hijo hijo NOUN _ _ 1 iobj _ TokenRange=10:14
        7-8 del _ _ _ _ _ _ _ SpaceAfter=No|TokenRange=15:18
        7 de de ADP _ _ 8 case _ _
        8 el el PRON _ _ 6 nmod _ _
        9 ! ! PUNCT _ _ 1 punct _ TokenRange=18:19
    """)
    (sentence,) = own().label_string(text)
    assert sentence.text == "Dáselo al hijo del!"
    assert [(one.text, one.characters) for one in sentence.predicates[0].arguments] == [
        ("lo", (0, 6)),
        ("al hijo del", (7, 18)),
    ]


@settings(max_examples=15)
@given(st.sampled_from(["été", "Глагол", "動詞", "कर्ता", "فَاعِل", "ผู้ทำ", "Ünlü_2"]), st.sampled_from(["NFC", "NFD"]))
def test_names_can_be_in_any_script(word, form):
    text = """
        words § { give }  labels §s { obj }  pattern §(§) { § [lemma=@§] }
        package § { rule § { pattern { §(§); §e: § -[@§s]-> O } commands { §.§ = §; add_edge § -[§:§]-> O } } }
        strat §main { Onf(§.§) }
    """
    rules = RuleSet.from_text(text.replace("§", unicodedata.normalize(form, word)))
    (graph,) = rules.run(next(read_graphs(tree(GIVE))), f"{word}main")
    (match,) = Query(f"pattern {{ {word} -[{word}:{word}]-> O }}").matches(graph)
    assert match.value(f"{word}.{word}") == word


def test_text_is_respelled_only_for_an_english_parser():
    text = "LA PRE-VENTA EMPIEZA HOY. La pre-venta va bien?s"
    english, spanish = (passages_of(Edited.of(text), "auto", (), code)[0].parsed.text for code in ("en", "es"))
    assert spanish == text != english
