"""What training needs from a task. Only workers load an implementation."""

import pkgutil
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.catalog import TASKS

if TYPE_CHECKING:
    import gymnasium

Array = NDArray[Any]


class Step(NamedTuple):
    """One step of every environment in a batch."""

    features: Array
    """What the policy sees after the step, one row each."""
    reward: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    success: NDArray[np.bool_]


class Call(NamedTuple):
    """The arguments of `reward_fn`, but for `state`."""

    obs: Any
    action: Any
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class Batch(Protocol):
    """Environments that step together. The caller resets those that have ended."""

    def reset(self, indices: NDArray[np.intp]) -> Array:
        """Start new episodes in these environments, and return their features."""

    def step(self, actions: Array) -> Step: ...

    def reward_inputs(self) -> tuple[Iterable[Any], Iterable[dict[str, Any]]]:
        """`obs` and `info` of the last step, as copies that a reward may keep or change."""

    def milestones(self, index: int) -> Iterable[str]:
        """What this environment's episode has reached."""


class Task(Protocol):
    id: str
    action_count: int

    def describe(self) -> TaskBrief: ...

    def batch(self, size: int, seed: int) -> Batch: ...

    def sample_episodes(self) -> list[list[Call]]:
        """Solutions and random walks, to try a reward on before it is trained with."""

    def stock_environment(self) -> "gymnasium.Env[Any, Any]":
        """The environment as its authors ship it, for evaluation."""

    def features(self, observation: Any) -> Array:
        """What the policy sees of the stock environment's observation."""

    def is_success(self, reward: float, terminated: bool) -> bool:
        """Whether the stock environment's episode, which ended with this step, succeeded."""


def load_task(task_id: str) -> Task:
    entry = TASKS[task_id]
    task: Task = pkgutil.resolve_name(entry.implementation)(entry)
    return task
