"""The Language Server Protocol's requests, each passed on to a `Workspace`."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from grewpy_srl.cache import Memo
from grewpy_srl.editor.tokens import LEGEND, semantic_tokens
from grewpy_srl.language.syntax import Place
from grewpy_srl.render.lexer import GrsLexer, SamplesLexer
from grewpy_srl.workbench.check import Finding
from grewpy_srl.workbench.editing.cursor import Kind
from grewpy_srl.workbench.editing.outline import Heading
from grewpy_srl.workbench.editing.workspace import Workspace, is_samples

# Long enough to read the messages that are waiting, so that a burst of keys is checked once.
_PAUSE_SECONDS = 0.01
_TRIGGERS = ["[", ".", "@", "=", ":", "|"]
_ITEMS = {
    Kind.KEYWORD: lsp.CompletionItemKind.Keyword,
    Kind.SET: lsp.CompletionItemKind.Constant,
    Kind.PATTERN: lsp.CompletionItemKind.Function,
    Kind.LABEL: lsp.CompletionItemKind.Reference,
    Kind.FEATURE: lsp.CompletionItemKind.Field,
    Kind.CLASS: lsp.CompletionItemKind.Class,
    Kind.RULE: lsp.CompletionItemKind.Function,
}
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
_SYMBOLS = {
    "package": lsp.SymbolKind.Package,
    "rule": lsp.SymbolKind.Function,
    "amend rule": lsp.SymbolKind.Function,
    "replace rule": lsp.SymbolKind.Function,
    "case": lsp.SymbolKind.Function,
    "pattern": lsp.SymbolKind.Interface,
    "strat": lsp.SymbolKind.Method,
    "class": lsp.SymbolKind.Class,
    "amend": lsp.SymbolKind.Class,
    "include": lsp.SymbolKind.File,
    "import": lsp.SymbolKind.File,
}


class Server(LanguageServer):
    """Serves a workspace. `start_io` runs it on standard input and output."""

    def __init__(self, files: Workspace) -> None:
        super().__init__("grew-srl", version("grew-srl"), lsp.TextDocumentSyncKind.Full)
        self.files = files
        self._open: dict[Path, str] = {}
        """The URI of each open file; the last one edited comes last."""
        self._findings: dict[tuple[Path, str], list[Finding]] = {}
        """By the open file, and the step, that led to them."""
        self._published: dict[str, list[lsp.Diagnostic]] = {}
        self._checking: asyncio.Task[None] | None = None
        for method, handler, options in (
            (lsp.TEXT_DOCUMENT_DID_OPEN, _changed, None),
            (lsp.TEXT_DOCUMENT_DID_CHANGE, _changed, None),
            (lsp.TEXT_DOCUMENT_DID_SAVE, _changed, None),
            (lsp.TEXT_DOCUMENT_DID_CLOSE, _closed, None),
            (lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, _disk_changed, None),
            (lsp.TEXT_DOCUMENT_COMPLETION, _complete, lsp.CompletionOptions(trigger_characters=_TRIGGERS)),
            (lsp.TEXT_DOCUMENT_HOVER, _hover, None),
            (lsp.TEXT_DOCUMENT_DEFINITION, _definition, None),
            (lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _symbols, None),
            (lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _tokens, lsp.SemanticTokensLegend(LEGEND, [])),
        ):
            self.feature(method, options)(handler)

    def edit(self, uri: str, text: str | None) -> None:
        """Note the new text of a document, or with None that it was closed."""
        path = self.path(uri)
        self.files.edit(path, text)
        self._open.pop(path, None)
        if text is not None:
            self._open[path] = uri
        self.check_soon()

    def check_soon(self) -> None:
        """Give up the check that is under way, and start another."""
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.create_task(self._check())

    def path(self, uri: str) -> Path:
        """Return the file of a document. One that was never saved is taken to lie in the project's folder."""
        name = to_fs_path(uri) or Path(self.workspace.root_path or ".", uri.replace("/", "_").replace(":", "_"))
        return Path(name).resolve()

    def uri(self, path: Path) -> str:
        """Return a file's URI, spelled as the editor does if the file is open."""
        return self._open.get(path) or from_fs_path(str(path)) or ""

    def cursor(self, uri: str, position: lsp.Position) -> tuple[Path, int, int]:
        """Return a position's file, and its line and column in characters, from 1."""
        path = self.path(uri)
        found = self.workspace.position_codec.position_from_client_units(self._lines(path), position)
        return path, found.line + 1, found.character + 1

    def range(self, at: Place) -> lsp.Range:
        """Return a place in the editor's units."""
        end = at._replace(start=at.end)
        return lsp.Range(
            *(self._position(one.line, at.file.text[one.start - one.column + 1 : one.start]) for one in (at, end))
        )

    async def _check(self) -> None:
        """Check the open files, the last edited first. Findings go out before the samples are run."""
        self._findings = {key: found for key, found in self._findings.items() if key[0] in self._open}
        for path in reversed(list(self._open)):
            for step in (self.files.findings, self.files.failing_samples):
                await asyncio.sleep(_PAUSE_SECONDS)
                self._findings[path, step.__name__] = step(path)
                self._publish(path if step == self.files.findings or self._findings[path, step.__name__] else None)
        self._publish()

    def _publish(self, checked: Path | None = None) -> None:
        """Send the diagnostics that have changed, and those of the file just checked in any case."""
        diagnostics, lines = defaultdict[str, list[lsp.Diagnostic]](list), Memo(self._lines)
        for (origin, _), findings in self._findings.items():
            for finding in findings:
                path = Path(finding.error.path).resolve() if finding.error.line else origin
                if path == origin or path not in self._open:  # An open file has a check of its own, which is newer.
                    diagnostic, known = self._diagnostic(finding, lines[path]), diagnostics[self.uri(path)]
                    known += [] if diagnostic in known else [diagnostic]
        changed = {uri for uri in {*diagnostics, *self._published} if diagnostics[uri] != self._published.get(uri)}
        for uri in changed.union([self.uri(checked)] if checked else []):
            version = self.workspace.get_text_document(uri).version if uri in self._open.values() else None
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics[uri], version))
        self._published = {uri: found for uri, found in diagnostics.items() if found}

    def _diagnostic(self, finding: Finding, lines: list[str]) -> lsp.Diagnostic:
        error = finding.error
        ends = (
            (min(max(line, 1), len(lines)), max(column, 1))
            for line, column in ((error.line, error.column), finding.end)
        )
        start, end = (self._position(line, lines[line - 1][: column - 1]) for line, column in ends)
        cause = error.cause if error.line or not error.path else f"{error.path}: {error.cause}"
        message = f"{cause}\n{error.hint}" if error.hint else cause
        return lsp.Diagnostic(lsp.Range(start, end), message, _SEVERITIES[finding.severity], source="grew-srl")

    def _lines(self, path: Path) -> list[str]:
        return self.files.text(path).split("\n")

    def _position(self, line: int, before: str) -> lsp.Position:
        return lsp.Position(line - 1, self.workspace.position_codec.client_num_units(before))


def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.edit(uri, ls.workspace.get_text_document(uri).source)


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.edit(params.text_document.uri, None)


def _disk_changed(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    ls.check_soon()


def _complete(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    typed, found = ls.files.complete(*ls.cursor(params.text_document.uri, params.position))
    replaced = ls.range(typed)
    return [
        lsp.CompletionItem(
            one.text,
            kind=_ITEMS.get(one.kind, lsp.CompletionItemKind.Value),
            documentation=_markdown(one.meaning) if one.meaning else None,
            text_edit=lsp.TextEdit(replaced, one.spelling),
        )
        for one in found
    ]


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    at, meaning = ls.files.hover(*ls.cursor(params.text_document.uri, params.position))
    return lsp.Hover(_markdown(meaning), ls.range(at)) if meaning else None


def _definition(ls: Server, params: lsp.DefinitionParams) -> list[lsp.Location]:
    places = ls.files.definitions(*ls.cursor(params.text_document.uri, params.position))
    return [lsp.Location(ls.uri(Path(at.file.path).resolve()), ls.range(at.heading)) for at in places]


def _symbols(ls: Server, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    def symbol(one: Heading) -> lsp.DocumentSymbol:
        kind, children = _SYMBOLS.get(one.keyword, lsp.SymbolKind.Constant), list(map(symbol, one.children))
        return lsp.DocumentSymbol(
            one.name, kind, ls.range(one.at), ls.range(one.at.heading), one.keyword, children=children
        )

    return list(map(symbol, ls.files.outline(ls.path(params.text_document.uri))))


def _tokens(ls: Server, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    path = ls.path(params.text_document.uri)
    lexer = SamplesLexer() if is_samples(path) else GrsLexer()
    length = ls.workspace.position_codec.client_num_units
    return lsp.SemanticTokens(list(semantic_tokens(ls.files.text(path), lexer, length)))


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)
