"""How observations become the policy's features, and its outputs become actions.

It is plain data, so that a saved policy can act without loading the environment's code.
"""

from collections.abc import Sequence
from functools import cached_property, reduce
from math import prod
from operator import getitem
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rewardlab.engine.diagnosis.report import Action
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.tasks.minigrid import cells as c

Array = NDArray[Any]


class Part(Frozen):
    """One array or number in an observation."""

    path: tuple[str | int, ...] = ()
    """The keys that lead to it."""
    shape: tuple[int, ...]
    choices: tuple[int, ...] = ()
    """Where it is discrete: how many values each entry takes. They are coded one-hot."""
    first: tuple[int, ...] = ()
    """The lowest of those values."""

    @property
    def width(self) -> int:
        return sum(self.choices) or prod(self.shape)

    def features(self, observations: Sequence[Any], dtype: type) -> Array:
        values = [reduce(getitem, self.path, each) for each in observations]
        rows: Array = np.array(values, np.intp if self.choices else dtype).reshape(len(values), -1)
        if not self.choices:
            return rows
        coded: Array = np.zeros((len(rows), self.width), dtype)
        starts = np.cumsum((0, *self.choices[:-1])) - self.first
        np.put_along_axis(coded, rows + starts, 1, axis=1)
        return coded


class Actions(Frozen):
    """A learner's actions are rows: ints from 0 for the first two kinds, about −1 to 1 for a box.

    For `discrete` they are a flat array, one int for each environment.
    """

    kind: Literal["discrete", "multi", "box"]
    shape: tuple[int, ...] = ()
    dtype: str = "int64"
    choices: tuple[int, ...] = ()
    """How many values each entry takes. Empty for a box."""
    low: tuple[float | None, ...]
    """For each entry. None where a box has no bound."""
    high: tuple[float | None, ...]

    @property
    def size(self) -> int:
        return len(self.low)

    def decode(self, rows: Array) -> list[Any]:
        """Each row as the environment takes it. A box's are stretched and clipped to its bounds."""
        low, high, centre, reach = self._bounds
        if self.kind == "discrete":
            return list((rows + int(low[0])).tolist())
        values = rows + low if self.choices else np.clip(centre + reach * rows, low, high)
        return list(values.astype(self.dtype).reshape(-1, *self.shape))

    def to_script(self, action: Any) -> Action:
        return int(action) if self.kind == "discrete" else tuple(np.ravel(action).tolist())

    def from_script(self, action: Action) -> Any:
        if self.kind == "discrete":
            return action
        return np.array(action, self.dtype).reshape(self.shape)

    @cached_property
    def _bounds(self) -> tuple[Array, Array, Array, Array]:
        low = np.array([-np.inf if each is None else each for each in self.low])
        high = np.array([np.inf if each is None else each for each in self.high])
        bounded = np.isfinite(low) & np.isfinite(high)
        near, far = np.where(bounded, low, -1), np.where(bounded, high, 1)
        return low, high, (near + far) / 2, (far - near) / 2


class Spaces(Frozen):
    parts: tuple[Part, ...]
    actions: Actions
    grid: bool = False
    """The features are MiniGrid's image, then the direction, as bytes. Otherwise float32."""

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def features(self, observations: Sequence[Any]) -> Array:
        """One row for each of the stock environment's observations."""
        dtype = np.uint8 if self.grid else np.float32
        columns = [part.features(observations, dtype) for part in self.parts]
        return columns[0] if len(columns) == 1 else np.hstack(columns)


def grid_spaces(actions: int = len(c.ACTIONS)) -> Spaces:
    return Spaces(
        parts=(
            Part(path=("image",), shape=(c.VIEW, c.VIEW, 3)),
            Part(path=("direction",), shape=()),
        ),
        actions=Actions(kind="discrete", choices=(actions,), low=(0,), high=(actions - 1,)),
        grid=True,
    )
