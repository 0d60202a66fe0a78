"""Parse rule text. Syntax trees are cached by content, so a warm run does not even import Lark."""

from __future__ import annotations

import io
import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from grewpy_srl.cache import cached, digest, loading_digest
from grewpy_srl.errors import RuleError
from grewpy_srl.language.syntax import Declaration, File, Filter, Request
from grewpy_srl.resources import GRAMMARS

if TYPE_CHECKING:
    from lark import Lark, Tree

_MAX_KEY_PARTS = 100
# No text is ever lexed as BROKEN: recovery.py hands the token to the parser.
_RECOVERY = """
%declare BROKEN
unreadable: BROKEN
%extend _declaration: unreadable
"""


def parse_partly(file: File, use_cache: bool) -> tuple[Declaration, ...]:
    """Return the declarations of a rule file, with a `Broken` for each that cannot be read."""

    def parse() -> tuple[Declaration, ...]:
        from grewpy_srl.language.builder import Builder
        from grewpy_srl.language.recovery import parse_recovering

        return tuple(Builder(file).build(parse_recovering(file, _rule_parser())))

    return cached("rules " + file.path, loading_digest() + file.text, parse) if use_cache else parse()


def parse_request(file: File) -> Request:
    """Parse a `pattern` with its `with` and `without` blocks."""
    from lark import UnexpectedInput

    from grewpy_srl.language.builder import Builder
    from grewpy_srl.language.mistakes import explain

    try:
        tree = _rule_parser().parse(file.text, "request")
    except UnexpectedInput as error:
        raise explain(error, file, _rule_parser()) from None
    request: Request = Builder(file).build(tree)
    return request


def parse_key(text: str) -> Filter | Tree[Any]:
    """Parse a clustering key: clauses in braces as a `with` block, any other by grammars/key.lark."""
    from lark import UnexpectedInput

    if text.lstrip().startswith("{"):
        request = parse_request(File("<key>", f"with {text}"))
        if len(request.filters) == 1 and not request.clauses and not request.calls:
            return request.filters[0]
    elif sum(map(text.count, "(+-")) <= _MAX_KEY_PARTS:
        with suppress(UnexpectedInput):
            return _parser("key.lark", "key").parse(text)
    forms = "X.lemma, X.f/g, e.label, meta.sent_id, length(X,Y), X#Y, X -> Y, (X.f, Y.g), { X << Y }"
    raise RuleError(f"bad key `{text}`", hint=f"a key looks like one of {forms}")


def _rule_parser() -> Lark:
    return _parser("grs.lark", "file", "request", extension=_RECOVERY)


@cache
def _parser(name: str, *starts: str, extension: str = "") -> Lark:
    """Return the parser of a grammar. Its tables go through our cache, since Lark's own has no checksum."""
    import lark

    grammar = (GRAMMARS / name).read_text(encoding="utf-8") + extension

    def tables() -> bytes:
        stream = io.BytesIO()
        options: dict[str, Any] = {"start": list(starts), "propagate_positions": True, "import_paths": [str(GRAMMARS)]}
        lark.Lark(grammar, parser="lalr", **options).save(stream)
        return stream.getvalue()

    content = digest(lark.__version__, sys.version, loading_digest(), grammar, *starts)
    return lark.Lark.load(io.BytesIO(cached(f"parser {name}", content, tables)))
