"""Where a screen's records come from: a log that is growing, or a recording played back."""

import time
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import Protocol

from rewardlab.engine.events import Record, ReviewOpened, SessionResumed, is_event
from rewardlab.sessions.log import DamagedSession
from rewardlab.sessions.state import SessionState, Status
from rewardlab.sessions.store import Session

FRAME_SECONDS = 0.5
"""Between frames that only add curve points or streamed text. Events are drawn at once."""
LONGEST_WAIT = 1.5
"""Seconds that a replay spends on any pause in the recording."""
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)


class Feed(Protocol):
    state: SessionState

    @property
    def status(self) -> Status: ...

    @property
    def alive(self) -> bool:
        """A runner is at work, if only on more seeds."""

    def advance(self) -> list[Record]:
        """Fold in the records that are due, and return them."""


def _fold(session: Session, records: list[Record]) -> SessionState:
    state = session.fold(records[:1])
    _apply(session, state, records[1:])
    return state


def _apply(session: Session, state: SessionState, records: list[Record]) -> None:
    """Where the log is damaged, the state is left as it was before the damage."""
    for record in records:
        try:
            if type(record) is ReviewOpened and record.revision not in range(len(state.revisions)):
                raise IndexError(record.revision)
            state.apply(record)
        except LookupError as error:
            raise DamagedSession(session.folder, "events are missing from its log") from error


class LiveFeed:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._reader = session.reader()
        self._resuming = False
        self.alive = session.runner_alive()
        self.state = _fold(session, self._reader.poll())

    @property
    def status(self) -> Status:
        if self._resuming:
            return "running"
        # With no runner, a review that waits can't be answered.
        return self.state.status() if self.alive or self.state.ended else "interrupted"

    def expect_runner(self) -> None:
        """One has been started, and takes a moment to say so in the log."""
        self.alive, self._resuming = True, self.state.ended is not None

    def advance(self) -> list[Record]:
        try:
            # Asked first: a runner that ends between the two calls must not look as if it died.
            self.alive = self._session.runner_alive()
            records = self._reader.poll()
            _apply(self._session, self.state, records)
        except BaseException:
            self.alive = self._resuming = False  # Nothing that it does will be seen.
            raise
        self._resuming &= self.alive and not any(isinstance(r, SessionResumed) for r in records)
        return records


class Recording:
    """A session's records on a clock of their own, with the long waits cut short."""

    def __init__(self, session: Session, speed: float = 1.0) -> None:
        self._session = session
        alive = session.runner_alive()
        self._records = session.reader().poll()
        self._last_status = _fold(session, self._records).status(alive)
        gaps = (after.time - before.time for before, after in pairwise(self._records))
        self._due = [0.0, *accumulate(min(max(gap, 0.0), LONGEST_WAIT) for gap in gaps)]
        self._events = [index for index, record in enumerate(self._records) if is_event(record)]
        self._position = 0
        """The index of the last record that is folded in."""
        self._ticked = time.monotonic()
        self.state = session.fold(self._records[:1])
        self.clock = 0.0
        self.speed = speed
        self.playing = not self.at_end

    @property
    def status(self) -> Status:
        return self._last_status if self.at_end else self.state.status()

    @property
    def alive(self) -> bool:
        return not self.at_end

    @property
    def duration(self) -> float:
        return self._due[-1]

    @property
    def at_end(self) -> bool:
        return self._position == len(self._records) - 1

    @property
    def event_number(self) -> int:
        """How many events have been played."""
        return bisect_right(self._events, self._position)

    @property
    def event_count(self) -> int:
        return len(self._events)

    def advance(self) -> list[Record]:
        before, self._ticked = self._ticked, time.monotonic()
        return self.play_for(self._ticked - before) if self.playing else []

    def play_for(self, seconds: float) -> list[Record]:
        self.clock = min(self.clock + seconds * self.speed, self.duration)
        played = self._move_to(bisect_right(self._due, self.clock) - 1)
        self.playing = not self.at_end
        return played

    def toggle(self) -> None:
        """Pause or play. From the end, play starts over."""
        if self.at_end:
            self.jump(to_end=False)
        self.playing = not self.playing

    def step(self, *, forward: bool) -> None:
        """Pause at the next or the previous event."""
        if forward:
            later = (index for index in self._events if index > self._position)
            self._pause_at(next(later, len(self._records) - 1))
        else:
            self._pause_at(max((i for i in self._events if i < self._position), default=0))

    def jump(self, *, to_end: bool) -> None:
        self._pause_at(len(self._records) - 1 if to_end else 0)

    def change_speed(self, *, faster: bool) -> None:
        if faster:
            self.speed = min((s for s in SPEEDS if s > self.speed), default=self.speed)
        else:
            self.speed = max((s for s in SPEEDS if s < self.speed), default=self.speed)

    def _pause_at(self, position: int) -> None:
        self._move_to(position)
        self.clock, self.playing = self._due[position], False

    def _move_to(self, position: int) -> list[Record]:
        if position < self._position:
            self.state = self._session.fold(self._records[: position + 1])
        records = self._records[self._position + 1 : position + 1]
        for record in records:
            self.state.apply(record)
        self._position = position
        return records
