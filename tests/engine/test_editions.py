"""Which of the user's files count as an environment's code."""

import pytest

from rewardlab.engine.tasks.editions import edition, own_code
from rewardlab.engine.tasks.spec import TaskSpec

FILES = {
    "own.py": "import numpy, helper\nKEY = 'reward'\ndef make():\n    from lazy import thing",
    "helper.py": "import own, importlib\nimportlib.import_module('named')",
    "lazy.py": "not python at all",
    "named.py": "",
    "reward.py": "",
    "pack/__init__.py": "register('Maze-v0', entry_point='pack.envs.maze:Maze')",
    "pack/envs/__init__.py": "",
    "pack/envs/maze.py": "from . import walls\nfrom ..physics import G",
    "pack/envs/walls.py": "",
    "pack/physics.py": "",
    "pack/unused.py": "",
}
PACK = {name for name in FILES if name.startswith("pack/")} - {"pack/unused.py"}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("env", "files"),
    [
        ("{}/own.py:make", {"own.py", "helper.py", "lazy.py", "named.py"}),
        ("{}/pack/envs/maze.py:Maze", PACK),
        ("pack:Maze-v0", PACK),
    ],
)
def test_imports_are_followed(folder, env, files):
    task = TaskSpec(env=env.format(folder), folder=str(folder))
    assert {str(path.relative_to(folder)) for path in own_code(task)} == files


def test_a_package_that_is_used_in_place_counts(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    task = TaskSpec(env="pack:Maze-v0", folder=str(folder / "home"))
    before = edition(task)
    (folder / "pack/physics.py").write_text("G = 9.8")
    assert edition(task) != before


@pytest.mark.parametrize("env", ["Hopper-v4", "minigrid:MiniGrid-Empty-5x5-v0", "missing:Maze-v0"])
def test_other_peoples_code_has_no_edition(folder, env):
    assert edition(TaskSpec(env=env, folder=str(folder))) == ""
