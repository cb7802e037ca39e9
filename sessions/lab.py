"""The lab that strategies work in. It numbers their calls, so that each outcome has a key."""

import asyncio
from collections.abc import Coroutine, Iterable, Sequence
from itertools import count
from typing import Any, TypeVar

from rewardlab.engine.designers.interface import RewardRequest, Tried
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.sessions.proposals import Proposals
from rewardlab.sessions.runs import Runs

Outcome = TypeVar("Outcome")


class SessionLab:
    def __init__(
        self,
        spec: SessionSpec,
        task: TaskBrief,
        proposals: Proposals,
        runs: Runs,
        control: asyncio.Task[Training],
    ) -> None:
        self.method = spec.method
        self.first_request = RewardRequest(task=task, feedback=spec.method.feedback, goal=spec.goal)
        self.tried: list[Tried] = []
        self._proposals = proposals
        self._runs = runs
        self._control = control
        self._calls = count()
        self._written = {"0.0": spec.reward}  # The user's own reward answers the first request.

    async def propose(self, requests: Sequence[RewardRequest]) -> list[Revision]:
        return await _together(
            self._proposals.propose(key, request, self._written.get(key))
            for key, request in self._keyed(requests)
        )

    async def probe(self, revisions: Sequence[Revision]) -> list[Training]:
        return await _together(self._probe(*keyed) for keyed in self._keyed(revisions))

    async def control(self) -> Training:
        return await self._control

    async def _probe(self, key: str, revision: Revision) -> Training:
        probe = await self._runs.train(key, "probe", revision)
        self.tried.append(Tried(revision=revision, probe=probe))
        return probe

    def _keyed(self, requests: Sequence[Outcome]) -> list[tuple[str, Outcome]]:
        call = next(self._calls)
        return [(f"{call}.{index}", request) for index, request in enumerate(requests)]


async def _together(work: Iterable[Coroutine[Any, Any, Outcome]]) -> list[Outcome]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(coroutine) for coroutine in work]
    return [task.result() for task in tasks]
