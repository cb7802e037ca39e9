import threading

from textual.widgets import Input

from rewardlab.engine.errors import UsageError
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
        user.app.screen.query_one("#model", Input).value = "nonsense"
        await user.press("tab", "enter")
        await user.until(lambda: user.screen.count("nonsense") > 1)
        assert all_sessions() == []


async def test_a_task_of_ones_own_is_tried_out_while_the_form_stays_alive(monkeypatch, tmp_path):
    (tmp_path / "maze.py").touch()
    monkeypatch.chdir(tmp_path)
    asked, answer = [], threading.Event()

    def make_spec(task, **choices):
        asked.append((task.name, task.success, choices["goal"]))
        answer.wait(10)
        raise UsageError("It never ends [/b].")

    monkeypatch.setattr("rewardlab.tui.panes.form.make_spec", make_spec)
    async with driving(HomeScreen, SMALL) as user:
        await user.press("enter", "home", "enter")
        await user.sees("Your own", "file.py:factory")
        await user.press(*"maze.py:make", "tab", *"quit", "tab", *"done", "enter", "enter")
        await user.sees("Trying the task out")
        answer.set()
        await user.sees("✗ It never ends [/b].")
        assert asked == [("maze.py:make", "done", "quit")]
        assert all_sessions() == []
