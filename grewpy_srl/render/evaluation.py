"""The tables of `evaluate` and `uniformity`."""

from __future__ import annotations

from typing import Any

from grewpy_srl.render.terminal import PLACE, View, indented, table, text

_SHOWN = 12
_MEASURES = {"paper": "the paper's measure", "roles": "one role, by head word", "arguments": "arguments found"}
_SHORT = {"error_rate": "ER", "instances": "#I", "uniformity": "U", "labeller_error": "our error"}


def scores_view(report: dict[str, Any]) -> View:
    yield text(f"{report['corpus']}, {report['argument_source']} arguments", style="bold")
    coverage = dict(report["coverage"])
    yield from table("", ["coverage", f"{coverage.pop('percent')}%"], coverage.items())
    rows = (
        [name, *(report[key].get(part) for part in ("precision", "recall", "f1", "accuracy")), _interval(report[key])]
        for key, name in _MEASURES.items()
    )
    yield from table("", ["measure", "precision", "recall", "F1", "accuracy", "F1, 95% interval"], rows)
    for name in ("role", "frame", "construction"):
        groups = list(report[f"by_{name}"].items())[:_SHOWN]
        yield from table(
            f"By {name}", [name, "precision", "recall", "F1", "gold"], ([key, *row.values()] for key, row in groups)
        )
    yield from table(
        "By source", ["source", "precision", "guessed"], ([k, *r.values()] for k, r in report["by_source"].items())
    )
    roles = confusion_roles(report["confusion"], 8)
    rows = ([gold, *(report["confusion"].get(gold, {}).get(role, 0) for role in roles)] for gold in roles)
    yield from table("Confusion: gold role down, ours across", ["", *(role[:6] for role in roles)], rows)
    if "comparison" in report:
        rows = (
            [_MEASURES[key], one["f1"], one["difference"], f"{one['p']:g}"] for key, one in report["comparison"].items()
        )
        yield from table(f"Against {report['against']}", ["measure", "its F1", "our lead", "p"], rows)
    if "table2" in report:
        yield from experiments_view(report)
    yield text(f"{len(report['errors'])} errors; --errors FILE writes their sentences for `trace`.", style=PLACE)


def confusion_roles(confusion: dict[str, dict[str, int]], count: int) -> list[str]:
    return sorted(confusion, key=lambda role: -sum(confusion[role].values()))[:count]


def _interval(row: dict[str, Any]) -> str:
    return "{:.2f} to {:.2f}".format(*row["interval"]) if row["interval"] else "-"


def experiments_view(report: dict[str, Any]) -> View:
    scores = ["F1", "accuracy", "one-role F1"]
    yield from table(
        "Table 2, and our further stages", ["arguments", "step", *scores], (r.values() for r in report["table2"])
    )
    header = ["model", "precision", "coverage", "ambiguous slots"]
    yield from table("Table 3: each model alone", header, (row.values() for row in report["table3"]))
    yield from table(
        "Figure 2: the learning curve", ["% of the text", *scores], (r.values() for r in report["learning_curve"])
    )


def uniformity_view(report: dict[str, Any], rules: bool = False) -> View:
    columns = (
        "frame",
        "instances",
        "verbs",
        "uniformity",
        "error_rate",
        "standard_error",
        "majority_baseline",
        "random_baseline",
    )
    rows = [[frame[name] for name in columns] for frame in report["frames"]]
    rows.append(["all, by instances", *(report["overall"].get(name) for name in columns[1:])])
    yield from table("", ["frame", "#I", "verbs", "U", "ER", "±", "majority", "random"], rows)
    for frame in report["frames"] if rules else ():
        yield text(frame["frame"], style="bold")
        yield indented(text("\n".join(frame["rules"]), "\n"))
    by_size: dict[int, dict[str, str]] = {}
    for one in report["correlations"]:
        value = "-" if one["tau"] is None else f"{one['tau']:+.2f} (p={one['p']:.2g})"
        by_size.setdefault(one["more_than"], {})[f"τ({', '.join(_SHORT[name] for name in one['pair'])})"] = value
    lines = ([f">{size}" if size else "all", *row.values()] for size, row in by_size.items())
    yield from table("Kendall's τ, one-tailed", ["#I", *by_size[0]], lines)
    if study := report.get("clustering"):
        title = f"Predicting a verb that was left out ({study['verbs']} verbs, {study['instances']} sentences)"
        lines = (
            [name, r["error_rate"], r["better"], r["worse"], f"{r['p'] or '-'}"]
            for name, r in study["predictors"].items()
        )
        yield from table(title, ["from", "error", "verbs better", "verbs worse", "p"], lines)
