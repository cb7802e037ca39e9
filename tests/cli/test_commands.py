import subprocess
import sys

import pytest

from rewardlab.engine import load_policy
from rewardlab.engine.tasks.minigrid.levels import stock_environment
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session, find_session
from tests.cli.command import result, rewardlab
from tests.model_server import Answer, ModelServer, Status
from tests.rewards import UNSHAPED, fenced, reward

KEY = "sk-ant-test-0123456789"
TRAIN_FIELDS = {
    *("success_rate", "mean_return", "train_success_rate"),
    *("steps", "episodes", "train_seconds", "policy"),
}


def test_a_keyless_session_solves_its_task_and_can_be_looked_up():
    summary = result(rewardlab("run", "doorkey-5x5", "--headless", "--json"))
    assert set(summary) >= TRAIN_FIELDS
    assert (summary["status"], summary["model"], summary["model_calls"]) == ("finished", "rules", 0)
    assert summary["success_rate"] >= 0.95
    assert result(rewardlab("show", summary["session"], "--json")) == summary
    assert result(rewardlab("sessions", "--json")) == [summary]
    shown = rewardlab("show", "last").stdout
    assert summary["reward_source"] in shown
    assert "unshaped control" in shown
    assert "unlocked door" in shown

    act, env = load_policy(summary["policy"], seed=0), stock_environment(summary["task"])
    observation, _ = env.reset(seed=123_456)
    terminated = truncated = False
    while not (terminated or truncated):
        observation, paid, terminated, truncated, _ = env.step(act(observation))
    assert paid > 0.8


def test_bad_replies_and_rewards_fail_one_by_one_and_the_session_goes_on(home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    fails_in_training = "CALLS = []\n" + reward(
        "CALLS.append(1)",
        "return (math.nan if len(CALLS) > max(info['step_count'], 5) else 0), state",
    )
    script = [
        Answer(fenced(UNSHAPED), ending="cut off"),
        fenced(reward("np.fromfile('secrets.txt')", "return reward, state")),
        fenced(reward("return len(bytearray(10**11)), state")),
        fenced(fails_in_training),
        fenced(reward("print('\\x1b[2Jhello')", "return reward, state")),
    ]
    with ModelServer(*script) as server:
        # The checker would stop the fourth before it could fail in training.
        options = ("--json", "--base-url", server.url, "--checker", "off")
        done = rewardlab("run", "lavagap", "--headless", *options)
    summary, state = result(done), find_session("last").load()
    kinds = [each.failure and each.failure.kind for each in state.revisions]
    assert kinds == ["reply", "denied", "memory", "crash", None]
    assert (summary["model_calls"], summary["chosen_revision"]) == (5, 4)
    assert state.revisions[3].revision.failure is None
    assert "secrets.txt" in server.requests[2].prompt
    assert "nan" in server.requests[4].prompt
    assert [call.reply.text for call in state.calls.values()][1:] == script[1:]
    assert "hello" in done.stderr
    assert "\x1b" not in done.stderr
    files = (path for path in (home / "sessions").rglob("*") if path.is_file())
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_a_model_that_never_writes_a_reward_fails_after_three_retries():
    done = rewardlab("run", "lavagap", "--headless", "--json", "--model=command:echo No.", status=1)
    assert (result(done)["status"], result(done)["model_calls"]) == ("failed", 4)
    assert "reward_fn" in done.stderr


def test_a_wrong_key_fails_at_once(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with ModelServer(Status(401, "invalid x-api-key", "authentication_error")) as server:
        done = rewardlab("run", "lavagap", "--headless", "--base-url", server.url, status=1)
    assert len(server.requests) == 1
    assert "ANTHROPIC_API_KEY" in done.stderr


def test_train_spends_an_explicit_budget_on_a_windows_file(tmp_path):
    file = tmp_path / "reward.py"
    file.write_bytes(("# café\n" + UNSHAPED).replace("\n", "\r\n").encode("utf-8-sig"))
    summary = result(rewardlab("train", file, "--task", "lavagap", "--steps", 150_000, "--json"))
    assert set(summary) >= TRAIN_FIELDS
    assert summary["steps"] >= 150_000
    assert summary["success_rate"] > 0.95


def test_train_names_the_line_of_a_broken_reward(tmp_path):
    file = tmp_path / "reward.py"
    file.write_text(reward("if info['is_success']:", "    1 / 0", "return reward, state"))
    done = rewardlab("train", file, "--task", "lavagap", status=1)
    assert "line 3: ZeroDivisionError" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run pong --headless", "not a known task"),
        ("run lavagap --headless --model gpt", "--model must be"),
        ("run lavagap --headless --strategy luck", "diagnostic"),
        ("run lavagap --headless --rounds -1", "--rounds"),
        ("run lavagap --headless --reward missing.py", "missing.py"),
        ("run lavagap", "--headless"),
        ("train none --task lavagap --steps 1 --episodes 1", "not both"),
        ("show nothing", "No session"),
        ("export nothing --out here", "No session"),
        ("tasks --success True", "name one"),
    ],
)
def test_bad_usage_exits_2_and_starts_no_session(arguments, cause, home):
    assert cause in rewardlab(*arguments.split(), status=2).stderr
    assert not (home / "sessions").exists()


def test_a_damaged_session_is_named_and_hides_no_other():
    good, bad = (create_session(make_spec("lavagap")) for _ in range(2))
    (bad.folder / "log/000000.json").write_text("{")
    done = rewardlab("sessions", "--json")
    assert [each["session"] for each in result(done)] == [good.id]
    assert bad.id in done.stderr


def test_only_workers_load_torch():
    code = (
        "import sys, rewardlab.cli.screens, rewardlab.sessions.runner;"
        "assert 'textual' not in sys.modules;"
        "import rewardlab.tui.app;"
        "assert not {'torch', 'numba', 'anthropic'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-P", "-c", code], check=False).returncode == 0
