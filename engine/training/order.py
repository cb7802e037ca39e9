"""What the runner sends to a training worker, and gets back."""

from pydantic import Base64Bytes

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Training
from rewardlab.engine.spec import Budget, Learner, Seed
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.spec import TaskSpec


class TrainingOrder(Frozen):
    task: TaskSpec
    brief: TaskBrief
    source: str | None
    """None trains on the task's own reward."""
    learner: Learner
    budget: Budget
    seed: Seed
    evaluation_episodes: int = 0
    rehearse: bool = False
    """Have the trained policy play a few episodes, for the checker."""


class Delivery(Frozen):
    training: Training
    policy: Base64Bytes
    rehearsal: tuple[Script, ...]
