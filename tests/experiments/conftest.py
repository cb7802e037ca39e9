import asyncio
import contextlib

import pytest

from rewardlab.engine.tasks.catalog import family_of
from rewardlab.engine.workshop import Workshop
from rewardlab.sessions.experiments import benching, planning, running
from rewardlab.sessions.experiments.audit import planning as auditing_plans
from rewardlab.sessions.experiments.audit import running as auditing
from rewardlab.sessions.experiments.machines import LocalMachine


class Remembering:
    """An inspector that describes a built-in task, or validates a reward on one, only once."""

    def __init__(self, inspector):
        self._inspector, self._answers = inspector, {}

    def __getattr__(self, name):
        return getattr(self._inspector, name)

    async def describe(self, task):
        return await self._once(self._inspector.describe, task)

    async def validate(self, task, source):
        return await self._once(self._inspector.validate, task, source)

    async def _once(self, job, task, *more):
        key = task.model_dump_json(), *more
        if task.folder or key not in self._answers:
            self._answers[key] = await job(task, *more)
        return self._answers[key]


@pytest.fixture(scope="session")
def workshop(bench):
    return Workshop(Remembering(bench.workshop.inspector), bench.workshop._training)


@pytest.fixture
def known_families(monkeypatch):
    """Planning would start a worker to try out each task that isn't stock."""
    for module in (planning, auditing_plans):
        monkeypatch.setattr(module, "family_for", lambda task: family_of(task) or "Gymnasium")


@pytest.fixture
def warmly(workshop, known_families, monkeypatch):
    """Makes a blocking call to `bench`, which then runs on the tests' warm workers."""
    machines, inspector = LocalMachine(workshop, 2), workshop.inspector
    monkeypatch.setattr(running, "open_machines", lambda *_: contextlib.nullcontext(machines))
    monkeypatch.setattr(auditing, "open_inspector", lambda: contextlib.nullcontext(inspector))

    async def warmly(call, *arguments, **keywords):
        loop = asyncio.get_running_loop()  # The workers belong to it.
        monkeypatch.setattr(
            benching, "wait_for", lambda work: asyncio.run_coroutine_threadsafe(work, loop).result()
        )
        return await asyncio.to_thread(call, *arguments, **keywords)

    return warmly
