import gc
import json
import pickle
import random

import conllu
import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CAT, GIVE, SAMPLE, TOP, flat, roles, rows, tree

from grewpy_srl import Corpus, Error, Labeller
from grewpy_srl.labelling import jobs
from grewpy_srl.workbench.samples import read_samples

GAVE = {("give", "Agent", "Ann"), ("give", "Theme", "a book"), ("give", "Recipient", "to Bob")}


def label(labeller, notation):
    return labeller.label_string(tree(notation))[0]


def test_the_result_has_the_documented_form(labeller):
    argument = {"source": "frame", "confidence": pytest.approx(1, abs=0.1)}
    assert next(labeller.label_file(SAMPLE)).to_dict() == {
        "sent_id": "passive",
        "text": "The book was given to Ann yesterday.",
        "predicates": [
            {
                "id": 4,
                "lemma": "give",
                "class": "give-13.1-1",
                "voice": "passive",
                "kind": "verb",
                "text": "given",
                "words": [4],
                "negated": False,
                "status": "asserted",
                "modality": None,
                "cue": None,
                "according_to": None,
                "arguments": [
                    {"head": 2, "span": [1, 2], "text": "The book", "role": "Theme"} | argument,
                    {"head": 6, "span": [5, 6], "text": "to Ann", "role": "Recipient"} | argument,
                ],
                "modifiers": [{"head": 7, "span": [7, 7], "text": "yesterday", "type": "time"}],
            }
        ],
        "references": [],
        "dates": [],
    }


def test_a_token_list_is_labelled_and_the_graph_has_the_roles(labeller):
    sentence = labeller.label(conllu.parse(tree(GIVE))[0])
    assert roles(sentence) == GAVE
    assert isinstance(sentence.graph, nx.MultiDiGraph)
    assert sentence.graph.has_edge(2, 6, "role:Recipient")


def test_a_sentence_gets_the_same_labels_alone_as_in_a_corpus(labeller):
    together = [sentence.to_dict() for sentence in labeller.label_file(SAMPLE, SAMPLE)]
    assert together[5:] == [Labeller().label(block).to_dict() for block in Corpus(SAMPLE)]


@pytest.mark.parametrize(
    ("notation", "verb", "texts"),
    [
        (
            "nsubj(Ann/NNP) spoke/speak/VBD obl(case(to/IN) det(the/DT) man/NN acl:relcl(nsubj(who/WP) left/leave/VBD))",
            "leave",
            ["the man"],
        ),
        (
            "nsubj(det(The/DT) man/NN acl:relcl(nsubj(who/WP) tried/try/VBD xcomp(mark(to/TO) go/VB))) fell/fall/VBD",
            "go",
            ["The man"],
        ),
        (
            "nsubj(Ann/NNP) cop(is/be/VBZ) det(a/DT) judge/NN conj(cc(and/CC) nsubj(Bob/NNP) left/leave/VBD) punct(./.)",
            "be",
            ["Ann", "a judge"],
        ),
        ("nsubj(Ann/NNP) wants/want/VBZ obj(Bob/NNP) xcomp(mark(to/TO) go/VB)", "want", ["Ann", "Bob to go"]),
        (
            'nsubj(Ann/NNP) sold/sell/VBD obj(Acme/NNP appos(punct("("/-LRB-) AC/NNP punct(")"/-RRB-)) punct(,/,))',
            "sell",
            ["Ann", "Acme ( AC )"],
        ),
        (
            "nsubj(Prices/price/NNS) rose/rise/VBD parataxis(punct(,/,) nsubj(Ann/NNP) said/say/VBD) punct(./.)",
            "say",
            ["Prices rose", "Ann"],
        ),
        (
            "nsubj(det(The/DT) bridge/NN) parataxis(punct(,/,) nsubj(Ann/NNP) said/say/VBD punct(,/,)) aux:pass(is/be/VBZ) closed/close/VBN",
            "say",
            ["The bridge", "Ann", "is closed"],
        ),
        (
            "nsubj(Ida/NNP) ordered/order/VBD obj(tea/NN) conj(cc(and/CC) Max/NNP orphan(amod(black/JJ) coffee/NN))",
            "order",
            ["Max", "black coffee"],
        ),
    ],
)
def test_spans(labeller, notation, verb, texts):
    *_, predicate = (one for one in label(labeller, notation).predicates if one.lemma == verb)
    assert [argument.text for argument in predicate.arguments] == texts


def test_a_coordinated_argument_lists_its_conjuncts(labeller):
    notation = (
        "nsubj(Ann/NNP) sold/sell/VBD obj(det(a/DT) cup/NN conj(punct(,/,) pots/NNS) conj(cc(and/CC) det(a/DT) pan/NN))"
    )
    theme = label(labeller, notation).predicates[0].arguments[1]
    assert [(one.head, one.text) for one in theme.conjuncts] == [(4, "a cup"), (6, "pots"), (9, "a pan")]


def test_a_denied_conjunct_takes_no_part(labeller):
    notation = "nsubj(Ann/NNP) blamed/blame/VBD obj(Bob/NNP conj(cc(but/CC) advmod(not/RB) Cy/NNP))"
    (blamed,) = label(labeller, notation).predicates
    assert ([one.text for one in blamed.arguments[1].conjuncts], blamed.negated) == (["Bob"], False)


def test_a_negative_subject_denies_the_event(labeller):
    assert label(labeller, "nsubj(det(No/no/DT) country/NN) signed/sign/VBD").predicates[0].negated


def test_words_keep_their_ids_beside_tokens_and_empty_nodes(labeller):
    text = rows("""
        1-2 I'm _ _ _ _ _ _ _ _
        1 I I PRON PRP _ 3 nsubj _ _
        2 'm be AUX VBP _ 3 aux _ _
        2.1 ghost ghost VERB VB _ _ _ 3:conj _
        3 selling sell VERB VBG _ 0 root _ _
        4 it it PRON PRP _ 3 obj _ _""")
    (sentence,) = labeller.label_string(text)
    assert sentence.text == "I'm selling it"
    assert [(p.id, a.head) for p in sentence.predicates for a in p.arguments] == [(3, 1), (3, 4)]
    assert sentence.to_conllu().endswith("\t3\tobj\t_\tRoles=3:Theme\n\n")


def test_an_unknown_verb_still_lists_its_arguments(labeller):
    (predicate,) = label(labeller, "nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP)").predicates
    assert predicate.verb_class is None
    assert [(one.text, one.role) for one in predicate.arguments] == [("Ann", None), ("it", None)]


@pytest.mark.parametrize(
    ("verb", "model", "borrowed"),
    [
        ("redestroy", "stems", "destroy-44"),
        ("realise", "stems", "discover-84"),
        ("defalcate", "neighbours", "steal-10.5"),
    ],
)
def test_an_unknown_verb_borrows_a_class(verb, model, borrowed):
    notation = f"nsubj(Ann/NNP) {verb}s/{verb}/VBZ obj(it/PRP)"
    assert label(Labeller(disable=["rolesets"]), notation).predicates[0].verb_class == borrowed
    assert label(Labeller(disable=[model, "rolesets"]), notation).predicates[0].verb_class is None


def test_labelling_again_replaces_the_two_items(labeller):
    once = label(labeller, GIVE).to_conllu()
    stale = once.replace("Roles=2:Agent", "Roles=9:Old|Keep=1").replace("give-13.1-1", "run-51.3.2")
    stale = stale.replace("det\t_\t_", "det\t_\tVerbNet=old")
    assert labeller.label_string(stale)[0].to_conllu() == once.replace("Roles=2:Agent", "Keep=1|Roles=2:Agent")


def test_deep_edges_join_the_inputs_deps(labeller):
    text = tree(GIVE).replace("nsubj\t_", "nsubj\t2:nsubj")
    once = labeller.label_string(text)[0].to_conllu(deep=True)
    assert "\t2:deep:subj|2:nsubj|2:role:Agent|2:slot:subj\t" in once
    assert labeller.label_string(once)[0].to_conllu(deep=True) == once


@pytest.mark.parametrize(
    ("heads", "cause", "line"), [(("2", "1"), "cycle", 1), (("0", "2"), "cycle", 2), (("0", "0|1"), "several heads", 2)]
)
def test_only_a_forest_can_be_labelled(labeller, heads, cause, line):
    lines = (
        f"{n} go go VERB VB _ {head} {'|'.join(['dep'] * len(head.split('|')))} _ _" for n, head in enumerate(heads, 1)
    )
    with pytest.raises(Error, match=cause) as raised:
        labeller.label_string(rows("\n".join(lines)))
    assert raised.value.line == line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tree("subj(Ann/NNP) sold/sell/VBD comp:obj(it/PRP)"), "SUD"),
        (tree("SBJ(Ann/NNP) sold/sell/VBD OBJ(it/PRP)"), "Penn"),
        (tree("ncsubj(Ann/NNP) sold/sell/VBD direct(it/PRP)"), "no relation of UD"),
        (rows("1 Ann Ann PROPN _ _ _ _ _ _\n2 left leave VERB _ _ _ _ _ _"), "no relation of UD"),
        (tree("nsubj(Ann) left/leave"), "no word has a part-of-speech tag"),
    ],
)
def test_a_tree_that_cannot_be_read_is_refused_with_the_cause(labeller, text, cause):
    with pytest.raises(Error, match=cause):
        labeller.label_string(text)


def test_the_scheme_can_be_overruled():
    notation = "nsubj(Ann/NNP) gave/give/VBD obj(det(a/DT) book/NN) nmod(case(to/IN) Bob/NNP)"
    assert roles(label(Labeller(scheme="ud1"), notation)) == GAVE
    assert roles(label(Labeller(scheme="ud"), notation)) < GAVE


def test_spacys_whitespace_tokens_change_nothing(labeller):
    words = 'nsubj(Ann/NNP dep(" "/SPACE/_SP)) gave/give/VBD dobj(det(a/DT) book/NN dep(" "/_SP)) dative(to/IN pobj(Bob/NNP))'
    assert roles(label(labeller, words)) == GAVE


def test_a_stage_can_be_run_alone(labeller):
    graph = labeller.read(next(iter(Corpus(SAMPLE))))
    deep = labeller.run_stage("syntax", graph)
    assert set(deep[4][2]) == {"nsubj:pass", "deep:subj", "deep:obj"}
    assert "slot:obj" in labeller.run_stage("arguments", deep)[4][2]


def test_a_caller_can_supply_the_arguments(labeller):
    words = conllu.parse(
        tree("nsubj(Ann/NNP) slept/sleep/VBD parataxis(gave/give/VBD obj(det(a/DT) book/NN) dep(case(to/IN) Bob/NNP))")
    )
    assert roles(labeller.label(words[0], {3: [(1, 1), (4, 5), (6, 7)]})) == GAVE
    assert roles(labeller.label(words[0], {3: [(6, 7)]})) == {("give", "Recipient", "to Bob")}


def test_low_confidence_leaves_the_argument_without_a_role(labeller):
    notation = "nsubj(det(The/DT) storm/NN) frightened/frighten/VBD obj(Ann/NNP)"
    confidence = label(labeller, notation).predicates[0].arguments[0].confidence
    assert label(Labeller(min_confidence=confidence), notation).predicates[0].arguments[0].role
    doubted = label(Labeller(min_confidence=confidence + 0.01), notation).predicates[0].arguments[0]
    assert (doubted.text, doubted.role) == ("The storm", None)


def test_meaning_says_who_has_the_book_before_and_after():
    meaning = label(Labeller(meaning=True), GIVE).predicates[0].meaning
    assert 'path_rel(start(E), "a book", "Ann", ch_of_poss, prep)' in meaning
    assert 'path_rel(end(E), "a book", "Bob", ch_of_poss, prep)' in meaning


def test_a_labeller_travels_with_its_rules(write):
    labeller = Labeller(extra_rules=[write("mine.grs", "amend give-13.1 { members { zorp } }")])
    payload = pickle.dumps(labeller)
    write("mine.grs", "broken {")
    assert label(pickle.loads(payload), GIVE.replace("/give/", "/zorp/")).predicates[0].verb_class == "give-13.1"


@pytest.mark.parametrize(
    ("relation", "chain"), [("conj", False), ("conj", True), ("xcomp", True), ("ccomp", True), ("advcl", True)]
)
def test_a_thousand_verbs(labeller, relation, chain):
    (sentence,) = labeller.label_string(flat(1000, relation, chain))
    assert len(json.loads(json.dumps(sentence.to_dict()))["predicates"]) == 1000
    if relation in ("conj", "xcomp"):
        assert sentence.predicates[-1].arguments[0].text == "Ann"


SAMPLES = [
    sample.block.text.split("\n")
    for path in sorted((TOP / "rules").rglob("*.samples"))
    for sample in read_samples(path)
]
WORDS = [line.split("\t") for lines in SAMPLES for line in lines]


@settings(max_examples=1500)
@given(st.integers(0, 10**9).map(random.Random))
def test_any_tree_is_labelled_without_a_loop_and_with_sound_spans(labeller, chance):
    """Two samples are joined, and then given random words, relations and heads."""
    first, second = ([line.split("\t") for line in chance.choice(SAMPLES)] for _ in range(2))
    for row in second:
        row[0], row[6] = (
            str(int(row[0]) + len(first)),
            str(int(row[6]) + len(first) if row[6] != "0" else chance.randint(1, len(first))),
        )
        row[7] = chance.choice(WORDS)[7] if row[7] == "root" else row[7]
    words = first + second
    for row in chance.choices(words, k=chance.randint(0, 6)):
        row[1:5], row[7], row[6] = chance.choice(
            [
                (chance.choice(WORDS)[1:5], row[7], row[6]),
                (row[1:5], chance.choice(WORDS)[7], row[6]),
                (row[1:5], row[7], str(chance.randint(0, len(words)))),
            ]
        )
    try:
        (sentence,) = labeller.label_string("\n".join(map("\t".join, words)))
    except Error as error:
        assert "cycle" in error.cause or "no relation" in error.cause
        return
    for predicate in sentence.predicates:
        for phrase in (*predicate.arguments, *predicate.modifiers):
            assert 1 <= phrase.span[0] <= phrase.head <= phrase.span[1] <= len(words)
            assert not phrase.span[0] <= predicate.id <= phrase.span[1]


@pytest.mark.parametrize(
    ("clean", "untidy"), [("\t_\tVB\t", "\tverb\t_\t"), ("\tsell\t_", "\tsell \t_"), ("n't", "n\u2019t")]
)
def test_untidy_tags_and_lemmas_give_the_same_labels(labeller, clean, untidy):
    text = tree("nsubj(Ann/NNP) aux(did/do/VBD) advmod(n't/RB) sell/VB obj(it/PRP)")
    assert clean in text
    ((before,), (after,)) = (labeller.label_string(one)[0].predicates for one in (text, text.replace(clean, untidy)))
    assert after.negated
    assert (after.verb_class, after.arguments) == (before.verb_class, before.arguments)


def test_the_meaning_of_a_negated_verb_is_not_asserted():
    text = tree("nsubj(Ann/NNP) aux(did/do/VBD) advmod(not/RB) sell/VB obj(it/PRP)")
    (meaning,) = Labeller(meaning=True).label_string(text)[0].predicates[0].meaning
    assert meaning.startswith("not(")


def test_settings_take_one_name_for_a_list_and_refuse_wrong_values():
    assert Labeller(disable="coordination").settings.disable == ("coordination",)
    for wrong in ({"min_confidence": 80}, {"scheme": "UD"}):
        with pytest.raises(ValueError, match="must"):
            Labeller(**wrong)


@pytest.mark.parametrize("notation", [GIVE, "nsubj(Ann/NNP) cop(is/be/VBZ) det(a/DT) pilot/NN"])
def test_a_root_in_capitals_does_not_make_a_tree_spacys(labeller, notation):
    (plain,), (capitals,) = (
        labeller.label_string(tree(notation).replace("\troot\t", f"\t{root}\t")) for root in ("root", "ROOT")
    )
    assert (capitals.to_dict(), capitals.graph.nodes[0]) == (plain.to_dict(), plain.graph.nodes[0])


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("installed/instal/VBD", "install"),
        ("enrolling/enrol/VBG", "enroll"),
        ("singing/singe/VBG", "sing"),
        ("travelled/travel/VBD", "travel"),
        ("leaving/leaving/VBG", "leave"),
        ("seed/seed/VB", "seed"),
    ],
)
def test_a_verb_has_its_usual_lemma(labeller, word, lemma):
    assert label(labeller, f"nsubj(Ann/NNP) {word} obj(it/PRP)").predicates[0].lemma == lemma


def test_the_marks_of_discourse_change_no_label(labeller):
    for block in Corpus([SAMPLE.with_name("news.conllu"), SAMPLE.with_name("lab-notes.conllu")]):
        whole, alone = (labeller.analyse(block, alone=one) for one in (False, True))
        assert len(alone.run.steps) < len(whole.run.steps)
        assert labeller.report(alone).to_conllu(deep=True) == labeller.report(whole).to_conllu(deep=True)


@pytest.mark.parametrize(
    "rules",
    [
        "package discourse { rule mine { pattern { V [Verb, !EventStatus] } commands { V.EventStatus = open } } }",
        "amend rule discourse.mentions.ties.function { pattern { H [upos=VERB] } commands { H.EventStatus = open } }",
    ],
)
def test_a_users_rule_in_discourse_runs_for_conllu_too(write, rules):
    labeller = Labeller(extra_rules=[write("mine.grs", rules)])
    assert "EventStatus=open" in "".join(jobs.apply(labeller, Corpus([write("cat.conllu", tree(CAT))])))


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_caller_has_the_collector_as_it_left_it(labeller, is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        assert {gc.isenabled() for _ in labeller.label_file(SAMPLE.with_name("news.conllu"))} == {is_enabled}
    finally:
        gc.enable()


def test_the_sentences_before_a_bad_one_are_yielded(labeller, write):
    good = "# newpar\n" + tree(CAT)
    seen = []
    with pytest.raises(Error):
        seen.extend(labeller.label_file(write("bad.conllu", "# newdoc\n" + good * 3 + "1\tbad\n")))
    assert len(seen) >= 2
