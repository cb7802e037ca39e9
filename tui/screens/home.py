"""Past sessions to open or replay, and a form for a new one."""

import time
from collections.abc import Callable
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static
from textual.worker import get_current_worker

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.text import plain
from rewardlab.sessions.control import start_runner
from rewardlab.sessions.store import Session, all_sessions, create_session
from rewardlab.tui.drawing.text import STATUS_MARKS, dotted, styled
from rewardlab.tui.panes.form import Form
from rewardlab.tui.score import score_text
from rewardlab.tui.screens.live import LiveScreen
from rewardlab.tui.screens.replay import ReplayScreen
from rewardlab.tui.theme import BAD, CURRENT, HEADING, MUTED

COLUMNS = {"Started": 12, "Task": 19, "Status": 13, "Result": 10, "Control": 7, "Designer": 40}
BATCH = 25


class SessionList(OptionList):
    BINDINGS: ClassVar = [
        Binding("enter", "select", "open"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]


class HomeScreen(Screen[None]):
    BINDINGS: ClassVar = [
        Binding("p", "replay", "replay", tooltip="Replay the session; Enter opens it"),
        Binding("n", "new", "new session", tooltip="Go to the form for a new session"),
        Binding("escape", "sessions", "sessions", tooltip="Go back to the list"),
        Binding("q", "app.quit", "quit", tooltip="Quit; sessions that are going go on"),
        Binding("question_mark,f1", "app.help", "help", tooltip="Show this help"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._sessions: list[Session] = []
        self._list = SessionList(compact=True)
        self._form = Form()

    def compose(self) -> ComposeResult:
        name = styled("rewardlab", f"bold {CURRENT}")
        with Vertical(id="home"):
            yield Static(dotted(name, "a debugger for reinforcement-learning rewards"), id="name")
            with Vertical(id="sessions") as sessions:
                sessions.border_title = "Sessions"
                yield Static(id="columns")
                yield self._list
            yield self._form
        yield Footer(show_command_palette=False)

    def on_screen_resume(self) -> None:
        self._sessions = all_sessions()
        headings = _columns(*(styled(name, HEADING) for name in COLUMNS))
        empty = styled("None yet. Start one below.", MUTED)
        self.query_one("#columns", Static).update(headings if self._sessions else empty)
        self._list.clear_options()
        self._list.disabled = not self._sessions
        (self._list if self._sessions else self._form.task_list).focus()
        self._read_sessions(self._sessions)

    @work(thread=True, exclusive=True)
    def _read_sessions(self, sessions: list[Session]) -> None:
        worker = get_current_worker()

        def add(rows: list[Content]) -> None:
            if not worker.is_cancelled:
                self._list.add_options(rows)
                self._list.highlighted = self._list.highlighted or 0

        for start in range(0, len(sessions), BATCH):
            rows = [_row(session) for session in sessions[start : start + BATCH]]
            if worker.is_cancelled:
                return
            self.app.call_from_thread(add, rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "sessions":
            return bool(self._sessions) and self.focused is not self._list
        return self.focused is self._list if action in ("replay", "new") else True

    def action_sessions(self) -> None:
        self._list.focus()

    def action_new(self) -> None:
        self._form.task_list.focus()

    def action_replay(self) -> None:
        if (index := self._list.highlighted) is not None:
            self._open(lambda: ReplayScreen(self._sessions[index]))

    @on(OptionList.OptionSelected, "SessionList")
    def _watch_session(self, event: OptionList.OptionSelected) -> None:
        self._open(lambda: LiveScreen(self._sessions[event.option_index]))

    def on_form_filled(self, event: Form.Filled) -> None:
        def launched() -> LiveScreen:
            session = create_session(event.spec)
            start_runner(session)
            return LiveScreen(session)

        self._open(launched)

    def _open(self, build: Callable[[], Screen[None]]) -> None:
        try:
            self.app.push_screen(build())
        except (RewardlabError, OSError) as error:
            self.notify(plain(str(error)), severity="error", timeout=10, markup=False)


def _row(session: Session) -> Content:
    try:
        alive = session.runner_alive()
        state = session.load(live=False)
    except (RewardlabError, OSError):
        return styled(f"{session.id}  ", MUTED) + styled("✗ can't be read; Enter says why", BAD)
    status, final = state.status(alive), state.final
    mark, style = STATUS_MARKS[status]
    chosen = f"r{final.revision} {score_text(state, final)}" if final and final.result else ""
    return _columns(
        styled(time.strftime("%b %d %H:%M", time.localtime(state.started)), MUTED),
        styled(state.task.name if state.task else state.spec.task.name, "bold"),
        styled(f"{mark} {status}", style),
        styled(chosen),
        styled(score_text(state, state.control) if chosen else "", MUTED),
        styled(state.spec.model, MUTED),
    )


def _columns(*cells: Content) -> Content:
    sized = zip(cells, COLUMNS.values(), strict=True)
    return Content(" ").join(c.truncate(w, ellipsis=True, pad=True) for c, w in sized).rstrip()
