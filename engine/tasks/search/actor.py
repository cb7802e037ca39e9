"""Plays an environment from a fixed start and a policy, and counts the steps that this takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rewardlab.engine.diagnosis.report import Action, Script
from rewardlab.engine.tasks.fields.simulator import Call
from rewardlab.engine.tasks.gym.batch import features_of, finite
from rewardlab.engine.tasks.gym.blame import runs_environment
from rewardlab.engine.tasks.interface import Array, Scenario, ScenarioKind

if TYPE_CHECKING:
    from rewardlab.engine.tasks.gym.task import GymTask

Policy = Callable[[Any, int], Action]
"""From the environment's own observation, and the number of steps that the policy has taken."""

LONGEST_EPISODE = 1000
LONGEST_RUN = 200
"""Of a body that walks: its gait shows long before the time limit."""
_GRAIN = 256  # Actions are multiples of its inverse, which are short in JSON and exact in float32.


@dataclass(eq=False)
class Take:
    """One episode, as it happened."""

    level: int
    actions: list[Action]
    calls: list[Call]
    observations: list[Any]

    def __len__(self) -> int:
        return len(self.calls)

    @cached_property
    def score(self) -> float:
        return sum(call.reward for call in self.calls)

    @property
    def succeeded(self) -> bool:
        return bool(self.calls[-1].info.get("is_success"))

    @property
    def terminated(self) -> bool:
        return self.calls[-1].terminated

    def scenario(self, kind: ScenarioKind, story: str) -> Scenario:
        script = Script(level=self.level, actions=tuple(self.actions))
        return Scenario(kind, story, script, self.calls)


class Actor:
    def __init__(self, task: "GymTask") -> None:
        self.task = task
        self.actions = task.spaces.actions
        self.random = np.random.default_rng(0)
        self.steps = 0
        longest = LONGEST_RUN if task.family == "locomotion" else LONGEST_EPISODE
        self.horizon = min(task.max_steps, longest)
        bounds = self.actions.decode(np.array([[-1.0], [1.0]])) if self.is_continuous else []
        self._ends = [np.ravel(each).astype(float) for each in bounds]

    @property
    def is_continuous(self) -> bool:
        return self.actions.kind == "box"

    @runs_environment
    def play(
        self, level: int, start: Sequence[Action] = (), policy: Policy | None = None, limit: int = 0
    ) -> Take:
        """`start`, then `policy`, up to the episode's end or else `limit` or the horizon."""
        task, take = self.task, Take(level, [], [], [])
        observation, step, given = task.start(level), task.own.step, len(start)
        for index in range((limit or self.horizon) if policy else given):
            task.heartbeat()
            action = (
                policy(observation, index - given) if policy and index >= given else start[index]
            )
            observation, call = step(self.actions.from_script(action))
            take.actions.append(action)
            take.calls.append(call)
            # The environment may write its next observation into the same array.
            take.observations.append(observation if task.spaces.grid else call.obs)
            if call.terminated or call.truncated:
                break
        self.steps += len(take) + 1
        finite(np.array(take.score), "reward")
        return take

    def features(self, take: Take) -> Array:
        return features_of(self.task.spaces, take.observations)

    def scaled(self, row: Array) -> Action:
        """For a box: the action that is this far from the middle to each bound."""
        (low, high), share = self._ends, (np.rint(row * _GRAIN).clip(-_GRAIN, _GRAIN) / _GRAIN)
        return tuple(((low + high + share * (high - low)) / 2).tolist())

    def chosen(self, picks: Sequence[int]) -> Action:
        """For the other spaces: the action with these choices, each counted from 0."""
        values = [pick + int(low or 0) for pick, low in zip(picks, self.actions.low, strict=True)]
        return values[0] if self.actions.kind == "discrete" else tuple(values)

    def any_action(self, vigour: float = 1.0) -> Action:
        if self.is_continuous:
            return self.scaled(self.random.uniform(-vigour, vigour, self.actions.size))
        return self.chosen(self.random.integers(self.actions.choices).tolist())

    def opposite(self, action: Action) -> Action:
        """Mirrored within its bounds, which undoes it in many environments."""
        low, high = self._ends or np.array([self.actions.low, self.actions.high], int)
        mirrored = low + high - action
        return int(mirrored[0]) if self.actions.kind == "discrete" else tuple(mirrored.tolist())

    def zero(self) -> Action:
        """For a box: as near to no effort as its bounds allow."""
        return tuple(np.clip(0.0, *self._ends).tolist())


def repeating(*actions: Action) -> Policy:
    return lambda _, step: actions[step % len(actions)]
