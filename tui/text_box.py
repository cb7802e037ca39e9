"""A text area that can be submitted or cancelled."""

from typing import ClassVar

from textual.binding import Binding
from textual.events import Key
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import TextArea


class TextBox(TextArea):
    BINDINGS: ClassVar = [
        Binding("ctrl+s,ctrl+j,ctrl+enter", "submit", "submit", tooltip="Submit the text"),
        Binding("escape", "cancel", "cancel", tooltip="Stop editing"),
    ]

    class Submitted(Message):
        pass

    class Cancelled(Message):
        pass

    def render_lines(self, crop: Region) -> list[Strip]:
        # A box that has just been removed has no styles, and can be drawn once more before layout.
        if not self.is_attached:
            return [Strip.blank(crop.width)] * crop.height
        return super().render_lines(crop)

    async def on_key(self, event: Key) -> None:
        await act_at_once(self, event)

    def action_submit(self) -> None:
        self.post_message(self.Submitted())

    def action_cancel(self) -> None:
        self.post_message(self.Cancelled())


async def act_at_once(box: Widget, event: Key) -> None:
    # Textual inserts characters at once but runs bindings later. Keys that a slow link
    # delivers together would then act out of order, and Backspace delete the wrong one.
    bound = None if event.is_printable else box.screen.active_bindings.get(event.key)
    if bound and bound.node is box and await box.app.run_action(bound.binding.action, box):
        event.stop()
        event.prevent_default()
