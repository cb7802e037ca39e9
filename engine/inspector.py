"""The light workers' jobs as typed calls: all that looks at a reward without training on it."""

import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from rewardlab.engine.diagnosis.report import Report, Script, failure_report
from rewardlab.engine.diagnosis.trace import Trace
from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.catalog import family_of, runs_on_kernel
from rewardlab.engine.tasks.spec import Family, TaskSpec
from rewardlab.engine.workers.pool import JobResult, WorkerPool

_JOBS = "rewardlab.engine.diagnosis.job"
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
# Two at least, so that a probe never queues behind the control.
WORKERS = max(2, CORES)


class Inspector:
    def __init__(self, pool: WorkerPool) -> None:
        self._pool = pool

    async def describe(self, task: TaskSpec) -> TaskBrief:
        """An environment that isn't on the kernel is tried out first, inside the sandbox."""
        job = f"{_JOBS}:describe" if runs_on_kernel(task) else "rewardlab.engine.tasks.job:try_task"
        result = await self._pool.run(job, {"task": task.model_dump()})
        if result.failure:  # No reward ran, whatever the worker took it for.
            cause = result.failure.message.replace("the reward", "it")
            raise UsageError(f"The environment failed when it was tried out: {cause}.")
        brief = TaskBrief.model_validate(result.value)
        return brief.but(goal=task.goal or brief.goal, context=task.context or brief.context)

    async def family(self, task: TaskSpec) -> Family:
        known = family_of(task) or ((await self._run("known_family", task)).value or {}).get(
            "family"
        )
        return known or (await self.describe(task)).family

    async def validate(self, task: TaskSpec, source: str) -> tuple[Failure | None, str]:
        """Why the reward can't be used, if it can't, and what it printed."""
        result = await self._run("validate", task, source=source)
        return result.failure, result.printed

    async def check(
        self, task: TaskSpec, source: str, gamma: float, policy: Sequence[Script] = ()
    ) -> Report:
        """Search the task's bank or, where they are given, a trained policy's episodes."""
        played = [script.model_dump() for script in policy]
        result = await self._run("check_reward", task, source=source, gamma=gamma, policy=played)
        report = (
            failure_report(result.failure)
            if result.failure
            else Report.model_validate(result.value)
        )
        return report.but(printed=result.printed)

    async def trace(self, task: TaskSpec, source: str, scripts: Sequence[Script]) -> list[Trace]:
        wanted = [script.model_dump() for script in scripts]
        result = await self._run("trace", task, source=source, scripts=wanted)
        failed = {"failure": result.failure, "ending": "failed"} if result.failure else {}
        if failed:  # It took its worker down, but the episodes can still be drawn.
            result = await self._run("trace", task, source=None, scripts=wanted)
        if result.value is None:
            raise RewardlabError(f"The episodes couldn't be played: {result.failure}")
        traces = map(Trace.model_validate, result.value["traces"])
        return [trace.but(**failed) for trace in traces]

    async def _run(self, job: str, task: TaskSpec, **payload: Any) -> JobResult:
        return await self._pool.run(f"{_JOBS}:{job}", {"task": task.model_dump(), **payload})


@asynccontextmanager
async def open_inspector(*, simulator: bool = True) -> AsyncIterator[Inspector]:
    """Without `simulator` it starts sooner, and a job that plays new episodes starts later."""
    warm_up = "warm_up_simulator" if simulator else "warm_up"
    async with WorkerPool(f"{_JOBS}:{warm_up}", WORKERS) as pool:
        yield Inspector(pool)
