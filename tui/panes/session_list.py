"""The home screen's table. Only the rows in sight are drawn, so its length costs nothing."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from textual.content import Content

from rewardlab.sessions.store import Session
from rewardlab.tui.drawing.text import BLANK, STATUS_MARKS, amount, dotted, percent, styled, wrapped
from rewardlab.tui.panes.table import Table, columns
from rewardlab.tui.roster import Entry
from rewardlab.tui.theme import BAD, CURRENT, HEADING, MUTED

_DATE = re.compile(r"^\d{8}-(?=\d{6}-)")
WELCOME = (
    "A session designs a reward for one task. A designer writes it, rewardlab finds what is "
    "wrong with it and trains on it for a few seconds, and you decide what happens next."
)


@dataclass(frozen=True)
class Listing:
    entries: tuple[Entry, ...] = ()
    """Those that fit the search."""
    total: int | None = None
    """None until the first have been read."""
    unread: int = 0
    marked: tuple[Session, ...] = ()


class SessionList(Table[Listing]):
    def __init__(self) -> None:
        super().__init__(Listing())
        self.awaited: Session | None = None
        """A new session, to which the cursor goes once it is listed."""

    @property
    def count(self) -> int:
        return len(self.view.entries)

    @property
    def highlighted(self) -> Entry | None:
        return self.view.entries[self.cursor] if self.view.entries else None

    def show(self, view: Listing) -> None:
        """The cursor stays with its session or, if that is gone, in its place."""
        was = self.highlighted and self.highlighted.session.id
        if self.awaited and any(entry.session == self.awaited for entry in view.entries):
            was, self.awaited = self.awaited.id, None
        found = (at for at, entry in enumerate(view.entries) if entry.session.id == was)
        self.cursor = next(found, max(0, min(self.cursor, len(view.entries) - 1)))
        super().show(view)

    def titles(self) -> tuple[Content, Content]:
        view = self.view
        shown = "" if len(view.entries) == view.total else f"{len(view.entries):,} of "
        count = f"{shown}{view.total:,}" if view.total else ""
        hints = ("space marks two to compare", "c compares A with this", "c compares A with B")
        hint = hints[len(view.marked)] if len(view.entries) > 1 else ""
        return dotted(styled("Sessions"), "reading…" if view.unread else count), dotted(hint)

    def draw(self, width: int, height: int) -> list[Content]:
        entries = self.view.entries
        if self.view.total == 0:
            return _welcome(width, height)
        if not entries:
            searched = self.view.total and not self.view.unread
            return [styled(" No session fits. Esc clears the search." if searched else "", MUTED)]
        marked = self.view.marked
        margin = 2 if marked else 1
        widths = _widths(width - margin - 2)
        head = _columns({name: styled(name, HEADING) for name in widths}, widths)

        def row(at: int) -> Content:
            session = entries[at].session
            mark = "AB"[marked.index(session)] if session in marked else ""
            return styled(mark.ljust(margin), f"bold {CURRENT}") + _row(entries[at], widths)

        return self.in_sight(head.pad_left(margin), row, width, height)


def status_of(entry: Entry) -> Content:
    if not entry.status:
        return styled("✗ unreadable", BAD)
    mark, style = STATUS_MARKS[entry.status]
    return styled(f"{mark} {entry.status}", style)


def started_at(entry: Entry, form: str) -> str:
    try:
        return datetime.fromisoformat(entry.summary["started"]).strftime(form)
    except ValueError:  # The kept summary is a file, which may hold anything.
        return ""


def _widths(room: int) -> dict[str, int]:
    """Each column that there is room for. Those of words share what the others leave."""
    fixed = {"Status": 13, "Result": 9, "Control": 7} | ({"Started": 12} if room >= 96 else {})
    spare = max(16, room - sum(fixed.values()) - len(fixed) - 3)
    task = min(26, spare * 3 // 8)
    designer = min(30, spare * (5 if spare > 50 else 4) // 16)
    return {"Name": spare - task - designer, "Task": task, "Designer": designer} | fixed


def _row(entry: Entry, widths: dict[str, int]) -> Content:
    summary, session_id = entry.summary, entry.session.id
    # The end of an id names a session as well as the whole does.
    short_id = session_id if len(session_id) <= widths["Name"] else _DATE.sub("", session_id)
    name = styled(entry.name, "bold") if entry.name else styled(short_id, MUTED)
    if entry.problem:
        spanned = {"Name": widths["Name"], "": widths["Task"] + widths["Designer"] + 1}
        cells = {
            "Name": name,
            "": styled(_brief_problem(entry), MUTED),
            "Status": status_of(entry),
        }
        return _columns(cells, spanned | {"Status": widths["Status"]})
    chosen = styled(
        f"r{summary['chosen_revision']} " if "chosen_revision" in summary else "", MUTED
    )
    provider, _, model = summary["model"].partition(":")
    cells = {
        "Name": name,
        "Task": styled(summary["task_name"]),
        "Designer": styled(summary["model"] if provider == "command" else model or provider, MUTED),
        "Status": status_of(entry),
        "Result": chosen + styled(_score(summary, "success_rate", "mean_return"), "bold"),
        "Control": styled(_score(summary, "control_success_rate", "control_return"), MUTED),
        "Started": styled(started_at(entry, "%b %d %H:%M"), MUTED),
    }
    return _columns(cells, widths)


def _brief_problem(entry: Entry) -> str:
    return "from a newer rewardlab" if entry.is_newer else "damaged"


def _score(summary: dict[str, Any], success: str, task_return: str) -> str:
    if summary.get(success) is not None:
        return percent(summary[success])
    return amount(summary.get(task_return))


def _columns(cells: dict[str, Content], widths: dict[str, int]) -> Content:
    if "Started" in widths:
        cells["Started"] = cells["Started"].pad_left(1)
        widths = widths | {"Started": widths["Started"] + 1}
    return columns(cells, widths, right=("Result", "Control"))


def _welcome(width: int, height: int) -> list[Content]:
    measure = min(58, width - 2)
    rows = [
        styled("No sessions yet", "bold"),
        BLANK,
        *wrapped(WELCOME, measure),
        BLANK,
        styled("n", f"bold {CURRENT}") + styled("  Start one. It needs no API key."),
        BLANK,
        styled("From a shell: ", MUTED) + styled("rewardlab run doorkey-8x8"),
    ]
    above = [BLANK] * max(0, (height - len(rows)) * 2 // 5)
    return above + [row.pad_left((width - measure) // 2) for row in rows]
