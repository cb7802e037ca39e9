"""What becomes of good and bad rewards in a real worker."""

import pytest

from rewardlab.engine.reward.static import ALLOWED_MODULES
from tests.workers.support import JOBS, call, reward

pytestmark = pytest.mark.asyncio(loop_scope="module")

ORDINARY = '''
from __future__ import annotations

import enum, functools, json, random, re, statistics
import numpy
from collections import Counter, namedtuple
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, get_type_hints

calls = 0
Cell = namedtuple("Cell", "x y")

class Phase(enum.Enum):
    KEY = enum.auto()

class Step(NamedTuple):
    size: float

@dataclass(slots=True)
class Memory:
    limit: ClassVar[int] = 3
    visits: Counter[Cell] = field(default_factory=Counter)

@functools.cache
def double(x: int) -> int:
    return 2 * x

def reward_fn(obs: np.ndarray, action, reward, terminated, truncated, info, state) -> tuple:
    """Uses a bit of everything."""
    global calls
    calls += 1
    memory = state.setdefault("memory", Memory())
    memory.visits[Cell(0, 0)] += 1
    try:
        info["missing"]
    except KeyError:
        pass
    match Phase.KEY:
        case Phase.KEY if hasattr(obs, "shape") and isinstance(getattr(obs, "ndim"), int):
            assert f"{obs[0]} {math.pi:.1f}" == "[0 1 2] 3.1"
    assert get_type_hints(Step) == {"size": float}
    assert re.match(r"\\w+", json.dumps(statistics.mean([1, 3]))) and random.random() < 1
    assert np.random.default_rng(0).random() < 1 and np.random.rand() < 1
    assert np.fft.fft([1, 1])[0] == 2 and np.polynomial.Polynomial([1, 1])(1) == 2
    assert "é".encode("cp1252") and (np.ones((200, 200)) @ np.ones((200, 200)))[0, 0] == 200
    total = obs.sum() + np.median(obs) + len(np.unique(obs)) + numpy.linalg.norm([3, 4])
    return float(total + double(calls)), state

if __name__ == "__main__":
    raise SystemExit("ran as a script")
'''


async def test_ordinary_python_works(pool):
    result = await pool.run(f"{JOBS}:call_reward", {"source": ORDINARY, "copies": 2, "calls": 3})
    assert result.failure is None
    assert result.value == {"paid": [15 + 2.5 + 6 + 5 + 6] * 2}
    assert result.printed == ""


async def test_every_allowed_module_can_be_imported(pool):
    result = await call(pool, f"import {', '.join(ALLOWED_MODULES)}")
    assert result.failure is None


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("info['has_key']", "KeyError: 'has_key'"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("(lambda f: f(f))(lambda f: f(f))", "RecursionError"),
        ("import typing; typing.List['two words']", "SyntaxError"),
        ("raise ValueError('\\x1b[2J')", "ValueError: \ufffd[2J"),
        ("raise type('Odd', (Exception,), {'__str__': lambda self: 1 / 0})", "Odd"),
        ("np.lib.stride_tricks.as_strided(obs, (2,), (2**62,))[1]", "ended its process"),
    ],
)
async def test_a_crash_has_a_cause_and_a_line(pool, body, message):
    result = await call(pool, f"print('before')\n{body}")
    assert result.value is None
    assert (result.failure.kind, result.failure.line) == ("crash", 3)
    assert message in result.failure.message
    assert result.printed == "before\n"


async def test_a_refused_file_is_a_failure(pool):
    failure = (await call(pool, "import os")).failure
    assert (failure.kind, failure.line) == ("denied", 2)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("while True: pass", 3),
        ("10**10**10", 3),
        ("sum(range(10**15))", 3),
        ("while True:\n try:\n  while True: pass\n except BaseException: pass", 5),
        ("import time; time.sleep(600)", 3),
        ("import time\nwhile True: time.sleep(0.001)", 4),
    ],
)
async def test_a_hang_times_out(impatient_pool, body, line):
    result = await call(impatient_pool, f"print('before')\n{body}")
    assert result.failure.kind == "timeout"
    assert result.failure.line == line
    assert result.printed == "before\n"


async def test_a_hang_at_the_top_level_times_out(impatient_pool):
    result = await impatient_pool.run(
        f"{JOBS}:call_reward", {"source": "while 1: pass\n" + reward("pass")}
    )
    assert (result.failure.kind, result.failure.line) == ("timeout", 1)


@pytest.mark.parametrize(
    ("body", "calls"),
    [
        ("np.ones(2**28)", 1),
        ("info.setdefault('hoard', []).append(b'x' * 10**6)", 2000),
        ("info['hoard'] = [info.get('hoard'), *map(float, range(1000))]", 50_000),
    ],
)
async def test_eating_memory_fails(pool, body, calls):
    failure = (await call(pool, body, calls=calls)).failure
    assert failure.kind == "memory"


async def test_memory_within_the_allowance_is_granted(pool):
    assert (await call(pool, "np.ones(2**22)")).failure is None


async def test_the_watchdog_limits_memory_where_the_kernel_does_not(pool):
    body = "import time; time.sleep(0.01); info.setdefault('hoard', []).append(b'x' * 5_000_000)"
    payload = {"source": reward(body), "calls": 150}
    failure = (await pool.run(f"{JOBS}:grow_without_a_kernel_limit", payload)).failure
    assert (failure.kind, failure.message) == (
        "memory",
        "the reward used more than 100 MB of memory",
    )


async def test_stdout_and_stderr_are_captured_in_order(pool):
    result = await call(pool, "import sys\nprint('é', 1)\nprint('\\x1b', file=sys.stderr)")
    assert result.printed == "é 1\n\ufffd\n"


async def test_a_warning_is_shown_once_with_its_line(pool):
    result = await call(pool, "np.log(0.0)", copies=3, calls=2)
    assert result.printed == "line 2: RuntimeWarning: divide by zero encountered in log\n"


async def test_a_reward_can_print_a_traceback(pool):
    result = await call(pool, "import traceback\ntraceback.print_stack()")
    assert result.failure is None
    assert "in reward_fn" in result.printed


async def test_printing_on_every_step_is_cut(pool):
    # In all, twice the memory allowance.
    result = await call(pool, "print('x' * 9999)", calls=20_000)
    assert result.failure is None
    assert result.printed == "x" * 4000 + "\n[output cut after 4,000 characters]"
