"""A labelled sentence, and what it converts to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from grewpy_srl.graph import Block, Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.results.conllu import with_labels
from grewpy_srl.labelling.results.html import to_html
from grewpy_srl.labelling.results.objects import Date, Phrase, Predicate, Reference
from grewpy_srl.text.languages import FOREIGN

if TYPE_CHECKING:
    from conllu import TokenList

    from grewpy_srl.graph.network import NetworkGraph
    from grewpy_srl.labelling.clauses.words import Words
    from grewpy_srl.labelling.results.spans import Spans


@dataclass
class Sentence:
    """A labelled sentence."""

    sent_id: str
    text: str
    words: list[str]
    """The form of word 1, word 2, ..."""
    predicates: list[Predicate]
    block: Block = field(repr=False)
    rewritten: Graph = field(repr=False, compare=False)
    """The graph as the rules left it."""
    has_labels: bool = field(default=False, repr=False)
    columns: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The cells that were kept of its document's record."""
    references: list[Reference] = field(default_factory=list)
    dates: list[Date] = field(default_factory=list)
    entities: dict[int, str | None] = field(default_factory=dict, repr=False)
    """Who is meant by the head of each name, noun phrase and pronoun. It is None for a pronoun that is left open."""
    nodes: list[int] = field(default_factory=list, repr=False)
    """The node of each predicate in `rewritten`. That of a gapped one is not its word's."""
    spelling: Words = field(kw_only=True, repr=False, compare=False)
    tree: Spans | None = field(default=None, kw_only=True, repr=False, compare=False)
    """These two give the text and the extent of any phrase. The second is there if a predicate needed it."""

    @property
    def foreign(self) -> str | None:
        """The code of its language, if it was left unlabelled for being in another one."""
        return self.block.meta.get(FOREIGN)

    @property
    def doc(self) -> str | None:
        """The ID of its document: a record's, a text file's path, or the last `# newdoc id` of CoNLL-U."""
        return self.block.document or None

    @property
    def in_context(self) -> list[tuple[Phrase, str]]:
        """Each reference and date with what it stands for, for a reader."""
        meant: list[tuple[Phrase, str]] = [(one, one.refers_to.seen_from(self.sent_id)) for one in self.references]
        return meant + [(one, one.value) for one in self.dates]

    def meant_by(self, phrases: Iterable[Phrase]) -> str | None:
        """Return who some phrases stand for. One that the rules took for no mention stands for itself."""
        each = (one for phrase in phrases for one in getattr(phrase, "conjuncts", None) or [phrase])
        names = (self.entities.get(one.head, getattr(one, "unmarked", None) or one.text) for one in each)
        return "; ".join(filter(None, names)) or None

    def source_of(self, predicate: Predicate) -> str | None:
        """Return who is meant by a predicate's `according_to`."""
        source = predicate.according_to
        return predicate.source_entity or self.meant_by([source] if source and not source.sent_id else [])

    @cached_property
    def graph(self) -> NetworkGraph:
        """The tree in UD 2, with the edges that the rules added and a `role:` edge for each role."""
        graph = self.rewritten.copy()
        for predicate in self.predicates:
            if not predicate.gapped:
                graph.set_feature(predicate.id, v.CLASS, predicate.verb_class)
            for argument in predicate.arguments:
                if argument.role and not argument.continuation:
                    graph.link(predicate.id, f"{v.ROLE}:{argument.role}", argument.head)
        return graph

    def to_dict(self) -> dict[str, Any]:
        """Return the sentence as JSON Lines has it."""
        predicates = [predicate.to_dict(self.has_labels) for predicate in self.predicates]
        data = {"sent_id": self.sent_id, "text": self.text, "predicates": predicates}
        data["references"] = [one.to_dict() for one in self.references]
        data["dates"] = [one.to_dict() for one in self.dates]
        return {"doc": self.doc} | data if self.block.document else data

    def to_tokenlist(self) -> TokenList:
        """Return the labelled CoNLL-U as the `conllu` library's type."""
        import conllu

        return conllu.parse(self.to_conllu(), fields=[name.lower() for name in self.block.columns])[0]

    def to_conllu(self, *, deep: bool = False) -> str:
        """Return the input with the labels in MISC; with `deep`, also the rules' edges in DEPS."""
        return with_labels(self.graph if deep else self.rewritten, self.predicates, deep)

    def _repr_html_(self) -> str:
        return to_html(self.words, self.predicates, self.in_context)
