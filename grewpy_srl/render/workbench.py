"""The views of `check`, `test`, `diff`, `lexicon show` and `data list`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from grewpy_srl.render.lexer import highlighted
from grewpy_srl.render.terminal import (
    BAD,
    GOOD,
    NOTE,
    PLACE,
    ROLE,
    VERB,
    View,
    grid,
    indented,
    sentence_id,
    short_path,
    table,
    text,
)
from grewpy_srl.workbench.changes import Change, Diff, Group
from grewpy_srl.workbench.check import Checked, Finding
from grewpy_srl.workbench.profile import Profile
from grewpy_srl.workbench.samples import Outcome
from grewpy_srl.workbench.watch import Report

_VERDICTS = {"right": GOOD, "wrong": BAD, "still wrong": NOTE}
_SEVERITIES = {"error": BAD, "warning": NOTE, "note": PLACE}
# The titles that `_title` cannot make from the name of a kind.
_TITLES = {
    "gained": "Roles gained",
    "lost": "Roles lost",
    "changed": "Roles changed",
    "according_to": "Sources changed (according_to)",
    "source": "Grounds for a role changed (source)",
    "negated": "Negation changed",
    "category": "Categories changed",
    "modality": "Modalities changed",
    "gapped": "Gapping changed",
    "order changed": "Order changed",
}
_EVENTS = ("gained", "lost", "changed", "relabelled", "reattached")


def check_view(results: Sequence[Checked]) -> View:
    findings = [finding for result in results for finding in result.findings]
    yield from map(_finding, findings)
    counts = Counter(finding.severity for finding in findings)
    names = ", ".join(short_path(str(result.path)) for result in results)
    yield text(
        f"{names}: {counts['error']} error(s), {counts['warning']} warning(s)", style=BAD if counts["error"] else GOOD
    )


def _finding(finding: Finding) -> Text:
    line = text((f"{finding.severity}: ", _SEVERITIES[finding.severity]), str(finding.error))
    line.no_wrap = True  # the caret must stay under its column
    return line


def watch_view(report: Report, with_files: bool = False) -> View:
    yield text(f"── {report.time:%H:%M:%S} ──", style="bold")
    yield from map(_finding, report.findings)
    yield from samples_view(report.outcomes) if report.outcomes else ()
    if report.changes is None:
        yield text("Not compared: mend the errors first.", style=BAD)
    else:
        yield text("Against the old rules:" if report.is_first else "Since the last save that ran:", style=PLACE)
        yield from diff_view(report.changes, with_files)
    yield text("Waiting for a save; Ctrl-C ends.\n", style=PLACE)


def profile_view(profile: Profile) -> View:
    rows = ([use.rule, use.fired, use.sentences, 1000 * use.seconds] for use in profile.rules if use.fired)
    yield from table(f"Rules on {profile.sentences} sentence(s)", ["rule", "fired", "sentences", "ms"], rows)
    idle = [[use.rule, 1000 * use.seconds] for use in profile.rules if not use.fired]
    yield from table("Never fired", ["rule", "ms"], idle) if idle else ()
    if profile.order_matters:
        count, examples = len(profile.order_matters), ", ".join(profile.order_matters[:3])
        cause = f"{count} sentence(s) come out differently if the rules of a package are tried in the opposite order"
        yield text(("warning: ", NOTE), f"{cause} (Onf tries the last rule first), such as {examples}")


def samples_view(outcomes: Sequence[Outcome]) -> View:
    failed = [outcome for outcome in outcomes if outcome.failures]
    for outcome in failed:
        for failure in outcome.failures:
            yield text(
                (f"{failure.kind}: ", BAD), (outcome.sample.text, "bold"), "  ", (short_path(str(failure.at)), PLACE)
            )
            found = "\n".join(failure.found) or "nothing"
            yield indented(grid([[("expected", GOOD), failure.expected], [("found", BAD), found]]))
    yield text(f"{len(outcomes) - len(failed)} passed, {len(failed)} failed", style=BAD if failed else GOOD)


def diff_view(diff: Diff, with_files: bool = False) -> View:
    """List the changes by kind, each group with its count, its verdicts or rules, and its examples."""
    for kind, groups in groupby(diff.groups, lambda group: group.kind):
        yield text(_title(kind), style="bold")
        for group in groups:
            sides = {"new": group.new_rules, "old": group.old_rules}
            rules = "; ".join(f"{side}: {_counted(counts)}" for side, counts in sides.items() if counts)
            name = _from_to(group) or ("words added or removed" if kind == "span" else kind.partition(" ")[0])
            about = text((name, ROLE), *_verdicts(group.verdicts), (rules and f"  {rules}", NOTE))
            yield grid([[f"{group.count:>6} ×", about]], gap=1)
            yield from (indented(_example(change, group, with_files), 9) for change in group.examples)
    verdicts = sum((group.verdicts for group in diff.groups), Counter[str]())
    yield text(f"{diff.changed} of {diff.sentences} sentence(s) changed", *_verdicts(verdicts))


def _title(kind: str) -> str:
    """`edge lost` gives "Edges lost", `status` "Statuses changed", and `date value` "Dates changed (value)"."""
    subject, _, rest = kind.partition(" ")
    plural = subject + ("es" if subject.endswith(("ss", "us")) else "" if subject.endswith("s") else "s")
    event = rest if rest in _EVENTS else f"changed ({rest})" if rest else "changed"
    return _TITLES.get(kind) or f"{plural.capitalize()} {event}"


def _from_to(change: Change | Group) -> str:
    """An empty side goes without saying where the kind is one such as `gained` or `edge lost`."""
    sides = change.old, change.new
    if change.kind.endswith(_EVENTS) or not any(sides):
        return " → ".join(dict.fromkeys(filter(None, sides)))
    return " → ".join(side or "none" for side in sides)


def _example(change: Change, group: Group, with_file: bool) -> Text:
    """Show where a change is, and its own values if the group's line does not."""
    is_own = (change.old, change.new) != (group.old, group.new) and change.kind != "order changed"
    values = _from_to(change) if is_own else ""
    where = "" if values and (change.new or change.old or "").startswith(change.text) else change.text
    about = ": ".join(filter(None, [where, values])) or change.sentence
    rule = change.new_rule or (change.old_rule and f"was {change.old_rule}")
    is_told = all(count == group.count for count in (*group.old_rules.values(), *group.new_rules.values()))
    note = change.verdict or (not is_told and rule) or ""
    return text(
        (change.verb, VERB),
        f": {about}" if change.verb else about,
        sentence_id(change.sent_id, change.file if with_file else ""),
        (note and f"  {note}", _VERDICTS.get(note, NOTE)),
    )


def _counted(rules: Counter[str]) -> str:
    return ", ".join(f"{rule} ({count})" for rule, count in rules.most_common())


def _verdicts(counts: Counter[str]) -> list[tuple[str, str]]:
    return [(f"  {counts[name]} {name}", style) for name, style in _VERDICTS.items() if counts[name]]


def verb_view(entry: dict[str, Any]) -> View:
    for one in entry["classes"]:
        if "members" in one:
            yield text((one["class"], VERB), "  " + ", ".join(one["members"]))
        else:
            borrowed = f", borrowed from {one['borrowed_from']}" if one["borrowed_from"] else ""
            about = f"  prior {one['prior']:.0%}{borrowed}  "
            yield text((one["class"], VERB), about, (short_path(one["source"]), PLACE))
        yield indented(text(", ".join(one["roles"])))
        for frame in one["frames"]:
            only = "  (only this verb)" if frame["only"] and "members" not in one else ""
            yield indented(text(highlighted(frame["frame"]), (only, NOTE), "  ", (short_path(frame["source"]), PLACE)))
            yield from (indented(highlighted(clause), 6) for clause in frame["pattern"])
        yield ""
    for one in entry.get("rolesets", ()):
        yield text((one["roleset"], VERB), "  " + ", ".join(one["arguments"]), "  ", (" ".join(one["classes"]), PLACE))
    if entry["see_also"]:
        yield text("See also: " + ", ".join(entry["see_also"]))


def catalogue_view(entries: Sequence[dict[str, str | None]], folder: str) -> View:
    for entry in entries:
        yield text(
            (entry["name"], "bold"),
            "  ",
            (f"in {entry['installed']}", GOOD) if entry["installed"] else ("not installed", NOTE),
        )
        yield indented(text(f"{entry['description']}. Licence: {entry['licence']}.\n", (entry["url"], PLACE)))
    yield text(f"`grew-srl data install NAME` installs into {folder}")
