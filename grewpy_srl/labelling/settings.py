"""What a labeller can be told."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.labelling.weights import WEIGHTS, Weights
from grewpy_srl.text.lines import Lines
from grewpy_srl.text.protocol import DependencyParser
from grewpy_srl.text.spacy_parser import DEFAULT_MODEL

Labels = Literal["propbank", "framenet"]

# Every model that `disable` and `enable` take, and whether it is on by default. docs/accuracy.md has the evidence.
MODELS = {
    "corrections": True,
    "cues": True,
    "class-prior": True,
    "agentive-subjects": True,
    "restrictions": True,
    "stems": True,
    "rolesets": True,
    "neighbours": True,
    "predicate-slot-head": False,
    "fillers": False,
    "predicate-slot": True,
    "predicate-noun": False,
    "class-slot": False,
    "slot": True,
    "bootstrap": False,
    "frame-order": True,
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of a labeller. docs/labelling.md has them as options of `apply`."""

    rules: PathLike | None = None
    """Another pipeline, in place of the built-in one."""
    strategy: str = "main"
    extra_rules: Sequence[PathLike] = ()
    disable: Sequence[str] = ()
    """Names of rules, packages and models."""
    enable: Sequence[str] = ()
    """Names of models that are off by default."""
    verbnet: PathLike | None = None
    model: PathLike | None = None
    scheme: Literal["ud", "ud1", "spacy"] | None = None
    labels: Labels | None = None
    min_confidence: float = 0.0
    meaning: bool = False
    aliases: PathLike | Mapping[str, str] | None = None
    """A table of names, each with the name to write for it in the table of events."""
    spacy_model: str | DependencyParser = DEFAULT_MODEL
    """The parser for strings and lists of words: a spaCy model's name or folder, or another parser."""
    lines: Lines = "auto"
    weights: Weights = WEIGHTS

    def __post_init__(self) -> None:
        for name in ("extra_rules", "disable", "enable"):
            if isinstance(value := getattr(self, name), str | os.PathLike):
                object.__setattr__(self, name, (value,))
        if not 0 <= self.min_confidence <= 1:
            raise ValueError(f"min_confidence is {self.min_confidence}, and must lie between 0 and 1")
        options = {"scheme": ("ud", "ud1", "spacy"), "labels": get_args(Labels), "lines": get_args(Lines)}
        for name, choices in options.items():
            if getattr(self, name) not in (None, *choices):
                raise ValueError(f"{name} is {getattr(self, name)!r}, and must be one of {', '.join(choices)}")

    @property
    def models(self) -> frozenset[str]:
        for name in set(self.enable) - MODELS.keys():
            hint = did_you_mean(name, MODELS) or "the models are " + ", ".join(MODELS)
            raise RuleError(f"there is no model `{name}`", hint=hint)
        return frozenset(name for name, on in MODELS.items() if on or name in self.enable) - set(self.disable)
