"""The user drives the agent, and sees what the reward pays."""

from typing import ClassVar

from textual import work
from textual.content import Content

from rewardlab.engine.diagnosis.report import Action, Script
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.tui.drawing.text import dotted, styled
from rewardlab.tui.inspection import Inspection
from rewardlab.tui.moment import Moment, Tape
from rewardlab.tui.screens.episode import LEAVING, EpisodeScreen, key
from rewardlab.tui.theme import CURRENT, MUTED


class DriveScreen(EpisodeScreen):
    BINDINGS: ClassVar = [
        key("up", f"act({c.FORWARD})", "move", "Go forward; turn left or right", "↑←→"),
        key("left", f"act({c.LEFT})"),
        key("right", f"act({c.RIGHT})"),
        key("p", f"act({c.PICK_UP})", "pick up", "Pick up what is ahead"),
        key("d", f"act({c.DROP})", "drop", "Drop what the agent carries"),
        key("t,space", f"act({c.TOGGLE})", "toggle", "Open or close what is ahead (also Space)"),
        key("full_stop", f"act({c.DONE})", tooltip="Do nothing for a step"),
        key("u,backspace", "undo", "undo", "Take back a step"),
        key("home", "restart(0)", tooltip="Start this level again"),
        key("l", "restart(1)", "level", "Start the next or the previous level", "l L"),
        key("L", "restart(-1)"),
        *LEAVING,
    ]

    def __init__(self, start: Moment, script: Script, inspection: Inspection) -> None:
        super().__init__(start, has_grid=True)
        self._inspection = inspection
        self._script = script
        """Every key so far, including those whose steps have not come back yet."""
        self._tracing = self._answered = False
        self._action_count = len(start.tape.trace.actions) if start.tape else c.FORWARD + 1
        """Some tasks only let the agent move."""

    def banner(self, width: int) -> list[Content]:
        tape = self.moment.tape
        hint = "Each key is one action, and the reward is run on it."
        if tape and tape.trace.ending and self.moment.at_end:
            hint = "The episode is over. u takes back a step; Home starts again."
        title = dotted(
            styled("You drive", f"bold {CURRENT}"), f"paid by r{self.moment.revision.id}"
        )
        return [title, styled(hint, MUTED)]

    def doing(self) -> str:
        return "Driving" if self._answered else "Starting"

    def on_mount(self) -> None:
        self._follow(self._script.level, self._script.actions)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "act" or parameters[0] in range(self._action_count)

    def action_act(self, action: int) -> None:
        self._follow(self._script.level, (*self._script.actions, action))

    def action_undo(self) -> None:
        self._follow(self._script.level, self._script.actions[:-1])

    def action_restart(self, levels_on: int) -> None:
        self._follow(max(0, self._script.level + levels_on), ())

    def _follow(self, level: int, actions: tuple[Action, ...]) -> None:
        self._script = Script(level=level, actions=actions)
        self._drop_keys_past_the_end()
        if not self._tracing:
            self._tracing = True
            self._catch_up()

    @work
    async def _catch_up(self) -> None:
        """One request at a time, each with all the keys so far: none is lost, and none queues."""
        revision, traced = self.moment.revision, None
        self.show(self.moment)
        try:
            while traced != self._script:
                traced = self._script
                tape = Tape(await self._inspection.trace(revision.source, traced), revision.source)
                self.moment, self._answered = Moment(revision, tape, tape.length), True
                self._action_count = len(tape.trace.actions)
                self._drop_keys_past_the_end()
                self.show(self.moment)
        except RewardlabError as error:
            self._answered = True
            self.show(Moment(revision, notice=f"✗ Can't run the reward. {error}"))
        finally:
            self._tracing = False

    def _drop_keys_past_the_end(self) -> None:
        """Or undo would have to take back steps that never happened."""
        trace = self.moment.tape.trace if self.moment.tape else None
        if trace and trace.ending and trace.script.level == self._script.level:
            taken = tuple(step.action for step in trace.steps)
            if self._script.actions[: len(taken)] == taken:
                self._script = Script(level=self._script.level, actions=taken)
