from pathlib import Path

import pytest

from rewardlab.engine.errors import UsageError
from rewardlab.engine.presets import method_for
from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.tasks.resolve import resolve_task
from tests.rewards import reward

TASK = 'env = "mountaincar"  # Été\nsuccess = "obs[0] >= 0.5"\n[ppo]\n\tgamma = 0.9\n'
REWARD = "# Été\n" + reward("return reward, state")


def resolved(tmp_path, content, **flags):
    (tmp_path / "task.toml").write_bytes(content if type(content) is bytes else content.encode())
    return resolve_task(str(tmp_path / "task.toml"), **flags)


def test_a_task_file_from_windows_is_the_same_task(tmp_path):
    task = resolved(tmp_path, TASK.replace("\n", "\r\n").encode("utf-8-sig"))
    assert task == resolved(tmp_path, TASK)
    assert task.env == "MountainCar-v0"
    assert method_for("fast", task, "Gymnasium").learner.gamma == 0.9


def test_paths_are_taken_from_the_task_file_and_flags_win(tmp_path, monkeypatch):
    (tmp_path / "own.py").touch()
    (tmp_path / "notes.md").write_text("From the file.")
    (tmp_path / "here").mkdir()
    (tmp_path / "here/notes.md").write_text("From the flag.")
    monkeypatch.chdir(tmp_path / "here")
    content = 'env = "own.py:make"\ncontext = "notes.md"\nsuccess = "False"'
    task = resolved(tmp_path, content)
    assert (task.env, task.context) == (f"{tmp_path}/own.py:make", "From the file.")
    task = resolved(tmp_path, content, context=Path("notes.md"), success="True")
    assert (task.context, task.success) == ("From the flag.", "True")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TASK.encode("cp1252"), "isn't UTF-8"),
        ("env = mountaincar", "isn't valid TOML.*line 1"),
        (f"```toml\n{TASK}```", "That line is '```toml'"),
        ('goal = "Win."', "env: Field required"),
        ('env = "taxi"\nsucess = "True"', "no setting 'sucess'"),
        ('env = "taxi"\nsuccess = "obs = 1"', "isn't a Python expression"),
        ('env = "taxi"\n[allow]\nread = ["absent"]', "There is no .*absent"),
        ('env = "taxi"\n[ppo]\ngama = 0.9', "no setting 'gama'"),
        ('env = "taxi"\n[ppo]\ngamma = 9', "gamma: Input should be less"),
        ('env = "own.py"', "own.py:NAME"),
        pytest.param("#" * 100_001, "over the limit", id="large"),
    ],
)
def test_a_bad_task_file_is_explained(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        method_for("fast", resolved(tmp_path, content), "Gymnasium")


@pytest.mark.parametrize(
    ("before", "after"),
    [("```python\n", "```\n"), ("Here's one:\n\n```py\n", "```\nIt's simple."), ("", "```")],
)
def test_a_pasted_fence_is_dropped_and_lines_keep_their_numbers(tmp_path, before, after):
    (tmp_path / "r.py").write_text(before + REWARD + after, "utf-8-sig", newline="\r\n")
    assert read_reward(tmp_path / "r.py").rstrip() == "\n" * before.count("\n") + REWARD.rstrip()


def test_two_pasted_rewards_are_refused_and_a_fence_in_a_docstring_is_kept(tmp_path):
    (tmp_path / "r.py").write_text(f"```\n{REWARD}```\n" * 2, "utf-8")
    with pytest.raises(UsageError, match="more than one reward_fn"):
        read_reward(tmp_path / "r.py")
    (tmp_path / "r.py").write_text(source := f'"""\n```\n"""\n{REWARD}', "utf-8")
    assert read_reward(tmp_path / "r.py") == source
