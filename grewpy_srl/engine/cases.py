"""One search for all the cases of a rule: it finds each match of the shared blocks once, and offers it to each."""

from __future__ import annotations

from collections.abc import Mapping

from grewpy_srl.engine.code import Code, Program
from grewpy_srl.engine.conditions import Conditions
from grewpy_srl.engine.pattern import binding_of, search_program, unless_too_many
from grewpy_srl.engine.plan import Planner, has_anchor
from grewpy_srl.graph import Config
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope
from grewpy_srl.language.renaming import APART
from grewpy_srl.language.tables import Table


def pays_to_join(rule: s.Rule, tables: Mapping[str, Table]) -> bool:
    """Where only the cases have anything that a search can start from, each is quicker alone."""
    shared = rule.request.clauses
    scope = Scope(tables_of_cases(tables)).extended(shared)
    return has_anchor(shared, scope) or not all(case.request.clauses for case in rule.cases)


def tables_of_cases(tables: Mapping[str, Table]) -> dict[str, Table]:
    """Given the tables of a last case, return those of all the cases, under the names that their own blocks use."""
    split = ((name.split(APART), table) for name, table in tables.items())
    return {APART.join(parts[start:]): table for parts, table in split for start in range(len(parts))}


def search_of_cases(rule: s.Rule, config: Config, tables: Mapping[str, Table]) -> Program:
    """Compile a function that returns each match after its case's rank, or True if there are too many to list.

    The last case has the rank 0, so the greatest pair is the step to take first.
    """
    shared, code, guard = rule.request, Code(), unless_too_many()
    conditions = Conditions(code, config, Scope(tables).extended(shared.clauses))
    planner = Planner(conditions, shared.clauses, shared.filters)
    lines: list[str] = []
    for rank, case in zip(reversed(range(len(rule.cases))), rule.cases, strict=True):
        own = case.request
        inside, binds = conditions.inside(own.clauses), bool(own.clauses and case.commands)
        taking = Planner(inside, own.clauses, own.filters, repeats=not binds)
        keep = f"found.append(({rank}, {binding_of(inside, shared.clauses + own.clauses)}))"
        if binds:
            call = code.define([*taking.given, "found"], taking.lines([keep, guard], ["found"]))
            takes, keep = f"len(found) < ({call}, len(found))[1]", guard
        else:
            takes = taking.exists()
        lines += [f"{'elif' if lines else 'if'} {takes}:", " " + (keep if case.commands else "pass")]
    return search_program(planner, lines, guard)
