"""The view of `gaps`."""

from __future__ import annotations

from grewpy_srl.render.terminal import PLACE, ROLE, VERB, View, indented, sentence_id, text
from grewpy_srl.workbench.gaps import Gap, Gaps

_HEADINGS = {
    "unlabelled": "Sentences with no predicate, by their first word",
    "mistagged": "Verbs that were tagged as something else",
    "verbs": "Verbs with no class",
    "patterns": "Slots that no frame takes together",
    "arguments": "Arguments with no role",
    "choices": "Roles chosen with low confidence",
}


def gaps_view(gaps: Gaps, limit: int | None, with_files: bool = False) -> View:
    """Yield the first `limit` gaps of each kind."""
    for kind, heading in _HEADINGS.items():
        found: list[Gap] = getattr(gaps, kind)
        if found:
            unit = "sentence(s)" if kind == "unlabelled" else "use(s)"
            yield text((heading, "bold"), f"  {sum(gap.count for gap in found)} {unit}")
            for gap in found[:limit]:
                yield from _gap(gap, with_files)
            yield from [text(f"{'':9}and {len(found) - limit} more")] if limit and len(found) > limit else ()
            yield ""
    yield text(f"{gaps.predicates} use(s) of verbs in {gaps.sentences} sentence(s)")


def _gap(gap: Gap, with_files: bool) -> View:
    roles = ": " + " over ".join(gap.roles) if gap.roles else ""
    verb_class = gap.verb_class and (gap.verb_class if gap.slots else f"guessed: {gap.verb_class}")
    slots = gap.slots and f"  {gap.slots}"
    yield text(f"{gap.count:>6} × ", (gap.verb, VERB), slots, (roles, ROLE), "  ", (verb_class or "", PLACE))
    for example in gap.examples:
        line = text(example.sentence, sentence_id(example.sent_id, example.file if with_files else ""))
        line.highlight_words([example.word], "bold")
        yield indented(line, 9)
