"""A dependency graph drawn down the page, a word to a line, so that any length fits 80 columns."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import RenderableType

from grewpy_srl.render.terminal import PLACE, grid, text
from grewpy_srl.workbench.steps import Arc, Word

_MAX_LEVELS = 16
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_BOX = " ╵╷│╴╯╮┤╶╰╭├─┴┬┼"


def levels(spans: Sequence[tuple[int, int]]) -> list[int]:
    """Give each span the lowest level at which it meets no shorter one."""
    height: dict[int, int] = {}
    result = [0] * len(spans)
    for number in sorted(range(len(spans)), key=lambda n: spans[n][1] - spans[n][0]):
        rows = range(spans[number][0], spans[number][1] + 1)
        result[number] = 1 + max(height.get(row, 0) for row in rows)
        height.update(dict.fromkeys(rows, result[number]))
    return result


def arc_diagram(words: Sequence[Word], arcs: Sequence[Arc]) -> RenderableType:
    """Each head has one vertical line, from which arrows lead to its dependents. Enhanced edges are only listed."""
    row_of = {word.id: row for row, word in enumerate(words)}
    fans: dict[int, list[int]] = {}
    incoming: dict[str, list[str]] = {}
    for arc in arcs:
        incoming.setdefault(arc.target, []).append(f"{arc.label} ← {arc.source}")
        if arc.source in row_of and not arc.label.startswith("E:"):
            fans.setdefault(row_of[arc.source], []).append(row_of[arc.target])
    heights = levels([(min(head, *rows), max(head, *rows)) for head, rows in fans.items()])
    width = max(heights, default=0) if max(heights, default=0) <= _MAX_LEVELS else 0
    cells = [[0] * (2 * width) for _ in words]
    for (head, rows), level in zip(fans.items(), heights, strict=True) if width else ():
        column, ends = 2 * (width - level), [head, *rows]
        for row in range(min(ends), max(ends) + 1):
            cells[row][column] |= _UP * (row > min(ends)) | _DOWN * (row < max(ends))
        for row in ends:
            cells[row][column] |= _RIGHT
            for other in range(column + 1, 2 * width):
                cells[row][other] |= _LEFT | _RIGHT
    targets = {row for rows in fans.values() for row in rows}
    lines = (
        "".join(_BOX[cell] for cell in line) + ("▸" if row in targets else "─" if row in fans else "")
        for row, line in enumerate(cells)
    )
    return grid(
        (
            [
                (line if width else "", PLACE),
                word.id,
                (clipped(word.form, 20), "bold"),
                (word.tag, PLACE),
                text(", ".join(incoming.get(word.id, ()))),
            ]
            for line, word in zip(lines, words, strict=True)
        ),
        gap=1,
    )


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
