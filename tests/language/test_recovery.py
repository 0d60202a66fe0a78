import json
import pickle
import random
import re
from pathlib import Path

import pytest
from support import SAMPLE, TOP, run

from grewpy_srl import Error, RuleSet
from grewpy_srl.workbench.check import check

GOOD = "rule {name} {{ pattern {{ X [upos=VERB] }} commands {{ X.{name} = a }} }}"
# A broken rule, and the text that its one error marks.
BROKEN = [
    ("rule NAME { pattern { X [] Y [] } commands { } }", "Y"),
    ("rule NAME { patern { X [] } commands { } }", "patern"),
    ("rule NAME { pattern { X [upos=A } commands { } }", "}"),
    ("rule NAME { pattern X [] } commands { } }", "X"),
    ("rule NAME { pattern {{ X [] } commands { } }", "{"),
    ("rule NAME { pattern { X [] } } commands { } }", "}"),
    ("rule NAME { pattern { X [lemma=“a”] } commands { } } % rule no { ", "“"),
    ('rule NAME { pattern { X [lemma="rule no {", ?] } commands { } }', "?"),
    ("rule NAME { pattern { X [lemma=/(/] } commands { } }", "/(/"),
    ("rule NAME { pattern { X [] } commands { Y.f = a } }", "Y.f = a"),
    ("rule NAME { pattern { X [lemma=@none] } commands { } }", "@none"),
    ("rule NAME { pattern { X [] } commands { add_node N :< Y; N.f = a } }", "add_node N :< Y"),
    ('rule NAME (l from "absent.tsv") { pattern { X [] } commands { } }', 'l from "absent.tsv"'),
]


def marked(path):
    """The line and the text of each finding."""
    lines = Path(path).read_text(encoding="utf-8").split("\n")
    found = json.loads(run("check", path, "--format", "json", status=1).stdout)["findings"]
    assert all(one["line"] == one["end_line"] for one in found)
    return [(one["line"], lines[one["line"] - 1][one["column"] - 1 : one["end_column"] - 1]) for one in found]


@pytest.mark.parametrize("seed", range(25))
def test_each_mistake_gets_one_error_whatever_stands_around_it(write, seed):
    chance, lines, expected = random.Random(seed), [], []
    for package in "pqr":
        lines.append(f"package {package} {{")
        for number in range(chance.randint(1, 3)):
            if chance.random() < 0.6 or not expected:
                text, fault = chance.choice(BROKEN)
                lines.append("  " + text.replace("NAME", f"r{number}"))
                expected.append((len(lines), fault))
            else:
                lines.append("  " + GOOD.format(name=f"r{number}").replace("VERB", ["VERB", "NOUN", "ADJ"][number]))
        lines.append("}")
    assert marked(write("r.grs", "\n".join([*lines, "strat main { Seq(p, q, r, q.r0) }"]))) == expected


def test_errors_of_every_step_of_loading_come_in_one_run(write):
    text = """\
package syntax {
  rule a { pattern { X [] Y [] } commands { } }
  rule b { pattern { X [lema=go] } commands { Z.f = a; del_edge e } }
  rule b { pattern { X [] } commands { } }
}
amend giv-13.1 { members { zorp } }
class z-1 { members { a b }
  class z-1-1 { members { c } }
}
amend z-1 { frame { NP.Agent V } }
amend give-13.1 { frame { NP.Agnet V } }
define tgas verb { VB }
rule lost { pattern { X [] } commands { } }
"""
    found = marked(write("r.grs", text))
    assert [line for line, _ in found] == [2, 3, 3, 3, 4, 6, 7, 11, 12, 13]
    assert [fault for _, fault in found[:4]] == ["Y", "lema", "Z.f = a", "del_edge e"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("package p {\nrule a { pattern { X [];\nrule b { ? }\n}", [3, 3]),
        ("package p {\nrule a { ? }\n}\npackage q {\nrule a { ? }\n}\nstrat main { Seq(p.a, q.a) }", [2, 5]),
        ("package p {\n  rule a { pattern { ?\n}\npackage q { }\nstrat main { Seq(p, q, x) }", [2, 5]),
        ("package p { rule a { ? \npackage q { }\nstrat main { Seq(p.a, q, x) }", [1, 3]),
        ("pakage p {\n  rule a { ? }\n}\nstrat main { p }", [1, 2]),
        ("package p {\n  rule a { pattern { X [", [2]),
        ('include "absent.grs"\nstrat main { from_there }\nrule a { ? }', [1, 3]),
        ("words w { a b }\nrule main { pattern { X [lemma=@w]; X [lemma=a] } commands { } }", [1]),
        ("rule a { ? }\n#BEGIN l\nf\nrule b {\n#END\n}\nstrat s { Onf(a, a) }", [1, 7]),
    ],
)
def test_an_error_is_not_followed_by_others_that_it_causes(write, text, lines):
    assert [line for line, _ in marked(write("r.grs", text))] == lines


def test_a_program_catches_the_first_error_and_can_read_all():
    with pytest.raises(Error) as caught:
        RuleSet.from_text("\n".join(BROKEN[n][0].replace("NAME", f"r{n}") for n in (1, 9, 0)))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.line, error.hint) == ("<rules>", 1, "did you mean `pattern`?")
    assert [one.line for one in error.errors] == [1, 2, 3]
    assert re.findall(r"<rules>:(\d)", str(error)) == ["1", "2", "3"]


def test_commands_that_run_rules_show_all_errors_from_the_cache_too(write):
    write("r.grs", "\n".join(BROKEN[n][0].replace("NAME", f"r{n}") for n in (9, 11)) + '\ninclude "s.grs"')
    write("s.grs", BROKEN[0][0])
    for _ in range(2):
        assert run("transform", "--grs", "r.grs", SAMPLE, status=1).stderr.count("error: ") == 3


def test_errors_past_a_hundred_are_not_listed(write):
    (checked,) = check([write("r.grs", "rule a { ? }\n" * 5000)])
    assert len(checked.findings) == 101
    assert "too many errors" in checked.findings[-1].error.cause


def test_a_file_cut_or_damaged_anywhere_gives_few_errors_and_no_crash(write):
    text, chance = (TOP / "rules/syntax/passive.grs").read_text(encoding="utf-8"), random.Random(0)
    before = len(check([write("r.grs", text)])[0].findings)
    for _ in range(60):
        at = chance.randrange(len(text))
        damaged = text[:at] + chance.choice(["", *(sign + text[at + 1 :] for sign in '{}[";? ')])
        assert len(check([write("r.grs", damaged)])[0].findings) <= before + 3, damaged


def test_a_pipeline_that_loses_its_main_to_an_error_is_not_taken_for_extra_rules(write):
    text = f'package frames {{ include "{(TOP / "rules/frames/main.grs").as_posix()}" }}\nstart main {{ frames.main }}'
    causes = [one.error.cause for one in check([write("r.grs", text)])[0].findings]
    assert len(causes) <= 2 and any("found `start`" in cause for cause in causes)
