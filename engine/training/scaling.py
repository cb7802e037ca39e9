"""Running statistics that keep the learner's inputs and targets near unit size."""

import numpy as np

from rewardlab.engine.tasks.interface import Array

CLIP = 10


class Moments:
    """Mean and variance of all rows so far, merged batch by batch (Chan et al., 1979)."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.count, self.mean, self.variance = 0, np.zeros(shape), np.zeros(shape)

    def add(self, rows: Array) -> None:
        self.count += len(rows)
        share, shift = len(rows) / self.count, rows.mean(0, dtype=float) - self.mean
        self.mean = self.mean + share * shift
        self.variance = (1 - share) * (self.variance + share * shift**2) + share * rows.var(
            0, dtype=float
        )

    @property
    def deviation(self) -> Array:
        deviation: Array = np.sqrt(self.variance + 1e-8)
        return deviation


class RewardScaler:
    """Divides rewards by the deviation of the discounted return (Engstrom et al., 2020)."""

    def __init__(self, environments: int) -> None:
        self._running = np.zeros(environments)
        self._moments = Moments(())

    def scale(self, rewards: Array, dones: Array, gamma: float) -> Array:
        """Both are steps by environments."""
        returns = np.empty(rewards.shape)
        for t in range(len(rewards)):
            returns[t] = self._running * gamma + rewards[t]
            self._running = returns[t] * ~dones[t]
        self._moments.add(returns.ravel())
        return (rewards / self._moments.deviation).astype(np.float32)
