"""Finds a gait for a MuJoCo body, by trying moves a little way ahead from its saved state."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from rewardlab.engine.diagnosis.report import Action
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.search.actor import Actor, Policy
from rewardlab.engine.tasks.search.scripted import Told

MOVE_SECONDS = 0.09
MOVES_AHEAD = 6
ATTEMPTS = 3
EFFORT = 110
"""Tries for each move, times the body's degrees of freedom."""
FALL = 40.0
"""What falling costs a plan, in steps at the speed of 1."""


def episodes(actor: Actor) -> Iterator[Told]:
    # A reward may ask for a thrift that the faster gait lacks.
    for manner, vigour in (("briskly", 1.0), ("thriftily", 0.4)):
        for _ in range(ATTEMPTS):
            take = actor.play(0, policy=_planning(actor, 1, vigour))
            yield "solution", f"moving forwards {manner}", take
            if not take.terminated:
                break
    limit = actor.horizon // 2
    yield "detour", "moving backwards", actor.play(0, (), _planning(actor, -1, 0.8), limit)


def _planning(actor: Actor, direction: int, vigour: float) -> Policy:
    """Predictive sampling (Howell et al., 2022): change the last plan at random, keep the best."""
    import mujoco  # type: ignore[import-untyped]

    core, random = actor.task.own.env.unwrapped, actor.random
    saved, hold = copy.copy(core.data), max(1, round(MOVE_SECONDS / core.dt))
    count = max(4, EFFORT // core.model.nv)
    plan = np.zeros((MOVES_AHEAD, actor.actions.size))

    def merit(moves: Array) -> float:
        total = 0.0
        for step in range(len(moves) * hold):
            if not step % hold:
                action = actor.actions.from_script(actor.scaled(moves[step // hold]))
            actor.task.heartbeat()
            _, _, fell, _, info = core.step(action)
            total += direction * info["x_velocity"]
            if fell:
                total -= FALL * (2 - step / (len(moves) * hold)) * hold / 4
                break
        mujoco.mj_copyData(core.data, core.model, saved)
        return total - 0.2 * hold * float(np.square(moves).mean(axis=1).sum())

    def act(_: Any, step: int) -> Action:
        nonlocal plan
        if not step % hold:
            mujoco.mj_copyData(saved, core.model, core.data)
            plan = np.vstack([plan[1:], np.zeros_like(plan[0])])
            sizes = np.linspace(0, vigour, count)[:, None, None]
            tries = (plan + sizes * random.normal(size=(count, *plan.shape))).clip(-vigour, vigour)
            plan = max(tries, key=merit)
        return actor.scaled(plan[0])

    return act
