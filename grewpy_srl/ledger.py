"""The files that a `protecting_inputs` block has read and written. Whatever reads a user's file calls `protect`."""

from __future__ import annotations

import os
import stat
from contextvars import ContextVar

PathLike = str | os.PathLike[str]
Identity = tuple[int, int]


class Ledger:
    """Files by their identity, so that a link or another spelling of a path changes nothing."""

    def __init__(self) -> None:
        self.read: set[Identity | None] = set()
        self.written: set[Identity | None] = set()
        self.replaceable: set[Identity | None] = set()
        self.folders: list[tuple[str, str]] = []


OPEN_LEDGER: ContextVar[Ledger | None] = ContextVar("ledger", default=None)
"""That of the innermost block. Outside one, nothing is noted."""


def protect(file: PathLike | int) -> None:
    """Count a file or a descriptor as an input."""
    if ledger := OPEN_LEDGER.get():
        ledger.read.add(identity(file))


def identity(file: PathLike | int) -> Identity | None:
    """Return what all names and descriptors of a regular file have in common; None for anything else."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
