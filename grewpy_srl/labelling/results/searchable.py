"""All the labels of a sentence as edges and features, for a request to match. docs/search.md lists them."""

from __future__ import annotations

from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.results.objects import Argument, Modifier, Phrase, Predicate
from grewpy_srl.labelling.results.sentence import Sentence

_YES = "Yes"


def write_labels(sentence: Sentence, date: str | None) -> Graph:
    """Add the labels to the graph that the rules left, and return it. `date` is that of the document."""
    graph = sentence.rewritten
    # What the input or a rule has left under these names must not pass for a result.
    for node, features in graph.features.items():
        for name in v.RESULT_FEATURES & features.keys():
            graph.set_feature(node, name, None)
    for source, label, target in graph.arcs():
        if v.LABELS[label].family in v.RESULT_FAMILIES:
            graph.unlink(source, label, target)
    for node, predicate in zip(sentence.nodes, sentence.predicates, strict=True):
        for name, value in _features(sentence, predicate).items():
            graph.set_feature(node, name, value or None)
        for label, head in _edges(sentence, predicate):
            graph.link(node, graph.config.canonical[label], head)
    for head, features_of_phrase in _phrases(sentence).items():
        for name, value in features_of_phrase.items() if head in graph else ():
            graph.set_feature(head, name, value)
    about = {**sentence.columns, **graph.meta, "doc": sentence.doc, "date": date}
    graph.meta.update({name: value for name, value in about.items() if value})
    return graph


def _features(sentence: Sentence, predicate: Predicate) -> dict[str, str | None]:
    return {
        v.PREDICATE: predicate.lemma,
        v.CLASS: predicate.verb_class,
        v.TOP_CLASS: (predicate.verb_class or "").partition("-")[0],
        v.SENSE: predicate.sense,
        v.STATUS: predicate.status,
        v.NEGATED: _YES * predicate.negated,
        v.MODALITY: predicate.modality,
        v.ACCORDING_TO: sentence.source_of(predicate) or predicate.claimant,
        v.QUOTED: _YES * predicate.quoted,
        v.EVENT_DATE: predicate.date,
        v.CATEGORY: predicate.row.category if predicate.row else None,
        v.MEANING: "; ".join(predicate.meaning or ()),
    }


def _edges(sentence: Sentence, predicate: Predicate) -> list[tuple[str, int]]:
    arguments = [one for one in predicate.arguments if not one.continuation]
    parts: list[Argument | Modifier] = [*arguments, *predicate.modifiers]
    edges = [(f"{v.ROLE}:{one.role}", one.head) for one in arguments if one.role]
    edges += ((f"{v.ARGUMENT}:{one.slot}" if one.slot else v.ARGUMENT, one.head) for one in arguments)
    edges += ((f"{v.MODIFIES}:{one.type}", one.head) for one in predicate.modifiers)
    edges += ((f"{v.LABEL}:{one.label}", one.head) for one in parts if one.label)
    if row := predicate.row:
        for column, phrases in row.participants.items():
            each = (member for one in phrases if not one.continuation for member in one.conjuncts or [one])
            edges += ((f"{v.EVENT}:{column}", member.head) for member in each)
        if row.parent and row.parent in sentence.rewritten:
            edges.append((f"{v.EVENT}:{v.PARENT}", row.parent))
    return edges


def phrases_of(predicate: Predicate) -> list[Phrase]:
    """Return a predicate's phrases, each before its own conjuncts."""
    participants = (one for column in predicate.row.participants.values() for one in column) if predicate.row else ()
    arguments = [*predicate.arguments, *participants]
    source = predicate.according_to
    others = filter(None, [predicate.cue, None if source and source.sent_id else source])
    return [*arguments, *predicate.modifiers, *(part for one in arguments for part in one.conjuncts), *others]


def _phrases(sentence: Sentence) -> dict[int, dict[str, str | None]]:
    """Return the features of each word that heads a phrase."""
    found: dict[int, dict[str, str | None]] = {}
    for predicate in sentence.predicates:
        for phrase in phrases_of(predicate):
            found.setdefault(phrase.head, {v.PHRASE: phrase.text})
    for head, name in sentence.entities.items():
        found.setdefault(head, {})[v.ENTITY] = name
    for reference in sentence.references:
        found.setdefault(reference.head, {})[v.REFERS_TO] = reference.refers_to.text
    for date in sentence.dates:
        found.setdefault(date.head, {v.PHRASE: date.text})[v.DATE_VALUE] = date.value
    return found
