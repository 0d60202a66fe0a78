"""The views of `check`, `test`, `diff`, `lexicon show` and `data list`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from grewpy_srl.render.lexer import highlighted
from grewpy_srl.render.terminal import BAD, GOOD, NOTE, PLACE, ROLE, VERB, View, grid, indented, short_path, table, text
from grewpy_srl.workbench.check import Checked
from grewpy_srl.workbench.diff import Diff
from grewpy_srl.workbench.profile import Profile
from grewpy_srl.workbench.samples import Outcome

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
    for finding in findings:
        first, _, rest = str(finding.error).partition("\n")
        line = text(("error: ", BAD) if finding.is_fault else ("warning: ", NOTE), first, rest and f"\n{rest}")
        line.no_wrap = True  # the caret must stay under its column
        yield line
    faults = sum(finding.is_fault for finding in findings)
    names = ", ".join(short_path(str(result.path)) for result in results)
    yield text(f"{names}: {faults} error(s), {len(findings) - faults} warning(s)", style=BAD if faults else GOOD)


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
