"""The light workers' jobs as typed calls: all that looks at a reward without training on it."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from rewardlab.engine.diagnosis.report import Report, Script, failure_report
from rewardlab.engine.diagnosis.trace import Trace
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.workers.pool import JobResult, WorkerPool

_JOBS = "rewardlab.engine.diagnosis.job"
# Two at least, so that a probe never queues behind the control.
WORKERS = max(2, os.cpu_count() or 1)


class Inspector:
    def __init__(self, pool: WorkerPool) -> None:
        self._pool = pool

    async def describe(self, task: str) -> TaskBrief:
        result = await self._run("describe", task=task)
        if result.failure:
            raise RewardlabError(f"{task} failed to load: {result.failure}")
        return TaskBrief.model_validate(result.value)

    async def validate(self, task: str, source: str) -> tuple[Failure | None, str]:
        """Why the reward can't be used, if it can't, and what it printed."""
        result = await self._run("validate", task=task, source=source)
        return result.failure, result.printed

    async def check(
        self, task: str, source: str, gamma: float, policy: Sequence[Script] = ()
    ) -> Report:
        """Search the task's bank or, where they are given, a trained policy's episodes."""
        played = [script.model_dump() for script in policy]
        result = await self._run(
            "check_reward", task=task, source=source, gamma=gamma, policy=played
        )
        report = (
            failure_report(result.failure)
            if result.failure
            else Report.model_validate(result.value)
        )
        return report.model_copy(update={"printed": result.printed})

    async def trace(self, task: str, source: str, scripts: Sequence[Script]) -> list[Trace]:
        wanted = [script.model_dump() for script in scripts]
        result = await self._run("trace", task=task, source=source, scripts=wanted)
        failed = {"failure": result.failure, "ending": "failed"} if result.failure else {}
        if failed:  # It took its worker down, but the episodes can still be drawn.
            result = await self._run("trace", task=task, source=None, scripts=wanted)
        if result.value is None:
            raise RewardlabError(f"The episodes couldn't be played: {result.failure}")
        traces = map(Trace.model_validate, result.value["traces"])
        return [trace.model_copy(update=failed) for trace in traces]

    async def _run(self, job: str, **payload: Any) -> JobResult:
        return await self._pool.run(f"{_JOBS}:{job}", payload)


@asynccontextmanager
async def open_inspector(*, simulator: bool = True) -> AsyncIterator[Inspector]:
    """Without `simulator` it starts sooner, and a job that plays new episodes starts later."""
    warm_up = "warm_up_simulator" if simulator else "warm_up"
    async with WorkerPool(f"{_JOBS}:{warm_up}", WORKERS) as pool:
        yield Inspector(pool)


def check_once(task: str, source: str, gamma: float) -> Report:
    async def check() -> Report:
        async with open_inspector(simulator=False) as inspector:
            return await inspector.check(task, source, gamma)

    return asyncio.run(check())
