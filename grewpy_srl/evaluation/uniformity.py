"""Padó and Boleda's study: does the uniformity of a frame's argument structures predict how hard it is to label?"""

from __future__ import annotations

import math
import random
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from scipy import stats

from grewpy_srl.errors import DataError, did_you_mean
from grewpy_srl.evaluation.framenet import Annotation, FrameNet
from grewpy_srl.evaluation.parallel import parallel_map
from grewpy_srl.evaluation.ripper import Features, ripper

PAPER_FRAMES = (
    *("Abundance", "Awareness", "Bungling", "Compatibility", "Experiencer_focus", "Catastrophe", "Contrition", "Cure"),
    *("Death", "Desiring", "Expectation", "Frugality", "Imitating", "Judgment", "Judgment_communication"),
    "Personal_relationship",
)
THRESHOLDS = (0, 20, 50, 100, 200, 500)
FOLDS = 10
FEATURES = ("tag", "SUBJ", "COMP", "MOD", "lemma")
_FUNCTIONS = {"Ext": "SUBJ", "Obj": "COMP", "Dep": "COMP"}


class Instance(NamedTuple):
    verb: str
    features: Features
    pattern: str


@dataclass(frozen=True)
class Options:
    min_share: float = 0.0
    """Leave out the elements that fewer than this share of a frame's sentences have."""
    lemma: bool = False


def instances(annotations: Sequence[Annotation], options: Options) -> list[Instance]:
    """Turn the sentences of one frame into what the learner sees, and the pattern that it must find."""
    realised = [
        {(e.name, _FUNCTIONS.get(e.function, "MOD")) for e in one.elements if e.core and e.function}
        for one in annotations
    ]
    frequency = Counter(name for pairs in realised for name in {name for name, _ in pairs})
    result = []
    for annotation, pairs in zip(annotations, realised, strict=True):
        kept = sorted(pair for pair in pairs if frequency[pair[0]] >= options.min_share * len(annotations))
        present = ("yes" if any(function == name for _, function in kept) else "no" for name in FEATURES[1:4])
        features = (annotation.tag, *present, *[annotation.verb] * options.lemma)
        result.append(Instance(annotation.verb, features, ", ".join(map("-".join, kept)) or "(none)"))
    return result


def argument_structures(data: Iterable[Instance]) -> dict[str, Counter[str]]:
    """Return how often each verb has each pattern."""
    structures: dict[str, Counter[str]] = {}
    for instance in data:
        structures.setdefault(instance.verb, Counter())[instance.pattern] += 1
    return dict(sorted(structures.items()))


def uniformity(structures: Iterable[Mapping[str, int]]) -> float | None:
    """Return U: the cosine of every pair of verbs, weighted by their norms. One verb alone has none."""
    pairs = list(combinations(structures, 2))
    dots = sum(count * second.get(pattern, 0) for first, second in pairs for pattern, count in first.items())
    norms = sum(math.hypot(*first.values()) * math.hypot(*second.values()) for first, second in pairs)
    return dots / norms if norms else None


def study_frame(frame: str, data: Sequence[Instance], seed: int) -> dict[str, Any]:
    structures = argument_structures(data)
    patterns = Counter(instance.pattern for instance in data)
    labelled = [(instance.features, instance.pattern) for instance in data]
    shuffled = random.Random(seed).sample(labelled, len(labelled))
    folds, errors = min(FOLDS, len(data)), []
    for fold in range(folds if folds > 1 else 0):
        rules = ripper([one for index, one in enumerate(shuffled) if index % folds != fold], seed)
        errors.append([rules.predict(features) != pattern for features, pattern in shuffled[fold::folds]])
    value = uniformity(structures.values())
    rates = [100 * statistics.fmean(wrong) for wrong in errors]
    return {
        "frame": frame,
        "instances": len(data),
        "verbs": len(structures),
        "uniformity": None if value is None else round(value, 6),
        "error_rate": round(100 * sum(map(sum, errors)) / len(data), 2) if errors else None,
        "standard_error": round(statistics.stdev(rates) / math.sqrt(folds), 2) if errors else None,
        "random_baseline": round(100 - 100 / len(patterns), 2),
        "majority_baseline": round(100 - 100 * max(patterns.values()) / len(data), 2),
        "rules": ripper(labelled, seed).describe(FEATURES),
        "patterns": dict(patterns.most_common()),
        "argument_structures": structures,
    }


def kendall(frames: Iterable[Mapping[str, Any]], first: str, second: str, alternative: str) -> dict[str, Any]:
    """Return one-tailed Kendall's τ between two columns, over the frames that have both."""
    pairs = [(frame[first], frame[second]) for frame in frames if None not in (frame.get(first), frame.get(second))]
    columns = list(zip(*pairs, strict=True))
    if len(pairs) < 3 or any(len(set(column)) == 1 for column in columns):
        return {"tau": None, "p": None, "frames": len(pairs)}
    result = stats.kendalltau(*columns, alternative=alternative)
    return {"tau": round(float(result.statistic), 3), "p": float(f"{result.pvalue:.3g}"), "frames": len(pairs)}


def correlations(frames: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Test, at each size threshold, whether more data or more uniformity means fewer errors."""
    pairs = [
        ("error_rate", "instances", "less"),
        ("uniformity", "error_rate", "less"),
        ("uniformity", "instances", "greater"),
    ]
    if any("labeller_error" in frame for frame in frames):
        pairs.append(("uniformity", "labeller_error", "less"))
    return [
        {"pair": [first, second], "more_than": threshold, "alternative": alternative}
        | kendall((frame for frame in frames if frame["instances"] > threshold), first, second, alternative)
        for threshold in THRESHOLDS
        for first, second, alternative in pairs
    ]


def read_frames(framenet: FrameNet, frames: Sequence[str], options: Options) -> dict[str, list[Instance]]:
    """Return the instances of these frames, or of all. A frame with no annotated verb is left out."""
    known = framenet.frame_names() if frames else []
    for name in frames:
        if name not in known:
            raise DataError(f"FrameNet has no frame `{name}`", str(framenet.folder), hint=did_you_mean(name, known))
    by_frame: dict[str, list[Annotation]] = {}
    for annotation in framenet.exemplars(list(dict.fromkeys(frames))):
        by_frame.setdefault(annotation.frame, []).append(annotation)
    if not by_frame:
        raise DataError("no verb of these frames has annotated sentences", str(framenet.folder))
    return {frame: instances(annotations, options) for frame, annotations in by_frame.items()}


def study(
    framenet: FrameNet,
    data: Mapping[str, Sequence[Instance]],
    seed: int = 0,
    labeller_errors: Mapping[str, float] | None = None,
) -> dict[str, Any]:
    """Return the whole study, ready for JSON. `labeller_errors` has our own error rate on some of the frames."""
    tasks = [(frame, one, seed) for frame, one in data.items()]
    frames = parallel_map("Cross-validating", study_frame, tasks, framenet.jobs, framenet.on_progress)
    for frame in frames:
        if labeller_errors and frame["frame"] in labeller_errors:
            frame["labeller_error"] = labeller_errors[frame["frame"]]
    tested = [frame for frame in frames if frame["error_rate"] is not None]
    size = sum(frame["instances"] for frame in tested)
    overall = {
        name: round(sum(frame[name] * frame["instances"] for frame in tested) / size, 2) if size else None
        for name in ("error_rate", "majority_baseline", "random_baseline")
    }
    return {"frames": frames, "overall": {"instances": size} | overall, "correlations": correlations(frames)}
