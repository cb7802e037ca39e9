"""A session's training runs: the control, the probes and the full training."""

import asyncio
from pathlib import Path

from rewardlab.engine.events import PointReached, Purpose, TrainingFinished, TrainingStarted
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import Workshop
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.journal import Journal


class Runs:
    def __init__(self, journal: Journal, workshop: Workshop, checks: Checks) -> None:
        self._journal = journal
        self._workshop = workshop
        self._checks = checks
        self._stops: dict[str, asyncio.Event] = {}

    def stop(self, key: str) -> None:
        if key in self._stops:
            self._stops[key].set()

    async def train(
        self, key: str, purpose: Purpose, task: TaskBrief, revision: Revision | None
    ) -> Training:
        finished = self._journal.recall(TrainingFinished, key)
        training = (
            finished.training if finished else await self._train(key, purpose, task, revision)
        )
        if revision and not training.failure:
            await self._checks.check(key, revision, self._policy_path(key))
        return training

    def _policy_path(self, key: str) -> Path:
        return self._journal.session.folder / f"policy-{key}.npz"

    async def _train(
        self, key: str, purpose: Purpose, task: TaskBrief, revision: Revision | None
    ) -> Training:
        journal, spec = self._journal, self._journal.state.spec
        # One seed for all: revisions then differ by their reward, not by their first weights.
        order = TrainingOrder(
            task=spec.task,
            brief=task,
            source=revision.source if revision else None,
            learner=spec.method.learner,
            budget=spec.method.full if purpose == "full" else spec.method.probe,
            seed=spec.seed,
            evaluate=purpose == "full",
            rehearse=revision is not None and self._checks.enabled,
        )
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
            spec.method.thresholds,
            self._policy_path(key),
            lambda point: journal.record_live(PointReached(key=key, point=point)),
            stop,
        )
        journal.record(TrainingFinished(key=key, training=training))
        return training
