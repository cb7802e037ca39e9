"""Levels from minigrid's own generators. Making one costs as much as 100 steps, so they're kept."""

from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np

from rewardlab.engine.tasks.cache import cached_arrays
from rewardlab.engine.tasks.fields.grid import packed
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid import cells as c

if TYPE_CHECKING:
    import gymnasium

POOL_SIZE = 4096
"""Training draws from the levels of the seeds below this."""


def stock_environment(task_id: str) -> "gymnasium.Env[Any, Any]":
    # Imported late: with the levels cached, only evaluation needs them.
    import gymnasium

    return gymnasium.make(f"minigrid:{task_id}", disable_env_checker=True)


def training_levels(task_id: str) -> Array:
    def generate() -> dict[str, Array]:
        environment = stock_environment(task_id).unwrapped
        levels = []
        for seed in range(POOL_SIZE):
            environment.reset(seed=seed)
            levels.append(capture(environment))
        return {"levels": np.stack(levels)}

    return cached_arrays(f"levels-{task_id}-minigrid-{version('minigrid')}", generate)["levels"]


def capture(environment: Any) -> Array:
    """An unwrapped stock environment's present state, as a world for the kernel."""
    target = getattr(environment, "obj", None)

    def pack(thing: Any) -> int:
        contents = pack(thing.contains) if thing.contains else 0
        return packed(thing) | (c.TARGET if thing is target else 0) | contents << c.CONTENTS_SHIFT

    width, height = environment.width, environment.height
    rows = [pack(thing) if thing else c.EMPTY for thing in environment.grid.grid]
    world = np.empty(c.HEADER + width * height, np.int32)
    world[[c.X, c.Y]] = environment.agent_pos
    world[c.DIRECTION] = environment.agent_dir
    world[c.CARRIED] = pack(environment.carrying) if environment.carrying else 0
    world[[c.STEPS, c.MAX_STEPS]] = environment.step_count, environment.max_steps
    world[[c.WIDTH, c.HEIGHT]] = width, height
    world[c.HEADER :] = np.reshape(rows, (height, width)).T.ravel()
    return world
