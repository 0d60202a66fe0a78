"""Who is meant. The memory offers candidates for each anaphor, and the sieves choose among them, or do not."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import count

from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.discourse.marked import Marked
from grewpy_srl.labelling.discourse.mentions import Entity, Mention, mentions_in
from grewpy_srl.labelling.discourse.questions import Question, Sieves
from grewpy_srl.labelling.discourse.salience import choose
from grewpy_srl.labelling.results.objects import Phrase, Reference

MENTIONS_KEPT, NAMES_KEPT = 200, 500
NEAR = 1
"""Every mention that agrees is a candidate for this many sentences; after that, only each entity's last."""
MAX_CANDIDATES, FAR_CANDIDATES = 12, 4
_OF_NAME = v.SORT, v.ALIAS, v.FUNCTION


class References:
    """The entities of one document."""

    def __init__(self, sieves: Sieves) -> None:
        self._sieves, self._numbers = sieves, count()
        self._recent = deque[Mention](maxlen=MENTIONS_KEPT)
        self._named: dict[Entity, Mention] = {}
        """The last mention of each entity that has a name, the latest last."""
        self._by_word: dict[str, set[Entity]] = {}
        """Those entities by the words of their names, their initials and their sorts."""

    def read(self, marked: Marked) -> None:
        """Give a sentence its references, and the entity of each of its mentions."""
        mentions, sentence = list(mentions_in(marked)), marked.sentence
        marked.mentions = {one.phrase.head: one for one in reversed(mentions)}
        pending = {}
        for mention in mentions:
            if awaited := _awaited(marked, mention):
                pending[mention] = awaited
            else:
                self._resolve(marked, mention)
            for waiting in [one for one, other in pending.items() if other is mention] if pending else ():
                del pending[waiting]
                self._resolve(marked, waiting)
        for mention in pending:
            self._resolve(marked, mention)
        sentence.references.sort(key=lambda one: one.head)
        for head, mention in marked.mentions.items():
            sentence.entities[head] = phrase.text if (phrase := mention.entity.phrase) else None

    def _resolve(self, marked: Marked, mention: Mention) -> None:
        chosen = self._ask(marked, mention) if v.ANAPHOR in mention.features else None
        entity = chosen[0].entity if chosen else Entity(next(self._numbers), mention.pronouns)
        earlier = entity.phrase
        entity.learn(mention)
        if chosen and earlier and not _repeats(mention, earlier):
            place = (own := mention.phrase).head, own.span, own.text, own.characters
            marked.sentence.references.append(Reference(*place, source=chosen[1], refers_to=earlier))
        self._remember(mention)

    def _remember(self, mention: Mention) -> None:
        entity = mention.entity
        self._recent.append(mention)
        if entity.name:
            self._named.pop(entity, None)
            self._named[entity] = mention
            for word in set(_keys(entity)) - entity.keys if mention.kind != v.PRONOUN else ():
                entity.keys.add(word)
                self._by_word.setdefault(word, set()).add(entity)
            if len(self._named) > NAMES_KEPT:
                self._forget(next(iter(self._named)))

    def _forget(self, entity: Entity) -> None:
        del self._named[entity]
        for word in entity.keys:
            self._by_word[word].remove(entity)
            if not self._by_word[word]:
                del self._by_word[word]
        entity.keys.clear()

    def _ask(self, marked: Marked, anaphor: Mention) -> tuple[Mention, str] | None:
        """Return the mention that the sieves choose, and the name of the rule that decided."""
        candidates = dict.fromkeys([*self._namesakes(anaphor), *self._agreeing(marked, anaphor)])
        if not candidates and not self._sieves.watch:
            return None
        question, nodes = Question("references", marked, anaphor.phrase), dict[int, Mention]()
        for mention in sorted(candidates, key=lambda one: (one.sentence, one.phrase.span)):
            nodes[question.add(_candidate(mention, anaphor), mention.phrase)] = mention
        own = question.add(
            {**anaphor.features, **_described(anaphor.pronouns, anaphor), v.ASKED: "Yes"}, anaphor.phrase
        )
        for node, mention in nodes.items():
            for label in _relations(marked, anaphor, mention):
                question.graph.link(own, label, node)
        self._sieves.ask(question)
        chosen = choose(question, own, nodes, explain=bool(self._sieves.watch))
        if self._sieves.watch and anaphor.kind == v.PRONOUN:
            near = (one for one in self._recent if anaphor.sentence - one.sentence <= NEAR and one not in candidates)
            question.rivals += [(one.phrase, _disagreement(one)) for one in near if not _agree(anaphor, one)]
        return chosen

    def _namesakes(self, anaphor: Mention) -> list[Mention]:
        """Return the last mention of each named entity that shares a word with a name or a description."""
        if anaphor.kind == v.PRONOUN:
            return []
        words = (
            (*anaphor.name, "".join(anaphor.name), anaphor.initials, anaphor.features.get(v.ALIAS, ""))
            if anaphor.name
            else anaphor.sorts
        )
        found = [self._named[one] for one in {entity for word in words for entity in self._by_word.get(word, ())}]
        return sorted(found, key=lambda one: (one.sentence, one.phrase.span, one.entity.number))[-MAX_CANDIDATES:]

    def _agreeing(self, marked: Marked, anaphor: Mention) -> Iterator[Mention]:
        """Yield the recent mentions that an anaphor could stand for, the latest first."""
        tied = marked.graph.targets[anaphor.phrase.head].get(v.SAME, ())
        seen: set[Entity] = set()
        found = far = 0
        reach = anaphor.features[v.ANAPHOR]
        for mention in reversed(self._recent):
            distance = anaphor.sentence - mention.sentence
            if not distance and mention.phrase.head in tied:
                yield mention
            elif reach == v.BY_NAME:
                if distance:
                    return
            elif distance > NEAR and mention.entity in seen:
                continue
            elif _agree(anaphor, mention) and (reach == v.BY_AGREEMENT or mention.entity.name):
                found, far = found + 1, far + (distance > NEAR)
                if found > MAX_CANDIDATES or far > FAR_CANDIDATES:
                    return
                seen.add(mention.entity)
                yield mention


def _repeats(mention: Mention, earlier: Phrase) -> bool:
    """The same name again is no reference, unless it has a title."""
    return mention.proper is not None and mention.proper.text.lower() == earlier.text.lower() and not mention.titles


def _agree(anaphor: Mention, mention: Mention) -> bool:
    return not anaphor.pronouns.isdisjoint(mention.entity.pronouns)


def _disagreement(mention: Mention) -> str:
    pronouns = " or ".join(sorted(mention.entity.pronouns))
    return f"does not agree: it takes {pronouns}" if pronouns else "no pronoun stands for it"


def _awaited(marked: Marked, mention: Mention) -> Mention | None:
    """What stands for a later phrase, as in "In her speech, Lind ...", waits for that."""
    if v.ANAPHOR in mention.features:
        ends = marked.graph.targets[own := mention.phrase.head]
        for head in (*ends.get(v.SAME, ()), *ends.get(v.AHEAD, ())):
            if head > own and head in marked.mentions:
                return marked.mentions[head]
    return None


def _keys(entity: Entity) -> Iterator[str]:
    yield from entity.sorts
    yield from (word for name in entity.names for word in (*name, "".join(name)))
    if entity.name and len(entity.name.initials) > 1:
        yield entity.name.initials


def _described(pronouns: frozenset[str], named: Mention | None) -> dict[str, str]:
    features = {v.PRONOUNS: " ".join(sorted(pronouns))}
    if named and named.name:
        features |= {"First": named.name[0], "Last": named.name[-1], "Words": str(len(named.name))}
    return features


def _candidate(mention: Mention, anaphor: Mention) -> dict[str, str]:
    entity = mention.entity
    features = {**mention.features, **_described(entity.pronouns, entity.name)}
    features["Entity"], features["Count"] = str(entity.number), str(entity.count)
    features["Heat"] = str(int(entity.heat(anaphor.sentence)))
    features["Distance"] = str(anaphor.sentence - mention.sentence)
    features["Paragraphs"] = str(anaphor.paragraph - mention.paragraph)
    if entity.name:
        own = entity.name.features
        features |= {"Name" + name: own[name] for name in _OF_NAME if name in own}
    if mention.quotation != anaphor.quotation:
        features["Voice"] = "writer" if mention.quotation is None else "quoted"
    return features


def _relations(marked: Marked, anaphor: Mention, mention: Mention) -> Iterator[str]:
    """Yield the labels of the edges from an anaphor to a candidate."""
    entity = mention.entity
    if mention.sentence == anaphor.sentence:
        labels = marked.graph.dependents[anaphor.phrase.head].get(mention.phrase.head, ())
        yield from (v.LABELS[label].name for label in labels if v.LABELS[label].family == v.DISCOURSE)
    if _agree(anaphor, mention):
        yield "agrees"
    if anaphor.name and entity.name:
        own, other = anaphor.name, entity.name.name
        if own in entity.names or "".join(own) == "".join(other):
            yield "name:same"
        elif set(own) < set(other) or set(own) > set(other):
            yield "name:shorter" if len(own) < len(other) else "name:longer"
        elif any(len(a) > 1 and a == "".join(b) for a, b in ((entity.name.initials, own), (anaphor.initials, other))):
            yield "name:initials"
    if anaphor.sorts and anaphor.sorts[0] in entity.sorts:
        yield "sort:word"
    elif not entity.sorts.isdisjoint(anaphor.sorts):
        yield "sort:kind"
