"""A spaCy pipeline component: `nlp.add_pipe("grew_srl")`.

It puts each argument in `doc.spans["roles"]`, labelled with its role, with its verb's token in `span._.verb`;
each modifier in `doc.spans["modifiers"]`; and each predicate in `doc.spans["predicates"]`, labelled with its class.
"""

from __future__ import annotations

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.text import to_conllu

_GROUPS = ("predicates", "roles", "modifiers")


@Language.factory("grew_srl", default_config={"options": {}}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, options: dict[str, Any]) -> Component:
    """`options` are the keyword arguments of `Labeller`."""
    return Component(Labeller(**options))


class Component:
    def __init__(self, labeller: Labeller) -> None:
        self.labeller = labeller

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) and not doc.has_annotation("DEP"):
            raise CorpusError("the Doc has no parse", hint="add grew_srl after the parser and the lemmatizer")
        groups: dict[str, list[Span]] = {name: [] for name in _GROUPS}
        for sentence in doc.sents if len(doc) else ():
            block = Block(to_conllu(sentence, (token.idx for token in sentence), str(sentence.start)), "<Doc>")
            before = sentence.start - 1
            for predicate in self.labeller.label(block).predicates:
                parts = [("predicates", (predicate.id, predicate.id), predicate.verb_class)]
                parts += [("roles", one.span, one.label or one.role) for one in predicate.arguments]
                parts += [("modifiers", one.span, one.label or one.type) for one in predicate.modifiers]
                # One phrase can have a role for two verbs, and extension values are kept by position alone.
                # The span's ID is its own, and is saved with the Doc.
                for group, (start, end), label in parts:
                    verb = str(before + predicate.id)
                    groups[group].append(Span(doc, before + start, before + end + 1, label or "", span_id=verb))
        for name, spans in groups.items():
            doc.spans[name] = spans
        return doc


def _verb(span: Span) -> Token | None:
    return span.doc[int(span.id_)] if span.id_.isdecimal() else None


Span.set_extension("verb", getter=_verb, force=True)
