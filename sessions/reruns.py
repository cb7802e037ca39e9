"""Probes on more seeds. They inform a person, and never the strategy."""

import asyncio
import contextlib

from rewardlab.engine.events import SeedsRequested
from rewardlab.engine.inspector import WORKERS
from rewardlab.sessions.caps import OverCap
from rewardlab.sessions.inbox import ProbeSeeds
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.runs import Runs


class Reruns:
    def __init__(self, journal: Journal, runs: Runs, group: asyncio.TaskGroup) -> None:
        self._journal = journal
        self._runs = runs
        self._group = group
        self._going: set[asyncio.Task[None]] = set()
        # They queue here, not for a worker, so that the session's own runs needn't wait for all.
        self._turns = asyncio.Semaphore(WORKERS)
        for revision, seeds in journal.state.seeds_requested.items():
            self._start(revision, seeds)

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
        self._start(revision, seeds)

    def _start(self, revision: int | None, seeds: list[int]) -> None:
        for seed in seeds:
            task = self._group.create_task(self._probe(revision, seed))
            self._going.add(task)
            task.add_done_callback(self._going.discard)

    async def _probe(self, number: int | None, seed: int) -> None:
        state = self._journal.state
        revision = None if number is None else state.revisions[number].revision
        key = f"seed.{'control' if number is None else number}.{seed}"
        async with self._turns:
            with contextlib.suppress(OverCap):
                await self._runs.train(key, "rerun", revision, seed)
