"""Who did what to whom, by rules that a linguist can read, trace and change.

from grewpy_srl import Labeller

for sentence in Labeller().label_file("corpus.conllu"):
    for predicate in sentence.predicates:
        print(predicate.lemma, [(argument.role, argument.text) for argument in predicate.arguments])
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grewpy_srl.corpus.documents import Document
    from grewpy_srl.corpus.inputs import Corpus
    from grewpy_srl.corpus.workers import Workers
    from grewpy_srl.engine import Match, Query, RuleSet
    from grewpy_srl.errors import Error
    from grewpy_srl.graph import read_graphs, write_graph
    from grewpy_srl.graph.network import NetworkGraph as Graph
    from grewpy_srl.labelling.choice.backoff import Model
    from grewpy_srl.labelling.labeller import Labeller
    from grewpy_srl.labelling.results.objects import Argument, Modifier, Phrase, Predicate
    from grewpy_srl.labelling.results.sentence import Sentence
    from grewpy_srl.labelling.settings import Settings
    from grewpy_srl.render.report import write_report
    from grewpy_srl.report.report import Report
    from grewpy_srl.text.documents import Documents
    from grewpy_srl.workbench.search.labelled import Search

__all__ = [
    "Argument",
    "Corpus",
    "Document",
    "Documents",
    "Error",
    "Graph",
    "Labeller",
    "Match",
    "Model",
    "Modifier",
    "Phrase",
    "Predicate",
    "Query",
    "Report",
    "RuleSet",
    "Search",
    "Sentence",
    "Settings",
    "Workers",
    "read_graphs",
    "write_graph",
    "write_report",
]
_MODULES = (
    "errors graph engine corpus.inputs corpus.workers labelling.results.objects labelling.labeller text.documents "
    "render.report workbench.search.labelled"
)


def __getattr__(name: str) -> object:
    """Import a name when it is first used, so that `--help` and Ctrl-C need not wait."""
    if name == "Graph":  # Callers get the kind that has networkx's methods.
        return import_module(f"{__name__}.graph.network").NetworkGraph
    for module in _MODULES.split() if name in __all__ else ():
        if hasattr(found := import_module(f"{__name__}.{module}"), name):
            return getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
