"""The session log: events in TinyDB, live records in a side file.

TinyDB rewrites a file on every insert, so the log is a run of small databases, `log/000000.json`
onwards, of which only the last ever changes.
"""

import contextlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from tinydb import TinyDB
from tinydb.storages import Storage

from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import (
    Event,
    Live,
    Record,
    TrainingFinished,
    is_event,
)
from rewardlab.engine.files import sync, write_atomically
from rewardlab.engine.frozen import Frozen

FORMAT = 1
SEGMENT_BYTES = 64_000
EVENTS_AT_ONCE = 100
LIVE_FILE = "live.jsonl"


class DamagedSession(UsageError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged: {str(cause).splitlines()[0]}")


class NewerFormat(UsageError):
    """A later rewardlab wrote the session."""


class _Line(Frozen):
    after: int
    """The number of events before it."""
    record: Live


class AtomicStorage(Storage):
    """TinyDB's own JSON storage rewrites in place, and a kill mid-write loses the file."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> dict[str, dict[str, Any]] | None:
        return json.loads(self.path.read_bytes()) if self.path.exists() else None

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        write_atomically(self.path, json.dumps(data, allow_nan=False).encode())


class LogWriter:
    """Appends to a log. Only the holder of the session's lock may make one."""

    def __init__(self, folder: Path, events_so_far: int = 0) -> None:
        self._folder = folder
        self._count = events_so_far
        self._segment = max(0, len(list(folder.glob("log/*.json"))) - 1)
        self._live = folder / LIVE_FILE
        if self._live.exists():  # Drop a line that a crash cut short.
            with self._live.open("r+b") as file:
                file.truncate(file.read().rfind(b"\n") + 1)

    def append(self, *records: Record) -> None:
        """Many at once are far quicker, as each call rewrites and syncs a file."""
        events: list[Record] = []
        lines = []
        for record in records:
            if is_event(record):
                events.append(record)
            else:
                after, fields = self._count + len(events), record.model_dump(mode="json")
                lines.append(json.dumps({"after": after, "record": fields}) + "\n")
        if lines:
            with self._live.open("a") as file:
                file.writelines(lines)
        if any(isinstance(event, TrainingFinished) for event in events) and self._live.exists():
            sync(self._live)  # It won't be run again, so its curve must outlast a loss of power.
        for start in range(0, len(events), EVENTS_AT_ONCE):
            self._insert(events[start : start + EVENTS_AT_ONCE])

    def _insert(self, events: list[Record]) -> None:
        path = _segment_path(self._folder, self._segment)
        if path.exists() and path.stat().st_size > SEGMENT_BYTES:
            self._segment += 1
            path = _segment_path(self._folder, self._segment)
        hide = Redactor().hide_in
        TinyDB(path, storage=AtomicStorage).table("events").insert_multiple(
            {"format": FORMAT, "event": hide(event.model_dump(mode="json"))} for event in events
        )
        self._count += len(events)


class LogReader:
    """Follows a log that may still be growing."""

    def __init__(self, folder: Path, *, live: bool = True) -> None:
        self._folder = folder
        self._wants_live = live
        self._count = 0
        self._segment = 0
        self._read_in_segment = 0
        self._segment_size = 0
        self._live_offset = 0

    def poll(self) -> list[Record]:
        """The records since the last call, in the order that they happened."""
        # Live records first: the events that they refer to are then sure to be on disk.
        placed: list[tuple[float, Record]] = []
        if self._wants_live:
            placed += [(after + 0.5, record) for after, record in self._new_live()]
        for event in self._new_events():
            self._count += 1
            placed.append((self._count, event))
        return [record for _, record in sorted(placed, key=lambda pair: pair[0])]

    def _new_events(self) -> list[Event]:
        events: list[Event] = []
        while True:
            # Looked up before reading: once the next segment exists, this one is complete.
            complete = _segment_path(self._folder, self._segment + 1).exists()
            path = _segment_path(self._folder, self._segment)
            try:
                if (size := path.stat().st_size) != self._segment_size:
                    documents = TinyDB(path, storage=AtomicStorage).table("events").all()
                    events += map(self._parse, documents[self._read_in_segment :])
                    self._read_in_segment, self._segment_size = len(documents), size
            except (
                OSError,
                ValueError,
                KeyError,
                TypeError,
                AttributeError,
                RecursionError,
            ) as error:
                raise DamagedSession(path, error) from error
            if not complete:
                if (
                    not self._count
                    and len(list(self._folder.glob("log/*.json"))) > self._segment + 1
                ):
                    if _segment_path(self._folder, self._segment + 1).exists():
                        continue  # The log has grown meanwhile.
                    raise DamagedSession(
                        self._folder, f"log/{self._segment + 1:06}.json is missing"
                    )
                return events
            self._segment += 1
            self._read_in_segment = self._segment_size = 0

    def _parse(self, document: dict[str, Any]) -> Event:
        if document["format"] > FORMAT:
            raise NewerFormat(
                f"Session {self._folder.name} is in format {document['format']}, and this "
                f"rewardlab reads up to {FORMAT}. Upgrade rewardlab to open it."
            )
        return _event_adapter().validate_python(document["event"])

    def _new_live(self) -> list[tuple[int, Live]]:
        path = self._folder / LIVE_FILE
        if not path.exists():
            return []
        with path.open("rb") as file:
            file.seek(self._live_offset)
            whole_lines, newline, _ = file.read().rpartition(b"\n")
        self._live_offset += len(whole_lines) + len(newline)
        found = []
        for line in whole_lines.splitlines():
            # These aren't synced one by one, so a loss of power can garble those of an open run.
            with contextlib.suppress(ValueError):
                parsed = _Line.model_validate_json(line)
                found.append((parsed.after, parsed.record))
        return found


def _segment_path(folder: Path, index: int) -> Path:
    return folder / "log" / f"{index:06}.json"


@cache
def _event_adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
