"""Edge labels: feature structures with a compact spelling.

A graph stores each label as one canonical string, so that most tests are string comparisons.
"""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Mapping

from grewpy_srl.cache import Memo
from grewpy_srl.graph.features import NUMERIC_NAMES, normalised

NO_LABEL = "_"
# Starts the canonical string of a label whose spelling would read back as other features (`1="a:b"`).
_EXACT = "\0"


class Config:
    """How a treebank spells labels: the separators, and the feature that each one opens."""

    def __init__(self, name: str, separators: Mapping[str, str]) -> None:
        self.name = name
        self.separators = separators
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
        return text if self._parse(text) == features else _EXACT + json.dumps(dict(features), sort_keys=True)

    def text(self, label: str) -> str:
        """Return a label as people read it."""
        return self.spell(self.features[label]) if label[0] == _EXACT else label

    def spell(self, features: Mapping[str, str]) -> str:
        long = ",".join(f"{name}={features[name]}" for name in sorted(features, reverse=True))
        return self.compact(features) or long or NO_LABEL

    def compact(self, features: Mapping[str, str]) -> str | None:
        """Return the compact spelling, if the label has one."""
        known = {"1", "enhanced", *self.separators.values()}
        if "1" not in features or features.keys() - known or features.get("enhanced", "yes") != "yes":
            return None
        parts = (separator + features[name] for separator, name in self.separators.items() if name in features)
        return ("E:" if "enhanced" in features else "") + features["1"] + "".join(parts)

    def _canonical(self, text: str) -> str:
        return self.label(self._parse(unicodedata.normalize("NFC", text.strip())))

    def _parse(self, text: str) -> dict[str, str]:
        if text in ("", NO_LABEL):
            return {}
        if text.startswith(_EXACT + "{"):
            return dict(json.loads(text[1:]))
        pairs = [item.partition("=") for item in text.split(",")]
        if all(name and equals for name, equals, _ in pairs):
            return {name: value for name, _, value in pairs}
        features = {"enhanced": "yes"} if text.startswith("E:") else {}
        name, rest = "1", text.removeprefix("E:")
        for separator, opened in self.separators.items():
            if separator in rest:
                features[name], _, rest = rest.partition(separator)
                name = opened
        return {**features, name: rest}

    def _change(self, change: tuple[str, str, str | None]) -> str:
        label, name, value = change
        features = {**self.features[label], name: value}
        return self.label({key: kept for key, kept in features.items() if kept is not None})


UD = Config("ud", {":": "2", "/": "type"})
SUD = Config("sud", {":": "2", "$": "subsem", "@": "deep", "/": "type"})
CONFIGS = {"ud": UD, "sud": SUD}
