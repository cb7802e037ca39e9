"""Asks for a session's name."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from rewardlab.sessions.store import MAX_NAME_CHARS, Session
from rewardlab.tui.drawing.text import dotted, styled
from rewardlab.tui.line_box import LineBox
from rewardlab.tui.theme import MUTED


class Rename(ModalScreen[str | None]):
    """Answers with the name, which may be empty, or None for Esc."""

    BINDINGS: ClassVar = [Binding("escape", "dismiss")]
    DEFAULT_CSS = """
    Rename {
        align: center middle;
        background: $background 55%;
        Static { padding-top: 1; }
    }
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def compose(self) -> ComposeResult:
        box = LineBox(self._session.name, "No name")
        box.max_length, box.select_on_focus = MAX_NAME_CHARS, True
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = styled(f"Name of {self._session.id}")
            dialog.border_subtitle = dotted("enter saves", "esc cancels")
            yield box
            yield Static(styled("Commands take the name in place of the id.", MUTED))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)
