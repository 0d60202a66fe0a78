"""Patterns to matchers, commands, strategies, and the record of what a run did."""

from grewpy_srl.engine.query import Match, Query
from grewpy_srl.engine.rule import Rule
from grewpy_srl.engine.ruleset import RuleSet
from grewpy_srl.engine.run import Run, Step

__all__ = ["Match", "Query", "Rule", "RuleSet", "Run", "Step"]
