"""The app against the real runner, workers and training."""

from rewardlab.sessions.control import start_runner, stop_runner
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session
from tests.tui.driving import watching

PATIENCE = 180
"""Seconds. The first session on a machine compiles its kernels."""


async def test_re_prompt_edit_accept_and_auto_lead_to_a_result():
    session = create_session(make_spec("doorkey-5x5", model="rules", probe_steps=40_000, rounds=1))
    start_runner(session)
    try:
        async with watching(session) as user:
            await user.sees("Review r0", "def reward_fn", patience=PATIENCE)
            await user.press("r", *"weaker", "enter")
            await user.sees("Review r1", patience=PATIENCE)

            await user.press("e", "(", "enter", "ctrl+s")
            await user.sees("✗ line", patience=PATIENCE)
            await user.press("ctrl+z", "ctrl+z", "#", "enter", "ctrl+s")
            await user.sees("Review r2", "by you", patience=PATIENCE)

            await user.press("a", "A")
            await user.sees("Finished", "success in evaluation", "auto on", patience=PATIENCE)
    finally:
        stop_runner(session)
    revisions = session.load().revisions
    assert [r.decision.decision.action for r in revisions[:3]] == ["re-prompt", "edit", "accept"]
    assert revisions[2].revision.source == "#\n" + revisions[1].revision.source
