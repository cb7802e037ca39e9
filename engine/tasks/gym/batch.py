"""Gymnasium environments that step one after another, in this process."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.fields.simulator import Call, Simulator
from rewardlab.engine.tasks.gym.blame import runs_environment
from rewardlab.engine.tasks.interface import Array, Step
from rewardlab.engine.tasks.spaces import Spaces

TRAINING_SEEDS = 1_000_000
"""Training resets with seeds below this."""


class GymBatch:
    def __init__(self, simulators: list[Simulator], spaces: Spaces, seed: int) -> None:
        self._simulators = simulators
        self._spaces = spaces
        self._random = np.random.default_rng(seed)
        self._calls: tuple[Call, ...] = ()

    @runs_environment
    def reset(self, indices: NDArray[np.intp]) -> Array:
        seeds = self._random.integers(TRAINING_SEEDS, size=len(indices)).tolist()
        pairs = zip(indices.tolist(), seeds, strict=True)
        started = [self._simulators[index].reset(seed=seed)[0] for index, seed in pairs]
        return features_of(self._spaces, started)

    @runs_environment
    def step(self, actions: Array) -> Step:
        pairs = zip(self._simulators, self._spaces.actions.decode(actions), strict=True)
        stepped = [simulator.step(action) for simulator, action in pairs]
        observations, self._calls = zip(*stepped, strict=True)
        _, _, rewards, terminated, truncated, infos = zip(*self._calls, strict=True)
        return Step(
            features_of(self._spaces, observations),
            finite(np.array(rewards), "reward"),
            np.array(terminated),
            np.array(truncated),
            np.array([bool(info.get("is_success")) for info in infos]),
        )

    def calls(self) -> Iterable[Call]:
        return self._calls

    def milestones(self, index: int) -> Iterable[str]:
        return ()


def features_of(spaces: Spaces, observations: Sequence[Any]) -> Array:
    try:
        features = spaces.features(observations)
    except (ValueError, TypeError, LookupError) as error:
        raise UsageError(_MISMATCH.format(f"{type(error).__name__}: {error}")) from None
    if features.shape[1] != spaces.width:
        raise UsageError(_MISMATCH.format(f"{features.shape[1]} numbers, not {spaces.width}"))
    return finite(features, "observation")


_MISMATCH = "The environment's observation doesn't fit its observation_space ({}). Mend either."


def finite(values: Array, name: str) -> Array:
    if not np.isfinite(values).all():
        raise UsageError(
            f"The environment's {name} holds NaN or infinity. Mend the environment, or wrap it to "
            "end the episode before that."
        )
    return values
