"""Lark's parse tree to the syntax tree. Each method is named after a rule of the grammar."""

from __future__ import annotations

import math
import re
import unicodedata
from itertools import chain, pairwise
from typing import Any, NamedTuple

from lark import Token, Tree

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.graph.features import number_text
from grewpy_srl.graph.structure import MEASURES
from grewpy_srl.language import regex
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import STAR, declared_nodes
from grewpy_srl.language.quoted import unquoted
from grewpy_srl.language.recovery import broken
from grewpy_srl.language.syntax import Place

MAX_DEPTH = 100
ARITY = {"Onf": 1, "Iter": 1, "Pick": 1, "Try": 1, "If": 3, "Seq": None, "Alt": None}
_MEASURE_ARITY = {"delta": 2, "length": 2} | dict.fromkeys(MEASURES, 1)
_MIRRORED = {">": "<", ">>": "<<"}


def text_of(token: Token) -> str:
    """Return the text that a name, a number or a string stands for."""
    if token.type == "STRING":
        return unicodedata.normalize("NFC", re.sub(r'\\(["\\])', r"\1", token[1:-1]))
    if token.type == "NUMBER":
        return number_text(float(token)) if "." in token else re.sub(r"^(-?)0+(?=.)", r"\1", token)
    return str(token)


def _composed(token: Token | None) -> Token | None:
    """A name is the same however its accents were typed."""
    if not isinstance(token, Token) or token.type in ("BROKEN", "INLINE_LEXICON") or token.isascii():
        return token
    return token.update(value=unicodedata.normalize("NFC", token))


class _End(NamedTuple):
    """An end of an edge as it is written. The node is None for `*`."""

    at: Place
    node: str | None
    structures: tuple[tuple[s.Test, ...], ...] | None


class Builder:
    """Builds the syntax tree of one file."""

    def __init__(self, file: s.File) -> None:
        self.source = file

    def build(self, tree: Tree[Token], depth: int = 0, parent: str = "") -> Any:
        at = Place(self.source, getattr(tree.meta, "start_pos", 0), getattr(tree.meta, "end_pos", 0))
        try:
            if depth > MAX_DEPTH:
                raise at.error(f"nested more than {MAX_DEPTH} levels deep", "give the inner parts names of their own")
            parts = [
                self.build(one, depth + 1, tree.data) if isinstance(one, Tree) else _composed(one)
                for one in tree.children
            ]
            return getattr(self, tree.data)(at, *parts)
        except RuleError as error:
            if parent not in ("file", "package"):
                raise
            return broken(at, error)

    def _all(self, at: Place, *parts: Any) -> tuple[Any, ...]:
        return parts

    def _text(self, at: Place, token: Token) -> str:
        return text_of(token)

    def _texts(self, at: Place, *tokens: Token) -> tuple[str, ...]:
        return tuple(map(text_of, tokens))

    file = lexicon_files = structure = structures = label_parts = word_list = words = roles = _all
    conditions = rolesets = _all
    value = label = word = literal = order = equality = label_equality = side = shift_kind = join_kind = _text
    roleset = denial = _text
    names = class_names = signs = choice = predicates = types = fillers = _texts

    # ---- Declarations

    def package(self, at: Place, name: Token, *declarations: s.Declaration) -> s.Package:
        return s.Package(at, str(name), declarations)

    def unreadable(self, at: Place, token: Token) -> Any:
        return token.value

    def import_(self, at: Place, path: Token) -> s.Link:
        return s.Link(at, "import", text_of(path))

    def include(self, at: Place, path: Token) -> s.Link:
        return s.Link(at, "include", text_of(path))

    def word_set(self, at: Place, name: Token, *members: str | s.SetName) -> s.WordSet:
        return s.WordSet(at, str(name), self.values(at, *members))

    def label_set(self, at: Place, name: Token, *members: str | s.SetName) -> s.WordSet:
        return s.WordSet(at, str(name), self.values(at, *members), "labels")

    def named_pattern(self, at: Place, name: Token, parameters: tuple[str, ...], *bodies: s.Filter) -> s.NamedPattern:
        if name in _MEASURE_ARITY:
            raise at.heading.narrowed(name).error(f"`{name}` is a measure", "give the pattern another name")
        if len(set(parameters)) < len(parameters):
            raise at.error(f"two parameters of `{name}` have the same name")
        return s.NamedPattern(at, str(name), parameters, bodies)

    def body(self, at: Place, *parts: Any) -> s.Filter:
        block = self.with_(at, *(part for part in parts if not isinstance(part, s.Filter)))
        return block._replace(filters=tuple(part for part in parts if isinstance(part, s.Filter)), origin="body")

    def rule(self, at: Place, name: Token, files: Any, request: s.Request, action: Any, *inline: Token) -> s.Rule:
        parts = list(files or ())
        for token in inline:
            header, start = token.partition("\n")[0], token.start_pos or 0
            rows = Place(self.source, start + len(header) + 1, start + token.rindex("\n") + 1)
            parts.append(s.LexiconPart(rows, header.removeprefix("#BEGIN").partition("%")[0].strip()))
        if isinstance(action, dict):
            return s.Rule(at, str(name), request, (), tuple(parts), tuple(action.values()))
        return s.Rule(at, str(name), request, action, tuple(parts))

    def amend_rule(self, at: Place, name: Token, files: Any, request: Any, action: Any, *inline: Token) -> s.RuleChange:
        return self._change(at, "amend", name)._replace(body=self.rule(at, name, files, request, action or (), *inline))

    def replace_rule(self, at: Place, name: Token, *parts: Any) -> s.RuleChange:
        return self._change(at, "replace", name)._replace(body=self.rule(at, name, *parts))

    def remove_rules(self, at: Place, kind: Token, subject: Token, name: Token) -> s.RuleChange:
        return self._change(at, str(kind), name)._replace(of_package=subject == "package")

    def _change(self, at: Place, kind: str, name: Token) -> s.RuleChange:
        return s.RuleChange(
            at, kind, "".join(name.split()), at._replace(start=name.start_pos or 0, end=name.end_pos or 0)
        )

    def cases(self, at: Place, *cases: s.Rule) -> dict[str, s.Rule]:
        named: dict[str, s.Rule] = {}
        for case in cases:
            if named.setdefault(case.name, case) is not case:
                raise case.at.error(f"two cases are called `{case.name}`", "give each a name of its own")
        return named

    def case(self, at: Place, name: str, request: s.Request, commands: tuple[s.Command, ...]) -> s.Rule:
        return s.Rule(at, str(name), request, commands)

    def default(self, at: Place, request: s.Request, commands: tuple[s.Command, ...]) -> s.Rule:
        return self.case(at, "else", request, commands)

    def lexicon_file(self, at: Place, name: Token, path: Token) -> s.LexiconPart:
        return s.LexiconPart(at, str(name), text_of(path))

    table = lexicon_file

    def request(self, at: Place, *blocks: Any) -> s.Request:
        parts = [part for block in blocks for part in ([block] if isinstance(block, s.Filter) else block)]
        block = self.body(at, *parts)
        return s.Request(block.clauses, block.filters, block.calls)

    blocks = request

    def pattern(self, at: Place, *parts: Any) -> list[s.Clause | s.Call | s.Filter]:
        """What is said of a `*` only has to hold, so it goes into a `with`, and is no part of the match."""
        result: list[s.Clause | s.Call | s.Filter] = []
        for part in parts:
            clauses = part if isinstance(part, list) else [part]
            starred = [one for one in clauses if any(node.startswith(STAR) for node in declared_nodes(one))]
            result += (one for one in clauses if one not in starred)
            if starred:
                whole = at._replace(start=min(one.at.start for one in starred), end=max(one.at.end for one in starred))
                named = (node for one in starred for node in declared_nodes(one) if not node.startswith(STAR))
                result += (s.NodeClause(whole, node, ((),)) for node in named)
                result.append(s.Filter(whole, False, tuple(starred), origin="star"))
        return result

    def with_(self, at: Place, *parts: Any) -> s.Filter:
        clauses = tuple(one for one in _flattened(parts) if not isinstance(one, s.Call))
        return s.Filter(at, False, clauses, calls=tuple(one for one in parts if isinstance(one, s.Call)))

    def without(self, at: Place, *parts: Any) -> s.Filter:
        return self.with_(at, *parts)._replace(negated=True)

    def global_(self, at: Place, *tests: s.Test) -> tuple[s.FieldClause, ...]:
        return tuple(s.FieldClause(test.at, "global", test) for test in tests)

    # ---- Clauses

    def node_clause(self, at: Place, node: Token, structures: tuple[tuple[s.Test, ...], ...]) -> s.NodeClause:
        return s.NodeClause(at, str(node), structures)

    def present(self, at: Place, name: Token) -> s.Test:
        return s.Test(at, str(name))

    def absent(self, at: Place, name: Token) -> s.Test:
        return s.Test(at, str(name), negated=True)

    def valued(self, at: Place, name: str, operator: str, expected: Any) -> s.Test:
        if isinstance(expected, s.Values):
            return s.Test(at, str(name), operator == "<>", expected.words, sets=expected.sets)
        if isinstance(expected, s.LabelTest):
            return s.Test(at, str(name), operator == "<>", frozenset(expected.labels), sets=expected.sets)
        return s.Test(at, str(name), operator == "<>", expected)

    def fallback(self, at: Place, name: str, operator: str, value: str, other: Token, other_value: str) -> s.Test:
        if operator != "=":
            raise at.error("a fallback cannot follow `<>`", "write `f=a/g=b`, inside `without` to negate it")
        return s.Test(at, str(name), False, frozenset({value}), (str(other), frozenset({other_value})))

    def values(self, at: Place, *members: str | s.SetName) -> s.Values:
        words = frozenset(member for member in members if isinstance(member, str))
        return s.Values(words, tuple(member for member in members if isinstance(member, s.SetName)))

    def set_name(self, at: Place, token: Token) -> s.SetName:
        return s.SetName(at, token[1:])

    def regex(self, at: Place, token: Token) -> s.Regex:
        if token.type == "STR_REGEX":
            source = regex.from_str_dialect(text_of(Token("STRING", token[2:])))
        else:
            body, _, flags = unicodedata.normalize("NFC", token[1:]).rpartition("/")
            source = regex.from_perl_dialect(body, flags == "i")
        try:
            if regex.unrolled_size(source) > max(regex.MAX_UNROLLED, 2 * len(source)):
                cause = f"the repeats in this regular expression multiply to more than {regex.MAX_UNROLLED:,} items"
                raise at.error(cause, "use smaller counts, and do not nest repeats deeply")
            regex.matcher(source)
        except (OverflowError, RecursionError, ValueError) as error:
            hint = 'in re"...", groups are \\( \\); in /.../ they are ( )'
            raise at.error(f"bad regular expression: {error}", hint) from None
        return s.Regex(at, source)

    def field(self, at: Place, token: Token) -> s.Field:
        return s.Field(*str(token).split("."))

    def end(self, at: Place, node: Token, structures: Any = None) -> _End:
        return _End(at, str(node), structures)

    def any_end(self, at: Place, structures: Any = None) -> _End:
        return _End(at, None, structures)

    def edges(self, at: Place, *parts: Any) -> list[s.Clause]:
        """A `*` with tests, or between two edges, is a node with a name that no rule can write."""
        ends: list[_End] = list(parts[::2])
        for index, end in enumerate(ends):
            if end.node is None and (end.structures or 0 < index < len(ends) - 1):
                ends[index] = end._replace(node=f"{STAR}{end.at.start}$")
        if not any(end.node for end in ends):
            raise at.error("both ends of this edge are `*`", "give one of them a name")
        clauses: list[s.Clause] = [
            s.EdgeClause(at._replace(start=source.at.start, end=target.at.end), source.node, test, target.node)
            for (source, target), test in zip(pairwise(ends), parts[1::2], strict=True)
        ]
        return clauses + [s.NodeClause(end.at, end.node, end.structures) for end in ends if end.node and end.structures]

    def named_edges(self, at: Place, name: Token, *parts: Any) -> list[Any]:
        if not (parts[0].node and parts[2].node):
            raise at.error("an edge with a name cannot have `*` for an end", f"name both ends: {name}: X -> Y")
        first: Any
        first, *rest = self.edges(at, *parts)
        return [first._replace(at=first.at._replace(start=at.start), name=str(name)), *rest]

    def any_label(self, at: Place) -> s.LabelTest:
        return s.LabelTest()

    def labelled(self, at: Place, test: s.LabelTest) -> s.LabelTest:
        return test

    label_list = labelled

    def not_labelled(self, at: Place, test: s.LabelTest) -> s.LabelTest:
        return test._replace(negated=True)

    def labels(self, at: Place, *members: str | s.SetName) -> s.LabelTest:
        return s.LabelTest(tuple(one for one in members if isinstance(one, str)), sets=self.values(at, *members).sets)

    def label_atoms(self, at: Place, *atoms: s.Test) -> s.LabelTest:
        return s.LabelTest(atoms=atoms)

    def label_regex(self, at: Place, token: Token) -> s.LabelTest:
        return s.LabelTest(regex=self.regex(at, token))

    def relation(self, at: Place, left: Token, operator: str, right: Token) -> s.Relation:
        if operator in _MIRRORED:
            left, operator, right = right, _MIRRORED[operator], left
        return s.Relation(at, str(left), operator, str(right))

    def field_present(self, at: Place, field: s.Field) -> s.FieldClause:
        return s.FieldClause(at, field.owner, s.Test(at, field.name))

    def field_absent(self, at: Place, field: s.Field) -> s.FieldClause:
        return s.FieldClause(at, field.owner, s.Test(at, field.name, negated=True))

    def field_valued(self, at: Place, field: s.Field, operator: str, expected: Any) -> s.FieldClause:
        return s.FieldClause(at, field.owner, self.valued(at, field.name, operator, expected))

    def field_fallback(self, at: Place, field: s.Field, other: Token, value: str) -> s.FieldClause:
        return s.FieldClause(at, field.owner, self.fallback(at, field.name, "=", value, other, value))

    def comparison(self, at: Place, left: Any, operator: str, right: Any) -> s.Comparison:
        return s.Comparison(at, left, operator, right)

    def inequality(self, at: Place, token: Token) -> str:
        return {"≤": "<=", "≥": ">="}.get(token, str(token))

    def measure(self, at: Place, name: Token, nodes: tuple[str, ...]) -> s.Measure:
        if name not in _MEASURE_ARITY:
            hint = did_you_mean(name, _MEASURE_ARITY) or "features go in square brackets: X [upos=VERB]"
            raise at.error(f"unknown measure `{name}`", hint)
        if len(nodes) != _MEASURE_ARITY[name]:
            raise at.error(f"`{name}` takes {_MEASURE_ARITY[name]} node(s)")
        return s.Measure(str(name), nodes)

    def call(self, at: Place, name: Token, nodes: tuple[str, ...]) -> s.Call:
        if name in _MEASURE_ARITY:
            raise at.error(f"`{name}` is a number", f"compare it, as in: {name}({', '.join(nodes)}) < 3")
        return s.Call(at, str(name), nodes)

    def negated_call(self, at: Place, name: Token, nodes: tuple[str, ...]) -> s.Call:
        return self.call(at, name, nodes)._replace(negated=True)

    def number(self, at: Place, token: Token) -> float:
        return float(token)

    # ---- Commands

    def commands(self, at: Place, *commands: Any) -> tuple[s.Command, ...]:
        return _flattened(commands)

    def add_edge(self, at: Place, source: Token, label: Any, target: Token) -> s.AddEdge:
        return s.AddEdge(at, str(source), label, str(target))

    def add_named_edge(self, at: Place, name: Token, source: Token, target: Token) -> s.AddEdge:
        return s.AddEdge(at, str(source), (), str(target), str(name))

    def label_part(self, at: Place, name: Token, value: Token) -> tuple[str, str | s.Field]:
        reads = value.type == "LABEL" and re.fullmatch(r"[^\W\d][^.]*\.[^.]+", value)
        return str(name), self.field(at, value) if reads else text_of(value)

    def del_edge(self, at: Place, source: Token, label: str, target: Token) -> s.DelEdge:
        return s.DelEdge(at, str(source), label, str(target))

    def del_named_edge(self, at: Place, name: Token) -> s.DelNamedEdge:
        return s.DelNamedEdge(at, str(name))

    def move_edge(self, at: Place, name: Token, source: Token, *rest: str) -> list[s.Command]:
        *labels, target = rest
        relabelling = (s.SetFeature(at, s.Field(str(name), "label"), (s.Item(label),)) for label in labels)
        return [s.MoveEdge(at, str(name), str(source), str(target)), *relabelling]

    def shift(self, at: Place, kind: str, source: Token, test: s.LabelTest, target: Token) -> s.Shift:
        return s.Shift(at, kind, str(source), test, str(target))

    def add_node(self, at: Place, node: Token, side: str | None, neighbour: Token | None) -> s.NodeCommand:
        return s.NodeCommand(at, "add_node", str(node), str(neighbour) if neighbour else None, side == ":>")

    def insert(self, at: Place, node: Token, side: str, neighbour: Token) -> s.NodeCommand:
        return s.NodeCommand(at, "insert", str(node), str(neighbour), side == ":>")

    def del_node(self, at: Place, node: Token) -> s.NodeCommand:
        return s.NodeCommand(at, "del_node", str(node))

    def unorder(self, at: Place, node: Token) -> s.NodeCommand:
        return s.NodeCommand(at, "unorder", str(node))

    def set_feature(self, at: Place, field: s.Field, *items: s.Item) -> s.SetFeature:
        return s.SetFeature(at, field, items)

    del_feat = set_feature

    def join_feats(self, at: Place, kind: str, separator: Token | None, source: Token, *rest: Any) -> s.JoinFeats:
        names = rest[0] if len(rest) == 2 else None
        joint = text_of(separator) if separator else ""
        return s.JoinFeats(at, kind == "prepend_feats", joint, str(source), names, str(rest[-1]))

    def item(self, at: Place, value: str | s.Field, bounds: tuple[int | None, int | None] | None) -> s.Item:
        return s.Item(value, bounds)

    def slice(self, at: Place, *bounds: Token | None) -> tuple[int | None, ...]:
        if any(bound and ("." in bound or math.isinf(float(bound))) for bound in bounds):
            raise at.error("the bounds of a slice are whole numbers")
        return tuple(None if bound is None else int(float(bound)) for bound in bounds)

    # ---- Strategies

    def strat(self, at: Place, name: Token, body: s.Strategy) -> s.Strat:
        return s.Strat(at, str(name), body)

    def reference(self, at: Place, path: Token) -> s.Strategy:
        return s.Strategy(at, "Seq", ()) if path == "Empty" else s.Strategy(at, "".join(path.split()))

    def combinator(self, at: Place, name: Token, *parts: s.Strategy) -> s.Strategy:
        if name not in ARITY:
            raise at.error(f"unknown combinator `{name}`", did_you_mean(name, ARITY) or "use " + ", ".join(ARITY))
        if ARITY[name] not in (None, len(parts)):
            hint = f"to give it several, write {name}(Seq(a, b)) or {name}(Alt(a, b))" if name != "If" else ""
            raise at.error(f"`{name}` takes {ARITY[name]} argument(s), not {len(parts)}", hint)
        return s.Strategy(at, str(name), parts)

    # ---- The verb lexicon

    def resource(self, at: Place, kind: Token, path: Token) -> s.Link:
        return s.Link(at, str(kind), text_of(path))

    def define(self, at: Place, kind: Token, names: tuple[str, ...], words: tuple[str, ...]) -> s.LexiconDeclaration:
        return unquoted(s.Define(at, str(kind), names, words))

    def sense(self, at: Place, verbs: tuple[str, ...], *cues: s.Cue) -> s.Sense:
        return s.Sense(at, verbs, cues)

    def cue(self, at: Place, roleset: str, conditions: tuple[s.Condition, ...] | None) -> s.Cue:
        return s.Cue(at, roleset, conditions or (), " ".join(at.text.split()))

    def condition(self, at: Place, denial: str | None, name: Token, types: Any, fillers: Any) -> s.Condition:
        return s.Condition(str(name), frozenset(types or ()), frozenset(fillers or ()), bool(denial))

    def numbers(self, at: Place, rolesets: tuple[str, ...], *numbers: tuple[str, str]) -> s.Numbers:
        return s.Numbers(at, rolesets, numbers)

    def numbering(self, at: Place, name: Token, phrase_type: Token | None, number: str) -> tuple[str, str]:
        return f"{name}/{phrase_type}" if phrase_type else str(name), number

    def class_(self, at: Place, name: Token, *parts: Any) -> tuple[Any, ...]:
        return self.amend(at, (str(name),), *parts)._replace(kind="class")

    def amend(self, at: Place, names: tuple[str, ...], *parts: Any) -> s.Class:
        lists: dict[str, tuple[Any, ...]] = {}
        for part in parts:
            if isinstance(part, s.Frame | s.Class):
                part = {"frames" if isinstance(part, s.Frame) else "subclasses": (part,)}
            for key, entries in (part if isinstance(part, dict) else {"roles": part}).items():
                lists[key] = lists.get(key, ()) + entries
        return s.Class(at, "amend", names, **lists)

    def remove_class(self, at: Place, names: tuple[str, ...]) -> s.Class:
        return s.Class(at, "remove", names)

    def members(self, at: Place, *members: s.Member) -> dict[str, tuple[s.Member, ...]]:
        return {"members": members}

    def member(self, at: Place, lemma: str, *senses: Token) -> s.Member:
        return s.Member(at, _lemma(lemma), tuple(key for one in senses for key in text_of(one).split()))

    def prefer(self, at: Place, lemmas: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
        return {"preferred": tuple(map(_lemma, lemmas))}

    def removal(self, at: Place, part: Any) -> dict[str, tuple[s.Member | s.Frame, ...]]:
        return {"removed": (part,) if isinstance(part, s.Frame) else part["members"]}

    def role(self, at: Place, name: Token, restriction: s.Restriction | None) -> tuple[str, s.Restriction | None]:
        return str(name), restriction

    def restriction(self, at: Place, *alternatives: s.Restriction) -> s.Restriction:
        return alternatives[0] if len(alternatives) == 1 else s.Restriction(True, alternatives)

    def all_of(self, at: Place, *conditions: Any) -> s.Restriction:
        return s.Restriction(False, tuple(str(one) if isinstance(one, Token) else one for one in conditions))

    def frame(self, at: Place, *parts: Any) -> s.Frame:
        *elements, verbs, meaning = parts
        if elements.count(s.Phrase("V")) != 1:
            raise at.error("a frame has exactly one `V`", "for example: frame { NP.Agent V NP.Theme }")
        return s.Frame(at, tuple(elements), meaning or (), tuple(map(_lemma, verbs or ())))

    def phrase(self, at: Place, token: Token, signs: Any, restriction: s.Restriction | None) -> s.Phrase:
        category, _, role = str(token).partition(".")
        return s.Phrase(category, role or None, signs or (), restriction)

    def preposition(self, at: Place, *choices: tuple[str, ...]) -> s.Preposition:
        return s.Preposition(choices)


def _flattened(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    """A list is several clauses or commands that were written as one."""
    return tuple(chain.from_iterable(part if isinstance(part, list) else [part] for part in parts))


def _lemma(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").split())
