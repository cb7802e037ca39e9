"""A light worker's job: try a task out, inside the sandbox, and describe it."""

import signal
from typing import Any, NoReturn

from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.workers.worker import Worker

LOADING_SECONDS = 120


def try_task(payload: dict[str, Any], worker: Worker) -> dict[str, Any]:
    from rewardlab.engine.tasks.gym.task import GymTask

    # The watchdog begins with the sandbox, and the environment is built before that.
    signal.signal(signal.SIGALRM, _too_slow)
    signal.alarm(LOADING_SECONDS)
    task = GymTask(TaskSpec.model_validate(payload["task"]))
    if task.spec.folder:
        task.another_environment()
    signal.alarm(0)
    task.heartbeat = worker.heartbeat
    if task.spaces.grid:
        import rewardlab.engine.tasks.gym.grid  # noqa: F401  numba can't load once locked down.
    worker.lock_down(task.grants())
    return task.describe().model_dump(mode="json")


def _too_slow(*_: object) -> NoReturn:
    raise TimeoutError(f"it was still loading or stepping after {LOADING_SECONDS} s")
