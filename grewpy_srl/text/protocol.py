"""What it takes to be a parser of plain text. spaCy is one; `Parser(model)` takes any other."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, Protocol


class Token(NamedTuple):
    """A word of a tree. The tags and the relation are UD's or spaCy's."""

    start: int
    end: int
    """Offsets into the text that was parsed."""
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    """The number of its head in the sentence, from 1, or 0 for a root."""
    deprel: str


Tree = list[Token]


class DependencyParser(Protocol):
    """Cuts texts into sentences, and parses them. To be used with several jobs, it must pickle."""

    @property
    def language(self) -> str:
        """The code of its language, such as `en`. Text that is plainly in another is left unlabelled."""

    @property
    def vocabulary(self) -> Container[str]:
        """Words that are known to exist, to tell "ar-⏎rested" from "state-⏎owned"."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever its trees would."""

    def parse(self, texts: Sequence[str]) -> Iterable[list[Tree]]:
        """Return the sentences of each text."""
