"""The frozen settings of a session. Flags and the Python API both resolve to these."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from rewardlab.engine.frozen import Frozen

PresetName = Literal["fast", "paper"]
Feedback = Literal["evidence", "full", "static", "metrics"]
Checker = Literal["repair", "show", "off"]
"""What findings may do: reach the designer and hold back a probe; only be shown; not be sought."""
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Budget(Frozen):
    """How long a training run may last."""

    amount: PositiveInt
    unit: Literal["steps", "episodes"]
    stop_at_success: float | None = None
    """End early at this success rate. None spends the budget in full."""

    def share_spent(self, steps: int, episodes: int) -> float:
        return min(1.0, (steps if self.unit == "steps" else episodes) / self.amount)


class Learner(Frozen):
    """PPO's settings."""

    network: Literal["embedding", "dense"]
    hidden: PositiveInt
    environments: PositiveInt
    rollout: PositiveInt
    minibatch: PositiveInt
    epochs: PositiveInt
    learning_rate: float
    gamma: float
    gae_lambda: float
    entropy: float
    clip: float = 0.2
    value_weight: float = 0.5
    max_grad_norm: float = 0.5


class Thresholds(Frozen):
    """The cut-offs of the paper's Table 16."""

    solved: float = 0.95
    hacking_return: float = 0.5
    hacking_success: float = 0.2
    weak_return: float = 0.1
    weak_success: float = 0.1
    plateau_low: float = 0.1
    plateau_high: float = 0.7
    plateau_episodes: int = 1000
    plateau_gain: float = 0.05
    shaping_only: bool = False
    """Compare the return cut-offs with what shaping added, instead of the whole shaped return."""


class Method(Frozen):
    """Everything that a preset decides."""

    learner: Learner
    probe: Budget
    full: Budget
    thresholds: Thresholds
    feedback: Feedback
    winner: Literal["best", "last"]
    checker: Checker
    rounds: NonNegativeInt = 3
    retries: NonNegativeInt = 3
    repairs: NonNegativeInt = 3
    temperature: float | None = None


class SessionSpec(Frozen):
    task: str
    """A Gymnasium id."""
    model: str
    """`anthropic:NAME`, `openai:NAME`, `command:SHELL-COMMAND` or `rules`."""
    base_url: str | None = None
    strategy: str = "diagnostic"
    preset: PresetName
    method: Method
    seed: Seed = 0
    auto: bool = False
    goal: str | None = None
    reward: str | None = None
    """The user's own reward source, to start from."""
