"""The back-off models: counts of roles, learned from the slots that frames leave no doubt about."""

from __future__ import annotations

import gzip
import json
import math
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.output import open_output
from grewpy_srl.errors import DataError
from grewpy_srl.ledger import protect

FORMAT, VERSION = "grew-srl model", 1
# Each level with the parts of its key, the most specific first.
LEVELS = {
    "predicate-slot-head": ("verb", "slot", "head"),
    "fillers": ("verb_class", "head"),
    "predicate-slot": ("verb", "slot"),
    "predicate-noun": ("verb", "kind"),
    "class-slot": ("verb_class", "slot"),
    "slot": ("slot",),
}
_DEVIATIONS = 1.5  # A level decides only if its first role leads by this many standard deviations.
# The bootstrap accepts a role that beats the next by these log ratios, in turn.
_THRESHOLDS = (3.0, 2.5, 2.0, 1.5, 1.0)


class Context(NamedTuple):
    """A slot of a verb, as the models see it."""

    verb: str
    verb_class: str
    slot: str
    head: str
    kind: str

    def key(self, level: str) -> str:
        return " | ".join(getattr(self, part) for part in LEVELS[level])


# A slot with its candidate roles.
Observation = tuple[Context, tuple[str, ...]]


class Choice(NamedTuple):
    """The role that a level of the model chose, with the counts behind it."""

    role: str
    level: str
    key: str
    counts: dict[str, int]

    @property
    def log_ratio(self) -> float:
        first, second = sorted(self.counts.values(), reverse=True)[:2]
        return math.log((first + 1) / (second + 1))


@dataclass
class Model:
    """Back-off counts."""

    counts: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)
    """By level, key and role."""

    def choose(self, context: Context, candidates: Iterable[str], levels: Collection[str]) -> Choice | None:
        """Ask each level in turn, until one has seen one candidate clearly more often than the others."""
        for level in LEVELS:
            if level in levels and (seen := self.counts.get(level, {}).get(key := context.key(level))):
                counts = {role: seen.get(role, 0) for role in candidates}
                (first, role), (second, _), *_ = [*sorted(((n, r) for r, n in counts.items()), reverse=True), (0, "")]
                if first - second > _DEVIATIONS * math.sqrt(first + second):
                    return Choice(role, level, key, counts)
        return None

    def learned(self, observations: Mapping[Observation, int], levels: Collection[str], bootstrap: bool) -> Model:
        """Return this model with the counts of more text.

        Swier and Stevenson's bootstrap also labels the ambiguous slots on which the counts are clear, counts
        those too, and lowers the threshold.
        """
        model = Model({name: {key: dict(n) for key, n in table.items()} for name, table in self.counts.items()})
        doubtful = Counter[Observation]()
        for (context, candidates), count in observations.items():
            if len(candidates) == 1:
                model._add(context, candidates[0], count, levels)
            else:
                doubtful[context, candidates] = count
        for threshold in _THRESHOLDS if bootstrap else ():
            choices = {observation: model.choose(*observation, levels) for observation in doubtful}
            for observation, choice in choices.items():
                if choice and choice.log_ratio > threshold:
                    model._add(observation[0], choice.role, doubtful.pop(observation), levels)
        return model

    def _add(self, context: Context, role: str, count: int, levels: Collection[str]) -> None:
        for level in LEVELS.keys() & set(levels):
            seen = self.counts.setdefault(level, {}).setdefault(context.key(level), {})
            seen[role] = seen.get(role, 0) + count

    def save(self, path: PathLike) -> None:
        """Write JSON with a line for each key, so that two models can be compared with diff."""
        tables = []
        for level, table in sorted(self.counts.items()):
            rows = (f"{json.dumps(key)}: {json.dumps(roles, sort_keys=True)}" for key, roles in sorted(table.items()))
            tables.append(f'"{level}": {{\n' + ",\n".join(rows) + "\n}")
        with open_output(path) as write:
            write(f'{{"format": "{FORMAT}", "version": {VERSION}, "counts": {{\n' + ",\n".join(tables) + "\n}}\n")

    @classmethod
    def load(cls, path: PathLike) -> Model:
        hint = "make a model with `grew-srl train CORPUS -o model.json`"
        protect(path)
        try:
            with (gzip.open if str(path).lower().endswith(".gz") else open)(path, "rb") as stream:
                data = json.load(stream)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DataError(f"the compressed model is damaged: {error}", str(path), hint=hint) from None
        except OSError as error:
            raise DataError(f"cannot read the model: {error.strerror or error}", str(path), hint=hint) from None
        except (ValueError, RecursionError) as error:
            raise DataError("the model is not valid JSON", str(path), getattr(error, "lineno", 0), hint=hint) from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise DataError("this is not a grew-srl model", str(path), hint=hint)
        if data.get("version") != VERSION:
            cause = f"the model has format version {data.get('version')}, and this release reads {VERSION}"
            raise DataError(cause, str(path), hint="upgrade grew-srl")
        if not _holds_counts(data.get("counts")):
            raise DataError("the model's counts are damaged", str(path), hint=hint)
        return cls(data["counts"])


def _holds_counts(value: object) -> bool:
    values = [value]
    for _ in ("level", "key", "role"):
        if not set(map(type, values)) <= {dict}:
            return False
        values = [inner for table in cast("list[dict[str, object]]", values) for inner in table.values()]
    return all(isinstance(count, int) and count >= 0 for count in values)
