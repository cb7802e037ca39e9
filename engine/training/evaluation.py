"""Scores a policy on the stock environment, on seeds that neither training nor selection saw."""

from collections.abc import Callable
from statistics import fmean

from rewardlab.engine.outcomes import Evaluation
from rewardlab.engine.tasks.interface import Task
from rewardlab.engine.training.policy import Policy

EPISODES = 200
FIRST_SEED = 1_000_000
SIDE_BY_SIDE = 25


class Evaluator:
    """Building one loads the stock environment."""

    def __init__(self, task: Task, seed: int) -> None:
        self._task = task
        self._environments = [task.stock_environment() for _ in range(SIDE_BY_SIDE)]
        self.seeds = range(FIRST_SEED + seed * EPISODES, FIRST_SEED + (seed + 1) * EPISODES)

    def evaluate(self, policy: Policy, heartbeat: Callable[[], None]) -> Evaluation:
        waiting = list(self.seeds)
        playing = {env: env.reset(seed=waiting.pop())[0] for env in self._environments}
        total_reward, successes = 0.0, []
        while playing:
            heartbeat()
            for env, action in zip(list(playing), policy.act(list(playing.values())), strict=True):
                playing[env], reward, terminated, truncated, _ = env.step(action)
                total_reward += float(reward)
                if terminated or truncated:
                    successes.append(self._task.is_success(float(reward), terminated))
                    if waiting:
                        playing[env], _ = env.reset(seed=waiting.pop())
                    else:
                        del playing[env]
        return Evaluation(
            episodes=len(successes),
            success_rate=fmean(successes),
            mean_return=total_reward / len(successes),
        )
