"""How each verb got its class and its roles, and why the other frames lost."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grewpy_srl.labelling.analysis import Analysed, Analysis
from grewpy_srl.labelling.choice.roles import Scored
from grewpy_srl.labelling.clauses.clause import Clause
from grewpy_srl.labelling.frames.matching import BORROWED, LOOSE, MARKED
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.results.objects import Predicate
from grewpy_srl.labelling.results.sentence import Sentence
from grewpy_srl.resources import is_shipped
from grewpy_srl.workbench.unclaimed import Unclaimed, unclaimed


@dataclass
class SlotTrace:
    head: int
    slot: str
    optional: bool


@dataclass
class RivalTrace:
    """Another way to read the clause: as an expression, or without it."""

    lemma: str
    slots: list[SlotTrace]
    reason: str
    """Why it lost."""


@dataclass
class FrameTrace:
    verb_class: str
    frame: str
    file: str
    line: int
    roles: list[str | None]
    """The role that it gives to each slot."""
    fit: float
    prior: float
    """The probability of its class, before the sentence is seen."""
    total: float
    verdict: str


@dataclass
class BackoffTrace:
    head: int
    model: str
    key: str
    counts: dict[str, int]


@dataclass
class PassedOver:
    """A class of the user's that lists the verb, and lost to a built-in one."""

    verb_class: str
    reason: str
    remedy: str


@dataclass
class VerbTrace:
    id: int
    lemma: str
    note: str
    slots: list[SlotTrace]
    rivals: list[RivalTrace]
    frames: list[FrameTrace]
    """The one chosen, then the rest from the best to the worst."""
    backoff: list[BackoffTrace]
    result: dict[str, Any]
    """The predicate, as in JSON Lines."""
    unclaimed: list[Unclaimed]
    passed_over: list[PassedOver]


def trace_verbs(labeller: Labeller, analysis: Analysis, sentence: Sentence) -> list[VerbTrace]:
    pairs = zip(analysis.predicates(labeller.settings.labels), sentence.predicates, strict=True)
    return [_verb(labeller, analysis, verb, predicate, sentence.has_labels) for verb, predicate in pairs]


def _verb(labeller: Labeller, analysis: Analysis, verb: Analysed, predicate: Predicate, labels: bool) -> VerbTrace:
    (clause, senses, decision, cued, rivals), chooser = verb, labeller.chooser
    readings = labeller.analyser.matcher.all_readings(clause, senses)
    scored = chooser.score(readings, chooser.fillers(analysis.run.graph, clause), labeller.analyser.favoured(cued))
    scored.sort(key=lambda one: one.reading != decision.reading)
    frames = []
    for one in scored:
        sense, fit = one.reading.sense, one.reading.fit
        verdict = "chosen" if one is scored[0] else _why_lost(one, scored[0], clause, labeller.settings.weights.margin)
        roles = list(one.roles)
        at = fit.frame.syntax.at
        numbers = round(one.fit, 2), round(sense.prior, 3), round(one.total, 2)
        frames.append(
            FrameTrace(sense.verb_class.name, fit.frame.text, at.file.path, at.line, roles, *numbers, verdict)
        )
    backoff = [
        BackoffTrace(head, verdict.choice.level, verdict.choice.key, verdict.choice.counts)
        for head, verdict in zip(clause.heads, decision.verdicts, strict=True)
        if verdict.choice
    ]
    note = "" if senses else "not in the lexicon"
    if senses and senses[0].borrowed:
        note = f"not in the lexicon; it borrows the class of `{senses[0].verb}`"
    if cued:
        note = "; ".join(filter(None, [note, f"the sense is {cued.name}, by the cue `{cued.cue}`"]))
    others = [RivalTrace(other.lemma, _slots(other), reason) for other, reason in rivals]
    left = unclaimed(labeller.analyser, analysis.run.graph, verb)
    lost, result = list(_passed_over(labeller, scored, frames)), predicate.to_dict(labels)
    return VerbTrace(predicate.id, clause.lemma, note, _slots(clause), others, frames, backoff, result, left, lost)


def _passed_over(labeller: Labeller, scored: list[Scored], frames: list[FrameTrace]) -> Iterator[PassedOver]:
    """The best frame of each such class tells what it would take to win."""
    if not (frames and is_shipped(frames[0].file)):
        return
    seen = {frames[0].verb_class}
    for one, frame in zip(scored, frames, strict=True):
        sense, name = one.reading.sense, frame.verb_class
        if name in seen or labeller.lexicon.is_generated(name) or is_shipped(sense.verb_class.at.file.path):
            continue
        seen.add(name)
        verb = sense.verb if sense.verb.isalpha() else f'"{sense.verb}"'
        is_preferred = any(sense.verb in above.preferred for above in sense.verb_class.lineage)
        remedies = [] if is_preferred else [f"prefer {{ {verb} }}"]
        if missing := one.reading.fit.missing:
            remedies.append("a frame without " + " and ".join(missing))
        yield PassedOver(name, frame.verdict, "add to it: " + "; ".join(remedies or ["a frame with just these slots"]))


def _slots(clause: Clause) -> list[SlotTrace]:
    return [SlotTrace(head, slot.key, not slot.sure) for head, slot in zip(clause.heads, clause.slots, strict=True)]


def _why_lost(loser: Scored, winner: Scored, clause: Clause, margin: float) -> str:
    fit, best, reasons = loser.reading.fit, winner.reading.fit, []
    for slot, own, other in zip(clause.slots, fit.fillings, best.fillings, strict=True):
        if own is None and other:
            reasons.append(f"no place for {slot.key}")
        elif own and other and own.how != other.how and own.how in (LOOSE, BORROWED, MARKED):
            reasons.append(
                f"{slot.key} is the wrong kind of phrase" if own.how == LOOSE else f"does not list {slot.key}"
            )
    if fit.missing:
        reasons.append("nothing fills " + ", ".join(fit.missing))
    reasons += [
        f"the filler of {role} breaks its restriction" for role in loser.violated if role not in winner.violated
    ]
    if best.decisive and winner.fit > best.score:
        reasons.append("the chosen frame is for this verb only")
    if loser.prior < winner.prior - margin:
        reasons.append("rarer class")
    if not reasons and loser.total < winner.total - margin:
        reasons.append("fits less well" if loser.fit < winner.fit - 0.5 else "a less usual subject")
    same = loser.roles == winner.roles
    return "; ".join(reasons) or ("gives the same roles" if same else "a tie, settled for the other roles")
