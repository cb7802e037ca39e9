"""Steps through stored episodes."""

from dataclasses import replace
from typing import ClassVar

from textual import work
from textual.content import Content
from textual.timer import Timer

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.errors import UsageError
from rewardlab.sessions.trust import what_would_run
from rewardlab.tui.drawing.findings import severity_mark
from rewardlab.tui.drawing.text import BLANK, dotted, spread, styled, tab_strip
from rewardlab.tui.episodes import Episode, Library
from rewardlab.tui.inspection import Inspection
from rewardlab.tui.moment import Moment
from rewardlab.tui.screens.dialogs import Choice
from rewardlab.tui.screens.drive import DriveScreen
from rewardlab.tui.screens.episode import LEAVING, EpisodeScreen, key
from rewardlab.tui.theme import MUTED

SPEEDS = tuple(2**power for power in range(13))
"""Steps a second."""
MOST_FRAMES = 8
"""A second. Faster play skips steps."""
PLAY_SECONDS = 32
"""The most that an episode with no grid takes to play, until the user sets a speed."""
LEAPS = 20
"""To cross an episode."""


class WatchScreen(EpisodeScreen):
    BINDINGS: ClassVar = [
        key("left", "step(-1)", "step", "One step back or on", "← →"),
        key("right", "step(1)"),
        key(
            "pageup,shift+left",
            "leap(-1)",
            tooltip="A twentieth of the episode back or on",
            shown_as="pgup pgdn",
        ),
        key("pagedown,shift+right", "leap(1)"),
        key("space", "play", "play", "Play or pause"),
        key("n", "payout(True)", "payout", "Go to the next or the previous payout", "n N"),
        key("N", "payout(False)"),
        key("home", "jump(False)", tooltip="Go to the start"),
        key("end", "jump(True)", tooltip="Go to the end"),
        key("minus", "speed(-1)", tooltip="Slower or faster", shown_as="- +"),
        key("plus,equals_sign", "speed(1)"),
        key("up", "turn(-1)", "charts", "The previous or the next page of charts", "↑↓"),
        key("down", "turn(1)"),
        key("z", "zoom(1)", "zoom", "Show fewer steps in the charts, or more", "z Z"),
        key("Z", "zoom(-1)"),
        key("[", "switch(-1)", "episode", "Watch another episode", "[ ]"),
        key("]", "switch(1)"),
        key("d", "drive(True)", "drive", "Drive the agent yourself, from this step"),
        key("D", "drive(False)", tooltip="Drive from the start"),
        *LEAVING,
    ]

    def __init__(
        self, library: Library, first: int, inspection: Inspection, *, has_grid: bool
    ) -> None:
        super().__init__(Moment(library.episodes[first].revision), has_grid=has_grid)
        self._library, self._index, self._inspection = library, first, inspection
        self._chosen_speed: int | None = None
        self._player: Timer | None = None

    @property
    def _episode(self) -> Episode:
        return self._library.episodes[self._index]

    @property
    def _length(self) -> int:
        return self.moment.tape.length if self.moment.tape else 0

    @property
    def _speed(self) -> int:
        fitting = (s for s in SPEEDS[2:] if self.has_grid or s * PLAY_SECONDS >= self._length)
        return self._chosen_speed or next(fitting, SPEEDS[-1])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        tape = self.moment.tape
        offered = {
            "drive": self.has_grid,
            "payout": bool(tape.payouts) if tape else True,
            "switch": len(self._library.episodes) > 1,
            "turn": self.signals.has_pages,
            "zoom": not self.has_grid and self.signals.can_zoom,
        }
        return offered.get(action, True)

    def banner(self, width: int) -> list[Content]:
        tabs = [
            (severity_mark(episode.entry.finding) if episode.entry else BLANK)
            + styled(episode.name, "bold" if index == self._index else MUTED)
            for index, episode in enumerate(self._library.episodes)
        ]
        episode = self._episode
        origin = "by the trained policy" if episode.trained else "played by the checker"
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
        if self._inspection.allowed and self.has_grid:
            self.call_after_refresh(self._inspection.warm_up)

    def action_switch(self, by: int) -> None:
        self._index = (self._index + by) % len(self._library.episodes)
        self._pause()
        self.show(Moment(self._episode.revision, notice="Loading…"))
        self._load(self._episode)

    @work(exclusive=True)
    async def _load(self, episode: Episode) -> None:
        try:
            tape = await self._library.tape(episode)
            # With no grid, there is nothing to see before the first step.
            self.show(
                Moment(episode.revision, tape, 0 if tape.trace.start else min(tape.length, 1))
            )
        except UsageError as error:
            self.show(Moment(episode.revision, notice=f"✗ Can't show this episode. {error}"))

    def action_step(self, by: int) -> None:
        self._pause_at(self.moment.at + by)

    def action_leap(self, by: int) -> None:
        self.action_step(by * max(1, self._length // LEAPS))

    def action_jump(self, to_end: bool) -> None:
        self._pause_at(self._length if to_end else 0)

    def action_turn(self, by: int) -> None:
        self.signals.turn(by)

    def action_zoom(self, by: int) -> None:
        self.signals.zoom(by)

    def action_payout(self, forward: bool) -> None:
        payouts, at = self.moment.tape.payouts if self.moment.tape else {}, self.moment.at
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
        self._chosen_speed = SPEEDS[min(max(SPEEDS.index(self._speed) + by, 0), len(SPEEDS) - 1)]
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
            warnings = what_would_run(self._inspection.task)
            self.app.push_screen(Choice("Run its code?", {"y": "Run it"}, warnings), answered)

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
        if at >= self._length:
            self._pause()
        self.show(replace(self.moment, at=min(max(at, 0), self._length)))
