"""A report as a file, a page, or a table for a terminal."""

from __future__ import annotations

import os
from collections.abc import Sequence

from grewpy_srl.corpus.inputs import PathLike, ending_of
from grewpy_srl.corpus.output import write_output
from grewpy_srl.corpus.tables import Count, write_table
from grewpy_srl.errors import CorpusError
from grewpy_srl.render.pages import filled_page
from grewpy_srl.report.report import Report

_KINDS = {".html": "page", ".htm": "page", ".gexf": "network"}
_KINDS |= dict.fromkeys((".tsv", ".csv", ".xlsx", ".txt", ""), "counts")
_SCRIPTS = ("rows", "widgets", "sentences", "timeline", "network", "main")


def kind_of_report(path: PathLike | None, by: Sequence[str] = ()) -> str:
    """Return what a file's ending asks for: `counts`, a `network` or a `page`."""
    if not (kind := _KINDS.get(ending_of(path or ""))) or str(path).endswith(("/", os.sep)):
        hint = "end its name in .tsv, .csv or .xlsx for counts, .gexf for a network, or .html for a page"
        raise CorpusError("this name does not say what to write", str(path), hint=hint)
    if by and kind != "counts":
        raise CorpusError(f"--by is for counts, and this is a {kind}", str(path), hint="leave it out")
    return kind


def write_report(report: Report, path: PathLike | None, *by: str) -> None:
    """Write what the file's ending asks for. Without a file, the counts go to standard output as TSV."""
    kind = kind_of_report(path, by)
    if kind == "page":
        from grewpy_srl.report.page import page_data

        write_output(path, [filled_page("report/page", page_data(report), [f"report/{name}" for name in _SCRIPTS])])
    elif kind == "network":
        from grewpy_srl.report.network import write_gexf

        write_gexf(report.network(), path or "-")
    else:
        rows = (list(row.values()) for row in report.counts(*by))
        write_table(path, report.count_columns(*by), ([*cells, Count(count)] for *cells, count in rows))
