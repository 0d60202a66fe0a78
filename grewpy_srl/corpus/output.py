"""Where results go: standard output, or a file that is replaced only once it is complete."""

from __future__ import annotations

import gzip
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.errors import CorpusError

Write = Callable[[str], object]
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


@contextmanager
def open_output(path: PathLike | None, *, rendered: bool = False) -> Iterator[Write]:
    """Yield a function that writes text as UTF-8, compressed if the name ends in .gz.

    A terminal gets control characters spelled out, unless the text is `rendered`: safe already, and coloured.
    """
    name = "<stdout>" if path is None or path == "-" else str(path)

    def write(text: str) -> None:
        try:
            put(clean(text).encode("utf-8", "surrogateescape"))
        except OSError as error:
            raise _failure(error, name) from None

    in_caller = False
    try:
        with ExitStack() as stack:
            if name == "<stdout>":
                stream = sys.stdout.buffer
                stack.callback(stream.flush)
            else:
                stream = stack.enter_context(open(stack.enter_context(replacing(name)), "wb"))
            put: Callable[[bytes], object] = stream.write
            if name.lower().endswith(".gz"):
                put = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0)).write
            clean: Callable[[str], str] = printable if stream.isatty() and not rendered else str
            in_caller = True
            yield write
            in_caller = False
    except OSError as error:
        # Closing a stream that a write failed on fails again; an error of the caller's own is not ours to name.
        raise error if in_caller and error.filename else _failure(error, name) from None


def _failure(error: OSError, name: str) -> Exception:
    if isinstance(error, BrokenPipeError):
        return error
    hint = "" if name == "<stdout>" else "nothing at that path was changed"
    return CorpusError(f"cannot write: {error.strerror or error}", name, hint=hint)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a draft's path. The draft takes the target's place, and its permissions, if the block succeeds."""
    if os.path.exists(path) and not os.path.isfile(path):
        yield Path(path)  # a device or a pipe is written to, not replaced
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
