"""What the main screen shows."""

import asyncio

import pytest

from rewardlab.engine import events as ev
from rewardlab.engine.outcomes import Failure
from tests.tui.driving import SMALL, WIDE, watching
from tests.tui.script import Script, reward


@pytest.mark.parametrize("size", [SMALL, (120, 32), WIDE])
async def test_a_review_shows_the_new_code_beside_the_probe_that_led_to_it(script, size):
    script.to_second_review()
    async with watching(script.session, size) as user:
        await user.sees(
            *("DoorKey-8x8", "command:my-model", "2 calls", "2.4k tokens", "auto off"),
            *("Probe r0", "success 7%", "shaped return 9.87", "┄ control", "400k steps"),
            *("reward hacking", "FIRED", "9.80", "picked up key", "90%"),
            *("Reward r1", "Pay less for the key.", "reward += 0.01", "? help"),
        )


async def test_a_small_screen_names_the_milestone_where_most_are_lost(script):
    script.to_second_review()
    async with watching(script.session, SMALL) as user:
        await user.sees("funnel ▆▁ solved", "90→7%")


async def test_a_reply_streams_in_and_a_probe_moves_its_triggers(script):
    async with watching(script.session) as user:
        script.ask()
        script.stream("Thinking aloud.\n```python\ndef reward_")
        await user.sees("Writing r0", "Thinking aloud.", "1   def reward_")
        script.propose(reward(0.5))
        script.decide(0)
        key = script.start("probe", 0)
        script.climb(key, success=0.05, earned=3.0)
        await user.sees(
            "Probing r0", "400k steps", "200k/s", "closed door", "FIRED", "success 0.05 < 0.2"
        )
        script.climb(key, success=0.8, earned=3.0)
        await user.sees("800k steps", "success 0.80 ≥ 0.2")
        assert "FIRED" not in user.screen


async def test_the_end_of_a_long_reply_stays_in_sight(script):
    script.ask()
    script.stream("".join(f"thought {number}\n" for number in range(100)))
    async with watching(script.session, SMALL) as user:
        await user.sees("thought 99")


async def test_diff_reply_and_moving_between_revisions(script):
    script.to_second_review()
    async with watching(script.session) as user:
        await user.press("d")
        await user.sees("diff from r0", "-         reward += 0.5", "3 +         reward += 0.01")
        await user.press("t")
        await user.sees("Reward r1 · reply")
        await user.press("t", "[")
        await user.sees("Reward r0", "3           reward += 0.5", "r1 waits for review")
        await user.until(lambda: "accept" not in user.footer and "diff" not in user.footer)
        await user.press("a")
        assert script.commands() == []
        await user.press("]")
        await user.sees("Reward r1", "a accept")


async def test_a_failed_revision_shows_its_line_and_cannot_be_accepted(script):
    failure = Failure(kind="crash", message="NameError: bonus", line=43)
    script.propose("# filler\n" * 40 + reward("bonus"), failure=failure, printed="step one\n")
    async with watching(script.session, SMALL) as user:
        await user.sees("43 ▶", "╰ NameError: bonus", "r0 ✗ failed", "step one", "e edit")
        assert "accept" not in user.footer
        await user.press("a")
        assert script.commands() == []


async def test_text_from_a_session_is_neither_markup_nor_escape_codes():
    nasty = "a[/b] state[key] \x1b]0;title\x07"
    script = Script(model=f"command:{nasty}")
    failure = Failure(kind="crash", message=f"why {nasty}", line=1)
    script.propose(f"code {nasty}\n", says=f"says {nasty}", failure=failure, printed=f"out {nasty}")
    script.decide(0, "re-prompt", nasty)
    script.log(ev.SessionEnded, status="failed", cause=f"cause {nasty}")
    async with watching(script.session) as user:
        places = ("command:", "why ", "code ", "says ", "out ", "cause ")
        await user.sees(*(f"{place}a[/b] state[key]" for place in places))
        assert "\x1b" not in user.screen


async def test_the_result_stands_beside_the_control(script):
    script.to_the_end()
    async with watching(script.session, SMALL) as user:
        await user.sees("Finished", "r1 chosen: 98% success in evaluation", "control 2%")
        assert "auto" not in user.footer
        await user.press("q")
        await user.until(lambda: user.app.return_code == 0)


async def test_a_runner_that_dies_leaves_the_session_interrupted(script):
    script.to_second_review()
    async with watching(script.session) as user:
        await user.sees("a accept")
        script.lock.close()
        await user.sees("Interrupted")
        await user.no_longer_sees("a accept")


async def test_a_log_that_gets_damaged_is_named(script):
    async with watching(script.session) as user:
        (script.session.folder / "log/000000.json").write_text("nonsense\n")
        await user.sees("can't be followed", "✗ Damaged")
        await user.press("q")
        await user.until(lambda: user.app.return_code == 0)


async def test_an_idle_screen_paints_nothing_and_a_probe_spares_the_code(script):
    script.propose(reward(0.5))
    script.decide(0)
    key = script.start("probe", 0)
    script.climb(key, 0.5, 1.0, points=11)
    async with watching(script.session) as user:
        await user.sees("440k steps", "stop early")
        await user.pilot.pause(0.3)
        painted = user.record_painting()
        await asyncio.sleep(0.5)
        assert not any(painted)
        script.climb(key, 0.5, 1.0, points=1)
        await user.until(lambda: "480k steps" in "".join(painted))
        assert "reward_fn" not in "".join(painted)


async def test_on_a_busy_link_only_the_first_point_after_accepting_is_drawn(script, monkeypatch):
    monkeypatch.setattr("rewardlab.tui.screens.session.link_is_clear", lambda app: False)
    script.propose(reward(0.5))
    async with watching(script.session) as user:
        await user.press("a")
        script.decide(0)
        key = script.start("probe", 0)
        await user.sees("Probing r0")
        script.climb(key, 0.5, 1.0, points=1)
        await user.sees("40k steps")
        script.climb(key, 0.5, 1.0, points=1)
        await user.until(lambda: len(user.app.screen.feed.state.runs[key].curve) == 2)
        assert "80k steps" not in user.screen


async def test_the_selected_revision_stays_in_a_crowded_strip_at_any_size(script):
    for _ in range(15):
        script.propose("", review=False, failure=Failure(kind="reply", message="It held no code."))
    async with watching(script.session, SMALL) as user:
        await user.sees("«", "[r14 ✗ failed]", "It held no code.")
        await user.pilot.resize_terminal(20, 8)
        await user.pilot.resize_terminal(*WIDE)
        await user.press(*"[" * 14)
        await user.sees("[r0 ✗ failed]", "»")


async def test_help_lists_the_keys_that_work_now_first(script):
    async with watching(script.session) as user:
        await user.press("f1")
        await user.sees("a trigger fired")
        now, later = user.screen.split("At other times")
        assert "Switch auto mode" in now
        assert "Edit it in $VISUAL or $EDITOR" in later
        await user.press("escape")
        await user.no_longer_sees("a trigger fired")
