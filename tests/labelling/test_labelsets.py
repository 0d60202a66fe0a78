import json

import pytest
from support import GIVE, run, tree
from tiny import write_framenet, write_propbank

CORPUS = tree(GIVE + " obl:tmod(today/NN)") + tree("nsubj(Ann/NNP) zorped/zorp/VBD obj(it/PRP)")


def labelled(name, *options):
    output = run("apply", "-", "--labels", name, "--format", "jsonl", *options, stdin=CORPUS).stdout
    predicates = [json.loads(line)["predicates"][0] for line in output.splitlines()]
    return [[one["sense"], *(part["label"] for part in one["arguments"] + one["modifiers"])] for one in predicates]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("propbank", [["give.01", "ARG0", "ARG1", "ARG2", "ARGM-TMP"], [None, "ARG0", "ARG1"]]),
        ("framenet", [["Giving", "Donor", "Theme", "Recipient", "Time"], [None, None, None]]),
    ],
)
def test_labels_through_propbanks_frames(write, data_folder, name, expected):
    write_propbank(write, data_folder / "propbank")
    assert labelled(name) == expected


def test_framenet_labels_through_semlink_alone(write, data_folder):
    write_framenet(write)
    with open("vn-fn-roles.xml") as role_map:
        write(data_folder / "semlink/vn-fn-roles.xml", role_map.read())
    assert labelled("framenet")[0] == ["Giving", "Donor", "Theme", "Recipient", "Time"]


def role_map(*entries):
    body = "".join(
        f'<vncls class="{number}" fnframe="{frame}"><roles>'
        + "".join(f'<role fnrole="{element}" vnrole="{role}"/>' for role, element in pairs.items())
        + "</roles></vncls>"
        for number, frame, pairs in entries
    )
    return f"<map>{body}</map>"


def test_the_frame_is_one_that_the_verb_evokes_and_other_classes_lend_it_elements(write, data_folder):
    selling = ("13.1", "Selling", {"Agent": "Seller", "Theme": "Goods", "Recipient": "Buyer"})
    giving = ("13.1", "Giving", {"Agent": "Donor"}), ("13.2", "Giving", {"Agent": "Giver", "Theme": "Theme"})
    write(data_folder / "semlink/vn-fn-roles.xml", role_map(selling, *giving))
    write(data_folder / "semlink-2/vn-fn2.json", json.dumps({"13.1-1-give": ["Giving"], "13.1-1-sell": ["Selling"]}))
    assert labelled("framenet")[0] == ["Giving", "Donor", "Theme", None, "Time"]


def test_the_verbs_own_links_outrank_those_of_its_class(write, data_folder):
    write_propbank(write, data_folder / "propbank")
    write(data_folder / "semlink/vn-fn-roles.xml", role_map(("13.1", "Giving", {"Agent": "Recipient"})))
    assert labelled("framenet")[0] == ["Giving", "Donor", "Theme", "Recipient", "Time"]


def test_rules_overrule_the_mappings(write, data_folder):
    write_propbank(write, data_folder / "propbank")
    element = write("element.grs", "define Giving Agent { Giver }")
    frame = write("frame.grs", "define unevoked give { Giving }")
    assert labelled("framenet", "--extra-rules", element)[0] == ["Giving", "Giver", "Theme", "Recipient", "Time"]
    assert labelled("framenet", "--extra-rules", frame)[0] == [None] * 5
