"""The views of `check`, `test`, `diff`, `lexicon show` and `data list`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from grewpy_srl.render.lexer import highlighted
from grewpy_srl.render.terminal import BAD, GOOD, NOTE, PLACE, ROLE, VERB, View, grid, indented, short_path, table, text
from grewpy_srl.workbench.check import Checked, Finding
from grewpy_srl.workbench.diff import Diff
from grewpy_srl.workbench.graph_diff import GraphDiff
from grewpy_srl.workbench.profile import Profile
from grewpy_srl.workbench.samples import Outcome
from grewpy_srl.workbench.watch import Report

_VERDICTS = {"right": GOOD, "wrong": BAD, "still wrong": NOTE}
_HEADINGS = {
    "gained": "Roles gained",
    "lost": "Roles lost",
    "changed": "Roles changed",
    "class": "Classes changed",
    "span": "Spans changed",
    "modifier": "Modifiers changed",
}


def check_view(results: Sequence[Checked]) -> View:
    findings = [finding for result in results for finding in result.findings]
    yield from map(_finding, findings)
    faults = sum(finding.is_fault for finding in findings)
    names = ", ".join(short_path(str(result.path)) for result in results)
    yield text(f"{names}: {faults} error(s), {len(findings) - faults} warning(s)", style=BAD if faults else GOOD)


def _finding(finding: Finding) -> Text:
    line = text(("error: ", BAD) if finding.is_fault else ("warning: ", NOTE), str(finding.error))
    line.no_wrap = True  # the caret must stay under its column
    return line


def watch_view(report: Report) -> View:
    yield text(f"── {report.time:%H:%M:%S} ──", style="bold")
    yield from map(_finding, report.findings)
    yield from samples_view(report.outcomes) if report.outcomes else ()
    if report.changes is None:
        yield text("Not compared: mend the errors first.", style=BAD)
    else:
        yield text("Against the old rules:" if report.is_first else "Since the last save that ran:", style=PLACE)
        yield from diff_view(report.changes) if isinstance(report.changes, Diff) else graph_diff_view(report.changes)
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


def diff_view(diff: Diff) -> View:
    for kind, groups in groupby(diff.groups, lambda group: group.kind):
        yield text(_HEADINGS[kind], style="bold")
        for group in groups:
            both = f"{group.old or 'none'} → {group.new or 'none'}"
            name = {"gained": group.new, "lost": group.old, "span": "words added or removed"}.get(kind, both)
            yield text(f"{group.count:>6} × ", (name, ROLE), *_verdicts(group.verdicts))
            for change in group.examples:
                phrase = f"{change.old} → {change.new}" if kind == "span" else change.text or change.sentence
                verdict = (change.verdict and f"  {change.verdict}", _VERDICTS.get(change.verdict, ""))
                yield indented(text((change.verb, VERB), f": {phrase}  ", (f"[{change.sent_id}]", PLACE), verdict), 9)
    verdicts = sum((group.verdicts for group in diff.groups), Counter[str]())
    yield text(f"{diff.changed} of {diff.sentences} sentence(s) changed", *_verdicts(verdicts))


def graph_diff_view(diff: GraphDiff) -> View:
    """List the changes to graphs by kind, each group with its rules and its examples."""
    for kind, groups in groupby(diff.groups, lambda group: group.kind):
        subject, _, verb = kind.partition(" ")
        plural = f"{subject}s" if subject in ("edge", "feature", "node") else subject
        yield text(f"{plural.capitalize()} {verb}", style="bold")
        for group in groups:
            sides = {"new": group.new_rules, "old": group.old_rules}
            rules = "; ".join(f"{side}: {_counted(counts)}" for side, counts in sides.items() if counts)
            yield text(f"{group.count:>6} × ", (_from_to(group.old, group.new) or subject, ROLE), (f"  {rules}", NOTE))
            for change in group.examples:
                is_own = subject == "feature" and (change.old, change.new) != (group.old, group.new)
                values = f": {_from_to(change.old, change.new)}" if is_own else ""
                rule = change.new_rule or (change.old_rule and f"was {change.old_rule}") or ""
                yield indented(text(change.text, values, (f"  [{change.sent_id}]", PLACE), (f"  {rule}", NOTE)), 9)
    yield text(f"{diff.changed} of {diff.sentences} sentence(s) changed")


def _from_to(old: str | None, new: str | None) -> str:
    return " → ".join(dict.fromkeys(side for side in (old, new) if side is not None))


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
