"""Edits a revision where its code is shown."""

from pygments.token import Token
from rich.style import Style as RichStyle
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.style import Style
from textual.widgets import Static
from textual.widgets.text_area import TextAreaTheme

from rewardlab.engine.outcomes import Failure
from rewardlab.engine.text import plain
from rewardlab.tui.drawing.source import SYNTAX
from rewardlab.tui.drawing.text import styled
from rewardlab.tui.text_box import TextBox
from rewardlab.tui.theme import BAD, MUTED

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


class Editor(Vertical):
    def __init__(self, revision: int, source: str) -> None:
        super().__init__()
        self.border_title = f"Editing r{revision}"
        self.area = TextBox(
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

    def validating(self) -> None:
        self._say("Validating…", MUTED, locked=True)

    def rejected(self, failure: Failure) -> None:
        self._say(f"✗ {failure}", BAD, locked=False)
        if failure.line:
            row = min(max(failure.line, 1), self.area.document.line_count) - 1
            line = self.area.document.get_line(row)
            self.area.move_cursor((row, len(line) - len(line.lstrip())))
            self.call_after_refresh(self.area.scroll_cursor_visible, center=True)

    def orphaned(self) -> None:
        self._say("✗ The review has closed. Your text can go to the next one.", BAD, locked=False)

    def _say(self, text: str, style: str, *, locked: bool) -> None:
        self._verdict.update(styled(text, style))
        self._verdict.display = True
        self.area.read_only = locked

    def _match_theme(self) -> None:
        base = Style(background=self.background_colors[1])
        styles = {
            capture: RichStyle(color=(base + Style.parse(SYNTAX[token])).rich_style.color)
            for token, captures in _CAPTURES.items()
            for capture in captures.split()
        }
        self.area.register_theme(TextAreaTheme("rewardlab", syntax_styles=styles))
        self.area.theme = "rewardlab"
