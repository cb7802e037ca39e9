"""The lab that strategies work in. It numbers their calls, so that each outcome has a key."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import count

from rewardlab.engine.designers.interface import RewardRequest, Tried
from rewardlab.engine.designers.questions import Answer, Question, Unusable
from rewardlab.engine.events import Note
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.pool.modules import Pool
from rewardlab.engine.strategies.lab import Item, Lab, Outcome, Round
from rewardlab.sessions.briefing import Briefing
from rewardlab.sessions.calls import Calls
from rewardlab.sessions.caps import Meter, OverCap
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.pools import Pools
from rewardlab.sessions.proposals import Proposals
from rewardlab.sessions.rounds import rounds
from rewardlab.sessions.runs import Runs


@dataclass
class SessionLab:
    journal: Journal
    meter: Meter
    briefing: Briefing
    calls: Calls
    proposals: Proposals
    runs: Runs
    pools: Pools
    control_run: asyncio.Task[Training] | None
    tried: list[Tried] = field(default_factory=list)

    def __post_init__(self) -> None:
        spec, task = self.journal.state.spec, self.journal.state.task
        assert task
        self.method, self.seed = spec.method, spec.seed
        self.first_request = RewardRequest(task=task, feedback=spec.method.feedback, goal=spec.goal)
        self._branch, self._numbers, self._round = "", count(), 0
        self.objection = ""
        self._refusals: list[OverCap] = []

    def rounds(self) -> Iterator[Round]:
        for round in rounds(self.journal, self.meter, self.tried):
            self._round = round.number
            yield round
            if self._refusals:
                raise self._refusals[0]

    async def each(
        self, work: Callable[[Lab, Item], Awaitable[Outcome]], items: Iterable[Item]
    ) -> list[Outcome]:
        call = next(self._numbers)
        refusals: list[OverCap] = []

        async def branch(index: int, item: Item) -> list[Outcome]:
            lab = copy(self)
            lab._branch, lab._numbers = f"{self._branch}{call}.{index}.", count()
            try:
                return [await work(lab, item)]
            except OverCap as over:  # The others have been paid for, so they may finish.
                refusals.append(over)
                return []

        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(branch(*numbered)) for numbered in enumerate(items)]
        if refusals:
            raise refusals[0]
        return [task.result()[0] for task in tasks]

    async def ask(self, question: Question[Answer]) -> Answer | None:
        briefed = replace(question, about=self.briefing(question.about))
        try:
            return await self.calls.answer(self._key(), briefed)
        except Unusable as unusable:
            self.objection = str(unusable)
        except OverCap as over:  # What has been written can still be probed, so the round goes on.
            self.objection = "the session's cap left no room to ask"
            self._refusals.append(over)
        return None

    async def propose(self, request: RewardRequest) -> Revision:
        # The user's own reward answers the first request. A pool takes it in as a module.
        is_first = not (self._round or request.variant or request.modules)
        own = self.journal.state.spec.reward if is_first else None
        return await self.proposals.propose(self._key(), request, own)

    async def probe(self, revision: Revision) -> Tried:
        key = self._key()
        if revision.failure:
            failed = Training(ended="failed", last=None, failure=revision.failure)
            return Tried(revision=revision, probe=failed)
        probe = await self.runs.train(key, "probe", revision)
        curve = tuple(self.journal.state.runs[key].curve)
        self.tried.append(Tried(revision=revision, probe=probe, curve=curve))
        return self.tried[-1]

    async def control(self) -> Training | None:
        return await self.control_run if self.control_run else None

    async def starting_pool(self) -> Pool:
        return await self.pools.seed(self._key())

    def record(self, note: Note) -> None:
        key = self._key()
        if not self.journal.recall(type(note), key):
            self.journal.record(note.but(key=key))

    def _key(self) -> str:
        """Each level is a call's number and a branch's. A single call is its own branch 0."""
        return f"{self._branch}{next(self._numbers)}.0"
