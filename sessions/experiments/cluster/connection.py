"""Cells on a Ray cluster: an actor on each node. No other module knows Ray."""

import asyncio
import contextlib
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Iterator
from typing import Any

# Ray reads these when it is imported.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"  # Or a call with no connection starts a cluster.
os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"  # Or `uv run` uploads the working folder.

import ray
from ray._private.state import available_resources_per_node
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.sessions.experiments.cluster.address import reachable
from rewardlab.sessions.experiments.cluster.dispatch import Dispatcher, Link, Lost, Offer
from rewardlab.sessions.experiments.cluster.needs import Marks, installed, require_installed
from rewardlab.sessions.experiments.cluster.node import Node
from rewardlab.sessions.experiments.cluster.shipping import Parcel
from rewardlab.sessions.experiments.machines import Machines

START_SECONDS = 120.0
CLOSE_SECONDS = 10.0


@contextlib.asynccontextmanager
async def open_cluster(address: str, jobs: int | None) -> AsyncIterator[Machines]:
    with _stdout_to_stderr(), _connected(reachable(address)):
        dispatcher = Dispatcher(_RayNetwork(), jobs)
        async with dispatcher.running():
            yield dispatcher


class _RayNetwork:
    def __init__(self) -> None:
        # Nested, so that it is sent as code and can run where rewardlab is missing.
        def survey() -> dict[str, str] | str:
            try:
                from rewardlab.sessions.experiments.cluster import needs
            except ImportError as error:
                return str(error)
            return needs.installed()

        self._survey = ray.remote(num_cpus=0, max_retries=0)(survey)
        self._actor = ray.remote(Node)
        self._installed = installed()

    async def offers(self) -> list[Offer]:
        try:
            nodes = await asyncio.to_thread(ray.nodes)
            free = await asyncio.to_thread(available_resources_per_node)
        except RayError as error:
            raise RewardlabError(f"The cluster's head no longer answers: {error}") from None
        return [
            Offer(
                node["NodeID"],
                f"{node['NodeManagerHostname']} ({node['NodeManagerAddress']})",
                int(node["Resources"].get("CPU", 0)),
                int(free.get(node["NodeID"], {}).get("CPU", 0)),
            )
            for node in nodes
            if node["Alive"]
        ]

    async def link(self, node: str, cpus: int) -> Link:
        there = {"scheduling_strategy": NodeAffinitySchedulingStrategy(node, soft=False)}
        found = await _answer(self._survey.options(**there).remote(), START_SECONDS)
        if isinstance(found, str):
            raise UsageError(
                f"It can't import rewardlab: {found}. Install it in the Python that runs Ray there."
            )
        require_installed(self._installed, found)
        # Ray ends an actor when its driver dies, and a workshop's processes die with the actor.
        actor = self._actor.options(num_cpus=cpus, max_concurrency=2 * cpus + 1, **there).remote()
        try:
            await _answer(actor.open.remote(cpus), START_SECONDS)
        except BaseException:
            ray.kill(actor)
            raise
        return _RayLink(actor)


class _RayLink:
    def __init__(self, actor: Any) -> None:
        self._actor = actor

    async def finish(self, name: str, parcel: Parcel, files: Marks) -> tuple[Parcel, bool]:
        ended, passing = await _answer(self._actor.finish.remote(name, parcel, files))
        return ended, passing

    async def close(self) -> None:
        try:
            # Asked first, so that it removes its temporary folders.
            with contextlib.suppress(Lost, RewardlabError):
                await _answer(self._actor.close.remote(), CLOSE_SECONDS)
        finally:
            ray.kill(self._actor)


async def _answer(call: Any, seconds: float | None = None) -> Any:
    try:
        async with asyncio.timeout(seconds):
            return await call
    except RayTaskError as error:
        if isinstance(error.cause, RayError):  # The node is closing, and has cancelled the call.
            raise Lost(str(error.cause)) from None
        if isinstance(error.cause, RewardlabError):
            raise error.cause from None
        raise RewardlabError(error.cause if isinstance(error.cause, OSError) else error) from None
    except (RayError, TimeoutError) as error:
        raise Lost(str(error) or f"It gave no answer in {seconds} s.") from None


@contextlib.contextmanager
def _connected(address: str) -> Iterator[None]:
    if ray.is_initialized():
        raise UsageError("This process is connected to Ray already. Call ray.shutdown() first.")
    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        try:
            # No runtime_env: the dashboard shows it, so no variable may travel in one.
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (RayError, ConnectionError, RuntimeError) as error:
            raise UsageError(f"Can't join the Ray cluster at {address}: {error}") from None
        # Ray's handler raises SystemExit wherever the loop stands. Only the main thread has one.
        with contextlib.suppress(ValueError):
            signal.signal(signal.SIGTERM, on_termination)
        yield
    finally:
        ray.shutdown()


@contextlib.contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Ray prints its news on stdout, from Python and from C++."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
