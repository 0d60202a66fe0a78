"""Faults that can be seen in rule files without a corpus."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import networkx as nx

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.engine import Rule, RuleSet
from grewpy_srl.errors import Error, RuleError, did_you_mean
from grewpy_srl.graph import CONFIGS, Block
from grewpy_srl.graph.features import RAW_MISC
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.labelling.vocabulary import STAGES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import all_clauses, contradictions, feature_tests
from grewpy_srl.language.regex import has_literal_bar
from grewpy_srl.language.tree import Package
from grewpy_srl.resources import RULES
from grewpy_srl.workbench.project import entry_points, files_in, files_reached, load, names_lexicon, read_tree
from grewpy_srl.workbench.spelling import doubtful_roles, misspelt_in_lexicon, misspelt_in_rules
from grewpy_srl.workbench.usage import Usage

_ONE_STEP = "under Onf, {} means one step of its argument, and fails when there is none"


@dataclass
class Finding:
    error: Error
    is_fault: bool = True
    """If not, it is a trap or a guess: the rule may well be meant as it is."""

    def to_dict(self) -> dict[str, object]:
        error, severity = self.error, "error" if self.is_fault else "warning"
        place = {"file": error.path, "line": error.line, "column": error.column}
        return {"severity": severity} | place | {"cause": error.cause, "hint": error.hint}


@dataclass
class Checked:
    path: Path
    subject: Labeller | RuleSet | None
    findings: list[Finding]

    @property
    def has_main(self) -> bool:
        """Whether the rules can be run without naming a strategy."""
        return "main" in self.subject.names if isinstance(self.subject, RuleSet) else self.subject is not None


def check(
    paths: Iterable[PathLike], config: str = "ud", settings: Settings | None = None, corpus: Iterable[Block] = ()
) -> list[Checked]:
    """Check rule files and folders. The names in `corpus` are known to all but a labelling pipeline.

    A file that another one includes is read as part of that one, but only its own faults are reported.
    """
    paths = list(paths)
    files = files_in(paths, ".grs")
    if not files:
        raise RuleError("there are no .grs files", ", ".join(map(str, paths)))
    usage = cache(lambda: Usage.in_corpus(corpus, CONFIGS[config]))
    checked = cache(lambda top: _checked(top, config, settings, usage))
    named, results = {file.resolve(): file for file in files}, []
    entries = entry_points(named.values())
    for file, top in entries.items():
        if top.resolve() == file.resolve() or _stands_alone(file, top):
            results.append(checked(file))
        elif top.resolve() not in named:
            whole, own = checked(top), files_reached(file)
            if whole.subject:
                findings = [one for one in whole.findings if Path(one.error.path).resolve() in own]
                results.append(Checked(file, whole.subject, findings))
            else:
                results.append(whole if names_lexicon(read_tree(top)) else checked(file))
    seen: set[str] = set()
    distinct = []
    for result in {id(one): one for one in results}.values():
        distinct.append(replace(result, findings=[one for one in result.findings if str(one.error) not in seen]))
        seen.update(str(one.error) for one in result.findings)
    return distinct


def _stands_alone(file: Path, top: Path) -> bool:
    """Say whether a file that `top` includes is a whole rule set of its own."""
    try:
        return not names_lexicon(read_tree(top)) and "main" in RuleSet(file).names
    except RuleError:
        return False


def _checked(top: Path, config: str, settings: Settings | None, usage: Callable[[], Usage]) -> Checked:
    try:
        subject = load(top, config, settings)
        return Checked(top, subject, _findings(subject, top, usage))
    except RuleError as error:
        return Checked(top, None, [Finding(error)])


def _findings(subject: Labeller | RuleSet, top: Path, usage: Callable[[], Usage]) -> list[Finding]:
    rules = subject.rules if isinstance(subject, Labeller) else subject
    faults = [*_unknown_strategies(rules), *_unreachable(rules)]
    traps = [*_traps(rules), *_literal_bars(rules)]
    if isinstance(subject, Labeller):
        faults += [*misspelt_in_rules(rules, subject.lexicon), *misspelt_in_lexicon(rules, subject.lexicon)]
        traps += doubtful_roles(rules, subject.lexicon)
    else:
        traps += misspelt_in_rules(rules, None, usage())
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


def _literal_bars(rules: RuleSet) -> Iterator[Error]:
    for rule in rules.rules.values():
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
