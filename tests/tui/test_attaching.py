"""Coming and going: the runner, unsent text, other viewers and the terminal itself."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest

from rewardlab.engine import events as ev
from rewardlab.sessions import trust
from tests.tui.driving import SMALL, watching
from tests.tui.script import reward

SOURCE = reward(0.5)


async def test_opening_revives_a_runner_and_a_key_resumes_one_that_dies(script, runners):
    script.propose(SOURCE)
    script.lock.close()
    async with watching(script.session, SMALL) as user:
        await user.sees("a accept")
        assert script.session.is_watched()
        await user.press("e", "#")
        runners.pop().close()
        await user.sees("The runner died.", "^r resume")
        await user.press("ctrl+r")
        await user.sees("Review r0", "#def reward_fn")
        assert len(runners) == 1
    assert not script.session.is_watched()


async def test_a_failed_session_waits_for_the_key(script, runners):
    script.log(ev.SessionEnded, status="failed", cause="The model is down.")
    script.lock.close()
    async with watching(script.session, SMALL) as user:
        await user.sees("The model is down.", "R resumes it")
        assert not runners
        await user.press("R")
        await user.sees("Resuming")


async def test_someone_elses_session_is_not_resumed(script):
    script.propose(SOURCE)
    script.lock.close()
    trust.forget(script.session.id)
    async with watching(script.session, SMALL) as user:
        await user.press("R")
        await user.sees("Can't resume it", "It runs the shell command: my-model")
    assert not script.session.runner_alive()


async def test_a_held_lock_is_no_consent_to_run_its_code(script):
    script.propose(SOURCE)
    trust.forget(script.session.id)
    async with watching(script.session) as user:
        await user.press("e")
        await user.sees("You haven't agreed")


async def test_typing_is_saved_restored_and_discarded_once_it_counts(script):
    script.propose(SOURCE)
    async with watching(script.session, SMALL) as user:
        await user.press("e", "#")
        await user.until(lambda: script.session.draft(0) == f"#{SOURCE}")
    async with watching(script.session, SMALL) as user:
        await user.sees("#def reward_fn")
        await user.press("ctrl+s")
        assert script.session.draft(0)
        script.decide(0, "edit", f"#{SOURCE}")
        await user.until(lambda: script.session.draft(0) is None)


async def test_the_viewer_that_answers_second_is_told_and_keeps_its_words(script):
    script.propose(SOURCE)
    script.session.save_draft(0, "pay less", "re-prompt")
    async with watching(script.session) as user:
        await user.sees("Re-prompt r0", "pay less")
        await user.press("enter")
        script.decide(0)
        script.propose(reward(0.1))
        await user.sees("r0 was accepted in another viewer", "words kept")
        await user.press("r")
        await user.sees("Re-prompt r1", "pay less")


@pytest.mark.parametrize("bell", [True, False])
async def test_the_bell_rings_once_for_a_review(script, monkeypatch, bell):
    monkeypatch.setenv("REWARDLAB_BELL", str(bell))
    rung = []
    async with watching(script.session, SMALL) as user:
        user.app.bell = lambda: rung.append(True)
        script.propose(SOURCE)
        await user.sees("Review r0")
        script.start("control")
        await user.sees("Control")
        assert len(rung) == bell


async def test_a_review_of_no_revision_is_damage(script):
    async with watching(script.session, SMALL) as user:
        script.log(ev.ReviewOpened, key="ask7", revision=7)
        await user.sees("✗ Damaged")


def test_a_terminal_that_closes_with_no_signal_ends_the_viewer_and_loses_no_text(script):
    script.propose(SOURCE)
    script.session.save_draft(0, "less", "re-prompt")
    ours, its = pty.openpty()
    command = [Path(sys.executable).with_name("rewardlab"), "attach", script.session.id]
    viewer = subprocess.Popen(command, stdin=its, stdout=its, stderr=its, start_new_session=True)
    os.close(its)
    try:
        for awaited, keys in ((b"enter sends", b"%"), (b"less%", b"")):
            shown = b""
            while awaited not in shown:
                assert select.select([ours], [], [], 60)[0], shown
                shown += os.read(ours, 65536)
            os.write(ours, keys)
        os.close(ours)
        viewer.wait(60)
    finally:
        viewer.kill()
    assert script.session.draft(0, "re-prompt") == "less%"
