"""Look a verb up: its classes, their priors, and the classes that an unknown verb can borrow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.labelling.weights import Weights
from grewpy_srl.lexicon.classes import Entry, Lexicon, VerbClass
from grewpy_srl.lexicon.wordnet import WordNetTables


class Sense(NamedTuple):
    verb_class: VerbClass
    prior: float
    verb: str
    borrowed: bool = False
    """Whether `verb` is another verb, from which an unknown one borrowed the class."""


class Verbs:
    def __init__(self, lexicon: Lexicon, wordnet: WordNetTables, models: Collection[str], weights: Weights) -> None:
        self.lexicon, self.wordnet, self.models, self.weights = lexicon, wordnet, models, weights
        self.senses: Memo[str, tuple[Sense, ...]] = Memo(self._senses)
        self.expressions: Memo[str, list[list[str]]] = Memo(self._expressions)
        """The members of several words that start with a verb, the longest first."""

    def entries(self, verb: str) -> list[Entry]:
        spaced = verb.replace("-", " ")
        return [entry for entry in self.lexicon.entries(verb) if entry.member.lemma.replace("-", " ") == spaced]

    def _expressions(self, verb: str) -> list[list[str]]:
        lemmas = {entry.member.lemma.replace("-", " ") for entry in self.lexicon.entries(verb)}
        return sorted((words for lemma in sorted(lemmas) if len(words := lemma.split()) > 1), key=len, reverse=True)

    def _senses(self, verb: str) -> tuple[Sense, ...]:
        if entries := self.entries(verb):
            return self._with_priors(entries, False)
        if "stems" in self.models:
            for cut in range(3, len(verb)):
                for ending in self.lexicon.words("ending", verb[cut:]):
                    if entries := self.entries(verb[:cut] + ending):
                        return self._with_priors(entries, False)
            for prefix in self.lexicon.words("prefix", "verb"):
                stem = verb.removeprefix(prefix).lstrip("-")
                if stem != verb and len(stem) > 3 and (entries := self.entries(stem)):
                    return self._with_priors(entries, True)
        if "neighbours" in self.models:
            keys = self.wordnet.neighbours(verb)
            lenders = dict.fromkeys(key.partition("%")[0].replace("_", " ") for key in keys)
            entries = [e for lender in lenders for e in self.entries(lender) if set(e.member.senses).intersection(keys)]
            if len({entry.verb_class.top for entry in entries}) == 1:  # only if the neighbours agree
                return self._with_priors(entries[:1], True)
        return ()

    def _with_priors(self, entries: list[Entry], borrowed: bool) -> tuple[Sense, ...]:
        """Share out the verb's WordNet counts among its classes."""
        counts = [self.weights.smoothing] * len(entries)
        if "class-prior" in self.models:
            claims = Counter(key for entry in entries for key in set(entry.member.senses))
            for index, entry in enumerate(entries):
                counts[index] += sum(self.wordnet.count(key) / claims[key] for key in sorted(set(entry.member.senses)))
        ranks = [max(one.preferred.get(entry.member.lemma, 0) for one in entry.verb_class.lineage) for entry in entries]
        if max(ranks):
            rest = sum(counts)
            counts = [c + self.weights.preferred * rest * (r == max(ranks)) for c, r in zip(counts, ranks, strict=True)]
        pairs = zip(entries, counts, strict=True)
        return tuple(
            Sense(entry.verb_class, count / sum(counts), entry.member.lemma, borrowed) for entry, count in pairs
        )
