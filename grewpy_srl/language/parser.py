"""Parse rule text. Syntax trees are cached by content, so a warm run does not even import Lark."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grewpy_srl.cache import cache_folder, cached, digest
from grewpy_srl.language.syntax import Declaration, File, Request
from grewpy_srl.resources import GRAMMARS

if TYPE_CHECKING:
    from lark import Lark


def parse_file(file: File) -> tuple[Declaration, ...]:
    """Return the declarations of a rule file."""

    def parse() -> tuple[Declaration, ...]:
        return tuple(_parse(file, "file"))

    return parse() if file.path.endswith(">") else cached("rules " + file.path, _version() + file.text, parse)


def parse_request(file: File) -> Request:
    """Parse a `pattern` with its `with` and `without` blocks."""
    request: Request = _parse(file, "request")
    return request


def _parse(file: File, start: str) -> Any:
    from lark import UnexpectedInput

    from grewpy_srl.language.builder import Builder
    from grewpy_srl.language.mistakes import explain

    try:
        tree = _parser().parse(file.text, start)
    except UnexpectedInput as error:
        raise explain(error, file, _parser()) from None
    return Builder(file).build(tree)


@cache
def _parser() -> Lark:
    from lark import Lark

    folder = cache_folder()
    return Lark(
        (GRAMMARS / "grs.lark").read_text(encoding="utf-8"),
        parser="lalr",
        start=["file", "request"],
        propagate_positions=True,
        cache=str(folder / "parser") if folder and os.access(folder, os.W_OK) else False,
    )


@cache
def _version() -> str:
    """Identify the code that builds syntax trees, so that an upgrade never meets an older tree."""
    sources = [GRAMMARS / "grs.lark", *(Path(__file__).with_name(f"{n}.py") for n in ("syntax", "builder", "regex"))]
    return digest(*(path.read_text(encoding="utf-8") for path in sources))
