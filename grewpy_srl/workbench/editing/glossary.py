"""What edges and features mean: the rows of the tables in rules/glossary.md."""

from __future__ import annotations

import re
from functools import cache

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.resources import RULES

# The tables give one example of these families, which stands for any.
_OPEN = (f"{v.SLOT}:obl:", f"{v.DEEP}:obl:", f"{v.MODIFIER}:", f"{v.ROLE}:", f"{v.WORD}:")


@cache
def glossary() -> dict[str, str]:
    """Return the row of each name, as a line of Markdown."""
    rows: dict[str, str] = {}
    for line in (RULES / "glossary.md").read_text(encoding="utf-8").splitlines():
        if line.startswith("| `"):
            names, *owner, meaning = line[2:-2].split(" | ")
            row = f"{names} on {owner[0]}: {meaning}" if owner else f"{names}: {meaning}"
            for name in re.findall(r"`(.*?)`", names):
                rows.setdefault(name, row)
    return rows


def explain(name: str) -> list[str]:
    """Return the rows that explain a name: its own or its family's, and that of a slot's phrase type."""
    rows, (label, typed, _) = glossary(), name.partition("/")
    family = next((family for family in _OPEN if label.startswith(family)), None)
    example = next((key for key in rows if family and key.startswith(family)), "")
    keys = [next((key for key in (label, example, label.partition(":")[0]) if key in rows), "")]
    keys += [key for key in rows if typed and "/" in key]
    return [rows[key] for key in keys if key]
