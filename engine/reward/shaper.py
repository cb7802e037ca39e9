"""Calls a reward on every environment of a batch, and holds it to the contract.

`export` copies `unpack` with a `_broken` of its own, so the rest that it uses must need only numpy.
"""

import numbers
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

import numpy as np

from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.program import RewardFailed, RewardProgram
from rewardlab.engine.tasks.interface import Array

# Far past any useful reward, and small enough that the learner's float32 squares stay finite.
MAX_REWARD = 1e9
MOST_COMPONENTS = 100
MOST_NAME_CHARS = 60
_FLOATS = {float, np.float64, np.float32}


class Shaper:
    def __init__(self, program: RewardProgram, environments: int) -> None:
        self._functions = [program.instantiate() for _ in range(environments)]
        self._states: list[dict[Any, Any]] = [{} for _ in range(environments)]
        self._totals: list[dict[Any, Any]] = [{} for _ in range(environments)]

    def reset(self, index: int) -> None:
        self._states[index], self._totals[index] = {}, {}

    def components(self, index: int) -> dict[str, float]:
        """What each has paid in that environment's episode. Only finite numbers count."""
        paid = {}
        for name, total in islice(self._totals[index].items(), MOST_COMPONENTS):
            if isinstance(total, np.ndarray | np.generic) and total.size == 1:
                total = total.item()
            if isinstance(total, float) and abs(total) < 1e100:
                paid[str(name)[:MOST_NAME_CHARS].encode(errors="replace").decode()] = total
        return paid

    def pay(self, calls: Iterable[Any]) -> Array:
        results = [
            function(obs, action, reward, terminated, truncated, info, state)
            for function, (obs, action, reward, terminated, truncated, info), state in zip(
                self._functions, calls, self._states, strict=True
            )
        ]
        if usual := _usual_columns(results):
            rewards, states, *parts = usual
        else:
            rewards, states = zip(*map(unpack, results), strict=True)
            parts = [[result[2] if len(result) == 3 else {} for result in results]]
        self._states = list(states)
        if parts:
            self._add_up(*parts)
        return np.asarray(rewards)

    def _add_up(self, parts: Iterable[dict[Any, Any]]) -> None:
        for totals, components in zip(self._totals, parts, strict=True):
            for name, paid in components.items():
                try:  # noqa: SIM105 (`suppress` costs half a microsecond.)
                    totals[name] = totals.get(name, 0.0) + paid
                except (TypeError, ValueError, OverflowError):
                    pass


def _usual_columns(results: list[Any]) -> list[Any] | None:
    """Rewards, states and any components, where one look at the batch shows that all are plain."""
    if set(map(type, results)) != {tuple} or set(map(len, results)) not in ({2}, {3}):
        return None
    rewards, *dicts = zip(*results, strict=False)
    if not set(map(type, rewards)) <= _FLOATS or set(map(type, chain(*dicts))) != {dict}:
        return None
    paid = np.array(rewards, float)
    return [paid, *dicts] if abs(paid).max() <= MAX_REWARD else None


def unpack(result: Any) -> tuple[float, dict[Any, Any]]:
    """The reward and the state from what `reward_fn` returned."""
    if type(result) is tuple and 2 <= len(result) <= 3:  # The usual cases, without slow tests.
        reward = result[0]
        usual = type(reward) is float and -MAX_REWARD <= reward <= MAX_REWARD
        if usual and type(result[1]) is type(result[-1]) is dict:
            return result[:2]
    if not isinstance(result, (tuple, list)) or len(result) not in (2, 3):
        raise _broken("invalid", f"{_describe(result)}, not (shaped_reward, state)")
    reward, state, *components = result
    if isinstance(reward, np.ndarray) and reward.size == 1:
        reward = reward.item()
    if not isinstance(reward, (float, int, np.bool_, numbers.Real)):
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
