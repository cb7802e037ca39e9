"""A MiniGrid task. All but its goal is read from its levels."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.catalog import Entry
from rewardlab.engine.tasks.interface import Array, Call, Scenario, Vocabulary
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid import playback
from rewardlab.engine.tasks.minigrid.batch import MiniGridBatch
from rewardlab.engine.tasks.minigrid.levels import stock_environment, training_levels
from rewardlab.engine.tasks.minigrid.planner import solve
from rewardlab.engine.tasks.minigrid.scenarios import scenarios

if TYPE_CHECKING:
    import gymnasium

PLANNED_LEVELS = 5


def _numbered(names: tuple[str, ...]) -> str:
    return ", ".join(f"{number} {name}" for number, name in enumerate(names))


OBSERVATION = (
    "A signed integer array of shape (7, 7, 3): what the agent sees, turned so that it faces up. "
    "obs[column, row] is (type, colour, door state). The agent stands at obs[3, 6], which shows "
    "what it carries; the cell ahead is obs[3, 5]. Walls and closed doors hide what is behind "
    f"them. Types: {_numbered(c.TYPES)}. Colours: {_numbered(c.COLOURS)}. "
    "Door states: 0 open, 1 closed, 2 locked."
)
ACTIONS = (
    f"An int: {_numbered(c.ACTIONS)} (does nothing). Pick up, drop and toggle act on the cell "
    "ahead. The agent carries one thing at a time, and can't pick up while it carries. Toggling a "
    "locked door opens it if the agent carries the key of its colour, and the agent keeps the "
    "key. Toggling a box destroys it and leaves its contents, if any."
)


class MiniGridTask:
    action_count = len(c.ACTIONS)

    def __init__(self, entry: Entry) -> None:
        self.id = entry.id
        self._entry = entry

    @cached_property
    def levels(self) -> Array:
        return training_levels(self.id)

    def describe(self) -> TaskBrief:
        max_steps, width, height = self.levels[0, c.MAX_STEPS : c.HEADER].tolist()
        return TaskBrief(
            id=self._entry.id,
            name=self._entry.name,
            family="MiniGrid",
            goal=self._entry.goal,
            observation=OBSERVATION,
            actions=ACTIONS,
            task_reward="1 - 0.9 * step_count / max_steps on the step that succeeds, otherwise 0.",
            info={
                "agent_pos": f"(x, y), a tuple of int, on a grid {width} wide and {height} high "
                "with its outer walls. x grows to the right and y downwards.",
                "agent_dir": "int: 0 right, 1 down, 2 left, 3 up.",
                "carrying": 'str: "nothing", or a colour and a type such as "yellow key".',
                "is_success": "bool: true on the step that solves the task.",
                "event_text": 'str: what this step did, or "" on most steps.',
                "step_count": "int: steps so far in this episode, from 1.",
                "max_steps": f"int: the time limit, {max_steps}.",
            },
            events=possible_events(self.levels),
            milestones=usual_milestones(self.levels[:PLANNED_LEVELS]),
            max_steps=max_steps,
            has_success=True,
            reward_scale=1.0,
        )

    def batch(self, size: int, seed: int) -> MiniGridBatch:
        return MiniGridBatch(self.levels, size, seed)

    def vocabulary(self) -> Vocabulary:
        carried = (f"{colour} {c.TYPES[kind]}" for kind in c.PORTABLE for colour in c.COLOURS)
        events = {
            template.format(colour=colour, type=c.TYPES[kind])
            for template in c.EVENTS
            for colour in c.COLOURS
            for kind in c.PORTABLE
        }
        return Vocabulary(
            actions=c.ACTIONS,
            texts={"event_text": tuple(sorted(events)), "carrying": ("nothing", *carried)},
            colours=c.COLOURS,
            channels=(("type", c.LAVA), ("colour", len(c.COLOURS) - 1), ("door state", c.LOCKED)),
            landmarks=((3, 5, "the cell ahead"), (3, 6, "the agent's own cell")),
        )

    def scenarios(self) -> list[Scenario]:
        return scenarios(self.levels)

    def play(self, script: Script) -> list[Call]:
        return playback.calls(self._level(script), script)

    def scenes(self, script: Script) -> tuple[list[Grid], list[Scene]]:
        return playback.scenes(self._level(script), script)

    def rehearse(self, act: Callable[[Array], Array], levels: range) -> list[Script]:
        played = playback.rehearse(self.levels[levels], act)
        return [Script(level=n, actions=each) for n, each in zip(levels, played, strict=True)]

    def _level(self, script: Script) -> Array:
        level: Array = self.levels[script.level % len(self.levels)]
        return level

    def features(self, observation: Any) -> Array:
        return np.append(observation["image"], observation["direction"]).astype(np.uint8)

    def stock_environment(self) -> "gymnasium.Env[Any, Any]":
        return stock_environment(self._entry.id)

    def is_success(self, reward: float, terminated: bool) -> bool:
        return terminated and reward > 0


def possible_events(levels: Array) -> tuple[str, ...]:
    """The events that the objects in these levels allow."""
    cells = np.flatnonzero(np.bincount(levels[:, c.HEADER :].ravel())).tolist()
    colours = defaultdict(set)
    for cell in cells + [cell >> c.CONTENTS_SHIFT for cell in cells]:
        kind = cell & c.TYPE_BITS
        events = {
            c.DOOR: [c.OPENED, c.SHUT] + [c.UNLOCKED] * (cell >> c.STATE_SHIFT == c.LOCKED),
            c.KEY: [c.PICKED_UP, c.DROPPED],
            c.BALL: [c.PICKED_UP, c.DROPPED],
            c.BOX: [c.PICKED_UP, c.DROPPED, c.UNBOXED],
            c.LAVA: [c.BURNED],
            c.GOAL: [c.ARRIVED],
        }
        for event in events.get(kind, ()):
            if not (event == c.DROPPED and cell & c.TARGET):  # Picking it up ends the episode.
                colours[event, kind].add(c.COLOURS[(cell & c.OBJECT_BITS) >> c.COLOUR_SHIFT])
    return tuple(
        c.EVENTS[event].format(
            type=c.TYPES[kind], colour=min(found) if len(found) == 1 else "{colour}"
        )
        for (event, kind), found in sorted(colours.items())
    )


def usual_milestones(levels: Array) -> tuple[str, ...]:
    """What most planned solutions reach before they succeed, in their usual order."""
    ranks = defaultdict(list)
    for level in levels:
        batch = MiniGridBatch(level[None], size=1, seed=0)
        for action in solve(level) or []:
            batch.step(np.array([action]))
        for rank, milestone in enumerate(batch.milestones(0)):
            ranks[milestone].append(rank)
    usual = [milestone for milestone in ranks if len(ranks[milestone]) > len(levels) / 2]
    return tuple(sorted(usual, key=lambda milestone: mean(ranks[milestone])))
