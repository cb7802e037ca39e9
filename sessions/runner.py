"""Runs a session to its end. The runner owns the log and the model's credentials.

`python -m rewardlab.sessions.runner FOLDER [reruns]` is the detached form. It inherits the lock.
"""

import asyncio
import contextlib
import signal
import sys
import time
import traceback
from functools import partial
from pathlib import Path

from rewardlab.engine.designers.choose import make_designer
from rewardlab.engine.designers.interface import best_first
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.events import RunnerLeft, SessionEnded, SessionResumed, TaskDescribed
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.strategies.catalog import strategy_named
from rewardlab.engine.tasks.catalog import runs_on_kernel
from rewardlab.engine.workshop import Workshop, open_workshop
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.briefing import Briefing
from rewardlab.sessions.calls import Calls
from rewardlab.sessions.caps import Meter, OverCap
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.control import claim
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
from rewardlab.sessions.journal import Journal, Observer
from rewardlab.sessions.lab import SessionLab
from rewardlab.sessions.listing import quick_summary
from rewardlab.sessions.pools import Pools
from rewardlab.sessions.progress import Narrator
from rewardlab.sessions.proposals import Proposals
from rewardlab.sessions.reruns import Reruns
from rewardlab.sessions.reviews import Reviews
from rewardlab.sessions.runs import Runs
from rewardlab.sessions.state import SessionState
from rewardlab.sessions.store import Session

INBOX_SECONDS = 0.02
DOOR_SECONDS = 5.0


class Stopped(Exception):
    """Someone asked for the session to stop."""


class Unattended(Exception):
    """A review has long waited, with no viewer."""


class NoReward(RewardlabError):
    """The search has left nothing that can be trained."""


class Runner:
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
        self._reruns = Reruns(journal, self._runs, group)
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


def run_session(
    session: Session,
    observer: Observer | None = None,
    *,
    auto: bool = False,
    reruns_only: bool = False,
) -> None:
    """Take the session from wherever it stands to an end. The caller holds its lock.

    The log says how it ended. Only Ctrl-C is also raised, so that it stops the caller too.
    With `reruns_only`, only the seeds that were asked for are probed.
    """
    journal = _take_up(session, observer, reruns_only)
    try:
        wait_for(_run_alone(journal, auto, reruns_only))
    except BaseException as error:
        ending = _ending(error)
        if not reruns_only:
            journal.record(ending)
        if isinstance(error, KeyboardInterrupt):
            raise
        if reruns_only and isinstance(ending, SessionEnded) and ending.cause:
            raise RewardlabError(ending.cause) from None
    else:
        if not reruns_only:
            journal.record(SessionEnded(status="finished"))
    quick_summary(session)  # Kept now, so that the next listing needn't work it out.


async def run_in(workshop: Workshop, session: Session) -> BaseException | None:
    """The same on warm workers that other sessions share. Returns what it failed from."""
    with claim(session):
        journal = _take_up(session, None, reruns_only=False)
        try:
            await _run(journal, workshop, auto=False, reruns_only=False)
        except BaseException as error:
            journal.record(_ending(error))
            if not isinstance(error, Exception):
                raise
            return _first(error)
        journal.record(SessionEnded(status="finished"))
        return None


def _take_up(session: Session, observer: Observer | None, reruns_only: bool) -> Journal:
    session.sign_as_runner()
    journal = Journal(session, observer)
    if not (journal.is_new or reruns_only):
        journal.record(SessionResumed())
    return journal


def run_headless(session: Session, progress: bool = True, *, reruns_only: bool = False) -> None:
    """In auto mode and in the foreground, with progress on stderr."""
    with claim(session), Narrator(session, shown=progress) as narrator:
        try:
            run_session(session, narrator.observe, auto=not reruns_only, reruns_only=reruns_only)
        except OSError as error:
            raise RewardlabError(
                f"The session's log can't be written: {error.strerror}. What is recorded is safe. "
                f"Once that is mended, go on with: rewardlab resume {session.id}"
            ) from None


async def _run_alone(journal: Journal, auto: bool, reruns_only: bool) -> None:
    this = asyncio.current_task()
    assert this
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup the hang-up stays ignored. Only the main thread can set handlers.
        if signal.getsignal(number) == signal.SIG_DFL:
            with contextlib.suppress(RuntimeError):
                asyncio.get_running_loop().add_signal_handler(number, this.cancel)
    spec = journal.state.spec
    async with open_workshop(simulator=runs_on_kernel(spec.task), workers=spec.workers) as workshop:
        await _run(journal, workshop, auto, reruns_only)


async def _run(journal: Journal, workshop: Workshop, auto: bool, reruns_only: bool) -> None:
    async with asyncio.TaskGroup() as group:
        runner = Runner(journal, workshop, group, reruns_only)
        if auto:
            runner.reviews.switch_auto(True)
        await runner.run()


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _ending(error: BaseException) -> SessionEnded | RunnerLeft:
    error = _first(error)
    if isinstance(error, Unattended):
        return RunnerLeft()
    if isinstance(error, Stopped | KeyboardInterrupt | asyncio.CancelledError):
        return SessionEnded(
            status="interrupted", by_system=isinstance(error, asyncio.CancelledError)
        )
    if isinstance(error, RewardlabError | OSError):
        return SessionEnded(status="failed", cause=str(error))
    details = "".join(traceback.format_exception(error))
    return SessionEnded(status="failed", cause=f"The runner met a bug in rewardlab:\n{details}")


if __name__ == "__main__":
    run_session(Session(Path(sys.argv[1])), reruns_only="reruns" in sys.argv[2:])
