"""A trace, and the answer to `--why`, in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.console import RenderableType
from rich.rule import Rule
from rich.text import Text

from grewpy_srl.render.arcs import arc_diagram, clipped
from grewpy_srl.render.columns import Block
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
    text,
)
from grewpy_srl.workbench.answers import Answer
from grewpy_srl.workbench.edits import Edit
from grewpy_srl.workbench.questions import QuestionTrace
from grewpy_srl.workbench.steps import StepTrace
from grewpy_srl.workbench.trace import Trace
from grewpy_srl.workbench.unclaimed import Unclaimed
from grewpy_srl.workbench.verbs import FrameTrace, PassedOver, SlotTrace, VerbTrace
from grewpy_srl.workbench.why import Explanation, Obstacle

_CLASSES_SHOWN = 3
_CHANGES_SHOWN = 6
_PHRASE_SHOWN = 32
Namer = Callable[[object], str]


def trace_view(trace: Trace, every_step: bool = False, features: bool = False, with_file: bool = False) -> View:
    """By default each rule is shown the first time that it fires in a stage, and each class by its best frame.

    With `features`, each question starts with its graph.
    """
    word = _namer(trace)
    yield _heading(trace, with_file)
    if trace.answers:
        yield _rule("answer")
        yield from _answers(trace.answers, trace.edits)
        yield from (grid([_left_out(one, word)]) for verb in trace.verbs for one in verb.unclaimed if one.is_own)
        yield from (grid([_passed_over(verb, one, word)]) for verb in trace.verbs for one in verb.passed_over)
        yield _rule("tree, after normalize" if trace.normalized else "tree")
    yield _tree(trace)
    for stage, group in groupby(trace.steps, lambda step: step.stage):
        steps = list(group)
        shown = [step for step in steps if every_step or step.number not in trace.folded]
        yield _rule(stage or "rules")
        yield from _steps(shown, word, every_step, f"{stage}.", trace.edits)
        if len(shown) < len(steps):
            yield text(f"    {len(steps) - len(shown)} step(s) made the tree above; --all shows them", style=PLACE)
    if not trace.steps and not trace.questions:
        yield text("No rule fired.", style=NOTE)
    for verb in trace.verbs:
        yield from _verb(verb, word, every_step)
    for question in trace.questions:
        yield from _question(question, trace, word, every_step, features)
    yield from _idle_edits(trace, features)
    yield ""


def rule_view(source: str) -> View:
    yield from (highlighted(source), "") if source else ()


def why_view(
    trace: Trace, explanations: Sequence[Explanation], name: str, candidates: Sequence[str], with_file: bool = False
) -> View:
    """If the name that was asked about has several `candidates`, be brief on each rule."""
    word = _namer(trace)
    yield from (_heading(trace, with_file), _tree(trace))
    if len(candidates) > 1:
        yield _rule(f"why {name}")
        yield text(f"`{name}` is ambiguous. For the details, give --why one of: {', '.join(candidates)}", style=NOTE)
        for one in explanations:
            first = [" ".join(obstacle.text.split()) for near in one.near for obstacle in near.obstacles][:1]
            yield from (indented(text((_subject(one), "bold"))), indented(text(": ".join([one.summary, *first])), 4))
    for one in explanations if len(candidates) <= 1 else ():
        yield _rule(f"why {_subject(one)}")
        yield text((f"{short_path(one.file)}:{one.line}", PLACE), f": {one.summary}.")
        yield from map(_edit, one.edits)
        for near in one.near:
            yield ""
            title = "Nearest match: " if near.obstacles else "Match: "
            yield text((title, "bold"), _bound(near.bound, word) or "(no words)")
            for obstacle in near.obstacles:
                yield from map(indented, _obstacle(obstacle, word))
    yield ""


def _subject(one: Explanation) -> str:
    return f"{one.rule}, on {_about(one.about)}" if one.about else one.rule


def _about(phrase: Mapping[str, Any]) -> str:
    return f"{clipped(phrase['text'], _PHRASE_SHOWN)}({phrase['head']})"


def _namer(trace: Trace) -> Namer:
    forms = {"0": "ROOT"} | {word.id: word.form for word in trace.words}
    for node in (node for question in trace.questions for node in question.nodes):
        forms[node.id] = clipped(node.phrase["text"], _PHRASE_SHOWN) if node.phrase else "(new)"
    return lambda name: f"{forms.get(str(name), '')}({name})"


def _rule(title: str) -> Rule:
    return Rule(text("── ", (title, "bold")), align="left", style=PLACE)


def _heading(trace: Trace, with_file: bool) -> Text:
    place = sentence_id(trace.sent_id, trace.file if with_file else "")
    return text((trace.text, "bold"), place, (trace.note and f"  {trace.note}", NOTE))


def _tree(trace: Trace) -> RenderableType:
    if trace.normalized:
        return arc_diagram(trace.normalized.words, trace.normalized.arcs)
    return arc_diagram([word for word in trace.words if word.id[0] != "+"], trace.arcs)


def _edit(edit: Edit) -> Text:
    return text(f"{edit.what} at {short_path(edit.file)}:{edit.line}", style=NOTE)


def _idle_edits(trace: Trace, in_full: bool) -> Iterator[RenderableType]:
    """A change that keeps a rule from firing leaves no step to show it at."""
    fired = {step.rule for step in trace.all_steps}
    if idle := [one for one in trace.edits if not any(map(one.concerns, fired))]:
        shown = idle if in_full else idle[:_CHANGES_SHOWN]
        yield _rule("changed rules with no step above")
        yield from (grid([[text(one.rule, "  ", _edit(one))]]) for one in shown)
        if len(shown) < len(idle):
            yield text(f"and {len(idle) - len(shown)} more; --all shows them", style=PLACE)


def _answers(answers: Iterable[Answer], edits: Sequence[Edit]) -> Iterator[Block]:
    for one in answers:
        if one.kind in ("predicate", "reference", "date"):
            label = f"{one.label}({one.word})", VERB if one.kind == "predicate" else ROLE
            said = text(f"= {one.text} " if one.text else " ", (one.note, PLACE))
            yield grid([[label, said]], gap=1)
        else:
            label = one.label, {"role": ROLE, "modifier": PLACE}.get(one.kind, NOTE)
            yield indented(grid([[label, text(one.text, "  ", (one.note, PLACE))]]))
        if one.rules:
            yield indented(text(" → ".join(_link(rule, edits) for rule in one.rules), style=PLACE), 6)


def _link(rule: str, edits: Iterable[Edit]) -> str:
    return (rule.partition(".")[2] or rule) + (" (changed)" if any(one.concerns(rule) for one in edits) else "")


def _question(
    question: QuestionTrace, trace: Trace, word: Namer, every_step: bool, features: bool
) -> Iterator[RenderableType]:
    def phrase(name: str, data: Mapping[str, Any]) -> Text:
        elsewhere = data.get("sent_id", trace.sent_id) != trace.sent_id
        return text(name, (f" [{data['sent_id']}]" if elsewhere else "", PLACE))

    yield _rule(f"{question.sieves}: {_about(question.about)}")
    if question.answer:
        yield text(question.answer)
    for rival in question.rivals:
        yield grid([[("✗ ", BAD), text(phrase(_about(rival), rival), "  ", (rival["reason"], PLACE))]], gap=0)
    for node in question.nodes if features else ():
        yield indented(phrase(word(node.id), node.phrase or {}))
        lines = [", ".join(f"{name}={value}" for name, value in sorted(node.features.items()))]
        lines += [f"-[{arc.label}]-> {word(arc.target)}" for arc in question.arcs if arc.source == node.id]
        yield from (indented(text(line, style=PLACE), 6) for line in lines)
    yield from _steps(question.steps, word, every_step, f"discourse.{question.sieves}.", trace.edits)


def _steps(
    steps: Sequence[StepTrace], word: Namer, every_step: bool, package: str, edits: Sequence[Edit]
) -> Iterator[RenderableType]:
    by_rule: dict[str, list[StepTrace]] = {}
    for step in steps:
        by_rule.setdefault(step.rule, []).append(step)
    for same in ([step] for step in steps) if every_step else by_rule.values():
        yield from _step(same, word, every_step, package, [one for one in edits if one.concerns(same[0].rule)])


def _bound(bound: Mapping[str, str], word: Namer) -> str:
    return "  ".join(f"{name}={word(value)}" for name, value in bound.items())


def _step(
    steps: list[StepTrace], word: Namer, in_full: bool, package: str, edits: Iterable[Edit]
) -> Iterator[RenderableType]:
    step = steps[0]
    name = step.rule.removeprefix(package)
    place = f"{short_path(step.file)}:{step.line}" if step.file else ""
    yield grid([[(f"{step.number:>3}", PLACE), text((name, "bold"), "  ", (place, PLACE))]], gap=1)
    yield from (indented(_edit(one), 6) for one in edits)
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
    rows += (_left_out(one, word) for one in verb.unclaimed if every_frame and not one.is_own)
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


def _left_out(one: Unclaimed, word: Namer) -> list[object]:
    return [("left out", NOTE), f"{word(one.head)} is no {one.role}: {one.reason}"]


def _passed_over(verb: VerbTrace, one: PassedOver, word: Namer) -> list[object]:
    return [("left out", NOTE), f"{word(verb.id)} is not in your class {one.verb_class}: {one.reason}\n{one.remedy}"]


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
