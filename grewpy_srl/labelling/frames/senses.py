"""The classes that a clause's predicate can have, with their priors, and those that an unknown verb can borrow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from grewpy_srl.cache import Memo
from grewpy_srl.errors import RewriteError, did_you_mean
from grewpy_srl.graph import Graph
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.clauses.expressions import Expressions
from grewpy_srl.labelling.weights import Weights
from grewpy_srl.language.syntax import Member
from grewpy_srl.lexicon.classes import Entry, Lexicon, VerbClass
from grewpy_srl.lexicon.propbank import PropBank, Roleset
from grewpy_srl.lexicon.wordnet import WordNetTables

_SHORTEST_STEM = 4


@dataclass(frozen=True, eq=False, slots=True)
class Sense:
    """A verb in one of its classes."""

    verb_class: VerbClass
    prior: float
    verb: str
    borrowed: bool = False
    """Whether `verb` is another verb, from which an unknown one borrowed the class."""


class Senses:
    """`of_clause` is where a predicate gets its candidate senses; all else here looks at a lemma alone."""

    def __init__(
        self, lexicon: Lexicon, wordnet: WordNetTables, propbank: PropBank, models: Collection[str], weights: Weights
    ) -> None:
        self.lexicon, self.wordnet, self.propbank = lexicon, wordnet, propbank
        self.models, self.weights = models, weights
        self.of_verb: Memo[str, tuple[Sense, ...]] = Memo(self._of_verb)
        self.expressions: Memo[str, Expressions] = Memo(self._expressions)
        self._in_class: Memo[tuple[VerbClass, str], tuple[Sense, ...]] = Memo(lambda key: (Sense(key[0], 1.0, key[1]),))

    def of_clause(self, graph: Graph, clause: Clause) -> tuple[Sense, ...]:
        features = graph.features[clause.verb]
        if v.SENSE in features and not clause.slots and not _has_arguments(self.propbank.get(features[v.SENSE])):
            return ()
        if name := features.get(v.CLASS):
            if (named := self.lexicon.get(name)) is None:
                cause = f"a rule sets {v.CLASS} to `{name}` in {graph.name_in_messages}, and there is no such class"
                raise RewriteError(cause, hint=did_you_mean(name, self.lexicon.class_names))
            return self._in_class[named, clause.lemma]
        senses = self.of_verb[clause.lemma]
        if clause.lemma == clause.base or (senses and (not senses[0].borrowed or senses[0].verb == clause.lemma)):
            return senses
        return self.of_verb[clause.base] or senses

    def is_listed(self, verb: str) -> bool:
        """Whether VerbNet, the rules or PropBank have a verb."""
        return bool(self.lexicon.entries(verb) and self.entries(verb)) or self.propbank.has_verb(verb)

    def entries(self, verb: str) -> list[Entry]:
        spaced = verb.replace("-", " ")
        return [entry for entry in self.lexicon.entries(verb) if entry.member.lemma.replace("-", " ") == spaced]

    def _expressions(self, verb: str) -> Expressions:
        lemmas = {entry.member.lemma.replace("-", " ") for entry in self.lexicon.entries(verb)}
        if "rolesets" in self.models:  # PropBank does not tell "make it" from making a thing.
            pronouns = self.lexicon.definitions.literal["pronoun"]
            lemmas.update(one for one in self.propbank.expressions.get(verb, ()) if one.split()[-1] not in pronouns)
        by_last: dict[str, list[tuple[str, ...]]] = {}
        for first, *rest in map(str.split, sorted(lemmas)):
            if rest and first == verb:
                by_last.setdefault(rest[-1], []).append(tuple(rest))
        return by_last

    def _of_verb(self, verb: str) -> tuple[Sense, ...]:
        if entries := self.entries(verb) or self.entries(verb.replace("-", "")):
            return self._with_priors(entries, False)
        definitions = self.lexicon.definitions
        if "stems" in self.models:
            for cut in range(3, len(verb)):
                for ending in definitions.ending[verb[cut:]]:
                    if entries := self.entries(verb[:cut] + ending):
                        return self._with_priors(entries, False)
            stems = [verb.removeprefix(prefix) for prefix in definitions.prefix["verb"] if verb.startswith(prefix)]
            for stem in [stem.lstrip("-") for stem in stems if len(stem) >= _SHORTEST_STEM] + verb.split("-")[1:][-1:]:
                if entries := self.entries(stem):
                    return self._with_priors(entries, True)
        if "rolesets" in self.models and (entries := self._linked(verb)):
            return self._with_priors(entries, True)
        if "neighbours" in self.models:
            keys = self.wordnet.neighbours(verb)
            lenders = dict.fromkeys(key.partition("%")[0].replace("_", " ") for key in keys)
            entries = [e for lender in lenders for e in self.entries(lender) if set(e.member.senses).intersection(keys)]
            if len({entry.verb_class.top for entry in entries}) == 1:  # only if the neighbours agree
                return self._with_priors(entries[:1], True)
        return ()

    def _linked(self, verb: str) -> list[Entry]:
        """Return the classes that PropBank links a verb's rolesets to."""
        numbers = dict.fromkeys(number for roleset in self.propbank.of_verb(verb) for number in roleset.classes[:1])
        classes = filter(None, map(self.lexicon.numbered, numbers))
        return [Entry(one, Member(one.at, verb)) for one in classes]

    def _with_priors(self, entries: list[Entry], borrowed: bool) -> tuple[Sense, ...]:
        """Share out the verb's WordNet counts among its classes."""
        counts = [self.weights.smoothing] * len(entries)
        if "class-prior" in self.models and len(entries) > 1:
            claims = Counter(key for entry in entries for key in set(entry.member.senses))
            for index, entry in enumerate(entries):
                counts[index] += sum(self.wordnet.count(key) / claims[key] for key in sorted(set(entry.member.senses)))
        ranks = [max(one.preferred.get(entry.member.lemma, 0) for one in entry.verb_class.lineage) for entry in entries]
        if max(ranks):
            bonus = self.weights.preferred * sum(counts)
            counts = [count + bonus if rank == max(ranks) else count for count, rank in zip(counts, ranks, strict=True)]
        pairs = zip(entries, counts, strict=True)
        return tuple(
            Sense(entry.verb_class, count / sum(counts), entry.member.lemma, borrowed) for entry, count in pairs
        )


def _has_arguments(roleset: Roleset | None) -> bool:
    """A light verb or a modal has none, and so no class."""
    return roleset is not None and bool(roleset.functions)
