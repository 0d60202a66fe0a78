"""The labels and the features that a rule can make, as far as its text and its lexicons show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from grewpy_srl.graph import Config
from grewpy_srl.language import syntax as s
from grewpy_srl.language.tables import Table


def labels_made(rule: s.Rule, tables: Mapping[str, Table], config: Config) -> Iterator[Mapping[str, object]]:
    """Yield the features of each label that a rule adds, and each part of one that it sets."""
    for command in rule.commands:
        if isinstance(command, s.AddEdge) and command.label:
            yield config.features[command.label] if isinstance(command.label, str) else dict(command.label)
    for name, texts in _assignments(rule, tables, on_edges=True):
        yield from (config.features[text] if name == "label" else {name: text} for text in texts)


def features_made(rule: s.Rule, tables: Mapping[str, Table]) -> Iterator[tuple[str, set[str]]]:
    """Yield each feature that a rule sets on a node, with the values that it is seen to give."""
    return _assignments(rule, tables, on_edges=False)


def _assignments(rule: s.Rule, tables: Mapping[str, Table], on_edges: bool) -> Iterator[tuple[str, set[str]]]:
    edges = {one.name for one in (*rule.request.clauses, *rule.commands) if isinstance(one, s.EdgeClause | s.AddEdge)}
    for command in rule.commands:
        if isinstance(command, s.SetFeature) and command.items and (command.field.owner in edges) == on_edges:
            first = command.items[0].value
            texts = {first} if isinstance(first, str) else set()
            if isinstance(first, s.Field) and (table := tables.get(first.owner)):
                column = table.fields.index(first.name)
                texts = {row[column] for row in table.rows}
            yield command.field.name, texts
