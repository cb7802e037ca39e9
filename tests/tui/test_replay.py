import pytest

from rewardlab.tui.feeds import LONGEST_WAIT, Recording
from rewardlab.tui.screens.replay import ReplayScreen
from tests.tui.driving import SMALL, driving
from tests.tui.script import reward


def test_a_long_wait_is_cut_short_and_speed_scales_the_clock(script):
    script.propose(reward(0.5))
    script.clock += 3600
    script.decide(0)
    recording = Recording(script.session, speed=2)
    recording.jump(to_end=True)
    recording.step(forward=False)
    assert recording.duration - recording.clock == pytest.approx(LONGEST_WAIT)
    recording.play_for(LONGEST_WAIT * 0.4)
    assert recording.state.open_reviews == [0]
    recording.play_for(LONGEST_WAIT * 0.2)
    assert recording.state.open_reviews == []
    assert not recording.playing


def test_a_step_crosses_a_whole_curve_both_ways(script):
    script.train("control", None, 0.1, 0.1)
    recording = Recording(script.session)
    for _ in range(3):
        recording.step(forward=True)
    assert len(recording.state.control.curve) == 10
    recording.step(forward=False)
    assert recording.state.control.curve == []


async def test_replay_plays_steps_and_decides_nothing(script):
    script.to_the_end()
    async with driving(lambda: ReplayScreen(script.session, speed=16), SMALL) as user:
        await user.sees("Replay ended", "event 21 of 21", "r1 chosen: 98%", "? help")
        await user.press("left")
        await user.sees("Replay paused", "event 20 of 21")
        assert "Finished" not in user.screen

        await user.press("home", *["right"] * 7)
        await user.sees(" 8 of 21", "Review r0", "reward += 0.5")
        await user.press("a", "A", "s")
        assert script.commands() == []

        await user.press("-")
        await user.sees(" 8×")
        await user.press("+", "+", "space")
        await user.sees("32×", "Finished")
