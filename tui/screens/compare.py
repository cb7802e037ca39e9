"""Two revisions, of one session or of two: their curves, their code, and which is better."""

import asyncio
import time
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.events import is_event
from rewardlab.sessions.comparison import Side
from rewardlab.sessions.control import probe_more_seeds
from rewardlab.tui.feeds import LiveFeed
from rewardlab.tui.judge import Judge
from rewardlab.tui.matchup import Matchup, stepped
from rewardlab.tui.panes.diff import Diff
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.overlay import Overlay
from rewardlab.tui.panes.verdict import Sides, Verdict
from rewardlab.tui.screens.keyed import KeyedScreen

POLL_SECONDS = 0.2
FRAME_SECONDS = 1.0
"""Between frames that only add curve points: many curves make a large frame."""
WIDE = 110


class CompareScreen(KeyedScreen):
    BINDINGS: ClassVar = [
        Binding(
            "m",
            "more_seeds",
            "more seeds",
            id="compare.seeds",
            tooltip="Probe both sides on more seeds, up to the same count",
        ),
        Binding("s", "swap", "swap", id="compare.swap", tooltip="Swap the sides"),
        Binding(
            "[",
            "step(0, -1)",
            "step A",
            key_display="[ ]",
            id="compare.previous_a",
            tooltip="Step A back through its session's revisions and control",
        ),
        Binding("]", "step(0, 1)", show=False, id="compare.next_a", tooltip="Step A on"),
        Binding(
            "{",
            "step(1, -1)",
            "step B",
            key_display="{ }",
            id="compare.previous_b",
            tooltip="Step B back through its session's revisions and control",
        ),
        Binding("}", "step(1, 1)", show=False, id="compare.next_b", tooltip="Step B on"),
        Binding("z", "zoom", "zoom", id="compare.zoom", tooltip="Zoom the pane, or show all again"),
        Binding(
            "q,escape",
            "dismiss",
            "back",
            id="compare.back",
            tooltip="Go back; seeds that are being probed go on",
        ),
        Binding("ctrl+c", "dismiss", show=False),
        Binding("question_mark,f1", "app.help", "help", id="help", tooltip="Show help"),
    ]
    HELP = (
        "A's curves are solid and B's dotted. Letters mark each mean.\n"
        "A seed's score is the mean height of its curve over the\n"
        "probe's budget; one that is solved sooner stays solved.\n"
        "A verdict needs the whole interval on one side of zero."
    )
    AUTO_FOCUS = "Diff"
    CSS_PATH = "browsing.tcss"

    def __init__(self, first: Side, second: Side) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]
        self._feeds = {session: LiveFeed(session) for session in {first.session, second.session}}
        first, second = (
            Side(side.session, self._feeds[side.session].state, side.revision)
            for side in (first, second)
        )
        self._sides = (first, second)
        self.view = Matchup(self._sides, self._alive())
        self._panes = Sides(self.view), Overlay(self.view), Verdict(self.view), Diff(self.view)
        self._judge = Judge(self, self._redraw)
        self._asking = self._stale = False
        self._awaited: list[tuple[Side, int]] = []
        """The seed counts that were asked for, until the logs show them."""
        self._drawn_at = 0.0

    def compose(self) -> ComposeResult:
        sides, overlay, verdict, diff = self._panes
        yield sides
        yield Horizontal(overlay, verdict, id="measured")
        yield diff
        yield KeyBar()

    def on_mount(self) -> None:
        self._polling = self.set_interval(POLL_SECONDS, self._poll)
        self.call_after_refresh(self._redraw)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action != "more_seeds":
            return True
        ready = self.view.comparison and not (self.view.identical or self._asking or self._awaited)
        return bool(ready) and any(side.state.can_rerun(side.revision) for side in self._sides)

    def action_swap(self) -> None:
        self._sides = self._sides[::-1]
        self._redraw()

    def action_step(self, which: int, by: int) -> None:
        first, second = self._sides
        self._sides = (first, stepped(second, by)) if which else (stepped(first, by), second)
        self._redraw()

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        self.set_class(isinstance(self.focused, Diff), "-on-code")

    def action_more_seeds(self) -> None:
        self._asking = True
        self._ask_for_seeds(self._sides, self.view.seed_target)

    @work
    async def _ask_for_seeds(self, sides: tuple[Side, Side], target: int) -> None:
        try:
            for side in sides:
                if (count := target - side.seeds_planned) > 0:
                    await asyncio.to_thread(probe_more_seeds, side.session, side.revision, count)
                    self._awaited.append((side, target))
        except (RewardlabError, OSError) as error:
            self.notify(str(error), severity="error", timeout=10)
        self._asking = False
        self._redraw()

    def _alive(self) -> tuple[bool, bool]:
        first, second = (side.session.runner_alive() for side in self._sides)
        return first, second

    def _poll(self) -> None:
        try:
            records = [record for feed in self._feeds.values() for record in feed.advance()]
            urgent = any(map(is_event, records)) or self._alive() != self.view.alive
        except (UsageError, LookupError, OSError) as error:
            self._polling.stop()
            message = f"The log can't be followed any further. {error}"
            self.notify(message, severity="error", timeout=3600)
            return
        self._stale = self._stale or bool(records)
        if urgent or (self._stale and time.monotonic() - self._drawn_at >= FRAME_SECONDS):
            self._redraw()

    def _redraw(self) -> None:
        self._awaited = [
            (side, target)
            for side, target in self._awaited
            if side.seeds_planned < target and side.session.runner_alive()
        ]
        self.view = Matchup(self._sides, self._alive(), *self._judge(*self._sides))
        self._stale, self._drawn_at = False, time.monotonic()
        self.set_class(bool(self.view.refusal), "-refused")
        for pane in self._panes:
            pane.show(self.view)
        self.refresh_footer()
