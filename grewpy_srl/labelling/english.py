"""Whether a pipeline is for English. Only then does it get the built-in parts that it does not name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grewpy_srl.language.syntax import LexiconDeclaration, Link
from grewpy_srl.resources import ENGLISH

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")


def declared_language(declarations: Sequence[LexiconDeclaration]) -> str | None:
    """Return the code in the last `language` declaration, without its region."""
    for link in reversed(declarations):
        if isinstance(link, Link) and link.kind == "language":
            if not (code := _CODE.fullmatch(link.path.lower())):
                raise link.at.error(f"`{link.path}` is no language code", 'write two or three letters: language "fr"')
            return code[1]
    return None


def language_of(declarations: Sequence[LexiconDeclaration], has_verbnet: bool) -> str | None:
    """Return the language that a pipeline declares; or else English, if its verbs are VerbNet's."""
    return declared_language(declarations) or (ENGLISH if has_verbnet else None)
