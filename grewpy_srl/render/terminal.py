"""What all terminal views share."""

from __future__ import annotations

import io
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from grewpy_srl.corpus.output import printable
from grewpy_srl.render.columns import Block, Grid, Indented, joined, lines_of
from grewpy_srl.resources import RULES

View = Iterable[RenderableType]
VERB, ROLE, PLACE, GOOD, BAD, NOTE = "bold magenta", "bold cyan", "dim", "green", "red", "yellow"


@dataclass(frozen=True)
class Screen:
    colour: bool = False
    width: int = field(default_factory=lambda: shutil.get_terminal_size().columns)

    def show(self, view: View) -> str:
        console, shown = self.console(), []
        for part in view:
            lines = lines_of(part, console, console.width) if isinstance(part, Block) else None
            if lines is None or console.color_system:
                with console.capture() as capture:
                    console.print(part if lines is None else joined(lines), soft_wrap=lines is not None)
                shown.append(capture.get())
            else:
                shown += ["".join(map(str, line)) + "\n" for line in lines]
        return "".join(line.rstrip(" ") + "\n" for line in "".join(shown).split("\n")[:-1])

    def console(self, record: bool = False) -> Console:
        coloured = self.colour and not os.environ.get("NO_COLOR")
        return Console(
            file=io.StringIO(),
            width=max(40, self.width),
            height=25,  # or else it asks the terminal for its size at every step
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


def sentence_id(sent_id: str, file: str = "") -> Text:
    """What follows a sentence. The IDs of plain text start afresh in each file, so among several it names its own."""
    return text((file and f"  {short_path(file)}", PLACE), "  ", (f"[{sent_id}]", PLACE))


def indented(part: Block, columns: int = 2) -> Indented:
    return Indented(part, columns)


def grid(rows: Iterable[Iterable[object]], gap: int = 2) -> Grid:
    """Align rows without a header."""
    return Grid([list(map(text, row)) for row in rows], gap)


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
    return _short_path(path, os.getcwd())


@lru_cache(maxsize=1024)
def _short_path(path: str, folder: str) -> str:
    whole = Path(os.path.normpath(path))
    for top in (Path(folder), RULES.parent):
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
