"""Find a lemma from a word's form, where the input has none or one that the lexicon does not know."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from grewpy_srl.cache import Memo
from grewpy_srl.graph import Graph
from grewpy_srl.labelling.clauses.words import plain_spelling
from grewpy_srl.lexicon.definitions import Definitions, Lists
from grewpy_srl.lexicon.wordnet import WordNetTables

Knows = Callable[[str], bool]
_SHORT_STEM = 3


class Lemmatiser:
    """rules/normalize/morphology.grs has the endings. `listed` and `guessable` say which verbs the lexicon knows."""

    def __init__(self, definitions: Definitions, wordnet: WordNetTables, listed: Knows, guessable: Knows) -> None:
        self.definitions, self.wordnet, self.listed, self.guessable = definitions, wordnet, listed, guessable
        self._verb_tags = frozenset(definitions.tags["verb"])
        self._tags = self._verb_tags.union(definitions.tags["plural"])
        self._verbs: Memo[tuple[str, str | None, bool], str] = Memo(self._verb)

    def mend(self, graph: Graph) -> None:
        """Set the lemmas. The changes go into the graph's journal, so a trace shows them."""
        if not self._tags:
            return
        base_tags = self.definitions.tags["base"]
        for node, features in graph.features.items():
            lemma, tag = features.get("lemma"), features.get("xpos")
            if features.get("upos") in self._verb_tags or tag in self._verb_tags:
                is_base = tag in base_tags or features.get("VerbForm") == "Inf" or features.get("Tense") == "Pres"
                found = self._verbs[features["form"], lemma, is_base]
            elif node and (lemma is None or (tag in self._tags and lemma == features["form"])):
                found = self._other(
                    plain_spelling(features["form"]), tag in self._tags or features.get("upos") == "NOUN"
                )
            else:
                continue
            if found != lemma:
                graph.set_feature(node, "lemma", found)

    def _verb(self, word: tuple[str, str | None, bool]) -> str:
        form, lemma, is_base = plain_spelling(word[0]), *word[1:]
        if lemma and lemma != form and self.listed(lemma):
            return self._usual_spelling(form, lemma)
        # "saw" and "found" are verbs too, but only where the tag says that they are not in the past.
        if is_base and self.listed(form):
            return form
        irregular = self.definitions.form.first(form) or self.wordnet.verb_forms.get(form)
        if irregular and (lemma in (None, form) or self.listed(irregular)):
            return irregular
        stems = list(_stems(form, self.definitions.inflection))
        candidates = [*([lemma] if lemma and lemma != form else []), *self._prefixed(form), *stems]
        if self.listed(form):  # PropBank lists "leaving"; but "seed" is no form of "see".
            candidates = [stem for stem in stems if len(stem) > _SHORT_STEM and not form.endswith("s")]
        for knows in (self.listed, self.guessable):
            if known := next(filter(knows, [*candidates, form]), None):
                return known
        # New verbs are mostly made of nouns, and a parser guesses `nutmegge` for "nutmegged".
        nouns = (one for one in [lemma, *stems] if one and len(one) > _SHORT_STEM and one in self.wordnet.nouns)
        return next(nouns, lemma or next(iter(stems), form))

    def _usual_spelling(self, form: str, lemma: str) -> str:
        """A parser takes "installed" for a form of `instal`, and "singing" for one of `singe`."""
        if form.startswith(lemma + "l") and self.listed(lemma + "l"):
            return lemma + "l"
        usual = self.wordnet.verb_forms.get(form, lemma)
        return usual if lemma == usual + "e" and self.listed(usual) else lemma

    def _prefixed(self, form: str) -> Iterator[str]:
        """Yield `co-write` for "co-wrote"."""
        start, hyphen, rest = form.rpartition("-")
        if hyphen and rest in self.wordnet.verb_forms:
            yield start + hyphen + self.wordnet.verb_forms[rest]

    def _other(self, form: str, is_noun: bool) -> str:
        if is_noun and form not in self.wordnet.nouns:
            return next((stem for stem in _stems(form, self.definitions.plural) if stem in self.wordnet.nouns), form)
        return form


def _stems(form: str, endings: Lists) -> Iterator[str]:
    """Yield what a form may be inflected from, by its longest ending first."""
    for cut in range(max(1, len(form) - 6), len(form)):
        for ending in endings[form[cut:]]:
            if cut + len(ending) > 1:
                yield form[:cut] + ending
