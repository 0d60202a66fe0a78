"""What follows from a quotation's speaker: the source of its predicates, and who is meant by "I"."""

from __future__ import annotations

from dataclasses import replace

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.discourse.quotations import Quotation, Speaker
from grewpy_srl.labelling.results.meaning import attribute
from grewpy_srl.labelling.results.objects import Phrase, Reference


def attribute_all(quotations: list[Quotation]) -> None:
    """Each must come before those inside it. A cue speaks for the earlier paragraphs of its quotation too."""
    cued: dict[int, Quotation] = {}
    for quotation in reversed(quotations):
        if v.CUED in quotation.features:
            cued[quotation.number] = quotation
        elif later := cued.get(quotation.number):
            quotation.speaker, quotation.rule = later.speaker, later.rule
    for quotation in quotations:
        _attribute(quotation)
        quotation.parts = []


def _attribute(quotation: Quotation) -> None:
    voice = _settle(quotation)
    for marked, (start, end) in quotation.parts if quotation.is_speech else ():
        own = {word for word in range(start, end + 1) if marked.quotation[word] == quotation.number}
        source, entity = _source(marked, quotation.speaker)
        for predicate in marked.sentence.predicates:
            nearer = predicate.according_to
            is_inside = nearer is not None and not nearer.sent_id and nearer.head in own
            if predicate.id in own:
                stays = is_inside or not source
                attribute(predicate, nearer if stays else source, quoted=True)
                predicate.source_entity = None if stays else entity
            elif is_inside and not start <= predicate.id <= end:  # The parser let a clause reach out of the quotation.
                attribute(predicate, None, quoted=predicate.quoted)
        if voice and voice.name:
            # After "he said", it may as well be that "he" which was mistaken.
            if voice.features.get(v.MENTION) == v.NAME and not quotation.is_fragment:
                _withdraw(marked, own, voice.name)
            _refer(marked, own, voice.name, quotation.rule)


def _settle(quotation: Quotation) -> Speaker | None:
    """Give a quotation with no speaker of its own that of the one around it, and return who its "I" is."""
    own, outer = quotation.speaker, quotation.outer
    if not (outer and outer.is_speech):
        return own
    who = own.features.get(v.PARTICIPANT) if own and not quotation.is_turn else None
    if who == v.SELF or (who and quotation.is_fragment):  # 'I said, "Go"'
        own = outer.speaker
    quotation.speaker, quotation.rule = own or outer.speaker, quotation.rule or outer.rule
    # Whoever quotes a stranger vouches for the words, and is not their "I".
    return quotation.speaker if own or quotation.is_fragment or quotation.continues else None


def _source(marked: Marked, speaker: Speaker | None) -> tuple[Phrase | None, str | None]:
    """Return what a sentence has for `according_to` and `source_entity`."""
    if not speaker:
        return None, None
    if speaker.phrase.sent_id != marked.sentence.sent_id:
        return speaker.phrase, speaker.name.text if speaker.name else None
    sources = (one.according_to for one in marked.sentence.predicates)
    same = (one for one in sources if one and not one.sent_id and one.head == speaker.phrase.head)
    return next(same, replace(speaker.phrase, sent_id=None)), None


def _withdraw(marked: Marked, words: set[int], name: Phrase) -> None:
    """Leave open a "he" that was taken for the very one who turns out to be speaking."""
    sentence, others = marked.sentence, words.intersection(marked.having(v.NOT_SPEAKER))
    for reference in [one for one in sentence.references if one.head in others and one.refers_to.text == name.text]:
        sentence.references.remove(reference)
        sentence.entities[reference.head] = None


def _refer(marked: Marked, words: set[int], name: Phrase, rule: str) -> None:
    sentence = marked.sentence
    for word in words:
        if marked.graph.features.get(word, {}).get(v.PARTICIPANT) == v.SELF:
            place = word, (word, word), *marked.words.at((word, word))
            sentence.references.append(Reference(*place, source=rule, refers_to=name))
            sentence.entities[word] = name.text
    sentence.references.sort(key=lambda one: one.head)
