import asyncio
import textwrap
from pathlib import Path

import psutil

from rewardlab.engine.workers.limits import Limits
from rewardlab.engine.workers.pool import WorkerPool

CHECKOUT = Path(__file__).parents[2]
JOBS = "tests.workers.jobs"
SMALL = Limits(memory_mb=100)
QUICK = Limits(cpu_seconds=0.3, blocked_seconds=0.3)
HEADER = "def reward_fn(obs, action, reward, terminated, truncated, info, state):\n"


def reward(body):
    """A reward whose `body` starts on line 2."""
    return HEADER + textwrap.indent(body, "    ") + "\n    return 0.0, state\n"


def new_pool(warm_up="warm_up", size=2, limits=SMALL):
    return WorkerPool(warm_up=f"{JOBS}:{warm_up}", size=size, limits=limits)


async def call(pool, body, **payload):
    return await pool.run(f"{JOBS}:call_reward", {"source": reward(body), **payload})


class Running:
    """A job in the background, with its progress in a queue."""

    def __init__(self, pool, job="wait_for_stop", **payload):
        self.stop = asyncio.Event()
        self._updates = asyncio.Queue()
        run = pool.run(f"{JOBS}:{job}", payload, self._updates.put_nowait, self.stop)
        self.task = asyncio.create_task(run)

    async def update(self):
        return await asyncio.wait_for(self._updates.get(), 60)

    async def finish(self):
        self.stop.set()
        return await asyncio.wait_for(self.task, 60)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def until_dead(*pids):
    async with asyncio.timeout(60):
        while any(map(is_alive, pids)):
            await asyncio.sleep(0.01)
