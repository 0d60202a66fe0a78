"""Who is an actor, and which spellings are one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable

from grewpy_srl.text.words import word_list

Names = tuple[str, ...]

_WORD = re.compile(r"\w")


def names_in(cell: str) -> Names:
    """Return the actors of a cell. A pronoun or a stray dash is none, but "US" and "WHO" are."""
    pronouns = word_list("pronouns")
    names = (name.strip() for name in cell.split(";"))
    return tuple(dict.fromkeys(name for name in names if _WORD.search(name) and _uncapitalised(name) not in pronouns))


def respelled_names(names: set[str], within_sentence: Callable[[set[str]], Iterable[str]]) -> dict[str, str]:
    """Map "The union" to "the union", and "Police" to "police", but not "Turkey" to "turkey".

    `within_sentence` says which of some words have their capital elsewhere than at the start of a sentence.
    """
    twins = {name: small for name in names if (small := _uncapitalised(name)) != name and small in names}
    proper = set(within_sentence({name for name in twins if " " not in name}))
    return {name: small for name, small in twins.items() if name not in proper}


def respelled_predicates(predicates: Counter[str]) -> dict[str, str]:
    """Map each predicate that is spelled in two ways to the more common one."""
    usual = {predicate_key(predicate): predicate for predicate, _ in reversed(predicates.most_common())}
    return {one: other for one in predicates if (other := usual[predicate_key(one)]) != one}


def predicate_key(predicate: str) -> str:
    """Return what the spellings of a predicate have in common."""
    verb, space, particle = predicate.casefold().partition(" ")
    for british, american in (pair.split("/") for pair in word_list("spellings")):
        if verb.endswith(british):
            return verb.removesuffix(british) + american + space + particle
    return verb + space + particle


def _uncapitalised(name: str) -> str:
    return name[0].lower() + name[1:]
