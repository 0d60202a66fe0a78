"""Text in columns. Rich's tables and paddings measure every cell several times, which was most of a trace's time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

# The pieces of one line, from left to right.
Line = list[Text | str]
_NARROWEST = 16  # The last column gets this much room at the expense of the others.


@dataclass
class Indented:
    """Text or a grid, moved to the right."""

    part: Block
    columns: int

    def lines(self, console: Console, width: int) -> list[Line]:
        return [[" " * self.columns, *line] for line in lines_of(self.part, console, width - self.columns)]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield joined(self.lines(console, options.max_width))


@dataclass
class Grid:
    """Rows without a header. The last column wraps, and the others only if it would have no room."""

    rows: Sequence[Sequence[Text]]
    gap: int
    fixed: Sequence[int] = ()
    """The widths of all columns but the last, where the cells are not to decide them."""

    def lines(self, console: Console, width: int) -> list[Line]:
        widths, lines = self._widths(width), []
        for row in self.rows:
            cells = [_wrapped(cell, console, own) for cell, own in zip(row, widths, strict=True)]
            for *first, last in zip_longest(*cells, fillvalue=Text()):
                line: Line = []
                for cell, own in zip(first, widths, strict=False):
                    line += cell, " " * (own - cell.cell_len + self.gap)
                lines.append([*line, last])
        return lines

    def _widths(self, width: int) -> list[int]:
        if not self.rows:
            return []
        if self.fixed:
            return [*self.fixed, width - sum(self.fixed) - self.gap * len(self.fixed)]
        *first, last = (max(cell_len(cell.plain) for cell in column) for column in zip(*self.rows, strict=True))
        room = width - self.gap * len(first)
        first = [min(own, room) for own in first]
        while room - sum(first) < min(last, _NARROWEST) and max(first, default=0) > 2:
            first[first.index(max(first))] -= 1
        return [*first, room - sum(first)]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield joined(self.lines(console, options.max_width))


Block = Text | Indented | Grid


def lines_of(block: Block, console: Console, width: int) -> list[Line]:
    """Lay a block out in a width."""
    if isinstance(block, Text):
        return [[block]] if block.no_wrap else [[line] for line in _wrapped(block, console, width)]
    return block.lines(console, width)


def joined(lines: Sequence[Line]) -> Text:
    """Return lines as one text, which is not to be wrapped again."""
    pieces = [piece for line in lines for piece in ("\n", *line)]
    return Text.assemble(*pieces[1:], no_wrap=True, overflow="ignore")


def _wrapped(text: Text, console: Console, width: int) -> Sequence[Text]:
    if text.cell_len <= width and text.plain.isprintable():
        return [text]
    return list(text.wrap(console, max(2, width), overflow="fold"))
