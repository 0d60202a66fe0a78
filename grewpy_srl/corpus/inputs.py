"""Corpus arguments (files, folders, .gz, -) as a stream of sentences or documents."""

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
from typing import Any, BinaryIO, Generic, Self, TypeVar, cast

from grewpy_srl.corpus import guard
from grewpy_srl.corpus.dates import Dating, Order
from grewpy_srl.corpus.documents import Document, documents_of
from grewpy_srl.corpus.notes import Notes
from grewpy_srl.errors import CorpusError, did_you_mean
from grewpy_srl.graph import Block, split_blocks

PathLike = str | os.PathLike[str]
T = TypeVar("T")


class Inputs(Generic[T]):
    """Files to read in order. A subclass says which to take from a folder, and what they hold."""

    endings: tuple[str, ...] = ()
    """How the files to take from a folder are named."""
    is_text = False
    """Whether its documents have yet to be parsed."""

    def __init__(
        self, paths: PathLike | Iterable[PathLike], *, date: str | None = None, date_order: Order | None = None
    ) -> None:
        """`date` is that of each document that has none, and `date_order` settles one like 03/04/2021."""
        named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self.notes = Notes()
        """What the last reading passed over, or found odd."""
        self.dating = Dating(date, date_order, self.notes)
        self._folders: dict[str, str] = {}  # by real path
        self.files = [file for path in named for file in self._find(os.fspath(path))]
        """Each file, with its path below the folder that was named."""
        for file in self._sources():
            guard.protect(file)
        self.on_progress: Callable[[int], None] = lambda bytes_read: None
        self._copies: dict[str, BinaryIO] = {}

    def split(self, stream: io.BufferedReader, name: str) -> Iterator[T]:
        """Yield what one file holds."""
        raise NotImplementedError

    def documents_by_file(self) -> Iterator[Iterator[Document[Any]]]:
        """Yield the documents of each file."""
        raise NotImplementedError

    def documents(self) -> Iterator[Document[Any]]:
        return chain.from_iterable(self.documents_by_file())

    @property
    def paths(self) -> list[str]:
        """The path of each file."""
        return [path for path, _ in self.files]

    @property
    def settings(self) -> str:
        """The options that decide what is read from a file. A resumed run compares them."""
        return repr(self.dating)

    @property
    def size(self) -> int | None:
        """The number of bytes to read, unless some of them come from a pipe."""
        regular = all(path != "-" and os.path.isfile(path) for path in self.paths)
        return sum(map(os.path.getsize, self.paths)) if regular else None

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self.by_file())

    def by_file(self) -> Iterator[Iterator[T]]:
        """Yield the content of each file."""
        self.notes.clear()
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
            if holds_input and self.is_only(output):
                guard.allow(output)
                return
            hint = "give -o another name, or leave this file out of the inputs"
            raise CorpusError("the output would replace this input", os.fspath(output), hint=hint)
        self._check_outside_folders(output)

    def is_only(self, path: PathLike | None) -> bool:
        """Whether a file is the one input."""
        return path is not None and list(map(guard.identity, self._sources())) == [guard.identity(path) or ()]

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
                    shutil.copyfileobj(_open(path, stack), twin._copies[path])
            yield twin

    def _read(self, path: str, done: int) -> Iterator[T]:
        with opened(path, self._copies.get(path), lambda position: self.on_progress(done + position)) as stream:
            yield from self.split(stream, _name(path))

    def _listed(self, folder: Path) -> list[Path]:
        """Return the files to take from a folder."""
        return [file for file in walk(folder, self._folders) if has_ending(file.name, self.endings)]

    def _find(self, path: str) -> list[tuple[str, Path]]:
        if os.path.isdir(path):
            if not (found := self._listed(Path(path))):
                cause = f"the folder has no {', '.join(self.endings[:-1])} or {self.endings[-1]} files"
                raise CorpusError(cause, path, hint="name the files themselves")
            for file in found:
                if not file.is_file():
                    raise CorpusError("this is not a regular file", str(file), hint="name it on its own to read it")
            return [(str(file), file.relative_to(path)) for file in found]
        if path != "-" and not os.path.exists(path):
            folder, name = os.path.split(path)
            siblings = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
            raise CorpusError("no such file or folder", path, hint=did_you_mean(name, set(siblings) - {name}))
        return [(path, Path("stdin" if path == "-" else Path(path).name))]


class Corpus(Inputs[Block]):
    """Sentences from CoNLL-U files, in order."""

    endings = (".conllu", ".conllup", ".conll", ".cupt", ".orfeo", ".frsemcor")

    def split(self, stream: io.BufferedReader, name: str) -> Iterator[Block]:
        # Undecodable bytes travel on as surrogates, so that the reader can name their line.
        return split_blocks(io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape"), name)

    def documents_by_file(self) -> Iterator[Iterator[Document[Block]]]:
        return (documents_of(blocks, self.dating) for blocks in self.by_file())


def documents_in(corpus: Iterable[Any]) -> Iterator[Document[Any]]:
    """Yield the documents of files, of trees, or of what are documents already."""
    if isinstance(corpus, Inputs):
        return corpus.documents()
    items = iter(corpus)
    for first in items:
        return chain([first], items) if isinstance(first, Document) else documents_of(chain([first], items))
    return items


def is_corpus(path: str) -> bool:
    """Whether a path is named like a CoNLL-U file."""
    return has_ending(path, Corpus.endings)


def corpus_files(path: str) -> list[str]:
    """Return what Grew reads for a path: of a folder, the CoNLL files directly in it."""
    found = sorted(Path(path).glob("[!.]*")) if os.path.isdir(path) else []
    files = [str(file) for file in found if is_corpus(file.name) and not file.is_dir()]
    if os.path.isdir(path) and not files:
        hint = "-i reads one level, as in Grew; name the folder without -i to read its subfolders too"
        raise CorpusError("the folder has no CoNLL files", path, hint=hint)
    return files or [path]


def ending_of(name: PathLike) -> str:
    """Return a file's ending in lower case, without `.gz`."""
    return Path(os.fspath(name).lower().removesuffix(".gz")).suffix


def has_ending(name: str, endings: tuple[str, ...]) -> bool:
    return ending_of(name) in endings


def _name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def _is_input(name: Path, endings: tuple[str, ...]) -> bool:
    return has_ending(name.name, endings) and not any(part.startswith(".") for part in name.parts)


def walk(folder: Path, folders: dict[str, str]) -> list[Path]:
    """Return the files below a folder that are not hidden, and add each folder to `folders` by its real path."""
    visited: dict[str, str] = {}
    files = list(_walk(folder, visited))
    folders |= visited
    return files


def _walk(folder: Path, visited: dict[str, str]) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice."""
    if (real := os.path.realpath(folder)) in visited:
        return
    visited[real] = str(folder)
    try:
        # Excel keeps a lock file `~$name.xlsx` beside an open workbook.
        for entry in sorted(one for one in folder.iterdir() if not one.name.startswith((".", "~$"))):
            if not entry.exists():
                raise CorpusError("the link leads nowhere", str(entry), hint="mend it, or remove it")
            yield from _walk(entry, visited) if entry.is_dir() else [entry]
    except OSError as error:
        hint = "give yourself access to it, or name the other files and folders"
        raise CorpusError(f"cannot read the folder: {error.strerror}", str(folder), hint=hint) from None


@contextmanager
def opened(
    path: str, copy: BinaryIO | None = None, on_progress: Callable[[int], None] = lambda position: None
) -> Iterator[io.BufferedReader]:
    """Yield the bytes of a file, or of a copy of it."""
    with ExitStack() as stack:
        if copy:
            copy.seek(0)
        yield io.BufferedReader(_Watched(copy or _open(path, stack), _name(path), on_progress), 1 << 16)


def _open(path: str, stack: ExitStack) -> BinaryIO:
    with _failures_named(path):
        return sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))


class _Watched(io.RawIOBase):
    """A file's bytes, unpacked if it is .gz. Whoever reads them, and whenever, progress and failures are reported."""

    def __init__(self, file: BinaryIO, name: str, on_progress: Callable[[int], None]) -> None:
        self._file, self._name, self._on_progress = file, name, on_progress
        self._bytes = gzip.GzipFile(fileobj=file) if name.lower().endswith(".gz") else cast(io.BufferedIOBase, file)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _failures_named(self._name):
            count = self._bytes.readinto(buffer)
            if self._file.seekable():
                self._on_progress(self._file.tell())
            return count


@contextmanager
def _failures_named(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise CorpusError(f"cannot read the file: {getattr(error, 'strerror', None) or error}", name) from None
