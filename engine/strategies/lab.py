"""What a strategy can ask for.

Calls take lists and answer in request order. A strategy must read no clock and keep no state
outside itself: to resume a session it is run again, and the recorded outcomes are handed back.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from rewardlab.engine.designers.interface import RewardRequest, Tried
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.spec import Method


class Lab(Protocol):
    method: Method
    first_request: RewardRequest

    async def propose(self, requests: Sequence[RewardRequest]) -> list[Revision]:
        """A validated and accepted revision for each request, or its last failed attempt."""

    async def probe(self, revisions: Sequence[Revision]) -> list[Training]: ...

    async def control(self) -> Training:
        """The same learner and budget as a probe, on the task's own reward."""


Strategy = Callable[[Lab], Awaitable[list[Revision]]]
"""Returns its candidates for full training, the winner first."""


def best_first(history: Sequence[Tried]) -> list[Tried]:
    """By success, then the task's return, then age. A failed probe has no score, so no place."""
    scored = [
        (-(last.success_rate or 0), -last.task_return, age)
        for age, tried in enumerate(history)
        if (last := tried.probe.last) and not tried.probe.failure
    ]
    return [history[age] for _, _, age in sorted(scored)]
