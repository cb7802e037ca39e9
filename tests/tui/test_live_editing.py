"""The checker at work while the user types."""

import pytest

from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.errors import RewardlabError
from tests.tui.driving import SMALL, watching
from tests.tui.evidence import FARMABLE, report
from tests.tui.script import Script, reward


@pytest.fixture
def faulty(script):
    script.propose(reward(0.5), report=report(FARMABLE, stalling=9.8))
    return script


async def test_findings_and_returns_follow_the_text(faulty, inspector):
    async with watching(faulty.session) as user:
        await user.until(lambda: inspector.servers == 1)
        await user.press("e")
        await user.sees("your edit", "farmable", "3 ●        reward += 0.5")
        assert inspector.checked == []

        await user.press("#")
        await user.sees("no fault found", "9.8 → 0.2", "3          #reward += 0.5")
        assert inspector.checked == [reward(0.5).replace("reward +=", "#reward +=")]
        await user.press("escape", "k")
        await user.sees("▶ farmable")
    assert inspector.servers == 0


async def test_a_new_line_keeps_its_indent(faulty, inspector):
    async with watching(faulty.session) as user:
        await user.press("e", "end", "enter", "x", ":", "enter", "y")
        await user.until(lambda: inspector.checked and "y" in inspector.checked[-1].split())
    assert "reward += 0.5\n        x:\n            y\n" in inspector.checked[-1]


async def test_a_slow_check_holds_up_no_key_and_is_cancelled_by_the_next(faulty, inspector):
    inspector.ready.clear()
    async with watching(faulty.session) as user:
        await user.press("e", "a")
        await user.until(lambda: inspector.checked)
        await user.press("b")
        await user.sees("abreward")
        await user.until(lambda: inspector.cancelled == inspector.checked[:1])
        inspector.ready.set()
        await user.sees("no fault found")


async def test_half_a_word_moves_nothing(faulty, inspector):
    broken = Finding(kind="invalid", severity="fault", lines=(3,), message="'(' was never closed")
    inspector.answer = lambda source: report(broken, conclusive=False, examples={})
    async with watching(faulty.session, SMALL) as user:
        await user.press("e")
        await user.sees("your edit", "pick up, drop")
        before = user.prose("Diagnostics"), user.app.screen.query_one("MarkedBox").region
        await user.press("(")
        await user.sees("✗ line 3: '(' was never closed", "from the last text that ran", "3 ✗")
        assert (user.prose("Diagnostics"), user.app.screen.query_one("MarkedBox").region) == before


async def test_a_failed_server_is_named_and_replaced(faulty, inspector):
    def fail(source):
        raise RewardlabError("The worker server failed")

    inspector.answer = fail
    async with watching(faulty.session) as user:
        await user.press("e", "#")
        await user.sees("Can't check: The worker server failed")
        assert inspector.servers == 0
        inspector.answer = lambda source: report()
        await user.press("#")
        await user.sees("no fault found")
        assert "Can't check" not in user.screen


async def test_nothing_is_checked_with_the_checker_off(inspector):
    script = Script(checker="off")
    script.propose(reward(0.5))
    async with watching(script.session) as user:
        await user.press("e", "#")
        await user.pilot.pause(0.3)
        assert (inspector.servers, inspector.checked) == (0, [])
