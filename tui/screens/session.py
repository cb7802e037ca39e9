"""The main screen's panes and the keys that only look. Live view and replay both extend it."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.events import Key
from textual.screen import Screen

from rewardlab.engine import events as ev
from rewardlab.engine.errors import RewardlabError
from rewardlab.sessions.comparison import Side
from rewardlab.sessions.store import Session
from rewardlab.tui.copying import Copyable, offer_to_copy, parts_of
from rewardlab.tui.episodes import Library, episodes_of, first_episode
from rewardlab.tui.feeds import FRAME_SECONDS, Feed
from rewardlab.tui.findings import Draft, FindingId
from rewardlab.tui.inspection import Inspection
from rewardlab.tui.judge import Judge
from rewardlab.tui.panes.code import Code, Mode
from rewardlab.tui.panes.curves import Curves
from rewardlab.tui.panes.diagnostics import Diagnostics
from rewardlab.tui.panes.header import SessionHeader
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.status import StatusLine
from rewardlab.tui.screens.brief import BriefScreen
from rewardlab.tui.screens.calls import CallsScreen
from rewardlab.tui.screens.fork import ForkDialog
from rewardlab.tui.screens.watch import WatchScreen
from rewardlab.tui.thrift import link_is_clear
from rewardlab.tui.view import View

if TYPE_CHECKING:
    from rewardlab.tui.screens.board import Board

MEDIUM_WIDTH = 110
POLL_SECONDS = 0.1

_READING_KEYS = {*"jknNdthzwpy", "up", "down", "pageup", "pagedown", "tab"}

LOOKING = [
    Binding("v", "board('candidates')", "candidates", tooltip="List all candidates"),
    Binding("o", "board('pool')", "pool", tooltip="Open the pool of modules"),
    Binding("u", "catch_up", show=False, tooltip="Go to the next review, or follow the session"),
    Binding("c", "compare", "compare", tooltip="Compare it with its ancestor, or the control"),
    Binding("F", "fork", "fork", tooltip="Fork a new session from this revision"),
    Binding("n", "pick(1)", show=False, tooltip="Select the next finding"),
    Binding("N", "pick(-1)", show=False, tooltip="Select the previous finding"),
    Binding("escape", "back_out", show=False),
    Binding("w", "watch", "watch", tooltip="Watch the finding's episode, or others"),
    Binding("d", "flip('diff')", "diff", tooltip="Show the diff from the previous revision"),
    Binding("t", "flip('reply')", show=False, tooltip="Show the designer's whole reply"),
    Binding("p", "calls", "prompts", tooltip="Read the exact prompts and replies"),
    Binding("i", "brief", show=False, tooltip="Read what the designer is told about the task"),
    Binding("h", "health", "health", tooltip="Chart PPO's health, or the scores again"),
    Binding("z", "zoom", "zoom", tooltip="Zoom the pane, or show all again"),
    Binding("y", "copy", "copy", tooltip="Copy the code, prompt, reply or session id"),
    Binding("[", "move(-1)", "revision", key_display="[ ]", tooltip="Go to the previous revision"),
    Binding("]", "move(1)", show=False, tooltip="Go to the next revision"),
    Binding("tab", "next_pane(1)", show=False),
    Binding("shift+tab", "next_pane(-1)", show=False),
    Binding("q", "leave", "leave", tooltip="Leave this session"),
    Binding("ctrl+c", "leave", show=False),
    Binding("question_mark,f1", "app.help", "help", tooltip="Show help"),
]
SPARE_KEYS = ("copy", "health", "zoom", "prompts", "fork", "compare", "more seeds")
SPARE_KEYS_IN_PARALLEL = (*SPARE_KEYS, "diff", "watch", "revision", "auto", "leave")


class SessionScreen(Screen[None]):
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
        self.curves, self.code = Curves(self.view), Code(self.view)
        self.diagnostics = Diagnostics(self.view)
        self.status_line = StatusLine(self.view)
        self.pinned: int | None = None
        self.board: Board | None = None
        """The screen that covers this one, and is drawn in its place."""
        self.zoomed: Pane[View] | None = None
        self.damage = ""
        """Why the log can't be followed any further."""
        self._header = SessionHeader(self.view)
        self._key_bar = KeyBar(
            SPARE_KEYS_IN_PARALLEL if self.view.parallel else ("candidates", *SPARE_KEYS)
        )
        self._header.session_name = session.name
        self._panes = {"curves": self.curves, "diagnostics": self.diagnostics, "code": self.code}
        self._picks: dict[int, FindingId | None] = {}
        self._bars = self.new_bars()
        self._judge = Judge(self, self.redraw)
        self._stale = self._has_news = False
        self._drawn_at = 0.0

    @property
    def draft(self) -> Draft | None:
        """What the checker says of the text in the editor, on a screen that has one open."""
        return None

    def compose(self) -> ComposeResult:
        yield self._header
        with Container(id="panes"):
            with Container(id="evidence"):
                yield self.curves
                yield self.diagnostics
            with Container(id="reward"):
                yield self.code
        yield self.status_line
        yield from self._bars
        yield self._key_bar

    def new_bars(self) -> list[Pane[View]]:
        """What goes under the status line, here and on a board."""
        return []

    def on_mount(self) -> None:
        self._polling = self.set_interval(POLL_SECONDS, self.poll)
        self.redraw()

    async def on_unmount(self) -> None:
        await self.inspection.close()

    def poll(self) -> None:
        try:
            records = [] if self.damage else self.feed.advance()
        except (RewardlabError, OSError) as error:
            self._polling.stop()
            self.damage = self.status_line.damage = str(error)
            message = f"The log can't be followed any further. {error}"
            self.notify(message, severity="error", timeout=20)
            self.redraw()
            return
        events = list(filter(ev.is_event, records))
        for event in events:
            self.hear(event)
        self._stale = self._stale or bool(records)
        turned = (self.feed.status, self.feed.alive) != (self.view.status, self.view.runner_alive)
        if self.view.parallel:  # Something happens all the time, and little of it is awaited.
            self._has_news |= turned or any(map(_is_awaited, events))
        elif events and isinstance(events[-1], ev.ReplyReceived | ev.RevisionProposed):
            self._drawn_at = time.monotonic()  # Its check is about to change the layout again.
            self._has_news = False
        elif turned or not all(map(_goes_with_the_curve, events)):
            self._has_news = True
        waited, clear = time.monotonic() - self._drawn_at, link_is_clear(self.app)
        # Events come in flurries, and each would repaint most of the screen.
        urgent = self._has_news and (clear or waited >= FRAME_SECONDS)
        due = self._stale and clear and waited >= FRAME_SECONDS
        if self.has_an_answer() or urgent or due:
            self.redraw()

    def has_an_answer(self) -> bool:
        """Something has come that the user is waiting for, so it is drawn however slow the link."""
        return False

    def hear(self, record: ev.Record) -> None:
        """Called for each new event, once the state has it."""

    def redraw(self) -> None:
        feed = self.feed
        self.view = View(feed.state, feed.status, self.pinned, self._picks, self.draft, feed.alive)
        if self.view.comparable and self.view.selected in feed.state.seeds_requested:
            comparison, refusal = self._judge(*self._sides())
            self.view = replace(self.view, comparison=comparison, refusal=refusal)
        self.set_class(bool(self.view.report), "-checked")
        self.set_class(bool(self.view.finding), "-finding")
        self.diagnostics.keys = " · ".join(self.finding_keys())
        self.status_line.note = " · ".join(self.notes())
        self._header.offers_brief = bool(self.check_action("brief", ()))
        self._stale, self._has_news, self._drawn_at = False, False, time.monotonic()
        if self.board:
            self.board.show(self.view)
            return
        for pane in (self._header, *self._panes.values(), self.status_line, *self._bars):
            pane.show(self.view)
        self._key_bar.redraw()

    def notes(self) -> list[str]:
        view = self.view
        is_held = view.parallel and view.going and not view.reviews and self.pinned is not None
        return ["zoomed (z)"] * bool(self.zoomed) + ["u follows"] * is_held

    def on_key(self, event: Key) -> None:
        if event.key in _READING_KEYS:
            self._hold()

    def on_pane_wheeled(self) -> None:
        self._hold()

    def _hold(self) -> None:
        """Someone is reading, so the next candidate mustn't take the screen."""
        if self.view.parallel and self.view.revision and self.view.going:
            self.pinned = self.view.selected

    def copyables(self) -> list[Copyable]:
        revision = self.view.revision
        source = revision.revision.source if revision else None
        return [
            Copyable("c", f"the code of r{self.view.selected}", source),
            *parts_of(self.view.call),
            Copyable("i", "the session's id", self.session.id),
        ]

    def warn(self, message: str) -> None:
        self.notify(message, severity="warning", timeout=8)

    def finding_keys(self) -> list[str]:
        return ["n next" if self.view.finding else "n selects"] if self.view.findings else []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "flip":
            return self.code.offers("diff" if parameters == ("diff",) else "reply")
        view = self.view
        if action == "board":
            return view.has_pool if parameters == ("pool",) else bool(view.state.revisions)
        offered = {
            "catch_up": view.next_review is not None or view.selected != view.followed,
            "move": view.slots > 1,
            "pick": bool(view.findings),
            "back_out": view.finding is not None or self.zoomed is not None,
            "compare": view.comparable,
            "fork": view.revision is not None and view.state.task is not None,
            "calls": bool(view.state.calls),
            "health": view.run is not None or self.curves.shows_health,
            "brief": view.state.task is not None,
            "watch": bool(episodes_of(view)),
        }
        return offered.get(action, True)

    def action_pick(self, by: int) -> None:
        entries, selected = self.view.findings, self.view.finding
        at = entries.index(selected) + by if selected else min(by, 0)
        self.select(entries[at % len(entries)].id)

    def action_back_out(self) -> None:
        if self.zoomed:
            self.zoom(None)
        else:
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
        self.pinned = None if target == self.view.followed and not self.view.parallel else target
        self.redraw()

    def action_catch_up(self) -> None:
        self.pinned = self.view.next_review
        self.redraw()

    def action_board(self, name: str) -> None:
        from rewardlab.tui.screens.candidates import CandidatesScreen  # They import this screen.
        from rewardlab.tui.screens.pool import PoolScreen

        def left(wish: int | str | None) -> None:
            self.board = None
            if isinstance(wish, int):
                self.pinned = wish
            self.redraw()
            if isinstance(wish, str):
                self.action_board(wish)

        self.board = PoolScreen(self) if name == "pool" else CandidatesScreen(self)
        self.app.push_screen(self.board, left)

    def action_calls(self) -> None:
        self.app.push_screen(CallsScreen(self.view.state, self.view.call))

    def action_copy(self) -> None:
        offer_to_copy(self.app, self.copyables())

    def action_health(self) -> None:
        self.curves.shows_health = not self.curves.shows_health
        if self.zoomed:
            self.zoom(self.curves)
        self.curves.redraw()

    def action_zoom(self) -> None:
        focused = next((pane for pane in self._panes.values() if pane.has_focus), self.code)
        self.zoom(None if self.zoomed else focused)

    def action_next_pane(self, by: int) -> None:
        if self.zoomed:
            panes = list(self._panes.values())
            self.zoom(panes[(panes.index(self.zoomed) + by) % len(panes)])
        else:
            (self.focus_next if by > 0 else self.focus_previous)()

    def zoom(self, pane: Pane[View] | None) -> None:
        self.zoomed = pane
        self.update_classes({f"-only-{name}": each is pane for name, each in self._panes.items()})
        if pane:
            pane.focus()
        self.redraw()

    def action_compare(self) -> None:
        from rewardlab.tui.screens.compare import CompareScreen

        try:
            self.app.push_screen(CompareScreen(*self._sides()))
        except (RewardlabError, OSError) as error:
            self.warn(str(error))

    def action_fork(self) -> None:
        from rewardlab.tui.screens.live import LiveScreen  # It extends this screen.

        def forked(fork: Session | None) -> None:
            try:
                if fork:
                    self.app.switch_screen(LiveScreen(fork))
            except (RewardlabError, OSError) as error:
                self.warn(str(error))

        spec = self.view.state.spec
        self.app.push_screen(ForkDialog(self.session, self.view.selected, spec), forked)

    def action_leave(self) -> None:
        self.dismiss()

    def _sides(self) -> tuple[Side, Side]:
        view, state = self.view, self.view.state
        return Side(self.session, state, view.selected), Side(self.session, state, view.baseline)


def _goes_with_the_curve(event: ev.Record) -> bool:
    """Nobody waits to answer it, so it is paced as points are."""
    is_policy_check = isinstance(event, ev.RevisionChecked) and event.trained
    return is_policy_check or isinstance(event, ev.TrainingStarted | ev.TrainingFinished)


def _is_awaited(event: ev.Record) -> bool:
    """It asks something of a person, or answers one."""
    if isinstance(event, ev.DecisionMade):
        return event.by == "person"
    reviewing = ev.ReviewOpened | ev.EditRejected | ev.FindingDismissed | ev.AutoSwitched
    steering = ev.ModuleSteered | ev.SteerRejected | ev.KnockoutRequested | ev.SeedsRequested
    return isinstance(event, reviewing | steering)
