"""Suites, run for real at a small size."""

import asyncio
import contextlib
import json
import subprocess

import pytest

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.sessions.experiments import running
from rewardlab.sessions.experiments.costs import Cost, by_condition
from rewardlab.sessions.experiments.machines import LocalMachine
from rewardlab.sessions.experiments.planning import Choices, plan
from rewardlab.sessions.experiments.records import Run
from rewardlab.sessions.experiments.reporting.api import report
from rewardlab.sessions.experiments.suite import find_suite, read_suite, shipped_suites
from rewardlab.sessions.experiments.watching import Progress
from rewardlab.sessions.store import find_session
from tests.cli.command import COMMAND
from tests.model_server import ModelServer, Status
from tests.rewards import UNSHAPED, fenced
from tests.sessions.killing import strays, wait_until
from tests.strategies.scripted_model import ScriptedModel

in_shared_loop = pytest.mark.asyncio(loop_scope="session")

ONE_UPDATE = {"amount": 64, "unit": "steps"}
SMALL = {
    **dict.fromkeys(("probe", "full"), ONE_UPDATE),
    "learner": {"environments": 1, "rollout": 64, "epochs": 1, "hidden": 8},
    **dict.fromkeys(("rounds", "candidates", "first_candidates", "evaluation_episodes"), 1),
    "checker": "off",
}
TRAINING_SUITES = [name for name in shipped_suites() if not read_suite(find_suite(name)).labels]


@pytest.fixture
def run_suite(bench, tmp_path, monkeypatch):
    @contextlib.asynccontextmanager
    async def warm_machines(jobs, cluster):
        yield LocalMachine(bench.workshop, 2)

    monkeypatch.setattr(running, "open_machines", warm_machines)

    async def run_suite(name, **choices):
        choices = {"models": ["rules"], "seeds": 1, "set": SMALL} | choices
        planned = await asyncio.to_thread(plan, name, Choices(**choices))
        with Progress(len(planned.cells), "fast", shown=False) as watcher:
            return await running.run_plan(planned, tmp_path / "out", watcher)

    return run_suite


def own_suite(tmp_path, conditions, head='tasks = ["lavagap"]\nseeds = [1, 2]'):
    (path := tmp_path / "own.toml").write_text(f"{head}\n[conditions]\n{conditions}\n")
    return str(path)


def results(tmp_path):
    run = Run(tmp_path / "out")
    return {cell: run.outcome(cell) for cell in run.manifest().cells}


@in_shared_loop
@pytest.mark.parametrize("name", TRAINING_SUITES)
async def test_every_suite_runs_and_reports(run_suite, tmp_path, name):
    suite = read_suite(find_suite(name))
    task = "DoorKey-8x8" if "DoorKey-8x8" in suite.tasks else suite.tasks[0]
    short = "" if task == "DoorKey-8x8" else "task.max_steps = 10\n"  # Their banks take long.
    (copy := tmp_path / f"{name}.toml").write_text(short + find_suite(name).read_text())
    tally = await run_suite(str(copy), tasks=[task])
    assert (tally.failed, tally.reused) == (0, 0)
    scored = {cell.condition for cell, result in results(tmp_path).items() if result.trained}
    assert scored == {*suite.conditions}
    report(tmp_path / "out")
    assert all(each in (tmp_path / "out/report.md").read_text() for each in suite.conditions)


@pytest.mark.parametrize("name", TRAINING_SUITES)
def test_only_a_condition_that_says_so_gets_the_checkers_help(name):
    for label, condition in read_suite(find_suite(name)).conditions.items():
        assert (condition.checker == "repair") == ("checker" in label)


def test_main_is_the_papers_design_and_its_cost_is_counted():
    cells = plan("main", Choices(models=["command:cat"])).cells
    assert len({each.cell.session for each in cells}) == 13 * 5 * 10
    assert {each.spec.preset for each in cells} == {"paper"}
    row = [each for each in cells if (each.cell.task, each.cell.seed) == ("DoorKey-8x8", 42)]
    costs = by_condition(row, {"DoorKey-8x8": 640})
    assert costs["none"] == Cost(cells=1, steps=3000 * 640, model_calls=0)
    assert costs["iterative"] == Cost(cells=1, steps=(3 * 500 + 3000) * 640, model_calls=4)


def test_extended_baselines_get_the_probes_episodes():
    cells = plan("budgets", Choices(conditions=["none-extended"], seeds=1)).cells
    amounts = {each.cell.task: each.spec.method.full.amount for each in cells}
    assert (amounts["DoorKey-8x8"], amounts["Hopper-v4"]) == (4500, 1600)


def test_a_search_keeps_its_size_and_a_fixed_reward_never_searches():
    choices = Choices(["ant"], ["eureka", "mlref", "sparse"], 1, ["rules"], set={"retries": 1})
    costs = by_condition(plan("strategies", choices).cells, {})
    assert (costs["mlref"].cells, costs["eureka"].cells) == (3 + 1, 1 + 1)
    assert costs["mlref"].steps == pytest.approx(costs["eureka"].steps, rel=0.02)
    [fixed] = plan("quick", Choices(["blocked"], ["none"], 1, set={"rounds": 5})).cells
    assert fixed.spec.method.rounds == 0


def test_the_users_settings_have_no_say(monkeypatch):
    before = plan("quick", Choices(models=["rules"])).cells
    monkeypatch.setenv("REWARDLAB_ROUNDS", "9")
    assert plan("quick", Choices(models=["rules"])).cells == before


@pytest.mark.parametrize(
    ("conditions", "choices", "cause"),
    [
        ('a = { strategy = "eureka" }', {}, "needs a designer. Give --model"),
        ('a = { reward = "none" }', {"tasks": ["hopper"]}, "no task Hopper-v4"),
        ('a = { reward = "none" }', {"conditions": ["b"]}, "no condition 'b'"),
        ('a = { reward = "none" }', {"seeds": 3}, "has 2 seeds"),
        ('a = { reward = "missing.py" }', {}, "missing.py"),
        ('a = { reward = "none", set.learner.gama = 1 }', {}, "a: method.learner.gama"),
        ('a = { reward = "none", set.thresholds.off = ["x"] }', {}, "No trigger 'x'"),
        ("a = {}", {}, "give a `strategy`"),
    ],
)
def test_a_suite_that_cannot_run_is_refused_before_any_work(tmp_path, conditions, choices, cause):
    with pytest.raises(UsageError, match=cause):
        plan(own_suite(tmp_path, conditions), Choices(**choices))


@in_shared_loop
async def test_winners_are_trained_afresh_on_every_seed(run_suite, tmp_path):
    suite = own_suite(tmp_path, 'a = { strategy = "one-shot", searches = 2, keep = "each" }')
    with ModelServer(ScriptedModel()) as server:
        choices = {"models": ["openai:any"], "base_url": server.url, "set": SMALL | {"rounds": 0}}
        await run_suite(suite, seeds=2, **choices)
    found = {(c.role, c.design, c.seed): r.reward_source for c, r in results(tmp_path).items()}
    assert len(server.requests) == 2
    assert found["search", None, 1] != found["search", None, 2]
    for design in (1, 2):
        assert {found["scored", design, seed] for seed in (1, 2)} == {found["search", None, design]}


@in_shared_loop
async def test_a_bad_reply_fails_its_cell_for_good_and_an_outage_does_not(run_suite, tmp_path):
    suite = own_suite(tmp_path, 'a = { strategy = "one-shot" }')
    with ModelServer("No code.", Status(401)) as server:
        changes = SMALL | {"rounds": 0, "retries": 0}
        choices = {"models": ["openai:any"], "base_url": server.url, "seeds": 2, "set": changes}
        assert await run_suite(suite, **choices) == (0, 2, 0)
    with ModelServer(fenced(UNSHAPED)) as moved:
        assert await run_suite(suite, **choices | {"base_url": moved.url}) == (1, 1, 1)
    assert len(moved.requests) == 1
    [failed] = [each for each in results(tmp_path).values() if each.status == "failed"]
    assert "no function named reward_fn" in failed.cause


@in_shared_loop
async def test_a_server_that_is_down_ends_the_run_early(run_suite, tmp_path):
    with ModelServer(Status(401)) as server, pytest.raises(RewardlabError, match="in a row"):
        await run_suite("models", models=["openai:any"], base_url=server.url, seeds=3)
    assert len(server.requests) < 12


@in_shared_loop
async def test_a_folder_never_mixes_settings(run_suite, tmp_path):
    suite = own_suite(tmp_path, 'a = { reward = "none" }\nb = { reward = "b.py" }')
    (tmp_path / "b.py").write_text(UNSHAPED + "# One.\n")
    await run_suite(suite, seeds=2)
    with pytest.raises(UsageError, match="holds a run with --preset fast"):
        await run_suite(suite, preset="paper")
    (tmp_path / "b.py").write_text(UNSHAPED + "# Another.\n")
    assert (await run_suite(suite, conditions=["b"])).reused == 0
    assert {(c.condition, c.seed) for c in results(tmp_path)} == {("a", 1), ("a", 2), ("b", 1)}


def test_a_killed_run_goes_on_without_redoing_a_cell(tmp_path):
    head = 'tasks = ["lavagap"]\nseeds = [1, 2, 3, 4]\nset.evaluation_episodes = 10'
    suite, out = own_suite(tmp_path, 'a = { reward = "reference" }', head), tmp_path / "out"
    command = [COMMAND, "bench", suite, "--out", out, "--jobs", "1", "--json"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: len(list(out.glob("sessions/[!.]*"))) > 1, "a second cell")
        process.kill()
    wait_until(lambda: not strays(), "its workers to go")
    done = {path: path.stat().st_mtime_ns for path in out.glob("results/*.json")}
    again = subprocess.run(command, capture_output=True, text=True, check=True)
    tally = json.loads(again.stdout)
    assert (tally["finished"], tally["failed"], tally["reused"]) == (4, 0, len(done))
    assert 0 < len(done) < 4
    assert all(path.stat().st_mtime_ns == time for path, time in done.items())
    assert "left" in again.stderr
    session = find_session(str(next(out.glob("sessions/[!.]*"))))
    assert session.load().chosen.result.evaluation.success_rate > 0.7
