"""Keeps a run from writing over what it reads.

Python reports each file that is opened (`sys.addaudithook`), so no reader has to declare its files and none can be
forgotten: rules and their includes, lexicons, models, gold files. `corpus.output` asks here before it writes.
"""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from grewpy_srl.errors import CorpusError

PathLike = str | os.PathLike[str]
Identity = tuple[int, int]


@dataclass
class _Files:
    read: set[Identity | None] = field(default_factory=set)
    written: set[Identity | None] = field(default_factory=set)
    replaceable: set[Identity | None] = field(default_factory=set)
    folders: list[tuple[str, str]] = field(default_factory=list)


_RUN: ContextVar[_Files | None] = ContextVar("files", default=None)


def protecting_inputs() -> AbstractContextManager[None]:
    """Within this block, an output is refused if it is a file that the block reads, or has already written."""
    _listen()
    return _keeping_track(_Files())


def unguarded() -> AbstractContextManager[None]:
    """Within this block, files are our own notes and earlier results, and do not count as inputs."""
    return _keeping_track(None)


def protect(file: PathLike | int) -> None:
    """Count a file or a descriptor as an input, though it has not been opened yet."""
    if run := _RUN.get():
        run.read.add(identity(file))


def protect_folder(folder: PathLike, pattern: str = "*") -> None:
    """Count a folder's files as inputs, though only a worker may open them, or a cache may stand in for them."""
    if run := _RUN.get():
        run.folders.append((os.path.realpath(folder), pattern))


def allow(path: PathLike) -> None:
    """Let the run replace this input, because the output is its next version."""
    if run := _RUN.get():
        run.replaceable.add(identity(path))


def note_output(path: PathLike) -> None:
    """Keep a finished output from being replaced by another one of the same run."""
    if run := _RUN.get():
        run.written.add(identity(path))


def check(output: PathLike | int, name: str) -> None:
    """Refuse a file or a descriptor that the run must not write to."""
    run, file = _RUN.get(), identity(output)
    if run is None or file is None:
        return
    if isinstance(output, int):
        if file in run.read:
            raise CorpusError("the output is redirected to one of the inputs", name, hint="send it to another file")
        return
    if file in run.written:
        raise CorpusError("two outputs have this name", name, hint="give each a name of its own")
    real = Path(os.path.realpath(output))
    is_input = file in run.read or any(real.is_relative_to(top) and real.match(glob) for top, glob in run.folders)
    if is_input and file not in run.replaceable:
        raise CorpusError("the output would replace this input", name, hint="give the output another name")


def identity(file: PathLike | int) -> Identity | None:
    """Return what all names and descriptors of a regular file have in common; None for anything else."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def _keeping_track(files: _Files | None) -> Iterator[None]:
    token = _RUN.set(files)
    try:
        yield
    finally:
        _RUN.reset(token)


@cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            protect(arguments[0])

    sys.addaudithook(hear)
