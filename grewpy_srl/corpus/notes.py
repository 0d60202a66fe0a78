"""What a run passed over or found odd, for the user to hear when it ends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from grewpy_srl.errors import Error


@dataclass
class Notes:
    """Keeps the first note of each kind, and counts the others."""

    _first: dict[str, Error] = field(default_factory=dict)
    _counts: Counter[str] = field(default_factory=Counter)

    def add(self, kind: str, cause: str, path: str = "", line: int = 0, hint: str = "") -> None:
        if kind not in self._first:
            self._first[kind] = Error(cause, path, line, hint=hint)
        self._counts[kind] += 1

    def clear(self) -> None:
        self._first.clear()
        self._counts.clear()

    def __iter__(self) -> Iterator[str]:
        for kind, note in self._first.items():
            more = f" (and {self._counts[kind] - 1:,} more like it)" if self._counts[kind] > 1 else ""
            yield str(Error(note.cause + more, note.path, note.line, hint=note.hint))
