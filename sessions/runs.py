"""A session's training runs: the control, the probes and the full training."""

import asyncio
from pathlib import Path

from rewardlab.engine.events import PointReached, Purpose, TrainingFinished, TrainingStarted
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import Workshop
from rewardlab.sessions.caps import Meter
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.journal import Journal


class Runs:
    def __init__(self, journal: Journal, workshop: Workshop, checks: Checks, meter: Meter) -> None:
        self._journal = journal
        self._workshop = workshop
        self._checks = checks
        self._meter = meter
        self._stops: dict[str, asyncio.Event] = {}

    def stop(self, key: str) -> None:
        if key in self._stops:
            self._stops[key].set()

    async def train(
        self, key: str, purpose: Purpose, revision: Revision | None, seed: int | None = None
    ) -> Training:
        """With one seed for all, revisions differ by their reward, not by their first weights."""
        state = self._journal.state
        method, checked = state.spec.method, revision if purpose != "rerun" else None
        if finished := self._journal.recall(TrainingFinished, key):
            training = finished.training
        else:
            assert state.task
            final = purpose == "full"
            wanted = method.full if final else method.probe
            async with self._meter.admit_run(key, wanted, final) as budget:
                order = TrainingOrder(
                    task=state.spec.task,
                    brief=state.task,
                    source=revision.source if revision else None,
                    learner=method.learner,
                    budget=budget,
                    seed=state.spec.seed if seed is None else seed,
                    evaluate=final,
                    rehearse=checked is not None and self._checks.enabled,
                )
                training = await self._train(key, purpose, revision, order)
        if checked and not training.failure:
            await self._checks.check(key, checked, self._policy_path(key))
        return training

    def _policy_path(self, key: str) -> Path:
        return self._journal.session.folder / f"policy-{key}.npz"

    async def _train(
        self, key: str, purpose: Purpose, revision: Revision | None, order: TrainingOrder
    ) -> Training:
        journal = self._journal
        stop = self._stops[key] = asyncio.Event()
        journal.record(
            TrainingStarted(
                key=key,
                purpose=purpose,
                revision=revision.id if revision else None,
                budget=order.budget,
                seed=order.seed,
            )
        )
        training = await self._workshop.train(
            order,
            journal.state.spec.method.thresholds,
            self._policy_path(key),
            lambda point: journal.record_live(PointReached(key=key, point=point)),
            stop,
        )
        journal.record(TrainingFinished(key=key, training=training))
        return training
