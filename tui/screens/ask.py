"""Asks for one line of text."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Input, Static

from rewardlab.tui.drawing.text import dotted, styled
from rewardlab.tui.line_box import LineBox
from rewardlab.tui.screens.modal import Modal
from rewardlab.tui.theme import BAD, MUTED


class Ask(Modal[str | None]):
    """Answers with the text, which may be empty, or None for Esc."""

    BINDINGS: ClassVar = [Binding("escape", "dismiss")]
    DEFAULT_CSS = """
    Ask {
        align: center middle;
        background: $background 55%;
        Static { padding-top: 1; }
    }
    """

    def __init__(
        self,
        question: str,
        text: str,
        note: str,
        placeholder: str = "",
        objection: Callable[[str], str | None] = lambda _: None,
    ) -> None:
        """An answer with an `objection` stays in the dialog, to be mended."""
        super().__init__()
        self.box = LineBox(text, placeholder)
        self.box.select_on_focus = True
        self._question, self._objection = question, objection
        self._note = Static(styled(note, MUTED))

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = styled(self._question)
            dialog.border_subtitle = dotted("enter saves", "esc cancels")
            yield self.box
            yield self._note

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if objection := self._objection(event.value):
            self._note.update(styled(f"✗ {objection}", BAD))
        else:
            self.dismiss(event.value)
