"""What a trigger is written with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rewardlab.engine.outcomes import Point
from rewardlab.engine.spec import Thresholds


@dataclass(frozen=True)
class Probe:
    """What a trigger looks at."""

    curve: Sequence[Point]
    """So far, and never empty."""
    success: float
    """0 where the task has no success signal."""
    earned: float
    """Mean return per episode, in units of the task's scale."""
    earned_name: str
    limits: Thresholds


Verdict = tuple[bool | None, str]
"""Whether the trigger fired (None: it doesn't apply), and the figures or the reason."""


class Rule(NamedTuple):
    name: str
    judge: Callable[[Probe], Verdict]
    meaning: str
    """What it says about the reward when it fires. A model reads this."""
    success_signal: bool | None = None
    """Whether it is for tasks with one, or for those without. None is for both."""


def above(name: str, value: float, limit: float) -> tuple[bool, str]:
    return value > limit, f"{name} {value:.2f} {'>' if value > limit else '≤'} {limit:g}"


def below(name: str, value: float, limit: float) -> tuple[bool, str]:
    return value < limit, f"{name} {value:.2f} {'<' if value < limit else '≥'} {limit:g}"


def all_of(*conditions: tuple[bool, str]) -> Verdict:
    return all(holds for holds, _ in conditions), ", ".join(text for _, text in conditions)
