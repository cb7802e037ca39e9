"""How much of the variance comes from the designer, and how much from training (§9.6)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rewardlab.sessions.experiments.reporting.published import cited
from rewardlab.sessions.experiments.reporting.statistics import (
    PERCENTILES,
    Interval,
    resamples,
    spread,
    std_interval,
)
from rewardlab.sessions.experiments.reporting.study import Group, Study

PARTS = ("designer", "training", "residual")
ANCHORED = {"total": "one-shot", "designer": "one-seed", "training": "one-reward"}


@dataclass(frozen=True)
class Share:
    share: float
    interval: Interval


@dataclass(frozen=True)
class Crossed:
    task: str
    condition: str
    designs: int
    seeds: int
    shares: dict[str, Share]
    undefined: str
    """Why there are no shares."""
    published: dict[str, Share]


@dataclass(frozen=True)
class Anchored:
    task: str
    condition: str
    part: str
    n: int
    std: float | None
    interval: Interval | None
    ratio: float | None
    """Its variance over the total's. The parts overlap, so it can be over 1."""


def shares(grids: NDArray[np.float64]) -> NDArray[np.float64]:
    """Two-way random effects, with one score a cell and negative estimates clamped to 0.

    The last two axes are designs and seeds. A grid of equal scores gives NaN.
    """
    designs, seeds = grids.shape[-2:]
    centred = grids - grids[..., :1, :1]  # So that equal scores leave no rounding error.
    centred = centred - centred.mean((-2, -1), keepdims=True)
    rows, columns = centred.mean(-1, keepdims=True), centred.mean(-2, keepdims=True)
    ms_designer = seeds * (rows**2).sum((-2, -1)) / (designs - 1)
    ms_training = designs * (columns**2).sum((-2, -1)) / (seeds - 1)
    ms_error = ((centred - rows - columns) ** 2).sum((-2, -1)) / ((designs - 1) * (seeds - 1))
    estimates = [(ms_designer - ms_error) / seeds, (ms_training - ms_error) / designs, ms_error]
    parts = np.maximum(estimates, 0)
    with np.errstate(invalid="ignore"):
        return np.asarray(parts / parts.sum(0))


def decompose(scores: Sequence[Sequence[float]]) -> dict[str, Share]:
    """With intervals from resampling rows and columns. Empty if all the scores are equal."""
    grid = np.array(scores, dtype=float)
    if np.isnan(points := shares(grid)).any():
        return {}
    rows, columns = resamples(*grid.shape)
    draws = shares(grid[rows[:, :, None], columns[:, None, :]])
    # A resample with no variance has no shares, and is left out.
    ends = np.nanpercentile(draws, PERCENTILES, axis=-1).T.tolist()
    return {
        part: Share(point, (low, high))
        for part, point, (low, high) in zip(PARTS, points.tolist(), ends, strict=True)
    }


def crossed(study: Study) -> list[Crossed]:
    return [found for group in study.groups.values() if (found := _crossed(study, group))]


def _crossed(study: Study, group: Group) -> Crossed | None:
    cells = [each for each in group.scored if each.cell.design is not None]
    designs = sorted({each.cell.design or 0 for each in cells})
    seeds = sorted({each.cell.seed for each in cells})
    if len(designs) < 2 or len(seeds) < 2:
        return None
    scores = {(e.cell.design, e.cell.seed): e.score for e in cells if e.score is not None}
    if len(scores) < len(designs) * len(seeds):
        found, undefined = {}, f"only {len(scores)} cells have a score"
    else:
        found = decompose([[scores[design, seed] for seed in seeds] for design in designs])
        undefined = "" if found else "no variance"
    published = {
        part: Share(share / 100, (low / 100, high / 100))
        for source in cited(study).values()
        if (printed := source.shares.get(group.task, {}).get(group.name))
        for part, (share, low, high) in zip(PARTS, printed, strict=True)
    }
    return Crossed(group.task, group.label, len(designs), len(seeds), found, undefined, published)


def anchored(study: Study) -> list[Anchored]:
    rows = []
    for total in study.groups.values():
        if total.name != ANCHORED["total"]:
            continue
        parts = {part: study.find(total.task, name, total.model) for part, name in ANCHORED.items()}
        if not (parts["designer"] or parts["training"]):
            continue
        whole = _std(total)
        for part, group in parts.items():
            if group:
                std, interval = _std(group), std_interval(group.scores)
                ratio = (std / whole) ** 2 if whole and std is not None else None
                n = len(group.scores)
                rows.append(Anchored(group.task, group.label, part, n, std, interval, ratio))
    return rows


def _std(group: Group) -> float | None:
    return found.std if (found := spread(group.scores)) else None
