"""Label a corpus, and count what the lexicon could not account for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from grewpy_srl.corpus.workers import Workers
from grewpy_srl.graph import Block, Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.analysis import Analysed
from grewpy_srl.labelling.frames.matching import EXACT, PLACE
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.text.parser import Parser
from grewpy_srl.workbench.gaps.tagging import mistagged
from grewpy_srl.workbench.gaps.usage import Filled, Usage, Use, forget_rare

KINDS = UNLABELLED, MISTAGGED, VERBS, PATTERNS, ARGUMENTS, CHOICES = (
    "unlabelled", "mistagged", "verbs", "patterns", "arguments", "choices"
)  # fmt: skip
LOW_CONFIDENCE = 0.6
_GAPS_KEPT = 50_000
# What a listed verb shows in fewer of its uses than this is most often the parser's slip.
_RARE = 0.02
# A word that is this many times more often tagged as something else needs proof that it is a verb.
_MOSTLY_OTHER = 5
_FEW_WORDS = 4
_IDEAL_LENGTH, _LONGEST = 70, 300  # of an example, in characters


@dataclass(frozen=True)
class Example:
    """A sentence that shows a gap."""

    sent_id: str
    sentence: str
    word: str
    """The verb, as it is written there."""
    file: str = ""


@dataclass
class Gap:
    """One thing that the rules miss, and how often."""

    verb: str
    """For sentences without a predicate, their first word."""
    slots: str
    """The pattern that no frame takes, the slot whose role is missing or in doubt, or the tag that a verb was given."""
    roles: tuple[str, ...]
    """For a choice: the role chosen, and its nearest rival."""
    verb_class: str | None
    """The class that the verb got in the first example; for an unknown verb, the built-in guess."""
    count: int
    examples: list[Example]


@dataclass
class Gaps:
    """Six lists, each with its most frequent gap first."""

    sentences: int
    predicates: int
    """How many uses of verbs were looked at. Nouns are left out."""
    verbs: list[Gap]
    """Verbs that no class lists."""
    patterns: list[Gap]
    """Sets of slots that no frame of a listed verb takes together."""
    arguments: list[Gap]
    """Arguments of listed verbs that got no role."""
    choices: list[Gap]
    """Roles that were chosen over a rival with low confidence."""
    unlabelled: list[Gap]
    """Sentences without a predicate."""
    mistagged: list[Gap]
    """Listed verbs that seem to have been tagged as something else."""
    usage: Usage = field(repr=False, compare=False)

    def to_dict(self, limit: int | None = None) -> dict[str, Any]:
        """Return the report as JSON has it, with the first `limit` gaps of each list."""
        lists = {kind: list(map(asdict, getattr(self, kind)[:limit])) for kind in KINDS}
        return {"sentences": self.sentences, "predicates": self.predicates} | lists


class _Key(NamedTuple):
    kind: str
    verb: str
    slots: str = ""
    roles: tuple[str, ...] = ()


class _Sighting(NamedTuple):
    badness: tuple[int, int]
    """The example with the least is shown first."""
    example: Example
    verb_class: str | None


@dataclass
class _Findings:
    sentences: int = 0
    uses: list[Use] = field(default_factory=list)
    gaps: list[tuple[_Key, _Sighting]] = field(default_factory=list)
    proven: list[str] = field(default_factory=list)
    """The unknown verbs that were inflected, or that WordNet or PropBank has as verbs."""
    other_words: list[str] = field(default_factory=list)


def find_gaps(
    labeller: Labeller,
    corpus: Iterable[Any],
    workers: Workers | None = None,
    parser: Parser | None = None,
    examples: int = 2,
) -> Gaps:
    """Rank what the rules miss in a corpus. With a parser, the corpus is plain text.

    A choice is in doubt below the labeller's `min_confidence`, or else below `LOW_CONFIDENCE`.
    """
    tally = _Tally(examples)
    documents = (workers or Workers()).map_documents(_Survey(labeller), corpus, parser)
    for found in chain.from_iterable(documents):
        tally.add(found)
    return Gaps(tally.sentences, tally.predicates, usage=tally.usage, **{kind: tally.ranked(kind) for kind in KINDS})


class _Tally:
    """Adds up the findings, in tables of bounded size."""

    def __init__(self, examples: int) -> None:
        self.sentences, self.predicates, self.usage, self._examples = 0, 0, Usage(), examples
        self._counts, self._shown = Counter[_Key](), dict[_Key, list[_Sighting]]()
        self._verbs, self._proven, self._other_words = Counter[str](), Counter[str](), Counter[str]()

    def add(self, found: _Findings) -> None:
        self.sentences += found.sentences
        self.predicates += len(found.uses)
        for use in found.uses:
            self.usage.add(use)
            self._verbs[use.verb] += 1
        self._proven.update(found.proven)
        self._other_words.update(found.other_words)
        for key, sighting in found.gaps:
            self._counts[key] += 1
            best = self._shown.setdefault(key, [])
            if all(sighting.example.sentence != other.example.sentence for other in best):
                best[:] = sorted([*best, sighting], key=lambda one: one.badness)[: max(1, self._examples)]
        for key in forget_rare(self._counts, _GAPS_KEPT):
            del self._shown[key]
        for words in (self._verbs, self._proven, self._other_words):
            forget_rare(words, _GAPS_KEPT)

    def ranked(self, kind: str) -> list[Gap]:
        keys = (key for key in self._counts if key.kind == kind and not self._is_noise(key))
        return [self._gap(key) for key in sorted(keys, key=self._rank)]

    def _rank(self, key: _Key) -> tuple[object, ...]:
        """Of sentences without a predicate, those of a sentence's length come before names and headings."""
        is_short = key.kind == UNLABELLED and len(self._shown[key][0].example.sentence.split()) < _FEW_WORDS
        return is_short, -self._counts[key], key

    def _is_noise(self, key: _Key) -> bool:
        if key.kind == VERBS:
            return key.verb not in self._proven and self._other_words[key.verb] >= _MOSTLY_OTHER * self._counts[key]
        return key.kind not in (UNLABELLED, MISTAGGED) and self._counts[key] < _RARE * self._verbs[key.verb]

    def _gap(self, key: _Key) -> Gap:
        shown = self._shown[key]
        examples = [one.example for one in shown[: self._examples]]
        return Gap(key.verb, key.slots, key.roles, shown[0].verb_class, self._counts[key], examples)


@dataclass
class _Survey:
    labeller: Labeller

    def __call__(self, block: Block) -> _Findings:
        found = _Findings()
        analysis = self.labeller.analyse(block, alone=True)
        graph, sentence = analysis.run.graph, self.labeller.report(analysis, spans=False)
        found.sentences += 1
        verbs = {predicate.id for predicate in sentence.predicates if predicate.kind == "verb"}
        found.other_words += [word.lower() for at, word in enumerate(sentence.words, 1) if at not in verbs]
        clauses = analysis.predicates(self.labeller.settings.labels)
        for analysed, predicate in zip(clauses, sentence.predicates, strict=True):
            if predicate.kind == "verb" and (use := self._use(graph, analysed, predicate)):
                found.uses.append(use)
                keys = self._misses(graph, analysed) if use.verb_class else [_Key(VERBS, use.verb)]
                found.gaps += [(key, _sighting(sentence, predicate.id, predicate)) for key in keys]
                if not use.verb_class and self._is_proven(use.verb, predicate):
                    found.proven.append(use.verb)
        for word, verb, tag in mistagged(sentence, self.labeller.analyser.senses.is_listed):
            found.gaps.append((_Key(MISTAGGED, verb, tag), _sighting(sentence, word)))
        words = [at for at, word in enumerate(sentence.words, 1) if any(map(str.isalpha, word))]
        if words and not sentence.predicates:
            found.gaps.append((_Key(UNLABELLED, sentence.words[words[0] - 1].lower()), _sighting(sentence, words[0])))
        return found

    def skip(self, block: Block) -> _Findings:
        return _Findings()

    def _use(self, graph: Graph, analysed: Analysed, predicate: Predicate) -> Use | None:
        """Return nothing for what needs no class, such as a copula or a light verb, or is unlikely to be a verb."""
        clause, senses, reading = analysed.clause, analysed.senses, analysed.decision.reading
        if clause.base in self.labeller.lexicon.definitions.literal["copula"]:
            return None
        if senses and not senses[0].borrowed:
            verb, top = senses[0].verb, (reading.sense if reading else senses[0]).verb_class.top.name
        else:
            verb, top = clause.lemma if senses and senses[0].verb == clause.lemma else clause.base, None
            is_light = v.SENSE in graph.features[clause.verb] and not senses
            if is_light or not _is_word(verb) or all(one.head in clause.roles for one in predicate.arguments):
                return None
        fillers = self.labeller.chooser.fillers(graph, clause)
        slots = tuple(
            Filled(slot.label, slot.key, slot.sure, filler[0], graph.features[head].get("lemma", "").lower())
            for head, slot, filler in zip(clause.heads, clause.slots, fillers, strict=True)
        )
        return Use(verb, top, clause.words, slots, predicate.voice == "passive")

    def _is_proven(self, verb: str, predicate: Predicate) -> bool:
        wordnet, propbank = self.labeller.pipeline.wordnet, self.labeller.pipeline.propbank
        return predicate.text.lower() != verb or bool(wordnet.neighbours(verb)) or propbank.has_verb(verb)

    def _misses(self, graph: Graph, analysed: Analysed) -> Iterator[_Key]:
        clause, verdicts = analysed.clause, analysed.decision.verdicts
        names = [slot.name for slot in clause.slots if slot.sure]
        if len(set(names)) < len(names):  # Two subjects or two objects are a fault of the tree, and not of the lexicon.
            return
        own = [
            index
            for index, (head, slot) in enumerate(zip(clause.heads, clause.slots, strict=True))
            if head not in clause.roles and (slot.sure or verdicts[index].is_argument)
        ]
        readings = self.labeller.analyser.matcher.readings(clause, analysed.senses)
        fits = ([reading.fit.fillings[index] for index in own] for reading in readings)
        if own and not any(all(one and one.how in (EXACT, PLACE) for one in fit) for fit in fits):
            keys = {v.SUBJECT: None} | dict.fromkeys(sorted(clause.slots[index].key for index in own))
            yield _Key(PATTERNS, clause.lemma, " ".join(keys))
        for index in own:
            role, slot = verdicts[index].role, clause.slots[index].key
            if role is None:
                yield _Key(ARGUMENTS, clause.lemma, slot)
            elif verdicts[index].confidence < (self.labeller.settings.min_confidence or LOW_CONFIDENCE):
                chooser, favoured = self.labeller.chooser, self.labeller.analyser.favoured(analysed.cued)
                scored = chooser.score(readings, chooser.fillers(graph, clause), favoured)
                near = (one.roles[index] for one in scored if one.total > scored[0].total - 1)
                if rival := next((other for other in near if other and other != role), None):
                    yield _Key(CHOICES, clause.lemma, slot, (role, rival))


def _is_word(lemma: str) -> bool:
    return len(lemma) > 1 and all(part.isalpha() for part in lemma.replace("-", " ").split(" "))


def _sighting(sentence: Sentence, word: int, predicate: Predicate | None = None) -> _Sighting:
    """A good example shows a subject and an object, and is short: the parser then errs least."""
    text = " ".join(sentence.text.split())
    badness = -min(2, len(predicate.arguments) if predicate else 0), abs(len(text) - _IDEAL_LENGTH)
    if len(text) > _LONGEST:
        text = "… " + " ".join(sentence.words[max(0, word - 15) : word + 15])[:_LONGEST] + " …"
    example = Example(sentence.sent_id, text, sentence.words[word - 1], sentence.block.path)
    return _Sighting(badness, example, predicate.verb_class if predicate else None)
