"""The syntax tree of a rule file. grammars/grs.lark is the reference for how each form is written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from grewpy_srl.errors import Error, RuleError

E = TypeVar("E", bound=Error)


@dataclass(frozen=True, eq=False, repr=False)
class File:
    """A rule file's path and text."""

    path: str
    text: str

    @property
    def whole(self) -> Place:
        return Place(self, 0, len(self.text))


class PlacedError(RuleError):
    """An error in a stretch of a file, which ends just before `end_line` and `end_column`."""

    offset = end_line = end_column = 0


class Place(NamedTuple):
    """A stretch of a file."""

    file: File
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.file.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.file.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    def __str__(self) -> str:
        return f"{self.file.path}:{self.line}"

    @property
    def heading(self) -> Place:
        """This place or, if it runs over several lines, its part before the first brace."""
        text = self.text
        return self._replace(end=self.start + len(text.partition("{")[0].rstrip())) if "\n" in text else self

    def narrowed(self, word: str) -> Place:
        """Return the place of the last `word` in this one or, if there is none, this one."""
        found = [match.start() for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", self.text)]
        return Place(self.file, self.start + found[-1], self.start + found[-1] + len(word)) if found else self

    def contains(self, other: Place) -> bool:
        return self.file.path == other.file.path and self.start <= other.start and other.end <= self.end

    def holds(self, error: Error) -> bool:
        """Say whether an error starts in this place."""
        return isinstance(error, PlacedError) and self.start <= error.offset < self.end and self.file.path == error.path

    def error(self, cause: str, hint: str = "") -> PlacedError:
        error, end = self.located(PlacedError, cause, hint), self._replace(start=self.heading.end)
        error.offset, error.end_line, error.end_column = self.start, end.line, end.column
        return error

    def located(self, kind: type[E], cause: str, hint: str = "") -> E:
        source = self.file.text.split("\n")[self.line - 1]
        return kind(cause, self.file.path, self.line, column=self.column, source=source, hint=hint)


# ---- Tests


class Regex(NamedTuple):
    """A regular expression, in Python's dialect."""

    at: Place
    source: str


class Field(NamedTuple):
    """`X.f`, where X is a node, an edge, a lexicon, `meta` or `global`."""

    owner: str
    name: str


class Measure(NamedTuple):
    """`length(X,Y)`, `height(X)` and the like."""

    name: str
    nodes: tuple[str, ...]


class SetName(NamedTuple):
    """`@name`."""

    at: Place
    name: str


class Values(NamedTuple):
    """A list of plain values and word sets."""

    words: frozenset[str]
    sets: tuple[SetName, ...]


class Test(NamedTuple):
    """A test on one feature. Without `expected` it asks for presence or, if negated, for absence."""

    at: Place
    name: str
    negated: bool = False
    expected: frozenset[str] | Regex | Field | None = None
    fallback: tuple[str, frozenset[str]] | None = None
    sets: tuple[SetName, ...] = ()
    """The word sets that are still to be added to `expected`. A loaded rule has none."""


class LabelTest(NamedTuple):
    """A list of whole labels, tests on a label's features, or a regex. With none of them, any label fits."""

    labels: tuple[str, ...] = ()
    negated: bool = False
    atoms: tuple[Test, ...] = ()
    regex: Regex | None = None
    sets: tuple[SetName, ...] = ()
    """The sets that are still to be added to `labels`. A loaded rule has none."""


# ---- Clauses


class NodeClause(NamedTuple):
    """`X [...] | [...]`."""

    at: Place
    node: str
    structures: tuple[tuple[Test, ...], ...]


class EdgeClause(NamedTuple):
    """An edge; an end that is None was written `*`."""

    at: Place
    source: str | None
    test: LabelTest
    target: str | None
    name: str | None = None


class Relation(NamedTuple):
    """Order, dominance, or how the spans of edges lie. `>` and `>>` are stored as their mirror images."""

    at: Place
    left: str
    operator: str
    right: str


class FieldClause(NamedTuple):
    """`X.f = a`, `X.f` or `!X.f`."""

    at: Place
    owner: str
    test: Test


class Comparison(NamedTuple):
    """`X.f < 3` and other tests of numbers."""

    at: Place
    left: Field | Measure | float
    operator: str
    right: Field | Measure | float


Clause = NodeClause | EdgeClause | Relation | FieldClause | Comparison


class Call(NamedTuple):
    """`name(X, Y)` or `!name(X, Y)`, where the name is a pattern's."""

    at: Place
    name: str
    nodes: tuple[str, ...]
    negated: bool = False


class Filter(NamedTuple):
    """A `with` block or, if negated, a `without` block.

    Named patterns and cases come down to blocks inside blocks: "a or b" is `without { without { a } without { b } }`.
    """

    at: Place
    negated: bool
    clauses: tuple[Clause, ...]
    filters: tuple[Filter, ...] = ()
    calls: tuple[Call, ...] = ()
    """The patterns that are still to be spelled out. A loaded rule has none."""
    origin: Literal["block", "star", "body", "alternatives", "case"] = "block"
    """What was written: the block, `* [...]` in a pattern, one or all bodies of a named pattern, or an earlier case."""
    unseen: frozenset[str] = frozenset()
    """The nodes of the match that the block's own nodes need not avoid."""


class Request(NamedTuple):
    """The clauses of all `pattern` and `global` blocks, and the other blocks."""

    clauses: tuple[Clause, ...]
    filters: tuple[Filter, ...] = ()
    calls: tuple[Call, ...] = ()


Block = TypeVar("Block", Request, Filter)


# ---- Commands


class AddEdge(NamedTuple):
    """`add_edge`, with a label or with a name for the new edge."""

    at: Place
    source: str
    label: str | tuple[tuple[str, str | Field], ...]
    target: str
    name: str | None = None


class DelEdge(NamedTuple):
    """`del_edge X -[a]-> Y`."""

    at: Place
    source: str
    label: str
    target: str


class DelNamedEdge(NamedTuple):
    """`del_edge e`."""

    at: Place
    name: str


class MoveEdge(NamedTuple):
    """`move_edge e: X -> Y`."""

    at: Place
    name: str
    source: str
    target: str


class Shift(NamedTuple):
    """`shift`, `shift_in` or `shift_out`."""

    at: Place
    kind: str
    source: str
    test: LabelTest
    target: str


class NodeCommand(NamedTuple):
    """`add_node`, `del_node`, `unorder` or `insert`."""

    at: Place
    kind: str
    node: str
    neighbour: str | None = None
    after: bool = False


class Item(NamedTuple):
    """One of the parts that an assignment joins with `+`."""

    value: str | Field
    slice: tuple[int | None, int | None] | None = None


class SetFeature(NamedTuple):
    """`X.f = ...` or, without items, `del_feat X.f`."""

    at: Place
    field: Field
    items: tuple[Item, ...]


class JoinFeats(NamedTuple):
    """`append_feats` or `prepend_feats`."""

    at: Place
    prepend: bool
    separator: str
    source: str
    regex: Regex | None
    target: str


Command = AddEdge | DelEdge | DelNamedEdge | MoveEdge | Shift | NodeCommand | SetFeature | JoinFeats


# ---- Declarations


class LexiconPart(NamedTuple):
    """Rows for a lexicon: in the file `path`, or else written at `at`. As a declaration, `table name from "path"`."""

    at: Place
    name: str
    path: str | None = None


class Rule(NamedTuple):
    """`rule name { ... }`, or one of its cases."""

    at: Place
    name: str
    request: Request
    commands: tuple[Command, ...]
    lexicons: tuple[LexiconPart, ...] = ()
    cases: tuple[Rule, ...] = ()
    """With these, the request is the part that they share. Loading makes a rule of each."""
    whole: Rule | None = None
    """Of the rule that is made of a last case: the one that has all the cases, spelled out."""
    additions: tuple[Request, ...] = ()
    """The blocks of its amendments, which are still to join the request. A loaded rule has none."""


class RuleChange(NamedTuple):
    """`amend rule`, `replace rule`, `remove rule` or `remove package`."""

    at: Place
    kind: str
    name: str
    name_at: Place
    body: Rule | None = None
    of_package: bool = False

    @property
    def keyword(self) -> str:
        return f"{self.kind} {'package' if self.of_package else 'rule'}"

    @property
    def done(self) -> str:
        """`amended`, `replaced` or `removed`."""
        return self.kind.removesuffix("e") + "ed"


class NamedPattern(NamedTuple):
    """`pattern name(X, Y) { ... } or { ... }`."""

    at: Place
    name: str
    parameters: tuple[str, ...]
    bodies: tuple[Filter, ...]


class Strategy(NamedTuple):
    """A combinator with its parts or, where `parts` is None, a reference to a name."""

    at: Place
    name: str
    parts: tuple[Strategy, ...] | None = None

    def walk(self) -> Iterator[Strategy]:
        yield self
        for part in self.parts or ():
            yield from part.walk()


class Strat(NamedTuple):
    """`strat name { ... }`."""

    at: Place
    name: str
    body: Strategy

    @property
    def is_stand_in(self) -> bool:
        """Whether it only bears the name of a declaration that has an error."""
        return self.body.at == self.at


class Package(NamedTuple):
    """`package name { ... }`."""

    at: Place
    name: str
    declarations: tuple[Declaration, ...]


class WordSet(NamedTuple):
    """`words name { ... }` or `labels name { ... }`."""

    at: Place
    name: str
    values: Values
    keyword: str = "words"


class Link(NamedTuple):
    """`include`, `import`, `lexicon`, `model` or `tables`, with a path."""

    at: Place
    kind: str
    path: str


# ---- The verb lexicon


class Restriction(NamedTuple):
    """Conditions such as `+animate`, of which any or all must hold."""

    any: bool
    conditions: tuple[str | Restriction, ...]


class Phrase(NamedTuple):
    """`NP.Topic<+that_comp>`, `V` or `ADV`."""

    category: str
    role: str | None = None
    signs: tuple[str, ...] = ()
    restriction: Restriction | None = None


class Preposition(NamedTuple):
    """`{to into}` or `{+path -dest_dir | +src}`."""

    choices: tuple[tuple[str, ...], ...]


class Frame(NamedTuple):
    """The elements of a frame, where a string is a literal word, and its semantic predicates."""

    at: Place
    elements: tuple[Phrase | Preposition | str, ...]
    meaning: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    """The verbs that the frame is for, if not for all the members."""


class Member(NamedTuple):
    """A verb of a class, with its WordNet senses."""

    at: Place
    lemma: str
    senses: tuple[str, ...] = ()


class Class(NamedTuple):
    """`class`, `amend` or `remove class`. The last two may list the names of one class in several versions."""

    at: Place
    kind: str
    names: tuple[str, ...]
    members: tuple[Member, ...] = ()
    roles: tuple[tuple[str, Restriction | None], ...] = ()
    frames: tuple[Frame, ...] = ()
    subclasses: tuple[Class, ...] = ()
    removed: tuple[Member | Frame, ...] = ()
    preferred: tuple[str, ...] = ()


class Define(NamedTuple):
    """`define kind name { ... }`."""

    at: Place
    kind: str
    names: tuple[str, ...]
    words: tuple[str, ...]


class Condition(NamedTuple):
    """`obj/NP=money|+currency`: a slot, with any of these phrase types, and any of these lemmas or noun features."""

    name: str
    types: frozenset[str]
    wanted: frozenset[str]
    negated: bool


class Cue(NamedTuple):
    """`hold.04: obj=meeting, !Passive`."""

    at: Place
    roleset: str
    conditions: tuple[Condition, ...]
    text: str


class Sense(NamedTuple):
    """`sense verb { ... }`."""

    at: Place
    verbs: tuple[str, ...]
    cues: tuple[Cue, ...]


class Numbers(NamedTuple):
    """`numbers roleset { ... }`: slots and roles, each with the number of its argument."""

    at: Place
    rolesets: tuple[str, ...]
    numbers: tuple[tuple[str, str], ...]


class Broken(NamedTuple):
    """A declaration that cannot be read, with its first two words."""

    at: Place
    keyword: str
    name: str
    error: RuleError | None
    """None if it only follows from an earlier error."""


LexiconDeclaration = Link | Class | Define | Sense | Numbers
Declaration = Rule | RuleChange | Strat | Package | WordSet | NamedPattern | LexiconPart | LexiconDeclaration | Broken


def walk(declarations: Iterable[Declaration]) -> Iterator[Declaration]:
    """Yield declarations, each followed by those inside it: a package's, or a class's subclasses."""
    for one in declarations:
        yield one
        if isinstance(one, Package | Class):
            yield from walk(one.declarations if isinstance(one, Package) else one.subclasses)


def essence(part: object) -> object:
    """Return what a clause or a block says, whatever its place."""
    if isinstance(part, tuple):
        return type(part), *(essence(one) for one in part if not isinstance(one, Place))
    return part
