"""Rule files while someone edits them: unsaved texts stand in for the disk, and work on unchanged files is kept."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

V = TypeVar("V")
Stamp = tuple[int, ...] | None


class Session:
    """Each `Loader` that is given the session sees the unsaved texts, and reuses the work of earlier ones."""

    def __init__(self) -> None:
        self.revision = 0
        """Grows whenever a file that was read is seen to change."""
        self._unsaved: dict[str, dict[str, str]] = {}  # by file name, since that spares most paths being resolved
        self._stamps: dict[str, Stamp] = {}
        self._kept: dict[Hashable, tuple[object, Any]] = {}

    def edit(self, path: str | os.PathLike[str], text: str | None) -> None:
        """Put a text in the place of a file, which need not exist. With None, the disk counts again."""
        real = os.path.realpath(path)
        texts = self._unsaved.setdefault(os.path.basename(real), {})
        if text is None:
            texts.pop(real, None)
        else:
            texts[real] = as_read(text)
        self.revision += 1

    def refresh(self) -> bool:
        """Look at the disk, and say whether a file that was read or looked for has changed since."""
        stamps = {path: _stamp(path) for path in self._stamps}
        changed, self._stamps = stamps != self._stamps, stamps
        self.revision += changed
        return changed

    def watch(self, path: str | os.PathLike[str]) -> Stamp:
        """Have `refresh` look at a file or a folder. Return what tells its present state from others."""
        name = os.fspath(path)
        if name not in self._stamps:
            self._stamps[name] = _stamp(name)
        return self._stamps[name]

    def unsaved(self, path: str | os.PathLike[str]) -> str | None:
        """Return the text that stands in for a file."""
        texts = self._unsaved.get(os.path.basename(path))
        return texts.get(os.path.realpath(path)) if texts else None

    def remembered(self, key: Hashable, inputs: object, compute: Callable[[], V]) -> V:
        """Return `compute()`. The last value of each key is kept, for as long as its inputs are equal."""
        kept = self._kept.get(key)
        if kept is None or kept[0] != inputs:
            kept = self._kept[key] = inputs, compute()
        value: V = kept[1]
        return value

    def until_changed(self, key: Hashable, compute: Callable[[], V]) -> V:
        """Return `compute()`, which is kept until any file changes."""
        return self.remembered(key, self.revision, compute)


def as_read(text: str) -> str:
    """Return a file's text with plain line ends, and no byte-order mark."""
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).removeprefix("\ufeff")


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
