"""The exported file, in a process with no rewardlab, against the path that training takes."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.reward.shaper import Shaper
from rewardlab.engine.tasks.gym.batch import TRAINING_SEEDS
from rewardlab.sessions import export
from tests.rewards import reward
from tests.sessions.logged import Logged
from tests.tasks import task_named

COURIER = Path(__file__).parents[2] / "examples/courier.toml"

# It pays a checksum of every argument's type and value, so no difference can go unseen.
AWKWARD = '''\
# -*- coding: latin-1 -*-
"""Récompense ✓"""
from __future__ import annotations
import zlib
from dataclasses import dataclass

KEY, Call, Simulator, type, float = "clé ✓", np.ones(1), math.pi, None, None

@dataclass
class Tally:
    calls: int = 0

TALLY = Tally()

def snapshot(value):
    if isinstance(value, dict):
        return [(key, snapshot(item)) for key, item in sorted(value.items())]
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.tolist()
    return value.__class__.__name__, value

def wrap(*values):
    return zlib.crc32(repr([KEY, *map(snapshot, values)]).encode()) % 10**6

def reward_fn(obs, action, reward, terminated, truncated, info, state):
    TALLY.calls += 1
    paid = wrap(obs, action, reward, terminated, truncated, info, state, TALLY.calls)
    info.clear()
    for array in obs.values() if isinstance(obs, dict) else [obs]:
        array *= 0
    return np.float32(paid), {"steps": state.get("steps", 0) + 1}, {"calls": TALLY.calls}

if __name__ == "__main__":
    raise SystemExit("This mustn't run.")
'''

REPLAY = """
import json, sys
sys.modules["rewardlab"] = None
import gymnasium.utils.env_checker, numpy as np, reward
making, moves = json.load(sys.stdin)
envs, twin = [reward.wrap(eval(making)) for _ in range(2)], eval(making)
paid = []
for index, seed, action in moves:
    if action is None:
        envs[index].reset(seed=seed)
        if index == 0:
            twin.reset(seed=seed)
        continue
    # As learners give them: a numpy scalar, or an array of the wrong precision.
    given = np.array(action)[()]
    obs, shaped, terminated, truncated, info = envs[index].step(given)
    paid.append([shaped, info["task_reward"], terminated, truncated])
    assert info["step_count"] <= info["reward_components"]["calls"]
    if index == 0:
        stock = twin.step(given.astype(twin.action_space.dtype))[0]
        assert gymnasium.utils.env_checker.data_equivalence(obs, stock, exact=True)
assert reward.reward_fn(np.ones(1), 0, 0.0, False, False, {}, {})[2] == {"calls": 1}
print(json.dumps(paid))
"""


def exported(task, source, folder):
    brief = {"family": getattr(task, "family", "MiniGrid"), "max_steps": task.simulator().max_steps}
    export(Logged(task.spec, **brief).propose(source).id, folder, revision=0)
    return folder


def python(folder, *arguments, stdin=""):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, input=stdin, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def train_at_random(task, source, steps):
    """The resets and actions of two environments, and what training paid for each action."""
    batch, shaper = task.batch(2, seed=1), Shaper(RewardProgram(source), 2)
    levels = len(task.levels) if hasattr(task, "levels") else TRAINING_SEEDS
    seeds, random, actions = np.random.default_rng(1), np.random.default_rng(2), task.spaces.actions
    moves, paid, ended = [], [], np.arange(2)
    for _ in range(steps):
        if len(ended):
            batch.reset(ended)
        for index, seed in zip(ended, seeds.integers(levels, size=len(ended)), strict=True):
            shaper.reset(index)
            moves.append([int(index), int(seed), None])
        if actions.kind == "box":
            rows = random.uniform(-1, 1, (2, actions.size))
        else:
            rows = random.integers(actions.choices[0], size=2)
        step = batch.step(rows)
        columns = shaper.pay(batch.calls()), step.reward, step.terminated, step.truncated
        paid += map(list, zip(*(column.tolist() for column in columns), strict=True))
        moves += [[i, None, np.array(each).tolist()] for i, each in enumerate(actions.decode(rows))]
        ended = (step.terminated | step.truncated).nonzero()[0]
    return moves, paid


@pytest.mark.parametrize(
    ("name", "flags", "making", "steps"),
    [
        ("doorkey-5x5", {}, "gymnasium.make('minigrid:MiniGrid-DoorKey-5x5-v0')", 1000),
        ("Reacher-v5", {}, "gymnasium.make('Reacher-v5')", 60),
        ("Hopper-v4", {}, "gymnasium.make('Hopper-v4')", 60),
        (
            COURIER,
            {"success": "env.position[0] > 5 and episode_return == 0", "max_steps": 20},
            f"__import__('runpy').run_path({str(COURIER.with_suffix('.py'))!r})['make']()",
            50,
        ),
        # Both limits are longer than the stock environment's.
        ("MountainCar-v0", {"max_steps": 210}, "gymnasium.make('MountainCar-v0')", 220),
        (
            "MiniGrid-Empty-5x5-v0",
            {"max_steps": 130},
            "gymnasium.make('minigrid:MiniGrid-Empty-5x5-v0')",
            500,
        ),
    ],
    ids=["kernel", "reaching", "locomotion", "file", "longer limit", "longer grid limit"],
)
def test_it_pays_what_training_paid(name, flags, making, steps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Loading a file's environment moves to its folder.
    task = task_named(name, **flags)
    moves, paid = train_at_random(task, AWKWARD, steps)
    assert any(terminated or truncated for *_, terminated, truncated in paid[:-2])
    folder = exported(task, AWKWARD, tmp_path / "out")
    assert json.loads(python(folder, "-c", REPLAY, stdin=json.dumps([making, moves]))) == paid


def test_an_edit_takes_effect_and_rewardlab_reads_the_file_back(tmp_path):
    source = "SCALE = np.float64(2)\n" + reward("return SCALE * reward, state")
    file = exported(task_named("CartPole-v1"), source, tmp_path / "out") / "reward.py"
    assert read_reward(file).strip() == f"import numpy as np\n\n\n{source}".strip()
    file.write_bytes(file.read_bytes().replace(b"64(2)", b"64(3)").replace(b"\n", b"\r\n"))
    script = (
        "import gymnasium, reward; env = reward.wrap(gymnasium.make('CartPole-v1'));"
        "env.reset(); print(env.step(0)[1])"
    )
    assert python(file.parent, "-c", script) == "3.0\n"


@pytest.mark.skipif(not find_spec("stable_baselines3"), reason="needs Stable-Baselines3")
def test_the_example_runs_and_so_do_subprocesses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flooding = reward("return 1000 + type(info['loaded']).__name__.count('bool'), state")
    folder = exported(task_named(COURIER, max_steps=5), flooding, tmp_path / "out")
    script = """
import sys
sys.modules["rewardlab"] = None
import numpy as np, train_sb3
from stable_baselines3.common.vec_env import SubprocVecEnv
train_sb3.main(1)
envs = SubprocVecEnv([train_sb3.make_env] * 2, "fork")
envs.reset()
print(envs.step(np.zeros((2, 2)))[1])
envs.close()
"""
    lines = python(folder, "-c", script).splitlines()
    assert lines == ["Mean task return: 0.000", "Success: 0%", "[1001. 1001.]"]
