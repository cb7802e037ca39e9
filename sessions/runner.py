"""Runs a session to its end. The runner owns the log and the model's credentials.

`python -m rewardlab.sessions.runner FOLDER` is the detached form, started with the lock held.
"""

import asyncio
import contextlib
import signal
import sys
import traceback
from functools import partial
from pathlib import Path

from rewardlab.engine.designers.choose import make_designer
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.events import SessionEnded, SessionResumed, TaskDescribed
from rewardlab.engine.strategies import STRATEGIES
from rewardlab.engine.workshop import Workshop, open_workshop
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.inbox import Decide, Dismiss, Inbox, StopRun, StopSession, SwitchAuto
from rewardlab.sessions.journal import Journal, Observer
from rewardlab.sessions.lab import SessionLab
from rewardlab.sessions.progress import Narrator
from rewardlab.sessions.proposals import Proposals
from rewardlab.sessions.reviews import Reviews
from rewardlab.sessions.runs import Runs
from rewardlab.sessions.store import Session

INBOX_SECONDS = 0.02


class Stopped(Exception):
    """Someone asked for the session to stop."""


class Runner:
    def __init__(self, journal: Journal, workshop: Workshop) -> None:
        self._journal = journal
        self._workshop = workshop
        self._spec = journal.state.spec
        self._validate = partial(workshop.inspector.validate, self._spec.task)
        self.reviews = Reviews(journal, self._validate)
        self._checks = Checks(journal, workshop.inspector)
        self._runs = Runs(journal, workshop, self._checks)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            listening = group.create_task(self._listen())
            await self._work(group)
            listening.cancel()

    async def _work(self, group: asyncio.TaskGroup) -> None:
        journal, spec = self._journal, self._spec
        designer = make_designer(spec)
        proposals = Proposals(journal, designer, self.reviews, self._checks, self._validate)
        task = journal.state.task
        if not task:
            task = await self._workshop.inspector.describe(spec.task)
            journal.record(TaskDescribed(brief=task))
        control = group.create_task(self._runs.train("control", "control", task, None))
        lab = SessionLab(spec, task, proposals, self._runs, control)
        # A reward can pass its probe and fail later, so the runners-up stand by.
        for revision in await STRATEGIES[spec.strategy](lab):
            full = await self._runs.train(f"full.{revision.id}", "full", task, revision)
            if not full.failure:
                await control
                return
        last = journal.state.revisions[-1]
        raise RewardlabError(f"No revision could be trained. r{last.revision.id}: {last.failure}")

    async def _listen(self) -> None:
        inbox = Inbox(self._journal.session.folder)
        while True:
            await asyncio.sleep(INBOX_SECONDS)
            for command in inbox.take():
                match command:
                    case Decide():
                        self.reviews.answer(command.decision)
                    case Dismiss():
                        self._checks.dismiss(command)
                    case SwitchAuto():
                        self.reviews.switch_auto(command.on)
                    case StopRun():
                        self._runs.stop(command.key)
                    case StopSession():
                        raise Stopped


def run_session(session: Session, observer: Observer | None = None, *, auto: bool = False) -> None:
    """Take the session from wherever it stands to an end. The caller holds its lock.

    The log says how it ended. Only Ctrl-C is also raised, so that it stops the caller too.
    """
    journal = Journal(session, observer)
    if not journal.is_new:
        journal.record(SessionResumed())
    try:
        wait_for(_run(journal, auto))
    except BaseException as error:
        journal.record(_ending(error))
        if isinstance(error, KeyboardInterrupt):
            raise
    else:
        journal.record(SessionEnded(status="finished"))


def run_headless(session: Session, progress: bool = True) -> None:
    """In auto mode and in the foreground, with progress on stderr."""
    with session.lock(), Narrator(session, shown=progress) as narrator:
        run_session(session, narrator.observe, auto=True)


async def _run(journal: Journal, auto: bool) -> None:
    this = asyncio.current_task()
    assert this
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup the hang-up stays ignored. Only the main thread can set handlers.
        if signal.getsignal(number) == signal.SIG_DFL:
            with contextlib.suppress(RuntimeError):
                asyncio.get_running_loop().add_signal_handler(number, this.cancel)
    async with open_workshop() as workshop:
        runner = Runner(journal, workshop)
        if auto:
            runner.reviews.switch_auto(True)
        await runner.run()


def _ending(error: BaseException) -> SessionEnded:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Stopped | KeyboardInterrupt | asyncio.CancelledError):
        return SessionEnded(status="interrupted")
    if isinstance(error, RewardlabError | OSError):
        return SessionEnded(status="failed", cause=str(error))
    details = "".join(traceback.format_exception(error))
    return SessionEnded(status="failed", cause=f"The runner met a bug in rewardlab:\n{details}")


if __name__ == "__main__":
    run_session(Session(Path(sys.argv[1])))
