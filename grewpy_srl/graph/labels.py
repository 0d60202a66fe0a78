"""Edge labels, which are feature structures with a compact spelling, and the configurations that spell them.

A graph stores each label as one canonical string, so that most tests are string comparisons.
"""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Mapping, Sequence

from grewpy_srl.cache import Memo
from grewpy_srl.graph.features import FEATS_NAMES, NUMERIC_NAMES, PT_FEATS_NAMES, normalised

NO_LABEL = "_"
# Starts the canonical string of a label whose spelling would read back as other features (`1="a:b"`).
_EXACT = "\0"


class Config:
    """How a treebank spells labels, and which columns it keeps edges and features in."""

    def __init__(
        self,
        name: str,
        prefixes: Mapping[str, tuple[str, str]],
        separators: Sequence[tuple[str, str]],
        feats_names: frozenset[str] | None,
    ) -> None:
        self.name = name
        self.prefixes = prefixes
        """The feature and the value that each prefix stands for."""
        self.separators = separators
        """Each separator in turn, with the feature that it opens."""
        self.feats_names = feats_names
        """The features that belong in FEATS. None means all."""
        self.has_deps = ("enhanced", "yes") in prefixes.values()
        self.keeps_columns = feats_names is FEATS_NAMES
        """Whether a feature stays in the column that it was read from. If not, its name decides."""
        self.features: Memo[str, dict[str, str]] = Memo(self._parse)
        self.canonical: Memo[str, str] = Memo(self._canonical)
        self.enhanced: Memo[str, str] = Memo(lambda text: self._change((self.canonical[text], "enhanced", "yes")))
        self.is_basic: Memo[str, bool] = Memo(lambda label: "enhanced" not in self.features[label])
        self.changed: Memo[tuple[str, str, str | None], str] = Memo(self._change)

    def __reduce__(self) -> str:
        return self.name.upper()

    def label(self, features: Mapping[str, str]) -> str:
        """Return the canonical string of a feature structure."""
        features = {**features, **{name: normalised(features[name]) or "" for name in NUMERIC_NAMES & features.keys()}}
        text = self.spell(features)
        return text if text and self._parse(text) == features else _EXACT + json.dumps(dict(features), sort_keys=True)

    def text(self, label: str) -> str:
        """Return a label as people read it."""
        return self.spell(self.features[label]) if label[0] == _EXACT else label

    def spell(self, features: Mapping[str, str]) -> str:
        long = ",".join(f"{name}={features[name]}" for name in sorted(features, reverse=True))
        compact = self.compact(features)
        return long or NO_LABEL if compact is None else compact

    def compact(self, features: Mapping[str, str]) -> str | None:
        """Return the compact spelling, if the label has one."""
        prefix = next((text for text, (name, value) in self.prefixes.items() if features.get(name) == value), "")
        parts = [separator + features[name] for separator, name in self.separators if name in features]
        if "1" not in features or len(features) > 1 + bool(prefix) + len(parts):
            return None
        return prefix + features["1"] + "".join(parts)

    def _canonical(self, text: str) -> str:
        return self.label(self._parse(unicodedata.normalize("NFC", text.strip())))

    def _parse(self, text: str) -> dict[str, str]:
        if not text:
            return {}
        if text.startswith(_EXACT + "{"):
            return dict(json.loads(text[1:]))
        pairs = [item.partition("=") for item in text.split(",")]
        if all(name and equals for name, equals, _ in pairs):
            return {name: value for name, _, value in pairs}
        prefix = next(filter(text.startswith, self.prefixes), "")
        features = dict([self.prefixes[prefix]] if prefix else [])
        name, rest = "1", text.removeprefix(prefix)
        for separator, opened in self.separators:
            if separator in rest:
                features[name], _, rest = rest.partition(separator)
                name = opened
        return {**features, name: rest}

    def _change(self, change: tuple[str, str, str | None]) -> str:
        label, name, value = change
        features = {**self.features[label], name: value}
        return self.label({key: kept for key, kept in features.items() if kept is not None})


_ENHANCED = {"E:": ("enhanced", "yes")}
UD = Config("ud", _ENHANCED, [(":", "2"), ("/", "type")], FEATS_NAMES)
SUD = Config("sud", _ENHANCED, [(":", "2"), ("$", "subsem"), ("@", "deep"), ("/", "type")], FEATS_NAMES)
IWPT = Config("iwpt", _ENHANCED, [(":", "2"), (":", "3"), (":", "4"), ("@", "deep")], FEATS_NAMES)
SEQUOIA = Config("sequoia", {"S:": ("kind", "surf"), "D:": ("kind", "deep")}, [(":", "2")], None)
BASIC = Config("basic", {}, [], None)
PT = Config("pt", {}, [(":", "2")], PT_FEATS_NAMES)
CONFIGS = {"ud": UD, "sud": SUD, "iwpt": IWPT, "sequoia": SEQUOIA, "basic": BASIC, "orfeo": BASIC, "pt": PT}
