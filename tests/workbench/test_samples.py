import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CAT, GIVE, LEFT, MET, TOP, rows, run, tree

from grewpy_srl import read_graphs
from grewpy_srl.workbench.notation import write_tree
from grewpy_srl.workbench.samples import read_samples


def test_the_shipped_samples_pass():
    assert run("test", TOP / "rules").stdout.endswith(" passed, 0 failed\n")


@pytest.mark.parametrize(
    "path",
    sorted(set((TOP / "rules/syntax").glob("*.grs")) - {TOP / "rules/syntax/main.grs", TOP / "rules/syntax/words.grs"}),
    ids=lambda path: path.stem,
)
def test_every_construction_has_both_kinds_of_sample(path):
    kinds = {keyword for sample in read_samples(path.with_suffix(".samples")) for keyword, _ in sample.expectations}
    assert kinds & {"has", "roles"}
    assert kinds & {"lacks", "leaves"}


@pytest.mark.parametrize(
    ("line", "kind", "found"),
    [
        ("has gave -[role:Agent]-> Bob", "missing", "gave -[role:Recipient]-> Bob"),
        ("has gave [Passive]", "missing", "gave [!Passive]"),
        ("lacks gave -[1=role]-> X", "noisy", "gave -[role:Agent]-> Ann"),
        ("roles gave: Agent=Ann Theme=Bob", "wrong", "roles gave: Agent=Ann Theme=book Recipient=Bob"),
        ("roles _2: Agent=Ann", "noisy", "Theme=book"),
        ("leaves clause", "noisy", "syntax.clause.verb fired"),
    ],
)
def test_a_failure_shows_the_difference(write, line, kind, found):
    shown = run("test", write("a.samples", f"sample {GIVE}\r\n  {line}\r\n"), status=1).stdout
    assert shown.startswith(f"{kind}: Ann gave a book to Bob  a.samples:2")
    assert found in shown


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"sample {GIVE}\n lacks gave -> Bbo", "a.samples:2:8: the sample has no word `Bbo`"),
        (f"sample {GIVE}\n has gave -[obj> book", "a.samples:2:16: found `>`"),
        (f"sample {GIVE}\n lakcs gave -> Bob", "did you mean `lacks`"),
        (f"sample {GIVE}\n leaves pasive", "did you mean `passive`"),
        (f"sample {GIVE}", "expects nothing"),
        ("sample nsubj(Ann left", "a second word"),
        ("sample left nsubj(Ann", "not closed"),
        ("% nothing", "no samples"),
    ],
)
def test_a_sample_that_could_not_fail_or_cannot_be_read_is_refused(write, text, said):
    assert said in run("test", write("a.samples", text), status=1).stderr


RUN = f"""sample {MET}
  leaves references.syntax
then {LEFT}
  refers She=Nora_Lind
paragraph nsubj(He/PRP) stayed/stay/VBD
  refers He=Omar
sample {LEFT}
  refers She=
"""


def test_a_sample_of_several_sentences_is_one_document(write):
    assert run("test", write("a.samples", RUN)).stdout == "2 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("line", "kind", "found"),
    [
        ("refers She=Omar", "wrong", "refers She=Nora Lind"),
        ("refers She=", "noisy", "refers She=Nora Lind"),
        ("source left=Omar", "missing", "source left="),
        ("date left=2024", "missing", "date left="),
        ("leaves discourse.references", "noisy", "discourse.references."),
    ],
)
def test_a_failure_in_a_later_sentence(write, line, kind, found):
    shown = run("test", write("a.samples", f"sample {MET}\nthen {LEFT}\n  {line}"), status=1).stdout
    assert shown.startswith(f"{kind}: Nora Lind met Omar She left  a.samples:3")
    assert found in shown.partition("found")[2]


def test_all_the_errors_of_all_the_files_are_reported_at_once_and_none_follows_from_another(write):
    lines = {
        f"then {LEFT}": "needs a `sample` line",
        "  refers She=Nora": "",
        f"sample {MET}": "",
        "  refers Omar": "cannot read `Omar`",
        "  lacks met -> Nroa": "no word `Nroa`",
        f"sample  {MET}": "",
        "  dated 03/04/2021": "may be 2021-03-04 or 2021-04-03",
        "then left nsubj(She": "not closed",
        "  has left -> She": "",
        "paragraph": "needs something after it",
        "sample nsubj(Ann left": "a second word",
        "  has left -> Ann": "",
        f"sample   {MET}": "expects nothing",
        f"then  {LEFT}": "",
        "strat mian": "there is no strategy `mian`",
        f"sample    {MET}": "",
        "  has met -> Omar": "",
    }
    write("a.samples", "\n".join(lines)), write("b.samples", "smaple x")
    errors = [line for line in run("test", status=1).stderr.splitlines() if line.startswith("error: ")]
    wanted = [(f"a.samples:{number}:", said) for number, said in enumerate(lines.values(), 1) if said]
    for error, (place, said) in zip(errors, [*wanted, ("b.samples:1:", "unknown keyword")], strict=True):
        assert place in error
        assert said in error


def test_samples_beside_a_plain_rule_set_run_that_one(write):
    write("sub/part.grs", "rule r { pattern { X [Number=Plur] } commands { X.Many = Yes } }")
    write("main.grs", 'include "sub/part.grs" strat main { Onf(r) }')
    write("sub/part.samples", f"sample {CAT}\n has dogs [Many]\n lacks cat [Many]")
    assert run("test").stdout == run("test", "sub/part.grs").stdout == "1 passed, 0 failed\n"


@given(st.integers(0, 10**9).map(random.Random))
def test_any_tree_survives_the_notation(chance):
    order = chance.sample(range(1, (size := chance.randint(1, 7)) + 1), size)
    heads = {node: chance.choice(order[:place] or [0]) for place, node in enumerate(order)}
    words = ["a", "B", "(", '"', "1/2", "x=y", "%", ".", "3"]
    lines = (
        f"{n} {chance.choice(words)} {chance.choice(words).lower()} X , _ {heads[n]} {'dep:x' if heads[n] else 'root'} _ _"
        for n in sorted(heads)
    )
    text = rows("\n".join(lines))
    assert tree(write_tree(next(read_graphs(text)))).partition("\n")[2] == text


def test_a_new_project_works_at_once_and_is_never_overwritten(write):
    run("init", "mine", "--full")
    assert "0 error(s), 0 warning(s)" in run("check", "mine").stdout
    assert " 0 failed" in run("test", "mine").stdout
    command = "apply", "mine/sentences.conllu", "--rules", "mine/pipeline/main.grs"
    assert "illustrate-25.3" in run(*command, "--extra-rules", "mine/rules.grs").stdout
    generated = Path("mine/pipeline/verbnet/pour-9.5.grs")
    generated.write_text(generated.read_text().replace("members {", "members { % ours }\n pipette,", 1))
    assert "VerbNet=pour-9.5" in run(*command).stdout
    assert "here already" in run("init", "mine", status=1).stderr


@pytest.mark.parametrize("label", ["deep:sbj", "role:Agnet"])
def test_lacks_refuses_a_misspelt_label(write, label):
    path = write("slip.samples", f"sample nsubj(We/PRP) sold/sell/VBD\n  lacks sold -[{label}]-> We\n")
    assert "did you mean" in run("test", path, status=1).stderr
