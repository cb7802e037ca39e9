"""The frozen settings of a session. Flags and the Python API both resolve to these."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.pool.modules import Pool
from rewardlab.engine.tasks.spec import TaskSpec

PresetName = Literal["fast", "paper"]
Feedback = Literal["evidence", "full", "static", "metrics"]
Checker = Literal["repair", "show", "off"]
"""What findings may do: reach the designer and hold back a probe; only be shown; not be sought."""
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Share = Annotated[float, Field(ge=0, le=1)]

IDLE_MINUTES = 30.0
PARALLEL_CALLS = 8
MOST_CANDIDATES = 1000
SHARES_OF_THE_STEP_CAP = 3
"""The control, a probe and the full training must all fit, so no probe gets more than one."""


class Budget(Frozen):
    """How long a training run may last."""

    amount: PositiveInt
    unit: Literal["steps", "episodes"]
    stop_at_success: float | None = None
    """End early at this success rate. None spends the budget in full."""
    most_steps: PositiveInt | None = None
    """What a session's cap allows it: a whole number of updates."""

    def share_spent(self, steps: int, episodes: int) -> float:
        share = (steps if self.unit == "steps" else episodes) / self.amount
        return min(1.0, max(share, steps / self.most_steps if self.most_steps else 0))


class Learner(Frozen):
    """PPO's settings."""

    network: Literal["embedding", "dense", "towers"]
    """The first two read MiniGrid's image. `towers` takes any features, and normalises them."""
    hidden: Annotated[int, Field(gt=0, le=2048)]
    activation: Literal["relu", "tanh"] = "relu"
    environments: Annotated[int, Field(gt=0, le=1024)]
    rollout: Annotated[int, Field(gt=0, le=65536)]
    minibatch: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat
    anneal: bool = False
    """Lower the learning rate to 0 in step with the budget."""
    gamma: Share
    horizon_growth: Annotated[float, Field(ge=1)] = 1.0
    """The horizon, 1 / (1 - gamma), grows by this factor over the budget."""
    gae_lambda: Share
    entropy: NonNegativeFloat
    clip: PositiveFloat = 0.2
    value_weight: NonNegativeFloat = 0.5
    max_grad_norm: PositiveFloat = 0.5
    scale_rewards: bool = False
    log_std: float = 0.0
    """The first spread of continuous actions, whose bounds count as −1 and 1."""
    squash: bool = False
    """Pass continuous actions through tanh, instead of clipping them."""
    rnd: NonNegativeFloat = 0.0
    """The coefficient of a bonus for novelty, by random network distillation."""

    @property
    def steps_per_update(self) -> int:
        return self.environments * self.rollout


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
    declining: float = 0.1
    """The second half's fall from the first, as a share of the first's size."""
    stagnated: float = 0.05
    shaping_only: bool = False
    """Compare the return cut-offs with what shaping added, instead of the whole shaped return."""
    off: tuple[str, ...] = ()
    """The triggers that are left out, by name."""
    misfire: bool = False
    """Take a task with no success signal for one that never succeeds: the mistake of §9.4."""


class Mlref(Frozen):
    """MLREF's Table 4, and the ablations of its Table 3."""

    margin: NonNegativeFloat = 0.1
    """t: how far below the best a variant may fall and still be merged, as a share of the best."""
    smoothing_window: PositiveInt = 30
    difference_window: PositiveInt = 30
    most_lag: NonNegativeInt = 10
    raw_share: Share = 0.5
    update_rate: Share = 0.7
    temperature: PositiveFloat = 0.25
    model_share: Share = 0.5
    exploration: NonNegativeFloat = 0.2
    most_selected: PositiveInt = 5
    task_reward: Literal["add", "replace"] = "add"
    """Whether the modules pay on top of the task's reward or, as published, in its place."""
    pool: bool = True
    reflection: bool = True
    weight_optimisation: bool = True

    @property
    def replaces(self) -> bool:
        return self.task_reward == "replace"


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
    """Those that follow the first."""
    candidates: Annotated[int, Field(gt=0, le=MOST_CANDIDATES)] = 1
    """In each round but the first."""
    first_candidates: Annotated[int, Field(gt=0, le=MOST_CANDIDATES)] = 1
    stop_when_solved: bool = True
    control: bool = True
    """Probe the task's own reward too, for comparison."""
    evaluation_episodes: Annotated[int, Field(gt=0, le=100_000)] = 200
    retries: NonNegativeInt = 3
    repairs: NonNegativeInt = 3
    temperature: float | None = None
    mlref: Mlref = Mlref()


class Caps(Frozen):
    """The most that a session may spend."""

    calls: PositiveInt | None = None
    tokens: PositiveInt | None = None
    steps: PositiveInt | None = None
    probes: PositiveInt | None = None
    """The strategy's own: not the control, and not what a person asks for."""


class SessionSpec(Frozen):
    task: TaskSpec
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
    pool: Pool = ()
    """Saved modules, to start from."""
    caps: Caps = Caps()
    workers: PositiveInt | None = None
    """How many runs may train at once. None is one for each core."""
    parallel_calls: PositiveInt = PARALLEL_CALLS
    prompts: str | None = None
    """A folder of templates that replace those of the same name."""
    idle_minutes: PositiveFloat = IDLE_MINUTES
    """How long a runner waits at a review with no viewer."""
