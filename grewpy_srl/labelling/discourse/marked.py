"""A labelled sentence with the marks that the rules left on it, and its place in its document."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from grewpy_srl.labelling.clauses.tree import Span
from grewpy_srl.labelling.results.objects import Phrase
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.labelling.results.spans import Spans
from grewpy_srl.lexicon.definitions import Lists

if TYPE_CHECKING:
    from grewpy_srl.labelling.discourse.mentions import Mention


class Marked:
    """Memories keep phrases and mentions, and never this, which holds the whole graph."""

    def __init__(self, sentence: Sentence, number: int, paragraph: int, relations: Lists) -> None:
        self.sentence, self.graph, self.size = sentence, sentence.rewritten, len(sentence.words)
        self.number, self.paragraph = number, paragraph
        """Both count from the start of the document."""
        self.relations, self.words = relations, sentence.spelling
        self.mentions: dict[int, Mention] = {}
        """By their heads."""
        self.quotation: dict[int, int] = {}
        """For each word of quoted speech, a number that its quotation has in all its sentences."""

    @cached_property
    def tree(self) -> Spans:
        return self.sentence.tree or Spans(self.graph, self.size, self.relations)

    def having(self, feature: str) -> list[int]:
        """Return the words that have a feature."""
        return [node for node, features in self.graph.features.items() if feature in features and 0 < node <= self.size]

    def phrase(self, head: int, span: Span) -> Phrase:
        """Return some words, as any sentence of the document can point to them."""
        return Phrase(head, span, *self.words.at(span), sent_id=self.sentence.sent_id)
