"""A session's training runs: the control, the probes and the full training."""

import asyncio
from collections import defaultdict
from pathlib import Path

from rewardlab.engine.events import (
    PointReached,
    Purpose,
    TrainingFinished,
    TrainingReused,
    TrainingStarted,
)
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.pool.assembly import without
from rewardlab.engine.reward.static import EMPTY_REWARD
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import Workshop
from rewardlab.sessions.caps import Meter
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.state import Run

Identity = tuple[str | None, int, bool]
"""Its source, its seed, and whether it is a full training. Two that match end the same."""


class Runs:
    def __init__(self, journal: Journal, workshop: Workshop, checks: Checks, meter: Meter) -> None:
        self._journal = journal
        self._state = journal.state
        self._workshop = workshop
        self._checks = checks
        self._meter = meter
        self._stops: dict[str, asyncio.Event] = {}
        self._turns: dict[Identity, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._ended: dict[Identity, Run] = {}
        for run in self._state.runs.values():
            self._remember(run)

    def stop(self, key: str) -> None:
        if key in self._stops:
            self._stops[key].set()

    async def train(
        self,
        key: str,
        purpose: Purpose,
        revision: Revision | None,
        seed: int | None = None,
        less: str = "",
    ) -> Training:
        """With one seed for all, revisions differ by their reward, not by their first weights."""
        state, number = self._state, revision.id if revision else None
        identity = self._identity(purpose, number, state.spec.seed if seed is None else seed, less)
        checked = revision if purpose in ("probe", "full") else None
        async with self._turns[identity]:
            if not (key in state.runs and state.runs[key].result):
                if twin := self._ended.get(identity):
                    self._journal.record(
                        TrainingReused(
                            key=key, purpose=purpose, revision=number, twin=twin.key, without=less
                        )
                    )
                else:
                    await self._train(key, purpose, number, less, identity, checked is not None)
            run = state.runs[key]
            assert run.result
            self._remember(run)
            if checked and not (run.result.failure or run.twin):
                await self._checks.check(key, checked, self._policy_path(key))
            return run.result

    def _identity(self, purpose: Purpose, revision: int | None, seed: int, less: str) -> Identity:
        source = None if revision is None else self._state.revisions[revision].revision.source
        if source == EMPTY_REWARD:  # It pays what the control does.
            source = None
        return without(source, less) if source and less else source, seed, purpose == "full"

    def _remember(self, run: Run) -> None:
        if run.result and run.result.ended != "stopped" and not run.twin:
            self._ended[self._identity(run.purpose, run.revision, run.seed, run.without)] = run

    def _policy_path(self, key: str) -> Path:
        return self._journal.session.folder / f"policy-{key}.npz"

    async def _train(
        self,
        key: str,
        purpose: Purpose,
        revision: int | None,
        less: str,
        identity: Identity,
        checked: bool,
    ) -> None:
        journal, spec, (source, seed, final) = self._journal, self._state.spec, identity
        assert self._state.task
        if purpose == "probe":
            self._meter.admit_probe(key)
        wanted = spec.method.full if final else spec.method.probe
        async with self._meter.admit_run(key, wanted, final) as budget:
            order = TrainingOrder(
                task=spec.task,
                brief=self._state.task,
                source=source,
                learner=spec.method.learner,
                budget=budget,
                seed=seed,
                evaluation_episodes=spec.method.evaluation_episodes if final else 0,
                rehearse=checked and self._checks.enabled,
            )
            stop = self._stops[key] = asyncio.Event()
            journal.record(
                TrainingStarted(
                    key=key,
                    purpose=purpose,
                    revision=revision,
                    budget=budget,
                    seed=seed,
                    without=less,
                )
            )
            training = await self._workshop.train(
                order,
                spec.method.thresholds,
                self._policy_path(key),
                lambda point: journal.record(PointReached(key=key, point=point)),
                stop,
            )
            journal.record(TrainingFinished(key=key, training=training))
