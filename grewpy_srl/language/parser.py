"""Parse rule text. Syntax trees are cached by content, so a warm run does not even import Lark."""

from __future__ import annotations

import io
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grewpy_srl.cache import cached, digest
from grewpy_srl.errors import RuleError
from grewpy_srl.language.syntax import Declaration, File, Filter, Request
from grewpy_srl.resources import GRAMMARS

if TYPE_CHECKING:
    from lark import Lark, Tree

_MAX_KEY_PARTS = 100


def parse_file(file: File) -> tuple[Declaration, ...]:
    """Return the declarations of a rule file."""

    def parse() -> tuple[Declaration, ...]:
        return tuple(_parse(file, "file"))

    return parse() if file.path.endswith(">") else cached("rules " + file.path, _version() + file.text, parse)


def parse_request(file: File) -> Request:
    """Parse a `pattern` with its `with` and `without` blocks."""
    request: Request = _parse(file, "request")
    return request


def parse_key(text: str) -> Filter | Tree[Any]:
    """Parse a clustering key: clauses in braces as a `with` block, any other by grammars/key.lark."""
    from lark import UnexpectedInput

    if text.lstrip().startswith("{"):
        request = parse_request(File("<key>", f"with {text}"))
        if len(request.filters) == 1 and not request.clauses:
            return request.filters[0]
    elif sum(map(text.count, "(+-")) <= _MAX_KEY_PARTS:
        with suppress(UnexpectedInput):
            return _parser("key.lark", "key").parse(text)
    forms = "X.lemma, X.f/g, e.label, meta.sent_id, length(X,Y), X#Y, X -> Y, (X.f, Y.g), { X << Y }"
    raise RuleError(f"bad key `{text}`", hint=f"a key looks like one of {forms}")


def _parse(file: File, start: str) -> Any:
    from lark import UnexpectedInput

    from grewpy_srl.language.builder import Builder
    from grewpy_srl.language.mistakes import explain

    parser = _parser("grs.lark", "file", "request")
    try:
        tree = parser.parse(file.text, start)
    except UnexpectedInput as error:
        raise explain(error, file, parser) from None
    return Builder(file).build(tree)


@cache
def _parser(name: str, *starts: str) -> Lark:
    """Return the parser of a grammar. Its tables go through our cache, since Lark's own has no checksum."""
    import lark

    grammar = (GRAMMARS / name).read_text(encoding="utf-8")

    def tables() -> bytes:
        stream = io.BytesIO()
        lark.Lark(grammar, parser="lalr", start=list(starts), propagate_positions=True).save(stream)
        return stream.getvalue()

    content = digest(lark.__version__, sys.version, grammar, *starts)
    return lark.Lark.load(io.BytesIO(cached(f"parser {name}", content, tables)))


@cache
def _version() -> str:
    """Identify the code that builds syntax trees, so that an upgrade never meets an older tree."""
    sources = [GRAMMARS / "grs.lark", *(Path(__file__).with_name(f"{n}.py") for n in ("syntax", "builder", "regex"))]
    return digest(*(path.read_text(encoding="utf-8") for path in sources))
