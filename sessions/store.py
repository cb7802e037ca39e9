"""Sessions on disk: one folder each, with one writer at a time."""

import fcntl
import secrets
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import Record, SessionStarted
from rewardlab.engine.files import home
from rewardlab.engine.spec import SessionSpec
from rewardlab.sessions.inbox import Command, Inbox
from rewardlab.sessions.log import DamagedSession, LogReader, LogWriter
from rewardlab.sessions.state import SessionState

RECORDED_PACKAGES = ("rewardlab", "torch", "numpy", "numba", "gymnasium", "minigrid")


@dataclass(frozen=True)
class Session:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    def reader(self, *, live: bool = True) -> LogReader:
        return LogReader(self.folder, live=live)

    def fold(self, records: list[Record]) -> SessionState:
        """The state after `records`, which start at the log's beginning."""
        if not records or not isinstance(records[0], SessionStarted):
            raise DamagedSession(self.folder, "its log has no start")
        state = SessionState(records[0])
        try:
            for record in records:
                state.apply(record)
        except LookupError as error:
            raise DamagedSession(self.folder, "events are missing from its log") from error
        return state

    def load(self, *, live: bool = True) -> SessionState:
        """The session as it stands. Without `live`, curves are left out."""
        return self.fold(self.reader(live=live).poll())

    def send(self, command: Command) -> None:
        Inbox(self.folder).put(command)

    def lock(self) -> BinaryIO:
        """Become the one writer, until every copy of the returned file is closed."""
        file = (self.folder / "lock").open("ab")
        for _ in range(20):  # `runner_alive` holds the lock for a moment.
            if _try_lock(file, fcntl.LOCK_EX):
                Inbox(self.folder).take()  # Whatever waits there was meant for an earlier writer.
                return file
            time.sleep(0.01)
        file.close()
        raise UsageError(f"Session {self.id} is running. See it with: rewardlab attach {self.id}")

    def runner_alive(self) -> bool:
        try:
            with (self.folder / "lock").open("rb") as file:
                return not _try_lock(file, fcntl.LOCK_SH)
        except FileNotFoundError:
            return False


def new_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


def create_session(spec: SessionSpec) -> Session:
    name = new_id()
    # Built under a hidden name, so that no listing meets a session with no log.
    draft = _root() / f".{name}"
    draft.mkdir(mode=0o700, parents=True)
    versions = {package: version(package) for package in RECORDED_PACKAGES}
    LogWriter(draft).append(SessionStarted(spec=spec, versions=versions))
    return Session(draft.rename(_root() / name))


def all_sessions() -> list[Session]:
    """Newest first."""
    folders = (folder for folder in _root().glob("[!.]*") if folder.is_dir())
    return [Session(folder) for folder in sorted(folders, reverse=True)]


def find_session(name: str) -> Session:
    """By its id, the start or end of its id, or `last`."""
    sessions = all_sessions()
    if name == "last" and sessions:
        return sessions[0]
    matches = [s for s in sessions if s.id == name] or [
        s for s in sessions if name and (s.id.startswith(name) or s.id.endswith(name))
    ]
    if not matches:
        raise UsageError(f"No session {name!r} in {_root()}. List them with: rewardlab sessions")
    if len(matches) > 1:
        some = ", ".join(session.id for session in matches[:3])
        raise UsageError(f"{name!r} fits {len(matches)} sessions, such as {some}.")
    return matches[0]


def _root() -> Path:
    return home() / "sessions"


def _try_lock(file: BinaryIO, mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
