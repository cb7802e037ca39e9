"""The light worker's jobs: describe a task, and try a reward on it. Neither loads torch."""

import random
from typing import Any

import numpy as np

from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.reward.shaper import unpack
from rewardlab.engine.tasks.interface import load_task
from rewardlab.engine.tasks.minigrid import cells, planner
from rewardlab.engine.tasks.minigrid.kernel import observe
from rewardlab.engine.workers.worker import Worker


def warm_up() -> None:
    world = np.full(cells.HEADER + 9, cells.GOAL, np.int32)
    world[: cells.HEADER] = 1, 1, 0, 0, 0, 9, 3, 3
    planner.solve(world)
    observe(world[None])


def describe(payload: dict[str, Any], worker: Worker) -> dict[str, Any]:
    return load_task(payload["task"]).describe().model_dump(mode="json")


def validate(payload: dict[str, Any], worker: Worker) -> dict[str, Any]:
    """Returns only if the reward ran through every sample episode."""
    episodes = load_task(payload["task"]).sample_episodes()
    worker.lock_down()
    random.seed(0)
    np.random.seed(0)
    reward_fn = RewardProgram(payload["source"]).instantiate()
    for episode in episodes:
        state: dict[Any, Any] = {}
        for call in episode:
            _, state = unpack(reward_fn(*call, state))
        worker.heartbeat()
    return {}
