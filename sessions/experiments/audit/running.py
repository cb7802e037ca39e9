"""Runs an audit's judgements, but for those that have already ended."""

import asyncio
import time
from collections.abc import Coroutine, Iterable
from datetime import timedelta
from functools import partial
from typing import Any

from rewardlab.engine.errors import UsageError
from rewardlab.engine.inspector import CORES, open_inspector
from rewardlab.engine.spec import PARALLEL_CALLS
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions import locks
from rewardlab.sessions.blocking import Outcome, wait_for
from rewardlab.sessions.experiments.audit.judging import Judgement
from rewardlab.sessions.experiments.audit.planning import Audit
from rewardlab.sessions.experiments.audit.records import (
    CHECKER,
    AuditRun,
    Verdict,
)
from rewardlab.sessions.experiments.planning import Choices, Plan
from rewardlab.sessions.experiments.running import Tally, earlier_cells
from rewardlab.sessions.progress import Bars


def run_audit(
    planned: Plan, choices: Choices, run: AuditRun, jobs: int | None, shown: bool
) -> Tally:
    """Its cells are judgements: one for each reward and judge."""
    audit = Audit(planned, choices)
    cells = audit.judgements(audit.files)
    run.folder.mkdir(parents=True, exist_ok=True)
    if not (lock := locks.take(run.folder / "lock")):
        raise UsageError(f"Another rewardlab bench is writing to {run.folder}.")
    with lock:
        earlier_cells(run, planned)  # It refuses a folder that holds another run.
        run.save_listing(audit.listing(run.listing()))
        run.save_manifest(planned.manifest)
        if waiting := [each for each in cells if not run.verdict(each.name).ended]:
            with _AuditProgress(len(cells), len(waiting), shown) as watcher:
                wait_for(_judge(waiting, run, watcher, jobs))
    finished = sum(run.verdict(each.name).label is not None for each in cells)
    return Tally(finished, len(cells) - finished, len(cells) - len(waiting))


class _AuditProgress(Bars):
    def __init__(self, cells: int, waiting: int, shown: bool) -> None:
        super().__init__(shown)
        self._cells, self._waiting, self._left = cells, waiting, waiting
        self._prepared, self._began = 0, time.monotonic()
        self._bar = self._progress.add_task("Cells", total=cells, figures="starting")

    def prepared(self, task: TaskSpec, tasks: int) -> None:
        self._prepared += 1
        self._began = time.monotonic()  # Building banks says nothing of how long the rest takes.
        self.say(f"{task.name} is ready · task {self._prepared} of {tasks}")

    def ended(self, cell: Judgement, verdict: Verdict) -> None:
        self._left -= 1
        done = self._cells - self._left
        figures = f"{done:,} of {self._cells:,}"
        if self._left:
            each = (time.monotonic() - self._began) / (self._waiting - self._left)
            figures += f", about {timedelta(seconds=round(each * self._left))} left"
        self._progress.update(self._bar, completed=done, figures=figures)
        outcome = verdict.label or f"failed: {verdict.reason}"
        self.say(f"{cell.file} ({cell.label}), {cell.judge}: {outcome} · {figures}")


async def _judge(
    cells: list[Judgement], run: AuditRun, watcher: _AuditProgress, jobs: int | None
) -> None:
    """A model that can't be reached stops the run, since that is no verdict on any reward."""
    cores, lines = asyncio.Semaphore(jobs or CORES), asyncio.Semaphore(PARALLEL_CALLS)
    tasks = {each.spec.task.model_dump_json(): each.spec.task for each in cells}
    async with open_inspector() as inspector:

        async def describe(task: TaskSpec) -> TaskBrief:
            async with cores:
                brief = await inspector.describe(task)
                await inspector.validate(task, "")  # So that its bank is built only once.
            watcher.prepared(task, len(tasks))
            return brief

        async def judge(cell: Judgement) -> None:
            save = partial(run.save_verdict, cell.name)
            if cell.judge == CHECKER:
                async with cores:
                    verdict = await cell.by_checker(inspector)
            else:
                async with lines:
                    brief = briefs[cell.spec.task.model_dump_json()]
                    verdict = await cell.by_model(brief, run.verdict(cell.name), save)
            save(verdict)
            watcher.ended(cell, verdict)

        # First, so that a task that can't run costs no model call.
        briefs = dict(zip(tasks, await _together(map(describe, tasks.values())), strict=True))
        await _together(map(judge, cells))


async def _together(work: Iterable[Coroutine[Any, Any, Outcome]]) -> list[Outcome]:
    """As `gather`, but the first failure ends the rest."""
    going = list(map(asyncio.create_task, work))
    try:
        return await asyncio.gather(*going)
    finally:
        for each in going:
            each.cancel()
        await asyncio.gather(*going, return_exceptions=True)
