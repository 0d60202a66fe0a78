"""Keeps a run from writing over what it reads.

Each reader names its files with `protect`, and `corpus.output` asks here before it writes.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from grewpy_srl.errors import CorpusError
from grewpy_srl.ledger import OPEN_LEDGER, Ledger, PathLike, identity, protect

__all__ = ["allow", "check", "identity", "note_output", "protect", "protect_folder", "protecting_inputs", "unguarded"]


def protecting_inputs() -> AbstractContextManager[None]:
    """Within this block, an output is refused if the package has read that file, or has already written it."""
    return _keeping_track(Ledger())


def unguarded() -> AbstractContextManager[None]:
    """Within this block, files are our own notes and earlier results, and do not count as inputs."""
    return _keeping_track(None)


def protect_folder(folder: PathLike, pattern: str = "*") -> None:
    """Count a folder's files as inputs, though only a worker may open them, or a cache may stand in for them."""
    if run := OPEN_LEDGER.get():
        run.folders.append((os.path.realpath(folder), pattern))


def allow(path: PathLike) -> None:
    """Let the run replace this input, because the output is its next version."""
    if run := OPEN_LEDGER.get():
        run.replaceable.add(identity(path))


def note_output(path: PathLike) -> None:
    """Keep a finished output from being replaced by another one of the same run."""
    if run := OPEN_LEDGER.get():
        run.written.add(identity(path))


def check(output: PathLike | int, name: str) -> None:
    """Refuse a file or a descriptor that the run must not write to."""
    run, file = OPEN_LEDGER.get(), identity(output)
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


@contextmanager
def _keeping_track(ledger: Ledger | None) -> Iterator[None]:
    token = OPEN_LEDGER.set(ledger)
    try:
        yield
    finally:
        OPEN_LEDGER.reset(token)
