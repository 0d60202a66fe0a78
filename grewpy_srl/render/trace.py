"""A trace, and the answer to `--why`, in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from rich.console import RenderableType
from rich.rule import Rule

from grewpy_srl.render.arcs import arc_diagram
from grewpy_srl.render.columns import Block
from grewpy_srl.render.lexer import highlighted
from grewpy_srl.render.roles import predicate_rows
from grewpy_srl.render.terminal import BAD, GOOD, NOTE, PLACE, VERB, View, grid, indented, short_path, text
from grewpy_srl.workbench.trace import StepTrace, Trace
from grewpy_srl.workbench.verbs import FrameTrace, SlotTrace, VerbTrace
from grewpy_srl.workbench.why import Explanation, Obstacle

_CLASSES_SHOWN = 3
_CHANGES_SHOWN = 6
Namer = Callable[[object], str]


def trace_view(trace: Trace, every_step: bool = False) -> View:
    """By default each rule is shown the first time that it fires in a stage, and each class by its best frame."""
    word = _namer(trace)
    yield from _heading(trace)
    for stage, group in groupby(trace.steps, lambda step: step.stage):
        yield _rule(stage or "rules")
        steps = list(group)
        by_rule: dict[str, list[StepTrace]] = {}
        for step in steps:
            by_rule.setdefault(step.rule, []).append(step)
        for same in ([step] for step in steps) if every_step else by_rule.values():
            yield from _step(same, word, every_step)
    if not trace.steps:
        yield text("No rule fired.", style=NOTE)
    for verb in trace.verbs:
        yield from _verb(verb, word, every_step)
    yield ""


def why_view(trace: Trace, explanation: Explanation) -> View:
    word = _namer(trace)
    yield from _heading(trace)
    yield _rule(f"why {explanation.rule}")
    yield text((f"{short_path(explanation.file)}:{explanation.line}", PLACE), f": {explanation.summary}.")
    for near in explanation.near:
        yield ""
        yield text(
            ("Nearest match: " if near.obstacles else "Match: ", "bold"), _bound(near.bound, word) or "(no words)"
        )
        for obstacle in near.obstacles:
            yield from map(indented, _obstacle(obstacle, word))
    yield ""


def _namer(trace: Trace) -> Namer:
    forms = {"0": "ROOT"} | {word.id: word.form for word in trace.words}
    return lambda name: f"{forms.get(str(name), '')}({name})"


def _rule(title: str) -> Rule:
    return Rule(text("── ", (title, "bold")), align="left", style=PLACE)


def _heading(trace: Trace) -> Iterator[RenderableType]:
    yield text((trace.text, "bold"), "  ", (f"[{trace.sent_id}]", PLACE), (trace.note and f"  {trace.note}", NOTE))
    yield arc_diagram([word for word in trace.words if word.id[0] != "+"], trace.arcs)


def _bound(bound: Mapping[str, str], word: Namer) -> str:
    return "  ".join(f"{name}={word(value)}" for name, value in bound.items())


def _step(steps: list[StepTrace], word: Namer, in_full: bool) -> Iterator[RenderableType]:
    step = steps[0]
    name = step.rule.removeprefix(f"{step.stage}.")
    place = f"{short_path(step.file)}:{step.line}" if step.file else ""
    yield text((f"{step.number:>3} ", PLACE), (name, "bold"), "  ", (place, PLACE))
    changes = [text(f"- {word(a.source)} -[{a.label}]-> {word(a.target)}", style=BAD) for a in step.removed]
    changes += [text(f"+ {word(a.source)} -[{a.label}]-> {word(a.target)}", style=GOOD) for a in step.added]
    changes += [text(f"* {word(node)} {what}", style=NOTE) for node, what in step.nodes]
    for change in step.features:
        subject = f"{word(change.word)}.{change.name}"
        was = "" if change.old is None else f"  (was {change.old})"
        changes.append(
            text(f"- {subject}", style=BAD)
            if change.new is None
            else text((f"+ {subject} = {change.new}", GOOD), (was, PLACE))
        )
    hidden = 0 if in_full else max(0, len(changes) - _CHANGES_SHOWN)
    lines = [*([text(_bound(step.bound, word))] if step.bound else []), *changes[: len(changes) - hidden]]
    if hidden:
        lines.append(text(f"and {hidden} more change(s)", style=PLACE))
    if len(steps) > 1:
        others = "; ".join(" ".join(map(word, other.bound.values())) for other in steps[1:4])
        more = f"; and {len(steps) - 4} more" if len(steps) > 4 else ""
        lines.append(text(f"also on {others}{more}", style=PLACE))
    yield from (indented(line, 6) for line in lines or [text()])


def _verb(verb: VerbTrace, word: Namer, every_frame: bool) -> Iterator[RenderableType]:
    passive = ", passive" if verb.result["voice"] == "passive" else ""
    yield Rule(text("── ", (word(verb.id), VERB), f" {verb.lemma}{passive}"), align="left", style=PLACE)
    rows: list[list[object]] = [
        [("not as", PLACE), f"{rival.lemma}  {_slots(rival.slots, word)}\n{rival.reason}"] for rival in verb.rivals
    ]
    rows.append([("slots", PLACE), _slots(verb.slots, word)])
    if verb.note:
        rows.append([("class", PLACE), (verb.note, NOTE)])
    yield grid(rows)
    best = list({frame.verb_class: frame for frame in reversed(verb.frames)}.values())
    shown = verb.frames if every_frame else [frame for frame in verb.frames if frame in best][:_CLASSES_SHOWN]
    for frame in shown:
        yield from _frame(frame, frame is verb.frames[0])
    if len(shown) < len(verb.frames):
        yield text(f"  {len(verb.frames) - len(shown)} more frame(s) lost; --verb {verb.id} lists them", style=PLACE)
    for choice in verb.backoff:
        counts = ", ".join(
            f"{role} {count}" for role, count in sorted(choice.counts.items(), key=lambda item: -item[1])
        )
        yield grid(
            [[("back-off", NOTE), f"{word(choice.head)}: the {choice.model} model has, for `{choice.key}`, {counts}"]]
        )
    yield from map(indented, predicate_rows(verb.result, sources=True))


def _slots(slots: list[SlotTrace], word: Namer) -> str:
    return "  ".join(f"{slot.slot}{'?' if slot.optional else ''}={word(slot.head)}" for slot in slots) or "none"


def _frame(frame: FrameTrace, chosen: bool) -> Iterator[RenderableType]:
    mark = ("✓ ", GOOD) if chosen else ("✗ ", BAD)
    yield grid([[mark, text((frame.verb_class, "bold"), "  ", highlighted(frame.frame))]], gap=0)
    numbers = f"fit {frame.fit:g}, prior {frame.prior:.0%}, {short_path(frame.file)}:{frame.line}"
    yield indented(text(*([] if chosen else [frame.verdict, "\n"]), (numbers, PLACE)), 4)


def _obstacle(obstacle: Obstacle, word: Namer) -> Iterator[Block]:
    what = {"clause": "this clause fails", "without": "this `without` blocks it", "with": "this `with` is not met"}
    what["case"] = f"the earlier case `{obstacle.name}` takes it"
    if obstacle.name:
        what["clause"] = f"this clause of `{obstacle.name}` fails"
        what["without"] = f"`{obstacle.name}` blocks it here"
    yield text((what[obstacle.kind], BAD), "  ", (f"{short_path(obstacle.file)}:{obstacle.line}", PLACE))
    source = obstacle.source.replace("\t", " ")
    start = max(len(source) - len(source.lstrip()), obstacle.column - 35)
    line = source[start : start + 74]
    length = min(len(obstacle.text.partition("\n")[0]), len(line) - (obstacle.column - 1 - start))
    yield indented(text(highlighted(line), "\n", " " * (obstacle.column - 1 - start), ("^" * length, BAD)))
    for fact in filter(None, [_bound(obstacle.bound, word), obstacle.found]):
        yield indented(text(fact))
