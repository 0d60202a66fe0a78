"""Other label sets, derived from the VerbNet class and roles."""

from __future__ import annotations

from typing import Protocol

from grewpy_srl.graph import Graph
from grewpy_srl.labelling.analysis import Analysed
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.choice.rolesets import Rolesets
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.results.labelsets.framenet import FrameNetLabels
from grewpy_srl.labelling.results.labelsets.propbank import PropBankLabels
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.labelling.settings import Labels
from grewpy_srl.labelling.vocabulary import NUMBERS
from grewpy_srl.lexicon.semlink import FrameNetMappings


class LabelSet(Protocol):
    """PropBank's labels, or FrameNet's."""

    def relabel(self, predicate: Predicate, graph: Graph, analysed: Analysed) -> None:
        """Fill in the predicate's `sense`, and the `label` of each argument and modifier."""


def label_set(name: Labels, pipeline: Pipeline, rolesets: Rolesets, restrictions: Restrictions) -> LabelSet:
    """Return the label set that `--labels` names."""
    rules = pipeline.rules_with(NUMBERS)
    assert rules
    propbank = PropBankLabels(rules, rolesets, restrictions)
    return FrameNetLabels(propbank, pipeline.framenet or FrameNetMappings.load()) if name == "framenet" else propbank
