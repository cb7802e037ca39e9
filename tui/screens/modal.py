"""The base of dialogs: a screen through which the one beneath shows, dimmed."""

from functools import lru_cache
from typing import TypeVar

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip

Answer = TypeVar("Answer")


class Modal(ModalScreen[Answer]):
    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual passes the screen beneath through Rich again, which triples the wait for a dialog.
        stack, tint = self.app.screen_stack, self.styles.background
        if self not in stack[1:] or self.app.no_color or tint.ansi is not None:
            return super().render_lines(crop)
        beneath = stack[stack.index(self) - 1]._compositor.render_strips()
        rows = [*beneath[crop.y : crop.bottom], *[Strip([])] * crop.height][: crop.height]
        return [
            Strip(Segment(text, _tinted(style, tint)) for text, style, _ in row).crop_extend(
                crop.x, crop.right, self.rich_style
            )
            for row in rows
        ]


@lru_cache(maxsize=1024)
def _tinted(style: Style | None, tint: Color) -> Style:
    style = (style or Style()).clear_meta_and_links()
    ink, paper = (
        (Color.from_rich_color(colour) + tint).rich_color if colour else None
        for colour in (style.color, style.bgcolor)
    )
    return style + Style.from_color(ink, paper)
