"""Other label sets, derived from the VerbNet class and roles."""

from __future__ import annotations

from typing import Protocol

from grewpy_srl.errors import DataError
from grewpy_srl.labelling.results.labelsets.framenet import FrameNetLabels
from grewpy_srl.labelling.results.labelsets.propbank import PropBankLabels
from grewpy_srl.labelling.results.objects import Sentence
from grewpy_srl.lexicon.classes import Lexicon
from grewpy_srl.lexicon.propbank import PropBank


class LabelSet(Protocol):
    def relabel(self, sentence: Sentence, lexicon: Lexicon) -> None:
        """Fill in each predicate's `sense`, and the `label` of each argument and modifier."""


def load_label_set(name: str) -> LabelSet:
    if name == "propbank":
        return PropBankLabels(PropBank.load())
    if name == "framenet":
        return FrameNetLabels.load()
    raise DataError(f"there is no label set `{name}`", hint="use propbank or framenet")
