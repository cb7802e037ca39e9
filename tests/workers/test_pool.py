import asyncio
import os
import signal
import subprocess
import sys
import time

import pytest

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.workers.messages import MAX_MESSAGE_BYTES
from rewardlab.engine.workers.pool import MAX_ATTEMPTS
from tests.workers.support import JOBS, QUICK, Running, new_pool, until_dead

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_progress_and_a_large_result_arrive(pool):
    updates = []
    payload = {"steps": 500, "bulk": "é" * 2_000_000}
    result = await pool.run(f"{JOBS}:echo", payload, updates.append)
    assert result.value == payload
    assert updates == [{"step": step} for step in range(500)]


async def test_each_job_is_a_fresh_fork_of_one_warm_server(pool):
    first, second = [(await pool.run(f"{JOBS}:describe", {})).value for _ in range(2)]
    assert first["warm_ups"] == second["warm_ups"] == [first["server"]]
    assert first["worker"] != second["worker"]
    assert not set(first["random"]) & set(second["random"])


async def test_a_worker_holds_only_its_own_descriptors(tmp_path):
    with (tmp_path / "lock").open("w") as lock:
        os.set_inheritable(lock.fileno(), True)
        async with new_pool() as pool:
            sibling = Running(pool)
            await sibling.update()
            held = (await pool.run(f"{JOBS}:describe", {})).value["descriptors"]
            await sibling.finish()
    assert len(held) == 5  # Its channel, and both ends of two pipes.


async def test_jobs_beyond_the_size_wait_their_turn(pool):
    first, second = Running(pool), Running(pool)
    await first.update()
    await second.update()
    order = []
    waiting = [
        asyncio.create_task(pool.run(f"{JOBS}:echo", {"steps": 1}, lambda _, n=n: order.append(n)))
        for n in range(4)
    ]
    await asyncio.sleep(0.2)
    assert order == []
    assert (await first.finish()).value == {"stopped": True}
    await asyncio.gather(*waiting)
    assert order == [0, 1, 2, 3]
    await second.finish()


async def test_cancelling_kills_the_worker(pool):
    job = Running(pool, "compute", beating=600)
    worker = (await job.update())["worker"]
    job.task.cancel()
    await until_dead(worker)
    assert (await pool.run(f"{JOBS}:echo", {})).value == {}


@pytest.mark.parametrize("victim", ["worker", "server"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
async def test_a_job_killed_from_outside_is_run_again(pool, victim, number):
    job = Running(pool)
    first = await job.update()
    os.kill(first[victim], number)
    assert (await job.update())[victim] != first[victim]
    assert (await job.finish()).value == {"stopped": True}
    await until_dead(first["worker"])


async def test_reruns_are_bounded(pool):
    job = Running(pool)
    for _ in range(MAX_ATTEMPTS):
        os.kill((await job.update())["worker"], signal.SIGKILL)
    with pytest.raises(RewardlabError, match="killed from outside"):
        await job.finish()


async def test_neither_loading_nor_work_with_a_heartbeat_times_out(impatient_pool):
    seconds = QUICK.cpu_seconds * 1.5
    result = await impatient_pool.run(f"{JOBS}:compute", {"loading": seconds, "beating": seconds})
    assert result.failure is None


async def test_a_suspended_worker_does_not_time_out(impatient_pool):
    job = Running(impatient_pool, "compute", silent=QUICK.cpu_seconds / 2)
    worker = (await job.update())["worker"]
    os.kill(worker, signal.SIGSTOP)
    await asyncio.sleep(QUICK.cpu_seconds * 2)
    os.kill(worker, signal.SIGCONT)
    assert (await job.finish()).failure is None


async def test_a_suspended_runner_does_not_time_its_worker_out(impatient_pool):
    def stall(update):
        if update["step"] == 0:
            time.sleep(QUICK.blocked_seconds * 2)

    assert (await impatient_pool.run(f"{JOBS}:flood_progress", {}, stall)).failure is None


@pytest.mark.parametrize("kind", [RewardlabError, UsageError])
async def test_a_message_for_the_user_keeps_its_class(pool, kind):
    with pytest.raises(RewardlabError) as caught:
        await pool.run(f"{JOBS}:raise_error", {"kind": kind.__name__})
    assert (caught.type, str(caught.value)) == (kind, "the cause")


async def test_a_bug_in_the_job_comes_with_its_traceback(pool):
    with pytest.raises(RewardlabError, match=r"(?s)in raise_error.*ZeroDivisionError: the cause"):
        await pool.run(f"{JOBS}:raise_error", {"kind": "bug"})


async def test_a_crash_before_lock_down_is_not_the_rewards(pool):
    with pytest.raises(RewardlabError, match=r"(?s)before it ran any reward.*abort_while_loading"):
        await pool.run(f"{JOBS}:abort_while_loading", {})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux refuses the allocation")
async def test_running_out_of_memory_between_reward_calls_is_the_rewards(pool):
    assert (await pool.run(f"{JOBS}:allocate_after_reward", {})).failure.kind == "memory"


@pytest.mark.parametrize(
    "message",
    [
        {"body": "not json"},
        {"body": "{}"},
        {"body": '{"value": [1]}'},
        {"body": "[" * 100_000},
        {"body": "", "length": MAX_MESSAGE_BYTES + 1},
    ],
)
async def test_a_malformed_message_is_a_failure(pool, message):
    result = await pool.run(f"{JOBS}:send_bytes", message)
    assert result.failure.message.startswith("the worker sent")


async def test_a_server_that_fails_to_start_says_why(capfd):
    async with new_pool("warm_up_badly") as pool:
        for _ in range(2):
            with pytest.raises(RewardlabError, match="ImportError: no such learner"):
                await pool.run(f"{JOBS}:echo", {})
    assert capfd.readouterr() == ("", "")


async def test_the_runners_side_loads_no_numpy():
    code = (
        "import sys, rewardlab.engine.workers.pool, rewardlab.engine.reward.static\n"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
