"""A table of events: a row for each predicate that has an argument. It needs PropBank's labels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from grewpy_srl.labelling.results.objects import Argument, Modifier, Phrase, Predicate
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
_DOER, _UNDERGOER, _TIME, _PLACE = "ARG0", "ARG1", "ARGM-TMP", "ARGM-LOC"
_RECIPIENT = "Recipient"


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
        if predicate.arguments:
            rest = (one for one in predicate.arguments if one.label not in (_DOER, _UNDERGOER, _TIME, _PLACE))
            yield (
                *(sentence.block.path, sentence.doc, sentence.sent_id),
                *(predicate.id, predicate.lemma, predicate.kind, predicate.sense, predicate.verb_class),
                *(predicate.status, predicate.negated),
                *(phrase.text if phrase else None for phrase in (predicate.cue, predicate.according_to)),
                *_participant(sentence, [one for one in predicate.arguments if one.label == _DOER]),
                *_participant(sentence, [one for one in predicate.arguments if one.label == _UNDERGOER]),
                _listed(f"{one.role or one.label or '?'}: {one.text}" for one in rest),
                _circumstance(predicate, _TIME),
                _circumstance(predicate, _PLACE),
                sentence.text,
                _participant(sentence, [one for one in predicate.arguments if one.role == _RECIPIENT])[0],
                None,
                *(
                    _entities(sentence, [one for one in predicate.arguments if one.label == own])
                    for own in (_DOER, _UNDERGOER)
                ),
                _entities(sentence, [one for one in predicate.arguments if one.role == _RECIPIENT]),
                predicate.source_entity
                or _entities(sentence, [source] if (source := predicate.according_to) and not source.sent_id else []),
                *(predicate.date, None, "event", None),
                *(sentence.columns.get(name) or None for name in kept),
            )


def _participant(sentence: Sentence, parts: list[Argument]) -> tuple[str | None, str | None]:
    """Return the text and the head word. A quotation that its verb interrupts has two parts."""
    if not parts:
        return None, None
    return " ".join(one.unmarked or one.text for one in parts), sentence.words[parts[-1].head - 1]


def _entities(sentence: Sentence, parts: Sequence[Phrase]) -> str | None:
    """A phrase that the rules took for no mention stands for itself."""
    phrases = (one for part in parts for one in getattr(part, "conjuncts", None) or [part])
    names = (sentence.entities.get(one.head, getattr(one, "unmarked", None) or one.text) for one in phrases)
    return _listed(filter(None, names))


def _circumstance(predicate: Predicate, label: str) -> str | None:
    phrases: list[Argument | Modifier] = [*predicate.arguments, *predicate.modifiers]
    return _listed(one.text for one in phrases if one.label == label)


def _listed(texts: Iterable[str]) -> str | None:
    return "; ".join(texts) or None
