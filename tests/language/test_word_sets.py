import pytest
from support import CAT, tree

from grewpy_srl import Error, Query, RuleSet, read_graphs

SETS = 'words pets { cat, "n\'t", 007 } package p { words things { @pets, the } }'


def marked(rules):
    [graph] = rules.run(next(read_graphs(tree(CAT))))
    return {features["lemma"] for features in graph.features.values() if "Hit" in features}


def marking(blocks):
    return f"rule r {{ {blocks} commands {{ X.Hit = y }} }} strat main {{ Onf(r) }}"


@pytest.mark.parametrize(
    "blocks",
    [
        "pattern { X [lemma=%s] }",
        "pattern { X [lemma<>%s] }",
        "pattern { X [upos=VERB] | [lemma=%s] }",
        "pattern { X [lemma]; X.lemma = %s }",
        "pattern { X [lemma] } without { X [lemma=%s] }",
    ],
)
@pytest.mark.parametrize(("named", "plain"), [("@pets", "cat"), ("@things", "cat|the"), ("the|@pets", "cat|the")])
def test_a_set_stands_for_its_words_wherever_it_is_declared(blocks, named, plain):
    expected = marked(RuleSet.from_text(marking(blocks % plain)))
    assert expected
    assert marked(RuleSet.from_text(marking(blocks % named) + SETS)) == expected


def test_a_later_file_adds_to_a_set(tmp_path):
    main, extra = tmp_path / "main.grs", tmp_path / "extra.grs"
    main.write_text("words pets { } words all { @pets }" + marking("pattern { X [lemma=@all] }"))
    extra.write_text("words pets { cat }")
    assert marked(RuleSet(main)) == set()
    rules = RuleSet(main, extra=[extra])
    assert marked(rules) == {"cat"}
    assert rules.extra_rules == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (SETS + marking("pattern { X [lemma=@pest] }"), "did you mean `pets`"),
        (SETS + "words more { @thinsg }", "did you mean `things`"),
        ("words a { @b } words b { @c } words c { @a }", "@a has @b has @c has @a"),
        ("words a { @a }", "contains itself"),
    ],
)
def test_an_unknown_set_or_a_cycle_is_refused(text, said):
    with pytest.raises(Error, match=said):
        RuleSet.from_text(text)


def test_a_request_on_its_own_has_no_sets():
    with pytest.raises(Error, match="unknown word set `pets`"):
        Query("pattern { X [lemma=@pets] }")


def test_the_new_keywords_are_still_names():
    text = "package words { rule model { pattern { tables [words=model] } commands { tables.words = words } } }"
    assert list(RuleSet.from_text(text + "strat tables { words.model }").rules) == ["words.model"]


def test_a_pipeline_names_its_model_and_tables():
    model, tables, numbers = RuleSet.from_text('model "m.json" tables "t" define k n { 1, a }').tree.lexicon
    assert (model[1:], tables[1:], numbers.words) == (("model", "m.json"), ("tables", "t"), ("1", "a"))
