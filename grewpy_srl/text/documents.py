"""Documents of plain text, from files and from the records in them."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from grewpy_srl.corpus.dates import Order
from grewpy_srl.corpus.documents import Document, streamed
from grewpy_srl.corpus.inputs import Inputs, PathLike, ending_of, opened, walk
from grewpy_srl.errors import CorpusError
from grewpy_srl.text.paragraphs import Paragraph, paragraphs_of_file, paragraphs_of_string
from grewpy_srl.text.records.delimited import is_table
from grewpy_srl.text.records.files import ENCODING_HINT, UNDECODED, known_encoding, type_of, undecodable
from grewpy_srl.text.records.objects import is_json, read_objects
from grewpy_srl.text.records.record import TITLE_ROWS, Columns, Record
from grewpy_srl.text.records.tables import read_tables

_TABLES, _JSON, _WORKBOOKS = (".csv", ".tsv"), (".jsonl", ".ndjson", ".json"), (".xlsx", ".xlsm")
_MARKED_UP = (".md", ".markdown", ".html", ".htm")
# A folder gives the first of these kinds that it has.
_KINDS = ((".txt",), (*_TABLES, *_JSON[:2], *_WORKBOOKS), _JSON[2:], _MARKED_UP)
_IDS_KEPT = 500_000


class Documents(Inputs[Document[Paragraph]]):
    """A text file is a document, and so is each record of a CSV, TSV, JSON or Excel file."""

    is_text = True

    def __init__(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        text_column: str | None = None,
        id_column: str | None = None,
        date_column: str | None = None,
        keep_columns: Sequence[str] = (),
        encoding: str | None = None,
        date: str | None = None,
        date_order: Order | None = None,
    ) -> None:
        """The encoding is UTF-8, unless it is named or the file has a byte-order mark."""
        self.columns = Columns(text_column, id_column, date_column, tuple(keep_columns))
        self.encoding = known_encoding(encoding)
        self.skipped: list[str] = []
        """What to tell of the files that a folder has beside those that are read."""
        self._ids: set[int] = set()
        super().__init__(paths, date=date, date_order=date_order)

    @property
    def has_records(self) -> bool:
        """Whether any file may hold records. What comes through a pipe cannot be looked at beforehand."""
        return any(path == "-" or not Path(path).is_file() or self._holds_records(path) for path in self.paths)

    @property
    def settings(self) -> str:
        return f"{super().settings} {self.columns} {self.encoding}"

    def documents_by_file(self) -> Iterator[Iterator[Document[Paragraph]]]:
        return self.by_file()

    def by_file(self) -> Iterator[Iterator[Document[Paragraph]]]:
        self._ids.clear()
        return super().by_file()

    def split(self, stream: io.BufferedReader, name: str) -> Iterator[Document[Paragraph]]:
        kind, encoding = self._kind(stream.peek(), name)
        if kind in _TABLES + _WORKBOOKS:
            records = read_tables(stream, name, self.columns, self.columns.records, self.notes, self.encoding)
            yield from self._documents(records, name)
            return
        # Undecodable bytes travel on as surrogates, so that they spoil only their own paragraph.
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
        if kind in _JSON:
            yield from self._documents(read_objects(text, name, self.columns), name)
        else:
            yield from streamed(Document(name, self._prose(text, name), name, self.dating.default, is_file=True))

    def _kind(self, start: bytes, name: str) -> tuple[str, str]:
        """Return the ending that a file has or would deserve, and its encoding."""
        ending, encoding = type_of(start, name, self.encoding)
        if ending in _TABLES + _JSON + _WORKBOOKS:
            return ending, encoding
        text = start.decode(encoding, "replace")
        if is_json(text):
            return ".json", encoding
        top = io.StringIO(text, newline="").readlines()[:TITLE_ROWS]
        return ".csv" if self.columns.text or self.columns.id or is_table(top) else ".txt", encoding

    def _holds_records(self, path: str) -> bool:
        with opened(path) as stream:
            return self._kind(stream.peek(), path)[0] != ".txt"

    def _prose(self, text: TextIO, name: str) -> Iterator[Paragraph]:
        paragraph = None
        try:
            for paragraph in paragraphs_of_file(text):
                yield paragraph
        except UnicodeError as error:
            raise undecodable(error, name) from None
        if paragraph is None:
            self.notes.add("empty file", "the file has no text", name)

    def _documents(self, records: Iterator[Record], name: str) -> Iterator[Document[Paragraph]]:
        number = 0
        try:
            for number, record in enumerate(records, 1):
                yield self._document(record, number, name)
        except UnicodeError as error:
            raise undecodable(error, name) from None
        if not number:
            self.notes.add("empty file", "no document was found in the file", name)

    def _document(self, record: Record, number: int, path: str) -> Document[Paragraph]:
        line, fault = record.line, record.fault
        if not fault and any(map(UNDECODED.search, (record.text, record.id, *record.kept))):
            fault = CorpusError("the record is not UTF-8, or has half a character", path, line, hint=ENCODING_HINT)
        if fault:
            return Document(str(number), [Paragraph("", line, fault=fault)], path)
        if not record.text.strip():
            self.notes.add("empty", "the record has no text", path, line)
        if record.id and hash(record.id) in self._ids:
            hint = "both are read, but their rows cannot be told apart; name a column of unique IDs with --id-column"
            self.notes.add("repeated", f"the ID `{record.id[:80]}` is repeated", path, line, hint)
        elif record.id and len(self._ids) < _IDS_KEPT:
            self._ids.add(hash(record.id))
        date, kept = self.dating.read(record.date, path, line), dict(zip(self.columns.kept, record.kept, strict=False))
        return Document(record.id or str(number), paragraphs_of_string(record.text, line), path, date, kept)

    def _listed(self, folder: Path) -> list[Path]:
        files, kinds = walk(folder, self._folders), _KINDS[1:3] if self.columns != Columns() else _KINDS
        counts = Counter(map(ending_of, files))
        kind = next((kind for kind in kinds if any(map(counts.get, kind))), sum(kinds, ()))
        self.endings = tuple(dict.fromkeys(self.endings + kind))
        others = [f"{count} {ending or 'other'}" for ending, count in counts.most_common() if ending not in kind]
        if others:
            hint = "name them, or their column with --text-column, to read them"
            self.skipped.append(str(CorpusError(f"skipped {', '.join(others)} file(s)", str(folder), hint=hint)))
        return [file for file in files if ending_of(file) in kind]
