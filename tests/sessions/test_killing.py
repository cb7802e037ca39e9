import random
import signal
import subprocess

import psutil

from rewardlab.sessions.control import start_runner, stop_runner
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session, find_session
from tests.cli.command import COMMAND
from tests.sessions.killing import Ordeal, strays, wait_until


def test_killed_viewers_runners_and_workers_change_no_result():
    calm = Ordeal(seed=0)
    expected = calm.outcome()
    ordeal, dice = Ordeal(seed=0), random.Random(0)
    for role, share in (("viewer", 0.2), ("worker", 0.45), ("runner", 0.7)):
        ordeal.advance(share * calm.progress)
        assert ordeal.kill(role, dice) not in (None, "ended")
    assert ordeal.outcome() == expected
    wait_until(lambda: not strays(), "the last process to go")


def test_ctrl_c_in_headless_mode_leaves_no_process():
    command = [COMMAND, "run", "blocked", "--headless", "--probe-steps", "99999999"]
    # A test runner may have been started with the signal ignored.
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=restore) as process:
        wait_until(lambda: len(strays()) > 2 and find_session("last").load().runs, "a run")
        process.send_signal(signal.SIGINT)
        assert b"interrupted" in process.communicate(timeout=60)[0]
    assert (process.returncode, strays()) == (1, [])
    assert not find_session("last").load().ended.by_system


def test_stop_ends_a_runner_that_hangs(monkeypatch):
    monkeypatch.setattr("rewardlab.sessions.control.POLITE_SECONDS", 0.2)
    session = create_session(make_spec("lavagap"))
    start_runner(session)
    psutil.Process(wait_until(lambda: session.runner()[1], "the runner")).suspend()
    stop_runner(session)
    assert session.load().ended.status == "interrupted"
    wait_until(lambda: not strays(), "its workers to go")
