"""Corpus arguments (files, folders, .gz, -) as a stream of sentences."""

from __future__ import annotations

import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from grewpy_srl.errors import CorpusError, did_you_mean
from grewpy_srl.graph import Block, split_blocks
from grewpy_srl.graph.blocks import paragraphs

PathLike = str | os.PathLike[str]
_CONLLU = (".conllu", ".conllup", ".conll")
_TEXT = (".txt",)


class Corpus:
    """Sentences from files, in order. With `text`, the files hold plain text and the blocks are paragraphs."""

    def __init__(self, paths: PathLike | Iterable[PathLike], *, text: bool = False) -> None:
        self.text = text
        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        self.files = [file for path in named for file in _files(os.fspath(path), _TEXT if text else _CONLLU)]
        """Each file, with its path below the folder that was named."""
        self.on_progress: Callable[[int], None] = lambda bytes_read: None

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.files]

    @property
    def size(self) -> int | None:
        """The number of bytes to read, unless some of them come from a pipe."""
        regular = all(path != "-" and os.path.isfile(path) for path in self.paths)
        return sum(map(os.path.getsize, self.paths)) if regular else None

    def __iter__(self) -> Iterator[Block]:
        done = 0
        for path in self.paths:
            name = "<stdin>" if path == "-" else path
            try:
                with ExitStack() as stack:
                    raw = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
                    for count, block in enumerate(self._blocks(raw, name)):
                        if count % 64 == 0 and raw.seekable():
                            self.on_progress(done + raw.tell())
                        yield block
                    done += raw.tell() if raw.seekable() else 0
            except (OSError, EOFError, zlib.error) as error:
                raise CorpusError(f"cannot read the file: {getattr(error, 'strerror', None) or error}", name) from None

    def _blocks(self, raw: BinaryIO, name: str) -> Iterator[Block]:
        binary = gzip.GzipFile(fileobj=raw) if name.lower().endswith(".gz") else raw
        # Undecodable bytes travel on as surrogates, so that the reader can name their line.
        stream = io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape")
        try:
            if self.text:
                for number, (line, text) in enumerate(paragraphs(stream, name), 1):
                    yield Block(text, name, line, number)
            else:
                yield from split_blocks(stream, name)
        finally:
            if not raw.closed:
                stream.detach()


def _files(path: str, endings: tuple[str, ...]) -> list[tuple[str, Path]]:
    if os.path.isdir(path):
        found = [
            (str(file), file.relative_to(path))
            for file in sorted(Path(path).rglob("*"))
            if file.name.lower().removesuffix(".gz").endswith(endings)
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and file.is_file()
        ]
        if not found:
            raise CorpusError(f"the folder has no {' or '.join(endings)} files", path, hint="name the files themselves")
        return found
    if path != "-" and not os.path.exists(path):
        folder, name = os.path.split(path)
        siblings = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
        raise CorpusError("no such file or folder", path, hint=did_you_mean(name, siblings))
    return [(path, Path("stdin" if path == "-" else Path(path).name))]
