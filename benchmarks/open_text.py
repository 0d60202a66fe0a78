"""Write the openly licensed text from which the shipped counts are learned, a file for each source.

usage: python benchmarks/open_text.py FOLDER

It needs NLTK's `state_union`, `inaugural`, `gutenberg` (all in the public domain) and `masc_tagged` (the Manually
Annotated Sub-Corpus, free for any use). Only their words are taken.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

from nltk.corpus import gutenberg, inaugural, masc_tagged, state_union
from nltk.tokenize.treebank import TreebankWordDetokenizer

# The prose of the last two centuries; the other books are verse, plays and the Bible.
AUTHORS = ("austen", "bryant", "burgess", "carroll", "chesterton", "edgeworth", "melville")


def texts() -> Iterator[tuple[str, str]]:
    for name, corpus in (("state_union", state_union), ("inaugural", inaugural)):
        yield name, "\n\n".join(line for line in corpus.raw().splitlines() if line.strip())
    for author in AUTHORS:
        yield author, gutenberg.raw([book for book in gutenberg.fileids() if book.startswith(author)])
    join = TreebankWordDetokenizer().detokenize
    yield "masc", "\n\n".join(map(join, masc_tagged.sents()))


def main() -> None:
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for name, text in texts():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
