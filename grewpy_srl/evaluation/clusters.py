"""Do clusters of verbs with like linking patterns predict a verb that was left out, as the second paper hopes?

Each predictor is a table from the functions present and the verb's tag to the commonest pattern. It is made from
the frame's other verbs, or from some of them with the whole frame to fall back on.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from scipy import stats
from scipy.cluster import hierarchy

from grewpy_srl.evaluation.ripper import Features
from grewpy_srl.evaluation.scoring import percent
from grewpy_srl.evaluation.uniformity import Instance
from grewpy_srl.labelling.labeller import Labeller

# Verbs stay in one cluster while the average cosine distance of their patterns is below this.
DISTANCE = 0.5
PREDICTORS = ("frame", "verbnet_class", "cluster", "cluster_after_5", "cluster_oracle")
_SEEN = 5

Usage = Counter[tuple[Features, str]]


def cluster_verbs(structures: Mapping[str, Mapping[str, int]]) -> list[list[str]]:
    verbs = list(structures)
    if len(verbs) < 2:
        return [verbs]
    patterns = sorted({pattern for counts in structures.values() for pattern in counts})
    vectors = [[structures[verb].get(pattern, 0) for pattern in patterns] for verb in verbs]
    numbers = hierarchy.fcluster(hierarchy.linkage(vectors, "average", "cosine").clip(0), DISTANCE, "distance")
    return [[verb for verb, own in zip(verbs, numbers, strict=True) if own == n] for n in dict.fromkeys(numbers)]


def verbnet_classes() -> Callable[[str], Collection[str]]:
    """Return a function that gives a verb's top classes in VerbNet as published."""
    verbs = Labeller(disable=["corrections"]).analyser.senses
    return cache(lambda verb: {entry.verb_class.top.name for entry in verbs.entries(verb)})


def leave_one_verb_out(
    data: Mapping[str, Sequence[Instance]], classes: Callable[[str], Collection[str]]
) -> dict[str, Any]:
    """Return each predictor's error over all frames of three or more verbs, and the clusters of each frame.

    The verb left out joins a cluster by the functions that it occurs with (`cluster`), by the patterns of its first
    five sentences (`cluster_after_5`), or by all its patterns (`cluster_oracle`, an upper bound). No predictor is
    scored on those five sentences.
    """
    wrong: dict[str, list[int]] = {name: [] for name in PREDICTORS}
    clusters, size = {}, 0
    for frame, instances in data.items():
        by_verb: dict[str, list[tuple[Features, str]]] = {}
        for instance in instances:
            by_verb.setdefault(instance.verb, []).append((instance.features[:4], instance.pattern))
        usage = {verb: Usage(uses) for verb, uses in sorted(by_verb.items())}
        clusters[frame] = cluster_verbs({verb: _patterns(uses) for verb, uses in usage.items()})
        for verb, uses in by_verb.items() if len(by_verb) >= 3 else ():
            if len(uses) > _SEEN:
                others = {other: counts for other, counts in usage.items() if other != verb}
                size += len(uses) - _SEEN
                for name, sources in _sources(verb, uses, others, classes).items():
                    predict = _table(_pooled(others, sources), _pooled(others, others))
                    wrong[name].append(sum(predict(features) != pattern for features, pattern in uses[_SEEN:]))
    rows = {
        name: {"error_rate": percent(sum(errors), size)} | _against(errors, wrong["frame"])
        for name, errors in wrong.items()
    }
    return {"verbs": len(wrong["frame"]), "instances": size, "predictors": rows, "clusters": clusters}


def _sources(
    verb: str, uses: list[tuple[Features, str]], others: Mapping[str, Usage], classes: Callable[[str], Collection[str]]
) -> dict[str, Collection[str]]:
    groups = cluster_verbs({other: _patterns(counts) for other, counts in others.items()})

    def nearest(view: Callable[[Usage], Counter[Any]], own: Usage) -> list[str]:
        return max(groups, key=lambda group: _cosine(view(_pooled(others, group)), view(own)))

    return {
        "frame": others,
        "verbnet_class": [other for other in others if not set(classes(other)).isdisjoint(classes(verb))],
        "cluster": nearest(_functions, Usage(uses)),
        "cluster_after_5": nearest(_patterns, Usage(uses[:_SEEN])),
        "cluster_oracle": nearest(_patterns, Usage(uses)),
    }


def _pooled(usage: Mapping[str, Usage], verbs: Iterable[str]) -> Usage:
    pooled = Usage()
    for verb in verbs:
        pooled.update(usage[verb])
    return pooled


def _patterns(usage: Usage) -> Counter[str]:
    return Counter(pattern for _, pattern in usage.elements())


def _functions(usage: Usage) -> Counter[Features]:
    return Counter(features[1:] for features, _ in usage.elements())


def _cosine(first: Counter[Any], second: Counter[Any]) -> float:
    dot = sum(count * second[key] for key, count in first.items())
    return dot / (math.hypot(*first.values()) * math.hypot(*second.values()))


def _table(*levels: Usage) -> Callable[[Features], str | None]:
    """Predict from the first sample that has these features, with or else without the tag."""
    tables = []
    for usage in levels:
        for start in (0, 1):
            counts: dict[Features, Counter[str]] = {}
            for (features, pattern), count in usage.items():
                counts.setdefault(features[start:], Counter())[pattern] += count
            tables.append((start, {key: seen.most_common(1)[0][0] for key, seen in counts.items()}))
    return lambda features: next(
        (table[features[start:]] for start, table in tables if features[start:] in table), None
    )


def _against(errors: list[int], baseline: list[int]) -> dict[str, Any]:
    """Count the verbs on which a predictor does better and worse than the whole frame, with a sign test."""
    better = sum(own < other for own, other in zip(errors, baseline, strict=True))
    worse = sum(own > other for own, other in zip(errors, baseline, strict=True))
    p = float(f"{stats.binomtest(better, better + worse).pvalue:.3g}") if better + worse else None
    return {"better": better, "worse": worse, "p": p}
