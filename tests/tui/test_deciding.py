"""What keys send to the runner, and what becomes of the user's text."""

import contextlib

import pytest
from textual.events import Key

from rewardlab.engine import events as ev
from rewardlab.engine.outcomes import Failure
from rewardlab.sessions.inbox import Decide, StopRun, StopSession, SwitchAuto
from tests.tui.driving import SMALL, watching
from tests.tui.script import Script, reward

SOURCE = reward(0.5)


def decision(action, text="", revision=0):
    return Decide(decision=ev.Decision(revision=revision, action=action, text=text))


@pytest.fixture
def reviewing(script):
    script.propose(SOURCE)
    return script


async def test_accept_is_sent_once(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("a", "a")
        assert reviewing.commands() == [decision("accept")]


async def test_a_rejected_edit_stays_in_the_editor_at_its_line(reviewing):
    async with watching(reviewing.session, SMALL) as user:
        await user.press("e", "#", "enter", "ctrl+s")
        await user.sees("Validating")
        (sent,) = reviewing.commands()
        assert sent == decision("edit", f"#\n{SOURCE}")

        failure = Failure(kind="invalid", message="a[/b] is wrong", line=4)
        reviewing.log(ev.EditRejected, edit=sent.decision, failure=failure)
        await user.sees("line 4: a[/b] is wrong")
        await user.press("x", "ctrl+j")
        mended = f"#\n{SOURCE}".replace("reward +=", "xreward +=")
        assert reviewing.commands() == [decision("edit", mended)]

        reviewing.decide(0, "edit", mended)
        reviewing.propose(mended, author="person")
        await user.sees("Reward r1", "by you", "a accept")


async def test_a_rejected_edit_outlives_the_viewer(reviewing):
    failure = Failure(kind="invalid", message="no good")
    reviewing.session.save_draft(0, "my attempt")
    reviewing.log(ev.EditRejected, edit=decision("edit", "my attempt").decision, failure=failure)
    async with watching(reviewing.session) as user:
        await user.sees("my attempt", "no good")


async def test_escape_asks_before_text_is_lost(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("e", "escape")
        await user.no_longer_sees("Editing")
        await user.press("e", *"qa", "escape", "k")
        await user.sees("edit kept")
        await user.press("e")
        await user.sees("qadef reward_fn")
        await user.press("escape", "d", "e")
        await user.sees("Editing r0")
        assert "qadef" not in user.screen
        await user.press("ctrl+s")
        await user.sees("Nothing was changed")
        assert reviewing.commands() == []


async def test_an_edit_survives_a_decision_from_another_viewer(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("e", "#")
        reviewing.decide(0)
        await user.sees("The review has closed", "#def reward_fn")
        reviewing.propose(reward(0.1))
        await user.sees("Review r1")
        await user.press("ctrl+s")
        assert reviewing.commands() == [decision("edit", f"#{SOURCE}", revision=1)]


@pytest.mark.parametrize(
    ("editor", "seen", "sent"),
    [
        ("""sh -c 'echo "# mine" >> "$0"'""", "Validating", [f"{SOURCE}# mine\n"]),
        ("""sh -c 'echo "# mine" >> "$0"; exit 3'""", "edit kept", []),
        ("""sh -c 'rm "$0"'""", "Can't edit with sh", []),
        ("true", "Nothing was changed", []),
        ("no-such-editor", "No editor 'no-such-editor'", []),
    ],
)
async def test_the_users_own_editor(reviewing, monkeypatch, editor, seen, sent):
    monkeypatch.setenv("VISUAL", editor)
    async with watching(reviewing.session) as user:
        monkeypatch.setattr(user.app, "suspend", contextlib.nullcontext)  # Pilot has no terminal.
        await user.press("E")
        await user.sees(seen)
        assert reviewing.commands() == [decision("edit", text) for text in sent]


async def test_a_re_prompt_keeps_its_words_across_escape(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("r", "enter", *"pay", "escape")
        assert reviewing.commands() == []
        await user.press("r", *" less")
        assert "more exploration" not in user.screen
        await user.press("enter")
        assert reviewing.commands() == [decision("re-prompt", "pay less")]


async def test_keys_that_arrive_together_act_in_order(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("r")
        for key in (*"lex", "backspace", *"ss", "enter"):
            user.app.post_message(Key(key, key if len(key) == 1 else None))
        await user.no_longer_sees("Re-prompt r0")
        await user.pilot.pause()
        assert reviewing.commands() == [decision("re-prompt", "less")]


async def test_an_editing_key_acts_once(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("e", "down", "#", "x", "backspace", "ctrl+s")
        assert reviewing.commands() == [decision("edit", SOURCE.replace("    if", "#    if"))]


async def test_rules_is_not_passed_off_as_a_model():
    script = Script(model="rules")
    script.propose(SOURCE)
    async with watching(script.session) as user:
        await user.sees("rules (no model)")
        await user.press("r")
        await user.sees("not a language model", "more exploration")


async def test_auto_goes_on_and_off(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("A")
        reviewing.log(ev.AutoSwitched, on=True)
        await user.sees("auto on")
        await user.press("A")
        assert reviewing.commands() == [SwitchAuto(on=True), SwitchAuto(on=False)]


async def test_stop_early_ends_the_probe_and_not_the_control(reviewing):
    reviewing.decide(0)
    probe = reviewing.start("probe", 0)
    reviewing.start("control")
    async with watching(reviewing.session) as user:
        await user.press("s")
        assert reviewing.commands() == [StopRun(key=probe)]


async def test_detaching_sends_nothing(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("q", "escape")
        assert user.app.return_code is None
        await user.press("q", "d")
        await user.until(lambda: user.app.return_code == 0)
    assert reviewing.commands() == []


async def test_stopping_waits_for_the_runner(reviewing):
    async with watching(reviewing.session) as user:
        await user.press("q", "s")
        await user.sees("Stopping…")
        assert reviewing.commands() == [StopSession()]
        assert user.app.return_code is None
        reviewing.log(ev.SessionEnded, status="interrupted")
        await user.until(lambda: user.app.return_code == 0)
