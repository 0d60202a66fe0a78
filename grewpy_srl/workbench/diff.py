"""What changes in a corpus's labels between two labellers and, given gold roles, which changes are right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import CorpusError
from grewpy_srl.evaluation.gold import GoldPredicate
from grewpy_srl.graph import Block
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.sentence import Sentence

NO_ROLE = "(no role)"


class Labelled(NamedTuple):
    """A sentence, and each of its labels with its text, by verb, head and kind."""

    sent_id: str
    text: str
    words: Sequence[str]
    labels: dict[tuple[int, int, str], tuple[str | None, str]]


@dataclass
class Change:
    kind: str
    """`gained`, `lost` or `changed` for a role; `class`, `span` or `modifier` for those."""
    old: str | None
    new: str | None
    sent_id: str
    sentence: str
    verb: str
    text: str
    verdict: str = ""
    """`right`, `wrong` (it was right before) or `still wrong`; empty where the gold file does not say."""


@dataclass
class Group:
    kind: str
    old: str | None
    new: str | None
    count: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    examples: list[Change] = field(default_factory=list)


@dataclass
class Diff:
    sentences: int = 0
    changed: int = 0
    groups: list[Group] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        groups = [vars(group) | {"examples": list(map(asdict, group.examples))} for group in self.groups]
        return {"sentences": self.sentences, "changed": self.changed, "groups": groups}


def diff(
    old: Labeller,
    new: Labeller,
    corpus: Iterable[Block],
    gold: Mapping[str, list[GoldPredicate]] | None = None,
    workers: Workers | None = None,
    examples: int = 3,
) -> Diff:
    """Label a corpus with both labellers, and group the changes."""
    pairs = filter(None, (workers or Workers()).map(_Label((old, new)), corpus))
    return compare(((before, after) for before, after in pairs), new, gold, examples)


def labels_of(labeller: Labeller, corpus: Iterable[Block], workers: Workers | None = None) -> list[Labelled | None]:
    """Return what `compare` needs of each sentence, with None for one that was passed over."""
    return [found[0] if found else None for found in (workers or Workers()).map(_Label((labeller,)), corpus)]


def compare(
    pairs: Iterable[tuple[Labelled, Labelled]],
    new: Labeller,
    gold: Mapping[str, list[GoldPredicate]] | None = None,
    examples: int = 3,
) -> Diff:
    """Group the changes from the first of each pair to the second, which `new` made."""
    result, groups, known = Diff(), dict[tuple[str | None, ...], Group](), 0
    for before, after in pairs:
        sent_id, changes = after.sent_id, list(_Compare(new, gold or {}).changes(before, after))
        result.sentences += 1
        result.changed += bool(changes)
        known += sent_id in (gold or ())
        for change in changes:
            key = (change.kind, None, None) if change.kind == "span" else (change.kind, change.old, change.new)
            group = groups.setdefault(key, Group(*key))
            group.count += 1
            group.verdicts.update([change.verdict] if change.verdict else [])
            group.examples += [change][: examples - len(group.examples)]
    if gold is not None and result.sentences and not known:
        raise CorpusError("the gold file has none of the corpus's sentences", hint="they are paired by sent_id")
    kinds = ["gained", "lost", "changed", "class", "span", "modifier"]
    result.groups = sorted(groups.values(), key=lambda group: (kinds.index(group.kind), -group.count))
    return result


@dataclass
class _Label:
    labellers: tuple[Labeller, ...]

    def __call__(self, block: Block) -> tuple[Labelled, ...] | None:
        sentences = (labeller.label(block) for labeller in self.labellers)
        return tuple(Labelled(block.sent_id, one.text, one.words, _labels(one)) for one in sentences)

    def skip(self, block: Block) -> None:
        return None


@dataclass
class _Compare:
    new: Labeller
    gold: Mapping[str, list[GoldPredicate]]

    def changes(self, before: Labelled, after: Labelled) -> Iterator[Change]:
        old, new = before.labels, after.labels
        for key in sorted(old.keys() | new.keys()):
            verb, head, kind = key
            (was, was_text), (now, text) = old.get(key, (None, "")), new.get(key, (None, ""))
            about = after.sent_id, after.text, after.words[verb - 1], text or was_text
            if was != now and kind == "role":
                if NO_ROLE in (was, now) and was and now:
                    was, now = (None if role == NO_ROLE else role for role in (was, now))
                name = "gained" if was is None else "lost" if now is None else "changed"
                yield Change(name, was, now, *about, self._verdict(after.sent_id, verb, head, was, now))
            elif was != now:
                yield Change(kind, was, now, *about)
            elif was_text != text:
                yield Change("span", was_text, text, *about)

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


def _labels(sentence: Sentence) -> dict[tuple[int, int, str], tuple[str | None, str]]:
    """Return each label with its text, by verb, head and kind."""
    labels: dict[tuple[int, int, str], tuple[str | None, str]] = {}
    for predicate in sentence.predicates:
        labels[predicate.id, 0, "class"] = predicate.verb_class, ""
        labels |= {(predicate.id, one.head, "role"): (one.role or NO_ROLE, one.text) for one in predicate.arguments}
        labels |= {(predicate.id, one.head, "modifier"): (one.type, one.text) for one in predicate.modifiers}
    return labels
