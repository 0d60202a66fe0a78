"""spaCy as a `DependencyParser`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grewpy_srl.cache import digest, file_digest
from grewpy_srl.errors import DataError, missing_extra
from grewpy_srl.resources import ENGLISH
from grewpy_srl.text.protocol import Token, Tree

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

DEFAULT_MODEL = "en_core_web_sm"
# spaCy keeps every word that it meets, and tokenises known ones much faster. Past this many, it is made to forget.
_WORDS_KEPT = 10_000
_COMPOUND = re.compile(r"(?<![\w-])[A-Za-z]+-[A-Za-z]+(?![\w-])")
# spaCy's labels for a participle that serves as an adjective, as in "a state-owned firm".
_ADJECTIVAL = frozenset(["amod", "acomp", "compound", "nmod", "attr", "oprd", "pobj", "dobj", "nsubj"])
_ATTRIBUTES: list[int | str] = ["IDX", "LENGTH", "LEMMA", "POS", "TAG", "MORPH", "HEAD", "DEP", "SENT_START"]


class SpacyParser:
    """Parses with a pipeline's components, or with those that stand before the one named `until`."""

    def __init__(self, nlp: Language, until: str | None = None) -> None:
        self.nlp, self.until, self.language = nlp, until, nlp.lang or ""
        self._word_limit = len(nlp.vocab) + _WORDS_KEPT

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words that the model was saved with. No result may depend on those that it has read since."""
        file = Path(self.nlp.path or "", "vocab", "strings.json")
        return frozenset(json.loads(file.read_bytes()) if self.nlp.path and file.is_file() else ())

    @property
    def fingerprint(self) -> str:
        from importlib.metadata import version

        files = sorted(file for file in Path(self.nlp.path).rglob("*") if file.is_file()) if self.nlp.path else []
        return digest(version("spacy"), *map(file_digest, files))

    @property
    def has_parser(self) -> bool:
        return any("token.dep" in self.nlp.get_pipe_meta(name).assigns for name in self._steps)

    @property
    def _steps(self) -> list[str]:
        names = self.nlp.pipe_names
        return names[: names.index(self.until)] if self.until in names else names

    def parse(self, texts: Sequence[str]) -> list[list[Tree]]:
        nlp = self.nlp
        forgets = not self.until and len(nlp.vocab) > self._word_limit  # A user's own pipeline is left as it is.
        with nlp.memory_zone() if forgets else nullcontext():
            docs = nlp.pipe(texts, disable=nlp.pipe_names[len(self._steps) :])
            trees = [list(trees_in(doc, text)) for doc, text in zip(docs, texts, strict=True)]
        for _, step in nlp.pipeline if forgets else ():
            if len(lemmas := getattr(step, "cache", {})) > 2 * _WORDS_KEPT:
                lemmas.clear()  # the lemmatizer's, which the zone does not reach
        return trees

    def parse_words(self, words: Sequence[str]) -> Tree:
        """Parse one sentence. Offsets count as if a space stood between its words."""
        from spacy.tokens import Doc

        doc = Doc(self.nlp.vocab, list(words), sent_starts=[not index for index in range(len(words))])
        return _tree(self.nlp(doc).to_array(_ATTRIBUTES).tolist(), self.nlp.vocab.strings)


@cache
def load(model: str) -> SpacyParser:
    """Load a model by its name or its folder."""
    try:
        import spacy
    except ImportError:
        raise missing_extra("text", "plain text") from None
    try:
        parser = SpacyParser(spacy.load(model, exclude=["ner", "grew_srl"]))
    except (OSError, ValueError):
        hint = f"run `python -m spacy download {DEFAULT_MODEL}`, or name a model or its folder with --spacy-model"
        raise DataError(f"spaCy cannot load the model `{model}`", hint=hint) from None
    if not parser.has_parser:
        raise DataError(f"the spaCy model `{model}` has no parser", hint=f"use one that has, such as {DEFAULT_MODEL}")
    return parser


def trees_in(doc: Doc, text: str) -> Iterator[Tree]:
    """Yield the sentences of a parsed Doc. `text` is its text, which spaCy is slow to put together."""
    rows = _with_compound_verbs(doc, text).to_array(_ATTRIBUTES).tolist() if len(doc) else []
    starts = [index for index, row in enumerate(rows) if row[-1] == 1 or not index]
    return (_tree(rows[start:end], doc.vocab.strings) for start, end in pairwise([*starts, len(rows)]))


def _tree(rows: list[list[int]], strings: Any) -> Tree:
    tree, count = [], len(rows)
    for number, (start, length, lemma, upos, xpos, feats, distance, deprel, _) in enumerate(rows, 1):
        head = (number + distance) % (1 << 64)  # The distance is unsigned.
        tags = strings[lemma], strings[upos], strings[xpos], strings[feats]
        tree.append(Token(start, start + length, *tags, head if distance and head <= count else 0, strings[deprel]))
    return tree


def _with_compound_verbs(doc: Doc, text: str) -> Doc:
    """Return the Doc, or a copy in which each verb like "double-checked" is one token."""
    compounds = _COMPOUND.finditer(text) if "-" in text and doc.lang_ == ENGLISH else ()
    spans = (doc.char_span(*found.span()) for found in compounds)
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
