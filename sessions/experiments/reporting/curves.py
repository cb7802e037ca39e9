"""Runs of different lengths, laid on one axis so that they can be averaged."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rewardlab.engine.spec import PresetName
from rewardlab.sessions.experiments.records import Result

POINTS = 80


class Band(NamedTuple):
    x: NDArray[np.float64]
    mean: NDArray[np.float64]
    std: NDArray[np.float64]


def unit_of(preset: PresetName) -> str:
    return "episodes" if preset == "paper" else "steps"


def learning_curve(results: Sequence[Result], preset: PresetName) -> Band | None:
    """Up to the longest run. One that stopped sooner keeps its last value."""
    unit = unit_of(preset)
    curves = [
        np.array([(getattr(moment, unit), moment.fitness) for moment in moments])
        for result in results
        if (moments := [moment for moment in result.curve if moment.episodes])
    ]
    if not curves:
        return None
    first, last = max(1, min(c[0, 0] for c in curves)), max(1, *(c[-1, 0] for c in curves))
    # Both spacings, since the axis may be drawn either way.
    x = np.union1d(np.linspace(first, last, POINTS), np.geomspace(first, last, POINTS // 2))
    values = np.array([np.interp(x, *curve.T) for curve in curves])
    std = values.std(0, ddof=1) if len(curves) > 1 else np.zeros_like(x)
    return Band(x, values.mean(0), std)


def mean_trajectory(trajectories: Sequence[Sequence[float | None]]) -> list[float]:
    """A search that has ended keeps its last value. A round that failed is left out."""
    means = []
    for number in range(max(map(len, trajectories))):
        values = [each[min(number, len(each) - 1)] for each in trajectories]
        known = [value for value in values if value is not None]
        means.append(float(np.mean(known)) if known else np.nan)
    return means
