"""Runs a plan's cells, but for those that have already ended."""

import asyncio
import shutil
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple, Protocol

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.events import ServerChanged
from rewardlab.engine.spec import SessionSpec
from rewardlab.sessions import locks, trust
from rewardlab.sessions.experiments.harvest import result_of
from rewardlab.sessions.experiments.machines import Machines, open_machines
from rewardlab.sessions.experiments.planning import Choices, Plan, Planned, plan
from rewardlab.sessions.experiments.records import Cell, Result, Run
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.log import DamagedSession
from rewardlab.sessions.store import Session, create_session

MOST_SETBACKS = 4
"""In a row, and each for a reason outside the experiment. More would only fail the same way."""
LOOK_SECONDS = 1.0


class Watcher(Protocol):
    def waiting(self, cells: list[Planned], machines: Machines) -> None: ...

    def ended(self, planned: Planned, result: Result, seconds: float) -> None: ...


class Tally(NamedTuple):
    finished: int
    failed: int
    reused: int
    """Of those, the cells that had ended before this run."""


async def run_plan(
    plan: Plan, folder: Path, watcher: Watcher, jobs: int | None = None, cluster: str | None = None
) -> Tally:
    folder.mkdir(parents=True, exist_ok=True)
    if not (lock := locks.take(folder / "lock")):
        raise UsageError(f"Another rewardlab bench is writing to {folder}.")
    with lock:
        bench = _Bench(plan, Run(folder), watcher)
        reused = len(plan.cells) - len(bench.open_cells())
        if bench.open_cells():
            async with open_machines(jobs, cluster) as machines:
                await bench.work(machines)
    results = [bench.run.outcome(each.cell) for each in bench.cells]
    finished = sum(result is not None and result.status == "finished" for result in results)
    return Tally(finished, len(results) - finished, reused)


def earlier_cells(run: Run, now_planned: Plan) -> tuple[Cell, ...]:
    """Those of the folder's earlier runs that the suite, as it is now, would plan again."""
    if not (run.folder / "run.json").exists():
        return ()
    before, manifest = run.manifest(), now_planned.manifest
    was, now = (
        {"suite": m.name, "--preset": m.suite.preset, "--set": m.set, "rewardlab": m.version}
        for m in (before, manifest)
    )
    if before.models and manifest.models:
        was["--model"], now["--model"] = before.models, manifest.models
    for name in was:
        if was[name] != now[name]:
            raise UsageError(
                f"{run.folder} holds a run with {name} {was[name]}. Use another --out."
            )
    tasks = {cell.task for cell in before.cells} & {*manifest.suite.tasks}
    labels = {name for c in before.cells for name in (c.condition, c.condition.split(" (")[0])}
    conditions = sorted(labels & manifest.suite.conditions.keys())
    models = manifest.models or before.models
    if not (tasks and conditions):
        return ()
    wider = Choices(
        sorted(tasks), conditions, None, models, None, manifest.suite.preset, manifest.set
    )
    current = set()
    for each in plan(str(now_planned.path), wider).cells:
        found = [result for name in each.searches if (result := run.result(name))]
        is_settled = each.searches and len(found) == len(each.searches)
        current.add((each.settled(found) if is_settled else each).cell)
    return tuple(cell for cell in before.cells if cell in current)


class _Bench:
    def __init__(self, plan: Plan, run: Run, watcher: Watcher) -> None:
        self.run, self.cells, self._watcher = run, list(plan.cells), watcher
        self._earlier = earlier_cells(run, plan)
        models = plan.manifest.models or (run.manifest().models if self._earlier else ())
        self._manifest = plan.manifest.but(models=models)
        self._tried: set[str] = set()
        self._setbacks = 0
        self._settle()

    def _is_over(self, session: str) -> bool:
        result = self.run.result(session)
        return result is not None and (not result.passing or session in self._tried)

    def open_cells(self) -> list[Planned]:
        return [
            each
            for each in self.cells
            if each.searches or (each.cell.session and not self._is_over(each.cell.session))
        ]

    def _settle(self) -> None:
        """Give each cell whose searches are over its reward."""
        for place, each in enumerate(self.cells):
            if each.searches and all(map(self._is_over, each.searches)):
                found = [result for name in each.searches if (result := self.run.result(name))]
                self.cells[place] = each.settled(found)
        cells = {cell.place: cell for cell in (*self._earlier, *(e.cell for e in self.cells))}
        self.run.save_manifest(self._manifest.but(cells=tuple(cells.values())))

    async def work(self, machines: Machines) -> None:
        """Twice at most: first the searches and all that needs none, and then the rest."""
        while waiting := self.open_cells():
            self._watcher.waiting(waiting, machines)
            ready = deque({e.cell.session: e for e in waiting if e.cell.session}.values())
            # A cell that waits for a model leaves its core free.
            spare = 2 if any(each.spec.model != "rules" for each in ready) else 1
            going: set[asyncio.Task[None]] = set()
            try:
                while ready or going:
                    while ready and len(going) < max(machines.slots, 1) * spare:
                        going.add(asyncio.create_task(self._run(ready.popleft(), machines)))
                    done, going = await asyncio.wait(
                        going, timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                    )
                    await asyncio.gather(*done)
            finally:
                for task in going:
                    task.cancel()
                await asyncio.gather(*going, return_exceptions=True)
            self._settle()

    async def _run(self, planned: Planned, machines: Machines) -> None:
        started, session = time.monotonic(), self._session(planned)
        passing = session.load(live=False).status() != "finished" and await machines.finish(session)
        result = result_of(session.load(), passing)
        self.run.save_result(session.id, result)
        self._tried.add(session.id)
        self._watcher.ended(planned, result, time.monotonic() - started)
        self._setbacks = (self._setbacks + 1) * passing
        if self._setbacks >= MOST_SETBACKS:
            raise RewardlabError(
                f"{MOST_SETBACKS} cells in a row failed. The last: {result.cause}\n"
                "Once that is mended, the same command goes on from here."
            )

    def _session(self, planned: Planned) -> Session:
        """One that was cut short goes on, if it is what the plan says and nothing else."""
        assert planned.cell.session
        session = Session(self.run.sessions / planned.cell.session)
        if session.folder.exists():
            if _take_over(session, planned.spec):
                return session
            shutil.rmtree(session.folder)
        return create_session(planned.spec, folder=session.folder)


def _take_over(session: Session, spec: SessionSpec) -> bool:
    try:
        found = session.load(live=False).spec
    except DamagedSession:
        return False
    if found.but(base_url=spec.base_url) != spec or any(
        map(Path.is_symlink, session.folder.rglob("*"))
    ):
        return False
    if found.base_url != spec.base_url:
        with session.lock():
            Journal(session).record(ServerChanged(base_url=spec.base_url))
    trust.trust(session.id, spec)
    return True
