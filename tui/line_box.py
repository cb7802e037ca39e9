"""A field for one line of text."""

from textual.events import Key
from textual.widgets import Input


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
        # As in `TextBox`: keys that a slow link delivers together must act in order.
        bound = None if event.is_printable else self.screen.active_bindings.get(event.key)
        if bound and bound.node is self and await self.app.run_action(bound.binding.action, self):
            event.stop()
            event.prevent_default()
