"""The base of tables with a cursor. Only the rows in sight are drawn, so length costs nothing."""

from collections.abc import Callable, Collection, Mapping
from typing import ClassVar

from textual.binding import Binding
from textual.content import Content
from textual.events import Click
from textual.message import Message

from rewardlab.tui.drawing.text import BLANK, styled
from rewardlab.tui.panes.pane import Pane, Shown
from rewardlab.tui.theme import CURRENT, FAINT


class Table(Pane[Shown], can_focus=True):
    BINDINGS: ClassVar = [
        Binding("down,j", "move(1)", show=False, id="table.down"),
        Binding("up,k", "move(-1)", show=False, id="table.up"),
        Binding("pagedown", "page(1)", show=False, id="table.page_down"),
        Binding("pageup", "page(-1)", show=False, id="table.page_up"),
        Binding("home,g", "jump(-1)", show=False, id="table.first"),
        Binding("end,G", "jump(1)", show=False, id="table.last"),
    ]
    cursor = 0
    _top = 0

    class Moved(Message):
        pass

    class Opened(Message):
        pass

    @property
    def count(self) -> int:
        raise NotImplementedError

    def action_move(self, by: int) -> None:
        self.cursor = max(0, min(self.cursor + by, self.count - 1))
        self.redraw()
        self.post_message(self.Moved())

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.size.height - 2))

    def action_jump(self, by: int) -> None:
        self.action_move(by * self.count)

    def on_click(self, event: Click) -> None:
        at = event.get_content_offset(self)
        if at and at.y and (row := self._top + at.y - 1) < self.count:
            self.action_move(row - self.cursor)
            if event.chain > 1:
                self.post_message(self.Opened())

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def in_sight(
        self, head: Content, row_at: Callable[[int], Content], width: int, height: int
    ) -> list[Content]:
        """The cursor takes the first column, and the scrollbar the last."""
        room, count = max(1, height - 1), self.count
        if not self._top <= self.cursor < self._top + room:
            # By half pages: scrolling by lines would resend the whole table for each one.
            self._top = self.cursor - room // 2
        self._top = max(0, min(self._top, count - room))
        rows = [head.pad_left(1)]
        thumb = range(self._top * room // count, room)[: max(1, room**2 // count)]
        for y, at in enumerate(range(self._top, count)[:room]):
            here = at == self.cursor
            row = styled("▌" if here else " ", f"bold {CURRENT}") + row_at(at)
            row = row.truncate(width - 1, pad=True)
            bar = styled("▐" if y in thumb and count > room else "", FAINT)
            rows.append((row.stylize_before("on $primary 16%") if here else row) + bar)
        return rows


def columns(
    cells: Mapping[str, Content], widths: Mapping[str, int], right: Collection[str] = ()
) -> Content:
    def fitted(name: str, width: int) -> Content:
        cell = cells.get(name, BLANK)
        if name in right:
            cell = cell.pad_left(max(0, width - cell.cell_length))
        return cell.truncate(width, ellipsis=True, pad=True)

    return Content(" ").join(fitted(name, width) for name, width in widths.items())
