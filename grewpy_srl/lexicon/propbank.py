"""PropBank's frames: each verb's rolesets, and the links of their roles to VerbNet and FrameNet."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from grewpy_srl.cache import cached
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.errors import DataError
from grewpy_srl.lexicon.catalogue import data_set
from grewpy_srl.lexicon.classes import class_number
from grewpy_srl.lexicon.xml import read_xml


class Link(NamedTuple):
    """An argument of a roleset is this role of this VerbNet class (by number) or FrameNet frame."""

    number: str
    resource: str
    """`verbnet3.3`, `verbnet3.4` or `FrameNet`."""
    target: str
    role: str
    """In lower case, as PropBank has it."""

    @property
    def is_to_frame(self) -> bool:
        return self.resource == "FrameNet"


class Roleset(NamedTuple):
    name: str
    functions: dict[str, str]
    """The function tag (PAG, PPT, GOL, ...) of each numbered argument."""
    links: tuple[Link, ...]
    frames: tuple[str, ...]


@dataclass
class PropBank:
    rolesets: dict[str, Roleset] = field(default_factory=dict)
    by_verb: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: PathLike | None = None) -> PropBank:
        folder = Path(path or data_set("propbank").require())
        files = sorted(folder.glob("*.xml"))
        stamps = (f"{file.name} {(status := file.stat()).st_size} {status.st_mtime_ns}" for file in files)
        code = Path(__file__).read_text(encoding="utf-8")
        propbank = cached(f"propbank {folder.resolve()}", code + "\n".join(stamps), lambda: cls._read(files))
        if not propbank.rolesets:
            raise DataError("no PropBank frames here", str(folder), hint="name the folder that holds give.xml")
        return propbank

    @classmethod
    def _read(cls, files: list[Path]) -> PropBank:
        propbank = cls()
        for file in files:
            with suppress(DataError):  # Two of PropBank's own files are not well-formed.
                for element in read_xml(file).iter("roleset"):
                    roleset = _roleset(element)
                    propbank.rolesets[roleset.name] = roleset
                    verbs = {alias.text or "" for alias in element.iter("alias") if alias.get("pos") == "v"}
                    for verb in verbs:
                        propbank.by_verb.setdefault(verb.replace("_", " "), []).append(roleset.name)
        for verb, names in propbank.by_verb.items():
            names.sort(key=lambda name: (not name.startswith(verb.replace(" ", "_") + "."), name))
        return propbank


def _roleset(element: Element) -> Roleset:
    functions, links = {}, []
    for role in element.iter("role"):
        number = role.get("n", "")
        if number.isdigit():
            functions[number] = role.get("f", "").upper()
            for link in role.iter("rolelink"):
                target, name = link.get("class", ""), (link.text or "").strip().lower()
                if link.get("resource") == "FrameNet":
                    links.append(Link(number, "FrameNet", target, name))
                else:
                    links.append(Link(number, link.get("version", ""), class_number(target), name))
    frames = (link.get("class", "") for link in element.iter("lexlink") if link.get("resource") == "FrameNet")
    return Roleset(element.get("id", ""), functions, tuple(links), tuple(frames))
