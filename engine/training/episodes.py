"""Keeps the score of a training run's episodes."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from rewardlab.engine.outcomes import Point
from rewardlab.engine.reward.shaper import MOST_COMPONENTS
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.training.ppo import Health

RECENT = 100


class Episode(NamedTuple):
    ended_at: int
    """The run's step count."""
    success: bool
    task_return: float
    shaped_return: float
    milestones: Iterable[str]
    components: Mapping[str, float] = {}


class Scoreboard:
    """Rates cover the last 100 episodes, or all of those within one time limit if that is more.

    Parallel episodes that succeed end sooner than those that run out of time. A shorter window
    would hold only the successes, and call a task solved that isn't. For the same reason, until
    one time limit has passed, first episodes that are still going count with what they have so far.
    """

    def __init__(self, task: TaskBrief, environments: int) -> None:
        self._task = task
        self._window_steps = task.max_steps * environments
        self._recent: deque[Episode] = deque()
        self._recent_successes = 0
        self.steps = 0
        self.episodes = 0
        self.successes = 0
        self._return_sum = 0.0

    def add(self, episode: Episode) -> None:
        self.episodes += 1
        self.successes += episode.success
        self._return_sum += episode.task_return
        self._recent.append(episode)
        self._recent_successes += episode.success
        oldest_wanted = episode.ended_at - self._window_steps
        while len(self._recent) > RECENT and self._recent[0].ended_at <= oldest_wanted:
            self._recent_successes -= self._recent.popleft().success

    def has_reached(self, success_rate: float) -> bool:
        settled = self.steps >= self._window_steps and self.episodes >= RECENT
        return (
            settled
            and self._task.has_success
            and self._recent_successes >= success_rate * len(self._recent)
        )

    def last_hundred_success_rate(self, unfinished: list[Episode]) -> float | None:
        last = [*islice(reversed(self._recent), RECENT), *unfinished]
        return fmean(episode.success for episode in last) if self._task.has_success else None

    def point(self, unfinished: list[Episode], seconds: float, health: Health) -> Point:
        recent = [*self._recent, *unfinished]
        _, _, task_returns, shaped_returns, milestones, parts = zip(*recent, strict=True)
        names = islice(dict.fromkeys(chain.from_iterable(parts)), MOST_COMPONENTS)
        counts = Counter(chain.from_iterable(milestones))
        funnel = {name: counts.pop(name, 0) / len(recent) for name in self._task.milestones}
        if self._task.has_success:
            funnel["solved"] = self._recent_successes / len(recent)
        return Point(
            steps=self.steps,
            episodes=self.episodes,
            successes=self.successes,
            return_sum=self._return_sum,
            seconds=seconds,
            success_rate=funnel.get("solved"),
            task_return=fmean(task_returns),
            shaped_return=fmean(shaped_returns),
            funnel=funnel,
            detours={name: count / len(recent) for name, count in counts.most_common()},
            components={name: fmean([each.get(name, 0) for each in parts]) for name in names},
            **health._asdict(),
        )
