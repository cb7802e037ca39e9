"""Work that needs no designer and no session: one trial of a task, one check, one training run."""

from collections.abc import Callable
from typing import Any

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.diagnosis.report import Report
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.files import home
from rewardlab.engine.inspector import open_inspector
from rewardlab.engine.outcomes import Failure, Point
from rewardlab.engine.presets import method_for
from rewardlab.engine.spec import Budget, PresetName
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.training.order import TrainingOrder
from rewardlab.engine.workshop import open_workshop
from rewardlab.prompts.render import render
from rewardlab.sessions.store import new_id
from rewardlab.sessions.summary import training_summary


class RewardError(RewardlabError):
    def __init__(self, failure: Failure, printed: str) -> None:
        output = f"\nIt printed:\n{printed}" if printed else ""
        super().__init__(f"The reward failed: {failure}{output}")


async def describe_task(task: TaskSpec) -> TaskBrief:
    async with open_inspector(simulator=False) as inspector:
        return await inspector.describe(task)


def first_prompt(task: TaskSpec, brief: TaskBrief, preset: PresetName, goal: str | None) -> str:
    """What a session would open with."""
    feedback = method_for(preset, task, brief.family).feedback
    return render("reward", **dict(RewardRequest(task=brief, feedback=feedback, goal=goal)))


async def check_reward(task: TaskSpec, source: str, preset: PresetName) -> Report:
    async with open_inspector(simulator=False) as inspector:
        method = method_for(preset, task, await inspector.family(task))
        return await inspector.check(task, source, method.learner.gamma)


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
    async with open_workshop() as workshop:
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
            evaluate=True,
        )
        training = await workshop.train(order, method.thresholds, policy, follow(order.budget))
    if training.failure:
        raise RewardError(training.failure, training.printed)
    return {
        "task": task.env,
        **training_summary(training, policy.parent),
        "printed": training.printed,
    }
