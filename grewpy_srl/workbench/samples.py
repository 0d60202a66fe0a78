"""Samples: sentences that sit beside the rules, with what must come out and what must be left alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

from grewpy_srl.cache import Memo
from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.engine import RuleSet, Step
from grewpy_srl.engine.pattern import Pattern
from grewpy_srl.engine.runtime import Failure as MatchFailure
from grewpy_srl.errors import CorpusError, RewriteError, RuleError, did_you_mean
from grewpy_srl.graph import Block, Graph
from grewpy_srl.labelling.clauses.words import source_of
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.labelling.vocabulary import LABELS, ROLE
from grewpy_srl.language import syntax as s
from grewpy_srl.language.faults import raise_all
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.names import Scope, check_request, declared_nodes, feature_tests
from grewpy_srl.language.parser import parse_request
from grewpy_srl.language.session import Session
from grewpy_srl.workbench.context_samples import IN_CONTEXT, read_date, unmet
from grewpy_srl.workbench.history import History, Subject, histories
from grewpy_srl.workbench.notation import read_tree
from grewpy_srl.workbench.project import entry_points, files_in, load
from grewpy_srl.workbench.spelling import Inventory
from grewpy_srl.workbench.trace import Tracer

_EXPECTATIONS = ("has", "lacks", "roles", "leaves", *IN_CONTEXT)
KEYWORDS = ("sample", "then", "paragraph", "dated", "strat", *_EXPECTATIONS)
_LINE = re.compile(r"^[ \t]*(?!%)(\S+)[ \t]*(.*?)[ \t]*$", re.MULTILINE)


@dataclass
class Sample:
    at: s.Place
    block: Block
    strategy_at: s.Place | None
    """The `strat` line that holds for it."""
    expectations: list[tuple[str, s.Place]] = field(default_factory=list)
    earlier: Sample | None = None
    """The sentence before it, if they are of one document."""
    date: str | None = None

    @property
    def strategy(self) -> str:
        return self.strategy_at.text if self.strategy_at else "main"

    @property
    def document(self) -> list[Sample]:
        """This sentence, after those before it."""
        found = [self]
        while found[-1].earlier:
            found.append(found[-1].earlier)
        return found[::-1]

    @property
    def text(self) -> str:
        return " ".join(line.split("\t")[1] for one in self.document for line in one.block.text.split("\n"))


@dataclass
class Failure:
    kind: str
    """`missing`, `noisy` (something is there that must not be), `wrong` or `error`."""
    at: s.Place
    expected: str
    found: list[str]


@dataclass
class Outcome:
    sample: Sample
    failures: list[Failure]


def read_samples(path: PathLike, session: Session | None = None) -> list[Sample]:
    """Return the samples of a file. One of several sentences is its last, which leads to the earlier ones."""
    errors: list[RuleError] = []
    samples = _read(path, session, errors)
    raise_all(errors)
    return samples


def _read(path: PathLike, session: Session | None, errors: list[RuleError]) -> list[Sample]:
    """Leave out each sample that has a line which cannot be read, and add to `errors`."""
    file, samples, strategy, faulty = Loader(session=session).read(path), list[Sample](), None, set[int]()
    for line in _LINE.finditer(file.text):
        keyword, at = line[1], s.Place(file, *line.span(2))
        try:
            if keyword not in KEYWORDS:
                hint = did_you_mean(keyword, KEYWORDS) or "a line starts with " + ", ".join(KEYWORDS) + " or %"
                raise s.Place(file, *line.span(1)).error(f"unknown keyword `{keyword}`", hint)
            if keyword == "strat":
                strategy = at
            elif keyword == "sample":
                samples.append(Sample(at, Block(""), strategy))
                samples[-1].block = read_tree(at)
            elif samples:
                samples[-1] = _continued(samples[-1], keyword, at)
            elif not faulty:
                raise at.error(f"`{keyword}` needs a `sample` line above it")
        except RuleError as error:
            errors.append(error)
            faulty.add(len(samples))
    sound = [sample for number, sample in enumerate(samples, 1) if number not in faulty]
    for first, *rest in (sample.document for sample in sound):
        if not any(one.expectations for one in (first, *rest)):
            hint = "add a line that starts with one of " + ", ".join(_EXPECTATIONS)
            errors.append(first.at.error("the sample expects nothing", hint))
    return sound


def _continued(sample: Sample, keyword: str, at: s.Place) -> Sample:
    """Return a sample with one more line."""
    if not at.text:
        raise at.error(f"`{keyword}` needs something after it")
    if keyword in ("then", "paragraph"):
        block = replace(read_tree(at), number=sample.block.number + 1, opens="" if keyword == "then" else "paragraph")
        return Sample(at, block, sample.strategy_at, earlier=sample)
    if keyword == "dated":
        sample.document[0].date = read_date(at)
    else:
        sample.expectations.append((keyword, at))
    return sample


def run_samples(
    paths: Iterable[PathLike], config: str = "ud", settings: Settings | None = None, session: Session | None = None
) -> list[Outcome]:
    """Run the samples in these files and folders, each `x.samples` with the rules that `x.grs` beside it is part of."""
    paths, session = list(paths), session or Session()
    files = [
        path.with_suffix(".samples") if path.suffix == ".grs" else path for path in files_in(paths, ".samples", session)
    ]
    entries = entry_points((file.with_suffix(".grs") for file in files if file.with_suffix(".grs").exists()), session)
    subjects = Memo[Path | None, Subject](
        lambda top: (
            load(top, config, settings, session)
            if top
            else Labeller(Pipeline(settings or Settings(), Loader(session=session)))
        )
    )
    outcomes, errors = list[Outcome](), list[RuleError]()
    for file in files:
        own: list[RuleError] = []
        try:
            for sample in _read(file, session, own):
                outcomes.append(
                    Outcome(sample, list(_run(sample, subjects[entries.get(file.with_suffix(".grs"))], own)))
                )
        except RuleError as error:  # The rules do not load, and that must not hide the errors found so far.
            errors.append(error)
        errors += sorted(own, key=lambda error: error.line)
    raise_all(errors)
    if not outcomes:
        raise RuleError("there are no samples", ", ".join(map(str, paths)), hint="put them in x.samples, beside x.grs")
    return outcomes


def _run(sample: Sample, subject: Subject, errors: list[RuleError]) -> Iterator[Failure]:
    """Add to `errors` each expectation that cannot be read."""
    if at := sample.strategy_at:
        try:
            Tracer(subject).rules.strategy(at.text)
        except RuleError as error:
            errors.append(at.error(error.cause, error.hint))
            return
    if isinstance(subject, Labeller) and sample.strategy != "main":
        subject = Labeller(Pipeline(replace(subject.settings, strategy=sample.strategy), subject.pipeline.loader))
    parts = sample.document
    try:
        read = list(histories(subject, Document(None, [part.block for part in parts], date=parts[0].date)))
        for history in read:
            if history.error:
                raise history.error
            if isinstance(subject, RuleSet) and next(subject.resume(history.run, sample.strategy), None) is None:
                history.run.undo(0)
    except (RewriteError, CorpusError) as error:
        yield Failure("error", sample.at, "a result", str(error).split("\n"))
        return
    for part, history in zip(parts, read, strict=True):
        for keyword, at in part.expectations:
            try:
                yield from _unmet(keyword, at, history, subject)
            except RuleError as error:
                errors.append(error)


def _unmet(keyword: str, at: s.Place, history: History, subject: Subject) -> Iterator[Failure]:
    sentence = history.sentence
    graph = sentence.graph if sentence else history.run.graph
    if keyword == "leaves":
        yield from _leaves(history.steps, Tracer(subject).rules, at)
    elif keyword == "roles":
        yield from _roles(graph, at)
    elif keyword not in IN_CONTEXT:
        yield from _clauses(graph, at, keyword == "has", subject)
    elif not sentence:
        raise at.error(f"`{keyword}` needs a labelling pipeline")
    else:
        for kind, found in unmet(keyword, at, sentence, partial(_word, graph, at=at)):
            yield Failure(kind, at, f"{keyword} {at.text}", [found])


def _names(graph: Graph) -> dict[str, int]:
    """A word is called by its form, by `form_2` if it is the second so spelled, or by `_` and its number."""
    names: dict[str, int] = {}
    for node, features in enumerate(source_of(graph).features, 1):
        form = features["form"]
        names[next(name for name in (form, *(f"{form}_{n}" for n in range(2, node + 2))) if name not in names)] = node
        names[f"_{node}"] = node
    return names


def _name(graph: Graph, node: int) -> str:
    return next((name for name, own in _names(graph).items() if own == node), graph.features[node].get("form", "?"))


def _word(graph: Graph, name: str, at: s.Place) -> int:
    names = _names(graph)
    if name not in names:
        raise at.error(
            f"the sample has no word `{name}`", did_you_mean(name, names) or "call a word by its form, or _3"
        )
    return names[name]


def _leaves(steps: Iterable[Step], rules: RuleSet, at: s.Place) -> Iterator[Failure]:
    try:
        named = [rule for name in at.text.replace(",", " ").split() for rule in rules.rules_named(name)]
    except RuleError as error:
        raise at.error(error.cause, error.hint) from None
    if fired := [f"{step.rule.name} fired ({step.rule.at})" for step in steps if step.rule in named]:
        yield Failure("noisy", at, f"leaves {at.text}", list(dict.fromkeys(fired)))


def _roles(graph: Graph, at: s.Place) -> Iterator[Failure]:
    name, colon, rest = at.text.partition(":")
    pairs = [item.partition("=") for item in rest.replace(",", " ").split()]
    if not colon or not all(role and word for role, _, word in pairs):
        raise at.error("cannot read these roles", "write them like this: roles gave: Agent=Ann Theme=book")
    verb = _word(graph, name.strip(), at)
    wanted = {(_word(graph, word, at), role) for role, _, word in pairs}
    edges = graph.arcs(verb) if verb in graph else ()
    found = {(head, LABELS[label].name) for _, label, head in edges if LABELS[label].family == ROLE}
    if found != wanted:
        kind = "missing" if found < wanted else "noisy" if found > wanted else "wrong"
        spelled = " ".join(f"{role}={_name(graph, head)}" for head, role in sorted(found))
        yield Failure(kind, at, f"roles {at.text}", [f"roles {name}: {spelled}".rstrip()])


@lru_cache(maxsize=1)
def _inventory(subject: Subject) -> Inventory:
    return Inventory(subject.rules, subject.lexicon) if isinstance(subject, Labeller) else Inventory(subject, None)


def _clauses(graph: Graph, at: s.Place, wanted: bool, subject: Subject) -> Iterator[Failure]:
    """`has` and `lacks` take clauses of a pattern, whose nodes are the sample's words or single capitals."""
    opening, names = "pattern {", _names(graph)
    try:
        request = parse_request(s.File("<sample>", opening + at.text + "\n}"))
        used = {
            name for c in request.clauses for name in [*declared_nodes(c), *(owner for owner, _ in feature_tests(c))]
        }
        given = [name for name in names if name in used]
        declared = tuple(s.NodeClause(at, name, ((),)) for name in given)
        check_request(request._replace(clauses=declared + request.clauses), {})
    except RuleError as error:
        offset = min(at.end, at.start + error.column - len(opening) - 1) if error.line == 1 else at.end
        raise s.Place(at.file, offset, at.end).error(error.cause, error.hint) from None
    for name in Scope().extended(request.clauses).nodes:
        if not re.fullmatch(r"[A-Z]\$?", name):
            _word(graph, name, at)
    # With a misspelt label, `lacks` could never fail.
    for clause in () if wanted else request.clauses:
        for slip in _inventory(subject).label_test(at, clause.test) if isinstance(clause, s.EdgeClause) else ():
            raise slip
    nodes = [names[name] for name in given]
    present = [node for node in nodes if node in graph]
    try:
        holds = present == nodes and bool(Pattern(request, graph.config, given=given).search(graph, *nodes))
    except MatchFailure as failure:
        raise at.error(failure.cause, failure.hint) from None
    if holds != wanted:
        tested = [(owner, test.name) for clause in request.clauses for owner, test in feature_tests(clause)]
        found = [
            f"{o} [{f'{n}={v}' if (v := graph.features[names[o]].get(n)) else f'!{n}'}]"
            for o, n in tested
            if names.get(o) in present
        ]
        ends = [
            names.get(c.source or "") or names.get(c.target or "")
            for c in request.clauses
            if isinstance(c, s.EdgeClause)
        ]
        found += [
            f"{_name(graph, source)} -[{graph.config.text(label)}]-> {_name(graph, target)}"
            for source, label, target in graph.arcs()
            if source in ends or target in ends
        ]
        yield Failure("missing" if wanted else "noisy", at, f"{'has' if wanted else 'lacks'} {at.text}", found)
