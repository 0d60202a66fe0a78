"""Traces as one self-contained page."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path

from grewpy_srl.render.terminal import short_path
from grewpy_srl.workbench.trace import Trace

_ASSETS = Path(__file__).with_name("page")


def trace_page(traces: Iterable[Trace]) -> str:
    data = [trace.to_dict() for trace in traces]
    for trace in data:
        for located in (*trace["steps"], *(frame for verb in trace["verbs"] for frame in verb["frames"])):
            located["file"] = located["file"] and short_path(located["file"])
    page, style, script = (
        (_ASSETS / f"trace.{ending}").read_text(encoding="utf-8") for ending in ("html", "css", "js")
    )
    # With no `<` in it, the data cannot end its element; the script only ever shows it as text.
    payload = json.dumps(data).replace("<", "\\u003c")
    return page.replace("/* style */", style).replace("/* script */", script).replace("/* data */", payload)
