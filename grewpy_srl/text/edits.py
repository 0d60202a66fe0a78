"""Text that remembers where each of its characters came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Edited:
    """`text[i]` stands for `source[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str, offset: int = 0) -> Edited:
        """Start from a text that lies at an offset in its source."""
        return cls(text, range(offset, offset + len(text)), range(offset + 1, offset + len(text) + 1))

    def __getitem__(self, part: slice) -> Edited:
        return Edited(self.text[part], self.starts[part], self.ends[part])

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Return the stretch of the source behind a stretch of the text."""
        return self.starts[start], self.ends[end - 1]

    def sub(self, pattern: re.Pattern[str], replace: str | Callable[[re.Match[str]], str]) -> Edited:
        """Replace the matches of a pattern."""
        matches = pattern.finditer(self.text)
        return self.edit((*found.span(), replace if isinstance(replace, str) else replace(found)) for found in matches)

    def mend(self, pattern: re.Pattern[str], replace: Callable[[str], str]) -> Edited:
        """The same, but the letters that a match keeps at its edges still stand for themselves."""
        return self.edit(edit for found in pattern.finditer(self.text) for edit in _least(found, replace(found[0])))

    def edit(self, edits: Iterable[Edit]) -> Edited:
        """Replace stretches, in order. A replacement of another length stands, in each character, for the whole."""
        pieces, starts, ends, done = list[str](), list[int](), list[int](), 0
        for start, end, new in edits:
            if new == self.text[start:end]:
                continue
            pieces += self.text[done:start], new
            kept = end if len(new) == end - start else start
            starts += self.starts[done:kept]
            ends += self.ends[done:kept]
            if kept == start:
                starts += [self.starts[start]] * len(new)
                ends += [self.ends[end - 1]] * len(new)
            done = end
        if not pieces:
            return self
        return Edited("".join(pieces) + self.text[done:], [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])


def _least(found: re.Match[str], new: str) -> Iterator[Edit]:
    old = found[0]
    if old != new:
        before = _shared(old[:-1], new)
        after = _shared(old[:before:-1], new[before:][::-1])
        yield found.start() + before, found.end() - after, new[before : len(new) - after]


def _shared(one: str, other: str) -> int:
    """Return how many characters two texts start with alike."""
    return sum(takewhile(bool, map(eq, one, other)))
