"""Every stored session as the home screen lists it, read again only when it has changed."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.sessions.listing import summary_or_reason
from rewardlab.sessions.log import NewerFormat
from rewardlab.sessions.state import Status
from rewardlab.sessions.store import Session, all_sessions

FIRST_SCREENFUL = 50
SLICE_SECONDS = 0.25
_SEARCHED = ("task", "task_name", "model", "status")


@dataclass(frozen=True)
class Entry:
    session: Session
    name: str
    summary: dict[str, Any] = field(default_factory=dict)
    problem: str = ""
    """Why it can't be read, in which case there is no summary."""
    is_newer: bool = False

    @property
    def status(self) -> Status | None:
        return self.summary.get("status")

    @property
    def going(self) -> bool:
        return self.status in ("running", "waiting")

    @property
    def goal(self) -> str:
        """The user's, or else the built-in task's."""
        built_in = TASKS.get(self.summary.get("task", ""))
        return self.summary.get("goal") or (built_in.goal if built_in else "")

    def matches(self, query: str) -> bool:
        return all(word in self._words for word in query.casefold().split())

    @cached_property
    def _words(self) -> str:
        known = (self.summary.get(name, "") for name in _SEARCHED)
        unreadable = "unreadable damaged" if self.problem else ""
        return " ".join([self.session.id, self.name, self.goal, unreadable, *known]).casefold()


class Roster:
    """Its methods read the disk, so they belong in a thread."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, Entry]] = {}

    def sweep(self) -> Iterator[tuple[list[Entry], int]]:
        """The entries so far, newest first, and how many are still unread: a slice at a time."""
        sessions, shown_at = all_sessions(), time.monotonic()
        self._known = {s.id: self._known[s.id] for s in sessions if s.id in self._known}
        for count, session in enumerate(sessions, start=1):
            is_new = session.id not in self._known
            self._update(session)
            due = count == FIRST_SCREENFUL or time.monotonic() - shown_at > SLICE_SECONDS
            if is_new and due:
                yield self._listed(sessions)
                shown_at = time.monotonic()
        yield self._listed(sessions)

    def _listed(self, sessions: list[Session]) -> tuple[list[Entry], int]:
        entries = [known[1] for session in sessions if (known := self._known.get(session.id))]
        return entries, len(sessions) - len(entries)

    def _update(self, session: Session) -> None:
        stamp, known = _stamp(session), self._known.get(session.id)
        # A runner can start or die without a write, but only for a session that isn't finished.
        if known and known[0] == stamp and known[1].status in ("finished", None):
            return
        found = summary_or_reason(session)
        if isinstance(found, UsageError):
            entry = Entry(
                session, session.name, problem=str(found), is_newer=isinstance(found, NewerFormat)
            )
        else:
            entry = Entry(session, found["name"], found)
        self._known[session.id] = (stamp, entry)


def _stamp(session: Session) -> object:
    """Names and logs are written by renaming, which moves their folder's time."""
    with contextlib.suppress(OSError):
        return session.folder.stat().st_mtime_ns, (session.folder / "log").stat().st_mtime_ns
    return None
