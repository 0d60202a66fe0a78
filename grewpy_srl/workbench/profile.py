"""How often each rule fires on a corpus, how long it takes, and whether the order of rules matters there."""

from __future__ import annotations

import copy
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from grewpy_srl.corpus.inputs import documents_in
from grewpy_srl.engine import RuleSet, Run
from grewpy_srl.errors import RewriteError
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.workbench.history import histories, restart, start
from grewpy_srl.workbench.trace import Tracer


@dataclass
class RuleUse:
    """How often one rule fired, in how many sentences, and the time that it took."""

    rule: str
    place: str
    fired: int = 0
    sentences: int = 0
    seconds: float = 0.0


@dataclass
class Profile:
    """What the rules did on a corpus, with the slowest first."""

    sentences: int = 0
    rules: list[RuleUse] = field(default_factory=list)
    order_matters: list[str] = field(default_factory=list)
    """The sentences whose result changes when each package's rules are tried in the opposite order."""


def profile(subject: Labeller | RuleSet, corpus: Iterable[Any], strategy: str = "main") -> Profile:
    """Run a strategy on a corpus, and the sieves on the questions that it raises, and time each rule."""
    rules = Tracer(subject).rules
    timed, backward = copy.deepcopy(rules), copy.deepcopy(rules)
    backward.reverse_order()
    uses = {name: RuleUse(name, str(rule.at)) for name, rule in timed.rules.items()}
    for name, rule in timed.rules.items():
        for part in ("search", "holds", "perform", "add_matches_since"):
            setattr(rule, part, _timed(getattr(rule, part), [uses[name]]))
        if rule.cases:
            rule.search_cases = _timed(rule.search_cases, [uses[case] for case in rule.cases if case in uses])
    result = Profile()
    for history in (one for document in documents_in(corpus) for one in histories(subject, document)):
        result.sentences += 1
        starts = [(partial(start, subject, history.block), strategy)]
        starts += [(partial(restart, one), one.strategy) for one in history.questions if strategy == "main"]
        fired, order_matters = Counter[str](), False
        for fresh, own in starts:
            next(timed.resume(run := fresh(), own), None)
            fired.update(step.rule.name for step in run.steps)
            order_matters |= not _same_result(backward, fresh(), run, own)
        for name, count in fired.items():
            uses[name].fired += count
            uses[name].sentences += 1
        if order_matters:
            result.order_matters.append(history.block.sent_id)
    result.rules = sorted(uses.values(), key=lambda use: (-use.seconds, use.rule))
    return result


def _same_result(rules: RuleSet, run: Run, expected: Run, strategy: str) -> bool:
    try:
        return any(_facts(one) == _facts(expected) for one in rules.resume(run, strategy)) or not expected.steps
    except RewriteError:
        return False


def _facts(run: Run) -> object:
    return run.graph.features, run.graph.by_label, run.graph.word_order


def _timed(function: Callable[..., Any], uses: list[RuleUse]) -> Callable[..., Any]:
    """The cases of a rule are searched together, and share that time."""

    def timed(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        share = (time.perf_counter() - start) / len(uses)
        for use in uses:
            use.seconds += share
        return result

    return timed
