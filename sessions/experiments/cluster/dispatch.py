"""Hands cells to a cluster's nodes, which may come and go."""

import asyncio
import contextlib
import sys
from collections import Counter
from collections.abc import AsyncIterator, Coroutine
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.text import plain
from rewardlab.sessions.control import claim
from rewardlab.sessions.experiments.cluster.needs import Marks, own_files
from rewardlab.sessions.experiments.cluster.shipping import Parcel, pack, unpack
from rewardlab.sessions.store import Session

MOST_LOSSES = 5
"""Of one cell's node. By then the cell is the likely cause."""
MOST_FALSE_STARTS = 3
SCOUT_SECONDS = 2.0
QUEUE_SECONDS = 0.05


class Lost(Exception):
    """A node, or our process on it, is gone."""


class Offer(NamedTuple):
    node: str
    name: str
    """For messages."""
    cpus: int
    free: int
    """Those that nobody had reserved a moment ago."""


class Link(Protocol):
    """To a `Node`. What fails there is raised as a RewardlabError."""

    async def finish(self, name: str, parcel: Parcel, files: Marks) -> tuple[Parcel, bool]: ...

    async def close(self) -> None: ...


class Network(Protocol):
    async def offers(self) -> list[Offer]: ...

    async def link(self, node: str, cpus: int) -> Link: ...


@dataclass(eq=False)
class _Post:
    """CPUs that we hold on one node."""

    offer: Offer
    cpus: int
    link: Link | None = None
    """None while it starts."""
    cells: int = 0


class Dispatcher:
    def __init__(self, network: Network, jobs: int | None) -> None:
        self._network, self._jobs = network, jobs
        self._posts: list[_Post] = []
        self._false_starts: Counter[str] = Counter()
        self._chores: set[asyncio.Task[None]] = set()
        self._fault: BaseException | None = None

    @property
    def slots(self) -> int:
        return sum(post.cpus for post in self._posts if post.link)

    async def finish(self, session: Session) -> bool:
        spec = session.load(live=False).spec
        with claim(session):
            parcel, files = pack(session.folder), await asyncio.to_thread(own_files, spec)
            for _ in range(MOST_LOSSES):
                # A cell that waits for a model leaves its core free.
                post, link = await self._place(1 if spec.model == "rules" else 2)
                try:
                    ended, passing = await link.finish(session.id, parcel, files)
                except Lost:
                    self._drop(post)
                    continue
                except RewardlabError as error:
                    raise _at(post, error) from None
                finally:
                    post.cells -= 1
                await asyncio.to_thread(unpack, ended, session.folder)
                return passing
        raise RewardlabError(
            f"Session {session.id} lost its node {MOST_LOSSES} times. The nodes may be short of "
            "memory: try a lower --jobs. The same command goes on from here."
        )

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """An unfit node is an error at the start. One that joins later is only left out."""
        try:
            starts = [self._spawn(self._start(post)) for post in await self._reserve()]
            await asyncio.gather(*starts)
            self._spawn(self._scout())
            yield
        finally:
            for chore in self._chores:
                chore.cancel()
            await asyncio.gather(*self._chores, return_exceptions=True)
            await asyncio.gather(*(post.link.close() for post in self._posts if post.link))

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        def ended(chore: asyncio.Task[None]) -> None:
            self._chores.discard(chore)
            if not chore.cancelled():
                self._fault = chore.exception() or self._fault

        chore = asyncio.create_task(work)
        self._chores.add(chore)
        chore.add_done_callback(ended)
        return chore

    async def _place(self, cells_per_cpu: int) -> tuple[_Post, Link]:
        while not self._fault:
            for post in sorted(self._posts, key=lambda post: post.cells / post.cpus):
                if post.link and post.cells < post.cpus * cells_per_cpu:
                    post.cells += 1
                    return post, post.link
            await asyncio.sleep(QUEUE_SECONDS)
        raise self._fault

    async def _scout(self) -> None:
        told = False
        while True:
            for post in await self._reserve():
                self._spawn(self._welcome(post))
            if not (self._posts or told):
                _tell("No node has a free CPU. Waiting for one.")
            told = not self._posts
            await asyncio.sleep(SCOUT_SECONDS)

    async def _reserve(self) -> list[_Post]:
        offers = await self._network.offers()
        alive = {offer.node for offer in offers}
        for post in [post for post in self._posts if post.link and post.offer.node not in alive]:
            self._drop(post)
        before = len(self._posts)
        # The largest first, since each node in use pays for a workshop's memory.
        for offer in sorted(offers, key=lambda offer: -offer.free):
            held = sum(post.cpus for post in self._posts if post.offer.node == offer.node)
            cpus = min(offer.free, offer.cpus - held)
            if self._jobs:
                cpus = min(cpus, self._jobs - sum(post.cpus for post in self._posts))
            if cpus > 0 and self._false_starts[offer.node] < MOST_FALSE_STARTS:
                self._posts.append(_Post(offer, cpus))
        return self._posts[before:]

    async def _start(self, post: _Post) -> None:
        try:
            post.link = await self._network.link(post.offer.node, post.cpus)
        except Lost as error:
            self._posts.remove(post)
            self._false_starts[post.offer.node] += 1
            if self._false_starts[post.offer.node] == MOST_FALSE_STARTS:
                _tell(f"Node {post.offer.name} is left out: nothing starts on it. {error}")
        except RewardlabError as error:
            self._posts.remove(post)
            self._false_starts[post.offer.node] = MOST_FALSE_STARTS
            raise _at(post, error) from None
        else:
            del self._false_starts[post.offer.node]

    async def _welcome(self, post: _Post) -> None:
        try:
            await self._start(post)
        except RewardlabError as error:
            _tell(f"{error} It is left out.")

    def _drop(self, post: _Post) -> None:
        if post in self._posts and post.link:
            self._posts.remove(post)
            _tell(f"Node {post.offer.name} was lost. Its cells will run again.")
            self._spawn(post.link.close())


def _at(post: _Post, error: RewardlabError) -> RewardlabError:
    kind = UsageError if isinstance(error, UsageError) else RewardlabError
    return kind(f"Node {post.offer.name}: {error}")


def _tell(news: str) -> None:
    print(plain(news), file=sys.stderr)
