"""Caches: a bounded one in memory, and one on disk that is keyed by content and may always be skipped."""

from __future__ import annotations

import hashlib
import io
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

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


@cache
def loading_digest() -> str:
    """Return a hash of the code that makes a rule set of its files, so that an upgrade never meets an older one."""
    package = Path(__file__).parent
    folders = [GRAMMARS, *(package / name for name in ("graph", "language", "engine", "lexicon"))]
    files = sorted(one.path for folder in folders for one in os.scandir(folder) if one.name.endswith((".py", ".lark")))
    return hashlib.sha256(b"\0".join(Path(file).read_bytes() for file in [__file__, *files])).hexdigest()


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
    value: V | None = fetch(name, content)
    if value is None:
        store(name, content, value := compute())
    return value


def fetch(name: str, content: str, owner: object = None) -> Any:
    """Return what was stored under a name with this content, or None. `owner` takes the place of the earlier one."""
    # An entry that another version wrote can raise anything while it is unpickled; it is then made again.
    with suppress(Exception):
        if folder := cache_folder():
            checksum, _, pickled = (folder / digest(name)[:32]).read_bytes().partition(b"\n")
            if checksum == _checksum(content, pickled):
                return _Unpickler(pickled, owner).load()
    return None


def store(name: str, content: str, value: object, owner: object = None) -> None:
    """Keep a value for `fetch`, if there is a cache. It may refer to its `owner`, which is not stored."""
    import tempfile

    if folder := cache_folder():
        with suppress(OSError, RecursionError), tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft, stream = Path(scratch, "entry"), io.BytesIO()
            _Pickler(stream, owner).dump(value)
            draft.write_bytes(_checksum(content, stream.getvalue()) + b"\n" + stream.getvalue())
            draft.replace(folder / digest(name)[:32])


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, owner: object) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self.owner = owner

    def persistent_id(self, value: object) -> str | None:
        return "owner" if value is self.owner is not None else None

    def reducer_override(self, value: object) -> Any:
        """A named tuple comes back twice as fast without its constructor, and a syntax tree is made of them."""
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return tuple.__new__, (type(value), tuple(value))
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, owner: object) -> None:
        super().__init__(io.BytesIO(pickled))
        self.owner = owner

    def persistent_load(self, name: str) -> object:
        return self.owner


def _checksum(content: str, pickled: bytes) -> bytes:
    """Covers both what an entry was made from and the entry itself, so that it is neither stale nor damaged."""
    return hashlib.sha256(digest(content).encode() + pickled).hexdigest().encode()
