"""No process outlives its pool or its runner."""

import asyncio
import os
import signal
import subprocess
import sys

import psutil
import pytest

from rewardlab.engine.errors import RewardlabError
from tests.workers.support import Running, new_pool, until_dead

RUNNER = """
import asyncio
from tests.workers.support import Running, new_pool

async def main():
    async with new_pool() as pool:
        job = Running(pool, "compute", beating=600)
        print((await job.update())["worker"], flush=True)
        await job.task

try:
    asyncio.run(main())
except KeyboardInterrupt:
    pass
"""


async def test_closing_ends_running_jobs_and_leaves_no_process():
    async with new_pool() as pool:
        job = Running(pool)
        pids = await job.update()
    assert not any(map(psutil.pid_exists, pids.values()))
    with pytest.raises(RewardlabError, match="closed"):
        await job.task


async def test_closing_does_not_wait_for_the_warm_up():
    before = set(psutil.Process().children())
    async with asyncio.timeout(60), new_pool("warm_up_for_ever") as pool:
        (server,) = set(psutil.Process().children()) - before
        job = Running(pool)
        await asyncio.sleep(0.05)
    assert not server.is_running()
    with pytest.raises(RewardlabError, match="closed"):
        await job.task


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
async def test_server_and_worker_go_quietly_with_their_runner(number):
    with subprocess.Popen(
        [sys.executable, "-P", "-c", RUNNER],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as runner:
        worker = int(runner.stdout.readline())
        server = psutil.Process(worker).ppid()
        os.killpg(runner.pid, number)  # The whole group, as a terminal does it.
        assert runner.communicate(timeout=60) == (b"", b"")
    await until_dead(server, worker)
