"""Which rule, or which class, is behind a change in a sentence's labels.

One edit changes what many later rules do. So only a rule that is itself different on the two sides is blamed, and of
its steps only one whose effect the other side lacks.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.engine import RuleSet, Step
from grewpy_srl.errors import RewriteError
from grewpy_srl.graph import Block
from grewpy_srl.labelling.analysis import Analysed
from grewpy_srl.labelling.clauses.clause import word_of
from grewpy_srl.labelling.clauses.words import source_of
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.vocabulary import EVENT, NUMBERING
from grewpy_srl.language.syntax import essence
from grewpy_srl.resources import is_shipped
from grewpy_srl.workbench.fields import Difference
from grewpy_srl.workbench.origins import Origins

# How near a step is to a change: it led to it; it touched the very word; it touched the phrase or its predicate.
_LED_TO, _ON_WORD, _NEARBY, _ELSEWHERE = range(4)
_OF_SIEVES = ("reference", "date", "according_to")
Names = tuple[str | None, str | None]


class SieveStep(NamedTuple):
    """A rule that fired on a question, and the words that the question is about."""

    rule: str
    span: tuple[int, int]


class Blame:
    """For two labellers, the old one first."""

    def __init__(self, old: Labeller, new: Labeller) -> None:
        self._labellers = old, new
        self.differs: Memo[str, bool] = Memo(lambda name: _meaning(old.rules, name) != _meaning(new.rules, name))
        self._same_lexicon = _lexicon(old) == _lexicon(new)

    def in_sentence(
        self, block: Block, sieves: Sequence[Sequence[SieveStep]], differences: Sequence[Difference]
    ) -> list[Names]:
        """Return, for each difference, what brought it about on the old side and on the new."""
        try:
            old, new = (_Side(labeller, block, own) for labeller, own in zip(self._labellers, sieves, strict=True))
        except RewriteError:  # Under --watch, the old labels may be from before a save that failed on this sentence.
            return [(None, None)] * len(differences)
        for side, other in ((old, new), (new, old)):
            side.find_own_steps(other, self.differs)
        return [self._names(old, new, one) for one in differences]

    def _names(self, old: _Side, new: _Side, difference: Difference) -> Names:
        steps = [min(side.suspects(difference), default=None) for side in (old, new)]

        def rules(nearness: int) -> Names:
            was, now = (step[2] if step and step[0] <= nearness else None for step in steps)
            return was, now

        entries = _unlike(*(side.entry(difference) for side in (old, new)))
        was, now = (side.classes(difference) for side in (old, new))
        rivals = (", ".join(sorted(was - now)) or None, ", ".join(sorted(now - was)) or None)
        if self._same_lexicon:  # Another class then only follows from what a rule did, however far off.
            found = [rules(_ELSEWHERE), entries]
        elif any(rivals):  # A verb's new class explains more than a rule that touched another of its phrases.
            found = [rules(_ON_WORD if difference.phrase else _LED_TO), entries, rivals]
        else:
            found = [rules(_NEARBY), entries, rules(_ELSEWHERE)]
        return next(filter(any, found), self._numbering() if difference.kind == "label" else (None, None))

    def _numbering(self) -> Names:
        """These rules run once for all predicates of one outline, so it is not known which of them fired here."""
        was, now = (
            ", ".join(
                name
                for name in one.rules.rules
                if name.startswith(f"{NUMBERING}.") and self.differs[name] and name not in one.rules.disabled
            )
            for one in self._labellers
        )
        return was or None, now or None


class _Side:
    """A sentence under one labeller."""

    def __init__(self, labeller: Labeller, block: Block, sieves: Sequence[SieveStep]) -> None:
        labels = labeller.settings.labels or "propbank"
        analysis = labeller.analyse(block)
        labeller.report(analysis, labels=labels, rows=True)
        self._run, self._sieves = analysis.run, sieves
        graph = self._run.graph
        size = len(source_of(graph).rows)
        # A gapped predicate has the ID of the word that it copies, which comes first.
        self._verbs = {word_of(graph, one.clause.verb, size): one for one in reversed(analysis.predicates(labels))}

    def find_own_steps(self, other: _Side, differs: Memo[str, bool]) -> None:
        journal, theirs = self._run.graph.journal, set(other._run.graph.journal)
        self._own: dict[int, Step] = {
            index: step
            for index, step in enumerate(self._run.steps)
            if not theirs.issuperset(journal[step.start : step.end]) and differs[step.rule.name]
        }
        self._origins = Origins(self._run) if self._own else None
        self._own_sieves = [one for one in self._sieves if one not in other._sieves and differs[one.rule]]

    def suspects(self, difference: Difference) -> Iterator[tuple[int, int, str]]:
        """Yield how near each of this side's own steps is to a difference, its place in the run, and its rule."""
        verb, head = difference.verb, difference.phrase.get("head", 0)
        start, end = difference.phrase.get("span", (verb, verb))
        led_to = self._led_to(verb, head, difference.kind)
        for index, step in self._own.items():
            changes = self._run.graph.journal[step.start : step.end]
            nodes = {node for _, _, *ends in changes for node in ends if isinstance(node, int) and node}
            is_near = verb in nodes or any(start <= node <= end for node in nodes)
            nearness = _ON_WORD if (head or verb) in nodes else _NEARBY if is_near else _ELSEWHERE
            yield _LED_TO if index in led_to else nearness, index, step.rule.name
        for index, (rule, (first, last)) in enumerate(self._own_sieves, len(self._run.steps)):
            if difference.kind.startswith(_OF_SIEVES):
                yield _ON_WORD if first <= (head or verb) <= last else _ELSEWHERE, index, rule

    def classes(self, difference: Difference) -> set[str]:
        """Return the classes that a predicate had to choose from."""
        verb = self._verbs.get(difference.verb)
        return {one.verb_class.name for one in verb.senses} if verb else set()

    def entry(self, difference: Difference) -> str | None:
        """Name what the lexicon said of a predicate: a cue for its sense, or else its class and its frame."""
        verb: Analysed | None = self._verbs.get(difference.verb)
        if verb and verb.cued and difference.kind == "sense":
            return f"sense {verb.cued.cue}"
        if not (verb and (reading := verb.decision.reading)):
            return None
        at = reading.fit.frame.syntax.at
        frame = f"{{ {reading.fit.frame.text} }}" if is_shipped(at.file.path) else f"at {at}"
        return f"{reading.sense.verb_class.name}, frame {frame}"

    def _led_to(self, verb: int, head: int, kind: str) -> set[int]:
        if not self._origins:
            return set()
        if verb and head:
            return self._origins.of_edges(verb, bool, head)
        participant = self._origins.of_edges(verb, f"{EVENT}:{kind}".__eq__)
        return participant or self._origins.of_features(head or verb, bool)


def _unlike(was: str | None, now: str | None) -> Names:
    """The class alone will do, unless only the frame is another."""
    if was == now:
        return None, None
    old, new = (name and name.partition(", frame {")[0] for name in (was, now))
    return (old, new) if old != new else (was, now)


def _lexicon(labeller: Labeller) -> object:
    settings = labeller.settings
    return essence(tuple(labeller.rules.tree.lexicon)), settings.rules, settings.verbnet, settings.models


def _meaning(rules: RuleSet, name: str) -> object:
    """Return all that a rule says, with its sets and tables, or None if it does not run."""
    if (rule := rules.rules.get(name)) is None or name in rules.disabled:
        return None
    return essence((rule.syntax.request, rule.syntax.commands)), [table.rows for table in rule.tables.values()]
