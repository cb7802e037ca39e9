"""What training needs from a task. Only workers load an implementation."""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.catalog import runs_on_kernel
from rewardlab.engine.tasks.fields.simulator import Call, Simulator
from rewardlab.engine.tasks.spaces import Spaces
from rewardlab.engine.tasks.spec import Grants, TaskSpec

Array = NDArray[Any]


class Step(NamedTuple):
    """One step of every environment in a batch."""

    features: Array
    """What the policy sees after the step, one row each."""
    reward: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    success: NDArray[np.bool_]


ScenarioKind = Literal[
    "solution", "slow solution", "death", "walk", "tour", "fiddling", "policy",
    "still", "detour", "boundary", "loop", "long loop", "stall",
]  # fmt: skip
"""With no success signal, a solution is one of the best episodes found. A detour is any other way
to spend an episode, and a boundary is played only to see whether the reward fails on it.

In the last three, `repeat` returns the world to where it was. Some rewards start to pay only
after a while: a loop is tried for a few laps, a long loop for many, and a stall to the end."""


class Scenario(NamedTuple):
    kind: ScenarioKind
    story: str
    script: Script
    calls: Sequence[Call] = ()
    """What happened, where it has been played already, with `repeat` played once."""


class Vocabulary(Frozen):
    """The names and values that mean something to this family of tasks."""

    actions: tuple[str, ...] = ()
    texts: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Every value of each text field of `info`, on any task of the family, where that is known."""
    colours: tuple[str, ...] = ()
    """Words in those texts that a level may pick at random."""
    channels: tuple[tuple[str, int], ...] = ()
    """What each place on the last axis of `obs` holds, and its largest value."""
    landmarks: tuple[tuple[int, int, str], ...] = ()
    """The places in `obs` that a reward has reason to single out, and what each is."""
    bounds: dict[str, tuple[float | None, float | None]] = Field(default_factory=dict)
    """What a number can never leave, by its name in `signals`. None where there is no bound."""
    repeatable: bool = True
    """Whether the same seed and actions give the same episode."""


class Batch(Protocol):
    """Environments that step together. The caller resets those that have ended."""

    def reset(self, indices: NDArray[np.intp]) -> Array:
        """Start new episodes in these environments, and return their features."""

    def step(self, actions: Array) -> Step:
        """`actions` are the learner's rows: see `Actions`."""

    def calls(self) -> Iterable[tuple[Any, Any, float, bool, bool, dict[str, Any]]]:
        """A `Call` for each environment's last step."""

    def milestones(self, index: int) -> Iterable[str]:
        """What this environment's episode has reached."""


class Task(Protocol):
    spec: TaskSpec
    spaces: Spaces
    edition: str
    """Changes with the code of a user's environment. Empty for any other."""
    heartbeat: Callable[[], None]
    """A job sets it. A slow task calls it at each step that it takes by itself."""

    def grants(self) -> Grants | None:
        """What the environment needs of the sandbox. None: no more than a reward gets."""

    def describe(self) -> TaskBrief: ...

    def batch(self, size: int, seed: int) -> Batch: ...

    def vocabulary(self) -> Vocabulary: ...

    def scenarios(self) -> list[Scenario]:
        """Episodes that are built to expose a bad reward."""

    def play(self, script: Script) -> list[Call]:
        """The script's episode, up to its end or the script's."""

    def scenes(self, script: Script) -> tuple[list[Grid], list[Scene]]:
        """What to draw before the first step, and after each. Both are empty with no grid."""

    def rehearse(self, act: Callable[[Array], Array], levels: range) -> list[Script]:
        """An episode on each level (fewer, if they are long), with `act` choosing the actions."""

    def simulator(self) -> Simulator:
        """A new copy of the environment as its authors ship it. Build it before locking down."""


def load_task(spec: TaskSpec) -> Task:
    kind = "minigrid.task:MiniGridTask" if runs_on_kernel(spec) else "gym.task:GymTask"
    task: Task = pkgutil.resolve_name(f"rewardlab.engine.tasks.{kind}")(spec)
    return task
