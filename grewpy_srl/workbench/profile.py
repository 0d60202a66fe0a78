"""How often each rule fires on a corpus, how long it takes, and whether the order of rules matters there."""

from __future__ import annotations

import copy
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from grewpy_srl.engine import RuleSet, Run
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Block
from grewpy_srl.labelling.labeller import Labeller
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


def profile(subject: Labeller | RuleSet, corpus: Iterable[Block], strategy: str = "main") -> Profile:
    """Run a strategy on a corpus, and time each rule."""
    tracer = Tracer(subject)
    timed, backward = copy.deepcopy(tracer.rules), copy.deepcopy(tracer.rules)
    backward.reverse_order()
    uses = {name: RuleUse(name, str(rule.at)) for name, rule in timed.rules.items()}
    for name, rule in timed.rules.items():
        pattern = rule.pattern
        for owner, part in (
            (rule, "perform"),
            (rule, "add_matches_since"),
            (pattern, "search_if_few"),
            (pattern, "holds"),
        ):
            setattr(owner, part, _timed(getattr(owner, part), uses[name]))
    result = Profile()
    for block in (block for block in corpus if block.number):
        result.sentences += 1
        run, other = tracer.start(block), tracer.start(block)
        next(timed.resume(run, strategy), None)
        for name, count in Counter(step.rule.name for step in run.steps).items():
            uses[name].fired += count
            uses[name].sentences += 1
        if not _same_result(backward, other, run, strategy):
            result.order_matters.append(block.sent_id)
    result.rules = sorted(uses.values(), key=lambda use: (-use.seconds, use.rule))
    return result


def _same_result(rules: RuleSet, run: Run, expected: Run, strategy: str) -> bool:
    try:
        return any(_facts(one) == _facts(expected) for one in rules.resume(run, strategy)) or not expected.steps
    except RewriteError:
        return False


def _facts(run: Run) -> object:
    return run.graph.features, run.graph.by_label, run.graph.word_order


def _timed(function: Callable[..., Any], use: RuleUse) -> Callable[..., Any]:
    def timed(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        use.seconds += time.perf_counter() - start
        return result

    return timed
