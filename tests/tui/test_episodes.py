"""The episode viewer: watching stored episodes, and driving."""

import pytest
from textual.events import Key

from rewardlab.engine import events as ev
from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.sessions.traces import save_traces
from rewardlab.sessions.trust import forget
from rewardlab.tui.screens.live import LiveScreen
from rewardlab.tui.screens.replay import ReplayScreen
from tests.tui.driving import SMALL, WIDE, driving, watching
from tests.tui.evidence import FARMABLE, FARMING, SOLVING, report, trace, trained_report
from tests.tui.script import reward


@pytest.fixture
def faulty(script):
    script.propose(reward(0.5), report=report(FARMABLE))
    return script


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_every_pane_keeps_step_with_the_witness(faulty, size):
    async with watching(faulty.session, size) as user:
        await user.press("w")
        await user.sees("[● farmable]", "repeated: 9.8", "Level 7", "Ky key", "step  0 of 40")
        await user.press("n")
        await user.sees(
            "step  3", "Step · pick up", "shaped +0.5", "total 0.5", "3     +0.5 ▶", "2          ▌"
        )
        await user.sees("• pickups 1", "• event_text 'picked up")
        await user.press("right")
        await user.sees("step  4", "shaped -0.001", "  pickups 1")
        assert "+0.5" not in user.screen
        await user.press("n")
        await user.sees("step  6", "total 0.99", "• pickups 2")
        await user.press("N", "left")
        await user.sees("step  2", "pickups 0")
        await user.press("end", "right")
        await user.sees("step 40 of 40", "timed out")
        await user.press("home", "left")
        await user.sees("step  0")
        await user.press("escape")
        await user.sees("Review r0")


async def test_play_runs_to_the_end_of_another_episode_and_falls_silent(faulty):
    async with watching(faulty.session, SMALL) as user:
        await user.press("w", "]")
        await user.sees("[solving]", "step 0 of 6")
        await user.press("+", "+", "space")
        await user.sees("Paused  16/s step 6 of 6", "task +1", "• • • • ▶K")
        await user.pilot.pause(0.2)
        painted = user.record_painting()
        await user.pilot.pause(0.4)
        assert not any(painted)


async def test_a_large_world_follows_the_agent_on_a_small_screen(faulty):
    save_traces(faulty.session, "ask0", [trace(FARMING), trace(SOLVING, size=25)])
    async with watching(faulty.session, SMALL) as user:
        await user.press("w", "]")
        await user.sees("follows the agent", "██▶ Ky")
        await user.press("end", "left")
        await user.sees("▶K★ ██")


async def test_a_failure_is_shown_at_its_step_and_line(faulty):
    whole = trace(FARMING)
    steps = (whole.steps[0], whole.steps[1].model_copy(update={"shaped": None}))
    failure = Failure(kind="crash", message="KeyError: 'door'", line=2)
    failed = whole.model_copy(update={"steps": steps, "ending": "failed", "failure": failure})
    save_traces(faulty.session, "ask0", [failed])
    async with watching(faulty.session, SMALL) as user:
        await user.press("w")
        await user.sees("step 0 of 2")
        await user.press("n")
        await user.sees("shaped failed", "╰ KeyError: 'door'")


@pytest.mark.parametrize("damage", ["missing", "garbled", "another episode", "no grids"])
async def test_a_damaged_file_is_a_message(faulty, damage):
    gridless = trace(FARMING).model_copy(update={"grids": ()})
    name = save_traces(
        faulty.session, "ask0", [gridless if damage == "no grids" else trace(SOLVING)]
    )
    if damage == "missing":
        (faulty.session.folder / name).unlink()
    elif damage == "garbled":
        (faulty.session.folder / name).write_bytes(b"nonsense")
    async with watching(faulty.session) as user:
        await user.press("w")
        await user.sees("Can't show this episode", "damaged")
        await user.press("right", "n", "space", "end", "d")
        await user.sees("Driving step 0 of 0", "Level 7")


async def test_driving_goes_on_from_the_step_in_view(faulty, inspector):
    async with watching(faulty.session, SMALL) as user:
        await user.press("w")
        await user.sees("step  0")
        await user.press("n", "d", "d", "p")
        await user.sees("You drive", "step 5 of 5", "shaped +0.5", "• pickups 2")
        await user.press("u")
        await user.sees("step 4 of 4", "Step · drop")
        await user.press("l")
        await user.sees("Level 8", "step 0 of 0")
        await user.press("escape")
        await user.sees("step  3 of 40")


async def test_no_key_is_lost_to_a_slow_worker_or_kept_past_the_end(faulty, inspector):
    inspector.ready.clear()
    async with watching(faulty.session, SMALL) as user:
        await user.press("w")
        await user.sees("step  0")
        for key in ("D", "p", *["up"] * 7):
            user.app.post_message(Key(key, key if len(key) == 1 else None))
        await user.sees("Starting")
        inspector.ready.set()
        await user.sees("step 6 of 6", "solved", "The episode is over")
        await user.press("u")
        await user.sees("step 5 of 5")
        assert inspector.traced[-1] == Script(level=7, actions=(c.PICK_UP, *[c.FORWARD] * 4))


@pytest.mark.parametrize("screen", [ReplayScreen, LiveScreen])
async def test_someone_elses_session_runs_no_code_unasked(faulty, inspector, screen):
    faulty.decide(0)
    faulty.train("probe", 0, 0.07, 9.87, report=trained_report())
    faulty.log(ev.SessionEnded, status="finished")
    forget(faulty.session.id)
    async with driving(lambda: screen(faulty.session), SMALL) as user:
        await user.press("end", "escape", "w")
        await user.sees("[best]", "by the trained policy", "step  0 of 40")
        await user.press("d")
        await user.sees("Run its code?")
        await user.press("escape")
        assert (inspector.servers, inspector.traced) == (0, [])

        await user.press("d", "y", "p")
        await user.sees("step 1 of 1")
        await user.press("escape", "escape", "w", "d")
        await user.sees("Driving")
