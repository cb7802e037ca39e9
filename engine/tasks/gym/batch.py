"""Gymnasium environments that step one after another, in this process."""

from collections.abc import Callable, Iterable, Sequence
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
    def __init__(
        self, simulators: list[Simulator], spaces: Spaces, seed: int, heartbeat: Callable[[], None]
    ) -> None:
        self._heartbeat = heartbeat
        self._simulators = simulators
        self._spaces = spaces
        self._random = np.random.default_rng(seed)
        self._calls: tuple[Call, ...] = ()

    @runs_environment
    def reset(self, indices: NDArray[np.intp]) -> Array:
        seeds = self._random.integers(TRAINING_SEEDS, size=len(indices)).tolist()
        started = []
        for index, seed in zip(indices.tolist(), seeds, strict=True):
            self._heartbeat()
            started.append(self._simulators[index].reset(seed=seed)[0])
        return features_of(self._spaces, started)

    @runs_environment
    def step(self, actions: Array) -> Step:
        stepped, decoded = [], self._spaces.actions.decode(actions)
        for simulator, action in zip(self._simulators, decoded, strict=True):
            self._heartbeat()
            stepped.append(simulator.step(action))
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
