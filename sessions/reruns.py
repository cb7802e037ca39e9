"""Probes on more seeds, or less a module. They inform a person, and never the strategy."""

import asyncio
import contextlib

from rewardlab.engine.events import KnockoutRequested, Purpose, SeedsRequested
from rewardlab.engine.inspector import WORKERS
from rewardlab.engine.pool.assembly import without
from rewardlab.sessions.caps import Meter, OverCap
from rewardlab.sessions.inbox import KnockOut, ProbeSeeds
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.runs import Runs


class Reruns:
    def __init__(
        self, journal: Journal, runs: Runs, meter: Meter, group: asyncio.TaskGroup
    ) -> None:
        self._journal = journal
        self._runs = runs
        self._meter = meter
        self._group = group
        self._going: set[asyncio.Task[None]] = set()
        # They queue here, not for a worker, so that the session's own runs needn't wait for all.
        self._turns = asyncio.Semaphore(journal.state.spec.workers or WORKERS)
        for revision, seeds in journal.state.seeds_requested.items():
            self._start_seeds(revision, seeds)
        for revision, module in journal.state.pool.knockouts_requested:
            self._start_knockout(revision, module)

    @property
    def busy(self) -> bool:
        return bool(self._going)

    def request(self, command: ProbeSeeds) -> None:
        state, revision = self._journal.state, command.revision
        if not state.task or not state.can_rerun(revision):
            return
        # The same seeds for every revision, beginning with the session's own if that is unused.
        own = state.control if revision is None else state.probe_of(revision)
        first = state.spec.seed + bool(own)
        done = {
            *state.seeds_requested.get(revision, []),
            *(run.seed for run in state.reruns.get(revision, [])),
        }
        fresh = [
            seed
            for n in range(len(done) + command.count)
            if (seed := (first + n) % 2**32) not in done
        ]
        seeds = fresh[: command.count]
        self._journal.record(SeedsRequested(revision=revision, seeds=tuple(seeds)))
        self._start_seeds(revision, seeds)

    def knock_out(self, command: KnockOut) -> None:
        state, revision, module = self._journal.state, command.revision, command.module
        is_new = (revision, module) not in state.pool.knockouts_requested
        source = state.revisions[revision].revision.source if state.can_rerun(revision) else ""
        if is_new and without(source, module) and self._meter.admits_knockout():
            self._journal.record(KnockoutRequested(revision=revision, module=module))
            self._start_knockout(revision, module)

    def _start_seeds(self, revision: int | None, seeds: list[int]) -> None:
        for seed in seeds:
            key = f"seed.{'control' if revision is None else revision}.{seed}"
            self._start(key, "rerun", revision, seed)

    def _start_knockout(self, revision: int, module: str) -> None:
        self._start(f"without.{revision}.{module}", "knockout", revision, less=module)

    def _start(
        self,
        key: str,
        purpose: Purpose,
        number: int | None,
        seed: int | None = None,
        less: str = "",
    ) -> None:
        async def probe() -> None:
            revision = None if number is None else self._journal.state.revisions[number].revision
            async with self._turns:
                with contextlib.suppress(OverCap):
                    await self._runs.train(key, purpose, revision, seed, less)

        task = self._group.create_task(probe())
        self._going.add(task)
        task.add_done_callback(self._going.discard)
