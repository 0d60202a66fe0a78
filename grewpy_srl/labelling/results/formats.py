"""A labelled sentence as JSON Lines, as TSV, or as rows of the table of events."""

from __future__ import annotations

import json

from grewpy_srl.corpus.tables import tsv_row
from grewpy_srl.labelling.results.events import COLUMNS, events
from grewpy_srl.labelling.results.objects import Argument, Modifier, Phrase
from grewpy_srl.labelling.results.sentence import Sentence

TSV_COLUMNS = "file sent_id verb_id verb class voice negated role label head_id head start end text source confidence"
EVENTS_HEADER = tsv_row(COLUMNS)
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def to_jsonl(sentence: Sentence, *, with_file: bool = False) -> str:
    return _encode({"file": sentence.block.path} | sentence.to_dict() if with_file else sentence.to_dict()) + "\n"


def to_events(sentence: Sentence) -> str:
    return "".join(tsv_row(event.values()) for event in events(sentence))


def tsv_header(*, offsets: bool = False, with_doc: bool = False) -> str:
    optional = [*(["start_char", "end_char"] if offsets else []), *(["doc"] if with_doc else [])]
    return tsv_row([*TSV_COLUMNS.split(), *optional, "kind", "status", "according_to"])


def to_tsv(sentence: Sentence, *, offsets: bool = False, with_doc: bool = False) -> str:
    """Return a row for each argument (or for each of its conjuncts) and each modifier."""
    rows = []
    for predicate in sentence.predicates:
        verb = predicate.id, predicate.lemma, predicate.verb_class, predicate.voice, predicate.negated
        event = predicate.kind, predicate.status, predicate.according_to and predicate.according_to.text
        document = (sentence.doc,) if with_doc else ()
        parts: list[Argument | Modifier] = [*predicate.arguments, *predicate.modifiers]
        for part in parts:
            phrases: list[Phrase] = [part]
            if isinstance(part, Argument):
                role, decided = part.role, (part.source, f"{part.confidence:g}")
                phrases = part.conjuncts or phrases
            else:
                role, decided = part.type, ("modifier", "")
            for phrase in phrases:
                place = phrase.head, sentence.words[phrase.head - 1], *phrase.span, phrase.text
                characters = (phrase.characters or (None, None)) if offsets else ()
                row = sentence.block.path, sentence.sent_id, *verb, role, part.label, *place, *decided, *characters
                rows.append(tsv_row((*row, *document, *event)))
    return "".join(rows)
