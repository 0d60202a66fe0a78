"""The phrases that speak of someone or something, as the rules marked them, and the entities that they speak of."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.tree import Span
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.results.objects import Phrase

Name = tuple[str, ...]
_VARIANTS_KEPT = 20
_COOLING = 0.75


@dataclass(slots=True, eq=False)
class Entity:
    """All that is remembered of someone or something."""

    number: int
    pronouns: frozenset[str]
    """Those that can stand for it."""
    name: Mention | None = None
    """The fullest so far."""
    description: Mention | None = None
    """The first."""
    names: set[Name] = field(default_factory=set)
    sorts: set[str] = field(default_factory=set)
    """The nouns that have been used for it, and its titles."""
    keys: set[str] = field(default_factory=set)
    """The words under which the memory has it."""
    count: int = 0
    _heat: float = 0.0
    _last: int = 0

    def heat(self, sentence: int) -> float:
        """Count its mentions, each for less with every sentence that has passed."""
        return self._heat * _COOLING ** (sentence - self._last)

    @property
    def phrase(self) -> Phrase | None:
        """What a reference to it points to. Only pronouns have spoken of one that has none."""
        return self.name.proper if self.name else self.description.phrase if self.description else None

    def learn(self, mention: Mention) -> None:
        self._heat, self._last = self.heat(mention.sentence) + 1, mention.sentence
        mention.entity, self.count = self, self.count + 1
        self.pronouns = self.pronouns & mention.pronouns or self.pronouns or mention.pronouns
        if mention.kind == v.NAME and (not self.name or _fullness(mention) > _fullness(self.name)):
            self.name = mention
        elif mention.kind == v.NOUN and not self.description:
            self.description = mention
        if len(self.names) + len(self.sorts) < _VARIANTS_KEPT:
            self.names.update([mention.name] if mention.kind == v.NAME else ())
            self.sorts.update(mention.sorts)


@dataclass(slots=True, eq=False)
class Mention:
    """A name, a noun phrase or a pronoun."""

    kind: str
    phrase: Phrase
    features: dict[str, str]
    """Those of its head."""
    pronouns: frozenset[str]
    sentence: int
    paragraph: int
    quotation: int | None
    sorts: tuple[str, ...] = ()
    proper: Phrase | None = None
    """Of a name, the part without titles."""
    name: Name = ()
    """The words of that part in lower case, without punctuation and without an ending like "Corp."."""
    initials: str = ""
    titles: tuple[str, ...] = ()
    entity: Entity = field(init=False)


def _fullness(name: Mention) -> tuple[int, bool]:
    """A longer name is the better one, and so is one that is not in a dateline's or a heading's capitals."""
    return len(name.name), name.proper is not None and not name.proper.text.isupper()


def mentions_in(marked: Marked) -> Iterator[Mention]:
    """Yield a sentence's mentions in the order of their heads. A coordination follows its last conjunct."""
    features, groups = marked.graph.features, list[Mention]()
    for head in marked.having(v.MENTION):
        while groups and groups[-1].phrase.span[1] < head:
            yield groups.pop()
        own = features[head]
        mention = _mention(marked, head, own[v.MENTION], _span(marked, head, own[v.MENTION]), own.get(v.PRONOUNS, ""))
        if mention.kind == v.NAME or v.MAY_BE_NAME in own:
            _add_name(marked, mention)
        yield mention
        if v.COORDINATION in own:
            span = mention.phrase.span[0], max(_end_of_conjuncts(marked, head), mention.phrase.span[1])
            groups.append(group := _mention(marked, head, v.NOUN, span, own[v.COORDINATION]))
            group.features, group.sorts = {**group.features, v.MENTION: v.GROUP}, ()
            group.features.pop(v.ANAPHOR, None)
    yield from reversed(groups)


def _mention(marked: Marked, head: int, kind: str, span: Span, pronouns: str) -> Mention:
    features = marked.graph.features[head]
    sorts: tuple[str, ...] = (features.get("lemma", ""),) if kind != v.PRONOUN else ()
    sorts += tuple(features[name] for name in (v.SORT, v.ALIAS) if name in features)
    place = marked.number, marked.paragraph, marked.quotation.get(head)
    return Mention(kind, marked.phrase(head, span), features, frozenset(pronouns.split()), *place, sorts)


def _span(marked: Marked, head: int, kind: str) -> Span:
    """A mention is its head with the dependents that `define relations mention` lists, and any that rules add."""
    if kind == v.PRONOUN:
        return head, head
    tree, wanted, start, end = marked.tree, marked.relations["mention"], head, head
    parts = marked.graph.targets[head].get(v.PART, ())
    for child in tree.children[head]:
        if child in parts or tree.relation[child] in wanted:
            start, end = (
                min(start, tree.first[child]),
                max(end, tree.last[child] if child < head else _end(marked, child)),
            )
    return tree.trimmed(start, end, head)


def _end(marked: Marked, head: int) -> int:
    return _span(marked, head, v.NOUN)[1] if marked.tree.last[head] - head < 50 else head


def _end_of_conjuncts(marked: Marked, head: int) -> int:
    tree, conjunct = marked.tree, marked.relations["conjunct"]
    return _end(marked, max((child for child in tree.children[head] if tree.relation[child] in conjunct), default=head))


def _add_name(marked: Marked, mention: Mention) -> None:
    """The name proper starts after the last word that the rules put outside it, unless that would leave nothing."""
    (start, end), features = mention.phrase.span, marked.graph.features
    outside = [word for word in range(start, end) if v.BEFORE_NAME in features.get(word, ())]
    start = outside[-1] + 1 if outside else start
    while start < end and marked.tree.is_punctuation(start):
        start += 1
    head = mention.phrase.head
    mention.proper = marked.phrase(head if start <= head else end, (start, end)) if outside else mention.phrase
    own = [features[word] for word in range(start, end + 1) if word in features]
    forms = [one.get("form", "") for one in own if v.AFFIX not in one] or [mention.proper.text]
    mention.name = tuple(filter(None, ("".join(filter(str.isalnum, form)).lower() for form in forms)))
    mention.initials = "".join(form[0].lower() for form in forms if form[:1].isupper())
    titles = (features[word] for word in outside if features[word][v.BEFORE_NAME] == v.TITLE)
    mention.titles = tuple(title.get(v.SORT) or title.get("lemma", "") for title in titles)
    mention.sorts += mention.titles
