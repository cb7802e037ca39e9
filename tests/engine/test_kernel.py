"""The kernel against stock minigrid, step for step."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rewardlab.engine.tasks.catalog import GRID_TASKS
from rewardlab.engine.tasks.minigrid.batch import MiniGridBatch
from rewardlab.engine.tasks.minigrid.levels import capture, stock_environment
from rewardlab.engine.tasks.minigrid.planner import solve
from rewardlab.engine.tasks.spaces import grid_spaces
from tests.tasks import task_named

stock = cache(lambda task: stock_environment(task).unwrapped)
every_task = pytest.mark.parametrize("task", GRID_TASKS)


def stock_step(env, action):
    """A stock step, with the contract's `info` worked out from minigrid's own objects."""
    ahead, held = env.grid.get(*env.front_pos), env.carrying
    was_open, was_locked = getattr(ahead, "is_open", None), getattr(ahead, "is_locked", None)
    observation, reward, terminated, truncated, _ = env.step(action)
    under, event = env.grid.get(*env.agent_pos), ""
    if env.carrying and not held:
        event = f"picked up {ahead.color} {ahead.type}"
    elif held and not env.carrying:
        event = f"dropped {held.color} {held.type}"
    elif ahead and ahead.type == "door" and ahead.is_open != was_open:
        verb = "opened" if ahead.is_open else "closed"
        event = f"{verb} door ({ahead.color}{', unlocked' if was_locked else ''})"
    elif ahead and ahead.type == "box" and action == env.actions.toggle:
        event = f"opened box ({ahead.color})"
    elif under and under.type in ("lava", "goal"):
        event = {"lava": "stepped in lava", "goal": "reached goal"}[under.type]
    info = {
        "agent_pos": tuple(env.agent_pos),
        "agent_dir": env.agent_dir,
        "carrying": f"{env.carrying.color} {env.carrying.type}" if env.carrying else "nothing",
        "is_success": terminated and reward > 0,
        "event_text": event,
        "step_count": env.step_count,
        "max_steps": env.max_steps,
    }
    return observation, reward, terminated, truncated, info


def play_both(task, seed, choose_actions):
    env, simulator, features = stock(task), task_named(task).simulator(), grid_spaces().features
    simulator.reset(seed=seed)
    observation, _ = env.reset(seed=seed)
    level = capture(env)
    batch = MiniGridBatch(level[None], size=1, seed=0)
    assert (batch.reset(np.arange(1)) == features([observation])).all()
    infos = []
    for action in choose_actions(level):
        observation, *outcome, expected_info = stock_step(env, action)
        step = batch.step(np.array([action]))
        [(obs, *_, info)] = batch.calls()
        assert [step.reward[0], step.terminated[0], step.truncated[0]] == outcome
        assert (obs == observation["image"]).all()
        assert (step.features == features([observation])).all()
        assert info == expected_info == simulator.step(action)[1].info
        infos.append(info)
        if step.terminated[0] or step.truncated[0]:
            break
    assert (batch.worlds[0] == capture(env)).all()
    return infos


@every_task
@settings(max_examples=25)
@given(seed=st.integers(0, 2**31), along=st.floats(0, 1), walk_seed=st.integers(0, 2**31))
def test_wandering_off_a_solution_matches_stock(task, seed, along, walk_seed):
    # A random walk alone would never get behind a locked door.
    def actions(level):
        solution = solve(level)
        walk = np.random.default_rng(walk_seed).choice([0, 1, 2, 2, 3, 4, 5, 6], size=120)
        return solution[: int(along * len(solution))] + walk.tolist()

    play_both(task, seed, actions)


@every_task
def test_planned_solutions_succeed_on_stock(task):
    for seed in range(5):
        assert play_both(task, seed, solve)[-1]["is_success"]


@every_task
def test_time_limit_matches_stock(task):
    last = play_both(task, 0, lambda level: [0] * 1000)[-1]
    assert last["step_count"] == last["max_steps"]


def test_reward_inputs_have_plain_types_and_are_copies():
    env = stock("MiniGrid-DoorKey-5x5-v0")
    env.reset(seed=0)
    batch = MiniGridBatch(capture(env)[None], size=1, seed=0)
    step = batch.step(np.array([0]))
    [(obs, *_, info)] = batch.calls()
    assert [type(value) for value in info.values()] == [tuple, int, str, bool, str, int, int]
    assert {type(value) for value in info["agent_pos"]} == {int}
    assert obs.shape == (7, 7, 3)
    obs -= 20
    assert obs.max() < 0
    assert step.features.max() < 20
