"""The views of `grep` and `count`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from grewpy_srl.corpus.hits import Hits
from grewpy_srl.corpus.rewriting import Tally, tally_records
from grewpy_srl.render.terminal import PLACE, ROLE, VERB, View, indented, table, text

ABSENT = "(absent)"
_MAX_COLUMNS = 8


def hits_view(hits: Hits) -> View:
    """Show the sentence once for each match. The names stand in the text, so that it reads without colour."""
    yield text(f"{hits.block.path}:{hits.block.line}  {hits.block.sent_id}", style=PLACE)
    for match in hits.matches:
        names: dict[str, list[str]] = {}
        for name, node in match["nodes"].items():
            names.setdefault(node["id"], []).append(name)
        parts: list[object] = []
        for is_named, words in groupby(hits.words, names.__contains__):
            if is_named:
                for word in words:
                    parts += " ", (f"[{','.join(names[word])}: ", ROLE), (hits.words[word], VERB), ("]", ROLE)
            else:
                parts += " ", " ".join(hits.words[word] for word in words)
        edges = "".join(f"  {name}={edge['label']}" for name, edge in match["edges"].items())
        values = "".join(f"  {key}: {_shown(value)}" for key, value in match.get("keys", {}).items())
        yield indented(text(*parts[1:], (edges + values, PLACE)))


def tally_view(tally: Tally, keys: Sequence[str]) -> View:
    """List the counts; two keys make a cross table if the second has few values."""
    totals = [Counter[str | None]() for _ in keys]
    for values, count in tally.items():
        for total, value in zip(totals, values, strict=True):
            total[value] += count
    if len(keys) == 2 and 0 < len(totals[1]) <= _MAX_COLUMNS:
        columns = [value for value, _ in totals[1].most_common()]
        rows = ([_shown(row), *(tally[row, column] for column in columns), n] for row, n in totals[0].most_common())
        yield from table("", [" \\ ".join(keys), *map(_shown, columns), "total"], rows)
    elif keys:
        yield from table(
            "",
            [*keys, "count"],
            ([*(_shown(one[key]) for key in keys), one["count"]] for one in tally_records(tally, keys)),
        )
    yield text("1 match" if tally.total() == 1 else f"{tally.total()} matches")


def _shown(value: str | None) -> str:
    return ABSENT if value is None else value or '""'
