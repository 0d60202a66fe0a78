"""Keeps CoNLL-U Plus readable when sentences from several files, or only some of one, go to one output."""

from __future__ import annotations

import re
from dataclasses import dataclass

from grewpy_srl.graph.blocks import COLUMNS

_DECLARATION = re.compile(r"^#\s*global\.columns\s*=", re.MULTILINE)


@dataclass
class Columns:
    """The columns that a reader of the output so far would expect."""

    expected: tuple[str, ...] = COLUMNS

    def declared(self, text: str, columns: tuple[str, ...]) -> str:
        """Return the next sentence, with a `global.columns` line if it needs one."""
        if not text or columns == self.expected:
            return text
        self.expected = columns
        return text if _DECLARATION.search(text) else f"# global.columns = {' '.join(columns)}\n{text}"
