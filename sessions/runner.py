"""Runs a session to its end. The runner owns the log and the model's credentials.

`python -m rewardlab.sessions.runner FOLDER [reruns]` is the detached form. It inherits the lock.
"""

import asyncio
import contextlib
import signal
import sys
import traceback
from pathlib import Path

from rewardlab.engine.errors import NotGranted, RewardlabError
from rewardlab.engine.events import RunnerLeft, SessionEnded, SessionResumed
from rewardlab.engine.tasks.catalog import runs_on_kernel
from rewardlab.engine.workshop import Workshop, open_workshop
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.conductor import Conductor, Stopped, Unattended
from rewardlab.sessions.control import claim
from rewardlab.sessions.journal import Journal, Observer
from rewardlab.sessions.listing import quick_summary
from rewardlab.sessions.progress import Narrator
from rewardlab.sessions.store import Session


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
        conductor = Conductor(journal, workshop, group, reruns_only)
        if auto:
            conductor.reviews.switch_auto(True)
        await conductor.run()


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
        not_granted = isinstance(error, NotGranted)
        return SessionEnded(status="failed", cause=str(error), not_granted=not_granted)
    details = "".join(traceback.format_exception(error))
    return SessionEnded(status="failed", cause=f"The runner met a bug in rewardlab:\n{details}")


if __name__ == "__main__":
    run_session(Session(Path(sys.argv[1])), reruns_only="reruns" in sys.argv[2:])
