"""Words that the lexicon lists as verbs, and that stand where a verb would, though the tree says otherwise."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from grewpy_srl.labelling.clauses.words import plain_spelling
from grewpy_srl.labelling.results.sentence import Sentence

_VERBS, _PUNCTUATION = ("VERB", "AUX"), "PUNCT"
_OF_A_VERB, _COPULA = frozenset({"nsubj", "obj", "aux", "aux:pass", "compound:prt"}), "cop"


def mistagged(sentence: Sentence, is_listed: Callable[[str], bool]) -> Iterator[tuple[int, str, str]]:
    """Yield each such word, with its verb and its tag.

    It has the dependents of a verb and no copula, or it opens a whole sentence that has no verb.
    """
    graph, size = sentence.rewritten, len(sentence.words)
    tags = {word: graph.features[word].get("upos", "") for word in range(1, size + 1) if word in graph}
    verbs = {one.id for one in sentence.predicates if one.kind == "verb"}
    lacks_verb = not verbs and tags.get(size) == _PUNCTUATION and tags.get(2) != _PUNCTUATION
    for word, tag in tags.items():
        if tag in _VERBS or word in verbs:
            continue
        labels, form = graph.targets[word], plain_spelling(sentence.words[word - 1])
        if _COPULA not in labels and not _OF_A_VERB.isdisjoint(labels):
            spellings = [graph.features[word].get("lemma", form), form]
        else:
            spellings = [form] if lacks_verb and word == 1 else []
        if verb := next(filter(is_listed, spellings), None):
            yield word, verb, tag
