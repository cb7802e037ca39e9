"""From a user's choices to a running session."""

import subprocess
import sys
import threading
import time
from typing import Any

from pydantic import ValidationError

from rewardlab.engine.designers.choose import resolve_model
from rewardlab.engine.errors import RewardlabError, UsageError, first_problem
from rewardlab.engine.presets import method_for
from rewardlab.engine.spec import Checker, PresetName, SessionSpec
from rewardlab.engine.strategies import STRATEGIES
from rewardlab.engine.tasks.catalog import family_of
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.inbox import StopSession
from rewardlab.sessions.inspection import describe_task
from rewardlab.sessions.store import Session

STOP_SECONDS = 15


def make_spec(
    task: TaskSpec | str,
    *,
    model: str | None = None,
    base_url: str | None = None,
    strategy: str = "diagnostic",
    preset: PresetName = "fast",
    reward: str | None = None,
    goal: str | None = None,
    rounds: int | None = None,
    probe_steps: int | None = None,
    checker: Checker | None = None,
    seed: int = 0,
    auto: bool = False,
) -> SessionSpec:
    """`reward` is source code. What is left out comes from the preset.

    Any but a built-in task is tried out first, so that one that can't run leaves no session.
    """
    if strategy not in STRATEGIES:
        raise UsageError(f"No strategy {strategy!r}. There is: {', '.join(STRATEGIES)}.")
    task = resolve_task(task) if isinstance(task, str) else task
    family = (task.is_stock and family_of(task)) or wait_for(describe_task(task)).family
    method: dict[str, Any] = method_for(preset, task, family).model_dump()
    if rounds is not None:
        method["rounds"] = rounds
    if checker is not None:
        method["checker"] = checker
    if probe_steps is not None:
        method["probe"] |= {"amount": probe_steps, "unit": "steps"}
    fields = {
        "task": task,
        "model": resolve_model(model, preset, base_url),
        "base_url": base_url,
        "strategy": strategy,
        "preset": preset,
        "method": method,
        "reward": reward,
        "goal": goal,
        "seed": seed,
        "auto": auto,
    }
    try:
        return SessionSpec.model_validate(fields)
    except ValidationError as error:
        raise UsageError(first_problem(error)) from None


def start_runner(session: Session) -> None:
    """Start or resume the session in a process that outlives this terminal."""
    # The runner inherits the lock, so there is no moment at which the session looks abandoned.
    with session.lock() as lock, (session.folder / "runner.log").open("ab") as log:
        runner = subprocess.Popen(
            [sys.executable, "-P", "-m", "rewardlab.sessions.runner", session.folder],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock.fileno()],
            start_new_session=True,
        )
    threading.Thread(target=runner.wait, daemon=True).start()


def stop_runner(session: Session) -> None:
    """Return once the session's runner, if it has one, is gone."""
    deadline = time.monotonic() + STOP_SECONDS
    if session.runner_alive():
        session.send(StopSession())
    while session.runner_alive():
        if time.monotonic() > deadline:
            raise RewardlabError(f"The runner of {session.id} didn't stop in {STOP_SECONDS} s.")
        time.sleep(0.02)
