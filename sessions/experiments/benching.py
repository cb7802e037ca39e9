"""What `bench` does."""

import asyncio
from pathlib import Path

from rewardlab.engine.inspector import open_inspector
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.experiments.costs import Cost, by_condition
from rewardlab.sessions.experiments.planning import Choices, Planned, plan
from rewardlab.sessions.experiments.running import Tally, run_plan
from rewardlab.sessions.experiments.watching import Progress


def bench(
    suite: str,
    choices: Choices,
    out: Path,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> Tally:
    planned = plan(suite, choices)
    with Progress(len(planned.cells), planned.manifest.suite.preset, progress) as watcher:
        return wait_for(run_plan(planned, out.absolute(), watcher, jobs, cluster))


def dry_run(suite: str, choices: Choices) -> dict[str, Cost]:
    cells = plan(suite, choices).cells
    return by_condition(cells, wait_for(_time_limits(cells)))


async def _time_limits(cells: list[Planned]) -> dict[str, int]:
    """Only a budget in episodes needs its task's."""
    tasks = {
        each.cell.task: each.spec.task
        for each in cells
        if "episodes" in (each.spec.method.full.unit, each.spec.method.probe.unit)
    }
    if not tasks:
        return {}
    async with open_inspector(simulator=False) as inspector:
        briefs = await asyncio.gather(*map(inspector.describe, tasks.values()))
    return {name: brief.max_steps for name, brief in zip(tasks, briefs, strict=True)}
