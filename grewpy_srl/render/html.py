"""Traces as one self-contained page."""

from __future__ import annotations

from collections.abc import Iterable

from grewpy_srl.engine import RuleSet
from grewpy_srl.render.pages import filled_page
from grewpy_srl.render.terminal import short_path
from grewpy_srl.workbench.quoting import rule_text
from grewpy_srl.workbench.trace import Trace


def trace_page(traces: Iterable[Trace], rules: RuleSet) -> str:
    data, fired = [trace.to_dict() for trace in traces], set[str]()
    for trace in data:
        steps = [step for part in (trace, *trace["questions"]) for step in part["steps"]]
        fired.update(step["rule"] for step in steps if step["file"])
        for located in (*steps, *trace["edits"], *(frame for verb in trace["verbs"] for frame in verb["frames"])):
            located["file"] = located["file"] and short_path(located["file"])
    texts = [(name, rule_text(rules, name)) for name in sorted(fired)]
    return filled_page("trace", {"traces": data, "rules": texts}, ["diagram", "trace"], ["diagram"])
