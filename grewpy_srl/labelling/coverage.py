"""Tells a user whose input is not in the language of the rules."""

from __future__ import annotations

from dataclasses import dataclass

from grewpy_srl.labelling.results.sentence import Sentence

# Fewer than these say nothing about the language.
_FEW_VERBS, _FEW_WORDS = 3, 20


@dataclass(slots=True)
class Coverage:
    """How many words and predicates a run saw, and for how many of those the lexicon had a class."""

    words: int = 0
    predicates: int = 0
    known: int = 0
    foreign: int = 0
    """The sentences that were left unlabelled for their language."""
    first_foreign: str = ""
    is_english: bool = True
    """Whether the pipeline is."""

    @classmethod
    def of(cls, sentence: Sentence) -> Coverage:
        if sentence.foreign:
            return cls(
                foreign=1, first_foreign=f"{sentence.block.path}:{sentence.block.line} is in `{sentence.foreign}`"
            )
        coverage = cls(len(sentence.words))
        for one in sentence.predicates:
            if one.kind == "verb" and (one.verb_class or one.arguments or not one.modifiers):
                coverage.predicates += 1
                coverage.known += one.verb_class is not None
        return coverage

    def add(self, other: Coverage) -> None:
        """Count another part of the run."""
        self.words += other.words
        self.predicates += other.predicates
        self.known += other.known
        self.foreign += other.foreign
        self.first_foreign = self.first_foreign or other.first_foreign

    @property
    def warning(self) -> str | None:
        unknown = self.predicates - self.known
        ask = "is the input English?" if self.is_english else "`grew-srl gaps` lists them"
        if self.foreign:
            cause = f"{self.foreign} sentence(s) in another language got no labels, since their verbs are unknown"
            return f"{cause}: {self.first_foreign}; {ask if self.is_english else 'is the parser the right one?'}"
        if unknown >= _FEW_VERBS and unknown > self.known:
            return f"most verbs are unknown ({unknown} of {self.predicates}) and got no roles; {ask}"
        if self.words >= _FEW_WORDS and not self.known:
            return f"all verbs are unknown, if these {self.words} words have any; {ask}"
        return None
