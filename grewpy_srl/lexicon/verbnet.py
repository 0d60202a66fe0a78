"""Turn VerbNet's XML (3.2, 3.3 or 3.4) into rule files, one for each class. Example sentences are left out."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.output import open_output
from grewpy_srl.errors import DataError, did_you_mean
from grewpy_srl.lexicon.classes import IMPORTED
from grewpy_srl.lexicon.xml import read_xml
from grewpy_srl.resources import RULES

_HEADER = f"{IMPORTED} VerbNet is copyright University of Colorado: see LICENSE.\n"
_CLASS_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.'-]*")
_ROLE_NAME = re.compile(r"[A-Za-z](?:[A-Za-z0-9_-]*[A-Za-z0-9])?")
_MAX_DEPTH = 20


@dataclass
class VerbNetImport:
    """The text of each rule file, and a note on every entry that was repaired or could not be expressed."""

    files: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def write(self, folder: PathLike, *, replace: bool = False) -> None:
        target = Path(folder)
        old = list(target.glob("*.grs"))
        if old and not replace:
            raise DataError("the folder holds rule files already", str(folder), hint="name another, or add --force")
        target.mkdir(parents=True, exist_ok=True)
        licence = (RULES / "verbnet" / "LICENSE").read_text(encoding="utf-8")
        for name, text in (self.files | {"LICENSE": licence}).items():
            with open_output(target / name) as write:
                write(text)
        for path in old:  # classes of another version
            if path.name not in self.files and path.read_bytes().startswith(_HEADER.encode()):
                path.unlink()


def import_verbnet(folder: PathLike) -> VerbNetImport:
    result = VerbNetImport()
    for path in sorted(Path(folder).glob("*.xml")):
        root = read_xml(path)
        if root.tag != "VNCLASS":
            result.notes.append(f"{path.name}: left out: it is not a VerbNet class")
        elif lines := list(_class(root, set(), result.notes, 0)):
            name = root.attrib["ID"].strip() + ".grs"
            if name in result.files:
                result.notes.append(f"{path.name}: left out: an earlier file has the same class")
            result.files.setdefault(name, _HEADER + "\n".join(lines) + "\n")
    if not result.files:
        hint = "name the folder that holds files such as give-13.1.xml; `grew-srl data list` shows where to get one"
        raise DataError("no VerbNet classes here", str(folder), hint=hint)
    return result


class _Inexpressible(Exception):
    pass


def _class(element: Element, inherited: set[str], notes: list[str], depth: int) -> Iterator[str]:
    name = element.get("ID", "").strip()
    if not _CLASS_NAME.fullmatch(name) or depth > _MAX_DEPTH:
        notes.append(f"{name}: left out: the class has an unusable name, or lies too deep")
        return
    own: list[str] = []
    members = [_member(member) for member in element.findall("MEMBERS/MEMBER") if member.get("name", "").strip()]
    roles = {}
    for role in element.findall("THEMROLES/THEMROLE"):
        spelled = role.get("type", "").strip("? ")
        if _ROLE_NAME.fullmatch(spelled):
            roles[spelled] = spelled + _bracketed(role.find("SELRESTRS"), " ")
        else:
            own.append(f"left out the role `{spelled}`: its name is unusable")
    body = [*_block("members", members, ","), *_block("roles", list(roles.values()), ",")]
    for number, frame in enumerate(element.findall("FRAMES/FRAME"), 1):
        said: list[str] = []
        try:
            body += _frame(frame, inherited | roles.keys(), said)
        except _Inexpressible as reason:
            said = [f"left out: {reason}"]
        own += [f"frame {number}: {note}" for note in said]
    notes += [f"{name}: {note}" for note in own]
    for subclass in element.findall("SUBCLASSES/VNSUBCLASS"):
        body += _class(subclass, inherited | roles.keys(), notes, depth + 1)
    yield from (f"class {name} {{", *(f"  {line}" for line in body), "}")


def _block(keyword: str, entries: list[str], separator: str) -> list[str]:
    if not entries:
        return []
    line = f"{keyword} {{ {(separator + ' ').join(entries)} }}"
    return [line] if len(line) <= 110 else [f"{keyword} {{", *(f"  {entry}{separator}" for entry in entries), "}"]


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _member(element: Element) -> str:
    lemma = " ".join(element.attrib["name"].replace("_", " ").lower().split())
    senses = ", ".join(_quoted(key.strip("?:")) for key in element.get("wn", "").split() if "%" in key)
    word = lemma if re.fullmatch(r"[a-z]+(-[a-z]+)*", lemma) else _quoted(lemma)
    return f"{word} ({senses})" if senses else word


def _sign(element: Element) -> str:
    name = re.sub(r"[^a-z0-9_]", "", element.get("type", "").lower()).lstrip("0123456789_")
    return ("-" if element.get("Value", "").strip() == "-" else "+") + (name or "unknown")


def _restriction(element: Element, depth: int = 0) -> str:
    parts = []
    for child in element if depth < _MAX_DEPTH else ():
        inner = _sign(child) if child.tag == "SELRESTR" else _restriction(child, depth + 1)
        parts += [f"({inner})" if " " in inner else inner] if inner else []
    return (" | " if element.get("logic") == "or" else " & ").join(parts)


def _bracketed(element: Element | None, before: str = "") -> str:
    text = "" if element is None else _restriction(element)
    return f"{before}[{text}]" if text else ""


def _frame(frame: Element, roles: set[str], notes: list[str]) -> list[str]:
    syntax = frame.findall("SYNTAX/*")
    if sum(element.tag == "VERB" for element in syntax) != 1:
        raise _Inexpressible("it does not have exactly one verb")
    elements = " ".join(filter(None, (_element(element, roles, notes) for element in syntax)))
    # VerbNet marks with "?" what may or may not hold, and with "intent" what is only meant to.
    predicates = [_predicate(one) for one in frame.findall("SEMANTICS/PRED") if one.get("bool", "") in ("", "!")]
    if not predicates:
        return [f"frame {{ {elements} }}"]
    meaning = textwrap.wrap("; ".join(one.replace(" ", "\0") for one in predicates), 106, break_on_hyphens=False,
                            break_long_words=False)  # fmt: skip
    return [f"frame {{ {elements} }} means {{", *("  " + line.replace("\0", " ") for line in meaning), "}"]


def _element(element: Element, roles: set[str], notes: list[str]) -> str:
    value = element.get("value", "").strip()
    match element.tag:
        case "VERB":
            return "V"
        case "PREP":
            return _preposition(element, value)
        case "LEX" if value in ("'s", "and"):
            raise _Inexpressible(f"`{value}` joins two roles inside one phrase, and a slot holds one role")
        case "LEX":
            return " ".join(_quoted(word) for word in re.findall(r"[\w']+", value))
        case "NP" | "VP" | "ADJ" | "ADV":
            role = "." + _role(value, roles, notes) if value else ""
            signs = " ".join(map(_sign, element.findall("SYNRESTRS/SYNRESTR")))
            return element.tag + role + (f"<{signs}>" if signs else "") + _bracketed(element.find("SELRESTRS"))
    raise _Inexpressible(f"unknown element {element.tag}")


def _role(value: str, roles: set[str], notes: list[str]) -> str:
    role = value.lstrip("?")
    if role not in roles:
        near = did_you_mean(role, roles).partition("`")[2].rstrip("`?")
        if near and abs(len(near) - len(role)) <= 1 and near[:2].lower() == role[:2].lower():
            notes.append(f"read the undeclared role `{role}` as `{near}`")
            return near
        if not _ROLE_NAME.fullmatch(role):
            raise _Inexpressible(f"`{value}` is not a role")
        notes.append(f"kept the role `{role}`, which the class does not declare")
    return role


def _preposition(element: Element, value: str) -> str:
    # Between bars, a space is inside one preposition (`as if`); without bars it separates two.
    words = [word.strip().replace(" ", "_") for word in value.split("|")] if "|" in value else value.split()
    words = [word.lower() for word in words if word]
    if not all(re.fullmatch(r"\??[a-z][a-z_'-]*", word) for word in words):
        raise _Inexpressible(f"`{value}` is not a list of prepositions")
    choices = [" ".join(dict.fromkeys(words))]
    for group in element.findall("SELRESTRS"):
        signs = list(map(_sign, group.iter("SELRESTR")))
        choices += signs if group.get("logic") == "or" else [" ".join(signs)]
    return "{" + " | ".join(filter(None, choices)) + "}"


def _predicate(element: Element) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", element.get("value", "").strip()).lstrip("0123456789-") or "unknown"
    values = (" ".join(argument.get("value", "").replace("\\", "").split()) for argument in element.iter("ARG"))
    # An argument may hold one pair of parentheses, as in start(E).
    arguments = (v if re.fullmatch(r"[^()]*(\([^()]*\))?", v) else re.sub(r"[()]", "", v) for v in values)
    sign = "!" if element.get("bool") == "!" else ""
    return f"{sign}{name}({', '.join(arguments)})"
