"""All the work that needs a worker, as typed calls."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import RootModel

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.triggers import diagnose
from rewardlab.engine.files import write_atomically
from rewardlab.engine.inspector import WORKERS, Inspector, open_inspector
from rewardlab.engine.outcomes import Point, Training
from rewardlab.engine.spec import Thresholds
from rewardlab.engine.training.order import Delivery, TrainingOrder
from rewardlab.engine.workers.pool import WorkerPool

_JOBS = "rewardlab.engine.training.job"


class _Scripts(RootModel[tuple[Script, ...]]):
    pass


class Workshop:
    def __init__(self, inspector: Inspector, training: WorkerPool) -> None:
        self.inspector = inspector
        self._training = training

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
        result = await self._training.run(f"{_JOBS}:train", payload, on_progress, stop)
        training = Training(ended="failed", last=None, failure=result.failure)
        if result.value is not None:
            delivery = Delivery.model_validate(result.value)
            write_atomically(policy_path, delivery.policy)
            if delivery.rehearsal:
                scripts = _Scripts(delivery.rehearsal).model_dump_json()
                write_atomically(policy_path.with_suffix(".json"), scripts.encode())
            training = delivery.training.but(policy=policy_path.name)
        return training.but(
            last=curve[-1] if curve else None,
            triggers=diagnose(curve, order.brief, thresholds),
            printed=result.printed,
        )


def rehearsal_of(policy_path: Path) -> tuple[Script, ...]:
    """The episodes that a policy played when its order asked it to rehearse."""
    return _Scripts.model_validate_json(policy_path.with_suffix(".json").read_bytes()).root


@asynccontextmanager
async def open_workshop(
    *, simulator: bool = True, workers: int | None = None
) -> AsyncIterator[Workshop]:
    """Only a task on the kernel has a use for `simulator`."""
    async with (
        open_inspector(simulator=simulator) as inspector,
        WorkerPool(f"{_JOBS}:warm_up", workers or WORKERS) as training,
    ):
        yield Workshop(inspector, training)
