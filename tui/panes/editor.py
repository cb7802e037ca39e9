"""Edits a revision where its code is shown, and has the text checked as it changes."""

import asyncio
from itertools import takewhile
from typing import ClassVar

from pygments.token import Token
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static
from textual.widgets.text_area import TextAreaTheme

from rewardlab.engine.diagnosis.report import Finding, Report
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.text import plain
from rewardlab.tui.drawing.findings import marks, place
from rewardlab.tui.drawing.source import SYNTAX, Mark
from rewardlab.tui.drawing.text import BLANK, styled
from rewardlab.tui.findings import Draft
from rewardlab.tui.inspection import Inspection
from rewardlab.tui.text_box import TextBox
from rewardlab.tui.theme import BAD, MUTED

DEBOUNCE_SECONDS = 0.05

# TextArea highlights with tree-sitter. Its captures take the colours of these Pygments tokens.
_CAPTURES = {
    Token.Comment: "comment",
    Token.Keyword: "keyword keyword.function keyword.return keyword.operator conditional repeat "
    "exception include",
    Token.Name.Builtin: "function.builtin type.builtin",
    Token.Name.Function: "function",
    Token.Number: "number float boolean constant.builtin",
    Token.String: "string",
}


class MarkedBox(TextBox):
    """Shows marks after the line numbers, and indents as Python wants."""

    BINDINGS: ClassVar = [Binding("enter", "new_line", show=False)]
    _marks: dict[int, Mark] | None = None

    def action_new_line(self) -> None:
        start, end = sorted(self.selection)
        before = self.document[start[0]][: start[1]]
        indent = before[: len(before) - len(before.lstrip())]
        if before.rstrip().endswith(":"):
            indent += " " * self.indent_width
        self.replace("\n" + indent, start, end, maintain_selection_offset=False)

    def mark(self, marked: dict[int, Mark]) -> None:
        if marked != self._marks:
            self._marks = marked
            self.refresh()

    def render_line(self, y: int) -> Strip:
        strip, y = super().render_line(y), y + self.scroll_offset.y
        if not self._marks or y >= self.wrapped_document.height:
            return strip
        row, column = self.wrapped_document.offset_to_location(Offset(0, y))
        if column or not (mark := self._marks.get(row + 1)):
            return strip
        at = self.gutter_width - 1
        glyph = Strip([Segment(mark.glyph, self.visual_style.rich_style + _ink(self, mark.style))])
        return Strip.join([strip.crop(0, at), glyph, strip.crop(at + 1)])


class Editor(Vertical):
    class Checked(Message):
        pass

    def __init__(
        self, subject: str, source: str, inspection: Inspection | None, report: Report | None
    ) -> None:
        """`report` is of `source`, if there is one. With no `inspection`, nothing is checked."""
        super().__init__()
        self.draft = Draft(report)
        self._inspection = inspection
        self.border_title = styled(f"Editing {subject}")
        self.area = MarkedBox(
            plain(source), language="python", tab_behavior="indent", show_line_numbers=True
        )
        self._verdict = Static()
        self._verdict.display = False

    def compose(self) -> ComposeResult:
        yield self.area
        yield self._verdict

    def on_mount(self) -> None:
        self._match_theme()
        self.app.theme_changed_signal.subscribe(self, lambda _: self._match_theme())
        self.area.focus()
        if self.draft.report:
            self._take(self.draft.report)
        else:
            self._check(self.area.text)

    def on_text_area_changed(self) -> None:
        self._check(self.area.text)

    def go_to(self, line_number: int) -> None:
        row = min(max(line_number, 1), self.area.document.line_count) - 1
        line = self.area.document.get_line(row)
        self.area.move_cursor((row, len(line) - len(line.lstrip())))
        self.call_after_refresh(self.area.scroll_cursor_visible, center=True)

    def go_to_last_change(self, original: str) -> None:
        text = self.area.text
        backwards = zip(reversed(text), reversed(original), strict=False)
        same_ending = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], backwards))
        lines = text[: len(text) - same_ending].split("\n")
        self.area.move_cursor((len(lines) - 1, len(lines[-1])))
        self.call_after_refresh(self.area.scroll_cursor_visible, center=True)

    def validating(self) -> None:
        self._say("Validating…", MUTED, locked=True)

    def rejected(self, failure: Failure) -> None:
        self._say(f"✗ {failure}", BAD, locked=False)
        if failure.line:
            self.go_to(failure.line)

    def held_up(self, why: str) -> None:
        self._say(f"✗ {why}", BAD, locked=False)

    def reopened(self, revision: int) -> None:
        """A review is open again, perhaps another's."""
        self.border_title = f"Editing r{revision}"
        self._verdict.display = self.area.read_only = False

    # Exclusive: each change cancels the check before it, which kills that check's worker.
    @work(exclusive=True)
    async def _check(self, text: str) -> None:
        if not self._inspection:
            return
        await asyncio.sleep(DEBOUNCE_SECONDS)
        try:
            report = await self._inspection.check(text)
        except RewardlabError as error:
            self._hold(f"Can't check: {error}", ())
        else:
            self._take(report)

    def _take(self, report: Report) -> None:
        if broken := _breakage(report):
            self._hold(f"{place(broken)}: {broken.message}".removeprefix(": "), broken.lines)
            return
        self.draft, self.border_subtitle = Draft(report), BLANK
        self.area.mark(marks(self.draft.findings, None))
        self.post_message(self.Checked())

    def _hold(self, why: str, lines: tuple[int, ...]) -> None:
        """Keep the last findings, and say why in the border, where it moves nothing."""
        self.draft = Draft(self.draft.report, outdated=True)
        self.border_subtitle = styled(f"✗ {why}", BAD)
        self.area.mark(dict.fromkeys(lines[:1], Mark("✗", BAD)))
        self.post_message(self.Checked())

    def _say(self, text: str, style: str, *, locked: bool) -> None:
        self._verdict.update(styled(text, style))
        self._verdict.display = True
        self.area.read_only = locked

    def _match_theme(self) -> None:
        styles = {
            capture: _ink(self, SYNTAX[token])
            for token, captures in _CAPTURES.items()
            for capture in captures.split()
        }
        self.area.register_theme(TextAreaTheme("rewardlab", syntax_styles=styles))
        self.area.theme = "rewardlab"


def _ink(widget: Widget, style: str) -> RichStyle:
    """A style's colour as TextArea takes it: with no theme variable, and no transparency."""
    base = Style(background=widget.background_colors[1])
    return RichStyle(color=(base + Style.parse(style)).rich_style.color)


def _breakage(report: Report) -> Finding | None:
    """The finding that says that the text doesn't run at all, as is usual in mid-word."""
    kinds = ("invalid",) if report.coverage.conclusive else ("invalid", "crash")
    return next((finding for finding in report.faults if finding.kind in kinds), None)
