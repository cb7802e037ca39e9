"""MLREF's pool: what it shows, and what keys ask of the runner."""

import pytest

from rewardlab.engine import events as ev
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.pool.assembly import assemble
from rewardlab.engine.pool.file import read_pool
from rewardlab.engine.pool.modules import Module, Steer
from rewardlab.sessions.inbox import KnockOut
from rewardlab.tui.screens.replay import ReplayScreen
from tests.tui.driving import SMALL, driving, watching
from tests.tui.script import Script, reward

KEY = Module(name="key", description="a[/b]", source=reward(1), weight=0.75, model_credit=0.31)
DOOR = Module(name="door", source=reward(2), weight=0.25, correlation_credit=-0.42)
SPEED = Module(name="speed", source=reward(3))


@pytest.fixture
def script():
    script, pool = Script(strategy="mlref", candidates=3, pool=(KEY, SPEED)), (KEY, DOOR)
    script.log(ev.PoolSeeded, key="seed", pool=(KEY,), left_out={"speed": "no x_velocity[/b]"})
    script.propose(assemble(pool, replaces=False), review=False, modules=pool)
    script.climb(key := script.start("probe", 0), 0.8, 1.0, pays=("key", "door"))
    script.finish(key)
    script.log(ev.PoolMerged, round=0, kept=(0,), dropped=(), pool=pool)
    script.log(ev.PoolMerged, round=1, kept=(), dropped=(), pool=pool)
    yield script
    script.lock.close()


async def test_modules_are_steered_and_knocked_out(script):
    async with watching(script.session) as user:
        await user.press("o")
        await user.sees("0.31", "-0.42", "a[/b]", "+door", "rolled back", "no x_velocity[/b]")
        await user.press("l", "j", "x", "w", "0", "enter")
        await user.sees("Give a number above 0")
        await user.press("backspace", "2", "enter")
        steers = [each.steer for each in script.commands()]
        assert steers == [
            Steer(name="key", locked=True),
            Steer(name="door", off=True),
            Steer(name="door", weight=2),
        ]
        script.log(ev.ModuleSteered, steer=steers[0], module=KEY)
        script.log(ev.SteerRejected, steer=steers[1], failure=Failure(kind="invalid", message="no"))
        await user.sees("locked pending", "door is unchanged: no")

        await user.press("K")
        await user.sees("Probing r0 without door")
        assert script.commands() == [KnockOut(revision=0, module="door")]
        script.log(ev.KnockoutRequested, revision=0, module="door")
        script.climb(key := script.start("knockout", 0, without="door"), 0.3, 1.0)
        await user.sees("1 knock-out to go")
        script.finish(key)
        await user.sees("+50 pts", "30% after 400k steps")


async def test_a_rejected_edit_of_a_module_outlives_the_viewer(script):
    async with watching(script.session, SMALL) as user:
        await user.press("o", "e", "x", "ctrl+s")
        (sent,) = script.commands()
        failure = Failure(kind="invalid", message="a[/b] is wrong", line=1)
        script.log(ev.SteerRejected, steer=sent.steer, failure=failure)
        await user.sees("xdef", "line 1: a[/b] is wrong")
    async with watching(script.session, SMALL) as user:
        await user.press("o", "e")
        await user.sees("xdef", "line 1: a[/b] is wrong")
        await user.press("delete", "#", "enter", "ctrl+s")
        (sent,) = script.commands()
        assert sent.steer == Steer(name="key", source=f"#\n{KEY.source}")
        script.log(ev.ModuleSteered, steer=sent.steer, module=KEY)
        await user.sees("pending", "e edit")
    assert script.session.draft(0, "module-key") is None


async def test_a_replay_changes_nothing_but_can_save_the_pool(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pool.toml").write_text("mine")
    async with driving(lambda: ReplayScreen(script.session), SMALL) as user:
        await user.press("end", "o", "l", "K", "s", "enter")
        await user.sees("pool.toml exists")
        await user.press("r", "h")
        await user.sees("Merges and rollbacks", "Round 1")
    assert [module.name for module in read_pool(tmp_path / "pool.toml")] == ["key", "door"]
    assert not script.commands()
