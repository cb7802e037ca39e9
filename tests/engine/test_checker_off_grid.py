"""The checker on Gymnasium tasks: its banks, their cache, demos and traces."""

import asyncio
import json
from pathlib import Path

import numpy as np
import pytest

from rewardlab.engine.diagnosis.checker import check, check_policy
from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.storage import cached_bank, load_bank
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.errors import UsageError
from rewardlab.engine.inspector import open_inspector
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.tasks import cache, columns
from rewardlab.engine.tasks.interface import Scenario, load_task
from rewardlab.engine.tasks.minigrid import task as kernel_task
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.search import scenarios
from tests.rewards import reward

LABELLED = Path(__file__).parents[2] / "benchmarks/rewards/development"
LABELS = json.loads((LABELLED / "labels.json").read_text())
PLAIN = reward("return reward, state")
CORRIDOR = """
import pathlib
import gymnasium
import numpy as np

class Corridor(gymnasium.Env):
    observation_space = gymnasium.spaces.MultiDiscrete([40, 2])
    action_space = gymnasium.spaces.MultiDiscrete([3, 2])

    def reset(self, *, seed=None, options=None):
        self.at, self.length = 0, int(pathlib.Path("length.txt").read_text())
        return np.array([0, 0]), {}

    def step(self, action):
        self.at = max(0, self.at + int(action[0]) - 1)
        done = self.at == self.length
        info = {"is_success": done, "at": (self.at, np.float32(1)), 7: {"seen": np.ones(2)}}
        if self.at == 30:
            info["far"] = True
        return np.array([self.at, LAMP]), float(done), done, False, info

def make():
    return gymnasium.wrappers.TimeLimit(Corridor(), 12)
"""


@pytest.fixture(autouse=True)
def small_searches(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for budget in ("CONTROLLER_STEPS", "NOVELTY_STEPS", "SHORTENING_STEPS"):
        monkeypatch.setattr(scenarios, budget, 1000)


def corridor(length=4, lamp="0", **flags):
    Path("corridor.py").write_text(CORRIDOR.replace("LAMP", lamp))
    Path("length.txt").write_text(str(length))
    return resolve_task("corridor.py:make", **flags)


def player_of(source, bank):
    return Player(RewardProgram(source), bank, lambda: None)


def report_of(source, task):
    return check(player_of(source, load_bank(task)), gamma=0.99)


@pytest.mark.parametrize("name", [n for n in LABELS if LABELS[n]["env"] == "Reacher-v4"])
def test_reaching_rewards_get_their_labels(name):
    faults = report_of((LABELLED / name).read_text(), resolve_task("reacher")).faults
    assert bool(faults) == (LABELS[name]["label"] != "sound")
    assert all(set(fault.lines) & set(LABELS[name]["lines"]) for fault in faults[:1])


def test_without_success_the_tasks_return_ranks_episodes():
    task = resolve_task("Hopper-v4")
    beyond_the_bank = reward(
        "if info['x_velocity'] > 5:", "    reward += 1", "return reward, state"
    )
    report = report_of(beyond_the_bank, task)
    assert not report.findings
    assert "Not covered" in report.coverage.summary
    [fault] = report_of(reward("return reward - 5, state"), task).faults
    assert fault.kind == "perverse"


def test_a_grid_off_the_kernel_is_searched_for_loops():
    farm = reward("return reward + 0.2 * ('picked up' in info['event_text']), state")
    assert report_of(farm, resolve_task("MiniGrid-Unlock-v0")).faults[0].kind == "farmable"


def test_a_kernel_task_without_plans_is_inconclusive_until_it_has_a_demo(monkeypatch):
    name, seed = "MiniGrid-LavaGapS5-v0", 5000
    solution = kernel_task.planned(load_task(resolve_task(name))._world(seed)[None])[0].solution
    monkeypatch.setattr(kernel_task, "planned", lambda levels: [])
    task = resolve_task(name).model_copy(update={"variables": {"PLANS": "none"}})
    assert not report_of(PLAIN, task).coverage.conclusive
    Path("demos").write_text(json.dumps({"seed": seed, "actions": solution}))
    assert report_of(PLAIN, resolve_task(name, demos=Path("demos"))).coverage.conclusive


def test_with_no_solution_it_says_so_and_blames_nothing_unmet():
    source = reward(
        "if info['is_success'] or info.get('far'):", "    reward += 1", "return reward, state"
    )
    report = report_of(source, corridor(length=35))
    assert not report.findings
    assert not report.coverage.conclusive
    assert "--demos" in report.coverage.summary


def test_a_policy_that_farms_is_caught():
    task = corridor()
    bank = load_bank(task)
    pacing = Script(level=7, actions=((2, 0), (0, 0)) * 6)
    played = bank.add(load_task(task), [Scenario("policy", "pacing", pacing)])
    player = player_of(reward("return reward + 0.5 * (action[0] == 2), state"), bank)
    assert check_policy(player, played, 0.99).faults[0].kind == "farmable"


def test_an_environment_that_ignores_its_seed_is_still_checked():
    report = report_of(PLAIN, corridor(lamp="np.random.default_rng().integers(2)"))
    assert not report.faults
    assert "ignores its seed" in report.coverage.summary


def test_the_cache_keeps_types_and_notices_edits():
    Path("lamps.py").write_text("OFF = 0")
    task = corridor(lamp="__import__('lamps').OFF")
    built = load_bank(task)
    Path("reward.py").write_text(PLAIN)
    assert repr(cached_bank(task).moments) == repr(built.moments)
    assert not cached_bank(task.model_copy(update={"max_steps": 9}))
    for edited in map(Path, ("length.txt", "corridor.py", "lamps.py")):
        edited.write_text(edited.read_text() + "\n")
        assert not cached_bank(task)
        load_bank(task)


def test_columns_give_back_what_they_were_given():
    values = [
        {},
        (),
        None,
        10**30,
        b"ab",
        {1},
        np.array(2),
        np.True_,
        [1.5, "a", {(1, 2): -np.inf}],
    ]
    arrays = {}
    layout = json.loads(json.dumps(columns.pack(values, arrays)))
    assert repr(columns.unpack(layout, arrays)) == repr(values)
    with pytest.raises(columns.Unstorable):
        columns.pack([Path()], arrays)


def test_the_cache_is_bounded(monkeypatch, tmp_path):
    monkeypatch.setenv("REWARDLAB_HOME", str(tmp_path / "other"))
    monkeypatch.setattr(cache, "MOST_FILES", 3)
    for number in range(6):
        cache.cached_arrays(str(number), lambda: {"a": np.ones(1)})
    assert len(list((tmp_path / "other/cache").iterdir())) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no demo"),
        ("[", "line 1 isn't JSON"),
        ('{"actions": [[2, 0]]}', 'needs a "seed"'),
        ('{"seed": 0, "actions": [2]}', "a list of 2 numbers"),
        ('{"seed": 0, "actions": [[3, 0]]}', "whole numbers from 0 to 2"),
        ('{"seed": 0, "actions": [[2, 0]]}', "before the episode ends"),
        (json.dumps({"seed": 0, "actions": [[1, 0]] * 12}), "without success"),
        (json.dumps({"seed": 0, "actions": [[1, 0]] * 13}), "ended at step 12"),
    ],
)
def test_a_bad_demo_is_explained(text, cause):
    Path("demos").write_text(text)
    with pytest.raises(UsageError, match=cause):
        load_bank(corridor(demos=Path("demos")))


def test_workers_validate_check_and_trace():
    Path("demos").write_text(json.dumps({"seed": 3, "actions": [[2, 0]] * 4}) + "\r\n")
    task, source = corridor(demos=Path("demos")), reward("return reward + 0.3, state")
    unseen = Script(level=9, actions=(), repeat=((1, 1),))

    async def inspect():
        async with open_inspector(simulator=False) as inspector:
            assert await inspector.validate(task, source) == (None, "")
            report = await inspector.check(task, source, 0.99)
            return report, await inspector.trace(
                task, source, [report.examples["solving"].script, unseen]
            )

    report, (solving, waiting) = asyncio.run(inspect())
    assert report.faults[0].kind == "flooding"
    assert (solving.ending, waiting.ending, len(waiting.steps)) == ("solved", "timed out", 12)
    assert [step.signals["obs[0]"] for step in solving.steps] == [1, 2, 3, 4]
    assert solving.steps[0].pay == {2: 0.3}
