"""Every strategy, in real sessions with tiny probes."""

import threading
from collections import Counter

import pytest

from rewardlab.engine.events import Decision
from rewardlab.sessions.forks import fork_session
from rewardlab.sessions.inbox import Decide, SwitchAuto
from tests.model_server import ModelServer
from tests.rewards import fenced, reward
from tests.strategies.scripted_model import ScriptedModel, bonus, kind_of

pytestmark = pytest.mark.asyncio(loop_scope="session")


def probed_sources(state):
    runs = (run for run in state.runs.values() if run.purpose == "probe")
    return sorted(state.revisions[run.revision].revision.source for run in runs)


@pytest.mark.parametrize("strategy", ["best-of-n", "eureka", "rf-agent", "mlref"])
async def test_an_interrupted_search_ends_as_a_calm_one_does_and_repeats_nothing(bench, strategy):
    choices = {"max_probes": 4, "candidates": 4 if strategy == "best-of-n" else 2}
    calm = await bench.run(strategy, **choices)
    assert (calm.status(), calm.probes, len({*probed_sources(calm)})) == ("finished", 4, 4)

    session = bench.create(strategy, **choices)
    async with bench.running(session) as until:
        await until(lambda state: state.probes >= 3)
    assert session.load().status() == "interrupted"
    resumed = await bench.finish(session)
    assert probed_sources(resumed) == probed_sources(calm)
    assert resumed.final.result.evaluation == calm.final.result.evaluation
    assert [m.pool for m in resumed.pool.merges] == [m.pool for m in calm.pool.merges]
    events = session.reader(live=False).poll()
    once = ("training_finished", "reply_received", "revision_proposed", "pool_merged")
    assert max(Counter((e.type, e.key) for e in events if e.type in once).values()) == 1


async def test_one_shot_trains_its_reward_without_a_probe(bench):
    state = await bench.run("one-shot")
    assert (state.status(), len(state.revisions), state.probes) == ("finished", 1, 0)


async def test_a_search_stops_once_a_probe_solves_the_task(bench):
    method = {"stop_when_solved": True, "thresholds.solved": 0}
    assert len((await bench.run("diagnostic", method=method)).rounds) == 1


async def test_identical_code_is_probed_once(bench):
    with ModelServer(fenced(bonus(0.1, "reward"))) as server:
        state = await bench.run("eureka", server=server, candidates=2, rounds=1)
    results = [state.probe_of(number).result for number in range(4)]
    assert (state.probes, results) == (1, [results[0]] * 4)
    assert state.training_steps == 3 * 1024  # With the control and the full training.


async def test_calls_overlap_with_training(bench):
    model, probed = ScriptedModel(), threading.Event()

    def late(request):
        assert probed.wait(60)
        return model(request)

    with ModelServer(model, late) as server:
        async with bench.running(bench.create("best-of-n", server=server, candidates=2)) as until:
            state = await until(lambda s: s.revisions and s.probe_of(0) and s.probe_of(0).result)
            assert (state.model_calls, len(state.revisions)) == (2, 1)
            probed.set()
            assert (await until(lambda state: state.ended)).probes == 2


@pytest.mark.parametrize(
    ("cap", "spent"),
    [
        ({"max_probes": 4, "rounds": 9}, lambda state: state.probes == 4),
        ({"max_calls": 4}, lambda state: state.model_calls == state.probes == 4),
        ({"max_tokens": 5000}, lambda state: 0 < state.metered_tokens <= 5000),
        ({"max_training_steps": 6144}, lambda state: state.training_steps == 6144),
    ],
)
async def test_parallel_candidates_keep_within_each_cap(bench, cap, spent):
    with ModelServer(ScriptedModel()) as server:
        state = await bench.run("eureka", server=server, candidates=3, **cap)
    assert state.status() == "finished"
    assert state.caps_reached and spent(state)
    assert all(run.result for run in state.runs.values())


async def test_eureka_shows_the_last_rounds_best_with_its_components(bench):
    named = reward('return reward, state, {"effort": 0.0, "words": "no number"}')
    with ModelServer(fenced(named)) as server:
        await bench.run("eureka", server=server, candidates=1, rounds=1)
    first, second = (request.prompt for request in server.requests)
    assert "class LavaGapEnv" in first
    assert named in second
    assert "- `effort`: 0 (max 0, mean 0, min 0)" in second
    assert "`words`" not in second


async def test_rf_agent_expands_a_leaf_in_five_ways(bench):
    with ModelServer(ScriptedModel()) as server:
        method = {"first_candidates": 2}
        state = await bench.run("rf-agent", server=server, candidates=8, rounds=1, method=method)
    children = [each.revision for each in state.revisions if each.round == 1]
    assert Counter(child.approach for child in children) == {
        "structure": 2,
        "constants": 2,
        "crossover": 2,
        "path": 1,
        "new idea": 1,
    }
    assert len({child.parents[0] for child in children}) == 1
    assert {len(child.parents) for child in children if child.approach == "crossover"} == {2}
    assert all(each.rated.rating == 0.2 for each in state.revisions)
    rewards = [each.prompt for each in server.requests if kind_of(each.prompt) == "reward"]
    assert all("The idea: It pays on the first step." in prompt for prompt in rewards[2:])


async def test_a_failed_or_rejected_candidate_never_wins(bench):
    replies = ("No code.", fenced(bonus(0.1, "reward")), fenced(bonus(0.2, "reward")))
    with ModelServer(*replies) as server:
        method = {"retries": 0}
        session = bench.create("best-of-n", server=server, candidates=3, auto=False, method=method)
        async with bench.running(session) as until:
            state = await until(lambda state: len(state.open_reviews) == 3)
            rejected, kept = (n for n in range(3) if not state.revisions[n].failure)
            session.send(Decide(decision=Decision(revision=rejected, action="reject")))
            session.send(SwitchAuto(on=True))
            state = await until(lambda state: state.ended)
    assert (state.probes, state.final.revision) == (1, kept)


async def test_a_fork_keeps_the_past_and_goes_on_for_its_own_rounds(bench):
    session = bench.create("mlref", candidates=2, rounds=1)
    before = await bench.finish(session)
    after = await bench.finish(fork_session(session, 2, rounds=1, auto=True))
    assert (after.status(), len(after.rounds)) == ("finished", 3)
    assert after.pool.merges[0] == before.pool.merges[0]
    assert after.pool.merges[1].pool == before.pool.merges[1].pool


@pytest.mark.parametrize("cap", ["calls", "probes"])
async def test_a_fork_in_mid_round_keeps_to_its_own_caps(bench, cap):
    model, proposed = ScriptedModel(), threading.Event()
    with ModelServer(model, lambda request: proposed.wait(60) and model(request)) as server:
        session = bench.create("best-of-n", server=server, candidates=4)
        async with bench.running(session) as until:
            await until(lambda state: state.revisions and len(server.requests) == 4)
        proposed.set()
        state = await bench.finish(fork_session(session, 0, caps={cap: 1}, auto=True))
    assert state.status() == "finished"
    assert (len(server.requests) - 4, state.probes) == ((1, 2) if cap == "calls" else (3, 1))
