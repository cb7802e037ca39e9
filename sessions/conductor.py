"""One session at work: its strategy, its final training, and the commands of its viewers."""

import asyncio
import time
from functools import partial

from rewardlab.engine.designers.choose import make_designer
from rewardlab.engine.designers.interface import best_first
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.events import TaskDescribed
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.strategies.catalog import strategy_named
from rewardlab.engine.workshop import Workshop
from rewardlab.sessions.briefing import Briefing
from rewardlab.sessions.calls import Calls
from rewardlab.sessions.caps import Meter, OverCap
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.inbox import (
    Decide,
    Dismiss,
    Inbox,
    KnockOut,
    ProbeSeeds,
    SteerModule,
    StopRun,
    StopSession,
    SwitchAuto,
)
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.lab import SessionLab
from rewardlab.sessions.pools import Pools
from rewardlab.sessions.proposals import Proposals
from rewardlab.sessions.reruns import Reruns
from rewardlab.sessions.reviews import Reviews
from rewardlab.sessions.runs import Runs
from rewardlab.sessions.state import SessionState

INBOX_SECONDS = 0.02
DOOR_SECONDS = 5.0


class Stopped(Exception):
    """Someone asked for the session to stop."""


class Unattended(Exception):
    """A review has long waited, with no viewer."""


class NoReward(RewardlabError):
    """The search has left nothing that can be trained."""


class Conductor:
    def __init__(
        self, journal: Journal, workshop: Workshop, group: asyncio.TaskGroup, reruns_only: bool
    ) -> None:
        self._journal = journal
        self._workshop = workshop
        self._group = group
        self._reruns_only = reruns_only
        self._spec = journal.state.spec
        self._inbox = Inbox(journal.session.folder)
        self._validate = partial(workshop.inspector.validate, self._spec.task)
        self.reviews = Reviews(journal, self._validate)
        self._meter = Meter(journal)
        self._checks = Checks(journal, workshop.inspector)
        self._runs = Runs(journal, workshop, self._checks, self._meter)
        self._reruns = Reruns(journal, self._runs, self._meter, group)
        self._pools = Pools(journal, workshop.inspector)

    async def run(self) -> None:
        chores = [
            self._group.create_task(chore) for chore in (self._listen(), self._mind_the_door())
        ]
        if not self._reruns_only:
            await self._work()
        self._obey()
        while self._reruns.busy:
            await asyncio.sleep(INBOX_SECONDS)
            self._obey()
        for chore in chores:
            chore.cancel()

    async def _work(self) -> None:
        journal, spec = self._journal, self._spec
        calls = Calls(journal, make_designer(spec), self._meter, self._validate)
        briefing = Briefing(self._checks)
        proposals = Proposals(journal, calls, briefing, self.reviews, self._checks, self._validate)
        if not journal.state.task:
            journal.record(TaskDescribed(brief=await self._workshop.inspector.describe(spec.task)))
        control = None
        if spec.method.control:
            control = self._group.create_task(self._runs.train("control", "control", None))
        lab = SessionLab(
            journal, self._meter, briefing, calls, proposals, self._runs, self._pools, control
        )
        ranked = await self._search(lab)
        pool = journal.state.pool.modules
        ranked.sort(key=lambda revision: revision.has_any_off(pool))
        # A reward can pass its probe and fail later, so the runners-up stand by.
        for revision in ranked:
            full = await self._runs.train(f"full.{revision.id}", "full", revision)
            if not full.failure:
                await lab.control()
                return
        raise NoReward(f"No revision could be trained. {_last_setback(journal.state)}")

    async def _search(self, lab: SessionLab) -> list[Revision]:
        """A cap ends any strategy in the same way: the best so far wins."""
        try:
            return await strategy_named(self._spec.strategy).search(lab)
        except OverCap:
            ranked = best_first(sorted(lab.tried, key=lambda tried: tried.revision.id))
            if not ranked:
                raise
            return [tried.revision for tried in ranked]

    async def _listen(self) -> None:
        while True:
            self._obey()
            await asyncio.sleep(INBOX_SECONDS)

    def _obey(self) -> None:
        # A decision must wait for a runner that acts on it.
        aside = (ProbeSeeds, KnockOut, StopRun, StopSession)
        for command in self._inbox.take(aside if self._reruns_only else (object,)):
            match command:
                case Decide():
                    self.reviews.answer(command.decision)
                case Dismiss():
                    self._checks.dismiss(command)
                case SwitchAuto():
                    self.reviews.switch_auto(command.on)
                case ProbeSeeds():
                    self._reruns.request(command)
                case KnockOut():
                    self._reruns.knock_out(command)
                case SteerModule():
                    self._group.create_task(self._pools.steer(command.steer))
                case StopRun():
                    self._runs.stop(command.key)
                case StopSession():
                    raise Stopped

    async def _mind_the_door(self) -> None:
        """An idle runner holds a gigabyte, which a shared machine has better uses for."""
        state, patience = self._journal.state, self._spec.idle_minutes * 60
        since = time.monotonic()
        while time.monotonic() - since < patience:
            await asyncio.sleep(min(DOOR_SECONDS, patience / 4))
            busy = self._reruns.busy or any(not run.result for run in state.runs.values())
            if busy or not state.open_reviews or state.ended or self._journal.session.is_watched():
                since = time.monotonic()
        raise Unattended


def _last_setback(state: SessionState) -> str:
    if not state.revisions:
        call = next((call for call in reversed(state.calls.values()) if call.problem), None)
        why = f" Asked to {call.topic}: {call.problem}." if call else ""
        return f"No module could be written.{why} Start again with another model."
    last = state.revisions[-1]
    return f"r{last.revision.id}: {last.failure or 'it was rejected.'}"
