"""What an exported `wrap` adds to the engine's code. It is copied, so it keeps to `fields/`'s rule.

It may also import gymnasium.
"""

import math
import sys
import tokenize
from types import ModuleType
from typing import Any

import gymnasium
import numpy as np

from rewardlab.engine.reward.file import EXPORT_MARKER
from rewardlab.engine.reward.shaper import unpack
from rewardlab.engine.tasks.fields.simulator import Simulator, snapshot


def load_reward(path: str) -> Any:
    """Run the top of this file again, for a `reward_fn` with globals of its own."""
    with tokenize.open(path) as file:
        source, marker, _ = file.read().rpartition(f"\n{EXPORT_MARKER}\n")
    if not marker:
        raise ValueError(f"{path} has lost the line that ends the reward: {EXPORT_MARKER}")
    # dataclasses and typing look a class's module up by name.
    module = sys.modules["__reward__"] = ModuleType("__reward__")
    vars(module).update(math=math, np=np)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module.reward_fn


class ShapedReward(gymnasium.Wrapper):
    def __init__(self, simulator: Simulator, reward_fn: Any) -> None:
        super().__init__(simulator.env)
        self._simulator, self._reward_fn = simulator, reward_fn

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        self._state: dict[Any, Any] = {}
        # Some environments' `reset` takes no options.
        return self._simulator.reset(seed=seed, **({"options": options} if options else {}))

    def step(self, action: Any) -> Any:
        space = self.action_space
        action = np.array(action, space.dtype).reshape(space.shape or ())
        if isinstance(space, gymnasium.spaces.Discrete):
            action = int(action)
        observation, call = self._simulator.step(action)
        # Copied first, since the reward may change its arguments.
        info = {**self._simulator.own_info, **snapshot(call.info), "task_reward": call.reward}
        result = self._reward_fn(*call, self._state)
        shaped, self._state = unpack(result)
        if len(result) == 3:
            info["reward_components"] = snapshot(result[2])
        return observation, shaped, call.terminated, call.truncated, info


def move_time_limit(env: Any, max_steps: int) -> None:
    """The session replaced the environment's own limit, which might end an episode sooner."""
    env.set_wrapper_attr("_max_episode_steps", max_steps, force=False)


def move_grid_limit(env: Any, max_steps: int) -> None:
    """MiniGrid keeps a limit of its own, and works its reward out from it."""
    env.unwrapped.max_steps = max_steps
    env.unwrapped.fixed_max_steps = True  # Or BabyAI would set it again for each level.
