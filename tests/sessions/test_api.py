import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from functools import partial

import gymnasium
import numpy as np
import psutil
import pytest

from rewardlab.engine.errors import UsageError
from rewardlab.engine.reward.function import source_of_function
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.sessions import check, run, train
from rewardlab.sessions.store import find_session
from tests.rewards import UNSHAPED

WEIGHTS = {"near": np.array([0.5, math.inf], np.float32), "far": (1, {2})}
LOCK = threading.Lock()


def halved(value, times):
    return halved(value / 2, times - 1) if times else value


def test_a_function_takes_along_what_it_names():
    bonus = times = 3

    def mine(obs, action, reward, terminated, truncated, info, state, times=times):
        recent = deque([WEIGHTS["near"][0], *WEIGHTS["far"][1]])
        return halved(sum(recent), times) + math.sqrt(bonus), state

    times = 0
    arguments = (None, 0, 0.0, False, False, {}, {})
    copy = RewardProgram(source_of_function(mine)).instantiate()
    assert repr(copy(*arguments)) == repr(mine(*arguments))


def locking(*arguments):
    return LOCK.locked(), {}


def counting():
    calls = 0

    def count(*arguments):
        nonlocal calls
        calls += 1

    return count


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(check, locking, "lavagap"), "uses LOCK"),
        (partial(check, counting(), "lavagap"), "nonlocal"),
        (partial(check, lambda *arguments: 0, "lavagap"), "is a lambda"),
        (partial(check, partial(locking), "lavagap"), "is a partial"),
        (partial(check, "missing.py", "lavagap"), "Can't read missing.py"),
        (partial(check, UNSHAPED, gymnasium.Env()), "file.py:factory"),
        (partial(check, UNSHAPED, "lavagap", preset="slow"), "'fast' or 'paper'"),
        (partial(train, None, "lavagap", steps=0), "steps: .* greater than 0"),
        (partial(train, None, "lavagap", seed=-1), "seed"),
    ],
)
def test_what_cannot_be_used_is_named(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()


def test_a_script_needs_no_guard_and_importing_costs_nothing(tmp_path):
    (tmp_path / "script.py").write_text("""
import sys, rewardlab.sessions
assert "pydantic" not in sys.modules
from rewardlab.sessions import check, export
assert "matplotlib" not in sys.modules
BONUS = 0.2
def mine(obs, action, reward, terminated, truncated, info, state):
    reward += BONUS
    return reward, state
result = check(mine, "lavagap")
print(result.source.splitlines()[result.faults[0].lines[0] - 1], result, sep="\\n")
""")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert done.stdout.startswith("    reward += BONUS\nreward:5: fault"), done.stderr


async def test_a_notebook_trains_and_loads_the_policy(capsys):
    result = train(None, "Pendulum-v1", max_steps=10, steps=1)
    assert result.success_rate is None
    assert repr(result).startswith("Evaluation      mean return -")
    assert "steps · return -" in capsys.readouterr().err
    env = gymnasium.make("Pendulum-v1")
    assert result.load_policy()(env.reset(seed=0)[0]) in env.action_space


async def test_ctrl_c_in_a_notebook_leaves_no_process_and_a_session_to_resume(home):
    me, started = psutil.Process(), []
    before = set(me.children(recursive=True))

    def interrupt():
        while len(started) < 3:  # Both servers, and a worker.
            started[:] = set(me.children(recursive=True)) - before
            time.sleep(0.005)
        os.kill(me.pid, signal.SIGINT)

    # As a notebook's kernel does while a cell runs.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            run("lavagap", reward=UNSHAPED, progress=False)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert not any(each.is_running() and each.status() != "zombie" for each in started)
    assert find_session("last").load().ended.status == "interrupted"
