"""Who did what to whom, for a reader."""

from __future__ import annotations

from collections.abc import Iterator

from grewpy_srl.labelling.results.objects import Argument, Modifier, Predicate
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.render.columns import Block
from grewpy_srl.render.terminal import NOTE, PLACE, ROLE, VERB, Screen, View, grid, indented, sentence_id, text


def pretty(screen: Screen, sentence: Sentence, with_file: bool = False) -> str:
    return screen.show(sentence_view(sentence, with_file))


def sentence_view(sentence: Sentence, with_file: bool = False) -> View:
    yield text((sentence.text, "bold"), sentence_id(sentence.sent_id, sentence.block.path if with_file else ""))
    for predicate in sentence.predicates:
        yield indented(_title(predicate))
        yield from (indented(part, 4) for part in _rows(predicate, sentence.has_labels))
    for phrase, meant in sentence.in_context:
        yield indented(text((phrase.text, ROLE), " = ", meant))
    yield ""


def _title(predicate: Predicate) -> Block:
    about = [
        predicate.verb_class or ("not in the lexicon" if predicate.arguments else None),
        predicate.sense,
        "passive" if predicate.voice == "passive" else None,
        predicate.kind if predicate.kind != "verb" else None,
        "gapped" if predicate.gapped else None,
    ]
    return text((predicate.text, VERB), "  ", (", ".join(filter(None, about)), PLACE))


def _rows(predicate: Predicate, has_labels: bool) -> Iterator[Block]:
    rows: list[tuple[tuple[str, str], Argument | Modifier]] = [
        ((one.role, ROLE) if one.role else (one.doubt, NOTE), one) for one in predicate.arguments
    ]
    rows += [((f"({one.type})", PLACE), one) for one in predicate.modifiers]
    if predicate.standing:
        yield text(predicate.standing, style=NOTE)
    if rows:
        yield grid([role, *([part.label or ""] if has_labels else []), part.text] for role, part in rows)
    yield from (text(line, style="italic") for line in predicate.meaning or ())
