"""Samples of a document, and what they can expect: `refers She=Lind`, `source hid=she`, `date May=2024-05`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from grewpy_srl.corpus.dates import Dating
from grewpy_srl.errors import CorpusError
from grewpy_srl.labelling.clauses.words import read_forest
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.language.syntax import Place
from grewpy_srl.workbench.history import History
from grewpy_srl.workbench.notation import write_tree


def _referent(sentence: Sentence, word: int) -> str | None:
    return next((one.refers_to.text for one in sentence.references if one.head == word), None)


def _source(sentence: Sentence, word: int) -> str | None:
    return next((one.according_to.text for one in sentence.predicates if one.id == word and one.according_to), None)


def _date(sentence: Sentence, word: int) -> str | None:
    """That of the expression which has the word or, for a predicate, that of its event."""
    own = (one.value for one in sentence.dates if one.span[0] <= word <= one.span[1])
    return next(own, None) or next((one.date for one in sentence.predicates if one.id == word), None)


IN_CONTEXT = {"refers": _referent, "source": _source, "date": _date}


def read_date(at: Place) -> str | None:
    try:
        return Dating(at.text).default
    except CorpusError as error:
        raise at.error(error.cause, "write it like 2024-05-15") from None


def write_samples(sentences: Iterable[History]) -> Iterator[str]:
    """Yield the lines of samples that expect nothing yet. Sentences that follow one another in a document are one."""
    last = None
    for one in sentences:
        tree = write_tree(read_forest(one.block))
        if last and one.after is last.block:
            yield f"{one.block.opens or 'then'} {tree}\n"
        else:
            yield f"sample {tree}\n" + (f"  dated {one.date}\n" if one.date else "")
        last = one


def unmet(keyword: str, at: Place, sentence: Sentence, word: Callable[[str], int]) -> Iterator[tuple[str, str]]:
    """Yield the kind of each failure, and what was found. A value is a word of the answer, or empty for no answer."""
    for item in at.text.split():
        name, equals, value = item.partition("=")
        if not equals:
            raise at.error(f"cannot read `{item}`", f"write {keyword} WORD=VALUE, or WORD= where there is none")
        found = IN_CONTEXT[keyword](sentence, word(name))
        wanted = rf"(?<![\w-]){re.escape(value.replace('_', ' '))}(?![\w-])"
        if not (found is None if not value else found and re.search(wanted, found)):
            yield "noisy" if not value else "wrong" if found else "missing", f"{keyword} {name}={found or ''}"
