"""Looks for a good episode among simple controllers: linear in the observation and in a rhythm."""

import math
from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from rewardlab.engine.diagnosis.report import Action
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.search.actor import Actor, Policy, Take

MOST_INPUTS = 48
FEW_INPUTS = 4
"""With no more than these, their products are inputs too."""
FIRST_DRAWS = 40
PARENTS = 3


class Controller(NamedTuple):
    weights: Array
    """A row for each output. The last three columns are for 1, a sine and a cosine."""
    pace: float
    """Of the rhythm, in radians a step."""


class Trial(NamedTuple):
    merit: float
    controller: Controller
    take: Take


class Controllers:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        spaces = actor.task.spaces
        seen = [call.obs for episode in actor.task.random_episodes for call in episode]
        features = spaces.features(seen)[:, :MOST_INPUTS].astype(float)
        spread = features.std(axis=0)
        self._middle, self._unit = (
            features.mean(axis=0),
            1 / np.where(spread > 1e-6, spread, np.inf),
        )
        count = len(self._middle)
        pairs = list(combinations(range(count), 2)) if count <= FEW_INPUTS else []
        self._pairs = np.array(pairs, int).reshape(-1, 2).T
        self._shape = (sum(actor.actions.choices) or actor.actions.size, count + len(pairs) + 3)

    def evolve(
        self, level: int, merit: Callable[[Take], float], steps: int, known: list[Trial]
    ) -> list[Trial]:
        """Every trial, best first: the best of `known`, random draws, then changes to the best."""
        actor, trials = self._actor, list[Trial]()
        began, waiting = actor.steps, [trial.controller for trial in known[: 2 * PARENTS]]
        while (spent := actor.steps - began) < steps:
            if waiting:
                controller = waiting.pop()
            elif not trials or (len(trials) < FIRST_DRAWS and spent < steps / 4):
                controller = self._drawn()
            elif trials[0].merit == trials[len(trials) // 3].merit:
                break  # There is nothing to climb, or the top has been reached.
            else:
                parent = min(actor.random.geometric(0.6), PARENTS, len(trials)) - 1
                controller = self._changed(trials[parent].controller)
            take = actor.play(level, policy=self.policy(controller))
            trials.append(Trial(merit(take), controller, take))
            trials.sort(key=lambda trial: -trial.merit)
        return trials

    def policy(self, controller: Controller) -> Policy:
        actor, (weights, pace), (left, right) = self._actor, controller, self._pairs
        features, count = actor.task.spaces.features, len(self._middle)
        inputs, splits = np.ones(self._shape[1]), np.cumsum((0, *actor.actions.choices)).tolist()
        groups = [slice(*splits[n : n + 2]) for n in range(len(splits) - 1)]

        def act(observation: Any, step: int) -> Action:
            inputs[:count] = (features([observation])[0, :count] - self._middle) * self._unit
            if len(left):
                inputs[count:-3] = inputs[left] * inputs[right]
            inputs[-2:] = math.sin(pace * step), math.cos(pace * step)
            outputs = weights @ inputs
            if groups:
                return actor.chosen([int(outputs[group].argmax()) for group in groups])
            return actor.scaled(outputs)

        return act

    def _drawn(self) -> Controller:
        random, count = self._actor.random, len(self._middle)
        weights = random.normal(size=self._shape)
        if random.random() < 0.2:
            weights[:, :-3] = 0
            weights *= random.choice([0.1, 0.25, 0.5]) * np.array(
                [*[0] * len(weights[0, 3:]), 0.3, 1, 1]
            )
        else:
            weights[:, :-3] *= random.choice([0.1, 0.5, 2]) / math.sqrt(count)
            weights[:, count:-3] *= random.integers(2)
            weights[:, -3:] *= 0.02
        return Controller(weights, math.exp(random.uniform(math.log(0.08), math.log(1.2))))

    def _changed(self, parent: Controller) -> Controller:
        random, weights = self._actor.random, parent.weights
        noise = random.normal(size=self._shape) * (
            random.random(self._shape) < random.uniform(0.2, 1)
        )
        # The feedback and the rhythm each change in proportion to their own size.
        for part in (slice(-3), slice(-3, None)):
            noise[:, part] *= max(float(weights[:, part].std()), 0.01)
        size = random.choice([0.15, 0.4, 1.0])
        return Controller(
            weights + size * noise, parent.pace * math.exp(random.normal() * size / 4)
        )
