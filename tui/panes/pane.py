"""The base of every pane: rows of text, of which only what changed is repainted."""

from collections.abc import Hashable
from itertools import zip_longest
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from rewardlab.tui.drawing.text import BLANK

Shown = TypeVar("Shown")


class Pane(ScrollView, Generic[Shown], can_focus=False):
    ALLOW_SELECT = False
    BINDINGS: ClassVar = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
    ]

    class Wheeled(Message):
        """Scrolling swallows the mouse's own event."""

    def __init__(self, view: Shown) -> None:
        super().__init__()
        self.view = view
        self.rows: list[Content] = []
        self._titles = (BLANK, BLANK)
        # A new title, focus or scrollbar repaints every row, though few have changed.
        self._strips: LRUCache[Hashable, Strip] = LRUCache(256)

    def draw(self, width: int, height: int) -> list[Content]:
        """Every row, each no wider than `width`. More than `height` of them will scroll."""
        raise NotImplementedError

    def titles(self) -> tuple[Content, Content]:
        """For the top and bottom border. A change repaints the whole pane, so no live figures."""
        return BLANK, BLANK

    def show(self, view: Shown) -> None:
        self.view = view
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Wheeled())

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        width, height = self.scrollable_content_region.size
        if width <= 0 or height <= 0:
            return
        before, self.rows = self.rows, self.draw(width, height)
        self.virtual_size = Size(width, max(height, len(self.rows)))
        top = self.scroll_offset.y
        visible = slice(top, top + height)
        pairs = zip_longest(before[visible], self.rows[visible], fillvalue=BLANK)
        for y, (old, new) in enumerate(pairs):
            if not old.is_same(new) and (columns := _changed(old, new)):
                self.refresh(Region(columns.start, y, len(columns), 1))
        if (titles := self.titles()) != self._titles:
            self.border_title, self.border_subtitle = self._titles = titles

    def reveal(self, first: int, last: int, afresh: bool = False) -> None:
        """Scroll as little as brings these rows into sight. The first wins if they don't fit."""
        height = self.scrollable_content_region.height
        top = min(first, max(0 if afresh else self.scroll_offset.y, last + 1 - height))
        self.call_after_refresh(self.scroll_to, y=top, animate=False)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        width, style = self.size.width, self.visual_style
        # A pane that was just hidden may be painted once more, with no width.
        if not width or y >= len(self.rows) or not self.rows[y]:
            return Strip.blank(width, style.rich_style)
        row = self.rows[y]
        key = (row.plain, tuple(row.spans), width, style, self.app.theme)
        if (strip := self._strips.get(key)) is None:
            strips = Visual.to_strips(self, row.truncate(width), width, 1, style, pad=True)
            strip = self._strips[key] = strips[0].simplify()
        return strip


def _changed(old: Content, new: Content) -> range:
    """From the first column that differs to the last."""
    if any(row.cell_length != len(row) for row in (old, new)):
        return range(max(old.cell_length, new.cell_length))  # Wide or combining characters.
    pairs = zip_longest(_cells(old), _cells(new))
    differing = [x for x, (before, after) in enumerate(pairs) if before != after]
    return range(differing[0], differing[-1] + 1) if differing else range(0)


def _cells(row: Content) -> list[tuple[object, ...]]:
    cells: list[tuple[object, ...]] = [(character,) for character in row.plain]
    for start, end, style in row.spans:
        for x in range(start, min(end, len(cells))):
            cells[x] += (style,)
    return cells
