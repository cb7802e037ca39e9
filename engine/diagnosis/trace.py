"""An episode, step by step, with all that a viewer shows. Reading one runs no code."""

from pydantic import Field

from rewardlab.engine.diagnosis.report import Action, Script
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Failure


class Grid(Frozen):
    width: int
    height: int
    cells: tuple[int, ...]
    """Column by column, packed as `engine/tasks/minigrid/cells.py` says."""


class Scene(Frozen):
    grid: int
    """An index into the trace's grids."""
    x: int
    y: int
    direction: int
    carried: int
    """A packed cell, or 0."""


class TraceStep(Frozen):
    action: Action
    scene: Scene | None = None
    """After the action. None where the task has no grid."""
    signals: dict[str, float] = Field(default_factory=dict)
    """Where it has none: the numbers in `info` and `obs`, as `tasks/signals.py` names them."""
    reward: float
    """The task's own."""
    shaped: float | None
    """None where the reward failed."""
    info: dict[str, str]
    """Each value's `repr`."""
    state: dict[str, str]
    """As the reward returned it: each key's and value's `repr`, shortened."""
    lines: tuple[int, ...]
    """The lines that ran."""
    pay: dict[int, float]
    """What each line added to the task's own reward."""


class Trace(Frozen):
    script: Script
    actions: tuple[str, ...]
    """The name of each action. Empty unless actions are `Discrete`."""
    grids: tuple[Grid, ...] = ()
    start: Scene | None = None
    steps: tuple[TraceStep, ...]
    ending: str
    """`solved`, `died` or `ended` (where the task has no success signal), `timed out`, `failed`,
    or "" where the script stops short of an end."""
    failure: Failure | None = None
