"""Every stored session, to search, open, compare and tidy. None of their code runs here."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal
from textual.events import DescendantFocus
from textual.widgets import Input, Label, Static

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.spec import SessionSpec
from rewardlab.sessions.control import start_runner, stop_runner
from rewardlab.sessions.store import Session, create_session
from rewardlab.tui.drawing.text import dotted, styled
from rewardlab.tui.line_box import LineBox
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.session_detail import SessionDetail
from rewardlab.tui.panes.session_list import Listing, SessionList
from rewardlab.tui.roster import Entry, Roster
from rewardlab.tui.screens.dialogs import Choice
from rewardlab.tui.screens.keyed import KeyedScreen
from rewardlab.tui.screens.rename import Rename
from rewardlab.tui.theme import CURRENT

SWEEP_SECONDS = 1.0
PAINT_SECONDS = 0.05
"""For rows to reach the terminal, before reading more of them competes for the interpreter."""
WIDE = 140


def _key(keys: str, action: str, label: str, tooltip: str) -> Binding:
    # Acted on at once: keys that a slow link delivers with `/` are text, and not commands.
    typing_follows = action in ("search", "rename", "new")
    return Binding(
        keys, action, label, priority=typing_follows, tooltip=tooltip, id=f"home.{action}"
    )


class SearchBox(LineBox):
    BINDINGS: ClassVar = [
        Binding("enter", "submit", "to the list", id="home.end_search"),
        Binding("down", "screen.move(1)", show=False),
        Binding("up", "screen.move(-1)", show=False),
    ]


class HomeScreen(KeyedScreen):
    BINDINGS: ClassVar = [
        _key("enter", "open", "open", "Open the session; attach to it if it is unfinished"),
        _key("n", "new", "new", "Start a new session"),
        _key("slash", "search", "search", "Search name, id, task, goal, designer and status"),
        _key("escape", "clear", "clear", "Clear the search, then the marks"),
        _key("p", "replay", "replay", "Replay the session"),
        _key("space", "mark", "mark", "Mark the session as a side to compare"),
        _key("c", "compare", "compare", "Compare the marked sessions, or one with its control"),
        _key("r", "rename", "rename", "Rename the session"),
        _key("s", "stop", "stop", "Stop the session; it can be resumed"),
        _key("d,delete", "delete", "delete", "Delete the session, after a question"),
        Binding("q", "app.quit", "quit", id="home.quit", tooltip="Quit; sessions go on"),
        Binding("question_mark,f1", "app.help", "help", id="help", tooltip="Show help"),
    ]
    HELP = (
        "Result is the chosen reward's success rate in evaluation or,\n"
        "on a task with no success signal, the task's own return.\n"
        "Control is a probe on the task's own reward, with no shaping."
    )
    AUTO_FOCUS = "SessionList"
    CSS_PATH = "browsing.tcss"

    def __init__(self) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
        self._list, self._detail = SessionList(), SessionDetail(None)
        self._search = SearchBox(placeholder="name, id, task, goal, designer or status")
        self._stored: tuple[list[Entry], int] | None = None
        self._marked: tuple[Session, ...] = ()
        self._changed = asyncio.Event()

    def compose(self) -> ComposeResult:
        name = styled("rewardlab", f"bold {CURRENT}")
        yield Static(dotted(name, "a debugger for reinforcement-learning rewards"), id="masthead")
        yield Horizontal(Label("Search"), self._search, id="search")
        yield Container(self._list, self._detail, id="stored")
        yield KeyBar(spare=["replay", "mark", "rename", "quit"])

    def on_mount(self) -> None:
        self._follow_sessions()

    def on_screen_resume(self) -> None:
        self._changed.set()

    @work
    async def _follow_sessions(self) -> None:
        roster = Roster()
        while True:
            self._changed.clear()
            sweep = roster.sweep()
            while stored := await asyncio.to_thread(next, sweep, None):
                if stored != self._stored:
                    self._stored = stored
                    self._redraw()
                    await asyncio.sleep(PAINT_SECONDS)
            with contextlib.suppress(TimeoutError):  # Under another screen, it waits for its turn.
                await asyncio.wait_for(
                    self._changed.wait(), SWEEP_SECONDS if self.is_current else None
                )

    def _redraw(self) -> None:
        if not self._stored:
            return
        entries, unread = self._stored
        self._marked = tuple(s for s in self._marked if any(e.session == s for e in entries))
        fitting = tuple(entry for entry in entries if entry.matches(self._search.value))
        self.set_class(not entries, "-empty")
        self._list.show(Listing(fitting, len(entries), unread, self._marked))
        self._show_highlighted()

    @on(SessionList.Moved)
    def _show_highlighted(self) -> None:
        self._detail.show(self._list.highlighted)
        self.refresh_footer()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        typing = self.focused is self._search
        entry = None if typing else self._list.highlighted
        readable = bool(entry and not entry.problem)
        offered = {
            "open": readable,
            "new": not typing,
            "search": not typing and bool(self._list.view.total),
            "clear": typing or bool(self._search.value or self._marked),
            "replay": readable,
            "mark": readable,
            "compare": readable or (not typing and len(self._marked) > 1),
            "rename": bool(entry),
            "stop": bool(entry and entry.going),
            "delete": bool(entry),
        }
        return offered.get(action, True)

    def action_search(self) -> None:
        self.add_class("-searching")
        self.set_focus(self._search)

    def action_move(self, by: int) -> None:
        self._list.action_move(by)

    def action_clear(self) -> None:
        if not self.has_class("-searching"):
            self._marked = ()
        with self.prevent(Input.Changed):  # The cursor stays on what was found.
            self._search.value = ""
        self.set_focus(self._list)
        self.remove_class("-searching")
        self._redraw()

    def on_input_changed(self) -> None:
        self._redraw()
        self._list.action_jump(-1)

    def on_input_submitted(self) -> None:
        self.set_focus(self._list)

    def on_descendant_focus(self, _: DescendantFocus) -> None:
        self.set_class(self.focused is self._search or bool(self._search.value), "-searching")

    def action_mark(self) -> None:
        session = self._entry.session
        others = tuple(marked for marked in self._marked if marked != session)
        self._marked = others if session in self._marked else (*others[:1], session)
        self._redraw()

    # The other screens are imported when they are first opened, so that this one starts sooner.

    @on(SessionList.Opened)
    def action_open(self) -> None:
        with self._reporting():
            self._watch(self._entry.session)

    def action_replay(self) -> None:
        from rewardlab.tui.screens.replay import ReplayScreen

        with self._reporting():
            self.app.push_screen(ReplayScreen(self._entry.session))

    def action_compare(self) -> None:
        from rewardlab.sessions.comparison import Side, leading_side
        from rewardlab.tui.screens.compare import CompareScreen

        with self._reporting():
            sessions = (
                self._marked if len(self._marked) > 1 else (*self._marked, self._entry.session)
            )
            first, *others = (leading_side(s, s.load()) for s in dict.fromkeys(sessions))
            second = others[0] if others else Side(first.session, first.state, None)
            self.app.push_screen(CompareScreen(first, second))

    def action_new(self) -> None:
        from rewardlab.tui.screens.new_session import NewSessionScreen

        with self._reporting():
            self.app.push_screen(NewSessionScreen(), self._start)

    def _start(self, spec: SessionSpec | None) -> None:
        if spec:
            with self._reporting():
                session = create_session(spec)
                start_runner(session)
                self.action_clear()
                self._list.awaited = session
                self._watch(session)

    def _watch(self, session: Session) -> None:
        from rewardlab.tui.screens.live import LiveScreen

        self.app.push_screen(LiveScreen(session))

    def action_rename(self) -> None:
        session = self._entry.session

        def answered(name: str | None) -> None:
            if name is not None:
                self._change(lambda: session.rename(name))

        self.app.push_screen(Rename(session), answered)

    def action_stop(self) -> None:
        self._confirm("Stop this session?", "Stop it; it can be resumed", stop_runner)

    def action_delete(self) -> None:
        going = self._entry.going
        answer = "Stop it and delete it for good" if going else "Delete it for good"
        self._confirm("Delete this session?", answer, _stop_and_delete if going else Session.delete)

    def _confirm(self, question: str, answer: str, act: Callable[[Session], None]) -> None:
        entry = self._entry

        def answered(key: str | None) -> None:
            if key:
                self._change(lambda: act(entry.session))

        which = filter(None, (entry.name, entry.summary.get("task_name"), entry.session.id))
        self.app.push_screen(Choice(question, {"y": answer}, [" · ".join(which)]), answered)

    @work
    async def _change(self, change: Callable[[], None]) -> None:
        with self._reporting():
            await asyncio.to_thread(change)
        self._changed.set()

    @property
    def _entry(self) -> Entry:
        assert self._list.highlighted
        return self._list.highlighted

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (RewardlabError, OSError) as error:
            self.notify(str(error), severity="error", timeout=10)


def _stop_and_delete(session: Session) -> None:
    stop_runner(session)
    session.delete()
