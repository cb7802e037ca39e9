"""Sessions on disk: one folder each, with one writer at a time."""

import contextlib
import os
import secrets
import shutil
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO

from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import Record, SessionStarted
from rewardlab.engine.files import home, write_atomically
from rewardlab.engine.pool.modules import Pool
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.text import plain
from rewardlab.sessions import locks, trust
from rewardlab.sessions.inbox import Command, Inbox
from rewardlab.sessions.log import DamagedSession, LogReader, LogWriter
from rewardlab.sessions.state import SessionState

RECORDED_PACKAGES = ("rewardlab", "torch", "numpy", "numba", "gymnasium", "minigrid", "mujoco")
MAX_NAME_CHARS = 80
_LOCK_ATTEMPTS = 50


class SessionBusy(UsageError):
    """Another process is its writer."""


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

    def pool(self) -> Pool:
        if pool := self.load(live=False).pool.modules:
            return pool
        raise UsageError(f"Session {self.id} has no pool. One comes from --strategy mlref.")

    def send(self, command: Command) -> None:
        Inbox(self.folder).put(command)

    def lock(self) -> BinaryIO:
        """Become the one writer, until every copy of the returned file is closed."""
        for _ in range(_LOCK_ATTEMPTS):  # `runner_alive` holds the lock for a moment.
            if file := locks.take(self.folder / "lock"):
                return file
            time.sleep(0.01)
        host, _ = self.runner()
        raise SessionBusy(
            f"Session {self.id} is running{host and f' on {host}'}. "
            f"See it with: rewardlab attach {self.id}"
        )

    def runner_alive(self) -> bool:
        return locks.is_taken(self.folder / "lock")

    def sign_as_runner(self) -> None:
        """Home folders are often shared, so a held lock alone doesn't say where to look."""
        write_atomically(self.folder / "runner", f"{socket.gethostname()} {os.getpid()}".encode())

    def runner(self) -> tuple[str, int | None]:
        """The host and process of the latest runner."""
        host, _, pid = self._note("runner", 300).partition(" ")
        return host, int(pid) if pid.isdecimal() else None

    def watch(self) -> BinaryIO | None:
        """Count as a viewer until the returned file is closed. None in a read-only folder."""
        with contextlib.suppress(OSError):
            for _ in range(_LOCK_ATTEMPTS):  # So does `is_watched`.
                if file := locks.take(self.folder / "viewers", shared=True):
                    return file
                time.sleep(0.01)
        return None

    def is_watched(self) -> bool:
        if file := locks.take(self.folder / "viewers"):
            file.close()
        return not file

    @property
    def name(self) -> str:
        """What the user calls it, if anything. It is no event: any viewer may change it."""
        return " ".join(self._note("name", MAX_NAME_CHARS).split())

    def rename(self, name: str) -> None:
        name = " ".join(plain(name).split())
        if len(name) > MAX_NAME_CHARS:
            raise UsageError(f"A session's name can have up to {MAX_NAME_CHARS} characters.")
        write_atomically(self.folder / "name", name.encode())

    def draft(self, revision: int, kind: str = "edit") -> str | None:
        """What was typed for this review and not sent: an `edit` or a `re-prompt`."""
        with contextlib.suppress(OSError, ValueError):
            return plain((self.folder / f"drafts/{revision}.{kind}").read_text("utf-8"))
        return None

    def save_draft(self, revision: int, text: str | None, kind: str = "edit") -> None:
        """None discards it."""
        path = self.folder / f"drafts/{revision}.{kind}"
        if text is None:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, Redactor().hide(plain(text)).encode())

    def delete(self) -> None:
        try:
            lock = self.lock()
        except SessionBusy:
            raise UsageError(f"{self.id} is running. Stop it: rewardlab stop {self.id}") from None
        with lock:  # Hidden first, so that no listing meets half a session.
            hidden = self.folder.rename(self.folder.with_name(f".{self.id}"))
        trust.forget(self.id)
        hidden.unlink() if hidden.is_symlink() else shutil.rmtree(hidden)

    def _note(self, name: str, most_chars: int) -> str:
        try:
            with (self.folder / name).open(encoding="utf-8", errors="replace") as file:
                return plain(file.read(most_chars))
        except OSError:
            return ""


def new_id() -> str:
    """Ids sort by age, also within a second."""
    seconds, fraction = divmod(time.time(), 1)
    stamp = time.strftime("%Y%m%d-%H%M%S", time.localtime(seconds))
    return f"{stamp}-{int(fraction * 256):02x}{secrets.token_hex(2)}"


def create_session(
    spec: SessionSpec,
    fill: Callable[[Path, LogWriter], None] = lambda folder, log: None,
    folder: Path | None = None,
) -> Session:
    """`fill` adds to its folder and log before anyone can see them."""
    folder = folder or _root() / new_id()
    # Built under a hidden name, so that no listing meets a session with no log.
    draft = folder.with_name(f".{new_id()}")
    draft.mkdir(mode=0o700, parents=True)
    try:
        log = LogWriter(draft)
        versions = {package: version(package) for package in RECORDED_PACKAGES}
        log.append(SessionStarted(spec=spec, versions=versions))
        fill(draft, log)
        trust.trust(folder.name, spec)
        return Session(draft.rename(folder))
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def all_sessions() -> list[Session]:
    """Newest first."""
    folders = [folder for folder in _root().glob("[!.]*") if folder.is_dir()]
    return [Session(folder) for folder in sorted(folders, key=attrgetter("name"), reverse=True)]


def find_session(name: str) -> Session:
    """By its id, its name, the start or end of its id, `last`, or the path of its folder."""
    if "/" in name and (folder := Path(name).expanduser()).joinpath("log").is_dir():
        return Session(folder.resolve())
    sessions = all_sessions()
    if name == "last" and sessions:
        return sessions[0]
    matches = (
        [s for s in sessions if s.id == name]
        or [s for s in sessions if name and s.name == name]
        or [s for s in sessions if name and (s.id.startswith(name) or s.id.endswith(name))]
    )
    if not matches:
        raise UsageError(f"No session {name!r} in {_root()}. List them with: rewardlab sessions")
    if len(matches) > 1:
        some = ", ".join(session.id for session in matches[:3])
        raise UsageError(f"{name!r} fits {len(matches)} sessions, such as {some}.")
    return matches[0]


def _root() -> Path:
    return home() / "sessions"
