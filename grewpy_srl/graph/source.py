"""The lines and cells that a graph was read from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from grewpy_srl.errors import CorpusError
from grewpy_srl.graph.blocks import Block


@dataclass
class Source:
    """What a graph was read from, so that the writer can leave alone whatever no rule touched."""

    block: Block
    lines: list[str]
    read_features: Callable[[], list[dict[str, str]]] = field(default=list, compare=False)
    rows: list[list[str]] = field(default_factory=list)
    """The ten standard cells of node 1, node 2, ..."""
    row_lines: list[int] = field(default_factory=list)
    edges: list[tuple[int, str, int]] = field(default_factory=list)
    tokens: dict[int, tuple[int, list[str]]] = field(default_factory=dict)
    """The line and the cells of each multiword token, by its first node."""
    token_of: dict[int, int] = field(default_factory=dict)
    irregular: set[int] = field(default_factory=set)
    """The nodes whose lines are written afresh even if no rule touched them, as when DEPS is an empty cell."""

    @cached_property
    def features(self) -> list[dict[str, str]]:
        """Those of node 1, node 2, ... as they were read. Labelling seldom asks, so it keeps no copy."""
        return self.read_features()

    def error(self, index: int, cause: str, hint: str = "") -> CorpusError:
        """Return an error that points at one of the sentence's lines."""
        block = self.block
        return CorpusError(cause, block.path, block.line + index, source=self.lines[index], hint=hint)
