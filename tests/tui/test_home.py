import asyncio
import threading

import pytest
from textual.events import Key

from rewardlab.engine import events as ev
from rewardlab.engine.errors import UsageError
from rewardlab.engine.outcomes import Evaluation
from rewardlab.engine.pool.file import write_pool
from rewardlab.engine.pool.modules import Module
from rewardlab.sessions.store import all_sessions
from rewardlab.tui.screens.home import HomeScreen
from tests.tui.driving import SMALL, driving
from tests.tui.evidence import trace
from tests.tui.script import BRIEF, Script, reward


def finished(name="", model="rules"):
    script = Script(model)
    script.train("control", None, 0.02, 0.02)
    script.propose(reward(0.5))
    script.decide(0)
    script.train("probe", 0, 0.9, 1.0)
    evaluation = Evaluation(episodes=200, success_rate=0.98, mean_return=0.91)
    script.train("full", 0, 1.0, 1.3, evaluation=evaluation, policy="policy.npz")
    script.log(ev.SessionEnded, status="finished")
    script.lock.close()
    script.session.rename(name)
    return script.session


@pytest.fixture
def described(monkeypatch):
    """The tasks that the form has loaded."""
    names = []

    class Inspector:
        async def describe(self, task):
            names.append(task.name)
            return BRIEF.model_copy(update={"info": {"speed": "float: a[/b]"}})

        async def trace(self, task, source, scripts):
            return [trace(script) for script in scripts]

    async def serving(screen):
        return Inspector()

    monkeypatch.setattr("rewardlab.tui.screens.new_session.NewSessionScreen._serving", serving)
    monkeypatch.setattr("rewardlab.tui.screens.new_session.SETTLE_SECONDS", 0)
    return names


async def test_a_past_session_opens_and_replays():
    finished()
    async with driving(HomeScreen, SMALL) as user:
        await user.sees("DoorKey-8x8", "✓ finished", "r0 98%", "2%")
        await user.press("enter")
        await user.sees("r0 chosen")
        await user.press("q")
        await user.sees("r0 98%")
        await user.press("p")
        await user.sees("Replay playing")


async def test_a_status_stays_fresh_and_an_unchanged_one_sends_nothing(script, monkeypatch):
    monkeypatch.setattr("rewardlab.tui.screens.home.SWEEP_SECONDS", 0.02)
    async with driving(HomeScreen, SMALL) as user:
        await user.sees("▶ running", "s stop")
        script.lock.close()
        await user.sees("■ interrupted")
        await user.press("slash")
        painted = user.record_painting()
        await asyncio.sleep(0.6)
        assert not any(painted)


async def test_a_search_that_arrives_at_once_is_text_and_marks_outlast_it():
    finished("dynamo"), finished("other", "openai:qwen")
    async with driving(HomeScreen, SMALL) as user:
        await user.sees("dynamo", "other")
        for key, character in (("slash", "/"), ("d", "d"), ("y", "y")):
            user.app.post_message(Key(key, character))
        await user.sees("1 of 2", "dynamo")
        await user.press("enter", "space", "escape", "slash", *"qwen", "enter", "c")
        await user.sees("A r0 ★ · DoorKey-8x8 · dynamo", "B r0 ★ · DoorKey-8x8 · other")


async def test_a_session_is_renamed_and_deleted_only_when_confirmed():
    session = finished()
    async with driving(HomeScreen, SMALL) as user:
        await user.sees("finished")
        await user.press("r", *"a[/b]", "enter")
        await user.until(lambda: "a[/b]" in user.prose("SessionList"))
        await user.press("d", "escape")
        assert session.name == "a[/b]"
        await user.press("d", "y")
        await user.sees("No sessions yet")
        assert all_sessions() == []


async def test_unreadable_sessions_are_named_and_hide_no_other(home, script):
    finished("sound")
    log = finished("future").folder / "log/000000.json"
    log.write_text(log.read_text().replace('"format":', '"format": 99, "was":'))
    script.train("control", None, 0.0, 0.0)
    script.propose(reward(1))
    script.train("full", 0, 1.0, 1.0)  # With no evaluation, which a finished session has.
    script.log(ev.SessionEnded, status="finished")
    (home / "sessions" / "99-broken\x1b[2J").mkdir()
    async with driving(HomeScreen) as user:
        await user.sees("99-broken", "damaged:", "future", "from a newer rewardlab", "sound")
        assert "\x1b" not in user.screen
        await user.press("d", "y")
        await user.no_longer_sees("99-broken")
        await user.sees("Upgrade")


async def test_the_form_starts_from_the_settings(monkeypatch, described):
    monkeypatch.setenv("REWARDLAB_MODEL", "command:mine")
    monkeypatch.setenv("REWARDLAB_PRESET", "paper")
    monkeypatch.setattr("rewardlab.tui.screens.home.start_runner", lambda session: None)
    monkeypatch.setattr(HomeScreen, "_watch", lambda screen, session: None)
    async with driving(HomeScreen, SMALL) as user:
        await user.sees("No sessions yet")
        await user.press("n", *"8x8")
        await user.sees("command:mine", "● paper", "─ DoorKey-8x8", "▶ agent")
        await user.press("shift+tab", "shift+tab", "space", "enter")
        await user.sees("Sessions · 1")
    spec = all_sessions()[0].load().spec
    assert (spec.task.name, spec.model, spec.preset) == ("DoorKey-8x8", "command:mine", "paper")
    assert spec.auto


async def test_a_pool_in_the_form_brings_its_strategy(monkeypatch, tmp_path, described):
    monkeypatch.chdir(tmp_path)
    write_pool(tmp_path / "p", (Module(name="key", source=reward(1)),))
    monkeypatch.setattr("rewardlab.tui.screens.home.start_runner", lambda session: None)
    monkeypatch.setattr(HomeScreen, "_watch", lambda screen, session: None)
    async with driving(HomeScreen, SMALL) as user:
        await user.press("n", *["tab"] * 5, "p", "tab", "6", "enter")
        await user.sees("Sessions · 1")
    spec = all_sessions()[0].load().spec
    assert (spec.strategy, spec.pool[0].name, spec.caps.probes) == ("mlref", "key", 6)


async def test_a_task_of_ones_own_runs_only_on_request(monkeypatch, tmp_path, described):
    (tmp_path / "m.py").touch()
    monkeypatch.chdir(tmp_path)
    answer = threading.Event()

    def make_spec(task, **choices):
        answer.wait(10)
        raise UsageError("It never ends [/b].")

    monkeypatch.setattr("rewardlab.tui.panes.form.make_spec", make_spec)
    async with driving(HomeScreen, SMALL) as user:
        await user.press("n", *"m.py:f")
        await user.sees("as typed", "ctrl+t tries it out")
        assert "m.py:f" not in described
        await user.press("ctrl+t")
        await user.sees("float: a[/b]")
        await user.press("enter")
        await user.sees("Checking that it can run")
        await user.press("escape")
        await user.sees("Cancelled")
        answer.set()
        await user.press("enter")
        await user.sees("✗ It never ends [/b].")
        assert all_sessions() == []
