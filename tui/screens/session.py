"""The main screen's panes and the keys that only look. Live view and replay both extend it."""

import time

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.events import Resize
from textual.widgets import Footer

from rewardlab.engine.errors import UsageError
from rewardlab.engine.text import plain
from rewardlab.sessions.store import Session
from rewardlab.tui.episodes import Library, episodes_of, first_episode
from rewardlab.tui.feeds import Feed, is_event
from rewardlab.tui.findings import Draft, FindingId
from rewardlab.tui.inspection import Inspection
from rewardlab.tui.panes.code import Code, Mode
from rewardlab.tui.panes.curves import Curves
from rewardlab.tui.panes.diagnostics import Diagnostics
from rewardlab.tui.panes.header import SessionHeader
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.status import StatusLine
from rewardlab.tui.screens.brief import BriefScreen
from rewardlab.tui.screens.keyed import KeyedScreen
from rewardlab.tui.screens.watch import WatchScreen
from rewardlab.tui.view import View

MEDIUM_WIDTH = 110
POLL_SECONDS = 0.1
FRAME_SECONDS = 0.5
"""Between frames that only add curve points or streamed text. Events are drawn at once."""

LOOKING = [
    Binding("n", "pick(1)", show=False, key_display="n N", tooltip="Select a finding; Esc: none"),
    Binding("N", "pick(-1)", show=False),
    Binding("escape", "unpick", show=False),
    Binding("w", "watch", "watch", tooltip="Watch the finding's episode, or others"),
    Binding("d", "flip('diff')", "diff", tooltip="Compare with the previous revision"),
    Binding("t", "flip('reply')", "reply", show=False, tooltip="Show the designer's whole reply"),
    Binding("i", "brief", show=False, tooltip="Read what the designer is told about the task"),
    Binding("[", "move(-1)", "revision", key_display="[ ]", tooltip="Move between revisions"),
    Binding("]", "move(1)", show=False),
    Binding("q", "leave", "leave", tooltip="Leave this session"),
    Binding("ctrl+c", "leave", show=False),
    Binding("question_mark,f1", "app.help", "help", tooltip="Show this help"),
]


class SessionScreen(KeyedScreen):
    HELP = (
        "◆ waits for review   ▶ training   ▲ a trigger fired\n"
        "✓ solved the task    ★ chosen     ✗ failed\n"
        "● a fault            ◇ a note     ↩ sent back for repair\n"
        "The control trains on the task's own reward, with no shaping."
    )
    AUTO_FOCUS = "Code"

    def __init__(self, session: Session, feed: Feed) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (MEDIUM_WIDTH, "-medium"), (150, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
        self.session, self.feed = session, feed
        self.inspection = Inspection(feed.state.spec)
        self.view = View(feed.state, feed.status)
        self.code = Code(self.view)
        self.diagnostics = Diagnostics(self.view)
        self.status_line = StatusLine(self.view)
        self._header = SessionHeader(self.view)
        self._pinned: int | None = None
        self._picks: dict[int, FindingId | None] = {}
        self._stale = False
        self._drawn_at = 0.0

    @property
    def draft(self) -> Draft | None:
        """What the checker says of the text in the editor, on a screen that has one open."""
        return None

    def compose(self) -> ComposeResult:
        yield self._header
        with Container(id="panes"):
            with Container(id="evidence"):
                yield Curves(self.view)
                yield self.diagnostics
            with Container(id="reward"):
                yield self.code
        yield from self.compose_bars()
        yield Footer(show_command_palette=False)

    def compose_bars(self) -> ComposeResult:
        yield self.status_line

    def on_mount(self) -> None:
        self._polling = self.set_interval(POLL_SECONDS, self.poll)

    async def on_unmount(self) -> None:
        await self.inspection.close()

    def on_resize(self, event: Resize) -> None:
        self.query_one(Footer).compact = event.size.width < MEDIUM_WIDTH

    def poll(self) -> None:
        try:
            records = self.feed.advance()
        except (UsageError, LookupError, OSError) as error:
            self._polling.stop()
            message = plain(f"The log can't be followed any further. {error}")
            self.notify(message, severity="error", timeout=3600, markup=False)
            return
        self._stale = self._stale or bool(records)
        urgent = any(map(is_event, records)) or self.feed.status != self.view.status
        if urgent or (self._stale and time.monotonic() - self._drawn_at >= FRAME_SECONDS):
            self.redraw()

    def redraw(self) -> None:
        self.view = View(self.feed.state, self.feed.status, self._pinned, self._picks, self.draft)
        self.set_class(bool(self.view.report), "-checked")
        self.set_class(bool(self.view.finding), "-finding")
        self.diagnostics.keys = " · ".join(self.finding_keys())
        self._header.offers_brief = bool(self.check_action("brief", ()))
        self._stale, self._drawn_at = False, time.monotonic()
        for pane in self.query(Pane):
            pane.show(self.view)
        self.refresh_footer()

    def finding_keys(self) -> list[str]:
        return ["n next" if self.view.finding else "n selects"] if self.view.findings else []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "flip":
            return self.code.offers("diff" if parameters == ("diff",) else "reply")
        view = self.view
        offered = {
            "move": view.slots > 1,
            "pick": bool(view.findings),
            "unpick": view.finding is not None,
            "brief": view.state.task is not None,
            "watch": bool(episodes_of(view)),
        }
        return offered.get(action, True)

    def action_pick(self, by: int) -> None:
        entries, selected = self.view.findings, self.view.finding
        at = entries.index(selected) + by if selected else min(by, 0)
        self.select(entries[at % len(entries)].id)

    def action_unpick(self) -> None:
        self.select(None)

    def select(self, finding: FindingId | None) -> None:
        self._picks[self.view.selected] = finding
        if finding:
            self.code.show_lines()
        self.redraw()

    def action_watch(self) -> None:
        library = Library(self.session, episodes_of(self.view))
        task = self.view.state.task
        has_grid = task is not None and task.family == "MiniGrid"
        self.app.push_screen(
            WatchScreen(library, first_episode(self.view), self.inspection, has_grid=has_grid)
        )

    def action_brief(self) -> None:
        if task := self.view.state.task:
            self.app.push_screen(BriefScreen(task, self.view.state.spec))

    def action_flip(self, mode: Mode) -> None:
        self.code.toggle(mode)

    def action_move(self, by: int) -> None:
        target = min(max(self.view.selected + by, 0), self.view.slots - 1)
        self._pinned = None if target == self.view.followed else target
        self.redraw()

    def action_leave(self) -> None:
        self.dismiss()
