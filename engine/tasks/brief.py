"""A task as designers and people see it."""

from pydantic import Field

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.tasks.spec import Family


class TaskBrief(Frozen):
    id: str
    name: str
    family: Family
    goal: str
    observation: str
    """What `obs` holds."""
    actions: str
    task_reward: str
    """What the task's own `reward` pays."""
    info: dict[str, str]
    """Each `info` field, with its type and meaning."""
    events: tuple[str, ...]
    """The values that `event_text` can take here, with `{colour}` standing for a colour."""
    milestones: tuple[str, ...] = ()
    """The funnel's stages before success, in order."""
    max_steps: int
    has_success: bool
    reward_scale: float
    """The size of an episode's return from the task's own reward. Always positive."""
    context: str = ""
    """The environment's source, or the user's text in its place."""
    source: str = ""
    """A built-in task's code. Only the strategies whose papers read it send it."""
    ranges: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """How far each number in `info` and `obs` moved under random actions. Empty for grids."""
