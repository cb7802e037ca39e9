"""What designing and training produce."""

from typing import Literal

from pydantic import Field

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.pool.modules import Pool


class Failure(Frozen):
    """Why a reward can't be used."""

    kind: Literal["reply", "invalid", "crash", "timeout", "memory", "denied"]
    """`reply`: it was cut off, refused, empty or held no code. `denied`: the sandbox refused."""
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}" if self.line else self.message


class Revision(Frozen):
    id: int
    parents: tuple[int, ...] = ()
    source: str
    author: Literal["designer", "person"]
    failure: Failure | None = None
    """Set where validation failed. A later failure is on the training run that met it."""
    printed: str = ""
    """What the reward printed during validation."""
    remarks: str = ""
    """How the designer's reply began."""
    approach: str = ""
    """What the strategy was trying, such as "crossover" or "delete key"."""
    modules: Pool = ()
    """The pool that it was assembled from. Those with a weight are in it."""

    def has_any_off(self, pool: Pool) -> bool:
        """It pays for a module that a person has since switched off."""
        off = {module.name for module in pool if module.off}
        return any(module.weight and module.name in off for module in self.modules)


class Point(Frozen):
    """A moment of a training run. Rates and means cover its recent episodes."""

    steps: int
    episodes: int
    successes: int
    """Successful episodes since the start."""
    return_sum: float = 0.0
    """The task's own return, added up over all episodes that have ended."""
    seconds: float
    success_rate: float | None
    """None on a task with no success signal."""
    task_return: float
    shaped_return: float
    funnel: dict[str, float]
    """The share of episodes that reached each milestone, in the task's order."""
    detours: dict[str, float] = Field(default_factory=dict)
    """The same for events that the usual solution does without."""
    components: dict[str, float] = Field(default_factory=dict)
    """What each of the reward's named components paid per episode."""
    entropy: float
    approx_kl: float
    explained_variance: float

    @property
    def fitness(self) -> float:
        """What the task is judged by."""
        return self.task_return if self.success_rate is None else self.success_rate


class Trigger(Frozen):
    name: str
    state: Literal["fired", "clear", "not applicable"]
    detail: str
    """Each value beside its threshold, or why the trigger doesn't apply."""
    meaning: str
    """What it says about the reward when it fires."""


class Evaluation(Frozen):
    """A policy's score on the stock environment, on seeds that training never saw."""

    episodes: int
    success_rate: float | None
    """An episode succeeds if `is_success` holds at its last step."""
    any_step_success_rate: float | None = None
    """The looser reading: it held at some step."""
    mean_return: float


class Training(Frozen):
    """The outcome of one training run."""

    ended: Literal["budget", "solved", "stopped", "failed"]
    last: Point | None
    """None only where the run failed before its first update."""
    train_success_rate: float | None = None
    """Over the last 100 training episodes."""
    triggers: tuple[Trigger, ...] = ()
    evaluation: Evaluation | None = None
    """Probes aren't evaluated."""
    policy: str | None = None
    """The saved policy's file name, in the folder of the session or run."""
    failure: Failure | None = None
    printed: str = ""
    edition: str = ""
    """A digest of the code of the user's environment, as this run found it."""
