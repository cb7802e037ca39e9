"""The built-in tasks that fit what is typed, and then the typed text as a task of one's own."""

from textual.content import Content
from textual.events import Click
from textual.message import Message

from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.tui.drawing.text import spread, styled
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import CURRENT, MUTED

FIRST_TASK = "MiniGrid-BlockedUnlockPickup-v0"
"""Offered first because the reward matters there: the control doesn't solve it."""


class TaskPicker(Pane[list[str]]):
    class Picked(Message):
        pass

    def __init__(self) -> None:
        super().__init__(list(TASKS))
        self._cursor, self._typed = self.view.index(FIRST_TASK), ""

    @property
    def task_name(self) -> str:
        return self.view[self._cursor]

    def narrow(self, typed: str) -> None:
        if typed == self._typed:
            return
        self._typed, words = typed, typed.casefold().split()
        fitting = [
            entry.id
            for entry in TASKS.values()
            if all(word in f"{entry.id} {entry.family}".casefold() for word in words)
        ]
        self.view = fitting + ([typed] if typed and typed not in TASKS else [])
        self._pick(0 if typed else self.view.index(FIRST_TASK))

    def move(self, by: int) -> None:
        self._pick((self._cursor + by) % len(self.view))

    def on_resize(self) -> None:
        self.reveal(self._cursor, self._cursor)

    def on_click(self, event: Click) -> None:
        at = event.get_content_offset(self)
        if at and (row := self.scroll_offset.y + at.y) < len(self.view):
            self._pick(row)

    def draw(self, width: int, height: int) -> list[Content]:
        rows = []
        for at, name in enumerate(self.view):
            entry, here = TASKS.get(name), at == self._cursor
            label = styled("▌" if here else " ", CURRENT) + styled(entry.name if entry else name)
            row = spread(label, styled(f"{entry.family if entry else 'as typed'} ", MUTED), width)
            rows.append(row.stylize_before("on $primary 16%") if here else row)
        return rows

    def _pick(self, at: int) -> None:
        self._cursor = at
        self.redraw()
        self.reveal(at, at)
        # A message stops at its sender, which would be the form whose key this is.
        self.post_message(self.Picked().set_sender(self))
