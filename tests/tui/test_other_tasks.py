"""The main screen on tasks other than the built-in grids."""

import pytest

from rewardlab.engine import events as ev
from rewardlab.engine.outcomes import Evaluation
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.spec import Grants, TaskSpec
from rewardlab.sessions.traces import save_traces
from rewardlab.sessions.trust import forget, what_would_run
from rewardlab.tui.screens.home import HomeScreen
from tests.tui import evidence
from tests.tui.driving import SMALL, WIDE, driving, watching
from tests.tui.script import HOPPER, Script, reward


def finish(script, control, probe, evaluation):
    script.train("control", None, control, control)
    script.propose(reward(0.5))
    script.decide(0)
    script.train("probe", 0, probe, probe)
    script.train("full", 0, probe, probe, evaluation=evaluation, policy="policy-full.npz")
    script.log(ev.SessionEnded, status="finished")
    script.lock.close()


@pytest.mark.parametrize("size", [SMALL, WIDE])
@pytest.mark.parametrize("sign", [1, -1])
async def test_with_no_success_signal_the_return_is_the_score(size, sign):
    script, minus = Script(brief=HOPPER), "-" * (sign < 0)
    evaluation = Evaluation(episodes=20, success_rate=None, mean_return=sign * 2531.2)
    finish(script, sign * 1204, sign * 2400, evaluation)
    async with driving(HomeScreen, size) as user:
        await user.sees(f"r0 {minus}2,531", f"{minus}1,204")
        await user.press("enter")
        await user.sees(f"★ {minus}2,531", f"task return {minus}2,400", f"control {minus}1,204")
        assert "%" not in user.screen
        assert "funnel" not in user.screen
        assert user.prose("Diagnostics").count("no success signal") <= 1


async def test_success_at_the_last_step_and_at_any_are_both_given(script):
    rates = {"success_rate": 0.74, "any_step_success_rate": 0.93}
    finish(script, 0.1, 0.7, Evaluation(episodes=200, mean_return=-4, **rates))
    async with watching(script.session, SMALL) as user:
        await user.sees("74% at the last step, 93% at any")


async def test_the_brief_shows_the_source():
    script = Script(brief=HOPPER)
    async with watching(script.session, SMALL) as user:
        await user.sees("i task")
        await user.press("i")
        await user.sees("Hop forward.", "x_velocity", "task's own return", "legs = 1  # a[/b]")
        await user.press("escape")
        await user.sees("Diagnostics")


async def test_consent_says_what_would_run_and_nothing_runs_before_it(inspector):
    task = TaskSpec(
        env="/theirs/maze.py:make",
        success="obs[0] > 1" + " " * 5000 + "or True",
        variables={"MAZE": "big"},
        allow=Grants(write=("/theirs/out",), sockets=True, subprocesses=True),
    )
    script = Script(task=task)
    script.propose(reward(0.5), report=evidence.report())
    script.lock.close()
    forget(script.session.id)
    async with watching(script.session, SMALL) as user:
        await user.press("e", "i", "escape", "w", "d")
        await user.sees("Run its code?", "y    Run it")
        said = user.prose(".dialog")
        for words in (
            *("built outside the sandbox", "runs the file /theirs/maze.py", "MAZE=big"),
            *("start programs; open sockets; write to /theirs/out", "obs[0] > 1 or True"),
        ):
            assert words in said
        await user.press("escape")
        assert (inspector.servers, inspector.traced, inspector.checked) == (0, [], [])


def test_a_built_in_grid_builds_no_environment():
    (warning,) = what_would_run(TaskSpec(env="MiniGrid-DoorKey-8x8-v0"))
    assert "in a sandbox" in warning


async def test_driving_offers_only_the_actions_that_the_task_has(script, inspector, monkeypatch):
    whole = evidence.trace

    def moves_only(played):
        return whole(played).model_copy(update={"actions": c.ACTIONS[:3]})

    monkeypatch.setattr(evidence, "trace", moves_only)
    walk = evidence.SOLVING.model_copy(update={"actions": ()})
    examples = {"walking": evidence.Witness(story="walking", script=walk, total=0)}
    script.propose(reward(0.5), report=evidence.report(examples=examples))
    save_traces(script.session, "ask0", [moves_only(walk)])
    async with watching(script.session, SMALL) as user:
        await user.press("w")
        await user.sees("step  0")
        await user.press("D", "p", "up", "t")
        await user.sees("step 1 of 1", "move")
        assert "pick up" not in user.footer
        assert inspector.traced[-1].actions == (c.FORWARD,)
