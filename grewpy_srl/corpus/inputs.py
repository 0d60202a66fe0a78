"""Corpus arguments (files, folders, .gz, -) as a stream of sentences."""

from __future__ import annotations

import copy
import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Self, TextIO, cast

from grewpy_srl.corpus import guard
from grewpy_srl.errors import CorpusError, did_you_mean
from grewpy_srl.graph import Block, split_blocks

PathLike = str | os.PathLike[str]


class Corpus:
    """Sentences from CoNLL-U files, in order. A subclass reads another format by its own `endings` and `split`."""

    endings: tuple[str, ...] = (".conllu", ".conllup", ".conll")
    """How the files to take from a folder are named."""

    def __init__(self, paths: PathLike | Iterable[PathLike]) -> None:
        named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self._folders: dict[str, str] = {}  # by real path
        self.files = [file for path in named for file in self._find(os.fspath(path))]
        """Each file, with its path below the folder that was named."""
        for file in self._sources():
            guard.protect(file)
        self.on_progress: Callable[[int], None] = lambda bytes_read: None
        self._copies: dict[str, BinaryIO] = {}

    def split(self, stream: TextIO, name: str) -> Iterator[Block]:
        """Cut one file into blocks."""
        return split_blocks(stream, name)

    @property
    def paths(self) -> list[str]:
        """The path of each file."""
        return [path for path, _ in self.files]

    @property
    def settings(self) -> str:
        """The options that decide what is read from a file. A resumed run compares them."""
        return ""

    @property
    def size(self) -> int | None:
        """The number of bytes to read, unless some of them come from a pipe."""
        regular = all(path != "-" and os.path.isfile(path) for path in self.paths)
        return sum(map(os.path.getsize, self.paths)) if regular else None

    def __iter__(self) -> Iterator[Block]:
        return chain.from_iterable(self.by_file())

    def by_file(self) -> Iterator[Iterator[Block]]:
        """Yield the blocks of each file."""
        done = 0
        for path in self.paths:
            yield self._read(path, done)
            done += os.path.getsize(path) if os.path.isfile(path) else 0

    def only(self, wanted: Callable[[str], bool]) -> Self:
        """Return the part of the corpus whose paths pass a test."""
        part = copy.copy(self)
        part.files = [file for file in self.files if wanted(file[0])]
        return part

    def check_output(self, output: PathLike, *, holds_input: bool = False) -> None:
        """Refuse a file that would destroy an input, or be read as one by the next run.

        With `holds_input`, the output is the same corpus, so it may take the place of the only input.
        """
        target = guard.identity(output)
        if target and target in map(guard.identity, self._sources()):
            if holds_input and len(self.files) == 1:
                guard.allow(output)
                return
            hint = "give -o another name, or leave this file out of the inputs"
            raise CorpusError("the output would replace this input", os.fspath(output), hint=hint)
        self._check_outside_folders(output)

    def _sources(self) -> Iterator[str | int]:
        """Yield the paths, with a descriptor for standard input, which may be redirected from a file."""
        for path in self.paths:
            with suppress(io.UnsupportedOperation):  # a caller may have replaced the stream
                yield sys.stdin.fileno() if path == "-" else path

    def _check_outside_folders(self, output: PathLike) -> None:
        target = Path(os.path.realpath(output))
        for top in target.parents:
            if (folder := self._folders.get(str(top))) and _is_input(target.relative_to(top), self.endings):
                cause = f"the output lies in the input folder {folder}, where the next run would read it"
                raise CorpusError(cause, os.fspath(output), hint="give -o a place outside that folder")

    def targets(self, folder: PathLike, ending: str) -> dict[str, Path]:
        """Give each file a name in an output folder."""
        sources: dict[Path, str] = {}
        inputs = set(map(os.path.realpath, self.paths))
        for path, name in self.files:
            target = Path(folder, str(name).removesuffix(".gz")).with_suffix(ending)
            if not os.path.isfile(path):
                raise CorpusError("only files can be written to a folder, and this is a stream", path)
            if target in sources or os.path.realpath(target) in inputs:
                cause = f"its output {target} would overwrite " + (
                    f"that of {sources[target]}" if target in sources else "an input"
                )
                raise CorpusError(cause, path, hint="give the files different names, and -o a folder of its own")
            self._check_outside_folders(target)
            sources[target] = path
        return {path: target for target, path in sources.items()}

    @contextmanager
    def rereadable(self) -> Iterator[Self]:
        """Yield a corpus that can be read twice: what comes from a pipe is copied to a temporary file."""
        twin = copy.copy(self)
        with ExitStack() as stack:
            twin._copies = {}
            for path in self.paths:
                if path == "-" or not os.path.isfile(path):
                    twin._copies[path] = stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(self._open(path, stack), twin._copies[path])
            yield twin

    def _open(self, path: str, stack: ExitStack) -> BinaryIO:
        if path in self._copies:
            self._copies[path].seek(0)
            return self._copies[path]
        return sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))

    def _read(self, path: str, done: int) -> Iterator[Block]:
        name = "<stdin>" if path == "-" else path
        try:
            with ExitStack() as stack:
                raw = self._open(path, stack)
                for count, block in enumerate(self._blocks(raw, name)):
                    if count % 64 == 0 and raw.seekable():
                        self.on_progress(done + raw.tell())
                    yield block
        except (OSError, EOFError, zlib.error) as error:
            raise CorpusError(f"cannot read the file: {getattr(error, 'strerror', None) or error}", name) from None

    def _blocks(self, raw: BinaryIO, name: str) -> Iterator[Block]:
        binary = gzip.GzipFile(fileobj=raw) if name.lower().endswith(".gz") else raw
        stream = self._decode(cast(BinaryIO, binary), name)
        try:
            yield from self.split(stream, name)
        finally:
            if not raw.closed:
                stream.detach()

    def _decode(self, binary: BinaryIO, name: str) -> io.TextIOWrapper:
        # Undecodable bytes travel on as surrogates, so that the reader can name their line.
        return io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape")

    def _find(self, path: str) -> list[tuple[str, Path]]:
        if os.path.isdir(path):
            folders: dict[str, str] = {}
            found = [(str(file), file.relative_to(path)) for file in _walk(Path(path), self.endings, folders)]
            self._folders |= folders
            if not found:
                cause = f"the folder has no {' or '.join(self.endings)} files"
                raise CorpusError(cause, path, hint="name the files themselves")
            return found
        if path != "-" and not os.path.exists(path):
            folder, name = os.path.split(path)
            siblings = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
            raise CorpusError("no such file or folder", path, hint=did_you_mean(name, set(siblings) - {name}))
        return [(path, Path("stdin" if path == "-" else Path(path).name))]


def is_corpus(path: str) -> bool:
    """Whether a path is named like a CoNLL-U file."""
    return path.lower().removesuffix(".gz").endswith(Corpus.endings)


def _is_input(name: Path, endings: tuple[str, ...]) -> bool:
    hidden = any(part.startswith(".") for part in name.parts)
    return name.name.lower().removesuffix(".gz").endswith(endings) and not hidden


def _walk(folder: Path, endings: tuple[str, ...], visited: dict[str, str]) -> Iterator[Path]:
    """Yield the inputs below a folder. Links are followed, but no folder is entered twice."""
    if (real := os.path.realpath(folder)) in visited:
        return
    visited[real] = str(folder)
    try:
        for entry in sorted(one for one in folder.iterdir() if not one.name.startswith(".")):
            if not entry.exists():
                raise CorpusError("the link leads nowhere", str(entry), hint="mend it, or remove it")
            if entry.is_dir():
                yield from _walk(entry, endings, visited)
            elif _is_input(Path(entry.name), endings):
                if not entry.is_file():
                    raise CorpusError("this is not a regular file", str(entry), hint="name it on its own to read it")
                yield entry
    except OSError as error:
        hint = "give yourself access to it, or name the other files and folders"
        raise CorpusError(f"cannot read the folder: {error.strerror}", str(folder), hint=hint) from None
