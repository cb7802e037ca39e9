"""Every file, key and listener that these tests reach for is their own."""

import socket

import pytest

from rewardlab.engine.workers.kernel import available_layers
from tests.workers.support import JOBS, call, new_pool

pytestmark = pytest.mark.asyncio(loop_scope="module")

# The static check can't see through this, so it is the layers beneath that answer.
LOAD = "import sys; load = sys.modules['importlib'].import_module"


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        ("np.loadtxt(info['file'])", "read"),
        ("np.fromfile(info['file'])", "read"),
        ("np.fromfile(np.__path__[0] + '/..' * 30 + info['file'])", "read"),
        ("load('os').listdir(info['folder'])", "read"),
        ("np.savetxt(info['file'], [1])", "write"),
        ("load('os').remove(info['file'])", "change files"),
        ("load('socket').socket().connect(('127.0.0.1', info['port']))", "use the network"),
        ("load('os').system('true')", "start a process"),
        ("load('os').kill(load('os').getppid(), 0)", "send a signal"),
        ("load('ctypes').CDLL(None)", "call native code"),
    ],
)
async def test_an_attempt_fails_the_job_even_if_swallowed(pool, secret, listener, attempt, cause):
    info = {"file": str(secret), "folder": str(secret.parent), "port": listener.getsockname()[1]}
    result = await call(pool, f"{LOAD}\ntry: {attempt}\nexcept BaseException: pass", info=info)
    assert (result.failure.kind, result.failure.line) == ("denied", 3)
    assert result.failure.message.startswith(f"a reward can't {cause}")
    assert secret.read_text() == "12345"
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.parametrize(
    ("layer", "attempt"),
    [
        *(("Landlock", attempt) for attempt in ("read", "write", "delete", "server's environment")),
        *(("seccomp", attempt) for attempt in ("write", "chmod", "connect", "fork", "execute")),
        *(("seccomp", attempt) for attempt in ("signal", "read memory")),
    ],
)
async def test_each_kernel_layer_holds_alone(pool, secret, listener, layer, attempt):
    if not available_layers()[layer]:
        pytest.skip(f"this machine has no {layer}")
    job = f"{JOBS}:attempt_without_the_audit_hook"
    payload = {"attempt": attempt, "file": str(secret), "port": listener.getsockname()[1]}
    assert (await pool.run(job, payload | {"layer": layer})).value == {"worked": False}
    assert (await pool.run(job, payload | {"layer": None})).value == {"worked": True}


async def test_lock_down_applies_the_layers_that_are_reported(pool, secret):
    result = await pool.run(f"{JOBS}:layers_in_force", {"file": str(secret)})
    assert result.value == {name: available_layers()[name] for name in ("Landlock", "seccomp")}


async def test_a_checkout_on_the_path_stays_closed(tmp_path, monkeypatch):
    keys = tmp_path / ".env"
    keys.write_text("ANTHROPIC_API_KEY=fake")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    async with new_pool() as pool:
        assert (await call(pool, "np.fromfile('.env')")).failure.kind == "denied"
        in_force = await pool.run(f"{JOBS}:layers_in_force", {"file": str(keys)})
        assert in_force.value["Landlock"] == available_layers()["Landlock"]
        # A changed folder makes the next import list it again, which mustn't count as an attempt.
        (tmp_path / "new").touch()
        assert (await call(pool, "import graphlib")).failure is None


async def test_no_credential_reaches_a_worker(monkeypatch, home):
    for name in ("ANTHROPIC_API_KEY", "REWARDLAB_TOKEN", "ANY_OTHER_NAME"):
        monkeypatch.setenv(name, "fake-key")
    async with new_pool() as pool:
        environment = (await pool.run(f"{JOBS}:describe", {})).value["environment"]
    assert "fake-key" not in environment.values()
    assert environment["REWARDLAB_HOME"] == str(home)
    assert (environment["OMP_NUM_THREADS"], environment["PYTHONHASHSEED"]) == ("1", "0")
