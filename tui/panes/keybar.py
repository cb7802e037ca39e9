"""The footer: the keys that work now, as many as fit.

Textual's own builds a widget for each key whenever one changes, and runs off a narrow screen.
"""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.events import Click

from rewardlab.tui.drawing.text import styled
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import CURRENT

PALETTE = Binding("ctrl+p", "command_palette", "commands")


class KeyBar(Pane[None]):
    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; }"

    def __init__(self, spare: Sequence[str] = ()) -> None:
        """`spare` names the labels to leave out for want of room, the least needed first."""
        super().__init__(None)
        self._spare = [PALETTE.description, *spare]
        self._ends: list[tuple[int, str]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Content]:
        items = {binding.description: (binding, self._item(binding)) for binding in self._shown()}

        def is_crowded() -> bool:
            return sum(item.cell_length + 2 for _, item in items.values()) - 2 > width

        for label in self._spare:
            if is_crowded():
                items.pop(label, None)
        gap = " " if is_crowded() else "  "
        self._ends, end = [], 0
        for binding, item in items.values():
            end += item.cell_length + len(gap)
            self._ends.append((end, binding.key))
        return [Content(gap).join(item for _, item in items.values())]

    def on_click(self, event: Click) -> None:
        if key := next((key for end, key in self._ends if event.x <= end), None):
            self.app.simulate_key(key)

    def _shown(self) -> list[Binding]:
        first: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.enabled:
                first.setdefault(active.binding.action, active.binding)
        return [*first.values(), PALETTE]

    def _item(self, binding: Binding) -> Content:
        key = styled(self.app.get_key_display(binding), f"bold {CURRENT}")
        return key + styled(f" {binding.description}")
