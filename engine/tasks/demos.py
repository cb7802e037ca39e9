"""The user's own episodes: a file with one `{"seed": 0, "actions": [...]}` on each line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rewardlab.engine.diagnosis.report import Action, Script
from rewardlab.engine.errors import UsageError
from rewardlab.engine.files import read_text
from rewardlab.engine.tasks.interface import Scenario, Task
from rewardlab.engine.tasks.spaces import Actions

MAX_DEMOS_CHARS = 10_000_000
MAX_DEMO_STEPS = 100_000
_FORMAT = 'Each line must be one episode, such as {"seed": 0, "actions": [2, 2, 1]}.'
_REPLAY = "Record it after `env.reset(seed=seed)`, on an environment that follows its seed."


def demo_scenarios(task: Task, has_success: bool) -> list[Scenario]:
    """Each is played, and must succeed where the task has a success signal."""
    if not task.spec.demos:
        return []
    found = []
    for place, script in _read(Path(task.spec.demos), task.spaces.actions):
        calls = task.play(script)
        last, steps = calls[-1], len(calls)
        succeeded = bool(last.info.get("is_success"))
        if steps < len(script.actions) and not succeeded:
            raise UsageError(
                f"{place}: the episode ended at step {steps}, but the demo has "
                f"{len(script.actions)} actions. {_REPLAY}"
            )
        if has_success and not (last.terminated or last.truncated):
            raise UsageError(
                f"{place}: the demo stops at step {steps}, before the episode ends, and success "
                f"counts at the last step. {_REPLAY}"
            )
        if has_success and not succeeded:
            raise UsageError(f"{place}: the demo ends at step {steps} without success. {_REPLAY}")
        played = Script(level=script.level, actions=script.actions[:steps])
        found.append(Scenario("solution", "your demo", played, calls))
    return found


def _read(path: Path, actions: Actions) -> list[tuple[str, Script]]:
    scripts = list(_scripts(path, actions))
    if not scripts:
        raise UsageError(f"{path} holds no demo. {_FORMAT}")
    if (steps := sum(len(script.actions) for _, script in scripts)) > MAX_DEMO_STEPS:
        raise UsageError(
            f"{path} holds {steps:,} steps, and the limit is {MAX_DEMO_STEPS:,}. "
            "A few episodes are enough."
        )
    return scripts


def _scripts(path: Path, actions: Actions) -> Iterator[tuple[str, Script]]:
    for number, line in enumerate(read_text(path, MAX_DEMOS_CHARS).split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            demo = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large a value")
            raise UsageError(f"{place} isn't JSON ({cause}). {_FORMAT}") from None
        match demo:
            case {"seed": int(seed), "actions": [_, *_] as taken} if 0 <= seed < 2**32:
                steps = enumerate(taken, 1)
                fitted = (_fitted(each, actions, f"{place}, action {n}") for n, each in steps)
                yield place, Script(level=seed, actions=tuple(fitted))
            case _:
                raise UsageError(
                    f'{place} needs a "seed" from 0 to {2**32 - 1} and a list of "actions". '
                    + _FORMAT
                )


def _fitted(written: Any, actions: Actions, place: str) -> Action:
    try:
        values = np.array(written).ravel()
    except ValueError:  # Lists of unequal lengths.
        values = np.array([None])
    if values.dtype.kind not in "biuf" or len(values) != actions.size:
        wanted = "one number" if actions.size == 1 else f"a list of {actions.size} numbers"
        raise UsageError(f"{place} is {json.dumps(written)[:60]}, and this task takes {wanted}.")
    for value, low, high in zip(values.tolist(), actions.low, actions.high, strict=True):
        # Bounds are often float32, and a demo's numbers not.
        inside = (low is None or value >= low - 1e-6) and (high is None or value <= high + 1e-6)
        if not (inside and np.isfinite(value)) or (actions.choices and value != int(value)):
            sort = "whole" if actions.choices else "finite"
            limits = "" if low is None or high is None else f" from {low:g} to {high:g}"
            raise UsageError(f"{place} holds {value:g}, and must hold {sort} numbers{limits}.")
    return actions.to_script(values[0] if actions.kind == "discrete" else values)
