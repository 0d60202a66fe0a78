"""A parsed spaCy `Doc` as sentences of CoNLL-U, in the spelling and with the offsets of the original text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from grewpy_srl.text.cleaning import Passage

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_SPACE = re.compile(r"\s")
_COMPOUND = re.compile(r"(?<![\w-])[A-Za-z]+-[A-Za-z]+(?![\w-])")
# spaCy's labels for a participle that serves as an adjective, as in "a state-owned firm".
_ADJECTIVAL = frozenset(["amod", "acomp", "compound", "nmod", "attr", "oprd", "pobj", "dobj", "nsubj"])


class Word(NamedTuple):
    """A token, with what the original text has in its place."""

    token: Token
    form: str
    lemma: str
    start: int
    end: int


def sentences_of(doc: Doc, passage: Passage) -> Iterator[list[Word]]:
    """Yield the sentences of a Doc that holds `passage.parsed`."""
    doc = _with_compound_verbs(doc, passage.parsed.text)
    for sentence in doc.sents if len(doc) else ():
        yield [_word(token, passage) for token in sentence]


def _word(token: Token, passage: Passage) -> Word:
    text, lemma = token.text, token.lemma_
    start, end = passage.parsed.origin(token.idx, token.idx + len(text))
    form = passage.written.text[start:end]
    if len(form) != len(text):  # the parser was not shown a prefix, or was shown a stand-in
        lemma = form[: -len(text)].lower() + lemma if form.lower().endswith("-" + text.lower()) else form
    return Word(token, form, lemma, *passage.written.origin(start, end))


def _with_compound_verbs(doc: Doc, text: str) -> Doc:
    """Return the Doc, or a copy in which each verb like "double-checked" is one token."""
    spans = (doc.char_span(*found.span()) for found in _COMPOUND.finditer(text)) if "-" in text else ()
    verbs = [span for span in spans if span is not None and len(span) == 3 and _is_one_verb(span)]
    if not verbs:
        return doc
    merged = doc.copy()
    with merged.retokenize() as retokenizer:
        for span in verbs:
            first, _, last = span
            verb = last if last.pos_ == "VERB" else span.root
            tags: dict[str | int, Any] = {
                "POS": "VERB",
                "TAG": verb.tag_,
                "MORPH": str(verb.morph),
                "LEMMA": f"{first.lower_}-{last.lemma_}",
            }
            retokenizer.merge(merged[span.start : span.end], tags)
    return merged


def _is_one_verb(span: Span) -> bool:
    first, hyphen, last = span
    if hyphen.is_sent_start or last.is_sent_start:
        return False
    if hyphen.pos_ == "VERB":  # the parser took the three for one word itself
        return "VERB" in (last.pos_, span.root.pos_)
    is_clause = any(child.dep_.startswith(("nsubj", "aux", "dobj")) and child.i != first.i for child in last.children)
    return last.pos_ == "VERB" and first.head == last and is_clause and last.dep_ not in _ADJECTIVAL


def to_conllu(sentence: Iterable[Word], sent_id: str) -> str:
    """Write a sentence, with each word's offsets as `TokenRange`."""
    words = list(sentence)
    before, count = words[0].token.i - 1, len(words)
    text, lines = [], []
    for number, (token, form, lemma, start, end) in enumerate(words, 1):
        head, space = token.head.i - before, token.whitespace_
        head = head if head != number and 0 < head <= count else 0
        is_glued = not space and token.i + 1 < len(token.doc)
        misc = f"SpaceAfter=No|TokenRange={start}:{end}" if is_glued else f"TokenRange={start}:{end}"
        tags = f"{token.pos_ or '_'}\t{token.tag_ or '_'}\t{str(token.morph) or '_'}"
        lemma = _SPACE.sub(" ", lemma) or "_"
        lines.append(f"{number}\t{form}\t{lemma}\t{tags}\t{head}\t{token.dep_ or '_'}\t_\t{misc}")
        text.append(form + space)
    return "\n".join([f"# sent_id = {sent_id}", f"# text = {''.join(text).strip()}", *lines])
