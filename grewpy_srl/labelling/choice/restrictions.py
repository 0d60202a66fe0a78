"""Selectional restrictions, tested against noun features."""

from __future__ import annotations

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Graph
from grewpy_srl.labelling.clauses.clause import Slot
from grewpy_srl.labelling.vocabulary import NOMINAL
from grewpy_srl.language.syntax import Restriction
from grewpy_srl.lexicon.classes import Lexicon
from grewpy_srl.lexicon.wordnet import WordNetTables


class Restrictions:
    def __init__(self, lexicon: Lexicon, wordnet: WordNetTables) -> None:
        self.lexicon, self.wordnet = lexicon, wordnet
        self._kinds: Memo[tuple[str, str], str] = Memo(self._kind)
        self.violated: Memo[tuple[Restriction | None, str], bool] = Memo(self._violated)
        """Whether a kind of filler breaks a restriction. What is unknown breaks none."""

    def kind(self, graph: Graph, slot: Slot) -> str:
        """Return the features of a slot's filler, separated by spaces; nothing if they are unknown."""
        features = graph.features[slot.head]
        if slot.type != NOMINAL:
            return " ".join(self.lexicon.words("clause", slot.type))
        return self._kinds[features.get("lemma", ""), features.get("upos", "")]

    def _kind(self, word: tuple[str, str]) -> str:
        lemma, tag = word
        defined = self.lexicon.words("noun", lemma) or self.lexicon.words("noun", tag)
        return " ".join(defined) or (tag == "NOUN" and self.wordnet.noun_features(lemma)) or ""

    def _violated(self, key: tuple[Restriction | None, str]) -> bool:
        restriction, kind = key
        return restriction is not None and bool(kind) and not self._holds(restriction, kind.split())

    def _holds(self, condition: Restriction | str, features: list[str]) -> bool:
        if isinstance(condition, Restriction):
            return (any if condition.any else all)(self._holds(inner, features) for inner in condition.conditions)
        name = condition[1:]
        return (name in features) == (condition[0] == "+") or ("restriction", name) not in self.lexicon.definitions
