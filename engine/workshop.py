"""The work that needs a worker, as typed calls."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from rewardlab.engine.diagnosis.triggers import diagnose
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.files import write_atomically
from rewardlab.engine.outcomes import Failure, Point, Training
from rewardlab.engine.spec import Thresholds
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.training.order import Delivery, TrainingOrder
from rewardlab.engine.workers.pool import WorkerPool

_LIGHT = "rewardlab.engine.reward.validation"
_TRAINING = "rewardlab.engine.training.job"


class Workshop:
    def __init__(self, light: WorkerPool, training: WorkerPool) -> None:
        self._light = light
        self._training = training

    async def describe(self, task: str) -> TaskBrief:
        result = await self._light.run(f"{_LIGHT}:describe", {"task": task})
        if result.failure:
            raise RewardlabError(f"{task} failed to load: {result.failure}")
        return TaskBrief.model_validate(result.value)

    async def validate(self, task: str, source: str) -> tuple[Failure | None, str]:
        """Why the reward can't be used, if it can't, and what it printed."""
        result = await self._light.run(f"{_LIGHT}:validate", {"task": task, "source": source})
        return result.failure, result.printed

    async def train(
        self,
        order: TrainingOrder,
        thresholds: Thresholds,
        policy_path: Path,
        on_point: Callable[[Point], None],
        stop: asyncio.Event | None = None,
    ) -> Training:
        curve: list[Point] = []

        def on_progress(update: object) -> None:
            point = Point.model_validate(update)
            # A worker that was killed from outside starts over, and repeats the same points.
            if not curve or point.steps > curve[-1].steps:
                curve.append(point)
                on_point(point)

        payload = order.model_dump(mode="json")
        result = await self._training.run(f"{_TRAINING}:train", payload, on_progress, stop)
        training = Training(ended="failed", last=None, failure=result.failure)
        if result.value is not None:
            delivery = Delivery.model_validate(result.value)
            write_atomically(policy_path, delivery.policy)
            training = delivery.training.model_copy(update={"policy": policy_path.name})
        return training.model_copy(
            update={
                "last": curve[-1] if curve else None,
                "triggers": diagnose(curve, order.task, thresholds),
                "printed": result.printed,
            }
        )


@asynccontextmanager
async def open_workshop() -> AsyncIterator[Workshop]:
    # Two at least, so that a probe never queues behind the control.
    size = max(2, os.cpu_count() or 1)
    async with (
        WorkerPool(f"{_LIGHT}:warm_up", size) as light,
        WorkerPool(f"{_TRAINING}:warm_up", size) as training,
    ):
        yield Workshop(light, training)
