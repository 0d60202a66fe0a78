"""A parser's tree as CoNLL-U, in the spelling and with the offsets of the original text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from grewpy_srl.text.cleaning import Passage
from grewpy_srl.text.protocol import Tree

_SPACE = re.compile(r"\s")


def to_conllu(tree: Tree, passage: Passage, comments: Iterable[str]) -> str:
    """Write a sentence of `passage.parsed`, with each word's offsets as `TokenRange`."""
    written, parsed = passage.written, passage.parsed
    shown, text, lines = parsed.text, [], []
    for number, (first, last, lemma, upos, xpos, feats, head, deprel) in enumerate(tree, 1):
        start, end = parsed.starts[first], parsed.ends[last - 1]
        form = written.text[start:end]
        if len(form) != last - first:  # the parser was not shown a prefix, or was shown a stand-in
            word = shown[first:last]
            lemma = form[: -len(word)].lower() + lemma if form.lower().endswith("-" + word.lower()) else form
        is_glued = shown[last : last + 1] not in (" ", "")
        misc = f"{'SpaceAfter=No|' * is_glued}TokenRange={written.starts[start]}:{written.ends[end - 1]}"
        lemma = lemma if lemma.isalnum() else _SPACE.sub(" ", lemma) or "_"
        tags = f"{upos or '_'}\t{xpos or '_'}\t{feats or '_'}"
        lines.append(f"{number}\t{form}\t{lemma}\t{tags}\t{head}\t{deprel or '_'}\t_\t{misc}")
        text.append(form if is_glued else form + " ")
    return "\n".join([*(f"# {comment}" for comment in comments), f"# text = {''.join(text).strip()}", *lines])
