"""The `info` fields of MiniGrid. The kernel compiles `event_code`, so both derive one event."""

from typing import Any

import numpy as np

from rewardlab.engine.tasks.fields.simulator import Simulator, snapshot
from rewardlab.engine.tasks.minigrid.cells import (
    ARRIVED,
    BOX,
    BURNED,
    CARRYING_TEXT,
    COLOUR_SHIFT,
    DOOR,
    DROPPED,
    EMPTY,
    EVENT_SHIFT,
    EVENT_TEXT,
    GOAL,
    LAVA,
    LOCKED,
    NOTHING,
    OBJECT_BITS,
    OPEN,
    OPENED,
    PICKED_UP,
    SHUT,
    STATE_BITS,
    STATE_SHIFT,
    TOGGLE,
    TYPE_BITS,
    UNBOXED,
    UNLOCKED,
)


def event_code(action: int, ahead: int, after: int, carried: int, carries: int, moved: bool) -> int:
    """From the packed cell ahead and the packed load, each before and after the action."""
    kind, state = ahead & TYPE_BITS, (ahead & STATE_BITS) >> STATE_SHIFT
    event, subject = NOTHING, ahead
    if carries != carried:
        event, subject = (PICKED_UP, carries) if carries else (DROPPED, carried)
    elif moved:
        event = ARRIVED if kind == GOAL else BURNED if kind == LAVA else NOTHING
    elif action == TOGGLE and kind == BOX:
        event = UNBOXED
    elif kind == DOOR and after != ahead:
        event = SHUT if state == OPEN else UNLOCKED if state == LOCKED else OPENED
    return event << EVENT_SHIFT | subject & OBJECT_BITS if event else 0


def grid_info(
    x: int, y: int, direction: int, carried: int, steps: int, limit: int, event: int, solved: bool
) -> dict[str, Any]:
    return {
        "agent_pos": (x, y),
        "agent_dir": direction,
        "carrying": CARRYING_TEXT[carried & OBJECT_BITS],
        "is_success": solved,
        "event_text": EVENT_TEXT[event],
        "step_count": steps,
        "max_steps": limit,
    }


def packed(thing: Any, nothing: int = EMPTY) -> int:
    """One of minigrid's objects as a cell."""
    if thing is None:
        return nothing
    kind, colour, state = thing.encode()
    return int(kind | colour << COLOUR_SHIFT | state << STATE_SHIFT)


class GridSimulator(Simulator):
    event = 0
    """The last step's event code."""

    def _advance(self, action: Any) -> Any:
        core = self._core
        front, stood = tuple(core.front_pos), tuple(core.agent_pos)
        ahead, carried = packed(core.grid.get(*front)), packed(core.carrying, 0)
        result = self.env.step(action)
        after, carries = packed(core.grid.get(*front)), packed(core.carrying, 0)
        moved = tuple(core.agent_pos) != stood
        self.event = event_code(int(action), ahead, after, carried, carries, moved)
        return result

    def _describe(
        self, observation: Any, action: Any, reward: float, terminated: bool, info: dict[str, Any]
    ) -> tuple[Any, dict[str, Any]]:
        core = self._core
        x, y, direction = map(int, (*core.agent_pos, core.agent_dir))
        carried = packed(core.carrying, 0)
        solved = bool(info.get("is_success", terminated and reward > 0))
        fields = grid_info(
            x, y, direction, carried, self._steps, self.max_steps, self.event, solved
        )
        # Signed, so that subtracting two observations doesn't wrap.
        return observation["image"].astype(np.int32), snapshot(info) | fields
