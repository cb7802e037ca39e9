"""One training run: PPO on a task with a reward, until the budget is spent."""

import time
from collections.abc import Callable
from typing import Literal, Protocol

import torch

from rewardlab.engine.outcomes import Point
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.spec import Budget, Learner
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.interface import Task
from rewardlab.engine.training.environments import ShapedEnvironments
from rewardlab.engine.training.episodes import Scoreboard
from rewardlab.engine.training.network import ActorCritic
from rewardlab.engine.training.ppo import Ppo

Ending = Literal["budget", "solved", "stopped"]


class Supervisor(Protocol):
    def heartbeat(self) -> None: ...

    def stop_requested(self) -> bool: ...


class Trainer:
    """Building one loads the task's levels. No reward code runs until `train`."""

    def __init__(self, task: Task, brief: TaskBrief, learner: Learner, seed: int) -> None:
        torch.manual_seed(seed)
        self.network = ActorCritic(task.spaces, learner)
        self._ppo = Ppo(self.network, learner, seed)
        self._batch = task.batch(learner.environments, seed + 1)
        self._score = Scoreboard(brief, learner.environments)
        self._spacing = 2 if task.spaces.grid else 1  # A grid's updates come far more often.
        self.last_hundred_success_rate: float | None = None

    def train(
        self,
        program: RewardProgram | None,
        budget: Budget,
        supervisor: Supervisor,
        on_point: Callable[[Point], None],
    ) -> Ending:
        started = time.perf_counter()
        environments = ShapedEnvironments(
            self._batch, self._ppo.settings.environments, program, self._score, supervisor.heartbeat
        )
        updates, next_point = 0, 1
        while True:
            spent = budget.share_spent(self._score.steps, self._score.episodes)
            health = self._ppo.learn(self._ppo.collect(environments, spent), spent)
            updates += 1
            ending = self._ending(budget, supervisor)
            if not ending and updates < next_point:
                continue
            unfinished = environments.unfinished_first_episodes()
            on_point(self._score.point(unfinished, time.perf_counter() - started, health))
            if ending:
                self.last_hundred_success_rate = self._score.last_hundred_success_rate(unfinished)
                return ending
            # Close together at first, so that a short run has a curve too.
            next_point += min(self._spacing + updates // 40, 8 * self._spacing)

    def _ending(self, budget: Budget, supervisor: Supervisor) -> Ending | None:
        if budget.stop_at_success is not None and self._score.has_reached(budget.stop_at_success):
            return "solved"
        if budget.share_spent(self._score.steps, self._score.episodes) >= 1:
            return "budget"
        return "stopped" if supervisor.stop_requested() else None
