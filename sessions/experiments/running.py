"""Runs a plan's cells, but for those that have already ended."""

import shutil
import time
from functools import partial
from pathlib import Path

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.events import ServerChanged
from rewardlab.engine.spec import PresetName, SessionSpec
from rewardlab.engine.tasks.editions import edition
from rewardlab.engine.text import figure
from rewardlab.sessions import trust
from rewardlab.sessions.experiments.folder import claimed, earlier_cells
from rewardlab.sessions.experiments.harvest import result_of
from rewardlab.sessions.experiments.machines import Machines, open_machines
from rewardlab.sessions.experiments.planning import Plan, Planned
from rewardlab.sessions.experiments.records import Cell, Manifest, Result, Run, Tally
from rewardlab.sessions.experiments.scheduling import for_each
from rewardlab.sessions.experiments.watching import Progress
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.log import DamagedSession
from rewardlab.sessions.store import Session, create_session

MOST_SETBACKS = 4
"""In a row, and each for a reason outside the experiment. More would only fail the same way."""


async def run_plan(
    plan: Plan, run: Run, jobs: int | None = None, cluster: str | None = None, shown: bool = True
) -> Tally:
    with claimed(run, plan.manifest) as before:
        bench = _Bench(plan, run, before)
        if waiting := len(bench.open_cells()):
            with Progress(len(plan.cells), shown) as progress:
                async with open_machines(jobs, cluster) as machines:
                    await bench.work(machines, progress)
    finished = bench.count_finished()
    return Tally(finished, len(plan.cells) - finished, len(plan.cells) - waiting)


class _Bench:
    def __init__(self, plan: Plan, run: Run, before: Manifest | None) -> None:
        self.run, self.cells = run, list(plan.cells)
        self._earlier = earlier_cells(run, before, plan) if before else ()
        models = plan.manifest.models or (before.models if before and self._earlier else ())
        self._manifest = plan.manifest.but(models=models)
        self._over: dict[str, bool] = {}
        """Whether it finished, for each session that is known to be over."""
        self._setbacks = 0
        self._settle()

    def _is_over(self, session: str) -> bool:
        if session not in self._over and (found := self.run.result(session)) and not found.passing:
            self._over[session] = found.status == "finished"
        return session in self._over

    def count_finished(self) -> int:
        return sum(self._over.get(each.cell.session or "", False) for each in self.cells)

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

    async def work(self, machines: Machines, progress: Progress) -> None:
        """Twice at most: first the searches and all that needs none, and then the rest."""
        while waiting := self.open_cells():
            await self._run_all(waiting, machines, progress)
            self._settle()

    async def _run_all(self, cells: list[Planned], machines: Machines, progress: Progress) -> None:
        progress.waiting(
            (
                (c.session or c.place, (c.task, c.role, c.condition))
                for c in (e.cell for e in cells)
            ),
            lambda: machines.slots,
        )
        ready = {each.cell.session: each for each in cells if each.cell.session}.values()
        # A cell that waits for a model leaves its core free.
        spare = 2 if any(each.spec.model != "rules" for each in ready) else 1
        run = partial(self._run, machines, progress)
        await for_each(ready, run, lambda: max(machines.slots, 1) * spare)

    async def _run(self, machines: Machines, progress: Progress, planned: Planned) -> None:
        started, session = time.monotonic(), self._session(planned)
        try:
            is_open = session.load(live=False).status() != "finished"
            passing = is_open and await machines.finish(session)
        finally:
            # Also when it is stopped: were the edit undone, a mixed session would be resumed.
            if is_stale := edition(planned.spec.task) != planned.edition:
                shutil.rmtree(session.folder)
        if is_stale:
            raise RewardlabError(
                f"The code of {planned.cell.task} was edited during the run. "
                "The same command runs its cells anew."
            )
        result = result_of(session.load(), passing)
        self.run.save_result(session.id, result)
        self._over[session.id] = result.status == "finished"
        seconds = time.monotonic() - started
        news = _news(planned.cell, result, self._manifest.suite.preset)
        progress.ended(session.id, f"{news} ({seconds:.0f} s)", seconds)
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


def _news(cell: Cell, result: Result, preset: PresetName) -> str:
    if (score := result.score(preset)) is None:
        outcome = f"failed: {result.cause}"
    elif cell.role == "search":
        outcome = "found a reward"
    else:
        outcome = f"success {score:.1%}" if result.has_success else f"return {figure(score)}"
    return f"{cell.task}, {cell.condition}, seed {cell.seed}: {outcome}"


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
