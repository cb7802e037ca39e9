"""The two presets, the paper's protocol and ours, for each family of tasks."""

from typing import Any

from pydantic import ValidationError

from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.spec import Budget, Learner, Method, Mlref, PresetName, Thresholds
from rewardlab.engine.tasks.spec import Family, TaskSpec

PAPER = Method(
    learner=Learner(
        network="dense",
        hidden=64,
        activation="tanh",
        environments=1,
        rollout=512,
        minibatch=64,
        epochs=2,
        learning_rate=3e-4,
        gamma=0.99,
        gae_lambda=0.95,
        entropy=0.1,
    ),
    probe=Budget(amount=500, unit="episodes"),
    full=Budget(amount=3000, unit="episodes"),
    thresholds=Thresholds(),
    feedback="full",
    winner="last",
    checker="show",
    temperature=0.4,
    mlref=Mlref(task_reward="replace"),
)

FAST = Method(
    learner=Learner(
        network="embedding",
        hidden=64,
        environments=128,
        rollout=32,
        minibatch=1024,
        epochs=2,
        learning_rate=2e-3,
        gamma=0.95,
        gae_lambda=0.95,
        entropy=0.01,
    ),
    probe=Budget(amount=1_000_000, unit="steps", stop_at_success=0.97),
    full=Budget(amount=5_000_000, unit="steps", stop_at_success=0.995),
    thresholds=Thresholds(shaping_only=True),
    feedback="evidence",
    winner="best",
    checker="repair",
)


def _like(method: Method, probe: int, full: int, **learner: Any) -> Method:
    changes = {
        "learner": method.learner.but(**learner),
        "probe": method.probe.but(amount=probe),
        "full": method.full.but(amount=full),
    }
    return method.but(**changes)


PAPER_MUJOCO = _like(
    PAPER, 200, 1000, network="towers", hidden=256, rollout=2048, epochs=10, entropy=0, squash=True
)
# Most views of a search look alike, so their values mislead: use whole episodes' returns.
FAST_SEARCH = _like(
    FAST,
    1_000_000,
    10_000_000,
    environments=64,
    rollout=100,
    minibatch=1600,
    learning_rate=5e-3,
    anneal=True,
    gamma=0.98,
    gae_lambda=1,
)
FAST_GENERAL = _like(
    FAST,
    200_000,
    1_000_000,
    network="towers",
    activation="tanh",
    environments=16,
    rollout=128,
    minibatch=256,
    epochs=8,
    learning_rate=1e-3,
    anneal=True,
    gamma=0.99,
    entropy=0,
    scale_rewards=True,
    log_std=-0.5,
)
FAST_REACHING = _like(
    FAST_GENERAL,
    300_000,
    1_000_000,
    gamma=0.9,
    rollout=50,
    minibatch=200,
    learning_rate=1.5e-3,
    log_std=-1,
)
# Far-sighted from the start, a runner learns to stand still. Short-sighted to the end, it falls.
FAST_LOCOMOTION = _like(FAST_GENERAL, 200_000, 1_000_000, horizon_growth=5)

# By task, or else by family.
_METHODS: dict[PresetName, dict[str, Method]] = {
    "paper": {
        "MiniGrid": PAPER,
        "reaching": PAPER_MUJOCO,
        "FetchReach-v4": _like(PAPER_MUJOCO, 200, 3000),
        "locomotion": PAPER_MUJOCO,
        "Gymnasium": PAPER_MUJOCO,
    },
    "fast": {
        "MiniGrid": FAST,
        "MiniGrid-FourRooms-v0": FAST_SEARCH,
        "reaching": FAST_REACHING,
        "FetchReach-v4": _like(FAST_REACHING, 40_000, 80_000),  # Its steps take 15 times as long.
        "locomotion": FAST_LOCOMOTION,
        "Gymnasium": FAST_GENERAL,
    },
}


def method_for(preset: PresetName, task: TaskSpec, family: Family) -> Method:
    """The preset's settings for this task, with the task's own laid over the learner's."""
    method = _METHODS[preset].get(task.env) or _METHODS[preset][family]
    if unknown := [name for name in task.ppo if name not in Learner.model_fields]:
        known = ", ".join(Learner.model_fields)
        raise UsageError(f"[ppo] has no setting {unknown[0]!r}. It has: {known}.")
    try:
        learner = Learner.model_validate(method.learner.model_dump() | task.ppo)
    except ValidationError as error:
        raise UsageError(f"[ppo] {first_problem(error)}") from None
    check_network(learner, family, "[ppo] network")
    return method.but(learner=learner)


def check_network(learner: Learner, family: Family, setting: str) -> None:
    if family != "MiniGrid" and learner.network != "towers":
        raise UsageError(f'{setting}: "{learner.network}" is only for MiniGrid. Use "towers".')
