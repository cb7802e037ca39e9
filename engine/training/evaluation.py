"""Scores a policy on the stock environment, on seeds that neither training nor selection saw."""

from collections.abc import Callable
from statistics import fmean

from rewardlab.engine.outcomes import Evaluation
from rewardlab.engine.tasks.fields.simulator import Simulator
from rewardlab.engine.tasks.gym.batch import TRAINING_SEEDS
from rewardlab.engine.tasks.gym.blame import runs_environment
from rewardlab.engine.tasks.interface import Task
from rewardlab.engine.training.policy import Policy

MOST_STEPS = 1_000_000
"""Very long episodes are fewer, so that judging a policy takes no longer than training it."""
_reset, _step = runs_environment(Simulator.reset), runs_environment(Simulator.step)


class Evaluator:
    """Building one loads the stock environment."""

    def __init__(self, task: Task, has_success: bool, seed: int, episodes: int) -> None:
        side_by_side = min(episodes, 25 if task.spaces.grid else 8)  # A robot takes long to build.
        self._simulators = [task.simulator() for _ in range(side_by_side)]
        self._has_success = has_success
        first = TRAINING_SEEDS + seed * episodes
        affordable = MOST_STEPS // self._simulators[0].max_steps
        self.seeds = range(first, first + max(side_by_side, min(episodes, affordable)))

    def evaluate(self, policy: Policy, heartbeat: Callable[[], None]) -> Evaluation:
        waiting, playing = list(self.seeds), {}
        for each in self._simulators:
            heartbeat()
            playing[each], _ = _reset(each, seed=waiting.pop())
        total_reward, at_the_end, at_any_step = 0.0, [], []
        have_succeeded = set()
        while playing:
            for each, action in zip(list(playing), policy.act(list(playing.values())), strict=True):
                heartbeat()
                playing[each], call = _step(each, action)
                total_reward += call.reward
                if success := bool(call.info.get("is_success")):
                    have_succeeded.add(each)
                if call.terminated or call.truncated:
                    at_the_end.append(success)
                    at_any_step.append(each in have_succeeded)
                    have_succeeded.discard(each)
                    if waiting:
                        playing[each], _ = _reset(each, seed=waiting.pop())
                    else:
                        del playing[each]
        return Evaluation(
            episodes=len(self.seeds),
            success_rate=fmean(at_the_end) if self._has_success else None,
            any_step_success_rate=fmean(at_any_step) if self._has_success else None,
            mean_return=total_reward / len(self.seeds),
        )
