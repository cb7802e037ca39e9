"""The base of screens that survey a session. The main screen beneath follows the log for them."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen
from textual.widget import Widget

from rewardlab.tui.panes.header import SessionHeader
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.status import StatusLine
from rewardlab.tui.screens.replay import PLAYING, ReplayScreen
from rewardlab.tui.screens.reviewing import ReviewingScreen
from rewardlab.tui.screens.session import SessionScreen
from rewardlab.tui.view import View

WIDE = 140

SURVEYING = [
    *(replace(each, action=f"replay('{each.action}')") for each in PLAYING),
    Binding("z", "zoom", "zoom", tooltip="Zoom the pane, or show all again"),
    Binding("y", "copy", "copy", tooltip="Copy the code"),
    Binding("tab", "next_pane(1)", show=False),
    Binding("shift+tab", "next_pane(-1)", show=False),
    Binding("escape", "back_out", "back", tooltip="Go back"),
    Binding("q,ctrl+c", "dismiss", show=False),
    Binding("question_mark,f1", "app.help", "help", tooltip="Show help"),
]


class Board(Screen[int | str | None]):
    """Answers with a revision to open, the name of another board, or None."""

    SPARE_KEYS: tuple[str, ...] = ()

    def __init__(self, host: SessionScreen) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
        self.host, self.view = host, host.view
        self.supervisor = host if isinstance(host, ReviewingScreen) else None
        """None in a replay, where nothing can be changed."""
        self.panes: list[Widget] = []
        self.zoomed: Widget | None = None
        self._header, self._status = SessionHeader(self.view), StatusLine(self.view)
        self._header.session_name, self._header.lists_revisions = host.session.name, False
        self._status.sums_up = True
        self._bars = host.new_bars()
        self._key_bar = KeyBar(("copy", "zoom", "speed", *self.SPARE_KEYS))

    def compose(self) -> ComposeResult:
        yield self._header
        yield Container(*self.panes, id="board")
        yield self._status
        yield from self._bars
        yield self._key_bar

    def on_mount(self) -> None:
        self.redraw()

    def on_screen_suspend(self) -> None:
        if isinstance(self.host, ReplayScreen) and self in self.app.screen_stack:
            self.host.recording.playing = False

    def show(self, view: View) -> None:
        self.view = view
        if self.is_mounted:
            self.redraw()

    def redraw(self) -> None:
        self._status.damage = self.host.damage
        self._status.note = self.note()
        self._status.remedy = "esc, then R resumes it" if self.host.status_line.remedy else ""
        for pane in (self._header, self._status, *self._bars):
            pane.show(replace(self.view, pinned=None))
        self._key_bar.redraw()

    def note(self) -> str:
        return "zoomed (z)" if self.zoomed and self.check_action("zoom", ()) else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "replay" or isinstance(self.host, ReplayScreen)

    async def action_replay(self, action: str) -> None:
        await self.host.run_action(action)

    def action_back_out(self) -> None:
        if self.zoomed:
            self.zoom(None)
        else:
            self.dismiss(None)

    def action_zoom(self) -> None:
        focused = next((pane for pane in self.panes if pane.has_focus_within), self.panes[0])
        self.zoom(None if self.zoomed else focused)

    def action_next_pane(self, by: int) -> None:
        if self.zoomed:
            self.zoom(self.panes[(self.panes.index(self.zoomed) + by) % len(self.panes)])
        else:
            (self.focus_next if by > 0 else self.focus_previous)()

    def zoom(self, pane: Widget | None) -> None:
        self.zoomed = pane
        self.set_class(pane is not None, "-zoomed")
        for each in self.panes:
            each.set_class(each is pane, "-alone")
        pane = pane or self.panes[0]
        (pane if pane.can_focus else pane.children[-1]).focus()
        self.redraw()
