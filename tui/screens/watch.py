"""Steps through stored episodes."""

from dataclasses import replace
from typing import ClassVar

from textual import work
from textual.content import Content
from textual.timer import Timer

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.errors import UsageError
from rewardlab.tui.drawing.findings import severity_mark
from rewardlab.tui.drawing.text import BLANK, dotted, spread, styled, tab_strip
from rewardlab.tui.episodes import Episode, Library
from rewardlab.tui.inspection import Inspection
from rewardlab.tui.moment import Moment, Tape
from rewardlab.tui.screens.dialogs import Choice
from rewardlab.tui.screens.drive import DriveScreen
from rewardlab.tui.screens.episode import LEAVING, EpisodeScreen, key
from rewardlab.tui.theme import MUTED

SPEEDS = (1, 2, 4, 8, 16, 32, 64)
"""Steps a second."""
MOST_FRAMES = 8
"""A second. Faster play skips steps."""
RUNS_CODE = (
    "Driving runs this session's reward on your machine, in a sandbox. Watching runs nothing."
)


class WatchScreen(EpisodeScreen):
    BINDINGS: ClassVar = [
        key("left", "step(-1)", "step", "One step back or on", "← →"),
        key("right", "step(1)"),
        key("space", "play", "play", "Play or pause"),
        key("n", "payout(True)", "payout", "Go to the next or the previous payout", "n N"),
        key("N", "payout(False)"),
        key("home", "jump(False)", tooltip="Go to the start"),
        key("end", "jump(True)", tooltip="Go to the end"),
        key("minus", "speed(-1)", tooltip="Slower or faster", shown_as="- +"),
        key("plus,equals_sign", "speed(1)"),
        key("[", "switch(-1)", "episode", "Watch another episode", "[ ]"),
        key("]", "switch(1)"),
        key("d", "drive(True)", "drive", "Drive the agent yourself, from this step"),
        key("D", "drive(False)", tooltip="Drive from the start"),
        *LEAVING,
    ]

    def __init__(self, library: Library, first: int, inspection: Inspection) -> None:
        super().__init__(Moment(library.episodes[first].revision))
        self._library, self._index, self._inspection = library, first, inspection
        self._speed = 4
        self._player: Timer | None = None

    @property
    def _episode(self) -> Episode:
        return self._library.episodes[self._index]

    def banner(self, width: int) -> list[Content]:
        tabs = [
            (severity_mark(episode.entry.finding) if episode.entry else BLANK)
            + styled(episode.name, "bold" if index == self._index else MUTED)
            for index, episode in enumerate(self._library.episodes)
        ]
        episode = self._episode
        origin = "by the trained policy" if episode.trained else "found by search"
        story = styled(f" {episode.witness}")
        room = story.cell_length + len(origin) < width
        return [
            tab_strip(tabs, self._index, width),
            spread(story, dotted(origin if room else ""), width),
        ]

    def doing(self) -> str:
        return f"{'Playing' if self._player else 'Paused':7} {self._speed:2}/s"

    def on_mount(self) -> None:
        self.action_switch(0)
        if self._inspection.allowed:
            self.call_after_refresh(self._inspection.warm_up)

    def action_switch(self, by: int) -> None:
        self._index = (self._index + by) % len(self._library.episodes)
        self._pause()
        self.show(Moment(self._episode.revision, notice="Loading…"))
        self._load(self._episode)

    @work(exclusive=True)
    async def _load(self, episode: Episode) -> None:
        try:
            self.show(Moment(episode.revision, Tape(await self._library.trace(episode))))
        except UsageError as error:
            self.show(Moment(episode.revision, notice=f"✗ Can't show this episode. {error}"))

    def action_step(self, by: int) -> None:
        self._pause_at(self.moment.at + by)

    def action_jump(self, to_end: bool) -> None:
        self._pause_at(self.moment.tape.length if to_end and self.moment.tape else 0)

    def action_payout(self, forward: bool) -> None:
        payouts, at = self.moment.tape.payouts if self.moment.tape else [], self.moment.at
        if forward:
            self._pause_at(min((step for step in payouts if step > at), default=at))
        else:
            self._pause_at(max((step for step in payouts if step < at), default=at))

    def action_play(self) -> None:
        if self._player or not self.moment.tape:
            self._pause_at(self.moment.at)
        else:
            self._play_from(0 if self.moment.at_end else self.moment.at)

    def action_speed(self, by: int) -> None:
        self._speed = SPEEDS[min(max(SPEEDS.index(self._speed) + by, 0), len(SPEEDS) - 1)]
        (self._play_from if self._player else self._pause_at)(self.moment.at)

    def action_drive(self, from_here: bool) -> None:
        self._pause_at(self.moment.at)
        tape, at = self.moment.tape, self.moment.at if from_here else 0
        actions = tuple(step.action for step in tape.trace.steps[:at]) if tape else ()
        script = Script(level=self._episode.witness.script.level, actions=actions)

        def answered(answer: str | None) -> None:
            if answer:
                self._inspection.allowed = True
                start = replace(self.moment, at=at, notice="Starting…")
                self.app.push_screen(DriveScreen(start, script, self._inspection))

        if self._inspection.allowed:
            answered("y")
        else:
            self.app.push_screen(Choice("Run its code?", {"y": "Run it"}, RUNS_CODE), answered)

    def _play_from(self, at: int) -> None:
        frames = min(self._speed, MOST_FRAMES)
        self._pause()
        self._player = self.set_interval(
            1 / frames, lambda: self._go_to(self.moment.at + self._speed // frames)
        )
        self._go_to(at)

    def _pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None

    def _pause_at(self, at: int) -> None:
        self._pause()
        self._go_to(at)

    def _go_to(self, at: int) -> None:
        length = self.moment.tape.length if self.moment.tape else 0
        if at >= length:
            self._pause()
        self.show(replace(self.moment, at=min(max(at, 0), length)))
