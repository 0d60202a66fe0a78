"""What the word at the cursor means, and where it is defined."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from grewpy_srl.engine import Rule
from grewpy_srl.errors import RuleError
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.language import syntax as s
from grewpy_srl.language.changes import Made
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.packages import Package
from grewpy_srl.workbench.editing.cursor import Kind, Word
from grewpy_srl.workbench.editing.glossary import explain
from grewpy_srl.workbench.editing.index import Index
from grewpy_srl.workbench.entries import describe_class, describe_verb

_RULES_SHOWN, _WORDS_SHOWN = 5, 30


def meaning(word: Word, index: Index) -> str:
    """Return what a word means, in Markdown, or nothing."""
    return "\n\n".join(filter(None, _paragraphs(word, index))) if word.at.text else ""


def definitions(word: Word, index: Index) -> list[s.Place]:
    """Return the declarations of a word or, for an edge or a feature, the rules that make it."""
    name, lexicon = word.at.text, index.labeller and index.labeller.lexicon
    match _kind(word):
        case Kind.FILE:
            with suppress(RuleError):
                return [s.Place(Loader(session=index.rules.loader.session).read(name, word.at), 0, 0)]
        case Kind.LABEL | Kind.FEATURE:
            return [rule.at for rule in _makers(word, index)]
        case Kind.SET:
            return [one.at for one in index.rules.tree.word_sets if (one.keyword, one.name) == _set(word, index)]
        case Kind.PATTERN:
            return [one.at for one in index.rules.tree.patterns if one.name == name]
        case Kind.TABLE:
            return [one.at for one in index.rules.tree.tables if one.name == name]
        case Kind.CLASS if lexicon and (verb_class := lexicon.get(name)):
            return [verb_class.at]
        case Kind.VERB if lexicon:
            return [member.at for _, member in lexicon.entries(name) if member.lemma == name]
        case Kind.RULE | Kind.DECLARED:
            places = [at for name in _changed(word, index) for at in _history(name, index)]
            places = [*(() if places and word.owner == "rule" else _declarations(word, index)), *places]
            return list(dict.fromkeys(places))
    return []


def _kind(word: Word) -> Kind:
    values = {"lemma": Kind.VERB, v.VERB: Kind.VERB, v.PHRASAL: Kind.VERB, v.CLASS: Kind.CLASS}
    return values.get(word.owner, word.kind) if word.kind == Kind.VALUE else word.kind


def _set(word: Word, index: Index) -> tuple[str, str]:
    return index.rules.shared.sets.key(word.set_kind, word.at.text)


def _makers(word: Word, index: Index) -> list[Rule]:
    makers = index.labels if word.kind == Kind.LABEL else index.features
    return list(dict.fromkeys(makers.get(word.at.text, ())))


def _changed(word: Word, index: Index) -> list[str]:
    """Return the full names that a word stands for, as far as it takes to find their changes."""
    found = word.kind == Kind.RULE and index.package_at(word.at).find(word.at.text)
    return index.rules_at(word.at) or ([found[0].path_of(found[1].name)] if found else [])


def _changes(name: str, index: Index) -> list[Made]:
    """Return the changes to a rule and its cases, or to a case and its rule."""
    made = index.rules.tree.changes.made
    return [one for one in made if one.name in (name, name.rpartition(".")[0]) or one.name.rpartition(".")[0] == name]


def _history(name: str, index: Index) -> list[s.Place]:
    """Return where a changed rule was first written, and then each change."""
    made = _changes(name, index)
    return [*[one.was_at for one in made if one.name == name][:1], *(one.change.at for one in made)]


def _declarations(word: Word, index: Index) -> list[s.Place]:
    """A package has no one place, since files add to it: its members stand for it."""
    if word.kind == Kind.DECLARED:
        return []
    if found := index.package_at(word.at).find(word.at.text):
        if isinstance(found[1], Package) and found[1].rule:
            return [found[1].rule.value.at]
        members = [one for _, one in found[1].walk()] if isinstance(found[1], Package) else [found[1]]
        return [one.at for one in members if not isinstance(one, Package)]
    with suppress(RuleError):
        return [rule.at for rule in index.rules.rules_named(word.at.text)] if word.owner != "strat" else []
    return []


def _paragraphs(word: Word, index: Index) -> Iterator[str]:
    name, labeller = word.at.text, index.labeller
    match _kind(word):
        case Kind.LABEL | Kind.FEATURE:
            yield from (rows := explain(name))
            if rules := _makers(word, index):
                yield "Made by " + _listed([rule.name for rule in rules], _RULES_SHOWN)
                yield "" if rows else _comment(rules[0].at)
        case Kind.VALUE if word.owner == "upos":
            yield from explain(name)
        case Kind.SET if _set(word, index) in index.rules.shared.sets.members:
            yield from map(_comment, definitions(word, index))
            yield _parts(definitions(word, index))
            yield _listed(sorted(index.rules.shared.sets.members[_set(word, index)]), _WORDS_SHOWN)
        case Kind.TABLE if table := index.rules.shared.tables.get(name):
            yield from (*_declared(definitions(word, index)), _parts(definitions(word, index)))
            yield f"{len(table.rows):,} row(s) of " + _listed(table.fields, _WORDS_SHOWN)
        case Kind.PATTERN:
            yield from (*_declared(definitions(word, index)), _parts(definitions(word, index)))
        case Kind.RULE | Kind.DECLARED if made := [
            one for own in _changed(word, index) for one in _changes(own, index)
        ]:
            for change, full, _ in made[:_RULES_SHOWN]:
                yield _plain(f"{full} is {change.done} at {change.at}")
            yield from _declared(definitions(word, index)[:_RULES_SHOWN])
        case Kind.RULE if len(places := definitions(word, index)) == 1:
            yield from _declared(places)
        case Kind.CLASS if labeller and (verb_class := labeller.lexicon.get(name)):
            (entry,) = describe_class(labeller, verb_class)["classes"]
            yield _listed(entry["members"], _WORDS_SHOWN)
            yield _code("\n".join([", ".join(entry["roles"]), *(frame["frame"] for frame in entry["frames"])]))
        case Kind.VERB if labeller:
            with suppress(RuleError):
                for entry in describe_verb(labeller, name)["classes"]:
                    borrowed = f", borrowed from {_plain(entry['borrowed_from'])}" if entry["borrowed_from"] else ""
                    roles = ", ".join(role.partition(" ")[0] for role in entry["roles"])
                    yield f"**{_plain(entry['class'])}** ({entry['prior']:.0%}{borrowed}): {_plain(roles)}"


def _parts(places: list[s.Place]) -> str:
    return "Declared in " + _listed(list(map(str, places)), _RULES_SHOWN) if len(places) > 1 else ""


def _declared(places: list[s.Place]) -> Iterator[str]:
    for at in places:
        yield from (_comment(at), _code(at.text))


def _comment(at: s.Place) -> str:
    """Return the lines of comment just above a declaration."""
    lines: list[str] = []
    for line in reversed(at.file.text[: at.start].split("\n")[:-1]):
        if not line.lstrip().startswith("%"):
            break
        lines.insert(0, line.strip("% \t"))
    return _plain(" ".join(lines))


def _listed(names: Collection[str], most: int) -> str:
    return _plain(", ".join(list(names)[:most])) + (f" and {len(names) - most} more" if len(names) > most else "")


def _plain(text: str) -> str:
    """Keep the text of rule files from being read as Markdown."""
    return re.sub(r"[\\`*\[\]<>&#~]|\b_|_\b", r"\\\g<0>", text)


def _code(text: str) -> str:
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}grs\n{text}\n{fence}"
