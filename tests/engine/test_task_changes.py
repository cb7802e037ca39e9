"""A task's `hide` and `reward`."""

import json

import numpy as np
import pytest

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.designers.prompting import prompt_for
from rewardlab.engine.designers.rules_repair import repair
from rewardlab.engine.designers.rules_reward import amounts_in, write_reward
from rewardlab.engine.diagnosis.checker import check
from rewardlab.engine.diagnosis.storage import load_bank
from rewardlab.engine.errors import UsageError
from rewardlab.engine.presets import FAST
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.gym.making import make_environment
from rewardlab.engine.tasks.interface import load_task
from rewardlab.engine.tasks.minigrid.planner import solve
from rewardlab.engine.tasks.minigrid.task import MiniGridTask
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.sessions.experiments.planning import REFERENCES
from rewardlab.sessions.trust import refuse_unless_harmless
from tests.engine.test_checker import player_of
from tests.rewards import reward
from tests.sessions.test_export_pays import AWKWARD, REPLAY, exported, python, train_at_random

DISTANCE = 'info["x_velocity"] * env.dt'
NO_EVENTS = ("event_text",)


def task_with(name, **changes):
    return load_task(resolve_task(name).but(**changes))


@pytest.mark.parametrize("name", ["doorkey-5x5", "reacher"])
def test_a_hidden_field_reaches_neither_reward_nor_prompt(name):
    task = task_with(name, hide=NO_EVENTS)
    brief = task.describe()
    prompt = prompt_for(RewardRequest(task=brief, feedback="evidence"), None)
    assert "event" not in "".join(brief.info.values())
    assert "event_text" not in prompt.user and not brief.events
    batch, actions = task.batch(1, seed=0), task.spaces.actions
    batch.reset(np.arange(1))
    batch.step(np.zeros((1, actions.size)) if actions.kind == "box" else np.zeros(1, int))
    [(*_, info)] = batch.calls()
    assert info.keys() == brief.info.keys()


@pytest.mark.parametrize("changes", [{}, {"max_steps": 100}], ids=["kernel", "stock"])
def test_the_funnel_and_success_need_no_hidden_field(changes):
    task = task_with("doorkey-5x5", hide=("event_text", "agent_pos", "agent_dir"), **changes)
    assert isinstance(task, MiniGridTask) == (not changes)
    twin, batch = task_with("doorkey-5x5"), task.batch(1, seed=0)
    batch.reset(np.arange(1))
    if changes:
        batch._simulators[0].reset(seed=0)
    for action in solve(twin.levels[0] if changes else batch.worlds[0]):
        step = batch.step(np.array([action]))
    assert step.success[0] and batch.milestones(0) == ["picked up key", "unlocked door"]


def test_with_no_events_the_checker_misses_them_and_rules_does_without():
    bank = load_bank(resolve_task("doorkey-5x5").but(hide=NO_EVENTS))

    def findings(source):
        return check(player_of(source, bank=bank), gamma=0.95).findings

    [missing, *_] = findings(reward("return reward + bool(info.get('event_text')), state"))
    assert "has no 'event_text'" in missing.message
    assert list(amounts_in(write_reward(bank.task))) == ["picked up key", "new cell"]
    assert not findings(write_reward(bank.task))
    farmable = reward(
        "if info['carrying'] != state.get('load', 'nothing'):",
        "    reward += 0.2",
        "return reward, state | {'load': info['carrying']}",
    )
    done, mended = repair(farmable, findings(farmable), by_event=False)
    assert done and not findings(mended)


def test_expressions_read_hidden_fields_and_the_brief_keeps_quiet():
    changes = {"info": {"tilt": "float(obs[2])"}, "success": "info['tilt'] < 9", "hide": ("tilt",)}
    task = task_with("CartPole-v1", reward="info['tilt'] * 0 + 2 * reward  # Twice.", **changes)
    assert "tilt" not in task.describe().model_dump_json()
    task.start(0)
    call = task.own.step(0)[1]
    assert call.info["is_success"] and "tilt" not in call.info and call.reward == 2


@pytest.mark.parametrize(
    ("name", "changes", "problem"),
    [
        ("doorkey-5x5", {"hide": ("events",)}, "no such field. It has: agent_pos"),
        ("CartPole-v1", {"hide": NO_EVENTS}, "no such field"),
        ("doorkey-5x5", {"hide": ("is_success",)}, "rewardlab needs it"),
        ("CartPole-v1", {"reward": "None"}, "reward expression raised TypeError"),
        ("CartPole-v1", {"reward": "math.nan"}, "NaN"),
        ("CartPole-v1", {"reward": "1 +"}, "a Python expression"),
    ],
)
def test_mistakes_are_explained(name, changes, problem):
    with pytest.raises(UsageError, match=problem):
        task_with(name, **changes).describe()


def test_a_task_file_gives_both_and_the_reward_counts_as_code(tmp_path):
    (file := tmp_path / "ant.toml").write_text(
        f"env = 'Ant-v4'\nreward = '{DISTANCE}'\nhide = ['x_position']"
    )
    task = resolve_task(str(file))
    spec = SessionSpec(task=task.but(reward=None), model="rules", preset="fast", method=FAST)
    refuse_unless_harmless("theirs", spec)
    with pytest.raises(UsageError, match=r"reward = info\["):
        refuse_unless_harmless("theirs", spec.but(task=task))
    file.write_text("env = 'Ant-v4'\nreward = '1 +'")
    with pytest.raises(UsageError, match="isn't a Python expression"):
        resolve_task(str(file))


@pytest.mark.parametrize(("name", "scales"), [("Ant", (20, 200)), ("Humanoid", (2, 20))])
def test_the_return_is_the_distance_and_the_reference_pays_the_stock_reward(name, scales):
    task, stock = task_with(f"{name}-v4", reward=DISTANCE), make_environment(f"{name}-v4", {}, None)
    brief = task.describe()
    assert DISTANCE in brief.task_reward and scales[0] < brief.reward_scale < scales[1]
    reference = RewardProgram((REFERENCES / f"{name.lower()}.py").read_text()).instantiate()
    seed, calls = next((n, e) for n, e in enumerate(task.random_episodes) if e[-1].terminated)
    stock.reset(seed=seed)
    for call in calls:
        assert (
            reference(None, None, None, None, None, call.info, {})[0] == stock.step(call.action)[1]
        )
    covered = calls[-1].info["x_position"] - calls[0].info["x_position"]
    assert sum(call.reward for call in calls[1:]) == pytest.approx(covered)


@pytest.mark.parametrize(
    ("name", "changes", "making"),
    [
        ("doorkey-5x5", {"hide": NO_EVENTS}, "minigrid:MiniGrid-DoorKey-5x5-v0"),
        ("Hopper-v4", {"reward": DISTANCE, "hide": ("x_position",)}, "Hopper-v4"),
    ],
)
def test_the_export_agrees(name, changes, making, tmp_path):
    task = task_with(name, **changes)
    moves, paid = train_at_random(task, AWKWARD, 30)
    script = json.dumps([f"gymnasium.make({making!r})", moves])
    folder = exported(task, AWKWARD, tmp_path / "out")
    assert json.loads(python(folder, "-c", REPLAY, stdin=script)) == paid
