"""Faults that can be seen in rule files without a corpus."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, combinations
from pathlib import Path

import networkx as nx

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.engine import Rule, RuleSet
from grewpy_srl.engine.compiler import resolve
from grewpy_srl.errors import Error, RuleError, did_you_mean
from grewpy_srl.graph import CONFIGS, Block
from grewpy_srl.graph.features import RAW_MISC
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.labelling.vocabulary import STAGES, VERB
from grewpy_srl.language import syntax as s
from grewpy_srl.language.expansion import Shared
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.names import all_clauses, contradictions, feature_tests
from grewpy_srl.language.packages import Package
from grewpy_srl.language.regex import has_literal_bar
from grewpy_srl.language.session import Session
from grewpy_srl.lexicon.definitions import Definitions
from grewpy_srl.resources import RULES
from grewpy_srl.workbench.edits import doubtful_changes, notes_on_additions
from grewpy_srl.workbench.project import (
    Loaded,
    entry_points,
    files_in,
    files_reached,
    load_partly,
    names_lexicon,
    read_partly,
)
from grewpy_srl.workbench.spelling import doubtful_roles, misspelt_in_lexicon, misspelt_in_rules, unknown_rolesets
from grewpy_srl.workbench.usage import Usage

_EARLY = "arguments.early"
_BEFORE_NOUNS = "normalize.", "syntax.", f"{_EARLY}.", "arguments.nouns."
_ONE_STEP = "under Onf, {} means one step of its argument, and fails when there is none"


@dataclass
class Finding:
    error: Error
    is_fault: bool = True
    """If not, it is a trap or a guess: the rule may well be meant as it is."""
    is_note: bool = False
    """It only tells what a declaration does."""

    @property
    def severity(self) -> str:
        return "error" if self.is_fault else "note" if self.is_note else "warning"

    @property
    def end(self) -> tuple[int, int]:
        """The line and the column just after the text at fault."""
        error = self.error
        return (error.end_line, error.end_column) if isinstance(error, s.PlacedError) else (error.line, error.column)

    def to_dict(self) -> dict[str, object]:
        error = self.error
        place = {"file": error.path, "line": error.line, "column": error.column}
        place |= {"end_line": self.end[0], "end_column": self.end[1]}
        return {"severity": self.severity} | place | {"cause": error.cause, "hint": error.hint}


@dataclass
class Checked:
    path: Path
    subject: Labeller | RuleSet | None
    """None if the rules do not load."""
    findings: list[Finding]
    salvaged: Labeller | RuleSet | None = None
    """The rules without their faulty declarations."""

    @property
    def has_main(self) -> bool:
        """Whether the rules can be run without naming a strategy."""
        return "main" in self.subject.names if isinstance(self.subject, RuleSet) else self.subject is not None


def check(
    paths: Iterable[PathLike],
    config: str = "ud",
    settings: Settings | None = None,
    corpus: Iterable[Block] = (),
    session: Session | None = None,
) -> list[Checked]:
    """Check rule files and folders. The names in `corpus` are known to all but a labelling pipeline.

    A file that another one includes is read as part of that one, but only its own faults are reported.
    """
    paths, session = list(paths), session or Session()
    files = files_in(paths, ".grs", session)
    if not files:
        raise RuleError("there are no .grs files", ", ".join(map(str, paths)))
    usage = cache(lambda: Usage.in_corpus(corpus, CONFIGS[config]))
    named, results = {file.resolve(): file for file in files}, []
    load = partial(load_partly, config=config, settings=settings, session=session)
    for file, top in entry_points(named.values(), session).items():
        if top.resolve() == file.resolve() or _stands_alone(file, top, session):
            results.append(check_loaded(file, load(file), None, usage))
        elif top.resolve() not in named:
            whole = load(top)
            if whole.errors and not _is_part(file, top, whole, session):
                results.append(check_loaded(file, load(file), None, usage))
            else:
                results.append(check_loaded(file, whole, files_reached(file, session), usage))
    seen: set[str] = set()
    distinct = []
    for result in results:
        distinct.append(replace(result, findings=[one for one in result.findings if str(one.error) not in seen]))
        seen.update(str(one.error) for one in result.findings)
    return distinct


def _stands_alone(file: Path, top: Path, session: Session) -> bool:
    """Say whether a file that `top` includes is a whole rule set of its own."""
    try:
        return (
            not names_lexicon(read_partly(top, session))
            and "main" in RuleSet(file, loader=Loader(session=session)).names
        )
    except RuleError:
        return False


def _is_part(file: Path, top: Path, whole: Loaded, session: Session) -> bool:
    """Say whether to check a file as part of a rule set that has errors: a pipeline, or one that the file breaks."""
    own = files_reached(file, session)
    return names_lexicon(read_partly(top, session)) or all(Path(error.path).resolve() in own for error in whole.errors)


def check_loaded(
    path: Path, loaded: Loaded, only: set[Path] | None = None, usage: Callable[[], Usage] = Usage
) -> Checked:
    """Check loaded rules: those in the files `only`, or else all that are not shipped ones which `path` adds to."""

    @cache
    def is_wanted(name: str) -> bool:
        file = Path(name).resolve()
        return file in only if only else path.resolve().is_relative_to(RULES) or not file.is_relative_to(RULES)

    findings = [Finding(error) for error in loaded.errors]
    if loaded.subject:
        try:
            findings += (one for one in _findings(loaded.subject, usage, is_wanted) if is_wanted(one.error.path))
        except RuleError as error:
            findings.append(Finding(error))
    distinct = {str(one.error): one for one in findings}.values()
    findings = sorted(distinct, key=lambda one: (one.error.path, one.error.line, one.error.column))
    return Checked(path, None if loaded.errors else loaded.subject, findings, loaded.subject)


def _findings(
    subject: Labeller | RuleSet, usage: Callable[[], Usage], is_wanted: Callable[[str], bool]
) -> list[Finding]:
    rules = subject.rules if isinstance(subject, Labeller) else subject
    own = [rule for name, rule in rules.rules.items() if is_wanted(rule.at.file.path) or rules.tree.changes.of(name)]
    faults = [*_unknown_strategies(rules), *_unreachable(rules), *_shadowed(rules, own)] if rules.tree.is_whole else []
    traps = [*_traps(rules, own), *_literal_bars(own), *_unused(rules), *_cases_never_reached(rules, own)]
    traps += doubtful_changes(rules)
    if isinstance(subject, Labeller):
        classes = [one for one in s.walk(rules.tree.lexicon) if isinstance(one, s.Class)]
        unread = {one.name for one in rules.tree.broken}
        classes = [one for one in classes if is_wanted(one.at.file.path) and unread.isdisjoint(one.names)]
        faults += misspelt_in_rules(rules, subject.lexicon, is_wanted=is_wanted)
        faults += misspelt_in_lexicon(classes, subject.lexicon)
        traps += _misspelt_claims(rules, subject.lexicon.definitions)
        traps += _events_set_late(rules)
        traps += doubtful_roles(classes, subject.lexicon)
        traps += unknown_rolesets(rules.tree.lexicon, subject.pipeline.propbank)
    else:
        traps += misspelt_in_rules(rules, None, usage(), is_wanted)
    findings = [*map(Finding, faults), *(Finding(trap, False) for trap in traps)]
    findings += (Finding(note, False, is_note=True) for note in notes_on_additions(rules))
    return findings + [finding for rule in own for finding in _contradictory(rule)]


def _strats(rules: RuleSet) -> Iterator[tuple[Package, s.Strat]]:
    members = rules.tree.root.walk()
    return ((package, one) for package, one in members if isinstance(one, s.Strat) and not one.is_stand_in)


def _unknown_strategies(rules: RuleSet) -> Iterator[Error]:
    for package, strat in _strats(rules):
        for part in strat.body.walk():
            try:
                if part.parts is None:
                    resolve(part, package)
            except RuleError as error:
                yield error
        try:
            rules.strategy(package.path_of(strat.name))
        except RuleError as error:
            yield error


def _unreachable(rules: RuleSet) -> Iterator[Error]:
    strategies = [package.path_of(strat.name) for package, strat in _strats(rules)]
    reached = rules.reachable(*strategies) if strategies else rules.rules
    for rule in rules.rules.values():
        package = rule.name.rpartition(".")[0]
        if rule.name not in reached:
            hint = f"name `{package or rule.name}` in a strategy; running a package does not run the packages inside it"
            yield rule.at.error(f"no strategy runs the rule `{rule.name}`", hint)
    if not strategies:
        for name, member in rules.tree.root.members.items():
            first = next((rule for rule in rules.rules.values() if rule.name.startswith(f"{name}.")), None)
            if isinstance(member, Package) and first and (hint := did_you_mean(name, STAGES)):
                yield first.at.error(f"the package `{name}` is not a stage, and no strategy runs it", hint)


def _shadowed(rules: RuleSet, own: list[Rule]) -> Iterator[Error]:
    first_with: dict[tuple[str, frozenset[object]], Rule] = {}
    packages = {rule.name.rpartition(".")[0] for rule in own}
    for rule in (one for one in reversed(rules.rules.values()) if one.name.rpartition(".")[0] in packages):
        package, request = rule.name.rpartition(".")[0], rule.syntax.request
        twin = first_with.setdefault((package, frozenset(map(s.essence, (*request.clauses, *request.filters)))), rule)
        if (
            twin is not rule
            and package
            and not rules.tree.cases_beside(rule.name)
            and not rule.tables
            and _ends_its_match(twin)
        ):
            yield rule.at.error(
                f"under Onf `{twin.name}` has the same pattern, is tried first, and always takes the match"
            )


def _cases_never_reached(rules: RuleSet, own: list[Rule]) -> Iterator[Error]:
    for cases in {rule.name.rpartition(".")[0]: rules.tree.cases_beside(rule.name) for rule in own}.values():
        for earlier, case in combinations(cases, 2):
            asked = [set(map(s.essence, chain(*one.request, *one.additions))) for one in (earlier, case)]
            if asked[0] <= asked[1] and (
                not earlier.request.filters or asked[0] == asked[1] or not case.request.clauses
            ):
                cause = f"the case `{case.name}` is never reached: `{earlier.name}` takes all its matches"
                yield case.at.error(cause, "put the more particular case first")


def _unused(rules: RuleSet) -> Iterator[Error]:
    """A declaration that is meant to add to another, and is misspelt, would be ignored in silence."""
    tree = rules.tree
    kinds: dict[str, Sequence[Shared]]
    kinds = {"set": tree.word_sets, "pattern": tree.patterns, "table": tree.tables}
    for kind, declarations in () if tree.broken or tree.faulty else kinds.items():
        used = {one.name for one in declarations if rules.shared.is_used(one)}
        for one in declarations:
            if one.name not in used:
                yield one.at.error(f"nothing uses the {kind} `{one.name}`", did_you_mean(one.name, used))


def _misspelt_claims(rules: RuleSet, definitions: Definitions) -> Iterator[Error]:
    """Rules can make types of their own, so only a name that is near a known one is doubted."""
    types = {name for name in definitions.propbank if name.islower()}
    for one in (one for one in rules.tree.lexicon if isinstance(one, s.Define) and one.kind == "claims"):
        for name in one.names:
            if name not in types and (hint := did_you_mean(name, types)):
                yield one.at.narrowed(name).error(f"no modifier has the type `{name}`", hint)


def _events_set_late(rules: RuleSet) -> Iterator[Error]:
    """Such a rule fires, and no noun becomes a predicate for it."""
    for rule in rules.extra_rules if rules.tree.root.find(_EARLY) else ():
        if "Event" in rule.features_set and VERB not in rule.features_set and not rule.name.startswith(_BEFORE_NOUNS):
            hint = "put the rule in: package arguments { package early { ... } }"
            yield rule.at.error(
                "this sets `Event` after the nouns have got their slots, so it makes no predicate", hint
            )


def _ends_its_match(rule: Rule) -> bool:
    """Whether the commands plainly undo the pattern, by removing an edge or setting a feature that it tests."""
    tested = {
        (owner, test.name) for clause in all_clauses(rule.syntax.request) for owner, test in feature_tests(clause)
    }
    return any(
        isinstance(command, s.DelNamedEdge) or (isinstance(command, s.SetFeature) and command.field in tested)
        for command in rule.syntax.commands
    )


def _contradictory(rule: Rule) -> Iterator[Finding]:
    request = rule.syntax.request
    written = [block for block in request.filters if block.origin == "block"]
    for block in (None, *written):
        clauses = [*request.clauses, *(block.clauses if block else ())]
        fatal = not (block and block.negated)
        effect = "so the rule never matches" if fatal else "so this `without` never blocks anything"
        for test, earlier in contradictions(clauses):
            if block is None or block.at.contains(test.at):
                yield Finding(test.at.error(f"`{test.at.text}` contradicts `{earlier.at.text}`, {effect}"), fatal)
        order = nx.DiGraph(
            [(c.left, c.right) for c in clauses if isinstance(c, s.Relation) and c.operator in ("<", "<<")]
        )
        if not nx.is_directed_acyclic_graph(order):
            yield Finding((block or rule).at.error(f"the order tests put a word before itself, {effect}"), fatal)
            return
    stated = set(map(s.essence, request.clauses))
    for block in written:
        if block.negated and not block.filters and stated.issuperset(map(s.essence, block.clauses)):
            yield Finding(block.at.error("this `without` only repeats the pattern, so the rule never matches"))


def _traps(rules: RuleSet, own: list[Rule]) -> Iterator[Error]:
    for package, strat in _strats(rules):
        for onf in (part for part in strat.body.walk() if part.name == "Onf" and part.parts):
            yield from _traps_under_onf(onf.parts[0] if onf.parts else onf, package, set())
    for rule in own:
        tests = (test for clause in all_clauses(rule.syntax.request) for _, test in feature_tests(clause))
        lexical = [(test, test.expected.owner) for test in tests if isinstance(test.expected, s.Field)]
        narrowed = {owner for test, owner in lexical if not test.negated}
        for test, owner in lexical:
            if owner in rule.tables and owner not in narrowed:
                cause = "`<>` holds as soon as one row of the lexicon differs"
                yield test.at.error(cause, "for `is not listed`, test with = inside `without`")


def _literal_bars(rules: list[Rule]) -> Iterator[Error]:
    for rule in rules:
        clauses, commands = all_clauses(rule.syntax.request), rule.syntax.commands
        tests = [test for clause in clauses for _, test in feature_tests(clause) if test.name != RAW_MISC]
        for regex in (
            *(test.expected for test in tests),
            *(one.test.regex for one in (*clauses, *commands) if isinstance(one, s.EdgeClause | s.Shift)),
            *(one.regex for one in commands if isinstance(one, s.JoinFeats)),
        ):
            if isinstance(regex, s.Regex) and regex.at.text.startswith("re") and has_literal_bar(regex.source):
                hint = r"write \| between alternatives and \( \) around them; for the character itself, write [|]"
                yield regex.at.error('in re"..." a bare `|` is an ordinary character', hint)


def _traps_under_onf(
    strategy: s.Strategy, package: Package, seen: set[s.Place], in_seq: bool = False
) -> Iterator[Error]:
    if strategy.parts is None:
        found = package.find(strategy.name)
        if found and isinstance(found[1], s.Strat) and found[1].at not in seen:
            yield from _traps_under_onf(found[1].body, found[0], seen | {found[1].at}, in_seq)
    elif strategy.name == "If":
        yield strategy.at.error("under Onf the branches of If are swapped, as in Grew", "put the If outside the Onf")
    elif strategy.name in ("Try", "Iter", "Onf") and in_seq:
        yield strategy.at.error(_ONE_STEP.format(strategy.name), "use Alt to go on while any part has a step")
    for part in strategy.parts or ():
        yield from _traps_under_onf(part, package, seen, in_seq or strategy.name == "Seq")
