"""Live editing and driving against real workers."""

import psutil
import pytest

from tests.tui.driving import watching
from tests.tui.evidence import report
from tests.tui.script import reward

PATIENCE = 180
"""Seconds. The first check on a machine compiles its kernels."""


@pytest.fixture
def inspector():
    """In place of the fake."""


async def test_an_edit_is_checked_and_driven_and_no_worker_is_left(script):
    script.propose(reward(0.5), report=report())
    before = set(psutil.Process().children(recursive=True))
    async with watching(script.session) as user:
        await user.press("e", "down", "down", "end", "1")
        await user.sees("▶ farmable · line 3", "3 ●", patience=PATIENCE)
        await user.press("(")
        await user.sees("✗ line 3", "▶ farmable")
        await user.press("backspace", *" * 0")
        await user.no_longer_sees("farmable")

        await user.press("escape", "d", "w", "D", "left", "left", "right")
        await user.sees("step 3 of 3", "turn right", "step_count 3", "Ly locked")
        started = set(psutil.Process().children(recursive=True)) - before
        assert started
    assert not [process for process in started if process.is_running()]
