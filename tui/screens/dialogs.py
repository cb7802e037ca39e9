"""Small screens that ask one thing, or explain the keys."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.events import Key
from textual.widgets import Static

from rewardlab.tui.drawing.text import BLANK, dotted, styled
from rewardlab.tui.screens.modal import Modal
from rewardlab.tui.text_box import TextBox
from rewardlab.tui.theme import CURRENT, HEADING, MUTED, WARN

LONG_CHARS = 120
EVERYWHERE = [
    ("tab j k", "Change pane, and scroll"),
    ("^p", "Search the commands, or change the theme"),
    ("^q", "Quit at once. Sessions go on"),
]
RULES_HINT = (
    "rules is a program, not a language model. It understands only: "
    "stronger, weaker, more exploration, less exploration."
)


class Choice(Modal[str | None]):
    """Answers with the key that was pressed, or None for Esc."""

    BINDINGS: ClassVar = [Binding("escape", "dismiss")]

    def __init__(
        self, question: str, options: dict[str, str], warnings: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self._question, self._options, self._warnings = question, options, warnings

    def compose(self) -> ComposeResult:
        keys = _key_rows([*self._options.items(), ("esc", "Go back")])
        long = len(self._warnings) > 1 or any(len(text) > LONG_CHARS for text in self._warnings)
        with Vertical(classes="dialog -long" if long else "dialog") as dialog:
            dialog.border_title = styled(self._question)
            if self._warnings:
                yield VerticalScroll(*(Static(_lines(text, WARN)) for text in self._warnings))
            yield Static(Content("\n").join(keys))

    def on_key(self, event: Key) -> None:
        if event.key in self._options:
            event.stop()
            self.dismiss(event.key)


def ask_about_unsent_edit(app: App[None], close: Callable[[bool], None]) -> None:
    """`close` hears whether to keep the text. Esc goes back to the editor."""
    options = {"k": "Keep it for later: e returns to it", "d": "Discard it"}
    question = Choice("Your edit is not submitted", options)
    app.push_screen(question, lambda key: close(key == "k") if key else None)


class Words(TextBox):
    BINDINGS: ClassVar = [Binding("enter", "submit")]


class RePrompt(Modal[tuple[str, bool]]):
    """Answers with the words, and whether to send them. Esc keeps them for next time."""

    def __init__(self, revision: int, model: str, words: str, typed: Callable[[str], None]) -> None:
        """`typed` hears of each change."""
        super().__init__()
        self._revision, self._model, self._typed = revision, model, typed
        self._area = Words(words, compact=True, highlight_cursor_line=False)
        self._area.placeholder = "What should the designer change?"

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = f"Re-prompt r{self._revision}"
            dialog.border_subtitle = dotted("enter sends", "esc keeps it for later")
            yield self._area
            if self._model == "rules":
                yield Static(styled(RULES_HINT, MUTED))

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)

    def on_text_area_changed(self) -> None:
        self._typed(self._area.text)

    def on_text_box_submitted(self) -> None:
        if words := self._area.text.strip():
            self.dismiss((words, True))

    def on_text_box_cancelled(self) -> None:
        self.dismiss((self._area.text, False))


class Help(Modal[None]):
    """A screen's keys, from the tooltips of its bindings, and its notes."""

    BINDINGS: ClassVar = [
        Binding("escape,q,question_mark,f1", "dismiss"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def __init__(
        self,
        bindings: Iterable[BindingType],
        notes: str,
        at_other_times: Iterable[BindingType] = (),
    ) -> None:
        super().__init__()
        self._listed, self._notes, self._unavailable = bindings, notes, at_other_times

    def compose(self) -> ComposeResult:
        now = [*self._keys(self._listed), *EVERYWHERE]
        later = self._keys(self._unavailable)
        rows = _key_rows(now + later)
        rows, dimmed = rows[: len(now)], [styled(row.plain, MUTED) for row in rows[len(now) :]]
        if self._notes:
            rows += [BLANK, _lines(self._notes, MUTED)]
        if later:
            rows += [BLANK, styled("At other times", HEADING), *dimmed]
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = "Keys"
            dialog.border_subtitle = dotted("j k scroll", "esc closes")
            yield Static(Content("\n").join(rows))

    def action_scroll(self, by: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=by, animate=False)

    def _keys(self, bindings: Iterable[BindingType]) -> list[tuple[str, str]]:
        return [
            (self.app.get_key_display(replace(each, key=each.key.split(",")[0])), each.tooltip)
            for each in bindings
            if isinstance(each, Binding) and each.tooltip
        ]


def _lines(text: str, style: str) -> Content:
    return Content("\n").join(styled(line, style) for line in text.split("\n"))


def _key_rows(keys: list[tuple[str, str]]) -> list[Content]:
    width = max(len(key) for key, _ in keys) + 2
    return [styled(key.ljust(width), f"bold {CURRENT}") + styled(does) for key, does in keys]
