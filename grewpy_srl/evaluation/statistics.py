"""Bootstrap intervals and paired significance. The unit that is resampled is the sentence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from grewpy_srl.evaluation.scoring import Score

RESAMPLES = 1000


def _columns(scores: Sequence[Score], name: str) -> Any:
    """Return, for each sentence, the numerator and the denominator of F1."""
    rows = ((2 * c[f"{name} right"], c[f"{name} guessed"] + c[f"{name} gold"]) for c in (s.counts for s in scores))
    return np.array(list(rows), dtype=float).T


def _f1(numerators: Any, denominators: Any, axis: int = -1) -> Any:
    return 100 * numerators.sum(axis) / np.maximum(denominators.sum(axis), 1)


def interval(scores: Sequence[Score], name: str, seed: int = 0) -> list[float] | None:
    """Return the 95% percentile interval of a measure's F1."""
    if len(scores) < 2:
        return None
    result = stats.bootstrap(
        tuple(_columns(scores, name)), _f1, paired=True, n_resamples=RESAMPLES, batch=100, method="percentile", rng=seed
    )
    return [round(float(bound), 2) for bound in result.confidence_interval]


def paired_test(first: Sequence[Score], second: Sequence[Score], name: str, seed: int = 0) -> dict[str, float]:
    """Approximate randomisation: how often does swapping sentences between two systems give so large a gap in F1?"""
    a, b = _columns(first, name), _columns(second, name)
    gap = float(_f1(*a) - _f1(*b))
    random, as_large = np.random.default_rng(seed), 0
    for _ in range(10 * RESAMPLES):
        swapped = (b - a) @ random.integers(0, 2, a.shape[1])
        one, other = a.sum(1) + swapped, b.sum(1) - swapped
        as_large += abs(100 * (one[0] / max(one[1], 1) - other[0] / max(other[1], 1))) >= abs(gap) - 1e-9
    return {"difference": round(gap, 2), "p": round(float(as_large + 1) / (10 * RESAMPLES + 1), 4)}
