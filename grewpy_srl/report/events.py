"""A row of a table of events, as we wrote it or as a spreadsheet, pandas or R saved it again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from grewpy_srl.corpus.notes import Notes
from grewpy_srl.corpus.tables import without_guard
from grewpy_srl.errors import CorpusError, did_you_mean
from grewpy_srl.labelling.results.events import COLUMNS
from grewpy_srl.report.names import Names, names_in
from grewpy_srl.text.records.files import ENCODING_HINT, UNDECODED
from grewpy_srl.text.records.record import Table, no_column

STATUSES = ("asserted", "claimed", "denied", "open")
CATEGORIES = ("event", "state", "speech", "support")
COUNTED = ("doer", "predicate", "undergoer", "status")
DOC_DATE = "doc_date"
UNNAMED = "(unnamed)"
PHRASES = {"doer": "doer", "undergoer": "undergoer", "recipient": "recipient", "source": "according_to"}
"""The column that has each participant in the sentence's own words."""
MAX_COMBINATIONS = 100_000

_KEEP = "Give a table that `grew-srl apply --format events` wrote, and keep this column if you edit it"


@dataclass(eq=False)
class Header:
    """The columns of one file or sheet."""

    path: str
    line: int
    names: list[str]
    places: dict[str, int]
    """By each name in lower case."""


class Event(NamedTuple):
    doer: Names
    undergoer: Names
    recipient: Names
    source: Names
    predicate: str
    status: str
    """`claimed` if the table says `asserted`, on the word of a source."""
    category: str
    cells: Sequence[str]
    header: Header
    line: int

    def cell(self, name: str) -> str:
        """Return what a column holds, by its name in lower case; nothing if this row's table lacks it."""
        place = self.header.places.get(name)
        return "" if place is None else self.cells[place]


def read_events(table: Table, headers: list[Header], notes: Notes) -> Iterator[Event]:
    """Add a table's header to `headers`, or refuse it at once, and return its rows."""
    headers.append(_header(table, notes))
    return _events(table, headers[-1])


def _header(table: Table, notes: Notes) -> Header:
    path, line = table.path, table.line
    names, places = [without_guard(name).strip() for name in table.names], dict[str, int]()
    if UNDECODED.search("".join(names)):
        raise CorpusError("the header is not UTF-8", path, line, hint=ENCODING_HINT)
    for place, name in enumerate(map(_key, names)):
        if name and places.setdefault(name, place) != place and name in COLUMNS:
            raise CorpusError(f"several columns are called `{name}`", path, line, hint="rename all but one")
    if tuple(names[:4]) == COUNTED and names[-1] == "count":
        hint = "give the table that `grew-srl apply --format events` wrote"
        raise CorpusError("these are counts, and not events", path, line, hint=hint)
    for needed in (["predicate"], ["status"], ["doer_entity", "doer"], ["undergoer_entity", "undergoer"]):
        if not any(name in places for name in needed):
            raise no_column(needed[0], names, path, line, _KEEP)
    if lacking := [name for name in ("doer_entity", "undergoer_entity") if name not in places]:
        cause = f"there is no column `{lacking[0]}`, so actors are named in each sentence's own words"
        notes.add("entities", cause, path, line, "to join the names of one actor, run `grew-srl apply` again")
    if not {"according_to", "source_entity"} & places.keys():
        cause = "there is no column `according_to`, so what is only claimed counts as asserted"
        notes.add("sources", cause, path, line, _KEEP)
    return Header(path, line, names, places)


def _key(name: str) -> str:
    """Someone may have tidied `doer_entity` into "Doer entity"."""
    ours = re.sub(r"[ .]", "_", name.casefold())
    return ours if ours in (*COLUMNS, DOC_DATE) else name.casefold()


def _events(table: Table, header: Header) -> Iterator[Event]:
    width, places = len(header.names), header.places
    # A column that the table lacks is the empty cell that each row gets after its last.
    doer, undergoer, recipient, source = (
        places.get(f"{role}_entity", places.get(phrase, width)) for role, phrase in PHRASES.items()
    )
    predicate, status, category, speaker = (
        places.get(name, width) for name in ("predicate", "status", "category", "according_to")
    )
    ours = [place for name, place in places.items() if name in COLUMNS]
    texts, names = _Texts(), cache(names_in)
    for line, written in table.rows:
        if not any(map(str.strip, written)):
            continue
        if fault := table.misfit(line, written, max(predicate, status)):
            raise fault
        try:
            cells = [*map(texts.__getitem__, written[:width]), *[""] * max(1, width + 1 - len(written))]
            for place in ours if "NA" in cells else ():  # R's empty cell
                cells[place] = "" if cells[place] == "NA" else cells[place]
            if not cells[predicate]:
                raise CorpusError("the row has no predicate", hint="fill it in, or delete the row")
            sources = names(cells[source]) or ((UNNAMED,) if cells[source] or cells[speaker] else ())
            actors = names(cells[doer]), names(cells[undergoer]), names(cells[recipient]), sources
            _check_size(actors)
            stated, kind = one_of(STATUSES, "status", cells[status]), cells[category] or "event"
            stated = "claimed" if sources and stated == "asserted" else stated
            yield Event(*actors, cells[predicate], stated, one_of(CATEGORIES, "category", kind), cells, header, line)
        except CorpusError as error:
            raise CorpusError(error.cause, table.path, line, hint=error.hint) from None


class _Texts(dict[str, str]):
    """Cleans each text once, and lets the rows that repeat it share it."""

    def __missing__(self, text: str) -> str:
        if UNDECODED.search(text):
            raise CorpusError("the row is not UTF-8", hint=ENCODING_HINT)
        self[text] = clean = " ".join(without_guard(text).split())
        return clean


def one_of(known: tuple[str, ...], column: str, value: str) -> str:
    """Return a status or a category in lower case."""
    if (value if value in known else value.lower()) not in known:
        cause = f"`{value[:40]}` is no {column}" if value else f"the {column} is empty"
        hint = did_you_mean(value, known) or f"write one of {', '.join(known)}"
        raise CorpusError(cause, hint=hint if value else f"{hint}; a pipeline of your own needs a package `status`")
    return known[known.index(value.lower())]


def _check_size(actors: tuple[Names, Names, Names, Names]) -> None:
    """A row is counted once for each combination of its actors."""
    doers, undergoers, recipients, sources = actors
    if (len(doers) or 1) * (len(undergoers) or 1) * (len(recipients) or 1) * (len(sources) or 1) > MAX_COMBINATIONS:
        cause = f"the row's actors make over {MAX_COMBINATIONS:,} combinations"
        raise CorpusError(cause, hint="name them as a group, or delete the row")
