"""Plays a recorded session on the main screen."""

from typing import ClassVar

from textual.binding import Binding
from textual.content import Content

from rewardlab.sessions.store import Session
from rewardlab.tui.drawing.text import bar, styled
from rewardlab.tui.feeds import Recording
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.screens.session import LOOKING, SessionScreen
from rewardlab.tui.theme import CURRENT, MUTED
from rewardlab.tui.view import View


class Position(Pane[View]):
    def __init__(self, view: View, recording: Recording) -> None:
        super().__init__(view)
        self._recording = recording

    def draw(self, width: int, height: int) -> list[Content]:
        tape = self._recording
        doing = "playing" if tape.playing else "ended" if tape.at_end else "paused"
        left = styled(f"Replay {doing:7} {tape.speed:>4g}× ", f"bold {CURRENT}")
        number = str(tape.event_number).rjust(len(str(tape.event_count)))
        clock = f"{_minutes(tape.clock)} / {_minutes(tape.duration)}"
        right = styled(f" {clock} · event {number} of {tape.event_count}", MUTED)
        share = tape.clock / tape.duration if tape.duration else 1.0
        return [left + bar(share, max(0, width - left.cell_length - right.cell_length)) + right]


# With priority, or the pane in focus would take the arrows, Home and End to scroll. Space
# has it too, as keys that a slow link delivers together would otherwise act out of order.
PLAYING = [
    Binding("space", "play", "play/pause", priority=True, tooltip="Play or pause"),
    Binding(
        "left", "step(False)", "step", key_display="← →", priority=True, tooltip="Go one event back"
    ),
    Binding("right", "step(True)", show=False, priority=True, tooltip="Go one event on"),
    Binding("minus", "speed(False)", "speed", key_display="- +", tooltip="Play slower"),
    Binding("plus,equals_sign", "speed(True)", show=False, tooltip="Play faster"),
    Binding("home", "jump(False)", show=False, priority=True, tooltip="Go to the start"),
    Binding("end", "jump(True)", show=False, priority=True, tooltip="Go to the end"),
]


class ReplayScreen(SessionScreen):
    BINDINGS: ClassVar = [*PLAYING, *LOOKING]

    def __init__(self, session: Session, speed: float = 1.0) -> None:
        self.recording = Recording(session, speed)
        super().__init__(session, self.recording)

    def new_bars(self) -> list[Pane[View]]:
        return [Position(self.view, self.recording)]

    def poll(self) -> None:
        # The clock moves on through a wait, when no record arrives to ask for a frame.
        self._stale = self._stale or self.recording.playing
        super().poll()

    def on_screen_suspend(self) -> None:
        # What covers it is about this moment, and the recording mustn't run on unseen.
        self.recording.playing &= self.board is not None
        self.redraw()

    def action_play(self) -> None:
        self.recording.toggle()
        self.redraw()

    def action_step(self, forward: bool) -> None:
        self.recording.step(forward=forward)
        self.redraw()

    def action_jump(self, to_end: bool) -> None:
        self.recording.jump(to_end=to_end)
        self.redraw()

    def action_speed(self, faster: bool) -> None:
        self.recording.change_speed(faster=faster)
        self.redraw()


def _minutes(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
