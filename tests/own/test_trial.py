"""An environment is tried out inside the sandbox, and what goes wrong is blamed on it."""

import socket

import pytest

from rewardlab.engine.errors import UsageError
from rewardlab.engine.inspector import Inspector
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.workers.kernel import available_layers
from rewardlab.engine.workers.limits import Limits
from rewardlab.engine.workers.pool import WorkerPool
from tests.own.writing import RESET_LINE, STEP_LINE, write_environment
from tests.rewards import reward


@pytest.fixture
async def pool():
    async with WorkerPool("rewardlab.engine.diagnosis.job:warm_up", 1, Limits(cpu_seconds=2)) as it:
        yield it


@pytest.fixture
def describe(pool, tmp_path):
    async def describe(**parts):
        task = resolve_task(str(write_environment(tmp_path / "env", **parts)))
        return await Inspector(pool).describe(task)

    return describe


async def test_the_description_comes_from_the_spaces_the_info_and_the_source(describe):
    brief = await describe(
        observations="Dict(place=Box(0, 1, (2,)), tool=Discrete(3))",
        step="info = {'fuel': 10.0 - self.t, 'mode': 'idle'} | ({'is_success': False} if self.t > 9 else {})",  # noqa: E501
        settings='goal = "Land."\n[info]\nlow = "info[\'fuel\'] < 3"',
    )
    assert (brief.goal, brief.max_steps, brief.has_success) == ("Land.", 10, True)
    assert 'obs["tool"] is a number, from Discrete(3)' in brief.observation
    assert brief.info["fuel"].startswith("float, seen from 0 to 9")
    assert brief.info["low"] == "bool. It is `info['fuel'] < 3`."
    assert "Only some steps have it" in brief.info["is_success"]
    assert "class Own" in brief.context

    long = await describe(step="# filler\n" * 5000 + "pass")
    assert not long.has_success
    assert len(long.context) < 24_100
    assert long.context.endswith("more characters are left out]\n")


async def test_what_cannot_run_is_named_with_its_remedy(describe):
    cases = [
        ({"truncated": "False"}, "didn't end in 20,000 random steps.*--max-steps"),
        ({"observations": "Box(0, 255, (84, 84, 3), np.uint8)"}, "is a picture.*file.py:factory"),
        ({"observations": "Dict(note=Text(5))"}, r'obs\["note"\] is a Text space'),
        ({"actions": "Tuple([Discrete(2)])"}, "The action space is Tuple"),
        ({"step": "1 / (5 - self.t)"}, rf"ZeroDivisionError.*own.py, line {STEP_LINE}, in step"),
        ({"step": "return obs, 0, False, {}"}, "its `step` 5"),
        ({"step": "obs = obs * np.nan"}, "observation holds NaN"),
        ({"step": "obs = np.zeros(3)"}, "doesn't fit its observation_space"),
        ({"step": "while self.t == 3: pass"}, "The environment was still running"),
        ({"settings": "max_steps = 99"}, "ends its episodes by itself after 10"),
        ({"reset": "import absent_package"}, "absent_package.*Install"),
        ({"settings": "success = \"info['won']\""}, "success expression raised KeyError: 'won'"),
    ]
    for parts, message in cases:
        with pytest.raises(UsageError, match=message):
            await describe(**parts)
    assert (await describe(truncated="False", settings="max_steps = 7")).max_steps == 7


async def test_it_loads_its_assets_at_every_reset_and_has_a_folder_to_write_in(describe, tmp_path):
    (tmp_path / "env/levels").mkdir(parents=True)
    (tmp_path / "env/levels/a.txt").write_text("4")
    (tmp_path / "env/helper.py").write_text("TWO = 2")
    brief = await describe(
        reset="self.size = int(open(next(Path().glob('*/*.txt'))).read())",
        step="with tempfile.TemporaryDirectory() as folder: Path(folder, 'log').write_text('x')\n"
        "thread = threading.Thread(target=int); thread.start(); thread.join()\n"
        "info = {'size': self.size * (__import__('helper').TWO if self.t > 1 else 1)}",
    )
    assert "from 4 to 8" in brief.info["size"]


async def test_a_denial_gives_the_line_that_lifts_it(describe, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/map").write_text("x")
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server:
        attempts = [
            f"open('{tmp_path}/data/map').close()",
            f"open('{tmp_path}/data/log', 'w').close()",
            f"socket.create_connection({server.getsockname()}, timeout=5).close()",
            "assert subprocess.check_output(['echo', 'hi']) == b'hi\\n'",
        ]
        for attempt in attempts:
            with pytest.raises(UsageError, match=rf"environment tried.*line {RESET_LINE}") as error:
                await describe(reset=attempt)
            grant = str(error.value).splitlines()[-1]
            assert (await describe(reset=attempt, settings=f"[allow]\n{grant}")).max_steps == 10


async def test_hidden_files_beside_it_stay_closed(describe, tmp_path):
    (tmp_path / "env").mkdir()
    (tmp_path / "env/.env").write_text("KEY=1")
    with pytest.raises(UsageError, match=r"tried to read .*\.env"):
        await describe(reset="open('.env').close()")
    # Below the audit hook, the kernel refuses it too.
    below = "import ctypes; info = {'fd': ctypes.CDLL(None).open(b'.env', 0) if self.t > 1 else -1}"
    if available_layers()["Landlock"]:
        assert "from -1 to -1" in (await describe(step=below)).info["fd"]


async def test_a_reward_gets_none_of_the_grants(pool, tmp_path):
    file = write_environment(tmp_path / "env", settings='[allow]\nwrite = ["."]\nsockets = true')
    source = reward(f"np.savetxt('{tmp_path}/env/out', [1])", "return 0, state")
    failure, _ = await Inspector(pool).validate(resolve_task(str(file)), source)
    assert (failure.kind, failure.line) == ("denied", 2)
    assert not (tmp_path / "env/out").exists()


async def test_the_limit_and_success_are_not_guessed_from_accidents(describe):
    brief = await describe(
        step="info = {'step_count': -1, 'lock': threading.Lock()}  # TODO: is_success",
        truncated="np.random.rand() < 0.1",
    )
    assert (brief.max_steps, brief.has_success) == (1000, False)
    assert "from -1 to -1" in brief.info["own_step_count"]
    assert "uncopyable lock" in brief.info["lock"]
    assert (await describe(step="if self.t > 99: info = dict(is_success=True)")).has_success


async def test_packages_and_entry_points_load_and_a_shared_environment_is_refused(
    pool, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_environment(tmp_path / "yard", step="info = {'is_success': True} if self.t > 99 else {}")
    (tmp_path / "yard/__init__.py").touch()
    (tmp_path / "yard/easy.py").write_text(
        "import argparse\nfrom .own import Own\nargparse.ArgumentParser().parse_args()\n"
        "class Easy(Own): pass\nONE = Easy()\ndef same(): return ONE\n"
    )
    for name in ("yard/easy.py:Easy", "yard.easy:Easy"):
        brief = await Inspector(pool).describe(resolve_task(name))
        assert brief.has_success and "class Own" in brief.context
    with pytest.raises(UsageError, match="the same environment each time"):
        await Inspector(pool).describe(resolve_task("yard/easy.py:same"))
