"""The English word lists of `rules/text`."""

from functools import cache

from grewpy_srl.resources import ENGLISH, RULES


@cache
def word_list(name: str, language: str = ENGLISH) -> frozenset[str]:
    """Return the words of a list. White space separates them, and `%` starts a comment. Other languages have none."""
    if language != ENGLISH:
        return frozenset()
    lines = (RULES / "text" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines for word in line.partition("%")[0].split())
