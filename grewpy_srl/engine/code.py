"""Generated Python. Text from rule files never enters the source: it is passed in as a constant."""

from __future__ import annotations

import marshal
import re
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

from grewpy_srl.cache import Memo, one_copy

# The graph's tables, as generated functions call them.
_TABLES = {"F": "features", "D": "dependents", "H": "heads", "P": "position", "L": "by_label"}
_TABLES |= {"T": "targets", "S": "sources"}
# Each function gets a copy of its own, since Python tunes a code object to the constants that it meets.
_COMPILED: Memo[str, bytes] = Memo(lambda source: marshal.dumps(compile(source, "<rule>", "exec")), 200)


class Program(NamedTuple):
    """Compiled functions with their constants, and the name of the one to call."""

    compiled: bytes
    constants: dict[str, Any]
    name: str

    def function(self, tables: Iterable[Any] = ()) -> Callable[..., Any]:
        """The lexicons are too large to be constants, and become the variables `t0`, `t1`, ..."""
        namespace: dict[str, Any] = {name: one_copy(value) for name, value in self.constants.items()}
        namespace |= {f"t{number}": table for number, table in enumerate(tables)}
        exec(marshal.loads(self.compiled), namespace)
        function: Callable[..., Any] = namespace[self.name]
        return function


class Code:
    """Collects functions, and the constants that they use."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {}
        self.source = ""
        self._numbers = count()

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def constant(self, value: object) -> str:
        name = self.fresh("c")
        self.namespace[name] = value
        return name

    def call(self, function: Callable[..., object], *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    def define(self, parameters: Iterable[str], body: list[str]) -> str:
        """Add a function of the graph `g` and the parameters. Return its signature, which is also a call."""
        signature = f"{self.fresh('f')}({', '.join(['g', *parameters])})"
        used = set(re.findall(r"\b[FDHPLTS]\b", "\n".join(body)))
        lines = [*(f"{name} = g.{table}" for name, table in _TABLES.items() if name in used), *(body or ["pass"])]
        self.source += f"def {signature}:\n" + "".join(f" {line}\n" for line in lines)
        return signature

    def function(self, parameters: Iterable[str], body: list[str]) -> Callable[..., Any]:
        """Add a last function, compile everything, and return that function."""
        return self.program(parameters, body).function()

    def program(self, parameters: Iterable[str], body: list[str]) -> Program:
        """The same, in a form that can be cached."""
        name = self.define(parameters, body).partition("(")[0]
        return Program(_COMPILED[self.source], self.namespace, name)
