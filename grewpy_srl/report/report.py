"""The rows of a table of events, to choose among and to count."""

from __future__ import annotations

import copy
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product
from typing import TYPE_CHECKING, Any, Self

from grewpy_srl.corpus.dates import Order
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import CorpusError
from grewpy_srl.report.columns import DATED_BY, Columns
from grewpy_srl.report.events import COUNTED, DOC_DATE, STATUSES, Event, Header
from grewpy_srl.report.files import EventFiles, events_in_rows
from grewpy_srl.report.names import respelled_names, respelled_predicates
from grewpy_srl.report.periods import Basis, Calendar
from grewpy_srl.report.selection import note_near_misses, selected

if TYPE_CHECKING:
    import networkx as nx

Wanted = str | int | Iterable[str | int] | None


class Report:
    """Counts who did what to whom. What is claimed, denied or open is never added to what is asserted."""

    def __init__(
        self,
        table: PathLike | Iterable[PathLike] | Iterable[Mapping[str, object]] | EventFiles,
        *,
        dates: Basis = "either",
        date_column: str | None = None,
        date_order: Order | None = None,
        encoding: str | None = None,
    ) -> None:
        """Read one file or several, a data frame, or the rows of `Labeller.events`.

        `dates` says whose date gives a row its year and month, and `date_column` has those of the documents.
        """
        files = _files_or_rows(table, encoding)
        is_files = isinstance(files, EventFiles)
        self.notes: Notes = files.notes if is_files else Notes()
        """What was left out or found odd, here and in the reports selected from this one."""
        self.headers: list[Header] = files.headers if is_files else []
        read = files if is_files else events_in_rows(files, self.headers, self.notes)
        self.rows = self._all = _in_one_spelling(list(read))
        """The selected rows, of every category."""
        self.chosen: dict[str, list[str]] = {}
        """The values that they were selected by."""
        self.calendar = Calendar(dates, date_column or DOC_DATE, date_order, self.notes)
        self.columns = Columns(self.headers, self.calendar, self.notes)
        if date_column:
            self.columns.check(date_column)

    def select(self, /, **wanted: Wanted) -> Self:
        """Return the rows that have, in each column that is named, one of the values given for it.

        The names are those that `counts` takes, and `actor` for a doer, an undergoer or a recipient.
        """
        part = copy.copy(self)
        for name, given in wanted.items():
            if values := [str(given)] if isinstance(given, str | int) else list(map(str, given or ())):
                before, part.rows = part.rows, list(selected(part.rows, self.columns, name.casefold(), values))
                if before and part.chosen and not part.rows:
                    message = f"none of the {len(before):,} row(s) that pass the other filters has this {name}"
                    self.notes.add(
                        f"no {name}", message.removesuffix("_entity"), hint="leave out that filter to see them"
                    )
                part.chosen = part.chosen | {name.casefold(): values}
                note_near_misses(self._all, self.columns, name.casefold(), values, self.notes)
        return part

    @property
    def counts_events_only(self) -> bool:
        """Whoever names a predicate wants it, in whichever category it is."""
        return not self.chosen.keys() & {"category", "predicate"}

    def counts(self, *by: str) -> list[dict[str, str | int]]:
        """Count by doer, predicate, undergoer, status, and other columns, `year`, `month` or `source`."""
        names, rows = self.count_columns(*by)[:-1], self._counted()
        columns, tally = list(map(self.columns.values, names)), Counter[tuple[str, ...]]()
        for row in rows:
            tally.update(product(*[values(row) or ("",) for values in columns]))
        periods = [place for place, name in enumerate(names) if self.columns.is_period(name)]
        if periods:
            self._note_dates(rows)

        def order(key: tuple[str, ...]) -> tuple[object, ...]:
            when = [(not key[place], key[place]) for place in periods]
            return when, (not key[0]) + (not key[2]), -tally[key], key[:3], STATUSES.index(key[3]), key

        return [dict(zip(names, key, strict=True), count=tally[key]) for key in sorted(tally, key=order)]

    def count_columns(self, *by: str) -> list[str]:
        """Return the names of the columns of `counts`. Where a date may be a document's, `dated_by` says so."""
        names = [*COUNTED, *by]
        if any(map(self.columns.is_period, by)) and self.calendar.basis != "event":
            names += [DATED_BY] * (self.calendar.column in self.columns)
        unique: dict[str, str] = {}
        for name in names:
            role = self.columns.role(name)
            unique.setdefault(f"{role}_entity" if role else name.casefold(), name)
        if "count" in unique:
            raise CorpusError("the counts have a column `count` of their own", hint="rename that of the table")
        return [*unique.values(), "count"]

    def network(self) -> nx.MultiDiGraph:
        """Return a graph from doers to undergoers, of what is asserted unless a status or a source was selected."""
        from grewpy_srl.report.network import network_of

        rows = [row for row in self._counted() if row.doer and row.undergoer]
        if "status" not in self.chosen and "source" not in map(self.columns.role, self.chosen):
            others = Counter(row.status for row in rows if row.status != "asserted")
            self._note_left_out("is not asserted", others, "--status gives these edges of their own")
            rows = [row for row in rows if row.status == "asserted"]
        return network_of(rows)

    def _counted(self) -> Sequence[Event]:
        if not self.counts_events_only:
            return self.rows
        others = Counter(row.category for row in self.rows if row.category != "event")
        self._note_left_out("is no event", others, "to count these too, add --category all")
        return [row for row in self.rows if row.category == "event"]

    def _note_left_out(self, why: str, counts: Counter[str], hint: str) -> None:
        if counts:
            listed = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
            self.notes.add(f"{why} {listed}", f"left out what {why}: {listed}", hint=hint)

    def _note_dates(self, rows: Sequence[Event]) -> None:
        undated = sum(not self.calendar.dated(row)[0] for row in rows)
        if undated and self.calendar.basis == "either" and self.calendar.column not in self.columns:
            hint = "for their documents' dates, give `apply` --keep-columns date, or name them with --date-column"
            self.notes.add("undated", f"{undated:,} of {len(rows):,} row(s) have no date of their own", hint=hint)


def _files_or_rows(table: Any, encoding: str | None) -> Any:
    if isinstance(table, EventFiles) or hasattr(table, "columns"):
        return table
    items = [table] if isinstance(table, str | os.PathLike) else list(table)
    return EventFiles(items, encoding) if items and isinstance(items[0], str | os.PathLike) else items


def _in_one_spelling(rows: list[Event]) -> list[Event]:
    def within_sentence(words: set[str]) -> Iterator[str]:
        for row in rows:
            for word in words.intersection(chain(*row[:4])):
                if (sentence := row.cell("sentence")).find(f" {word}") > 0 or not sentence:
                    yield word

    cells = {names for row in rows for names in (row.doer, row.undergoer, row.recipient, row.source)}
    spelling = respelled_names(set(chain.from_iterable(cells)), within_sentence)
    changed = (names for names in cells if not spelling.keys().isdisjoint(names))
    usual = {names: tuple(dict.fromkeys(spelling.get(name, name) for name in names)) for names in changed}
    predicates = respelled_predicates(Counter(row.predicate for row in rows))

    def respelled(row: Event) -> Event:
        doer, undergoer, recipient, source = (usual.get(names, names) for names in row[:4])
        return Event(doer, undergoer, recipient, source, predicates.get(row.predicate, row.predicate), *row[5:])

    return [respelled(row) if row.predicate in predicates or any(map(usual.get, row[:4])) else row for row in rows]
