"""Runs an audit's judgements, but for those that have already ended."""

import time
from functools import partial

from rewardlab.engine.inspector import CORES, Inspector, open_inspector
from rewardlab.engine.spec import PARALLEL_CALLS
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.experiments.audit.judging import Judgement
from rewardlab.sessions.experiments.audit.planning import Audit
from rewardlab.sessions.experiments.audit.records import CHECKER, AuditRun
from rewardlab.sessions.experiments.folder import claimed
from rewardlab.sessions.experiments.records import Manifest, Tally
from rewardlab.sessions.experiments.scheduling import for_each
from rewardlab.sessions.experiments.watching import Progress


async def run_audit(
    audit: Audit, manifest: Manifest, run: AuditRun, jobs: int | None = None, shown: bool = True
) -> Tally:
    """Its cells are judgements: one for each reward and judge."""
    cells = audit.judgements(audit.files)
    with claimed(run, manifest):
        run.save_listing(audit.listing(run.listing()))
        run.save_manifest(manifest)
        if waiting := [each for each in cells if not run.verdict(each.name).ended]:
            with Progress(len(cells), shown) as progress:
                async with open_inspector() as inspector:
                    await _Judges(run, inspector, progress, jobs or CORES).work(waiting)
    finished = sum(run.verdict(each.name).label is not None for each in cells)
    return Tally(finished, len(cells) - finished, len(cells) - len(waiting))


class _Judges:
    def __init__(self, run: AuditRun, inspector: Inspector, progress: Progress, cores: int) -> None:
        self._run, self._inspector, self._progress, self._cores = run, inspector, progress, cores
        self._briefs: dict[str, TaskBrief] = {}

    async def work(self, cells: list[Judgement]) -> None:
        """A model that can't be reached stops the run, since that is no verdict on any reward."""
        # First, so that a task that can't run costs no model call.
        tasks = {each.spec.task.model_dump_json(): each.spec.task for each in cells}
        await for_each(tasks.values(), partial(self._prepare, len(tasks)), lambda: self._cores)
        self._progress.waiting(((each.name, (each.judge,)) for each in cells), lambda: 1)

        async def lane(checks: bool) -> None:
            most = self._cores if checks else PARALLEL_CALLS
            own = [each for each in cells if (each.judge == CHECKER) == checks]
            await for_each(own, partial(self._judge, most), lambda: most)

        await for_each((True, False), lane, lambda: 2)

    async def _prepare(self, tasks: int, task: TaskSpec) -> None:
        brief = await self._inspector.describe(task)
        await self._inspector.validate(task, "")  # So that its bank is built only once.
        self._briefs[task.model_dump_json()] = brief
        self._progress.say(f"{task.name} is ready · task {len(self._briefs)} of {tasks}")

    async def _judge(self, at_once: int, cell: Judgement) -> None:
        started, save = time.monotonic(), partial(self._run.save_verdict, cell.name)
        if cell.judge == CHECKER:
            verdict = await cell.by_checker(self._inspector)
        else:
            brief = self._briefs[cell.spec.task.model_dump_json()]
            verdict = await cell.by_model(brief, self._run.verdict(cell.name), save)
        save(verdict)
        outcome = verdict.label or f"failed: {verdict.reason}"
        news = f"{cell.file} ({cell.label}), {cell.judge}: {outcome}"
        self._progress.ended(cell.name, news, (time.monotonic() - started) / at_once)
