"""A field for one line of text."""

from textual.events import Key
from textual.widgets import Input

from rewardlab.tui.text_box import act_at_once


class LineBox(Input):
    DEFAULT_CSS = """
    LineBox.-textual-compact {
        width: 1fr;
        background: $panel;
        &:focus { background: $primary 18%; background-tint: transparent; }
        & > .input--placeholder { color: $foreground 50%; }
    }
    """

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False, id=id)
        self.cursor_blink = False  # An idle screen sends nothing.

    async def on_key(self, event: Key) -> None:
        await act_at_once(self, event)
