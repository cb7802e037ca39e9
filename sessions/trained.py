"""The figures of a run that was evaluated, as JSON and the Python API give them."""

from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Trained:
    success_rate: float | None
    """From evaluation, as are the next two. None where the task has no success signal."""
    any_step_success_rate: float | None
    mean_return: float
    train_success_rate: float | None
    train_return: float
    steps: int
    episodes: int
    train_seconds: float
    policy: str
    """The saved policy's path."""
