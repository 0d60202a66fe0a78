"""Raw text, through spaCy."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from grewpy_srl.errors import CorpusError, DataError, missing_extra
from grewpy_srl.graph import Block
from grewpy_srl.graph.reader import check_encoding
from grewpy_srl.labelling.clauses.words import straight

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

DEFAULT_MODEL = "en_core_web_sm"
_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]*){9}", re.MULTILINE)
_UNPRINTABLE = re.compile("[\0-\x1f\udc80-\udcff]")


@dataclass(frozen=True)
class Parser:
    """Parses paragraphs into CoNLL-U. The model is a name or a folder, and is loaded when first needed."""

    model: str = DEFAULT_MODEL

    @property
    def nlp(self) -> Language:
        return _load(self.model)

    def parse(self, paragraph: Block) -> Iterator[Block]:
        """Yield the sentences, with `TokenRange` offsets into the paragraph's file."""
        check_encoding(paragraph)
        if _CONLLU_LINE.search(paragraph.text):
            raise CorpusError(
                "this is CoNLL-U, not plain text", paragraph.path, paragraph.line, hint="leave out --text"
            )
        # The parser is misled by curly apostrophes and by tokens that are only spaces, so it is given neither.
        tokens = [token for token in self.nlp.make_doc(straight(paragraph.text)) if not token.is_space]
        forms = [paragraph.text[token.idx : token.idx + len(token)] for token in tokens]
        starts = [(paragraph.offset or 0) + token.idx for token in tokens]
        spaces = [paragraph.text[token.idx + len(token) :][:1].isspace() for token in tokens]
        doc = self.nlp(self.doc([token.text for token in tokens], spaces))
        for number, sentence in enumerate(doc.sents, 1):
            line = paragraph.line + paragraph.text.count("\n", 0, tokens[sentence.start].idx)
            part = slice(sentence.start, sentence.end)
            text = to_conllu(sentence, starts[part], f"{paragraph.number}-{number}", forms[part])
            if number == paragraph.number == 1:  # Offsets and sentence IDs start afresh in each file.
                text = f"# newdoc id = {_UNPRINTABLE.sub('?', paragraph.path)}\n{text}"
            yield Block(text, paragraph.path, line, paragraph.number)

    def sentences(self, paragraphs: Iterable[Block]) -> Iterator[Block]:
        return chain.from_iterable(map(self.parse, paragraphs))

    def doc(self, words: list[str], spaces: list[bool] | None = None) -> Doc:
        from spacy.tokens import Doc

        return Doc(self.nlp.vocab, words, spaces)


def to_conllu(sentence: Iterable[Token], starts: Iterable[int], sent_id: str, forms: Sequence[str] = ()) -> str:
    """Write parsed tokens as a sentence of CoNLL-U. `starts` has the offset of each, and `forms` its spelling."""
    tokens = list(sentence)
    forms = forms or [token.text for token in tokens]
    text = "".join(form + token.whitespace_ for form, token in zip(forms, tokens, strict=True))
    ids = {token.i: number for number, token in enumerate(tokens, 1)}
    lines = [f"# sent_id = {sent_id}", "# text = " + " ".join(text.split())]
    for token, form, start in zip(tokens, forms, starts, strict=True):
        head = 0 if token.head.i == token.i else ids.get(token.head.i, 0)
        misc = "SpaceAfter=No|" * (not token.whitespace_) + f"TokenRange={start}:{start + len(token)}"
        cells = ids[token.i], form, token.lemma_, token.pos_, token.tag_, token.morph, head, token.dep_, "", misc
        lines.append("\t".join(re.sub(r"\s", " ", str(cell)) or "_" for cell in cells))
    return "\n".join(lines)


@cache
def _load(model: str) -> Language:
    try:
        import spacy
    except ImportError:
        raise missing_extra("text", "plain text") from None
    try:
        nlp = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError):
        hint = f"run `python -m spacy download {DEFAULT_MODEL}`, or name a model or its folder with --spacy-model"
        raise DataError(f"spaCy cannot load the model `{model}`", hint=hint) from None
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise DataError(f"the spaCy model `{model}` has no parser", hint=f"use one that has, such as {DEFAULT_MODEL}")
    return nlp
