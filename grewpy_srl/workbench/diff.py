"""What changes in a corpus's labels between two labellers and, given gold roles, which changes are right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, tee
from operator import itemgetter
from typing import Any, NamedTuple

from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.tasks import OnError
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import CorpusError
from grewpy_srl.evaluation.gold import GoldPredicate
from grewpy_srl.graph import Block
from grewpy_srl.labelling.discourse.questions import Question
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.text.parser import Parser
from grewpy_srl.workbench.blame import Blame, SieveStep
from grewpy_srl.workbench.changes import Change, Diff, Heading
from grewpy_srl.workbench.fields import NO_ROLE, Difference, Record, differences, shown

# The order of the report. A kind that is not here comes after these.
_FIRST = (
    *("gained", "lost", "changed", "class", "span", "modifier", "predicate"),
    *("status", "negated", "cue", "according_to", "sense", "label"),
)


class Labelled(NamedTuple):
    """A sentence as JSON Lines has it, with its rows of events; its words; and what it takes to tell the rules."""

    fields: Record
    words: Sequence[str]
    block: Block | None = None
    sieves: Sequence[SieveStep] = ()


def diff(
    old: Labeller,
    new: Labeller,
    corpus: Iterable[Any],
    gold: Mapping[str, list[GoldPredicate]] | None = None,
    workers: Workers | None = None,
    examples: int = 3,
    parser: Parser | None = None,
) -> Diff:
    """Label a corpus with both labellers, and group the changes. With a parser, the corpus is plain text."""
    pairs = filter(None, _Label((old, new)).run(corpus, workers, parser))
    return compare(((before, after) for before, after in pairs), old, new, gold, examples)


def labels_of(labeller: Labeller, corpus: Iterable[Any], workers: Workers | None = None) -> list[Labelled | None]:
    """Return what `compare` needs of each sentence, with None for one that was passed over."""
    return [found[0] if found else None for found in _Label((labeller,)).run(corpus, workers)]


def compare(
    pairs: Iterable[tuple[Labelled, Labelled]],
    old: Labeller,
    new: Labeller,
    gold: Mapping[str, list[GoldPredicate]] | None = None,
    examples: int = 3,
) -> Diff:
    """Group the changes from the first of each pair, which `old` made, to the second, which `new` made."""
    comparer = _Compare(new, Blame(old, new), gold or {})
    result = Diff.of((comparer.changes(*pair) for pair in pairs), _FIRST, examples)
    if gold is not None and result.sentences and not comparer.met_gold:
        raise CorpusError("the gold file has none of the corpus's sentences", hint="they are paired by sent_id")
    return result


@dataclass
class _Label:
    labellers: tuple[Labeller, ...]

    def run(
        self, corpus: Iterable[Any], workers: Workers | None, parser: Parser | None = None
    ) -> Iterator[list[Labelled]]:
        return chain.from_iterable((workers or Workers()).map_documents(self, corpus, parser, self.finish))

    def __call__(self, block: Block) -> list[Sentence | Block]:
        # What the table of events shows counts, even where it is not asked for.
        return [
            one.report(one.analyse(block), labels=one.settings.labels or "propbank", rows=True)
            for one in self.labellers
        ]

    def skip(self, block: Block) -> list[Sentence | Block]:
        return [block] * len(self.labellers)

    def finish(self, document: Document[list[Sentence | Block]], on_error: OnError) -> Iterator[list[Labelled]]:
        copies = enumerate(tee(document, len(self.labellers)))
        sieves = defaultdict[int, list[SieveStep]](list)

        @contextmanager
        def watch(question: Question) -> Iterator[None]:
            yield
            sieves[id(question.sentence)] += (
                SieveStep(one.rule.name, question.about.span) for one in question.run.steps
            )

        own = [
            self.labellers[n].in_context(document.holding(map(itemgetter(n), one)), on_error, watch)
            for n, one in copies
        ]
        for versions in zip(*own, strict=True):
            sentences = (one for one in versions if isinstance(one, Sentence))
            labelled = [Labelled(_fields(one), one.words, one.block, sieves.pop(id(one), ())) for one in sentences]
            yield labelled if len(labelled) == len(versions) else []


def _fields(sentence: Sentence) -> Record:
    """Add each predicate's row. A participant is its head word, since a change of span is listed already."""
    fields = sentence.to_dict()
    for own, predicate in zip(fields["predicates"], sentence.predicates, strict=True):
        if row := predicate.row:
            own |= {name: sentence.words[parts[-1].head - 1] for name, parts in row.participants.items()}
            own |= {"category": row.category, "parent": row.parent and sentence.words[row.parent - 1]}
    return fields


@dataclass
class _Compare:
    new: Labeller
    blame: Blame
    gold: Mapping[str, list[GoldPredicate]]
    met_gold: bool = False

    def changes(self, before: Labelled, after: Labelled) -> list[tuple[Heading, Change]]:
        self.met_gold |= after.fields["sent_id"] in self.gold
        found = list(differences(before.fields, after.fields))
        changes = [self._change(one, after) for one in found]
        if found and after.block:
            names = self.blame.in_sentence(after.block, (before.sieves, after.sieves), found)
            for (_, change), rules in zip(changes, names, strict=True):
                change.old_rule, change.new_rule, change.file = *rules, after.block.path
        return changes

    def _change(self, difference: Difference, sentence: Labelled) -> tuple[Heading, Change]:
        (kind, old, new, verb, phrase), sent_id, verdict = difference, sentence.fields["sent_id"], ""
        if kind == "role":
            if old and new:
                old, new = (None if role == NO_ROLE else role for role in (old, new))
            kind = "gained" if old is None else "lost" if new is None else "changed"
            verdict = self._verdict(sent_id, verb, phrase["head"], old, new)
        about = sent_id, sentence.fields["text"], phrase.get("text", ""), sentence.words[verb - 1] if verb else ""
        return _heading(kind, old, new), Change(kind, shown(old), shown(new), *about, verdict)

    def _verdict(self, sent_id: str, verb: int, head: int, old: str | None, new: str | None) -> str:
        predicate = next((one for one in self.gold.get(sent_id, ()) if verb in one.words and one.classes), None)
        if predicate is None:
            return ""
        around = [(end - start, a) for a in predicate.arguments for start, end in a.spans if start <= head <= end]
        gold = min(around, key=lambda pair: pair[0])[1] if around else None
        if gold and gold.core and not gold.role:
            return ""
        rename = self.new.chooser.common_name
        wanted, was, now = (role and rename(role) for role in (gold.role if gold else None, old, new))
        if gold and NO_ROLE in (old, new):
            return ""
        return "right" if now == wanted else "wrong" if was == wanted else "still wrong"


def _heading(kind: str, old: Any, new: Any) -> Heading:
    """Names are grouped by their values. Spans, phrases, lists and numbers have too many for that."""
    if kind == "span":
        return kind, None, None
    if all(isinstance(value, str | bool | None) for value in (old, new)):
        return kind, shown(old), shown(new)
    if isinstance(old, float) and isinstance(new, float):
        return (kind, "lower", "higher") if old < new else (kind, "higher", "lower")
    return kind, "some" if old else None, ("other" if old else "some") if new else None
