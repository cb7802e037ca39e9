"""Where cells run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Protocol

from rewardlab.engine.errors import UsageError
from rewardlab.engine.inspector import CORES
from rewardlab.engine.workshop import Workshop, open_workshop
from rewardlab.sessions.caps import OverCap
from rewardlab.sessions.conductor import NoReward
from rewardlab.sessions.runner import run_in
from rewardlab.sessions.store import Session


class Machines(Protocol):
    @property
    def slots(self) -> int:
        """How many cells can train at once. It may change during a run."""

    async def finish(self, session: Session) -> bool:
        """Take the session to an end, in its own folder. True if a failure may pass."""


class LocalMachine:
    def __init__(self, workshop: Workshop, slots: int) -> None:
        self._workshop = workshop
        self.slots = slots

    async def finish(self, session: Session) -> bool:
        error = await run_in(self._workshop, session)
        # These two are the experiment's outcome, and no second draw is due.
        return error is not None and not isinstance(error, NoReward | OverCap)


@asynccontextmanager
async def open_machines(jobs: int | None, cluster: str | None) -> AsyncIterator[Machines]:
    if cluster is None:
        async with open_workshop(workers=jobs or CORES) as workshop:
            yield LocalMachine(workshop, jobs or CORES)
        return
    try:
        from rewardlab.sessions.experiments.cluster.connection import open_cluster
    except ModuleNotFoundError as error:
        raise UsageError(
            f'--cluster needs {error.name}: in a clone, pip install ".[ray]"'
        ) from None
    async with open_cluster(cluster, jobs) as machines:
        yield machines
