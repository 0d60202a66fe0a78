"""Text that remembers where each of its characters came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass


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

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Return the stretch of the source behind a stretch of the text."""
        return self.starts[start], self.ends[end - 1]

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> Edited:
        """Replace matches. A replacement of another length stands, in each character, for the whole match."""
        pieces, starts, ends, done = list[str](), list[int](), list[int](), 0
        for found in pattern.finditer(self.text):
            if (new := replace(found)) == found[0]:
                continue
            start, end = found.span()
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
