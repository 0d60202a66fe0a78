"""Faults that can be seen in rule files without a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import networkx as nx

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.engine import Rule, RuleSet
from grewpy_srl.errors import Error, RuleError, did_you_mean
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.labelling.vocabulary import STAGES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import all_clauses, contradictions, feature_tests
from grewpy_srl.language.tree import Package
from grewpy_srl.resources import RULES
from grewpy_srl.workbench.project import entry_points, files_in, load
from grewpy_srl.workbench.spelling import doubtful_roles, misspelt_in_lexicon, misspelt_in_rules

_ONE_STEP = "under Onf, {} means one step of its argument, and fails when there is none"


@dataclass
class Finding:
    error: Error
    is_fault: bool = True
    """If not, it is a trap: the rule may well be meant as it is."""

    def to_dict(self) -> dict[str, object]:
        error, severity = self.error, "error" if self.is_fault else "warning"
        place = {"file": error.path, "line": error.line, "column": error.column}
        return {"severity": severity} | place | {"cause": error.cause, "hint": error.hint}


@dataclass
class Checked:
    path: Path
    subject: Labeller | RuleSet | None
    findings: list[Finding]


def check(paths: Iterable[PathLike], config: str = "ud", settings: Settings | None = None) -> list[Checked]:
    """Check rule files and folders. A file that another one includes is checked as part of that one."""
    paths = list(paths)
    files = files_in(paths, ".grs")
    if not files:
        raise RuleError("there are no .grs files", ", ".join(map(str, paths)))
    results = []
    for top in {path.resolve(): path for path in entry_points(files).values()}.values():
        try:
            subject = load(top, config, settings)
            results.append(Checked(top, subject, _findings(subject, top)))
        except RuleError as error:
            results.append(Checked(top, None, [Finding(error)]))
    return results


def _findings(subject: Labeller | RuleSet, top: Path) -> list[Finding]:
    rules = subject.rules if isinstance(subject, Labeller) else subject
    lexicon = subject.lexicon if isinstance(subject, Labeller) else None
    faults = [*_unknown_strategies(rules), *_unreachable(rules), *misspelt_in_rules(rules, lexicon)]
    faults += misspelt_in_lexicon(rules, lexicon) if lexicon else ()
    traps = [*_traps(rules), *(doubtful_roles(rules, lexicon) if lexicon else ())]
    findings = [*map(Finding, faults), *(Finding(trap, False) for trap in traps)]
    findings += [finding for rule in rules.rules.values() for finding in _contradictory(rule)]
    if not top.resolve().is_relative_to(RULES):
        findings = [one for one in findings if not Path(one.error.path).resolve().is_relative_to(RULES)]
    distinct = {str(one.error): one for one in findings}.values()
    return sorted(distinct, key=lambda one: (one.error.path, one.error.line, one.error.column))


def _strats(rules: RuleSet) -> Iterator[tuple[Package, s.Strat]]:
    return ((package, member) for package, member in rules.tree.root.walk() if isinstance(member, s.Strat))


def _unknown_strategies(rules: RuleSet) -> Iterator[Error]:
    for package, strat in _strats(rules):
        try:
            for part in strat.body.walk():
                if part.parts is None:
                    rules.resolve(part, package)
            rules.strategy(package.path_of(strat.name))
        except RuleError as error:
            yield error


def _unreachable(rules: RuleSet) -> Iterator[Error]:
    strategies = [package.path_of(strat.name) for package, strat in _strats(rules)]
    reached = rules.reachable(*strategies) if strategies else rules.rules
    first_with: dict[tuple[str, ...], Rule] = {}
    for rule in reversed(rules.rules.values()):
        package = rule.name.rpartition(".")[0]
        if rule.name not in reached:
            hint = f"name `{package or rule.name}` in a strategy; running a package does not run the packages inside it"
            yield rule.at.error(f"no strategy runs the rule `{rule.name}`", hint)
        request = rule.syntax.request
        texts = ("".join(one.at.text.split()) for one in (*request.clauses, *request.filters))
        twin = first_with.setdefault((package, *sorted(texts)), rule)
        if twin is not rule and package and not rule.tables and _ends_its_match(twin):
            yield rule.at.error(
                f"under Onf `{twin.name}` has the same pattern, is tried first, and always takes the match"
            )
    if not strategies:
        for name, member in rules.tree.root.members.items():
            first = next((rule for rule in rules.rules.values() if rule.name.startswith(f"{name}.")), None)
            if isinstance(member, Package) and first and (hint := did_you_mean(name, STAGES)):
                yield first.at.error(f"the package `{name}` is not a stage, and no strategy runs it", hint)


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
    for block in (None, *request.filters):
        clauses = [*request.clauses, *(block.clauses if block else ())]
        fatal = not (block and block.negated)
        effect = "so the rule never matches" if fatal else "so this `without` never blocks anything"
        for test, earlier in contradictions(clauses):
            if block is None or test.at.start > block.at.start:
                yield Finding(test.at.error(f"`{test.at.text}` contradicts `{earlier.at.text}`, {effect}"), fatal)
        order = nx.DiGraph(
            [(c.left, c.right) for c in clauses if isinstance(c, s.Relation) and c.operator in ("<", "<<")]
        )
        if not nx.is_directed_acyclic_graph(order):
            yield Finding((block or rule).at.error(f"the order tests put a word before itself, {effect}"), fatal)
            return
    stated = {"".join(clause.at.text.split()) for clause in request.clauses}
    for block in request.filters:
        if block.negated and all("".join(clause.at.text.split()) in stated for clause in block.clauses):
            yield Finding(block.at.error("this `without` only repeats the pattern, so the rule never matches"))


def _traps(rules: RuleSet) -> Iterator[Error]:
    for package, strat in _strats(rules):
        for onf in (part for part in strat.body.walk() if part.name == "Onf" and part.parts):
            yield from _traps_under_onf(onf.parts[0] if onf.parts else onf, package, set())
    for rule in rules.rules.values():
        tests = (test for clause in all_clauses(rule.syntax.request) for _, test in feature_tests(clause))
        lexical = [(test, test.expected.owner) for test in tests if isinstance(test.expected, s.Field)]
        narrowed = {owner for test, owner in lexical if not test.negated}
        for test, owner in lexical:
            if owner in rule.tables and owner not in narrowed:
                cause = "`<>` holds as soon as one row of the lexicon differs"
                yield test.at.error(cause, "for `is not listed`, test with = inside `without`")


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
