"""SemLink: which VerbNet role each frame element is, class by class."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.errors import DataError
from grewpy_srl.ledger import protect
from grewpy_srl.lexicon.classes import VerbClass, top_number


@dataclass
class RoleMap:
    pairs: dict[str, dict[str, list[tuple[str, str]]]]
    """By class number and frame: each frame element with a role that it maps to."""

    @classmethod
    def load(cls, path: PathLike | None = None) -> RoleMap:
        from grewpy_srl.lexicon.catalogue import data_set  # slow to import, and `apply` seldom needs it
        from grewpy_srl.lexicon.xml import read_xml

        file = Path(path or data_set("semlink").require())
        file = file / "vn-fn-roles.xml" if file.is_dir() else file
        pairs: dict[str, dict[str, list[tuple[str, str]]]] = {}
        for entry in read_xml(file).iter("vncls"):
            roles = pairs.setdefault(entry.get("class", ""), {}).setdefault(entry.get("fnframe", ""), [])
            roles += [(role.get("fnrole", ""), role.get("vnrole", "")) for role in entry.iter("role")]
        if not pairs:
            raise DataError("this is not SemLink's role map", str(file), hint="the file is called vn-fn-roles.xml")
        return cls(pairs)

    def frames(self, verb_class: VerbClass) -> dict[str, list[tuple[str, str]]]:
        """Return the frames of a class, each as mapped for the nearest class, going up, that has it."""
        inherited = self.frames(verb_class.parent) if verb_class.parent else {}
        return inherited | self.pairs.get(verb_class.number, {})

    def roles(self, classes: Iterable[VerbClass], frame: str, element: str) -> set[str]:
        """Return every role that an element has under any of the classes, climbing to their parents."""
        found: set[str] = set()
        for verb_class in classes:
            levels = (self.pairs.get(one.number, {}).get(frame, ()) for one in verb_class.lineage)
            found.update(
                next(filter(None, ([role for name, role in pairs if name == element] for pairs in levels)), ())
            )
        return found


def frames_of_verbs(folder: Path) -> dict[str, list[tuple[str, str]]]:
    """Return the frames that each verb evokes, from SemLink 2, each after the number of the verb's top class."""
    frames: dict[str, list[tuple[str, str]]] = {}
    protect(file := folder / "vn-fn2.json")
    for key, names in json.loads(file.read_bytes()).items():
        verb = key.lstrip("0123456789.-")
        known = frames.setdefault(verb.replace("_", " "), [])
        known += [pair for name in names if (pair := (top_number(key.removesuffix(verb)), name)) not in known]
    return frames


class FrameNetMappings(NamedTuple):
    """What is installed of SemLink."""

    role_map: RoleMap
    evoked: Mapping[str, Sequence[tuple[str, str]]]
    """Each verb's frames, each with the number of the class in which the verb evokes it."""

    @classmethod
    def load(cls) -> FrameNetMappings:
        from grewpy_srl.lexicon.catalogue import data_set

        semlink, semlink_2 = data_set("semlink").location, data_set("semlink-2").location
        return cls(RoleMap.load() if semlink else RoleMap({}), frames_of_verbs(semlink_2) if semlink_2 else {})
