"""A task as designers and people see it."""

from rewardlab.engine.frozen import Frozen


class TaskBrief(Frozen):
    id: str
    name: str
    family: str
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
    """About what a good episode earns from the task's own reward."""
