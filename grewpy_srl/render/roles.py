"""Who did what to whom, for a reader."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.render.columns import Block
from grewpy_srl.render.terminal import NOTE, PLACE, ROLE, VERB, Screen, View, grid, indented, text


def pretty(screen: Screen, sentence: Sentence) -> str:
    return screen.show(sentence_view(sentence))


def sentence_view(sentence: Sentence) -> View:
    yield text((sentence.text, "bold"), "  ", (f"[{sentence.sent_id}]", PLACE))
    for predicate in sentence.to_dict()["predicates"]:
        yield indented(predicate_title(predicate))
        yield from (indented(part, 4) for part in predicate_rows(predicate))
    yield ""


def predicate_title(predicate: dict[str, Any]) -> Block:
    about = [
        predicate["class"] or ("not in the lexicon" if predicate["arguments"] else None),
        predicate.get("sense"),
        "passive" if predicate["voice"] == "passive" else None,
    ]
    if predicate["kind"] == "noun":
        about.append("noun")
    if predicate.get("gapped"):
        about.append("gapped")
    return text((predicate["text"], VERB), "  ", (", ".join(filter(None, about)), PLACE))


def status_line(predicate: dict[str, Any]) -> str:
    """Say what keeps an event from being the writer's plain assertion; nothing if it is one."""
    notes = [] if predicate["status"] == "asserted" else [predicate["status"]]
    if predicate["cue"]:
        notes[0] += f" by “{predicate['cue']['text']}”"
    if predicate["negated"]:
        notes.append("negated")
    if predicate["according_to"]:
        notes.append(f"according to {predicate['according_to']['text']}")
    return ", ".join(notes)


def predicate_rows(predicate: dict[str, Any], *, sources: bool = False) -> Iterator[Block]:
    rows: list[list[Any]] = []
    for argument in predicate["arguments"]:
        role = argument["role"] or " or ".join(argument.get("candidates", ())) + "?"
        how = f"  {argument['source']}, {argument['confidence']:.2f}" if sources and argument["role"] else ""
        rows.append([(role, ROLE if argument["role"] else NOTE), argument, text(argument["text"], (how, PLACE))])
    rows += [[(f"({one['type']})", PLACE), one, one["text"]] for one in predicate["modifiers"]]
    if status := status_line(predicate):
        yield text(status, style=NOTE)
    if rows:
        yield grid([role, *([part["label"] or ""] if "label" in part else []), phrase] for role, part, phrase in rows)
    yield from (text(line, style="italic") for line in predicate.get("meaning", ()))
