"""A batch of environments as the learner meets it: shaped, reset when done, and scored."""

from collections.abc import Callable

import numpy as np

from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.reward.shaper import Shaper
from rewardlab.engine.tasks.interface import Array, Batch
from rewardlab.engine.training.episodes import Episode, Scoreboard
from rewardlab.engine.training.ppo import Transition


class ShapedEnvironments:
    def __init__(
        self,
        batch: Batch,
        size: int,
        program: RewardProgram | None,
        score: Scoreboard,
        heartbeat: Callable[[], None],
    ) -> None:
        self._batch = batch
        self._shaper = Shaper(program, size) if program else None
        self._score = score
        self._heartbeat = heartbeat
        self._task_returns, self._shaped_returns = np.zeros(size), np.zeros(size)
        self._in_first_episode = set(range(size))
        self.features = batch.reset(np.arange(size))

    def step(self, actions: Array) -> Transition:
        self._heartbeat()
        step = self._batch.step(actions)
        shaped = step.reward
        if self._shaper:
            shaped = self._shaper.pay(self._batch.calls())
        self._score.steps += len(actions)
        self._task_returns += step.reward
        self._shaped_returns += shaped
        self.features = step.features

        done = step.terminated | step.truncated
        ended = done.nonzero()[0]
        if not len(ended):
            return Transition(shaped, done, ended, self.features[:0])
        for index in ended.tolist():
            self._finish(index, bool(step.success[index]))
        timed_out = ended[~step.terminated[ended]]
        final_features = step.features[timed_out]
        self.features[ended] = self._batch.reset(ended)
        return Transition(shaped, done, timed_out, final_features)

    def unfinished_first_episodes(self) -> list[Episode]:
        return [self._episode(index, success=False) for index in sorted(self._in_first_episode)]

    def _finish(self, index: int, success: bool) -> None:
        self._score.add(self._episode(index, success))
        self._in_first_episode.discard(index)
        self._task_returns[index] = self._shaped_returns[index] = 0
        if self._shaper:
            self._shaper.reset(index)

    def _episode(self, index: int, success: bool) -> Episode:
        returns = self._task_returns.item(index), self._shaped_returns.item(index)
        paid = self._shaper.components(index) if self._shaper else {}
        return Episode(self._score.steps, success, *returns, self._batch.milestones(index), paid)
