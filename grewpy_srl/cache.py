"""Caches: a bounded one in memory, and one on disk that is keyed by content and may always be skipped."""

from __future__ import annotations

import hashlib
import io
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import platformdirs

from grewpy_srl.resources import GRAMMARS, RULES

K = TypeVar("K")
V = TypeVar("V")

MAX_ENTRIES = 10_000
"""A pipeline has about 2,000, and takes some 20 MB."""
_ENTRY = "[0-9a-f]" * 32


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


_COPIES: Memo[Any, Any] = Memo(lambda value: value)


def one_copy(value: V) -> V:
    """Return the same object for all equal sets of words, or all equal texts."""
    same: V = _COPIES[value] if isinstance(value, frozenset | str) else value
    return same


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
    return digest(sys.version, *map(file_digest, [__file__, *files]))


def cache_folder() -> Path | None:
    """Return the user's own cache folder. One that others can write to is refused, since it holds pickles."""
    named = os.environ.get("GREW_SRL_CACHE")
    return _own_folder(named and os.path.abspath(named))


@cache
def _own_folder(named: str | None) -> Path | None:
    folder = Path(named or platformdirs.user_cache_dir("grew-srl"))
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
            with open(folder / digest(name)[:32], "rb") as stream:
                checksum, pickled = stream.readline(100), stream.read()
            if checksum == _checksum(content, pickled):
                return _loads(pickled, [owner])
    return None


def store(name: str, content: str, value: object, owner: object = None) -> None:
    """Keep a value for `fetch`, if there is a cache. It may refer to its `owner`, which is not stored."""
    import tempfile

    if folder := cache_folder():
        with suppress(OSError, RecursionError), tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft, pickled = Path(scratch, "entry"), _dumps(value, lambda part: part is owner, [owner])
            draft.write_bytes(_checksum(content, pickled) + pickled)
            draft.replace(folder / digest(name)[:32])


def prune() -> None:
    """If the cache has too many entries, delete the older half. Whatever is still used is made again."""
    with suppress(OSError):
        if (folder := cache_folder()) and len(os.listdir(folder)) > MAX_ENTRIES:
            for entry in sorted(folder.glob(_ENTRY), key=os.path.getmtime)[: -MAX_ENTRIES // 2]:
                entry.unlink(missing_ok=True)


class Deferred(Generic[V]):
    """A part of a cached value that is unpickled only when asked for. Objects of the `shared` types stay outside."""

    _stored: tuple[bytes, list[object]]

    def __init__(self, value: V, *shared: type) -> None:
        self.value, self._shared = value, shared

    @cached_property
    def value(self) -> V:
        packed, outside = self._stored
        value: V = _loads(zlib.decompress(packed), outside)
        return value

    def __getstate__(self) -> tuple[bytes, list[object]]:
        if "_stored" not in vars(self):
            outside: list[object] = []
            return zlib.compress(_dumps(self.value, lambda part: type(part) in self._shared, outside), 1), outside
        return self._stored

    def __setstate__(self, stored: tuple[bytes, list[object]]) -> None:
        self._stored = stored


def _dumps(value: object, is_outside: Callable[[object], bool], outside: list[object]) -> bytes:
    """Pickle a value but for some of its parts, which are added to a list."""
    pickler = _Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.is_outside, pickler.outside = is_outside, outside
    pickler.dump(value)
    return stream.getvalue()


def _loads(pickled: bytes, outside: list[object]) -> Any:
    unpickler = _Unpickler(io.BytesIO(pickled))
    unpickler.outside = outside
    return unpickler.load()


class _Pickler(pickle.Pickler):
    is_outside: Callable[[object], bool]
    outside: list[object]

    def reducer_override(self, part: object) -> Any:
        # A named tuple comes back twice as fast without its constructor, and a syntax tree is made of them.
        if isinstance(part, tuple) and hasattr(part, "_fields"):
            return tuple.__new__, (type(part), tuple(_Shared(one) if type(one) is frozenset else one for one in part))
        if self.is_outside(part):
            self.outside += () if part in self.outside else [part]
            return _outside, (self.outside.index(part),)
        return NotImplemented


class _Shared:
    """A set that comes back from a pickle as the one copy that all pickles use."""

    def __init__(self, value: frozenset[object]) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return one_copy, (self.value,)


class _Unpickler(pickle.Unpickler):
    outside: list[object]

    def find_class(self, module: str, name: str) -> Any:
        return self.outside.__getitem__ if name == _outside.__name__ else super().find_class(module, name)


def _outside(index: int) -> object:
    """Stands in a pickle for a part that is kept elsewhere."""
    raise pickle.UnpicklingError("this pickle has parts outside it")


def _checksum(content: str, pickled: bytes) -> bytes:
    """Covers both what an entry was made from and the entry itself, so that it is neither stale nor damaged."""
    return f"{digest(content)} {zlib.crc32(pickled)}\n".encode()
