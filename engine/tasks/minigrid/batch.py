"""MiniGrid environments that step together, with the `info` fields of the contract."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rewardlab.engine.tasks.fields.grid import grid_info
from rewardlab.engine.tasks.interface import Array, Step
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid import kernel
from rewardlab.engine.tasks.minigrid.milestones import Sighting, milestones_of


class MiniGridBatch:
    def __init__(self, levels: Array, size: int, seed: int, hide: tuple[str, ...] = ()) -> None:
        self._hide = hide
        self._levels = levels
        self._random = np.random.default_rng(seed)
        self.worlds = np.repeat(levels[:1], size, axis=0)
        self._sightings: list[list[Sighting]] = [[] for _ in range(size)]

    def reset(self, indices: NDArray[np.intp]) -> Array:
        levels = self._levels[self._random.integers(len(self._levels), size=len(indices))]
        self.worlds[indices] = levels
        for index in indices.tolist():
            self._sightings[index] = []
        return kernel.observe(levels)

    def step(self, actions: Array) -> Step:
        self._actions = actions
        reward, terminated, truncated, self._events = kernel.step(self.worlds, actions)
        self._last = Step(kernel.observe(self.worlds), reward, terminated, truncated, reward > 0)
        eventful = self._events.nonzero()[0]
        if len(eventful):
            eventful = eventful[reward[eventful] == 0]  # Success is counted apart.
            events, poses = self._events[eventful], self.worlds[eventful, : c.CARRIED]
            for index, event, pose in zip(
                *(a.tolist() for a in (eventful, events, poses)), strict=True
            ):
                self._sightings[index].append((event, pose))
        return self._last

    def calls(self) -> Iterable[Any]:
        return calls_of(self._last, self._actions, self.worlds, self._events, self._hide)

    def milestones(self, index: int) -> list[str]:
        return milestones_of(self._sightings[index])


def calls_of(
    step: Step, actions: Array, worlds: Array, events: Array, hide: tuple[str, ...]
) -> Iterable[Any]:
    """The reward's arguments for each row. Only the worlds' headers are read."""
    images = step.features[:, : c.IMAGE_SIZE].astype(np.int32).reshape(-1, c.VIEW, c.VIEW, 3)
    infos = map(grid_info, *worlds[:, : c.WIDTH].T.tolist(), events.tolist(), step.success.tolist())
    if hide:
        infos = map(partial(_without, hide), infos)
    columns = (actions, step.reward, step.terminated, step.truncated)
    return zip(images, *(column.tolist() for column in columns), infos, strict=False)


def _without(hide: tuple[str, ...], info: dict[str, Any]) -> dict[str, Any]:
    for name in hide:
        info.pop(name, None)
    return info
