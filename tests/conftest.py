import contextlib
import os

import pytest
import pytest_asyncio
from hypothesis import settings

from rewardlab.engine.workshop import open_workshop
from tests.warm import Bench

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """One for the whole run, so that each bank is built once and not once for each process."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, shared_cache, monkeypatch):
    """Each test has its own data folder and none of the developer's credentials."""
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / "cache").symlink_to(shared_cache)
    monkeypatch.setenv("REWARDLAB_HOME", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "REWARDLAB_")) and name != "REWARDLAB_HOME":
            monkeypatch.delenv(name)
    return folder


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def bench(shared_cache, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    (folder / "cache").symlink_to(shared_cache)
    async with contextlib.AsyncExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("REWARDLAB_HOME", str(folder))
            workshop = await stack.enter_async_context(open_workshop())
        yield Bench(workshop)
