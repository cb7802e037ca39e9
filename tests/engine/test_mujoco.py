"""The contract's `info` fields, against what the stock environments show."""

import numpy as np
import pytest

from rewardlab.engine.tasks.catalog import GRID_TASKS, TASKS
from tests.tasks import task_named

CLOCKS = {"step_count", "max_steps"}
FIELDS = {
    "reaching": {
        "distance_to_target",
        "end_effector_pos",
        "target_pos",
        "is_success",
        "event_text",
    },
    "locomotion": {"x_velocity", "x_position", "control_cost"},
}


def played(name, steps=20):
    simulator = task_named(name).own
    simulator.reset(seed=0)
    simulator.env.action_space.seed(0)
    return [simulator.step(simulator.env.action_space.sample())[1] for _ in range(steps)]


@pytest.mark.parametrize("name", [name for name in TASKS if name not in GRID_TASKS])
def test_each_has_its_familys_fields_and_leaves_no_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path / "home")
    call = played(name, steps=2)[-1]
    assert set(call.info) == FIELDS[TASKS[name].family] | CLOCKS
    assert call.info["step_count"] == 2
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["cache"]


def test_reachers_distance_is_that_of_the_same_step():
    calls = played("Reacher-v4")
    distances = [np.linalg.norm(call.obs[8:11]) for call in calls]
    assert [call.info["distance_to_target"] for call in calls] == pytest.approx(distances)
    for before, now, call in zip(distances, distances[1:], calls[1:], strict=False):
        event = "reached target" if now < 0.05 else "moved closer" if now < before else ""
        assert call.info["event_text"] == event


def test_fetch_succeeds_exactly_where_it_stops_charging():
    simulator = task_named("fetchreach").own
    observation, successes = simulator.reset(seed=0)[0], []
    for _ in range(12):
        offset = observation["desired_goal"] - observation["achieved_goal"]
        observation, call = simulator.step(np.append(10 * offset, 0).clip(-1, 1))
        successes.append(call.info["is_success"])
        assert call.info["is_success"] == (call.reward == 0)
    assert (successes[0], successes[-1]) == (False, True)


@pytest.mark.parametrize(("name", "alive"), [("Hopper-v4", 1), ("HalfCheetah-v5", 0)])
def test_the_locomotion_fields_add_up_to_the_tasks_reward(name, alive):
    for call in played(name, steps=5):
        assert call.reward == pytest.approx(
            call.info["x_velocity"] + alive - call.info["control_cost"]
        )
