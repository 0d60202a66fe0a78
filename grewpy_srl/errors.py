"""The errors that users can meet. Each says where, why, and what to do."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class Error(Exception):
    """A fault in the user's input, as opposed to a bug."""

    def __init__(
        self, cause: str, path: str = "", line: int = 0, *, column: int = 0, source: str = "", hint: str = ""
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path
        self.line = line
        self.column = column
        self.source = source
        self.hint = hint

    @property
    def location(self) -> str:
        return ":".join(str(part) for part in (self.path, self.line, self.column) if part)

    def __str__(self) -> str:
        lines = [f"{self.location}: {self.cause}" if self.location else self.cause]
        if self.source:
            start = max(0, self.column - 70)
            lines.append("    " + self.source[start : start + 110].replace("\t", " "))
            if self.column:
                lines.append("    " + " " * (self.column - 1 - start) + "^")
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(lines)


class CorpusError(Error):
    """A sentence or a corpus file cannot be read, labelled or written."""


class RuleError(Error):
    """A rule file is wrong."""


class RewriteError(Error):
    """A rule failed on a sentence, or the rewriting passed a limit."""


class DataError(Error):
    """A model, a data set or an optional library is absent or damaged."""


class WorkerError(Error):
    """A worker process or a cluster failed."""


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    """Return a hint that names the nearest known word, or "" if none is near."""
    spelled = {name.lower(): name for name in sorted(known)}
    near = difflib.get_close_matches(word.lower(), spelled, n=1, cutoff=cutoff)
    return f"did you mean `{spelled[near[0]]}`?" if near else ""


def missing_extra(extra: str, purpose: str) -> DataError:
    return DataError(
        f"{purpose} needs the extra `{extra}`, which is not installed",
        hint=f'in the project\'s folder, run: python -m pip install ".[{extra}]"',
    )
