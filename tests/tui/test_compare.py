import asyncio

import pytest

from rewardlab.engine import events as ev
from rewardlab.engine.presets import FAST
from rewardlab.sessions.comparison import Side
from rewardlab.tui.screens.compare import CompareScreen
from tests.tui.driving import SMALL, WIDE, driving, watching
from tests.tui.script import HOPPER, Script


def side(script, revision):
    return Side(script.session, script.session.load(), revision)


def comparing(first, second, size=SMALL):
    return driving(lambda: CompareScreen(first, second), size)


def rerun(script, revision, scores, **ending):
    seeds = range(1, len(scores) + 1)
    script.log(ev.SeedsRequested, revision=revision, seeds=tuple(seeds))
    for seed, score in zip(seeds, scores, strict=True):
        key = f"seed.{revision}.{seed}"
        fields = {"purpose": "rerun", "revision": revision, "budget": FAST.probe, "seed": seed}
        script.log(ev.TrainingStarted, key=key, **fields)
        script._curves[key] = []
        script.climb(key, score, 1.0)
        script.finish(key, **ending)


@pytest.fixture
def probed(script):
    script.to_second_review()
    script.decide(1)
    script.train("probe", 1, 0.96, 1.2)
    return script


async def test_the_main_screen_says_why_seeds_on_an_edited_environment_give_no_verdict(probed):
    rerun(probed, 0, [0.1], edition="before")
    rerun(probed, 1, [0.9], edition="after")
    async with watching(probed.session) as user:
        await user.until(lambda: "code changed between them" in user.prose("Diagnostics"))


async def test_more_seeds_settle_the_verdict_and_then_nothing_is_sent(probed):
    async with comparing(side(probed, 1), side(probed, 0)) as user:
        await user.sees("Can't tell yet", "needs 3 finished seeds", "+1 only in A")
        await user.press("m", "m")
        await user.no_longer_sees("m more seeds")
        assert [(c.revision, c.count) for c in probed.commands()] == [(1, 4), (0, 4)]
        rerun(probed, 1, [0.9, 0.8, 1.0, 0.9])
        rerun(probed, 0, [0.1, 0.2, 0.0, 0.1])
        await user.sees("A is better than B", "5 and 5", "┣", "m more seeds")
        await user.press("s")
        await user.sees("A is worse than B", "A r0")
        await user.pilot.pause()
        painted = user.record_painting()
        await asyncio.sleep(0.5)
        assert not any(painted)


async def test_a_side_that_is_behind_catches_up(probed):
    rerun(probed, 1, [0.9, 0.8, 1.0])
    async with comparing(side(probed, 1), side(probed, None)) as user:
        await user.sees("4 and 1", "The control has no code")
        await user.press("m")
        await user.no_longer_sees("m more seeds")
        assert [(c.revision, c.count) for c in probed.commands()] == [(None, 3)]


async def test_sides_step_and_the_diff_splits_with_room(probed):
    probed.session.rename("a[/b]")
    async with comparing(side(probed, 1), side(probed, 0), WIDE) as user:
        await user.sees("a[/b]", "seed 0")
        assert any("+= 0.01" in row and "+= 0.5" in row for row in user.screen.split("\n"))
        await user.press("[")
        await user.sees("Both sides are the same")
        await user.press("{")
        await user.sees("A r0", "B control")
        await user.press("z")
        await user.no_longer_sees("Verdict")


async def test_sessions_of_different_tasks_get_no_verdict(probed):
    other = Script(brief=HOPPER)
    with other.lock:
        other.to_second_review()
        async with comparing(side(probed, 1), side(other, 0)) as user:
            await user.sees("can't be compared", "reward += 0.5")
            assert "more seeds" not in user.footer
