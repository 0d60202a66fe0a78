"""A report's counts on a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from grewpy_srl.render.terminal import PLACE, View, table, text
from grewpy_srl.report.report import Report

_SHOWN = 200


def counts_view(report: Report, by: Sequence[str]) -> View:
    counts = report.counts(*by)
    if counts:
        yield from table("", report.count_columns(*by), (row.values() for row in counts[:_SHOWN]))
    else:
        yield text("No rows.")
    if len(counts) > _SHOWN:
        yield text(f"These are the first {_SHOWN} of {len(counts):,} lines. -o FILE writes them all.", style=PLACE)
