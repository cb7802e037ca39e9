"""A node's side of a cluster: it finishes the sessions that it is sent, on one warm workshop."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from rewardlab.engine.workshop import open_workshop
from rewardlab.sessions.experiments.cluster.needs import Marks, require_files, require_key
from rewardlab.sessions.experiments.cluster.shipping import Parcel, pack, unpack
from rewardlab.sessions.experiments.machines import LocalMachine
from rewardlab.sessions.store import Session
from rewardlab.sessions.trust import trust


class Node:
    def __init__(self) -> None:
        self._stack = AsyncExitStack()
        self._cells: set[asyncio.Task[tuple[Parcel, bool]]] = set()

    async def open(self, cpus: int) -> None:
        workshop = await self._stack.enter_async_context(open_workshop(workers=cpus))
        self._machine = LocalMachine(workshop, cpus)

    async def finish(self, name: str, parcel: Parcel, files: Marks) -> tuple[Parcel, bool]:
        """The ended session, and whether its failure may pass."""
        cell = asyncio.create_task(self._finish(name, parcel, files))
        self._cells.add(cell)
        cell.add_done_callback(self._cells.discard)
        return await cell

    async def close(self) -> None:
        for cell in self._cells:
            cell.cancel()
        await asyncio.gather(*self._cells, return_exceptions=True)
        await self._stack.aclose()

    async def _finish(self, name: str, parcel: Parcel, files: Marks) -> tuple[Parcel, bool]:
        with tempfile.TemporaryDirectory(prefix="rewardlab-cell-") as scratch:
            session = Session(Path(scratch, name))
            unpack(parcel, session.folder)
            spec = session.load(live=False).spec
            require_files(spec, files)
            require_key(spec)
            # The driver has admitted it, and whoever can call this can run any code here already.
            trust(session.id, spec)
            passing = await self._machine.finish(session)
            return pack(session.folder), passing
