"""Tables that open safely in pandas and in spreadsheets: TSV, CSV and Excel's workbooks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from grewpy_srl.corpus.inputs import PathLike, ending_of
from grewpy_srl.corpus.output import open_bytes, open_output
from grewpy_srl.errors import CorpusError

Row = Sequence[object]

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_REVERSED_LABEL = re.compile(r"-\w[\w:@$/.]*")
_NEEDS_QUOTES = {"\t": re.compile(r'[\t\n\r"]'), ",": re.compile(r'[,;\t\n\r"]')}
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
# What XML cannot hold, and what would be read as Excel's way to spell such a character.
_NOT_IN_SHEETS = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Label(str):
    """A cell that is known to be harmless, though it starts like a formula."""


class Count(int):
    """A cell that a workbook holds as a number, so that it can be summed."""


def key_cell(key: str, value: object) -> object:
    """The sign in `-obj` is the clustering key's own, and a spreadsheet can run nothing in a bare label."""
    return Label(value) if "<->" in key and _REVERSED_LABEL.fullmatch(str(value)) else value


def without_guard(text: str) -> str:
    """Undo the apostrophe that `table_row` puts before a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def table_row(cells: Row, delimiter: str = "\t") -> str:
    """Return a line. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    texts, needs_quotes = [], _NEEDS_QUOTES[delimiter].search
    for value in cells:
        if text := "" if value is None else str(value):
            if not text[0].isalnum() and _FORMULA.match(text) and not (_NUMBER.fullmatch(text) or type(value) is Label):
                text = "'" + text
            if needs_quotes(text):
                text = '"' + text.replace('"', '""') + '"'
        texts.append(text)
    return delimiter.join(texts) + "\n"


def write_table(path: PathLike | None, header: Row, rows: Iterable[Row]) -> None:
    """Write a table in the type that the file's name gives, or else as TSV."""
    if ending_of(path or "") == ".xlsx":
        return _write_workbook(path, header, iter(rows))
    delimiter = "," if ending_of(path or "") == ".csv" else "\t"
    with open_output(path) as write:
        write("\ufeff" * (delimiter == ","))  # Without it, Excel garbles accents.
        for row in chain([header], rows):
            write(table_row(row, delimiter))


def _write_workbook(path: PathLike | None, header: Row, rows: Iterator[Row]) -> None:
    """Every cell but a `Count` is text. Rows that a sheet has no room for go to the next."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: object) -> object:
        if type(value) is Count:
            return value
        if not (
            text := _NOT_IN_SHEETS.sub(lambda found: f"_x{ord(found[0]):04X}_", "" if value is None else str(value))
        ):
            return None
        if len(text) > _CELL_CHARACTERS:
            cause = f"a cell has over {_CELL_CHARACTERS:,} characters, which Excel cannot hold: {text[:40]}…"
            raise CorpusError(cause, str(path), hint="write a .csv or .tsv file")
        if text[0] not in "=#":  # openpyxl takes only these for formulas and errors
            return text
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"
        return made

    with open_bytes(path) as stream:
        workbook, first = Workbook(write_only=True), list(islice(rows, 1))
        while first or not workbook.worksheets:
            sheet = workbook.create_sheet()
            sheet.freeze_panes = "A2"
            try:
                for row in chain([header], first, islice(rows, _SHEET_ROWS - 2)):
                    sheet.append(list(map(cell, row)))
            finally:
                sheet.close()
            first = list(islice(rows, 1))
        workbook.save(stream)
