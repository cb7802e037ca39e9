"""Suites, run for real at a small size."""

import json
import subprocess

import pytest

from rewardlab import sessions
from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.tasks.gym.loading import stated_limit
from rewardlab.engine.tasks.gym.making import make_environment
from rewardlab.sessions.experiments.costs import TIME_LIMITS, Cost, by_condition
from rewardlab.sessions.experiments.machines import LocalMachine
from rewardlab.sessions.experiments.planning import Choices, plan
from rewardlab.sessions.experiments.records import Run
from rewardlab.sessions.experiments.suite import find_suite, read_suite, shipped_suites
from rewardlab.sessions.store import find_session
from tests.cli.command import COMMAND
from tests.experiments.made_up import FAILED, finished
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


OWN_ENVIRONMENT = """
import gymnasium
from limits import STEPS

def make():
    return gymnasium.make("CartPole-v1", max_episode_steps=STEPS)
"""


@pytest.fixture
def run_suite(warmly, tmp_path):
    async def run_suite(name, **choices):
        choices = {"model": "rules", "seeds": 1, "method": SMALL, "progress": False} | choices
        return await warmly(sessions.bench, name, tmp_path / "out", **choices)

    return run_suite


@pytest.fixture(scope="module")
def shared_results(tmp_path_factory):
    """Many suites have a cell in common, which then runs only once."""
    return tmp_path_factory.mktemp("results")


def own_suite(tmp_path, conditions, head='tasks = ["lavagap"]\nseeds = [1, 2]'):
    (path := tmp_path / "own.toml").write_text(f"{head}\n[conditions]\n{conditions}\n")
    return str(path)


def results(tmp_path):
    run = Run(tmp_path / "out")
    return {cell: run.outcome(cell) for cell in run.manifest().cells}


@in_shared_loop
@pytest.mark.parametrize("name", TRAINING_SUITES)
async def test_every_suite_runs_and_reports(run_suite, shared_results, tmp_path, name):
    suite, text = read_suite(find_suite(name)), find_suite(name).read_text()
    task = "DoorKey-8x8" if "DoorKey-8x8" in suite.tasks else suite.tasks[0]
    # A changed task has a bank of its own, which takes long unless the task is small.
    if name == "no-events":
        text = text.replace(task, task := "LavaGapS5")
    elif task != "DoorKey-8x8":
        text = "task.max_steps = 10\n" + text
    (copy := tmp_path / f"{name}.toml").write_text(text.replace("searches = 3", "searches = 1"))
    (tmp_path / "out").mkdir()
    (tmp_path / "out/results").symlink_to(shared_results)
    assert (await run_suite(copy, tasks=task)).failed == 0
    scored = {cell.condition for cell, result in results(tmp_path).items() if result.trained}
    assert scored == {*suite.conditions}
    sessions.report(tmp_path / "out")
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


@pytest.mark.parametrize("task", TIME_LIMITS)
def test_the_time_limits_are_the_environments_own(task):
    env = make_environment(task, {}, None)
    assert TIME_LIMITS[task] == (stated_limit(env) or env.unwrapped.max_steps)


def test_a_dry_run_asks_a_worker_for_any_other_time_limit(tmp_path, known_families):
    head = 'preset = "paper"\ntasks = ["lavagap", "CartPole-v1"]\nseeds = [1]'
    suite = own_suite(tmp_path, 'a = { reward = "none" }', head)
    method = SMALL | {"full": {"amount": 64, "unit": "episodes"}}
    assert sessions.bench_costs(suite, method=method) == {"a": Cost(2, 64 * (100 + 500), 0)}


@pytest.mark.parametrize(
    "wrong", [{"seeds": 0}, {"jobs": -1}, {"preset": "slow"}, {"tasks": 3}, {"method": "a=1"}]
)
def test_the_api_names_a_wrong_argument(tmp_path, wrong):
    with pytest.raises(UsageError, match=f"^{next(iter(wrong))}: "):
        sessions.bench("quick", tmp_path / "out", model="rules", **wrong)


def test_a_built_in_cell_keeps_its_name():
    """Otherwise every folder that users have would be run again."""
    [each] = plan("main", Choices(["lavagap"], ["none"], 1, preset="fast")).cells
    assert each.cell.session == "lavagaps5-42-bc28b2e22071"


def test_the_best_winner_of_the_searches_is_trained(tmp_path):
    suite = own_suite(tmp_path, 'a = { strategy = "eureka", searches = 2 }')
    *searches, waiting = plan(suite, Choices(seeds=1, models=["rules"])).cells
    assert waiting.searches == tuple(each.cell.session for each in searches) and len(searches) == 2
    worse, better = (finished(0, winning_probe=(n, 0), reward_source=f"# {n}") for n in (1, 2))
    assert waiting.settled([worse, better, FAILED]).spec.reward == "# 2"


def test_a_search_keeps_its_size_and_a_fixed_reward_never_searches(known_families):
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
        choices = {"model": "openai:any", "base_url": server.url, "method": SMALL | {"rounds": 0}}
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
        choices = {"model": "openai:any", "base_url": server.url, "seeds": 2, "method": changes}
        assert await run_suite(suite, **choices) == (0, 2, 0)
    with ModelServer(fenced(UNSHAPED)) as moved:
        assert await run_suite(suite, **choices | {"base_url": moved.url}) == (1, 1, 1)
    assert len(moved.requests) == 1
    [failed] = [each for each in results(tmp_path).values() if each.status == "failed"]
    assert "no function named reward_fn" in failed.cause


@in_shared_loop
async def test_a_server_that_is_down_ends_the_run_early(run_suite, tmp_path):
    suite = own_suite(tmp_path, 'a = { strategy = "one-shot" }', 'tasks = ["lavagap"]')
    with ModelServer(Status(401)) as server, pytest.raises(RewardlabError, match="in a row"):
        await run_suite(suite, model="openai:any", base_url=server.url, seeds=10)
    assert len(server.requests) < 10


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


@in_shared_loop
async def test_no_cell_outlives_an_edit_to_its_environment(run_suite, tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(OWN_ENVIRONMENT)
    (limits := tmp_path / "limits.py").write_text("STEPS = 2")
    suite = own_suite(
        tmp_path, 'a = { reward = "none" }', 'tasks = ["own.py:make"]\nseeds = [1, 2]'
    )
    await run_suite(suite, seeds=2)
    limits.write_text("STEPS = 2  # Only a comment.")
    assert (await run_suite(suite, seeds=2)).reused == 2
    limits.write_text("STEPS = 3")
    assert (await run_suite(suite)).reused == 0
    assert [each.trained.mean_return for each in results(tmp_path).values()] == [3]

    async def edit_meanwhile(self, session):
        limits.write_text("STEPS = 4")
        return False

    monkeypatch.setattr(LocalMachine, "finish", edit_meanwhile)
    before = {*(tmp_path / "out").rglob("*")}
    with pytest.raises(RewardlabError, match="edited during the run"):
        await run_suite(suite, seeds=2)
    assert {*(tmp_path / "out").rglob("*")} == before


@in_shared_loop
async def test_a_killed_run_goes_on_without_redoing_a_cell(warmly, tmp_path, capsys):
    head = 'tasks = ["lavagap"]\nseeds = [1, 2, 3, 4]\nset.evaluation_episodes = 10'
    conditions = (
        'a = { reward = "reference", seeds = [1, 2] }\n'
        'brief = { reward = "none", seeds = [3, 4], set.full.amount = 1 }'
    )
    suite, out = own_suite(tmp_path, conditions, head), tmp_path / "out"
    command = [COMMAND, "bench", suite, "--out", out, "--jobs", "1", "--json"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: len(list(out.glob("sessions/[!.]*"))) > 1, "a second cell")
            with pytest.raises(UsageError, match="Another rewardlab bench"):
                await warmly(sessions.bench, suite, out)
        finally:
            process.kill()
    wait_until(lambda: not strays(), "its workers to go")
    done = {path: path.stat().st_mtime_ns for path in out.glob("results/*.json")}
    assert await warmly(sessions.bench, suite, out) == (4, 0, len(done))
    assert 0 < len(done) < 4
    assert all(path.stat().st_mtime_ns == time for path, time in done.items())
    assert "left" in capsys.readouterr().err
    session = find_session(str(next(out.glob("sessions/lavagaps5-2-*"))))
    assert session.load().chosen.result.evaluation.success_rate > 0.7
    tally = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert tally == {"finished": 4, "failed": 0, "reused": 4, "out": str(out)}
