"""Where results go: standard output, or a file that is replaced only once it is complete."""

from __future__ import annotations

import gzip
import io
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from grewpy_srl.corpus import guard
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.errors import CorpusError

Write = Callable[[str], object]
_DESCRIPTOR = re.compile(r"/(?:dev|proc/[0-9]+(?:/task/[0-9]+)?)/fd/([0-9]+)")
_MAX_LINKS = 40
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


@contextmanager
def open_output(path: PathLike | None, *, rendered: bool = False) -> Iterator[Write]:
    """Yield a function that writes text as UTF-8, compressed if the name ends in .gz.

    A terminal gets control characters spelled out, unless the text is `rendered`: safe already, and coloured.
    """
    with open_bytes(path) as stream:
        clean: Callable[[str], str] = printable if stream.isatty() and not rendered else str

        def write(text: str) -> None:
            try:
                stream.write(clean(text).encode("utf-8", "surrogateescape"))
            except OSError as error:
                raise _failure(error, path) from None

        yield write


def write_output(path: PathLike | None, texts: Iterable[str], *, rendered: bool = False) -> None:
    with open_output(path, rendered=rendered) as write:
        for text in texts:
            write(text)


@contextmanager
def open_bytes(path: PathLike | None) -> Iterator[BinaryIO]:
    """Yield the stream behind `open_output`."""
    in_caller = False
    try:
        with ExitStack() as stack:
            stream = _open(path, stack)
            if str(path).lower().endswith(".gz"):
                stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0)))
            in_caller = True
            yield stream
            in_caller = False
    except OSError as error:
        # Closing a stream that a write failed on fails again; an error of the caller's own is not ours to name.
        raise error if in_caller and error.filename else _failure(error, path) from None


def _open(path: PathLike | None, stack: ExitStack) -> BinaryIO:
    if path is None or path == "-":
        check_target(path)
        stack.callback(sys.stdout.buffer.flush)
        return sys.stdout.buffer
    if (descriptor := _descriptor(path)) is not None:
        check_target(path)
        return stack.enter_context(open(descriptor, "wb", closefd=False))
    return stack.enter_context(open(stack.enter_context(replacing(path)), "wb"))


def _descriptor(path: PathLike) -> int | None:
    """Return the number behind a name such as /dev/stdout. To open the name anew would undo the shell's `>>`."""
    place = Path(path).absolute()
    for _ in range(_MAX_LINKS):
        place = Path(os.path.realpath(place.parent), place.name)
        if found := _DESCRIPTOR.fullmatch(str(place)):
            return int(found[1])
        if not os.path.islink(place):
            break
        place = place.parent / place.readlink()
    return None


def is_stream(path: PathLike | None) -> bool:
    """Whether an output is written to as it is, and not replaced: standard output, a device or a pipe."""
    if path is None or path == "-" or _descriptor(path) is not None:
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def check_target(path: PathLike | None) -> None:
    """Refuse an output that is read-only, or that `guard` protects. Call it early to fail before a long run."""
    if path is None or path == "-":
        with suppress(io.UnsupportedOperation):  # a caller may have replaced the stream
            guard.check(sys.stdout.fileno(), "<stdout>")
    elif (descriptor := _descriptor(path)) is not None:
        guard.check(descriptor, str(path))
    elif os.path.isfile(path):
        guard.check(path, str(path))
        # The mode counts too, since the superuser has access to everything.
        if not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
            raise CorpusError("the file is read-only", str(path), hint="make it writable, or choose another name")


def _failure(error: OSError, path: PathLike | None) -> Exception:
    if isinstance(error, BrokenPipeError):
        return error
    name = "<stdout>" if path is None or path == "-" else str(path)
    hint = "" if name == "<stdout>" else "nothing at that path was changed"
    return CorpusError(f"cannot write: {error.strerror or error}", name, hint=hint)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a draft's path. The draft takes the target's place, and its permissions, if the block succeeds."""
    if is_stream(path):
        yield Path(path)
        return
    check_target(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        check_target(path)  # more has been read by now
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
        guard.note_output(target)
    finally:
        draft.unlink(missing_ok=True)
