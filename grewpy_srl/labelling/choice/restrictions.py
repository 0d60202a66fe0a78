"""Selectional restrictions, tested against noun features."""

from __future__ import annotations

from grewpy_srl.cache import Memo
from grewpy_srl.labelling.frames.patterns import Constraint
from grewpy_srl.labelling.vocabulary import NOMINAL
from grewpy_srl.language.syntax import Restriction
from grewpy_srl.lexicon.definitions import Definitions
from grewpy_srl.lexicon.wordnet import WordNetTables, is_synset


class Restrictions:
    """A filler's *kind* is its features, separated by spaces. It is empty if they are unknown."""

    def __init__(self, definitions: Definitions, wordnet: WordNetTables) -> None:
        self.definitions, self.wordnet = definitions, wordnet
        self.kind: Memo[tuple[str, str | None, str | None], str] = Memo(self._kind)
        """By a phrase's type, and the lemma and the tag of its head."""
        self.violated: Memo[tuple[Constraint, str], bool] = Memo(self._violated)
        """Whether a kind of filler breaks a restriction. What is unknown breaks none."""
        self.implausible: Memo[tuple[str, str], bool] = Memo(self._implausible)
        """Whether a kind of filler cannot have a role in any class: a letter is no Extent."""
        self._listed: dict[str, list[str]] = {}
        for feature, words in definitions.restriction.items():
            for noun in (word for word in words if not is_synset(word)):
                self._listed.setdefault(noun.lower(), []).append(feature)

    def is_testable(self, feature: str) -> bool:
        """Whether anything says which nouns have a feature. Its synsets count only once the tables are made again."""
        words = self.definitions.restriction.get(feature)
        return words is not None and (not any(map(is_synset, words)) or feature in self.wordnet.noun_features)

    def _kind(self, phrase: tuple[str, str | None, str | None]) -> str:
        phrase_type, lemma, tag = phrase[0], phrase[1] or "", phrase[2] or ""
        if phrase_type != NOMINAL:
            return " ".join(self.definitions.clause[phrase_type])
        features = self.definitions.noun[lemma] or self.definitions.noun[tag]
        if not features and tag == "NOUN":
            features = tuple(self.wordnet.nouns.get(lemma, "").split())
        return " ".join((*features, *self._listed.get(lemma, ())))

    def _violated(self, key: tuple[Constraint, str]) -> bool:
        constraint, kind = key
        return bool(kind) and not self._holds(constraint.syntax, kind.split())

    def _implausible(self, key: tuple[str, str]) -> bool:
        role, features = key[0], set(key[1].split())
        needed = self.definitions.needs[role]
        return bool(needed and features.isdisjoint(needed)) or not features.isdisjoint(self.definitions.excludes[role])

    def _holds(self, condition: Restriction | str, features: list[str]) -> bool:
        if isinstance(condition, Restriction):
            return (any if condition.any else all)(self._holds(inner, features) for inner in condition.conditions)
        name = condition[1:]
        return (name in features) == (condition[0] == "+") or not self.is_testable(name)
