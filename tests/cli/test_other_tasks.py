"""What the commands say about tasks off the grid."""

from pathlib import Path

from rewardlab.cli.results import print_session, print_sessions
from rewardlab.cli.tasks import print_tasks
from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.sessions.store import find_session
from tests.cli.command import result, rewardlab
from tests.rewards import UNSHAPED
from tests.sessions.logged import Logged

COURIER = Path(__file__).parents[2] / "examples/courier.py"


def test_the_return_stands_in_for_success_and_reaching_has_both_rates(capsys):
    runner = Logged("Hopper-v4", has_success=False).train("control", None, 512)
    runner.propose(UNSHAPED).finish(0, 2500)
    arm = Logged("Reacher-v4").propose(UNSHAPED).finish(0, -4, 0.9, 0.9)
    print_session(runner.session, as_json=False)
    shown = capsys.readouterr().out
    for part in ("control: return 512", "Training        return 1,250", "mean return 2,500"):
        assert part in shown
    assert "success" not in shown
    print_session(arm.session, as_json=False)
    assert "success 90.0% (at any step 90.0%)" in capsys.readouterr().out
    print_sessions(as_json=False)
    rows = {row.split()[0]: row for row in capsys.readouterr().out.splitlines()}
    assert "return 2,500" in rows[runner.id]
    assert "success 90.0%" in rows[arm.id]


def test_every_built_in_task_is_listed(capsys):
    print_tasks(as_json=False)
    listed = capsys.readouterr().out.replace(",", "").split()
    assert {entry.name.lower() for entry in TASKS.values()} | {"file.py:factory"} <= set(listed)


def test_a_task_is_shown_as_the_model_gets_it_and_a_run_says_that_its_source_goes():
    task = (f"{COURIER}:make", "--goal", "Deliver it.", "--success", "obs['loaded']")
    shown = rewardlab("tasks", *task).stdout
    assert COURIER.read_text() in shown
    done = rewardlab("run", *task, "--headless", "--model", "command:exit 1", status=1)
    assert next(iter(find_session("last").load().calls.values())).prompt.user == shown
    assert f"{len(COURIER.read_text()):,} characters of the environment's source go" in done.stderr
    assert "--context FILE" in done.stderr


def test_export_names_its_files(tmp_path):
    Logged("CartPole-v1").propose(UNSHAPED).propose(UNSHAPED)
    summary = result(rewardlab("export", "last", "--out", tmp_path, "--revision", 1, "--json"))
    assert (summary["revision"], summary["files"][0]) == (1, str(tmp_path / "reward.py"))
