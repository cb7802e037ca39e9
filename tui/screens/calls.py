"""The exact prompt and reply of each call to the designer."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from rewardlab.sessions.state import Call, SessionState
from rewardlab.tui.copying import offer_to_copy, parts_of
from rewardlab.tui.drawing.text import (
    BLANK,
    counted,
    dotted,
    heading,
    long_tab_strip,
    styled,
    wrapped,
)
from rewardlab.tui.feeds import FRAME_SECONDS
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import BAD, MUTED

NO_PROMPT = "None was sent: the rules designer is a program, not a language model."


@dataclass(frozen=True)
class Place:
    state: SessionState
    index: int

    @property
    def call(self) -> Call:
        return list(self.state.calls.values())[self.index]


class CallTabs(Pane[Place]):
    def draw(self, width: int, height: int) -> list[Content]:
        state = self.view.state
        made = {id(each.call): f" → r{each.revision.id}" for each in state.revisions}
        calls = list(state.calls.values())

        def tab(index: int) -> Content:
            call, style = calls[index], "bold" if index == self.view.index else MUTED
            about = f": {call.topic}" if call.topic else made.get(id(call), "")
            unusable = styled(" ✗", BAD) if call.problem else BLANK
            return styled(f"call {index + 1}{about}", style) + unusable

        return [long_tab_strip(tab, len(calls), self.view.index, width)]


class PromptText(Pane[Place], can_focus=True):
    def titles(self) -> tuple[Content, Content]:
        prompt, reply = self.view.call.prompt, self.view.call.reply
        tokens = counted(reply.input_tokens, "token") if reply and reply.input_tokens else ""
        most = prompt and prompt.most_tokens and f"reply capped at {prompt.most_tokens:,}"
        return styled("Prompt"), dotted(tokens, most or "")

    def draw(self, width: int, height: int) -> list[Content]:
        if not (prompt := self.view.call.prompt):
            return wrapped(NO_PROMPT, width, MUTED)
        sent = self.view.call.reply.sent if self.view.call.reply else {}
        settings = wrapped(", ".join(f"{k}={v!r}" for k, v in sent.items()), width, MUTED)
        system = [heading("System", width), *_rows(prompt.system, width)]
        rows = [*system, BLANK, heading("User", width), *_rows(prompt.user, width)]
        return [*rows, BLANK, heading("Sent with", width), *settings] if sent else rows


class ReplyText(Pane[Place], can_focus=True):
    def titles(self) -> tuple[Content, Content]:
        if not (reply := self.view.call.reply):
            return styled("Reply"), dotted("not complete")
        tokens = counted(reply.output_tokens, "token") if reply.output_tokens else ""
        ending = styled(reply.ending, BAD) if reply.ending != "complete" else ""
        return styled("Reply"), dotted(ending, tokens)

    def draw(self, width: int, height: int) -> list[Content]:
        text, problem = self.view.call.text, self.view.call.problem
        rows = _rows(text, width) if text else [styled("Nothing has come.", MUTED)]
        if not problem:
            return rows
        return [*wrapped(f"Unusable: {problem}", width, BAD, styled("✗ ", BAD)), BLANK, *rows]


class CallsScreen(Screen[None]):
    BINDINGS: ClassVar = [
        Binding("[,left", "move(-1)", "call", key_display="[ ]", tooltip="Show the previous call"),
        Binding("],right", "move(1)", show=False, tooltip="Show the next call"),
        Binding("tab", "app.focus_next", "pane"),
        Binding("z", "zoom", "zoom", tooltip="Zoom the pane, or show both again"),
        Binding("y", "copy", "copy", tooltip="Copy the prompt or the reply"),
        Binding("escape,q,p", "dismiss", "back", tooltip="Go back"),
        Binding("ctrl+c", "dismiss", show=False),
        Binding("question_mark,f1", "app.help", "help", tooltip="Show help"),
    ]
    HELP = "Both are word for word, but for hidden keys and control characters."

    def __init__(self, state: SessionState, first: Call | None) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (190, "-wide")]
        calls = list(state.calls.values())
        index = next((n for n, call in enumerate(calls) if call is first), len(calls) - 1)
        self._place = Place(state, index)
        self._tabs = CallTabs(self._place)
        self._texts = (PromptText(self._place), ReplyText(self._place))
        self._drawn: object = None

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield Container(*self._texts, id="exchange")
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(FRAME_SECONDS, self._redraw)  # The screen beneath follows the log.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "move" or len(self._place.state.calls) > 1

    def action_move(self, by: int) -> None:
        state = self._place.state
        self._place = Place(state, min(max(self._place.index + by, 0), len(state.calls) - 1))
        self._redraw()
        for pane in self._texts:
            pane.scroll_home(animate=False)

    def action_zoom(self) -> None:
        zoomed = not all(pane.display for pane in self._texts)
        for pane in self._texts:
            pane.display = zoomed or pane is self.focused

    def action_copy(self) -> None:
        offer_to_copy(self.app, parts_of(self._place.call))

    def _redraw(self) -> None:
        place, call = self._place, self._place.call
        problems = [each.problem for each in place.state.calls.values()]
        drawn = (place, problems, len(place.state.revisions), call.text, call.reply)
        if drawn != self._drawn:
            self._drawn = drawn
            for pane in (self._tabs, *self._texts):
                pane.show(place)
            self.refresh_bindings()


@lru_cache(maxsize=8)
def _rows(text: str, width: int) -> list[Content]:
    return wrapped(text.rstrip("\n"), width)
