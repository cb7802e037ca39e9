"""One training run with no designer and no session."""

from collections.abc import Callable
from typing import Any

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.files import home
from rewardlab.engine.outcomes import Failure, Point
from rewardlab.engine.presets import method_for
from rewardlab.engine.spec import Budget, PresetName
from rewardlab.engine.tasks.catalog import runs_on_kernel
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import open_workshop
from rewardlab.sessions.store import new_id
from rewardlab.sessions.summary import training_summary


class RewardError(RewardlabError):
    def __init__(self, failure: Failure, printed: str) -> None:
        output = f"\nIt printed:\n{printed}" if printed else ""
        super().__init__(f"The reward failed: {failure}{output}")


async def train_reward(
    task: TaskSpec,
    source: str | None,
    preset: PresetName,
    budget: Budget | None,
    seed: int,
    follow: Callable[[Budget], Callable[[Point], None]],
) -> dict[str, Any]:
    """Train on `source` (None: the task's own reward), evaluate, and save the policy.

    With no budget, it is the preset's. `follow` takes the budget, and gives a callback for points.
    """
    policy = home() / "policies" / f"{new_id()}.npz"
    async with open_workshop(simulator=runs_on_kernel(task)) as workshop:
        brief = await workshop.inspector.describe(task)
        method = method_for(preset, task, brief.family)
        if source is not None:
            failure, printed = await workshop.inspector.validate(task, source)
            if failure:
                raise RewardError(failure, printed)
        order = TrainingOrder(
            task=task,
            brief=brief,
            source=source,
            learner=method.learner,
            budget=budget or method.full,
            seed=seed,
            evaluation_episodes=method.evaluation_episodes,
        )
        training = await workshop.train(order, method.thresholds, policy, follow(order.budget))
    if training.failure:
        raise RewardError(training.failure, training.printed)
    return {
        "task": task.env,
        **training_summary(training, policy.parent),
        "printed": training.printed,
    }
