"""What `bench` does."""

import asyncio
from collections import Counter
from pathlib import Path

from rewardlab.engine.errors import UsageError
from rewardlab.engine.inspector import open_inspector
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.experiments.audit.planning import Audit
from rewardlab.sessions.experiments.audit.records import CHECKER, AuditRun
from rewardlab.sessions.experiments.costs import TIME_LIMITS, Cost, by_condition
from rewardlab.sessions.experiments.planning import Choices, Planned, plan
from rewardlab.sessions.experiments.records import Run, Tally


def bench(
    suite: str,
    choices: Choices,
    out: Path,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> Tally:
    # Here, since a dry run has no use for the runner.
    from rewardlab.sessions.experiments.audit.running import run_audit
    from rewardlab.sessions.experiments.running import run_plan

    planned = plan(suite, choices)
    if not planned.manifest.suite.labels:
        return wait_for(run_plan(planned, Run(out.absolute()), jobs, cluster, progress))
    if cluster:
        raise UsageError("An audit trains nothing, so it runs here. Leave out --cluster.")
    audit, run = Audit(planned, choices), AuditRun(out.absolute())
    return wait_for(run_audit(audit, planned.manifest, run, jobs, progress))


def dry_run(suite: str, choices: Choices) -> dict[str, Cost]:
    planned = plan(suite, choices)
    if planned.manifest.suite.labels:
        audit = Audit(planned, choices)
        counts = Counter(each.judge for each in audit.judgements(audit.files))
        return {judge: Cost(n, 0, n * (judge != CHECKER)) for judge, n in counts.items()}
    return by_condition(planned.cells, wait_for(_time_limits(planned.cells)))


async def _time_limits(cells: list[Planned]) -> dict[str, int]:
    """Only a budget in episodes needs its task's."""
    tasks = {
        each.cell.task: each.spec.task
        for each in cells
        if "episodes" in (each.spec.method.full.unit, each.spec.method.probe.unit)
    }
    limits = {
        name: TIME_LIMITS[task.env]
        for name, task in tasks.items()
        if task.env in TIME_LIMITS and not (task.max_steps or task.arguments)
    }
    if others := [name for name in tasks if name not in limits]:
        async with open_inspector(simulator=False) as inspector:
            briefs = await asyncio.gather(*(inspector.describe(tasks[name]) for name in others))
        limits |= {name: brief.max_steps for name, brief in zip(others, briefs, strict=True)}
    return limits
