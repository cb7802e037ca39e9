"""Steps an environment, and gives the arguments that `reward_fn` is called with."""

import copy
import math
from typing import Any, NamedTuple

import numpy as np

_UNCHANGING = (float, int, bool, str, type(None), np.generic)


class Call(NamedTuple):
    """The arguments of `reward_fn`, but for `state`. They are copies, which it may change."""

    obs: Any
    action: Any
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class Simulator:
    """For an environment that keeps its own `info`. Each family overrides `_describe`."""

    def __init__(
        self,
        env: Any,
        max_steps: int,
        expressions: dict[str, str],
        reward: str | None = None,
        hide: tuple[str, ...] = (),
    ) -> None:
        """`expressions` are extra fields. Each can use those before it, and `reward` all."""
        self.env = env
        self.max_steps = max_steps
        self._core = env.unwrapped
        self._expressions = [
            (name, compile(text.strip(), f"<{name}>", "eval")) for name, text in expressions.items()
        ]
        # Converted within the expression, which so gets the blame for a value that is no number.
        self._reward = reward and compile(f"float(({reward.strip()}\n))", "<task.reward>", "eval")
        self._hide = hide

    def reset(self, **settings: Any) -> tuple[Any, dict[str, Any]]:
        self._steps, self._return = 0, 0.0
        observation, info = self.env.reset(**settings)
        self._begin(observation)
        return observation, info

    def step(self, action: Any) -> tuple[Any, Call]:
        """The environment's own observation, and the reward's arguments."""
        taken = snapshot(action)
        observation, reward, terminated, truncated, self.own_info = self._advance(action)
        reward, terminated = as_number(reward), bool(terminated)
        self._steps += 1
        self._return += reward
        obs, info = self._describe(observation, taken, reward, terminated, self.own_info)
        info["step_count"], info["max_steps"] = self._steps, self.max_steps
        truncated = bool(truncated) or self._steps >= self.max_steps
        call = Call(obs, taken, reward, terminated, truncated, info)
        if self._expressions or self._reward:
            scope = call._asdict()
            scope.update(env=self._core, episode_return=self._return, math=math, np=np)
            for name, code in self._expressions:
                value = eval(code, scope)
                info[name] = bool(value) if name == "is_success" else snapshot(value)
            if self._reward:
                call = call._replace(reward=eval(self._reward, scope))
        for name in self._hide:
            info.pop(name, None)
        return observation, call

    def _begin(self, observation: Any) -> None:
        pass

    def _advance(self, action: Any) -> Any:
        return self.env.step(action)

    def _describe(
        self, observation: Any, action: Any, reward: float, terminated: bool, info: dict[str, Any]
    ) -> tuple[Any, dict[str, Any]]:
        """`obs` and `info`, as the reward gets them."""
        own = snapshot(info)
        for name in ("step_count", "max_steps"):  # Ours are about to take these names.
            if name in own:
                own[f"own_{name}"] = own[name]
        return snapshot(observation), own


def as_number(value: Any) -> float:
    """Some environments pay an array that holds one number."""
    return float(value.item() if isinstance(value, np.ndarray) else value)


def snapshot(value: Any) -> Any:
    """`copy.deepcopy`, but several times as fast on what environments usually return."""
    if isinstance(value, _UNCHANGING):
        return value
    if type(value) is np.ndarray:
        return value.copy()
    if isinstance(value, dict):
        return {key: snapshot(item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(map(snapshot, value))
    try:
        return copy.deepcopy(value)
    except (TypeError, ValueError, copy.Error):  # A handle to a simulator, say.
        return f"<an uncopyable {type(value).__name__}>"
