"""Means, tests and intervals. What the data can't support is None, never a number."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rewardlab.sessions.comparison import welch_freedom

RESAMPLES = 2000  # As in §9.6.
PERCENTILES = (2.5, 97.5)
Interval = tuple[float, float]


@dataclass(frozen=True)
class Spread:
    mean: float
    std: float | None
    """The sample's, so one value has none."""
    n: int


def spread(values: Sequence[float]) -> Spread | None:
    if not values:
        return None
    # `stdev` is exact, so equal values give 0 and not a rounding error that a test would trust.
    return Spread(fmean(values), stdev(values) if len(values) > 1 else None, len(values))


def welch(a: Spread, b: Spread) -> float | None:
    """The two-sided p-value. It needs two values a side, and some that differ."""
    if a.std is None or b.std is None or not (a.std**2 or b.std**2):
        return None
    from scipy.special import stdtr  # Not scipy.stats, which takes a second to load.

    errors = a.std**2 / a.n, b.std**2 / b.n
    t = abs(a.mean - b.mean) / math.sqrt(sum(errors))
    return float(2 * stdtr(welch_freedom(errors, (a.n, b.n)), -t))


def cohens_d(a: Spread, b: Spread) -> float | None:
    """The difference of the means over the pooled deviation."""
    if a.std is None or b.std is None or not (a.std or b.std):
        return None
    pooled = ((a.n - 1) * a.std**2 + (b.n - 1) * b.std**2) / (a.n + b.n - 2)
    return (a.mean - b.mean) / math.sqrt(pooled)


def holm(family: Sequence[float | None]) -> list[float | None]:
    """A test with no p-value counts as p = 1, so that leaving one out helps no other."""
    corrected: list[float | None] = [None] * len(family)
    known = sorted((p, place) for place, p in enumerate(family) if p is not None)
    floor = 0.0
    for rank, (p, place) in enumerate(known):
        corrected[place] = floor = max(floor, min(1.0, p * (len(family) - rank)))
    return corrected


def normalised(raw: float, sparse: float, human: float) -> float | None:
    """MLREF §5.2."""
    return None if math.isclose(human, sparse) else (raw - sparse) / (human - sparse)


def resamples(*sizes: int) -> list[NDArray[np.int64]]:
    """Rows of indices into samples of these sizes. Seeded, so that a report never varies."""
    random = np.random.default_rng(0)
    return [random.integers(size, size=(RESAMPLES, size)) for size in sizes]


def mean_interval(values: Sequence[float]) -> Interval | None:
    return _interval(np.mean, values)


def std_interval(values: Sequence[float]) -> Interval | None:
    return _interval(partial(np.std, ddof=1), values)


def difference_interval(a: Sequence[float], b: Sequence[float]) -> Interval | None:
    return _interval(lambda a, b, axis: np.mean(a, axis) - np.mean(b, axis), a, b)


def _interval(statistic: Callable[..., Any], *samples: Sequence[float]) -> Interval | None:
    """95%. Resampling equal values would give an interval of no width, which claims too much."""
    if min(map(len, samples)) < 2 or all(len(set(each)) == 1 for each in samples):
        return None
    picks = zip(samples, resamples(*map(len, samples)), strict=True)
    draws = statistic(*(np.sort(sample)[rows] for sample, rows in picks), axis=-1)
    low, high = np.percentile(draws, PERCENTILES).tolist()
    return low, high
