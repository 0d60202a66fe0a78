"""Who did what to whom, for a reader."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from grewpy_srl.labelling.results.objects import Sentence
from grewpy_srl.render.terminal import NOTE, PLACE, ROLE, VERB, Screen, View, grid, indented, text


def pretty(screen: Screen, sentence: Sentence) -> str:
    return screen.show(sentence_view(sentence))


def sentence_view(sentence: Sentence) -> View:
    yield text((sentence.text, "bold"), "  ", (f"[{sentence.sent_id}]", PLACE))
    for predicate in sentence.to_dict()["predicates"]:
        yield indented(predicate_title(predicate, sentence.words[predicate["id"] - 1]))
        yield from (indented(part, 4) for part in predicate_rows(predicate))
    yield ""


def predicate_title(predicate: dict[str, Any], form: str) -> RenderableType:
    about = [
        predicate["class"] or "not in the lexicon",
        predicate.get("sense"),
        "passive" * (predicate["voice"] == "passive"),
    ]
    form = " ".join([form, *predicate["lemma"].split(" ")[1:]])
    return text((form, VERB), "  ", (", ".join(filter(None, about)), PLACE))


def predicate_rows(predicate: dict[str, Any], *, sources: bool = False) -> Iterator[RenderableType]:
    rows: list[list[Any]] = []
    for argument in predicate["arguments"]:
        role = argument["role"] or " or ".join(argument.get("candidates", ())) + "?"
        how = f"  {argument['source']}, {argument['confidence']:.2f}" if sources and argument["role"] else ""
        rows.append([(role, ROLE if argument["role"] else NOTE), argument, text(argument["text"], (how, PLACE))])
    rows += [[(f"({one['type']})", PLACE), one, one["text"]] for one in predicate["modifiers"]]
    if rows:
        yield grid([role, *([part["label"] or ""] if "label" in part else []), phrase] for role, part, phrase in rows)
    yield from (text(line, style="italic") for line in predicate.get("meaning", ()))
