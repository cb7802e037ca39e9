"""MLREF in real sessions."""

import pytest

from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import Decision
from rewardlab.engine.pool.assembly import take_apart
from rewardlab.engine.pool.file import read_pool
from rewardlab.engine.pool.modules import Module, Steer, by_name
from rewardlab.sessions import control, save_pool
from rewardlab.sessions.inbox import Decide, KnockOut, SteerModule, SwitchAuto
from tests.model_server import ModelServer
from tests.rewards import fenced, reward
from tests.strategies.scripted_model import ScriptedModel, bonus, kind_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEARNS = {"probe.amount": 80_000, "learner.environments": 128}
FLOOD = Module(name="alive", source=reward("return 0.0 if terminated else 0.5, state"))


def once_for(event):
    return reward(
        f'paid = "{event}" in info["event_text"] and not state.get("paid")',
        'return 0.3 * paid, {"paid": paid or state.get("paid")}',
    )


GOOD = (
    Module(name="fetch", source=once_for("picked up")),
    Module(name="unlock", source=once_for("unlocked")),
)


def kinds(server):
    return [kind_of(request.prompt) for request in server.requests]


async def test_a_flooding_module_leaves_the_pool_on_the_evidence_of_training(bench):
    choices = {"pool": (*GOOD, FLOOD), "checker": "show", "candidates": 1, "rounds": 1}
    state = await bench.run("mlref", "doorkey-5x5", method=LEARNS, **choices)
    first, second = (state.probe_of(number).last for number in (0, 1))
    assert first.components["alive"] > 10
    assert first.success_rate < 0.5 < second.success_rate
    assert "alive" in by_name(state.pool.merges[0].pool)
    assert by_name(state.pool.modules).keys() >= {"fetch", "unlock"}
    assert "alive" not in by_name(state.pool.modules)
    assert "alive" not in state.revisions[state.final.revision].revision.source


async def test_a_round_of_bad_variants_rolls_back(bench):
    added = {"action": "add", "name": "alive", "reason": "Why not.", "description": "Pays always."}
    model = ScriptedModel(plan={"changes": [added]}, module=fenced(FLOOD.source))
    with ModelServer(model) as server:
        choices = {"pool": GOOD, "checker": "show", "candidates": 1, "rounds": 2}
        state = await bench.run("mlref", "doorkey-5x5", server, LEARNS, **choices)
    good, bad, _ = state.pool.merges
    assert (good.kept, bad.kept, bad.dropped, bad.pool) == ((0,), (), (1,), good.pool)
    assert state.final.revision == 0
    reflections = [each.prompt for each in server.requests if kind_of(each.prompt) == "reflect"]
    assert "a new best" in reflections[2]
    assert "did not beat the best" in reflections[3]
    assert "add `alive`: Why not." in reflections[3]
    assert not any("What running it showed" in each.prompt for each in server.requests)


async def test_unusable_answers_go_back_with_the_reason_a_bounded_number_of_times(bench):
    def specify(prompt):
        mended = "modules.0.description: Field required" in prompt
        return {"modules": [{"name": "Only One"} | ({"description": "x"} if mended else {})]}

    def module(prompt):
        named = bonus(0.1).replace("reward_fn", "only_one")
        return fenced(named if "KeyError" in prompt else reward('return info["no"], state'))

    with ModelServer(ScriptedModel(specify=specify, module=module, weigh="{1}")) as server:
        state = await bench.run("mlref", server=server, candidates=1, rounds=0)
    assert kinds(server) == ["reflect"] * 2 + ["specify"] * 2 + ["module"] * 2 + ["weigh"] * 4
    assert [(each.name, each.weight) for each in state.pool.modules] == [("only_one", 1)]
    assert state.status() == "finished"


async def test_a_model_that_writes_no_module_fails_the_session_and_is_not_replaced(bench):
    with ModelServer(ScriptedModel(module="I'd rather not.")) as server:
        state = await bench.run(
            "mlref", server=server, candidates=1, rounds=1, method={"retries": 0}
        )
    assert (state.status(), state.revisions) == ("failed", [])
    assert "no function named reward_fn" in state.ended.cause
    [reflection] = (each.prompt for each in server.requests if "what the error was" in each.prompt)
    assert "The module one could not be used: the reply's answer has no function" in reflection


async def test_what_was_written_before_the_cap_on_calls_is_still_probed(bench):
    with ModelServer(ScriptedModel()) as server:
        state = await bench.run("mlref", server=server, candidates=1, max_calls=5)
    assert (state.status(), state.model_calls, state.probes) == ("finished", 5, 1)


async def test_the_users_reward_pays_in_a_pool_what_it_pays_alone(bench):
    own = bonus(0.25, "reward")
    runs = [
        await bench.run(name, reward=own, candidates=1, rounds=0) for name in ("mlref", "eureka")
    ]
    pooled, alone = (state.probe_of(0).last for state in runs)
    assert pooled.task_return > 0
    assert pooled.shaped_return == pytest.approx(alone.shaped_return)


async def test_code_in_a_reflection_reaches_no_later_prompt(bench):
    with ModelServer(
        ScriptedModel(reflect="Go right.\n```python\ndef stray(): ...\n```")
    ) as server:
        await bench.run("mlref", server=server, candidates=1, rounds=0)
    assert "Go right." in server.requests[2].prompt
    assert "stray" not in server.requests[2].prompt


async def test_the_ablations(bench):
    async def run(option, **replies):
        with ModelServer(ScriptedModel(**replies)) as server:
            method = {f"mlref.{option}": False}
            state = await bench.run("mlref", server=server, candidates=1, rounds=1, method=method)
        return state, kinds(server)

    assert "reflect" not in (await run("reflection"))[1]
    assert (await run("pool"))[1] == ["reflect", "reflect", "reward", "reflect", "reward"]
    state, _ = await run("weight_optimisation", weigh={"weights": {"two": 3}})
    assert [each.weight for each in state.pool.modules] == [0, 3]


async def test_a_saved_pool_seeds_another_task_and_misfits_are_named(bench, tmp_path):
    session = bench.create("mlref", "doorkey-5x5", candidates=1, rounds=0)
    await bench.finish(session)
    saved = read_pool(save_pool(session.id, tmp_path / "pool.toml"))
    fast = Module(name="speed", source=reward('return info["x_velocity"], state'))
    state = await bench.run("mlref", "lavagap", pool=(*saved, fast), candidates=1, rounds=0)
    left_out = state.pool.seeded.left_out
    assert left_out.keys() == {"key", "door", "speed"}
    assert "x_velocity" in left_out["speed"]
    assert [each.source for each in state.pool.modules] == [by_name(saved)["new_cell"].source]


async def test_a_person_steers_the_pool_and_knocks_a_module_out(bench):
    pool = tuple(Module(name=f"m{n}", source=bonus(n / 10)) for n in range(1, 5))
    session = bench.create("mlref", pool=pool, candidates=1, rounds=0, auto=False)
    async with bench.running(session) as until:
        state = await until(lambda state: state.open_reviews)
        edited = state.revisions[0].revision.source.replace("0.4 *", "0.44 *")
        session.send(Decide(decision=Decision(revision=0, action="edit", text=edited)))
        await until(lambda state: state.open_reviews == [1])
        for steer in (
            Steer(name="m1", source="def reward_fn(:"),
            Steer(name="m1", source=bonus(0.7), locked=True),
            Steer(name="m2", off=True),
            Steer(name="m3", weight=2.5),
        ):
            session.send(SteerModule(steer=steer))
        await until(lambda state: len(state.pool.steers) == 3)
        session.send(KnockOut(revision=1, module="m2"))
        session.send(SwitchAuto(on=True))
        state = await until(lambda state: state.ended)

    assert [each.failure.line for each in state.pool.rejected] == [1]
    # The changes earn a round, and no reward with the module that is off can win.
    assert (len(state.rounds), state.final.revision) == (2, 2)
    final = by_name(take_apart(state.revisions[2].revision.source).modules)
    assert final.keys() == {"m1", "m3", "m4"}
    assert (final["m1"].source, final["m3"].weight) == (bonus(0.7), 2.5)
    assert "0.44" in final["m4"].source
    assert state.revisions[1].knockouts["m2"].last.components.keys() == {"m1", "m3", "m4"}
    assert state.probes == 2


async def test_a_knock_out_that_the_step_cap_has_no_room_for_is_refused(bench):
    pool = tuple(Module(name=f"m{n}", source=bonus(n / 10)) for n in (1, 2))
    choices = {"pool": pool, "candidates": 1, "rounds": 1, "auto": False}
    session = bench.create("mlref", max_training_steps=3 * 1024, **choices)
    async with bench.running(session) as until:
        await until(lambda state: state.open_reviews)
        session.send(Decide(decision=Decision(revision=0, action="accept")))
        state = await until(lambda state: state.finished_steps == 2 * 1024 and state.open_reviews)
        assert not state.is_out_of_steps
        with pytest.raises(UsageError, match="cap on training steps"):
            control.knock_out(session, 0, "m1")
        session.send(KnockOut(revision=0, module="m1"))  # As if there had been room when asked.
        state = await until(lambda state: state.is_out_of_steps)
    assert (state.caps_reached, state.pool.knockouts_requested) == (["3,072 training steps"], [])
