"""The formats of `apply`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from grewpy_srl.corpus.overwriting import table_signature
from grewpy_srl.corpus.tables import Row
from grewpy_srl.graph import Block
from grewpy_srl.labelling.results import events
from grewpy_srl.labelling.results.objects import Argument, Modifier, Phrase
from grewpy_srl.labelling.results.sentence import Sentence

Format = Literal["conllu", "jsonl", "tsv", "events", "pretty"]

TSV_COLUMNS = "file sent_id verb_id verb class voice negated role label head_id head start end text source confidence"
_SIGNATURES = {
    "conllu": r"[\t|](?:Roles=\d+:|VerbNet=)",
    "jsonl": r'\A\{("\w+": "(?:[^"\\]|\\.)*", )+"predicates": \[',
    "tsv": table_signature(*TSV_COLUMNS.split()[:5]),
    "events": table_signature(*events.COLUMNS[:5]),
    "pretty": r"\A(?:.+\n)*?.*(?:^|  )\[\S+\]\n(?:\n|  \S)",
}
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@dataclass(frozen=True)
class Output:
    """How labelled sentences are written."""

    format: Format = "conllu"
    deep: bool = False
    offsets: bool = False
    with_file: bool = False
    pretty: Callable[[Sentence], str] = repr
    with_doc: bool = False
    kept: Sequence[str] = ()
    """The input's columns that the table of events carries along."""

    def __post_init__(self) -> None:
        if self.format not in get_args(Format):
            raise ValueError(f"there is no format {self.format!r}; use conllu, jsonl, tsv, events or pretty")

    @property
    def header(self) -> Sequence[str]:
        """The names of the columns, if the format is a table."""
        if self.format == "tsv":
            optional = ["start_char", "end_char"] * self.offsets + ["doc"] * self.with_doc
            return [*TSV_COLUMNS.split(), *optional, "kind", "status", "according_to"]
        return events.header(self.kept) if self.format == "events" else ()

    @property
    def ending(self) -> str:
        """That of each file in an output folder."""
        return {"pretty": ".txt", "events": ".tsv"}.get(self.format, f".{self.format}")

    @property
    def signature(self) -> str:
        """A pattern that tells an earlier output in this format."""
        return _SIGNATURES[self.format]

    def write(self, sentence: Sentence) -> str | list[Row]:
        """Return one sentence as text or, if the format is a table, as rows."""
        match self.format:
            case "conllu":
                return sentence.to_conllu(deep=self.deep)
            case "jsonl":
                data = sentence.to_dict()
                return _encode({"file": sentence.block.path} | data if self.with_file else data) + "\n"
            case "tsv":
                return list(self._roles(sentence))
            case "events":
                return list(events.rows(sentence, self.kept))
        return self.pretty(sentence)

    def unlabelled(self, block: Block) -> str | list[Row]:
        """Return what stands for lines that are passed through."""
        if self.format == "jsonl" and block.number:
            line: dict[str, object] = {"sent_id": block.sent_id, "text": block.meta.get("text", "")}
            line |= dict.fromkeys(("predicates", "references", "dates"), ())
            return json.dumps({"doc": block.document} | line if block.document else line) + "\n"
        return block.unchanged if self.format == "conllu" else [] if self.header else ""

    def _roles(self, sentence: Sentence) -> Iterator[Row]:
        """Yield a row for each argument (or for each of its conjuncts) and each modifier."""
        for predicate in sentence.predicates:
            verb = predicate.id, predicate.lemma, predicate.verb_class, predicate.voice, predicate.negated
            event = predicate.kind, predicate.status, predicate.claimant
            document = (sentence.doc,) if self.with_doc else ()
            parts: list[Argument | Modifier] = [*predicate.arguments, *predicate.modifiers]
            for part in parts:
                phrases: list[Phrase] = [part]
                if isinstance(part, Argument):
                    role, decided = part.role, (part.source, f"{part.confidence:g}")
                    phrases = part.conjuncts or phrases
                else:
                    role, decided = part.type, ("modifier", "")
                for phrase in phrases:
                    place = phrase.head, sentence.words[phrase.head - 1], *phrase.span, phrase.text
                    characters = (phrase.characters or (None, None)) if self.offsets else ()
                    row = sentence.block.path, sentence.sent_id, *verb, role, part.label, *place, *decided, *characters
                    yield *row, *document, *event
