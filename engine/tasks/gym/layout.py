"""Reads Gymnasium's spaces, and refuses those that the learner can't use."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.spaces import Actions, Part, Spaces

MAX_FEATURES = 10_000
MAX_ACTIONS = 1_000
_SMALLEST_PICTURE = 32 * 32


def read_spaces(env: Any) -> Spaces:
    layout = Spaces(
        parts=tuple(_parts(env.observation_space, ())), actions=_actions(env.action_space)
    )
    if not 0 < layout.width <= MAX_FEATURES:
        raise UsageError(
            f"The observation makes {layout.width:,} inputs, and the limit is {MAX_FEATURES:,}. "
            "Wrap the environment so that it observes fewer numbers."
        )
    if max(layout.actions.size, sum(layout.actions.choices)) > MAX_ACTIONS:
        raise UsageError(f"The action space is over the limit of {MAX_ACTIONS:,} outputs.")
    return layout


def _parts(space: Any, path: tuple[str | int, ...]) -> Iterator[Part]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        named = space.items() if isinstance(space, spaces.Dict) else enumerate(space)
        for key, inner in named:
            yield from _parts(inner, (*path, key))
    elif isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        choices, first = _choices(space)
        yield Part(path=path, shape=space.shape or (), choices=choices, first=first)
    elif isinstance(space, spaces.Box) and _is_picture(space):
        raise UsageError(
            f"{expression_for(path)} is a picture of shape {space.shape}, and rewardlab's learner "
            "takes no pixels. Write a factory that wraps the environment to observe its state as "
            "numbers, and pass it as file.py:factory."
        )
    elif isinstance(space, spaces.Box | spaces.MultiBinary):
        yield Part(path=path, shape=space.shape)
    else:
        raise UsageError(
            f"{expression_for(path)} is a {type(space).__name__} space. Observations can be Box, "
            "Discrete, MultiDiscrete and MultiBinary, or a Dict or Tuple of those. Leave it out "
            "with gymnasium.wrappers.FilterObservation."
        )


def expression_for(path: tuple[str | int, ...]) -> str:
    return "obs" + "".join(f'["{key}"]' if isinstance(key, str) else f"[{key}]" for key in path)


def _is_picture(space: spaces.Box) -> bool:
    sides = sorted(space.shape)
    looks_like_one = len(sides) >= 3 or (len(sides) == 2 and space.dtype == np.uint8)
    return looks_like_one and sides[-1] * sides[-2] >= _SMALLEST_PICTURE


def _choices(space: Any) -> tuple[tuple[int, ...], tuple[int, ...]]:
    counts = space.n if isinstance(space, spaces.Discrete) else space.nvec
    return tuple(np.ravel(counts).tolist()), tuple(np.ravel(space.start).tolist())


def _actions(space: Any) -> Actions:
    layout: dict[str, Any] = {"shape": space.shape, "dtype": str(space.dtype)}
    if isinstance(space, spaces.MultiBinary):
        space = spaces.MultiDiscrete(np.full(space.shape, 2))
    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        choices, low = _choices(space)
        high = tuple(first + count - 1 for first, count in zip(low, choices, strict=True))
        layout["kind"] = "discrete" if isinstance(space, spaces.Discrete) else "multi"
        return Actions(choices=choices, low=low, high=high, **layout)
    if isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.floating):
        return Actions(kind="box", low=_bounds(space.low), high=_bounds(space.high), **layout)
    raise UsageError(
        f"The action space is {space}. Actions can be Discrete, MultiDiscrete, MultiBinary or a "
        "Box of floats. Map one of those to it with gymnasium.wrappers.TransformAction."
    )


def _bounds(values: Any) -> tuple[float | None, ...]:
    # Some environments write "no bound" as the largest float32.
    return tuple(each if abs(each) < 1e30 else None for each in values.ravel().tolist())
