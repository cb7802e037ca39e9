"""Calls a reward on every environment of a batch, and holds it to the contract."""

import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.program import RewardFailed, RewardProgram
from rewardlab.engine.tasks.interface import Array, Step

# Far past any useful reward, and small enough that the learner's float32 squares stay finite.
MAX_REWARD = 1e9


class Shaper:
    def __init__(self, program: RewardProgram, environments: int) -> None:
        self._functions = [program.instantiate() for _ in range(environments)]
        self._states: list[dict[Any, Any]] = [{} for _ in range(environments)]

    def reset(self, index: int) -> None:
        self._states[index] = {}

    def pay(
        self,
        observations: Iterable[Any],
        infos: Iterable[dict[str, Any]],
        actions: Array,
        step: Step,
    ) -> Array:
        columns = (actions, step.reward, step.terminated, step.truncated)
        results = [
            function(obs, action, reward, terminated, truncated, info, state)
            for function, obs, info, state, action, reward, terminated, truncated in zip(
                self._functions,
                observations,
                infos,
                self._states,
                *(column.tolist() for column in columns),
                strict=True,
            )
        ]
        rewards, self._states = _unpack_plain(results) or _unpack_each(results)
        return rewards


def _unpack_plain(results: list[Any]) -> tuple[Array, list[dict[Any, Any]]] | None:
    """The usual case, checked in bulk: a float within bounds and a dict from every call."""
    if set(map(type, results)) != {tuple} or set(map(len, results)) != {2}:
        return None
    rewards, states = zip(*results, strict=True)
    if set(map(type, states)) != {dict} or not set(map(type, rewards)) <= {float, int, np.float64}:
        return None
    paid = np.array(rewards)
    return (paid.astype(float), list(states)) if abs(paid).max() <= MAX_REWARD else None


def _unpack_each(results: list[Any]) -> tuple[Array, list[dict[Any, Any]]]:
    rewards, states = zip(*map(unpack, results), strict=True)
    return np.array(rewards), list(states)


def unpack(result: Any) -> tuple[float, dict[Any, Any]]:
    """The reward and the state from what `reward_fn` returned."""
    if type(result) is tuple and 2 <= len(result) <= 3:  # The usual case, without the slow tests.
        reward, state, last = result[0], result[1], result[-1]
        usual = isinstance(reward, float) and type(state) is type(last) is dict
        if usual and -MAX_REWARD <= reward <= MAX_REWARD:
            return float(reward), state
    if not isinstance(result, tuple | list) or len(result) not in (2, 3):
        raise _broken("invalid", f"{_describe(result)}, not (shaped_reward, state)")
    reward, state, *components = result
    if isinstance(reward, np.ndarray) and reward.size == 1:
        reward = reward.item()
    if not isinstance(reward, numbers.Real | np.bool_):
        raise _broken("invalid", f"{_describe(reward)} as the reward, not a number")
    if not isinstance(state, dict):
        raise _broken("invalid", f"{_describe(state)} as the state, not a dict")
    if components and not isinstance(components[0], dict):
        raise _broken("invalid", f"{_describe(components[0])} as the components, not a dict")
    try:
        paid = float(reward)
    except OverflowError:
        paid = np.inf
    if not abs(paid) <= MAX_REWARD:
        raise _broken("crash", f"{paid:g}; a reward must be a finite number within ±{MAX_REWARD:g}")
    return paid, state


def _describe(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    return "None" if value is None else f"a {type(value).__name__}"


def _broken(kind: Any, what: str) -> RewardFailed:
    return RewardFailed(Failure(kind=kind, message=f"reward_fn returned {what}"))
