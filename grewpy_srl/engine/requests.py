"""A request that stands outside any rule, and may still use what the rules of a rule set share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grewpy_srl.language import syntax as s
from grewpy_srl.language.faults import raise_all
from grewpy_srl.language.names import Scope, check_request

if TYPE_CHECKING:
    from grewpy_srl.engine.ruleset import RuleSet


def checked(request: s.Request, at: s.Place, rules: RuleSet | None) -> tuple[s.Request, Scope]:
    """Return a request with its sets and named patterns spelled out, and its scope. Refuse a faulty one."""
    if rules is None:
        return request, check_request(request, {})
    shared, known = rules.shared, len(rules.shared.errors)
    spelled = shared.rules(at.text, s.Rule(at, "request", request, ()))
    errors, shared.errors[known:] = shared.errors[known:], []
    raise_all(errors)
    assert spelled
    return spelled[0].request, check_request(spelled[0].request, rules.loader.tables(spelled[0].lexicons))
