"""Traces as one self-contained page."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path

from grewpy_srl.engine import RuleSet
from grewpy_srl.render.terminal import short_path
from grewpy_srl.workbench.quoting import rule_text
from grewpy_srl.workbench.trace import Trace

_ASSETS = Path(__file__).with_name("page")


def trace_page(traces: Iterable[Trace], rules: RuleSet) -> str:
    data, fired = [trace.to_dict() for trace in traces], set[str]()
    for trace in data:
        steps = [step for part in (trace, *trace["questions"]) for step in part["steps"]]
        fired.update(step["rule"] for step in steps if step["file"])
        for located in (*steps, *(frame for verb in trace["verbs"] for frame in verb["frames"])):
            located["file"] = located["file"] and short_path(located["file"])
    page, style, *scripts = (
        (_ASSETS / name).read_text(encoding="utf-8") for name in ("trace.html", "trace.css", "diagram.js", "trace.js")
    )
    texts = [(name, rule_text(rules, name)) for name in sorted(fired)]
    # With no `<` in it, the data cannot end its element; the script only ever shows it as text.
    payload = json.dumps({"traces": data, "rules": texts}).replace("<", "\\u003c")
    return page.replace("/* style */", style).replace("/* script */", "\n".join(scripts)).replace("/* data */", payload)
