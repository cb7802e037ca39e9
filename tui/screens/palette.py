"""A list of commands that narrows as you type."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from rewardlab.tui.drawing.text import dotted, spread, styled
from rewardlab.tui.screens.modal import Modal
from rewardlab.tui.theme import CURRENT, MUTED

WIDTH = 70
FRAME = 5
"""Columns of border, padding and scrollbar."""


@dataclass(frozen=True)
class Entry:
    name: str
    key: str
    run: Callable[[], object]


class Palette(Modal[None]):
    BINDINGS: ClassVar = [
        Binding("escape,ctrl+c", "dismiss", priority=True),
        Binding("up", "list('cursor_up')"),
        Binding("down,tab", "list('cursor_down')"),
        Binding("pageup", "list('page_up')"),
        Binding("pagedown", "list('page_down')"),
    ]

    def __init__(self, title: str, entries: list[Entry]) -> None:
        super().__init__()
        self._heading, self._entries, self._matches = title, entries, entries
        self._query = Input(placeholder="Type to search", compact=True)
        self._list = OptionList(compact=True)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = styled(self._heading)
            dialog.border_subtitle = dotted("↑↓ select", "enter chooses", "esc closes")
            yield self._query
            yield self._list

    def on_mount(self) -> None:
        self._narrow()

    def on_input_changed(self) -> None:
        self._narrow()

    def on_input_submitted(self) -> None:
        if self._matches:
            self._run(self._list.highlighted or 0)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._run(event.option_index)

    async def action_list(self, action: str) -> None:
        await self._list.run_action(action)

    def _narrow(self) -> None:
        query, width = self._query.value.lower().strip(), min(WIDTH, self.app.size.width) - FRAME
        matches = (e for e in self._entries if all(w in e.name.lower() for w in query.split()))
        self._matches = sorted(matches, key=lambda entry: not entry.name.lower().startswith(query))
        rows = [
            Option(spread(styled(entry.name), styled(entry.key, f"bold {CURRENT}"), width))
            for entry in self._matches
        ]
        self._list.set_options(rows or [Option(styled("Nothing matches.", MUTED), disabled=True)])
        self._list.highlighted = 0 if rows else None

    def _run(self, index: int) -> None:
        if self.is_active:
            self.dismiss()
            self.app.call_later(self._matches[index].run)
