"""What `amend rule`, `replace rule` and `remove rule` make of a rule, or of one of its cases, as it is written."""

from __future__ import annotations

from grewpy_srl.language import syntax as s

ELSE = "else"


def changed_rule(rule: s.Rule, change: s.RuleChange) -> s.Rule | None:
    """Return what is left of a rule after a change."""
    if change.kind != "amend" or not (body := change.body):
        return change.body and change.body._replace(name=rule.name)
    rule = rule._replace(lexicons=rule.lexicons + body.lexicons)
    if body.cases:
        if not rule.cases:
            rule = rule._replace(commands=(), cases=(s.Rule(rule.at, ELSE, s.Request(()), rule.commands),))
        for case in body.cases:
            if any(case.name == other.name for other in rule.cases):
                name = f"{change.name}.{case.name}"
                hint = f"to change it, write `amend rule {name}` or `replace rule {name}`"
                raise case.at.error(f"`{change.name}` already has the case `{case.name}`", hint)
        # An exception must come before the rule, or it would never be reached.
        rule = rule._replace(cases=tuple(sorted((*body.cases, *rule.cases), key=lambda case: case.name == ELSE)))
    return _amended(rule, body)


def changed_case(rule: s.Rule, name: str, change: s.RuleChange) -> s.Rule | None:
    """Return what is left of a rule after a change to one of its cases."""
    if not (body := change.body):
        cases = tuple(case for case in rule.cases if case.name != name)
        return rule._replace(cases=cases) if cases else None
    if body.cases:
        hint = f"add it to the whole rule: amend rule {change.name.rpartition('.')[0] or rule.name} {{ case ... }}"
        raise body.cases[0].at.error(f"`{change.name}` is a case, and cannot have cases of its own", hint)
    own = body._replace(name=name, lexicons=())
    cases = tuple(
        case if case.name != name else _amended(case, own) if change.kind == "amend" else own for case in rule.cases
    )
    return rule._replace(cases=cases, lexicons=rule.lexicons + body.lexicons)


def _amended(rule: s.Rule, body: s.Rule) -> s.Rule:
    return rule._replace(commands=rule.commands + body.commands, additions=(*rule.additions, body.request))
