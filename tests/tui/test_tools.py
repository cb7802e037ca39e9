"""Forks, more seeds, the calls, the meter, the palette, themes and copying."""

from textual.events import Paste

from rewardlab.engine import events as ev
from rewardlab.engine.spec import Caps
from rewardlab.sessions.inbox import ProbeSeeds
from rewardlab.tui.app import RewardlabApp
from rewardlab.tui.screens.live import LiveScreen
from rewardlab.tui.screens.replay import ReplayScreen
from tests.tui.driving import SMALL, driving, watching
from tests.tui.script import Script, reward

NASTY = "a[/b] \x1b]0;title\x07"


async def test_a_fork_from_a_replay_goes_live(script, runners):
    script.to_second_review()
    async with driving(lambda: ReplayScreen(script.session), SMALL) as user:
        await user.press("end", "[", "F", "x", "enter")
        await user.sees("Fork from r0", "✗ --model must be")
        await user.press("backspace", "tab", "2", "enter")
        await user.sees(f"fork of {script.session.id[-6:]} r0")
        assert user.app.last_session.load().spec.method.rounds == 2
        assert len(runners) == 1
        await user.press("q", "d")
        await user.until(lambda: user.app.return_code == 0)


async def test_more_seeds_lead_to_a_verdict_and_are_not_the_sessions_own_runs(script):
    script.to_second_review()
    async with watching(script.session) as user:
        await user.press("m", "m")
        await user.until(lambda: len(list(script.session.folder.glob("inbox/*.json"))) == 2)
        assert script.commands() == [ProbeSeeds(revision=1), ProbeSeeds(revision=0, count=3)]
        script.decide(1)
        for revision in (1, 0):
            script.log(ev.SeedsRequested, revision=revision, seeds=(1, 2, 3))
        keys = [(script.start("rerun", r, seed), r, seed) for r in (1, 0) for seed in (1, 2, 3)]
        await user.sees("6 seeds to go", "can't tell yet")
        assert "stop early" not in user.footer
        for key, revision, seed in keys:
            script.climb(key, revision * 0.8 + seed / 50, 1.0, points=2)
            script.finish(key)
        await user.sees("▲ better than r0", "r0 4 seeds")
        await user.press("c")
        await user.until(lambda: type(user.app.screen).__name__ == "CompareScreen")


async def test_the_meter_health_and_zoom():
    script = Script(caps=Caps(calls=2, tokens=50_000))
    script.to_second_review()
    async with watching(script.session, SMALL) as user:
        await user.sees("2/2 calls · 2.4k/50k tokens")
        assert "? help" in user.footer
        await user.press("h", "z", "tab")
        await user.sees("PPO health r0", "approx_kl 0.01", "explained variance 0.5")
        assert "reward_fn" not in user.screen
        await user.press("escape")
        script.log(ev.CapReached, cap="2 model calls")
        await user.sees("reward_fn", "The cap of 2 model calls is reached.")


async def test_calls_are_shown_and_copied_as_plain_text(script):
    script.propose(reward(0.5), says=NASTY)
    async with watching(script.session) as user:
        await user.press("p")
        await user.sees("call 1 → r0", "System", "```python", "a[/b]")
        await user.press("y", "r")
        await user.until(lambda: user.app.clipboard.startswith("a[/b] \ufffd]0;"))
        await user.press("escape", "e")
        user.app.notify(NASTY, title=NASTY)
        user.app.post_message(Paste(f"# {NASTY}\r"))
        await user.sees("1  # a[/b]", "2  def reward_fn")
        assert "\x1b" not in user.screen


async def test_the_palette_follows_the_context_and_remembers_a_theme(script):
    script.propose(reward(0.5))
    async with watching(script.session) as user:
        await user.press("ctrl+p")
        await user.sees("Accept the revision", "Fork a new session")
        assert "Resume" not in user.screen
        assert not user.app.focused.cursor_blink
        await user.press(*"them", "enter")
        await user.sees("rewardlab-light")
        await user.press("down", "enter", "ctrl+p", *"acc", "enter")
        await user.until(script.commands)
    assert RewardlabApp(lambda: LiveScreen(script.session)).theme == "rewardlab-light"
