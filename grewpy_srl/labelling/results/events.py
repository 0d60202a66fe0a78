"""A table of events: a row for each predicate that has an argument. It needs `rows`, and PropBank's labels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.results.objects import Argument, Modifier
from grewpy_srl.labelling.results.sentence import Sentence

Cell = str | int | bool | None
Event = dict[str, Cell]

COLUMNS = (
    *("file", "doc", "sent_id", "predicate_id", "predicate", "kind", "sense", "class"),
    *("status", "negated", "cue", "according_to", "doer", "doer_head", "undergoer", "undergoer_head"),
    *("others", "time", "place", "sentence", "recipient", "content"),
    *("doer_entity", "undergoer_entity", "recipient_entity", "source_entity"),
    *("date", "modality", "category", "parent_id"),
)
_PARTICIPANTS = v.DOER, v.UNDERGOER, v.RECIPIENT, v.CONTENT
# PropBank's labels for the columns `time` and `place`, and the types of modifier that stand in where there are none.
_SETTING = {"ARGM-TMP": "time", "ARGM-LOC": "place"}


def header(kept: Iterable[str] = ()) -> list[str]:
    """Return the names of the columns. A kept column that has one of our names gets `doc_` before it."""
    return [*COLUMNS, *(f"doc_{name}" if name.casefold() in COLUMNS else name for name in kept)]


def events(sentence: Sentence) -> Iterator[Event]:
    """Yield a sentence's rows by the names of their columns."""
    names = header(sentence.columns)
    return (dict(zip(names, row, strict=True)) for row in rows(sentence, sentence.columns))


def rows(sentence: Sentence, kept: Iterable[str] = ()) -> Iterator[tuple[Cell, ...]]:
    """Yield a sentence's rows. An empty cell is None."""
    for predicate in sentence.predicates:
        if row := predicate.row:
            doer, undergoer, recipient, content = (row.participants.get(name, []) for name in _PARTICIPANTS)
            placed = {one.head for one in (*doer, *undergoer, *recipient, *content)}
            rest = [one for one in predicate.arguments if one.head not in placed]
            setting: list[Argument | Modifier] = [
                *rest,
                *(one for one in predicate.modifiers if one.head not in placed),
            ]
            yield (
                *(sentence.block.path, sentence.doc, sentence.sent_id),
                *(predicate.id, predicate.lemma, predicate.kind, predicate.sense, predicate.verb_class),
                *(predicate.status, predicate.negated),
                *(predicate.cue.text if predicate.cue else None, predicate.claimant),
                *(_text(doer), _head(sentence, doer), _text(undergoer), _head(sentence, undergoer)),
                _listed(f"{one.role or one.label or '?'}: {one.text}" for one in rest if one.label not in _SETTING),
                *(_listed(one.text for one in setting if _is_setting(one, label)) for label in _SETTING),
                *(sentence.text, _text(recipient), _text(content)),
                *map(sentence.meant_by, (doer, undergoer, recipient)),
                sentence.source_of(predicate),
                *(predicate.date, predicate.modality, row.category, row.parent),
                *(sentence.columns.get(name) or None for name in kept),
            )


def _is_setting(phrase: Argument | Modifier, label: str) -> bool:
    return phrase.label == label if phrase.label else isinstance(phrase, Modifier) and phrase.type == _SETTING[label]


def _text(parts: list[Argument]) -> str | None:
    """The parts of an interrupted phrase read on, and phrases that only share a column are listed."""
    joints = ("", *(" " if before.continuation or one.continuation else "; " for before, one in pairwise(parts)))
    return "".join(joint + (one.unmarked or one.text) for joint, one in zip(joints, parts, strict=False)) or None


def _head(sentence: Sentence, parts: list[Argument]) -> str | None:
    return sentence.words[parts[-1].head - 1] if parts else None


def _listed(texts: Iterable[str]) -> str | None:
    return "; ".join(texts) or None
