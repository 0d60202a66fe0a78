"""Gold annotation, whatever corpus it came from."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.errors import CorpusError
from grewpy_srl.graph import Block, read_graph
from grewpy_srl.labelling.clauses.tree import Span
from grewpy_srl.labelling.vocabulary import ROLES
from grewpy_srl.ledger import protect


@dataclass
class GoldArgument:
    spans: list[Span]
    label: str
    core: bool
    roles: list[str]
    """The VerbNet roles that it maps to."""

    @property
    def role(self) -> str | None:
        """The role to score against: only a core argument that maps to exactly one has it."""
        return self.roles[0] if self.core and len(self.roles) == 1 else None


@dataclass
class GoldPredicate:
    words: list[int]
    lemma: str
    sense: str
    classes: list[str]
    """The VerbNet classes that its sense is linked to. Without any, its roles are not scored."""
    arguments: list[GoldArgument]


@dataclass
class GoldSentence:
    block: Block
    predicates: list[GoldPredicate]
    has_phrases: bool = True
    """If not, only the head word of each argument is annotated, and spans cannot be scored."""


@dataclass
class GoldCorpus:
    name: str
    sentences: list[GoldSentence]
    left_out: Counter[str] = field(default_factory=Counter)
    """Annotation that could not be read, by reason."""

    def coverage(self) -> dict[str, int]:
        """Say what became of the core arguments."""
        counts = Counter(dict.fromkeys(["core arguments", "scored"], 0))
        for predicate in (predicate for sentence in self.sentences for predicate in sentence.predicates):
            for argument in predicate.arguments:
                if argument.core:
                    unscored = "maps to several roles" if argument.roles else "maps to no role"
                    reason = (
                        "scored" if argument.role else unscored if predicate.classes else "sense not linked to VerbNet"
                    )
                    counts.update(["core arguments", reason])
        return dict(counts) | dict(self.left_out)


def read_gold(path: PathLike) -> dict[str, list[GoldPredicate]]:
    """Read gold roles by `sent_id`: JSON Lines (docs/evaluation.md), or CoNLL-U with corrected `Roles` items."""
    if not str(path).lower().endswith((".jsonl", ".json")):
        return {block.sent_id: _from_misc(block) for block in Corpus(path) if block.number}
    gold = {}
    protect(path)
    with open(path, encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    sentence = json.loads(line)
                    gold[str(sentence["sent_id"])] = list(map(_from_json, sentence["predicates"]))
            except (ValueError, KeyError, TypeError) as error:
                hint = "docs/evaluation.md describes the format; a corrected CoNLL-U output of `apply` works too"
                raise CorpusError(f"not a line of gold roles ({error!r})", str(path), number, hint=hint) from None
    return gold


def _from_json(data: dict[str, Any]) -> GoldPredicate:
    arguments = [
        GoldArgument([(int(start), int(end)) for start, end in one["spans"]], one["label"], one["core"], one["roles"])
        for one in data["arguments"]
    ]
    return GoldPredicate(data["words"], data["lemma"], data["sense"], data["classes"], arguments)


def _from_misc(block: Block) -> list[GoldPredicate]:
    graph = read_graph(block, enhanced=False)
    predicates: dict[int, GoldPredicate] = {}
    for node, features in graph.features.items():
        for item in filter(None, features.get(ROLES, "").split(",")):
            verb, _, role = item.partition(":")
            if not (verb.isdecimal() and int(verb) in graph and role):
                raise CorpusError(f"bad item `{item}` in Roles", block.path, block.line, hint="write it like 4:Theme")
            lemma = graph.features[int(verb)].get("lemma", "")
            predicate = predicates.setdefault(int(verb), GoldPredicate([int(verb)], lemma, lemma, ["any"], []))
            predicate.arguments.append(GoldArgument([(node, node)], role, True, [role]))
    return list(predicates.values())
