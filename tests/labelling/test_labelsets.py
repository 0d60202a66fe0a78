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
