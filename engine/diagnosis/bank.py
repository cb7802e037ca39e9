"""A task's episodes, stored as the arguments of `reward_fn`, so that a check needs no simulator."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, cycle, islice
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from rewardlab.engine.diagnosis.report import Action, Script
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.fields.simulator import snapshot
from rewardlab.engine.tasks.interface import Array, Scenario, Task, Vocabulary
from rewardlab.engine.text import words

Arguments = tuple[Any, Any, float, bool, bool, dict[str, Any]]


class Moment(NamedTuple):
    """A transition, apart from its observation and from when it happens."""

    action: Any
    reward: float
    terminated: bool
    cut_off: bool
    """Truncated by the environment, ahead of the time limit."""
    info: dict[str, Any]


class Episode(NamedTuple):
    kind: str
    story: str
    level: int
    path: tuple[int, ...]
    """Indices of moments."""
    cycle: tuple[int, ...] = ()
    """Moments that then repeat until the time limit."""


class Bank:
    def __init__(self, task: TaskBrief, vocabulary: Vocabulary) -> None:
        self.task = task
        self.vocabulary = vocabulary
        self.episodes: list[Episode] = []
        self.moments: list[Moment] = []
        self.observations: list[Any] = []

    @cached_property
    def texts(self) -> dict[str, set[str]]:
        """The values that each text field of `info` takes on this task."""
        texts = defaultdict(set)
        for moment in self.moments:
            for name, value in moment.info.items():
                if type(value) is str:
                    texts[name].add(value)
        return dict(texts)

    @cached_property
    def fields(self) -> list[str]:
        """Every key that `info` is known to have on some step."""
        seen = chain.from_iterable(dict.fromkeys(tuple(each.info) for each in self.moments))
        return list(dict.fromkeys([*self.task.info, *map(str, seen)]))

    @cached_property
    def steady_fields(self) -> set[str]:
        """The keys that every step has."""
        return set.intersection(*map(set, {tuple(each.info) for each in self.moments}))

    def mentions(self, text: str) -> bool:
        """Whether the environment's source has it, so that a step not met here may have it too."""
        name = re.escape(text)
        is_written = re.search(rf"[\"']{name}[\"']|\b{name}=", self.task.context)
        return bool(is_written) and f'["{text}"]' not in self.task.observation

    @cached_property
    def has_loops(self) -> bool:
        """Whether it holds exact loops from along its solutions, as MiniGrid's banks do."""
        return bool(self.of_kind("stall"))

    @cached_property
    def success_ends(self) -> bool:
        """Whether doing well ends an episode that would otherwise run on."""
        lasts = [self.moments[each.path[-1]] for each in self.of_kind("solution")]
        ends = bool(lasts) and all(last.terminated for last in lasts)
        if self.task.has_success or not ends:
            return ends
        idle = (self.moments[each.path[-1]] for each in self.of_kind("still"))
        return self.task.family != "locomotion" and not any(last.terminated for last in idle)

    @cached_property
    def stake(self) -> float:
        """How much more the task's own reward pays for doing well than for keeping still."""
        idle = {each.level: self.own_return(each) for each in self.of_kind("still")}
        good = (each for each in self.of_kind("solution") if each.level in idle)
        gains = [self.own_return(each) - idle[each.level] for each in good]
        return gain if gains and (gain := median(gains)) > 0 else self.task.reward_scale

    @property
    def reference(self) -> Episode:
        """A solution or, failing that, a random walk."""
        return (self.of_kind("solution") or self.of_kind("walk"))[0]

    @cached_property
    def foreign_words(self) -> set[str]:
        """Words for what other tasks of the family have and this one doesn't."""
        family = words(" ".join(chain(*self.vocabulary.texts.values())))
        return family - words(" ".join(chain(*self.texts.values()))) - {*self.vocabulary.colours}

    def of_kind(self, *kinds: str) -> list[Episode]:
        return [episode for episode in self.episodes if episode.kind in kinds]

    def add(self, task: Task, scenarios: Iterable[Scenario]) -> list[Episode]:
        """Play these and keep them, in memory only. Episodes share the moments that repeat."""
        known: dict[tuple[Any, ...], int] = {}
        added, is_grid = [], self.task.family == "MiniGrid"
        for kind, story, script, played in scenarios:
            once = Script(level=script.level, actions=script.actions + script.repeat)
            path = []
            for obs, action, reward, terminated, truncated, info in played or task.play(once):
                cut_off = truncated and info["step_count"] < self.task.max_steps
                moment = Moment(action, reward, terminated, cut_off, info | {"step_count": 0})
                # Nothing repeats exactly anywhere else.
                key = (obs.tobytes(), repr(moment)) if is_grid else (len(self.moments),)
                if key not in known:
                    known[key] = len(self.moments)
                    self.moments.append(moment)
                    self.observations.append(obs)
                path.append(known[key])
            split = len(script.actions)
            added.append(Episode(kind, story, script.level, (*path[:split],), (*path[split:],)))
        self.episodes += added
        self.__dict__.pop("_images", None)
        return added

    def recorded(self, script: Script) -> Episode | None:
        """The episode that this script came from, which needs no simulator to play again."""
        for episode in self.episodes:
            start = episode._replace(path=episode.path[: len(script.actions)])
            if episode.level == script.level and self.script(start) == script:
                return start
        return None

    def standing_still(self, steps: int) -> Episode:
        """The start of the episode in which the agent does nothing."""
        still = next(
            each for each in self.of_kind("stall") if len(each.cycle) == 1 and not each.path
        )
        return still._replace(path=still.cycle * min(steps, self.task.max_steps), cycle=())

    def unroll(self, episode: Episode) -> list[int]:
        return [
            *episode.path,
            *islice(cycle(episode.cycle), self.task.max_steps - len(episode.path)),
        ]

    def arguments(self, path: Sequence[int]) -> Iterator[Arguments]:
        """Copies, which a reward may change."""
        limit, moments, flat = self.task.max_steps, self.moments, self._is_flat
        copies = (snapshot(self.observations[index]) for index in path)
        observations = self._images[path] if self.task.family == "MiniGrid" else copies
        for step, (obs, index) in enumerate(zip(observations, path, strict=True), 1):
            action, reward, terminated, cut_off, info = moments[index]
            info = info.copy() if flat else snapshot(info)
            info["step_count"] = step
            if type(action) is not int:
                action = snapshot(action)
            yield obs, action, reward, terminated, cut_off or step >= limit, info

    @cached_property
    def _images(self) -> Array:
        return np.array(self.observations)

    @cached_property
    def _is_flat(self) -> bool:
        """Whether no value in `info` can be changed in place."""
        sorts = {type(value) for moment in self.moments for value in moment.info.values()}
        tuples = (tuple,) if self.task.family == "MiniGrid" else ()
        return all(issubclass(sort, (int, float, str, np.generic, *tuples)) for sort in sorts)

    def script(self, episode: Episode) -> Script:
        actions, repeat = (tuple(map(self.action_at, part)) for part in episode[-2:])
        return Script(level=episode.level, actions=actions, repeat=repeat)

    def action_at(self, index: int) -> Action:
        action = self.moments[index].action
        return action if type(action) is int else tuple(np.ravel(action).tolist())

    def succeeds(self, episode: Episode) -> bool:
        return not episode.cycle and bool(self.moments[episode.path[-1]].info.get("is_success"))

    def is_whole(self, episode: Episode) -> bool:
        last = self.moments[episode.path[-1]]
        return last.terminated or last.cut_off or len(episode.path) >= self.task.max_steps

    def own_return(self, episode: Episode) -> float:
        return sum(self.moments[index].reward for index in episode.path)
