"""What all terminal views share."""

from __future__ import annotations

import io
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grewpy_srl.corpus.output import printable
from grewpy_srl.resources import RULES

View = Iterable[RenderableType]
VERB, ROLE, PLACE, GOOD, BAD, NOTE = "bold magenta", "bold cyan", "dim", "green", "red", "yellow"


@dataclass(frozen=True)
class Screen:
    colour: bool = False
    width: int = field(default_factory=lambda: shutil.get_terminal_size().columns)

    def show(self, view: View) -> str:
        console = self.console()
        with console.capture() as capture:
            for part in view:
                console.print(part, soft_wrap=isinstance(part, Text) and bool(part.no_wrap))
        return "".join(line.rstrip(" ") + "\n" for line in capture.get().split("\n")[:-1])

    def console(self, record: bool = False) -> Console:
        coloured = self.colour and not os.environ.get("NO_COLOR")
        return Console(
            file=io.StringIO(),
            width=max(40, self.width),
            force_terminal=coloured,
            color_system="standard" if coloured else None,
            markup=False,
            emoji=False,
            highlight=False,
            record=record,
        )


def text(*parts: object, style: str = "") -> Text:
    """Join strings and (string, style) pairs. Nothing in them is markup, and control characters are spelled out."""
    result = Text(style=style, overflow="fold")
    for part in parts:
        if isinstance(part, Text):
            result.append(part)
        else:
            value, own = part if isinstance(part, tuple) else (part, "")
            result.append(printable(str(value)), own)
    return result


def indented(part: RenderableType, columns: int = 2) -> Padding:
    return Padding(part, (0, 0, 0, columns), expand=False)


def grid(rows: Iterable[Iterable[object]], gap: int = 2) -> Table:
    """Align rows without a header. Only the last column wraps."""
    result, rows = Table.grid(padding=(0, gap, 0, 0)), [list(row) for row in rows]
    for number in range(len(rows[0]) if rows else 0):
        result.add_column(no_wrap=number < len(rows[0]) - 1, overflow="fold")
    for row in rows:
        result.add_row(*map(text, row))
    return result


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[RenderableType]:
    """Yield a titled table, with numbers on the right."""
    result, cells = (
        Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)),
        [list(r) for r in rows],
    )
    for number, name in enumerate(header):
        is_text = any(isinstance(row[number], str | tuple | Text) for row in cells)
        result.add_column(text(name), justify="left" if is_text else "right", overflow="fold")
    for row in cells:
        result.add_row(*(text("-" if c is None else f"{c:.2f}" if isinstance(c, float) else c) for c in row))
    yield from ([text(title, style="bold")] if title else [])
    yield from (result, "")


def short_path(path: str) -> str:
    """Spell a path from the working folder; a shipped rule file that lies elsewhere, from `rules`."""
    whole = Path(os.path.normpath(path))
    for top in (Path.cwd(), RULES.parent):
        if whole.is_relative_to(top):
            return str(whole.relative_to(top))
    return str(whole)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int | None], None]]:
    """Yield a function that shows, on standard error, how much of a named task is done."""
    from rich.progress import Progress, TaskID

    console, tasks = Console(stderr=True), dict[str, TaskID]()
    # No refreshing thread: worker processes are forked while the bar is shown.
    with Progress(
        console=console, transient=True, auto_refresh=False, redirect_stdout=False, disable=not console.is_terminal
    ) as bars:

        def update(title: str, done: int, total: int | None) -> None:
            if title not in tasks:
                tasks[title] = bars.add_task(title, total=total)
            bars.update(tasks[title], completed=done, refresh=True)

        yield update
