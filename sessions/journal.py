"""The runner's hold on a session: it writes the log, and remembers what is already in it."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from rewardlab.engine.events import (
    DecisionMade,
    Record,
    SessionEnded,
    is_event,
)
from rewardlab.sessions.log import LogWriter
from rewardlab.sessions.state import SessionState
from rewardlab.sessions.store import Session

Keyed = TypeVar("Keyed")
Observer = Callable[[Record, SessionState], None]


class Journal:
    def __init__(self, session: Session, observer: Observer | None = None) -> None:
        records = session.reader().poll()  # With the curves, which strategies read.
        events = list(filter(is_event, records))
        self.session = session
        self.state = session.fold(records)
        self.is_new = len(events) == 1
        self._observer = observer
        self._writer = LogWriter(session.folder, len(events))
        self._past = {(type(event), getattr(event, "key", "")): event for event in events}
        self.fatal_decisions = set(_before_failures(events))
        """The key of each decision that was the last before the session failed."""

    def recall(self, kind: type[Keyed], key: str) -> Keyed | None:
        """What an earlier runner recorded for this step of the strategy."""
        event = self._past.get((kind, key))  # type: ignore[arg-type]
        return event if isinstance(event, kind) else None

    def record(self, record: Record) -> None:
        self._writer.append(record)
        self.state.apply(record)
        if self._observer:
            self._observer(record, self.state)


def _before_failures(events: list[Record]) -> Iterator[str]:
    key = ""
    for event in events:
        if isinstance(event, DecisionMade):
            key = event.key
        elif isinstance(event, SessionEnded) and event.status == "failed":
            yield key
