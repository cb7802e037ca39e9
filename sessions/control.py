"""Starting, reviving and stopping a session's runner."""

import contextlib
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import BinaryIO

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.events import GrantsChanged, SessionEnded
from rewardlab.engine.tasks.spec import Grants
from rewardlab.sessions.caps import has_steps_for_a_probe
from rewardlab.sessions.inbox import Inbox, KnockOut, ProbeSeeds, StopRun, StopSession
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.state import SessionState
from rewardlab.sessions.store import Session, SessionBusy
from rewardlab.sessions.trust import is_trusted, refuse_unless_harmless, trust

POLITE_SECONDS = 5
STOP_SECONDS = 15


def admit(session: Session, trusted: bool = False) -> None:
    """Let a session run here, at the user's request. `trusted`: they vouch for its maker."""
    spec = session.load(live=False).spec
    if is_trusted(session.id, spec):
        return
    if link := next((path for path in session.folder.rglob("*") if path.is_symlink()), None):
        raise UsageError(f"{link} is a link, and rewardlab won't write through it. Remove it.")
    if not trusted:
        refuse_unless_harmless(session.id, spec)
    Inbox(session.folder).take()
    trust(session.id, spec)


def regrant(session: Session, allow: Grants, trusted: bool = False) -> None:
    admit(session, trusted)
    with session.lock():
        journal = Journal(session)
        journal.record(GrantsChanged(allow=allow))
        trust(session.id, journal.state.spec)


def claim(session: Session) -> BinaryIO:
    """The lock, for a runner that is about to start."""
    admit(session)
    lock = session.lock()
    # These were meant for an earlier runner. A decision that it never read still counts.
    Inbox(session.folder).take(only=(StopSession, StopRun))
    for leftover in session.folder.glob("log/.*.tmp"):
        leftover.unlink()
    return lock


def start_runner(session: Session, *, reruns_only: bool = False) -> None:
    """Start or resume the session in a process that outlives this terminal."""
    command = [sys.executable, "-P", "-m", "rewardlab.sessions.runner", str(session.folder)]
    # The runner inherits the lock, so there is no moment at which the session looks abandoned.
    with claim(session) as lock, (session.folder / "runner.log").open("ab") as log:
        runner = subprocess.Popen(
            command + ["reruns"] * reruns_only,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock.fileno()],
            start_new_session=True,
        )
    threading.Thread(target=runner.wait, daemon=True).start()


def revive(session: Session, state: SessionState) -> bool:
    """Start a runner where one is gone without anyone asking it to. Never for another's session."""
    abandoned = not state.ended or state.ended.by_system
    if not abandoned or session.runner_alive() or not is_trusted(session.id, state.spec):
        return False
    with contextlib.suppress(SessionBusy):  # Another viewer was quicker.
        start_runner(session)
    return True


def probe_more_seeds(session: Session, revision: int | None, count: int = 4) -> None:
    """Have them run in the background, with no resuming of the session. None is the control."""
    state = session.load(live=False)
    if not state.task or not state.can_rerun(revision):
        raise UsageError("Only the control, or a revision that passed validation, can be probed.")
    _run_aside(session, ProbeSeeds(revision=revision, count=count))


def knock_out(session: Session, revision: int, module: str) -> None:
    """Probe a revision without one of its modules, in the same way."""
    if not has_steps_for_a_probe(session.load(live=False)):
        raise UsageError("The cap on training steps leaves no room. Fork with a higher one.")
    _run_aside(session, KnockOut(revision=revision, module=module))


def _run_aside(session: Session, command: ProbeSeeds | KnockOut) -> None:
    admit(session)
    letter = Inbox(session.folder).put(command)
    if session.runner_alive():  # It may be on its way out, and never look.
        threading.Thread(target=_see_to_it, args=(session, letter), daemon=True).start()
    else:
        _see_to_it(session, letter)


def _see_to_it(session: Session, letter: Path) -> None:
    while letter.exists() and session.runner_alive():
        time.sleep(0.05)
    if letter.exists():
        with contextlib.suppress(SessionBusy):
            start_runner(session, reruns_only=True)


def stop_runner(session: Session) -> None:
    """Return once the session has no runner, and none will be started unasked."""
    started = time.monotonic()
    if session.runner_alive():
        with contextlib.suppress(OSError):  # On a full disk it is killed instead.
            session.send(StopSession())
    while session.runner_alive():
        waited = time.monotonic() - started
        if waited > STOP_SECONDS:
            host, pid = session.runner()
            raise RewardlabError(
                f"The runner of {session.id} (process {pid} on {host}) won't stop."
            )
        if waited > POLITE_SECONDS:
            _kill(session)
        time.sleep(0.02)
    state = session.load(live=False)
    if (not state.ended or state.ended.by_system) and is_trusted(session.id, state.spec):
        with session.lock():
            Journal(session).record(SessionEnded(status="interrupted"))


def _kill(session: Session) -> None:
    """Its workers die with it."""
    import psutil

    host, pid = session.runner()
    if pid and host == socket.gethostname():
        with contextlib.suppress(psutil.Error):
            process, lock = psutil.Process(pid), str((session.folder / "lock").resolve())
            if any(file.path == lock for file in process.open_files()):  # Not a reused number.
                process.kill()
