"""The table of events, for a terminal: each sentence, and under it who did what to whom."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from rich.text import Text

from grewpy_srl.corpus.tables import Row
from grewpy_srl.labelling.results.events import COLUMNS
from grewpy_srl.labelling.vocabulary import ASSERTED, EVENT
from grewpy_srl.render.columns import Grid
from grewpy_srl.render.terminal import NOTE, PLACE, ROLE, VERB, Screen, View, indented, text

Event = Mapping[str, Any]

_SHARES = {"doer": 0.22, "predicate": 0.16, "undergoer": 0.24}  # of the width; the last column has the rest
_DETAILS = "recipient", "content", "others", "time", "date", "place"


def events_table(screen: Screen, header: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """Yield the text sentence by sentence. Widths do not depend on the cells, so that it need not wait for them all."""
    widths = [int(share * screen.console().width) for share in _SHARES.values()]
    yield screen.show([indented(Grid([[text(name, style=ROLE) for name in (*_SHARES, "more")]], 2, widths)), ""])
    events = (dict(zip(header, row, strict=True)) for row in rows)
    for _, own in groupby(events, itemgetter("file", "doc", "sent_id", "sentence")):
        yield screen.show(_sentence_view(list(own), header[len(COLUMNS) :], widths))


def _sentence_view(events: list[Event], kept: Sequence[str], widths: list[int]) -> View:
    first = events[0]
    about = [first["sent_id"], *(f"{name}: {first[name]}" for name in kept if first[name])]
    yield text((first["sentence"], "bold"), "  ", (f"[{'; '.join(about)}]", PLACE))
    yield indented(Grid([row for event in events for row in _lines(event)], 2, widths))
    yield ""


def _lines(event: Event) -> Iterator[list[Text]]:
    """Yield an event's line, and one more for each further detail."""
    standing = [
        *([] if event["category"] == EVENT else [event["category"]]),
        *([] if event["status"] in (ASSERTED, None) else [event["status"]]),
        *filter(None, [event["modality"], event["negated"] and "negated"]),
    ]
    more = [text(", ".join(standing), style=NOTE)] if standing else []
    if event["according_to"]:
        more.append(text(("according to ", PLACE), _named(event["according_to"], event["source_entity"])))
    more += [text((f"{name}: ", PLACE), _phrase(event, name)) for name in _DETAILS if event[name]]
    first, *rest = more or [text()]
    yield [_phrase(event, "doer"), text(event["predicate"], style=VERB), _phrase(event, "undergoer"), first]
    yield from ([text(), text(), text(), one] for one in rest)


def _phrase(event: Event, column: str) -> Text:
    return _named(event[column] or "", event.get(f"{column}_entity") if f"{column}_entity" in COLUMNS else None)


def _named(phrase: str, entity: str | None) -> Text:
    """Add who is meant, unless the phrase says it."""
    is_news = entity and any(name not in phrase for name in entity.split("; "))
    return text(phrase, (f" ({entity})" if is_news else "", PLACE))
