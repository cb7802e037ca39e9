"""Tasks, rewards, training, diagnosis, designers and strategies."""

from collections.abc import Callable
from os import PathLike
from typing import Any


def load_policy(path: str | PathLike[str], seed: int | None = None) -> Callable[[Any], Any]:
    """Return a function from the stock environment's observation to an action.

    It samples actions, as evaluation does. `seed` makes the sampling repeatable.
    """
    # Imported here so that the viewer can use the engine's types without loading torch.
    from rewardlab.engine.training.policy import Policy

    return Policy.load(path, seed)
