from textual.widgets import Input

from rewardlab.sessions.store import all_sessions
from rewardlab.tui.screens.home import HomeScreen
from tests.tui.driving import SMALL, driving


async def test_a_past_session_opens_and_replays(script):
    script.to_the_end()
    async with driving(HomeScreen, SMALL) as user:
        await user.sees("DoorKey-8x8", "✓ finished", "r1 98%")
        await user.press("n", "escape", "enter")
        await user.sees("r1 chosen")
        await user.press("q")
        await user.sees("New session", "r1 98%")
        await user.press("p")
        await user.sees("Replay playing")


async def test_a_damaged_session_does_not_hide_the_others(script, home):
    (home / "sessions" / "99999999-broken").mkdir()
    async with driving(HomeScreen) as user:
        await user.sees("99999999-broken", "can't be read", "DoorKey-8x8")
        await user.press("enter")
        await user.sees("damaged")


async def test_the_form_refuses_an_unknown_designer():
    async with driving(HomeScreen) as user:
        await user.sees("None yet", "BlockedUnlockPickup", "Move the ball")
        user.app.screen.query_one(Input).value = "nonsense"
        await user.press("tab", "enter")
        await user.until(lambda: user.screen.count("nonsense") > 1)
        assert all_sessions() == []
