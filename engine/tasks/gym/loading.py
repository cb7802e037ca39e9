"""Sets a worker up for an environment, builds it, and refuses what isn't one."""

import os
import sys
from typing import Any

import gymnasium

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.gym.blame import runs_environment
from rewardlab.engine.tasks.gym.making import load_file, make_environment
from rewardlab.engine.tasks.spec import TaskSpec


@runs_environment
def load_environment(spec: TaskSpec) -> Any:
    os.environ.update(spec.variables)
    if spec.folder:
        os.chdir(spec.folder)
        sys.argv[:] = [spec.env]  # A file may parse its arguments as it is imported.
    if spec.factory:
        _find_factory(spec)
    env = make_environment(spec.env, spec.arguments, spec.max_steps)
    if not isinstance(env, gymnasium.Env):
        raise UsageError(
            f"{spec.name} gave a {type(env).__name__}. It must give one gymnasium.Env, neither "
            "a vector environment nor one for the older gym."
        )
    if mujoco := sys.modules.get("mujoco"):  # It would write MUJOCO_LOG.TXT in the user's folder.
        mujoco.set_mju_user_warning(lambda message: None)
    return env


def _find_factory(spec: TaskSpec) -> None:
    assert spec.factory
    path, name = spec.factory
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    module = load_file(path)
    if not callable(getattr(module, name, None)):
        defined = vars(module).items()
        own = [key for key, each in defined if getattr(each, "__module__", "") == module.__name__]
        raise UsageError(
            f"{path.name} has no function or class {name!r}. It has: {', '.join(own) or 'none'}."
        )


def stated_limit(env: Any) -> int | None:
    """The time limit that a `TimeLimit` wrapper sets."""
    if env.spec and env.spec.max_episode_steps:
        return int(env.spec.max_episode_steps)
    if env.has_wrapper_attr("_max_episode_steps"):
        return int(env.get_wrapper_attr("_max_episode_steps"))
    return None


def is_grid(env: Any) -> bool:
    """Whether it is a MiniGrid environment with the stock observation."""
    minigrid = sys.modules.get("minigrid.minigrid_env")
    parts = getattr(env.observation_space, "spaces", {})
    return bool(
        minigrid
        and isinstance(env.unwrapped, minigrid.MiniGridEnv)
        and {"image", "direction"} <= set(parts)
        and parts["image"].shape == (7, 7, 3)
    )
