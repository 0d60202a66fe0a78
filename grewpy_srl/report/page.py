"""The data of the page: a list for each column, in which each distinct value is written once."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable
from typing import Any

from grewpy_srl.language.loader import Loader
from grewpy_srl.lexicon.wordnet import WordNetTables
from grewpy_srl.report.events import CATEGORIES, PHRASES, STATUSES
from grewpy_srl.report.periods import month_of
from grewpy_srl.report.report import Report
from grewpy_srl.resources import RULES

# What the page shows of a row, or needs in order to find its phrases in the sentence.
_CELLS = ("sentence", "doc", "predicate_id", "cue", "modality", "time", "doer_head", "undergoer_head")


def page_data(report: Report) -> dict[str, Any]:
    rows, calendar, actors = report.rows, report.calendar, dict[str, int]()
    columns = {name: _coded(row.cell(name) for row in rows) for name in (*_CELLS, *PHRASES.values())}
    columns |= {name: _coded(getattr(row, name) for row in rows) for name in ("predicate", "status", "category")}
    roles = {role: _coded(getattr(row, role) for row in rows) for role in PHRASES}
    for coded in roles.values():
        coded["values"] = [[actors.setdefault(name, len(actors)) for name in names] for names in coded["values"]]
    dates = {
        whose: _coded(calendar.read(row, column) for row in rows)
        for whose, column in (("event", "date"), ("document", calendar.column))
    }
    for coded in dates.values():
        coded["months"] = list(map(month_of, coded["values"]))
    kept = {key: name for key, name in report.columns.kept.items() if key != calendar.column}
    return {
        "files": list(dict.fromkeys(os.path.basename(header.path) for header in report.headers)),
        "chosen": report.chosen,
        "eventsOnly": report.counts_events_only,
        "basis": calendar.basis,
        "statuses": STATUSES,
        "categories": [name for name in CATEGORIES if name in columns["category"]["values"]],
        "actors": list(actors),
        "roles": roles,
        "dates": dates,
        "columns": columns,
        "kept": [{"name": name, **_coded(row.cell(key) for row in rows)} for key, name in kept.items()],
        "forms": _irregular_forms(columns["predicate"]["values"]),
    }


def _coded(values: Iterable[Hashable]) -> dict[str, list[Any]]:
    numbers: dict[Hashable, int] = {}
    codes = [numbers.setdefault(value, len(numbers)) for value in values]
    return {"values": list(numbers), "codes": codes}


def _irregular_forms(predicates: Iterable[str]) -> list[tuple[str, str]]:
    """The table has a predicate's lemma, and the page must find "bought" for `buy`."""
    verbs = {predicate.partition(" ")[0] for predicate in predicates}
    forms = WordNetTables(Loader(), RULES / "wordnet").verb_forms
    return [(form, verb) for form, verb in forms.items() if verb in verbs]
