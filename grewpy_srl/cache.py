"""Caches: a bounded one in memory, and one on disk that is keyed by content and may always be skipped."""

from __future__ import annotations

import hashlib
import os
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import platformdirs

from grewpy_srl.resources import GRAMMARS, RULES

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V], Generic[K, V]):
    """A table that fills itself from a function. A hit costs one dictionary look-up."""

    def __init__(self, compute: Callable[[K], V], size: int = 20_000) -> None:
        self.compute = compute
        self.size = size

    def __missing__(self, key: K) -> V:
        if len(self) >= self.size:
            self.clear()
        value = self[key] = self.compute(key)
        return value


def digest(*parts: str) -> str:
    """Return a hash of some texts."""
    return hashlib.sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()


def file_digest(path: str | os.PathLike[str]) -> str:
    """Return a hash of a file's content."""
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def installation_digest() -> str:
    """Return a hash of the package's code, and of the shipped files that do not travel with a job."""
    parts = (Path(__file__).parent, "*.py"), (GRAMMARS, "*.lark"), (RULES / "text", "*.txt")
    files = (file for top, pattern in parts for file in sorted(top.rglob(pattern), key=Path.as_posix))
    return digest(*(file.read_text(encoding="utf-8") for file in files))


def cache_folder() -> Path | None:
    """Return the user's own cache folder. One that others can write to is refused, since it holds pickles."""
    folder = Path(os.environ.get("GREW_SRL_CACHE") or platformdirs.user_cache_dir("grew-srl"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    shared = hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022)
    return None if shared else folder


def cached(name: str, content: str, compute: Callable[[], V]) -> V:
    """Return `compute()`, stored under `name` for as long as `content` stays the same."""
    folder = cache_folder()
    if folder is None:
        return compute()
    path, stamp = folder / digest(name)[:32], digest(content).encode()
    # An entry that another version wrote can raise anything while it is unpickled; it is then made again.
    with suppress(Exception):
        checksum, _, pickled = path.read_bytes().partition(b"\n")
        if checksum == _checksum(stamp, pickled):
            stored: V = pickle.loads(pickled)
            return stored
    value = compute()
    with suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft, pickled = Path(scratch, "entry"), pickle.dumps(value)
        draft.write_bytes(_checksum(stamp, pickled) + b"\n" + pickled)
        draft.replace(path)
    return value


def _checksum(stamp: bytes, pickled: bytes) -> bytes:
    """Covers both what an entry was made from and the entry itself, so that it is neither stale nor damaged."""
    return hashlib.sha256(stamp + pickled).hexdigest().encode()
