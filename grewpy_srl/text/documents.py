"""Documents of plain text, cut into paragraphs that a parser can take."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block
from grewpy_srl.graph.reader import check_encoding
from grewpy_srl.text.records import JSON_LINES, TABLES, Fields, Record, read_json_lines, read_table

MAX_PIECE = 20_000
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# Where to cut a paragraph that is too long, the best place first.
_CUTS = [re.compile(rf"(?s).*{place}") for place in (r"[.!?]\W?\n", r"[.!?]\W?\s", r"\n", r"\s")]
ENCODING_HINT = "save the file as UTF-8, or name its encoding with --encoding, such as cp1252 or utf-16"
_PLAIN = (".txt",)


@dataclass
class Paragraph(Block):
    """A piece of plain text. Its `number` and `offset` count from the start of its document."""

    in_record: bool = False
    """Whether its document is a record. If not, the document is the file, and its ID the path."""
    fault: CorpusError | None = None
    """Why the record cannot be read. It is raised where the paragraph would be parsed."""


class Documents(Corpus):
    """Paragraphs from files of plain text, and from the records of CSV, TSV and JSON Lines files, in order."""

    endings: tuple[str, ...] = _PLAIN

    def __init__(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        text_column: str | None = None,
        id_column: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        """A folder gives its .txt files; if it has none, or a column is named, its files of records."""
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except LookupError:
            raise CorpusError(f"there is no encoding `{encoding}`", hint="try cp1252, latin-1 or utf-16") from None
        self.fields = Fields(text_column, id_column)
        self.encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        super().__init__(paths)

    @property
    def has_records(self) -> bool:
        return any(map(self._holds_records, self.paths))

    @property
    def settings(self) -> str:
        return f"{self.fields} {self.encoding}"

    def split(self, stream: TextIO, name: str) -> Iterator[Paragraph]:
        """Cut one file into paragraphs."""
        try:
            if not self._holds_records(name):
                yield from split_paragraphs(stream, name)
                return
            read = read_json_lines if _ending(name) in JSON_LINES else read_table
            for record in read(_decoded(stream, name), name, self.fields):
                yield from paragraphs_of(record, name)
        except UnicodeError as error:
            cause = f"the text is not in the encoding {self.encoding}: {getattr(error, 'reason', error)}"
            raise CorpusError(cause, name, hint=ENCODING_HINT) from None

    def _holds_records(self, name: str) -> bool:
        return _ending(name) in TABLES + JSON_LINES or self.fields != Fields()

    def _decode(self, binary: BinaryIO, name: str) -> io.TextIOWrapper:
        # A cell keeps its own line ends, so that offsets into it hold.
        newline = "" if self._holds_records(name) else None
        return io.TextIOWrapper(binary, self.encoding, errors="surrogateescape", newline=newline)

    def _find(self, path: str) -> list[tuple[str, Path]]:
        if Path(path).is_dir() and (self.fields != Fields() or not any(Path(path).rglob("*.[tT][xX][tT]*"))):
            self.endings = _PLAIN + TABLES + JSON_LINES[:2] if self.fields == Fields() else TABLES + JSON_LINES[:2]
        return super()._find(path)


def _decoded(stream: TextIO, name: str) -> Iterator[str]:
    """Yield the lines, and refuse the first that is in another encoding."""
    for number, line in enumerate(stream, 1):
        check_encoding(Block(line, name, number), hint=ENCODING_HINT)
        yield line


def _ending(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def paragraphs_of(record: Record, path: str = "<string>") -> Iterator[Paragraph]:
    """Yield the paragraphs of one document."""
    if record.fault:
        yield Paragraph(" ", path, record.line, offset=0, document=record.id, in_record=True, fault=record.fault)
    text = record.text.replace("\r\n", " \n").replace("\r", "\n")  # as long as it was
    for one in split_paragraphs(io.StringIO(text), path):
        yield Paragraph(one.text, path, record.line, one.number, offset=one.offset, document=record.id, in_record=True)


def split_paragraphs(stream: TextIO, path: str = "<string>") -> Iterator[Paragraph]:
    """A blank line ends a paragraph; a single line break does not."""
    rest, offset, line, number = "", 0, 1, 0
    while rest := rest + stream.read(MAX_PIECE - len(rest)):
        found = _BLANK_LINE.search(rest)
        if not found and len(rest) == MAX_PIECE:
            found = next(filter(None, (cut.match(rest) for cut in _CUTS)), None)
        piece = rest[: found.end()] if found else rest
        if not piece.isspace():
            number += 1
            yield Paragraph(piece, path, line, number, offset=offset, document=path)
        rest, offset, line = rest[len(piece) :], offset + len(piece), line + piece.count("\n")
