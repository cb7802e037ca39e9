"""A task's episodes, stored as the arguments of `reward_fn`, so that a check needs no simulator."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.metadata import version
from itertools import chain, cycle, islice
from typing import Any, NamedTuple

import numpy as np

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.cache import cached_arrays
from rewardlab.engine.tasks.interface import Array, Scenario, Task, Vocabulary, load_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.text import words

Arguments = tuple[Any, Any, float, bool, bool, dict[str, Any]]


class Moment(NamedTuple):
    """A transition, apart from its observation and from when it happens."""

    action: int
    reward: float
    terminated: bool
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
        self.observations: Array = np.empty(0)

    @cached_property
    def texts(self) -> dict[str, set[str]]:
        """The values that each text field of `info` takes on this task."""
        return {name: {each.info[name] for each in self.moments} for name in self.vocabulary.texts}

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
        observations, added = list(self.observations), []
        for kind, story, script in scenarios:
            once = Script(level=script.level, actions=script.actions + script.repeat)
            path = []
            for obs, action, reward, terminated, _, info in task.play(once):
                info["step_count"] = 0
                key = (obs.tobytes(), action, reward, terminated, *info.values())
                if key not in known:
                    known[key] = len(self.moments)
                    self.moments.append(Moment(action, reward, terminated, info))
                    observations.append(obs)
                path.append(known[key])
            split = len(script.actions)
            added.append(Episode(kind, story, script.level, (*path[:split],), (*path[split:],)))
        self.observations = np.array(observations)
        self.episodes += added
        return added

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
        limit, moments = self.task.max_steps, self.moments
        for step, (obs, index) in enumerate(zip(self.observations[path], path, strict=True), 1):
            action, reward, terminated, info = moments[index]
            info = info.copy()
            info["step_count"] = step
            yield obs, action, reward, terminated, step >= limit, info

    def script(self, episode: Episode) -> Script:
        actions, repeat = (
            tuple(self.moments[index].action for index in part) for part in episode[-2:]
        )
        return Script(level=episode.level, actions=actions, repeat=repeat)

    def succeeds(self, episode: Episode) -> bool:
        return not episode.cycle and bool(self.moments[episode.path[-1]].info.get("is_success"))


def load_bank(spec: TaskSpec) -> Bank:
    def build() -> dict[str, Array]:
        task = load_task(spec.model_copy(update={"goal": None, "context": None}))
        bank = Bank(task.describe(), task.vocabulary())
        bank.add(task, task.scenarios())
        parts = [bank.task.model_dump(), bank.vocabulary.model_dump(), bank.episodes, bank.moments]
        text = np.frombuffer(json.dumps(parts).encode(), np.uint8)
        return {"observations": bank.observations, "text": text}

    stored = cached_arrays(f"bank-{spec.env}-minigrid-{version('minigrid')}", build)
    task, vocabulary, episodes, moments = json.loads(stored["text"].tobytes())
    bank = Bank(TaskBrief(**task), Vocabulary(**vocabulary))
    bank.observations = stored["observations"]
    for kind, story, level, path, loop in episodes:
        bank.episodes.append(Episode(kind, story, level, tuple(path), tuple(loop)))
    for action, reward, terminated, info in moments:
        tupled = {key: (*value,) if type(value) is list else value for key, value in info.items()}
        bank.moments.append(Moment(action, reward, terminated, tupled))
    return bank
