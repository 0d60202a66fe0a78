"""The differences between two results for one sentence, as JSON Lines has them.

Nothing here lists the fields that count: one that a sentence gains is compared from then on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

Record = dict[str, Any]
NO_ROLE = "(no role)"

# Together these say which words a phrase or a predicate has. A change in any of them is one change of span.
_EXTENT = ("span", "words", "text", "start_char", "end_char")
# These say how a role was chosen, so they are no news when the role itself has changed.
_GROUNDS = ("source", "confidence", "candidates")
# A field of these is called by its own name, such as `status`; of anything else with its owner's: `date value`.
_FAMILIAR = ("sentence", "predicate", "argument", "modifier")


class Difference(NamedTuple):
    """One field on each side, where None stands for nothing."""

    kind: str
    old: Any
    new: Any
    verb: int
    """The ID of the predicate that it belongs to, or 0."""
    phrase: Record
    """The phrase that it belongs to; empty for a field of a predicate or of the sentence."""


def differences(old: Record, new: Record, owner: str = "sentence", verb: int = 0) -> Iterator[Difference]:
    """Compare two records and those inside them. One is empty if the other was gained or lost."""
    either, on_both_sides = new or old, bool(old and new)
    verb = either["id"] if owner == "predicate" else verb
    phrase = either if "head" in either else {}

    def differ(kind: str, was: Any, now: Any) -> list[Difference]:
        return [Difference(kind, was, now, verb, phrase)] if was != now else []

    done = set(_EXTENT)
    if owner == "argument":
        roles = [(side["role"] or NO_ROLE) if side else None for side in (old, new)]
        done |= {"role", *(_GROUNDS if roles[0] != roles[1] else ())}
        yield from differ("role", *roles)
    elif owner == "modifier":
        done.add("type")
        yield from differ(owner, old.get("type"), new.get("type"))
    elif owner == "predicate":
        done |= {"kind", "class"}
        yield from differ(owner, old.get("kind"), new.get("kind")) + differ("class", old.get("class"), new.get("class"))
    elif not on_both_sides:
        yield from differ(owner, old or None, new or None)
    if on_both_sides and any(old.get(name) != new.get(name) for name in _EXTENT):
        yield Difference("span", old.get("text"), new.get("text"), verb, phrase)
    for name in old | new:
        was, now = old.get(name), new.get(name)
        if was == now or name in done:
            continue
        if _lists_records(was) or _lists_records(now):
            if on_both_sides or owner == "predicate":
                for pair in _paired(was or [], now or []):
                    yield from differences(*pair, name.removesuffix("s"), verb)
        elif on_both_sides:
            yield from differ(name if owner in _FAMILIAR else f"{owner} {name}", was, now)


def shown(value: Any) -> str | None:
    """Return a field's value as people read it. A phrase is its text, with what else it says."""
    if isinstance(value, dict):
        about = [shown(one) for name, one in value.items() if name not in (*_EXTENT, *_GROUNDS, "head", "sent_id")]
        return " = ".join(filter(None, [value.get("text"), *about]))
    if isinstance(value, list):
        return ", ".join(filter(None, map(shown, value))) or None
    if isinstance(value, bool):
        return "yes" if value else "no"
    return None if value is None else str(value)


def _lists_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(one, dict) for one in value)


def _paired(old: list[Record], new: list[Record]) -> Iterator[tuple[Record, Record]]:
    """Pair the records of the same word, and yield the pairs that differ."""
    before, after = _by_word(old), _by_word(new)
    pairs = ((before.get(key, {}), after.get(key, {})) for key in sorted(before | after))
    return (pair for pair in pairs if pair[0] != pair[1])


def _by_word(records: list[Record]) -> dict[tuple[int, int], Record]:
    """A word can have several, as when it stands for a gapped predicate too."""
    seen, found = Counter[int](), {}
    for record in records:
        word = record.get("id") or record.get("head") or 0
        seen[word] += 1
        found[word, seen[word]] = record
    return found
