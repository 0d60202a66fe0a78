"""A request that names what no graph has is no error: it just finds nothing. These hints tell why."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from grewpy_srl.engine import Query
from grewpy_srl.errors import Error
from grewpy_srl.graph import Block
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import Scope, all_clauses, feature_tests
from grewpy_srl.language.parser import parse_key

if TYPE_CHECKING:
    from grewpy_srl.labelling.labeller import Labeller

# The names that are there only with an option of `apply`.
_OPTIONS = {v.SENSE: "labels", v.LABEL: "labels", v.MEANING: "meaning"}
_ADD = {"labels": "add --labels propbank, or --labels framenet", "meaning": "add --meaning"}
_KEY_FEATURES = re.compile(r"(?<!meta)[./](\w+)")
_FIRST_WORD = re.compile(r"\w*")
# `mod` is also one of SUD's relations.
_FAMILIES = {*v.FAMILIES, *v.RESULT_FAMILIES} - {v.MODIFIER, v.DISCOURSE}


class Unlabelled:
    """Watches a search of plain trees for the labels that its requests ask for. `apply` may have written some."""

    def __init__(self, queries: Iterable[Query], keys: Sequence[str]) -> None:
        features, families = _names(queries, keys)
        self._missing = {f"{name}=": f"the feature `{name}`" for name in sorted(features & v.RESULT_FEATURES)}
        self._missing |= {f"\t{name}:": f"`{name}:` edges" for name in sorted(families & _FAMILIES)}

    def watch(self, corpus: Iterable[Block]) -> Iterator[Block]:
        for block in corpus:
            if self._missing:
                self._missing = {mark: name for mark, name in self._missing.items() if mark not in block.text}
            yield block

    @property
    def hints(self) -> list[Error]:
        cause = f"the request asks for {' and '.join(self._missing.values())}, which the input lacks"
        return [Error(cause, hint="add --labelled, to search the sentences with their labels")] * bool(self._missing)


def options_needed(queries: Iterable[Query], keys: Sequence[str], labeller: Labeller) -> Iterator[Error]:
    """Yield a hint for each name that the labeller's settings leave out."""
    features, families = _names(queries, keys)
    for name, option in _OPTIONS.items():
        if name in (families if name == v.LABEL else features) and not getattr(labeller.settings, option):
            yield Error(f"the request asks for `{name}`, which is not given by default", hint=_ADD[option])


def misspelt(queries: Iterable[Query], keys: Sequence[str], labeller: Labeller) -> Iterator[Error]:
    """Yield the names that are near known ones. This reads the whole lexicon, so ask only if something is amiss."""
    from grewpy_srl.workbench.spelling import Inventory

    inventory = Inventory(labeller.rules, labeller.lexicon)
    inventory.features |= v.RESULT_FEATURES
    inventory.relations |= v.RESULT_FAMILIES
    inventory.families |= v.RESULT_FAMILIES
    inventory.values[v.STATUS] = set(v.STATUSES)
    inventory.values[v.CLASS] = {one.name for one in labeller.lexicon.classes()}
    for query in queries:
        clauses = all_clauses(query.request)
        nodes = Scope().extended(clauses).nodes
        for clause in (one for one in clauses if one.at.file.path == query.file.path):
            # Roles have an inventory of their own, and PropBank's and FrameNet's labels have none.
            if isinstance(clause, s.EdgeClause) and {v.ROLE, v.LABEL}.intersection(_families(clause.test)):
                yield from (error for label in clause.test.labels for error in inventory.new_label(clause.at, label))
            else:
                yield from inventory.clauses([clause], nodes)
    for key in keys:
        for name in _KEY_FEATURES.findall(key):
            yield from inventory.feature(s.File("<key>", key).whole, name, None)


def _names(queries: Iterable[Query], keys: Sequence[str]) -> tuple[set[str], set[str]]:
    """Return the features, and the families of edges, that requests and keys name."""
    clauses = [clause for query in queries for clause in all_clauses(query.request)]
    clauses += (clause for one in map(parse_key, keys) if isinstance(one, s.Filter) for clause in all_clauses(one))
    features = {test.name for clause in clauses for owner, test in feature_tests(clause) if owner != "meta"}
    features.update(name for key in keys for name in _KEY_FEATURES.findall(key))
    return features, {name for one in clauses if isinstance(one, s.EdgeClause) for name in _families(one.test)}


def _families(test: s.LabelTest) -> Iterator[str]:
    yield from (label.partition(":")[0] for label in test.labels)
    for atom in test.atoms:
        yield from atom.expected if atom.name == "1" and isinstance(atom.expected, frozenset) else ()
    if test.regex:
        yield from _FIRST_WORD.findall(test.regex.at.text.removeprefix('re"'))[:1]
